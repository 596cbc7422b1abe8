#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace asnmf {

// A user's or item's position in its IdTable.
using Index = std::int32_t;

// One user's items or one item's users, ascending, with their values.
struct SparseRow {
  std::span<const Index> indices;
  std::span<const float> values;

  Index size() const { return static_cast<Index>(indices.size()); }
  bool empty() const { return indices.empty(); }
  bool contains(Index index) const;
  std::optional<float> find(Index index) const;
};

// Compressed sparse rows. A stored 0 is an observed 0.
struct SparseMatrix {
  Index columns = 0;
  std::vector<std::int64_t> offsets{0};  // Row r is entries [offsets[r], offsets[r + 1]).
  std::vector<Index> indices;
  std::vector<float> values;

  Index rows() const { return static_cast<Index>(offsets.size()) - 1; }
  std::int64_t entries() const { return offsets.back(); }
  Index nonEmptyRows() const;
  std::size_t bytes() const;

  SparseRow row(Index r) const {
    const auto count = static_cast<std::size_t>(offsets[r + 1] - offsets[r]);
    return {{indices.data() + offsets[r], count}, {values.data() + offsets[r], count}};
  }

  // To build a matrix: append a row's entries in ascending order, then end the row.
  void append(Index column, float value) {
    indices.push_back(column);
    values.push_back(value);
  }
  void endRow() { offsets.push_back(static_cast<std::int64_t>(indices.size())); }

  static SparseMatrix withoutEntries(Index rows, Index columns) {
    return {columns, std::vector<std::int64_t>(rows + 1), {}, {}};
  }
  static SparseMatrix ofRow(SparseRow row, Index columns) {
    return {columns,
            {0, row.size()},
            {row.indices.begin(), row.indices.end()},
            {row.values.begin(), row.values.end()}};
  }

  SparseMatrix transposed() const;

  // Multiplies each entry by factorOf(row, column).
  template <class Factor>
  void scale(Factor factorOf) {
    for (Index r = 0; r < rows(); ++r) {
      for (std::int64_t entry = offsets[r]; entry < offsets[r + 1]; ++entry)
        values[entry] *= static_cast<float>(factorOf(r, indices[entry]));
    }
  }

  // The same shape with the entries for which keep(row, position in `indices`) holds.
  template <class Predicate>
  SparseMatrix filtered(Predicate keep) const {
    SparseMatrix kept;
    kept.columns = columns;
    for (Index r = 0; r < rows(); ++r) {
      for (std::int64_t entry = offsets[r]; entry < offsets[r + 1]; ++entry) {
        if (keep(r, entry)) kept.append(indices[entry], values[entry]);
      }
      kept.endRow();
    }
    kept.indices.shrink_to_fit();
    kept.values.shrink_to_fit();
    return kept;
  }

  bool operator==(const SparseMatrix&) const = default;
};

}  // namespace asnmf
