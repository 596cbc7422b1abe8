#pragma once

#include <span>

#include "core/io/formats/rows.h"

namespace asnmf {

struct SampleRow {
  std::int64_t line = 0;
  std::vector<std::string> cells;

  int size() const { return static_cast<int>(cells.size()); }
  int filled() const;
  // Empty for a column that the row does not reach.
  std::string_view operator[](int column) const {
    return static_cast<std::size_t>(column) < cells.size() ? cells[column] : std::string_view();
  }
};

using SampleRows = std::span<const SampleRow>;

// The first rows of a table, from which every guess is made, and then the rest of it.
class TableSample {
 public:
  TableSample(const Input& input, const ImportOptions& options, const Progress& progress);

  QString label() const { return input_.label(); }
  // As "ratings.csv, line 7".
  QString placeOf(std::int64_t line) const;
  // Whether the options leave rows unread.
  bool isCut() const { return isCut_; }
  TableTraits traits() const { return source_->traits(); }
  SampleRows rows() const { return rows_; }

  // A guess from the size of the file, to reserve memory by.
  std::size_t expectedRows() const { return expectedRows_; }

  // Visits every row of the table from rows()[first] on, once. Those after the sample go to `readBlock`
  // instead, if there is one and the format allows it.
  template <class Visit>
  void readFrom(std::size_t first, Visit visit, const BlockReader& readBlock = {},
                std::size_t blockBytes = 0) {
    Row row;
    for (const SampleRow& kept : rows().subspan(first)) {
      row.line = kept.line;
      row.fields.assign(kept.cells.begin(), kept.cells.end());
      visit(row);
    }
    if (hasMore_ && readBlock && source_->readInBlocks(readBlock, blockBytes)) return;
    while (hasMore_ && source_->next(row)) visit(row);
  }

 private:
  Input input_;
  std::unique_ptr<RowSource> source_;
  std::vector<SampleRow> rows_;
  bool hasMore_ = true;
  bool isCut_ = false;
  std::size_t expectedRows_ = 0;
};

using CellTest = std::function<bool(std::string_view)>;

// The share of a column's cells that pass the test, of those that are not missing. 0 when all are.
double shareOf(SampleRows rows, int column, const CellTest& test);

// The strengths of evidence that the guesses ask for. Even the strongest leaves room for faulty cells.
inline bool anyCell(SampleRows rows, int column, const CellTest& test) {
  return shareOf(rows, column, test) > 0;
}
inline bool hardlyAnyCells(SampleRows rows, int column, const CellTest& test) {
  return shareOf(rows, column, test) < 0.1;
}
// Enough for a column of lists, many of which have one item and so do not look like a list.
inline bool manyCells(SampleRows rows, int column, const CellTest& test) {
  return shareOf(rows, column, test) > 0.3;
}
inline bool mostCells(SampleRows rows, int column, const CellTest& test) {
  return shareOf(rows, column, test) > 0.5;
}
inline bool nearlyAllCells(SampleRows rows, int column, const CellTest& test) {
  return shareOf(rows, column, test) > 0.9;
}

// Whether any cell is not missing.
inline bool hasCells(SampleRows rows, int column) {
  return anyCell(rows, column, [](auto) { return true; });
}
bool isBlankColumn(SampleRows rows, int column);
// Whether next to no cell of the column repeats another.
bool isDistinctColumn(SampleRows rows, int column);
// The most common number of fields, and the larger of two equally common.
int usualWidth(SampleRows rows);

}  // namespace asnmf
