#include <algorithm>
#include <numeric>

#include "core/figures/latex_text.h"
#include "core/figures/table_columns.h"
#include "core/figures/table_formats.h"

namespace asnmf {
namespace {

constexpr qsizetype kRowsInOneFloat = 38;  // A float cannot break across pages.
constexpr qsizetype kRowsOfHeadings = 4;   // What the headings of a further part take.
constexpr qsizetype kLongCell = 45;        // Characters above which a cell wraps.
constexpr qsizetype kHeadingLine = 14;     // Characters after which a heading starts a new line.

// In points, in the article class with two columns, which is narrower than most publishers' styles.
constexpr double kColumnPoints = 229;
constexpr double kPagePoints = 469;
constexpr double kLongCellPoints = 0.45 * kPagePoints;

struct TypeSize {
  const char* command;
  double em;       // In points.
  double padding;  // On each side of a column.
};
constexpr TypeSize kRoomyType{"\\small", 9.25, 5};
constexpr TypeSize kTightType{"\\footnotesize", 8.5, 3};
// The tight type may be scaled down this far, to 7 points, before a table is divided.
constexpr double kLeastScale = 0.88;

// About right for Computer Modern.
double emsOf(const QString& text) {
  double ems = 0;
  for (const QChar c : text) {
    const bool narrow = QStringView(u" .,:;()-'fijlrtI").contains(c);
    const bool wide = c.isUpper() || QStringView(u"mw@%&+=±−×").contains(c);
    ems += narrow ? 0.32 : wide ? 0.76 : 0.51;
  }
  return ems;
}

QStringList headingLines(const QString& heading) {
  QStringList lines;
  for (const QString& word : heading.simplified().split(' ')) {
    if (lines.isEmpty() || lines.last().size() + word.size() >= kHeadingLine) {
      lines << word;
    } else {
      lines.last() += ' ' + word;
    }
  }
  return lines;
}

// The first character of a mark hangs in the gap between columns; all cells leave room for the rest.
QString roomForMarks(const Table& table, qsizetype column) {
  return isNumericColumn(table, column) ? longestMark(table, column).mid(1) : QString();
}

std::vector<double> columnPoints(const Table& table, const TypeSize& type) {
  std::vector<double> widths;
  for (qsizetype column = 0; column < table.columns.size(); ++column) {
    const ColumnSpan* span = spanOver(table, column);
    double ems = span == nullptr ? 0 : emsOf(span->label) / span->count;
    for (const QString& line : headingLines(table.columns[column])) ems = std::max(ems, emsOf(line));
    for (qsizetype row = 0; row < std::ssize(table.rows); ++row) {
      const TableCell& cell = cellAt(table, row, column);
      ems = std::max(ems, cell.text.size() > kLongCell ? kLongCellPoints / type.em
                                                       : emsOf(cell.text) * (cell.bold ? 1.15 : 1));
    }
    widths.push_back((ems + 0.75 * emsOf(roomForMarks(table, column))) * type.em + 2 * type.padding);
  }
  return widths;
}

struct FloatLayout {
  bool spansPage;
  TypeSize type;
};

FloatLayout floatLayoutFor(const Table& table) {
  for (const FloatLayout& layout :
       {FloatLayout{false, kRoomyType}, {false, kTightType}, {true, kRoomyType}}) {
    const std::vector<double> widths = columnPoints(table, layout.type);
    if (std::reduce(widths.begin(), widths.end()) <= (layout.spansPage ? kPagePoints : kColumnPoints))
      return layout;
  }
  return {true, kTightType};
}

QString latexCell(const TableCell& cell) {
  QString text = latexText(cell.text);
  if (cell.number && text.startsWith('-')) text.replace(0, 1, "$-$");
  if (cell.bold) text = "\\textbf{\\boldmath " + text + '}';
  if (cell.stale) text = "\\textit{" + text + '}';
  if (cell.text.size() > kLongCell) {
    text = "\\parbox[t]{0.45\\linewidth}{\\raggedright " + text + "\\strut}";
  } else if (cell.underlined) {
    text = "\\underline{" + text + '}';
  }
  if (cell.mark.isEmpty()) return text;
  // A number's mark takes no width, which keeps the digits of a column aligned.
  const QString mark = "\\textsuperscript{" + latexText(cell.mark) + '}';
  return text + (cell.number ? "\\rlap{" + mark + '}' : mark);
}

QString latexHeading(const QString& heading, bool numeric) {
  QStringList lines = headingLines(heading);
  for (QString& line : lines) line = latexText(line);
  if (lines.size() == 1) return lines.first();
  return QString("\\begin{tabular}[b]{@{}%1@{}}%2\\end{tabular}")
      .arg(numeric ? "r" : "l", lines.join("\\\\"));
}

QString latexRow(const QStringList& cells) {
  // The rules of booktabs take an argument in round brackets.
  return (cells.value(0).startsWith('(') ? "    {}" : "    ") + cells.join(" & ") + " \\\\\n";
}

QString latexSpans(const std::vector<ColumnSpan>& spans) {
  if (spans.empty()) return {};
  QStringList cells;
  QStringList rules;
  for (int next = 0; const ColumnSpan& span : spans) {
    cells += QStringList(span.first - next, QString());
    cells << QString("\\multicolumn{%1}{c}{").arg(span.count) + latexText(span.label) + '}';
    next = span.first + span.count;
    rules << QString("\\cmidrule(lr){%1-%2}").arg(span.first + 1).arg(next);
  }
  return latexRow(cells) + "    " + rules.join(' ') + '\n';
}

QString latexTabular(const Table& table, const ColumnList& columns, qsizetype firstRow, qsizetype endRow) {
  QString alignments;
  QStringList headings;
  QStringList paddings;
  for (const qsizetype column : columns) {
    const QString room = roomForMarks(table, column);
    paddings << (room.isEmpty() ? QString() : "\\hphantom{\\textsuperscript{" + latexText(room) + "}}");
    alignments += isNumericColumn(table, column) ? 'r' : 'l';
    headings << latexHeading(table.columns[column], alignments.endsWith('r')) + paddings.last();
  }
  QString text = "  \\begin{tabular}{" + (columns.empty() ? "l" : alignments) + "}\n    \\toprule\n" +
                 latexSpans(spansWithin(table, columns)) + latexRow(headings) + "    \\midrule\n";
  for (qsizetype row = firstRow; row < endRow; ++row) {
    if (row > firstRow && hasRuleAbove(table, row)) text += "    \\midrule\n";
    QStringList cells;
    for (const qsizetype column : columns)
      cells << latexCell(cellAt(table, row, column)) + paddings[cells.size()];
    text += latexRow(cells);
  }
  // The widths here are estimates, and the page may be another: what is still too wide is scaled down.
  text = latexWithinLine(text + "    \\bottomrule\n  \\end{tabular}");
  return "  \\leavevmode\\sbox0{" + text + "}%\n" +
         "  \\edef\\notewidth{\\ifdim\\wd0<.5\\linewidth.5\\linewidth\\else\\the\\wd0\\fi}\\usebox0\n";
}

// The tabulars of each float, one below the other.
std::vector<QStringList> floatContents(const Table& table, const TypeSize& type) {
  const qsizetype rows = std::ssize(table.rows);
  std::vector<QStringList> floats(1);
  qsizetype used = 0;
  for (const ColumnList& part : divideColumns(table, columnPoints(table, type), kPagePoints / kLeastScale)) {
    for (qsizetype first = 0; first == 0 || first < rows; first += kRowsInOneFloat) {
      const qsizetype count = std::min(rows - first, kRowsInOneFloat);
      if (used + count > kRowsInOneFloat) {
        floats.emplace_back();
        used = 0;
      }
      floats.back() << latexTabular(table, part, first, first + count);
      used += count + kRowsOfHeadings;
    }
  }
  return floats;
}

}  // namespace

QByteArray toLatex(const Table& table) {
  const FloatLayout layout = floatLayoutFor(table);
  const QString note = latexText(printedNote(table));
  // table* spans a page of two columns, and is an ordinary table on a page of one.
  const QString environment = layout.spansPage ? "{table*}" : "{table}";
  QString text = "% Needs \\usepackage{booktabs,graphicx}.\n";
  for (bool first = true; const QStringList& tabulars : floatContents(table, layout.type)) {
    // The limit on floats that wait for a page would otherwise stop a very long table.
    if (!first) text += "\\clearpage\n\\addtocounter{table}{-1}\n";
    text += "\\begin" + environment + "[!t]\n  \\centering\n  \\caption{" + latexText(table.title);
    text += first ? "}\n  \\label{tab:" + latexLabel(table.name) + "}\n" : QString(" (continued)}\n");
    text += QString("  \\smallskip%1\\setlength{\\tabcolsep}{%2pt}\n")
                .arg(layout.type.command)
                .arg(layout.type.padding);
    text += tabulars.join("  \\par\\medskip\n");
    if (!note.isEmpty()) text += "  \\par\\smallskip\n  \\parbox{\\notewidth}{\\footnotesize " + note + "}\n";
    text += "\\end" + environment + '\n';
    first = false;
  }
  return text.toUtf8();
}

}  // namespace asnmf
