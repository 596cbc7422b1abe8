#include "core/figures/table_formats.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>

#include "core/base/csv.h"
#include "core/base/error.h"
#include "core/base/file_stem.h"
#include "core/base/files.h"
#include "core/figures/table_columns.h"

namespace asnmf {
namespace {

template <class Predicate>
bool anyInColumn(const Table& table, qsizetype column, Predicate holds) {
  for (qsizetype row = 0; row < std::ssize(table.rows); ++row) {
    if (holds(cellAt(table, row, column))) return true;
  }
  return false;
}

bool isStaleRow(const std::vector<TableCell>& row) {
  return std::ranges::any_of(row, &TableCell::stale);
}

QString markdownText(const QString& text) {
  static const QRegularExpression markup(R"(([\\`*_\[\]<>|&~$#]))");
  return text.simplified().replace(markup, R"(\\1)");
}

QString markdownCell(const TableCell& cell) {
  QString text = markdownText(cell.text);
  const QString emphasis(text.isEmpty() ? 0 : (cell.bold ? 2 : 0) + (cell.stale ? 1 : 0), '*');
  text = emphasis + text + emphasis;
  if (cell.underlined) text = "<ins>" + text + "</ins>";  // GitHub drops <u>.
  return cell.mark.isEmpty() ? text : text + "<sup>" + markdownText(cell.mark) + "</sup>";
}

QString markdownRow(const QStringList& cells) {
  return "| " + cells.join(" | ") + " |\n";
}

QString unusedName(const QString& wanted, const QStringList& used) {
  QString name = wanted;
  for (int copy = 2; used.contains(name); ++copy) name = wanted + QString(" (%1)").arg(copy);
  return name;
}

}  // namespace

const TableCell& cellAt(const Table& table, qsizetype row, qsizetype column) {
  static const TableCell empty;
  return column < std::ssize(table.rows[row]) ? table.rows[row][column] : empty;
}

bool isNumericColumn(const Table& table, qsizetype column) {
  return anyInColumn(table, column, [](const TableCell& cell) { return cell.number.has_value(); });
}

QString longestMark(const Table& table, qsizetype column) {
  QString longest;
  for (qsizetype row = 0; row < std::ssize(table.rows); ++row) {
    if (const QString& mark = cellAt(table, row, column).mark; mark.size() > longest.size()) longest = mark;
  }
  return longest;
}

bool hasRuleAbove(const Table& table, qsizetype row) {
  return row > 0 && std::ranges::find(table.rulesAbove, row) != table.rulesAbove.end();
}

QString noteOf(const Table& table) {
  const bool anyStale = std::ranges::any_of(table.rows, isStaleRow);
  return (table.note + (anyStale ? " Values in italics are out of date." : "")).trimmed();
}

QString printedNote(const Table& table) {
  return (table.stamp + ' ' + noteOf(table)).trimmed();
}

QByteArray toCsv(const Table& table) {
  QStringList header;
  std::vector<bool> margins;
  std::vector<bool> marks;
  for (qsizetype column = 0; column < table.columns.size(); ++column) {
    margins.push_back(anyInColumn(table, column, [](const TableCell& c) { return c.margin.has_value(); }));
    marks.push_back(anyInColumn(table, column, [](const TableCell& c) { return !c.mark.isEmpty(); }));
    const QString name = unusedName(fullHeading(table, column), header);
    header << name;
    if (margins.back()) header << name + " (95% margin)";
    if (marks.back()) header << name + " (mark)";
  }
  const bool anyStale = std::ranges::any_of(table.rows, isStaleRow);
  if (anyStale) header << "Out of date";
  if (!table.stamp.isEmpty()) header << "Warning";

  CsvWriter csv(header);
  for (qsizetype row = 0; row < std::ssize(table.rows); ++row) {
    for (qsizetype column = 0; column < table.columns.size(); ++column) {
      const TableCell& cell = cellAt(table, row, column);
      if (cell.number) {
        csv.number(cell.number);
      } else {
        csv.text(cell.text);
      }
      if (margins[column]) csv.number(cell.margin);
      if (marks[column]) csv.text(cell.mark);
    }
    if (anyStale) csv.text(isStaleRow(table.rows[row]) ? "yes" : "no");
    if (!table.stamp.isEmpty()) csv.text(table.stamp);
    csv.endRow();
  }
  return csv.bytes();
}

QByteArray toMarkdown(const Table& table) {
  QString text = table.title.isEmpty() ? "" : "**" + markdownText(table.title) + "**\n\n";
  QStringList names;
  QStringList alignments;
  for (qsizetype column = 0; column < table.columns.size(); ++column) {
    names << markdownText(fullHeading(table, column));
    alignments << (isNumericColumn(table, column) ? "---:" : ":---");
  }
  text += markdownRow(names) + markdownRow(alignments);
  for (qsizetype row = 0; row < std::ssize(table.rows); ++row) {
    QStringList cells;
    for (qsizetype column = 0; column < names.size(); ++column)
      cells << markdownCell(cellAt(table, row, column));
    text += markdownRow(cells);
  }
  const QString note = printedNote(table);
  if (!note.isEmpty()) text += "\nNote: " + markdownText(note) + '\n';
  return text.toUtf8();
}

void writeTable(const Table& table, const QString& path) {
  const QString suffix = QFileInfo(path).suffix().toLower();
  if (suffix == "csv") return writeFileAtomically(path, toCsv(table));
  if (suffix == "md") return writeFileAtomically(path, toMarkdown(table));
  if (suffix == "tex") return writeFileAtomically(path, toLatex(table));
  throw Error(QString("Cannot write %1: a table's file name must end in .csv, .md or .tex.").arg(path));
}

QStringList writeTableFiles(const Table& table, const QString& folder) {
  createFolder(folder);
  QStringList paths;
  for (const char* suffix : kTableSuffixes) {
    paths << QDir(folder).filePath(fileStem(table.name) + suffix);
    writeTable(table, paths.last());
  }
  return paths;
}

}  // namespace asnmf
