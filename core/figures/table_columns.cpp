#include "core/figures/table_columns.h"

#include <algorithm>
#include <numeric>

#include "core/figures/table_formats.h"

namespace asnmf {

const ColumnSpan* spanOver(const Table& table, qsizetype column) {
  const auto span = std::ranges::find_if(table.spans, [&](const ColumnSpan& each) {
    return column >= each.first && column < each.first + each.count && !each.label.isEmpty();
  });
  return span == table.spans.end() ? nullptr : &*span;
}

QString fullHeading(const Table& table, qsizetype column) {
  const ColumnSpan* span = spanOver(table, column);
  return span == nullptr ? table.columns[column] : (span->label + ' ' + table.columns[column]).trimmed();
}

std::vector<ColumnSpan> spansWithin(const Table& table, const ColumnList& columns) {
  std::vector<ColumnSpan> spans;
  const ColumnSpan* previous = nullptr;
  for (int position = 0; position < std::ssize(columns); ++position) {
    const ColumnSpan* span = spanOver(table, columns[position]);
    if (span != nullptr && span != previous) spans.push_back({span->label, position, 0});
    if (span != nullptr) ++spans.back().count;
    previous = span;
  }
  return spans;
}

std::vector<ColumnList> divideColumns(const Table& table, const std::vector<double>& widths,
                                      double available) {
  const qsizetype count = std::ssize(widths);
  const auto widthOf = [&](qsizetype first, qsizetype end) {
    return std::reduce(widths.begin() + first, widths.begin() + end);
  };
  ColumnList names;
  for (qsizetype column = 0; column < count; ++column) {
    if (column > 0 && (isNumericColumn(table, column) || spanOver(table, column) != nullptr ||
                       widthOf(0, column) > available / 4))
      break;
    names.push_back(column);
  }
  const double room = available - widthOf(0, std::ssize(names));
  std::vector<ColumnList> parts{names};
  for (qsizetype column = std::ssize(names), start = column; column < count; ++column) {
    qsizetype end = column + 1;
    if (const ColumnSpan* span = spanOver(table, column); span != nullptr && span->first == column)
      end = std::min<qsizetype>(column + span->count, count);
    if (column > start && widthOf(start, end) > room) {
      parts.push_back(names);
      start = column;
    }
    parts.back().push_back(column);
  }
  return parts;
}

}  // namespace asnmf
