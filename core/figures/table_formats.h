#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>

#include "core/figures/table.h"

namespace asnmf {

inline constexpr const char* kTableSuffixes[]{".csv", ".md", ".tex"};

// Numbers in full. Margins, marks and out-of-date rows get columns of their own where the table has any.
// No two columns have the same name.
QByteArray toCsv(const Table& table);
QByteArray toMarkdown(const Table& table);
// A table environment to \input, for pdflatex with the packages booktabs and graphicx.
QByteArray toLatex(const Table& table);

// In the format that the suffix names: csv, md or tex. Throws Error.
void writeTable(const Table& table, const QString& path);
// Writes name.csv, name.md and name.tex, and returns their paths.
QStringList writeTableFiles(const Table& table, const QString& folder);

// What every rendering of a table shares.
const TableCell& cellAt(const Table& table, qsizetype row, qsizetype column);  // Empty past a row's end.
bool isNumericColumn(const Table& table, qsizetype column);
QString longestMark(const Table& table, qsizetype column);  // All of a column's cells leave room for it.
bool hasRuleAbove(const Table& table, qsizetype row);
QString noteOf(const Table& table);       // Also explains the italics of out-of-date cells, if there are any.
QString printedNote(const Table& table);  // The stamp, and then that note.

}  // namespace asnmf
