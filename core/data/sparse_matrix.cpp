#include "core/data/sparse_matrix.h"

#include <algorithm>
#include <numeric>

namespace asnmf {

bool SparseRow::contains(Index index) const {
  return std::binary_search(indices.begin(), indices.end(), index);
}

std::optional<float> SparseRow::find(Index index) const {
  const auto found = std::ranges::lower_bound(indices, index);
  if (found == indices.end() || *found != index) return std::nullopt;
  return values[found - indices.begin()];
}

Index SparseMatrix::nonEmptyRows() const {
  Index count = 0;
  for (Index r = 0; r < rows(); ++r) count += offsets[r + 1] > offsets[r] ? 1 : 0;
  return count;
}

std::size_t SparseMatrix::bytes() const {
  return offsets.size() * sizeof(std::int64_t) + indices.size() * (sizeof(Index) + sizeof(float));
}

SparseMatrix SparseMatrix::transposed() const {
  SparseMatrix result;
  result.columns = rows();
  result.offsets.assign(static_cast<std::size_t>(columns) + 1, 0);
  for (const Index column : indices) ++result.offsets[column + 1];
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  result.indices.resize(indices.size());
  result.values.resize(values.size());
  std::vector<std::int64_t> next = result.offsets;
  for (Index r = 0; r < rows(); ++r) {
    for (std::int64_t entry = offsets[r]; entry < offsets[r + 1]; ++entry) {
      const std::int64_t target = next[indices[entry]]++;
      result.indices[target] = r;
      result.values[target] = values[entry];
    }
  }
  return result;
}

}  // namespace asnmf
