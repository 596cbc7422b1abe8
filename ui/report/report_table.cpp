#include "ui/report/report_table.h"

#include <algorithm>
#include <numeric>

#include "core/figures/table_columns.h"
#include "core/figures/table_formats.h"
#include "ui/charts/cell_font.h"

namespace asnmf {
namespace {

constexpr double kColumnGap = 90;
constexpr double kRowPadding = 18;
constexpr double kSmallestTablePoints = 6.5;
constexpr qsizetype kHeadingRow = -1;

ReportPages::Text tableNote(const Table& table) {
  return {printedNote(table), proseFont(7.5), kReportGrey};
}

double longestWord(const QString& text, const QFont& font) {
  double longest = 0;
  for (const QString& word : text.split(' ')) longest = std::max(longest, TextBlock(word, font).width());
  return std::min(longest, ReportPages::kWidth / 3);
}

template <class Columns, class Width>
double totalWidth(const Columns& columns, Width width) {
  return std::accumulate(columns.begin(), columns.end(), 0.0,
                         [&](double sum, const auto& column) { return sum + column.*width + kColumnGap; });
}

void addTableRule(ReportPages& pages, double thickness, const QColor& colour) {
  pages.add(0, [=](QPainter& painter) {
    painter.fillRect(QRectF(0, -thickness / 2, ReportPages::kWidth, thickness), colour);
  });
}

}  // namespace

ReportTable::ReportTable(const Table& table, int number) : table_(table), number_(number) {
  Part columns = measureColumns();
  while (totalWidth(columns, &Column::least) > ReportPages::kWidth && points_ > kSmallestTablePoints) {
    points_ -= 0.5;
    columns = measureColumns();
  }
  std::vector<double> widths;
  for (const Column& column : columns) widths.push_back(column.least + kColumnGap);
  for (const ColumnList& indices : divideColumns(table, widths, ReportPages::kWidth)) {
    Part& part = parts_.emplace_back();
    for (const qsizetype index : indices) part.push_back(columns[index]);
  }
  for (Part& part : parts_) {
    // Columns give up width in proportion to what they can spare, and share any that is left over.
    const double wanted = totalWidth(part, &Column::width);
    const double spare = wanted - totalWidth(part, &Column::least);
    const double excess = wanted - ReportPages::kWidth;
    for (Column& column : part) {
      column.width -=
          excess > 0 && spare > 0 ? excess * (column.width - column.least) / spare : excess / part.size();
    }
  }
}

ReportPages::Text ReportTable::caption(const QString& ending) const {
  return {.text = table_.title + ending, .font = proseFont(8.5), .label = QString("Table %1.").arg(number_)};
}

ReportTable::Part ReportTable::measureColumns() const {
  Part columns;
  const QFont headingFont = reportFont(points_, true);
  for (qsizetype index = 0; index < table_.columns.size(); ++index) {
    Column column{.index = index,
                  .numeric = isNumericColumn(table_, index),
                  .markWidth = 0,
                  .least = longestWord(table_.columns[index], headingFont),
                  .width = TextBlock(table_.columns[index], headingFont).width()};
    for (qsizetype row = 0; row < std::ssize(table_.rows); ++row) {
      const TableCell& cell = cellAt(table_, row, index);
      const QFont font = cellFont(reportFont(points_), cell);
      const double whole = TextBlock(cell.text, font).width();
      const bool unbroken = whole < ReportPages::kWidth / (cell.number ? 3 : 6);
      column.width = std::max(column.width, whole);
      column.least = std::max(column.least, unbroken ? whole : longestWord(cell.text, font));
      column.markWidth = std::max(column.markWidth, TextBlock(cell.mark, reportFont(points_ * 0.75)).width());
    }
    if (const ColumnSpan* span = spanOver(table_, index)) {
      column.least = std::max(column.least, longestWord(span->label, headingFont) / span->count);
      column.width = std::max(column.width, column.least);
    }
    column.least += column.markWidth + 2;
    column.width += column.markWidth + 2;
    columns.push_back(column);
  }
  return columns;
}

ReportTable::Row ReportTable::layOutRow(const Part& part, qsizetype row) const {
  struct Piece {
    TextBlock text;
    QPointF at;
    Qt::Alignment alignment;
    QColor colour;
  };
  std::vector<Piece> pieces;
  double left = kColumnGap / 2;
  double height = 0;
  for (const Column& column : part) {
    const TableCell cell = row == kHeadingRow ? TableCell{.text = table_.columns[column.index], .bold = true}
                                              : cellAt(table_, row, column.index);
    const double room = column.width - column.markWidth;
    const TextBlock text(cell.text, cellFont(reportFont(points_), cell), room);
    const QPointF at(column.numeric ? left + room - text.width() : left, kRowPadding);
    const QColor colour = cell.stale ? kReportGrey : kReportInk;
    pieces.push_back({text, at, column.numeric ? Qt::AlignRight : Qt::AlignLeft, colour});
    pieces.push_back(
        {{cell.mark, reportFont(points_ * 0.75)}, at + QPointF(text.width() + 4, -4), {}, colour});
    height = std::max({height, text.height(), text.lineHeight()});
    left += column.width + kColumnGap;
  }
  return {height + 2 * kRowPadding, [pieces](QPainter& painter) {
            for (const Piece& piece : pieces) {
              painter.setPen(piece.colour);
              piece.text.draw(painter, piece.at, piece.alignment);
            }
          }};
}

ReportTable::Row ReportTable::layOutSpans(const Part& part) const {
  ColumnList indices;
  std::vector<double> edges{0};
  for (const Column& column : part) {
    indices.push_back(column.index);
    edges.push_back(edges.back() + column.width + kColumnGap);
  }
  std::vector<std::pair<TextBlock, QLineF>> labels;  // Each with the rule below it.
  double height = 0;
  for (const ColumnSpan& span : spansWithin(table_, indices)) {
    const QLineF rule(edges[span.first] + kColumnGap / 2, 0, edges[span.first + span.count] - kColumnGap / 2,
                      0);
    labels.emplace_back(TextBlock(span.label, reportFont(points_, true), rule.length()), rule);
    height = std::max(height, labels.back().first.height() + 2 * kRowPadding);
  }
  return {height, [labels, height](QPainter& painter) {
            painter.setPen(kReportInk);
            for (const auto& [text, rule] : labels) {
              text.draw(painter, {rule.center().x() - text.width() / 2, height - kRowPadding - text.height()},
                        Qt::AlignHCenter);
              painter.fillRect(QRectF(rule.x1(), height - 3, rule.length(), 3), kReportInk);
            }
          }};
}

double ReportTable::leadingHeight() const {
  double height = caption().height() + 40 + layOutSpans(parts_.front()).height;
  double start = height;
  for (qsizetype row = kHeadingRow; row < std::ssize(table_.rows); ++row) {
    height += layOutRow(parts_.front(), row).height;
    if (row < 4) start = height;
    if (height > ReportPages::kHeight * 0.4) return start;
  }
  return height + tableNote(table_).height() + 50;
}

void ReportTable::addPart(ReportPages& pages, const Part& part) const {
  const Row spans = layOutSpans(part);
  const Row headings = layOutRow(part, kHeadingRow);
  const auto addHeadings = [&] {
    pages.skip(40);
    addTableRule(pages, 8, kReportInk);
    pages.add(spans.height, spans.drawing);
    pages.add(headings.height, headings.drawing);
    addTableRule(pages, 4, kReportInk);
  };
  addHeadings();
  for (qsizetype index = 0; index < std::ssize(table_.rows); ++index) {
    const Row row = layOutRow(part, index);
    if (index > 0 && row.height > pages.room()) {
      addTableRule(pages, 4, kReportInk);
      pages.require(row.height);
      pages.addText(caption(" (continued)"));
      addHeadings();
    } else if (hasRuleAbove(table_, index)) {
      addTableRule(pages, 3, Qt::gray);
    }
    pages.add(row.height, row.drawing);
  }
  addTableRule(pages, 8, kReportInk);
}

void ReportTable::addTo(ReportPages& pages) const {
  for (const Part& part : parts_) {
    const bool first = &part == &parts_.front();
    if (!first) pages.skip(110);
    pages.require(leadingHeight());
    pages.addText(caption(first ? "" : " (further columns)"));
    addPart(pages, part);
  }
  pages.skip(50);
  pages.addText(tableNote(table_));
}

}  // namespace asnmf
