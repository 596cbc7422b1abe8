#pragma once

#include "core/figures/table.h"

namespace asnmf {

// A table's columns under their spans, for every rendering.

// Null for a column under no span.
const ColumnSpan* spanOver(const Table& table, qsizetype column);

// For a format with one row of headings: the column's own, led by its span's label.
QString fullHeading(const Table& table, qsizetype column);

using ColumnList = std::vector<qsizetype>;

// The spans as they fall on some of the columns: `first` is a position in `columns`.
std::vector<ColumnSpan> spansWithin(const Table& table, const ColumnList& columns);

// Divides the columns into parts no wider than `available`. Each part repeats the leading columns that name
// the rows, and a span is divided only if no part could hold it.
std::vector<ColumnList> divideColumns(const Table& table, const std::vector<double>& widths,
                                      double available);

}  // namespace asnmf
