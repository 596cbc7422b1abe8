#include "ui/report/report_html.h"

#include <algorithm>

#include "core/figures/table_columns.h"
#include "core/figures/table_formats.h"
#include "ui/charts/chart_theme.h"
#include "ui/charts/text_block.h"

namespace asnmf {
namespace {

constexpr double kCellPadding = 45;
constexpr int kTableTextSize = 80;
constexpr int kSmallestTableTextSize = 65;

QString escaped(const QString& text) {
  return printableText(text)
      .trimmed()
      .toHtmlEscaped()
      .replace('\n', "<br>")
      .replace(" = ", "&nbsp;=&nbsp;")
      .replace(" ± ", "&nbsp;±&nbsp;");
}

double widthOf(const QString& text, int size, bool bold = false) {
  return TextBlock(text, scalableFont(ChartTheme().family, size, bold)).width();
}

double markWidth(const QString& mark, int size) {
  return widthOf(mark, size * 2 / 3);
}

// Numbers and short names stay on one line.
bool staysWhole(const TableCell& cell, int size) {
  return widthOf(cell.text, size, cell.bold) < kReportWidth / (cell.number ? 3 : 6);
}

double longestWord(const QString& text, int size, bool bold) {
  double longest = 0;
  for (const QString& word : text.split(' ')) longest = std::max(longest, widthOf(word, size, bold));
  return longest;
}

// For each column, the width below which a word or a number would be broken.
std::vector<double> leastWidths(const Table& table, int size) {
  std::vector<double> widths;
  for (qsizetype column = 0; column < table.columns.size(); ++column) {
    double least = longestWord(table.columns[column], size, true);
    if (const ColumnSpan* span = spanOver(table, column))
      least = std::max(least, longestWord(span->label, size, true) / span->count);
    for (qsizetype row = 0; row < std::ssize(table.rows); ++row) {
      const TableCell& cell = cellAt(table, row, column);
      least = std::max(least, (staysWhole(cell, size) ? widthOf : longestWord)(cell.text, size, cell.bold));
    }
    widths.push_back(std::min(least, kReportWidth / 3) + markWidth(longestMark(table, column), size) +
                     2 * kCellPadding + 2);
  }
  return widths;
}

QString spansHtml(const Table& table, const ColumnList& columns, const QString& rules) {
  const QString cell = "<td style='" + rules + "padding-bottom: 0' colspan=%1>";
  const QString empty = cell.arg(1) + "</td>";
  QString html;
  int next = 0;
  for (const ColumnSpan& span : spansWithin(table, columns)) {
    html += empty.repeated(span.first - next) + cell.arg(span.count) + paragraphHtml("span", span.label) +
            ruleHtml(3, "#1A1A1A") + "</td>";
    next = span.first + span.count;
  }
  return next == 0 ? QString() : "<tr>" + html + empty.repeated(std::ssize(columns) - next) + "</tr>";
}

QString gridHtml(const Table& table, const ColumnList& columns, int size) {
  const QString topRule = "border-top: 8px solid #1A1A1A;";
  const QString spans = spansHtml(table, columns, topRule);
  QStringList rows(std::ssize(table.rows) + 1);  // The headings come first.
  for (const qsizetype column : columns) {
    const QString alignment = isNumericColumn(table, column) ? "right" : "left";
    const double markRoom = markWidth(longestMark(table, column), size);
    const auto cellHtml = [&](const TableCell& cell, QString style) {
      if (cell.bold) style += "font-weight: bold;";
      if (cell.stale) style += "font-style: italic; color: #5A5A5A;";
      // The marks hang out to the right, so that the digits line up.
      style +=
          QString("padding-right: %1px").arg(qRound(kCellPadding + markRoom - markWidth(cell.mark, size)));
      return QString("<td align=%1 style='%2'><%3>%4</%3><sup>%5</sup></td>")
          .arg(alignment, style, cell.underlined ? "u" : "span", escaped(cell.text), escaped(cell.mark));
    };
    rows[0] += cellHtml({.text = table.columns[column], .bold = true},
                        "border-bottom: 4px solid #1A1A1A;" + (spans.isEmpty() ? topRule : QString()));
    for (qsizetype row = 0; row < std::ssize(table.rows); ++row) {
      const TableCell& cell = cellAt(table, row, column);
      QString style = staysWhole(cell, size) ? "white-space: pre;" : "";
      if (hasRuleAbove(table, row)) style += "border-top: 3px solid #A0A0A4;";
      if (row + 1 == std::ssize(table.rows)) style += "border-bottom: 8px solid #1A1A1A;";
      rows[row + 1] += cellHtml(cell, style);
    }
  }
  const QString headings = rows.takeFirst();
  return QString("<table width='100%' style='font-size: %1px'><thead>").arg(size) + spans + "<tr>" +
         headings + "</tr></thead><tr>" + rows.join("</tr><tr>") + "</tr></table>";
}

}  // namespace

QString reportStyleSheet() {
  return QString(R"(
      p { margin: 0; white-space: pre-wrap; line-height: 118% }
      table { border-collapse: collapse; margin-top: 30px }
      td { padding: 21px %2px; white-space: pre-wrap }
      b { font-family: '%1' }
      .title { font-size: 170px; font-weight: bold }
      .subtitle { font-size: 100px; color: #5A5A5A; margin-bottom: 70px }
      .heading { font-size: 120px; font-weight: bold; color: #005A8F; margin-bottom: 60px }
      .span { font-weight: bold }
      .prose, .caption, .table-title, .note, .reference { font-family: 'DejaVu Serif' }
      .prose { font-size: 90px }
      .caption { font-size: 80px }
      .table-title { font-size: 85px }
      .note { font-size: 75px; color: #5A5A5A; margin-top: 50px }
      .reference { font-size: 75px; margin-left: 160px; text-indent: -160px })")
      .arg(ChartTheme().family, QString::number(kCellPadding));
}

QString paragraphHtml(const QString& style, const QString& text, const QString& label) {
  // Qt's style sheets cannot justify.
  const QString alignment = style == "prose" || style == "caption" ? "justify"
                            : style == "span"                      ? "center"
                                                                   : "left";
  const QString lead = label.isEmpty() ? label : "<b>" + label + "</b>&ensp;";
  return text.isEmpty() && label.isEmpty()
             ? QString()
             : "<p align=" + alignment + " class=" + style + '>' + lead + escaped(text) + "</p>";
}

QString ruleHtml(double height, const QString& colour) {
  return QString("<p style='font-size: 1px; line-height: %1px; background: %2'>&nbsp;</p>")
      .arg(QString::number(qRound(height)), colour);
}

QStringList tableHtml(const Table& table, const QString& label) {
  int size = kTableTextSize;
  const auto divided = [&] { return divideColumns(table, leastWidths(table, size), kReportWidth); };
  while (size > kSmallestTableTextSize && divided().size() > 1) size -= 5;
  QStringList parts;
  for (const ColumnList& columns : divided()) {
    const QString title = table.title + (parts.isEmpty() ? "" : " (further columns)");
    parts << paragraphHtml("table-title", title, label) + gridHtml(table, columns, size);
  }
  if (!parts.isEmpty()) parts.last() += paragraphHtml("note", printedNote(table));
  return parts;
}

}  // namespace asnmf
