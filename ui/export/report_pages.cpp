#include "ui/export/report_pages.h"

#include "ui/charts/chart_theme.h"

namespace asnmf {

void ReportPages::require(double height) {
  if (height <= room() || pages_.back().empty()) return;
  pages_.emplace_back();
  used_ = 0;
}

void ReportPages::skip(double height) {
  if (!pages_.back().empty()) used_ += height;
}

void ReportPages::add(double height, Drawing drawing) {
  require(height);
  pages_.back().push_back({used_, std::move(drawing)});
  used_ += height;
}

void ReportPages::addText(const QString& text, const QFont& font, const QColor& colour, double lineSpacing) {
  const TextBlock block(text, font, kWidth);
  const double step = block.lineHeight() * lineSpacing;
  for (qsizetype line = 0; line < block.lineCount(); ++line) {
    // Neither the first line nor the last stands alone on a page.
    const qsizetype left = block.lineCount() - line;
    if (line == 0 || left == 2) require(step * (left <= 3 ? left : 2));
    add(step, [colour, words = TextBlock(block.lines()[line], font)](QPainter& painter) {
      painter.setPen(colour);
      words.draw(painter, {});
    });
  }
}

void ReportPages::paint(QPainter& painter, qsizetype page) const {
  for (const Placed& placed : pages_[page]) {
    painter.save();
    painter.translate(0, placed.top);
    placed.drawing(painter);
    painter.restore();
  }
}

QFont reportFont(double points, bool bold) {
  return scalableFont(ChartTheme().family, qRound(points * ReportPages::kUnitsInPoint), bold);
}

}  // namespace asnmf
