#pragma once

#include <set>

#include "core/io/fields/id_pool.h"
#include "core/io/guessing/table_plan.h"

namespace asnmf {

// How often each text stands in a column.
struct CellCounts {
  IdPool texts;
  std::vector<std::int64_t> counts;

  Index add(std::string_view cell, std::int64_t count = 1);
  void add(const CellCounts& others);
  std::vector<Index> byFrequency() const;
};

// Whether a column's name or words show that it tells kinds of events apart, such as views and purchases.
bool namesKindsOfEvents(SampleRows rows, const TablePlan& plan, int column);
// Few different cells over many rows, as kinds and the steps of a scale are.
bool hasFewValues(SampleRows rows, int column);

// Applies the row filter, and counts the kinds of events among the rows that pass. Files are often sorted by
// kind, so only the whole column tells whether it holds several.
class RowSelector {
 public:
  RowSelector(const TableSample& table, TablePlan& plan, const ImportOptions& options);

  bool passes(const Row& row) { return (filters_.empty() && kinds_.empty()) || countAndFilter(row); }
  // Takes over the counts of a copy that read the following rows.
  void append(const RowSelector& later);

  // After the last row. Both throw ImportQuestion.
  void doubtUnmatchedValues() const;
  void doubtMixedKinds() const;

  std::int64_t rowsLeftOut() const { return rows_ - rowsKept_; }
  // For a methods section; empty without a filter.
  QStringList description() const;

 private:
  struct Filter {
    std::set<std::string> wanted;
    CellCounts cells;
    std::vector<bool> keepsCell;  // For the first of `cells`.
  };

  bool countAndFilter(const Row& row);

  const TableSample& table_;
  TablePlan& plan_;
  const ImportOptions& options_;
  std::map<int, Filter> filters_;
  std::map<int, CellCounts> kinds_;
  std::int64_t rows_ = 0;
  std::int64_t rowsKept_ = 0;
};

}  // namespace asnmf
