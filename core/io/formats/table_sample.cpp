#include "core/io/formats/table_sample.h"

#include <QFileInfo>

#include <algorithm>
#include <map>
#include <set>

#include "core/io/fields/fields.h"

namespace asnmf {

int SampleRow::filled() const {
  return size() - static_cast<int>(std::ranges::count(cells, std::string()));
}

TableSample::TableSample(const Input& input, const ImportOptions& options, const Progress& progress)
    : input_(input), source_(openRows(input, options, progress)) {
  constexpr std::size_t kMostRows = 2000;
  constexpr std::size_t kFewestRows = 4;
  constexpr std::size_t kBytes = 400'000;
  std::size_t bytes = 0;
  if (!source_->header.empty()) rows_.push_back({1, source_->header});
  Row row;
  while (rows_.size() < (bytes < kBytes ? kMostRows : kFewestRows) && (hasMore_ = source_->next(row))) {
    if (row.line <= options.skipLines.value_or(0) && !source_->traits().hasHeader) continue;
    rows_.push_back({row.line, {row.fields.begin(), row.fields.end()}});
    for (const std::string_view field : row.fields) bytes += field.size() + 1;
  }
  if (options.readsOnlySample) isCut_ = std::exchange(hasMore_, false);
  constexpr std::size_t kMostReserved = 30'000'000;
  const auto fileBytes = static_cast<std::size_t>(QFileInfo(input.path).size());
  const std::size_t stated = source_->traits().expectedRows;
  // A quarter more than the sample suggests, since later rows may be shorter.
  if (hasMore_)
    expectedRows_ =
        std::min(kMostReserved, stated > 0 ? stated : fileBytes * rows_.size() / (bytes + 1) / 4 * 5);
}

QString TableSample::placeOf(std::int64_t line) const {
  return QString("%1, %2 %3")
      .arg(input_.parts.value(line / kLinesPerPart, label()), traits().rowNoun,
           QString::number(line % kLinesPerPart));
}

double shareOf(SampleRows rows, int column, const CellTest& test) {
  int present = 0;
  int passed = 0;
  for (const SampleRow& row : rows) {
    if (meansMissing(row[column])) continue;
    ++present;
    passed += test(row[column]) ? 1 : 0;
  }
  return static_cast<double>(passed) / std::max(present, 1);
}

bool isBlankColumn(SampleRows rows, int column) {
  return std::ranges::all_of(rows, [&](const SampleRow& row) { return row[column].empty(); });
}

bool isDistinctColumn(SampleRows rows, int column) {
  constexpr double kLeastDistinctShare = 0.98;
  std::set<std::string_view> seen;
  return shareOf(rows, column, [&](std::string_view cell) { return seen.insert(cell).second; }) >
         kLeastDistinctShare;
}

int usualWidth(SampleRows rows) {
  std::map<int, int> counts;
  for (const SampleRow& row : rows) ++counts[row.size()];
  std::pair best{0, 0};
  for (const auto& [width, count] : counts) best = std::max(best, {count, width});
  return best.second;
}

}  // namespace asnmf
