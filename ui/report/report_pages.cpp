#include "ui/report/report_pages.h"

#include <QFontMetricsF>

#include "ui/charts/chart_theme.h"

namespace asnmf {
namespace {

TextBlock boldLabel(const ReportPages::Text& text) {
  QFont bold = text.font;
  bold.setBold(true);
  return {text.label, bold};
}

// A line that would need gaping spaces to reach `width` keeps its own.
void drawJustified(QPainter& painter, const TextBlock& line, const QFont& font, double width) {
  const QStringList words = line.lines().value(0).split(' ');
  const double extra = (width - line.width()) / std::max<qsizetype>(words.size() - 1, 1);
  if (extra <= 0 || extra > 0.8 * font.pixelSize() || line.lines().value(0).isRightToLeft())
    return line.draw(painter, {});
  const double space = QFontMetricsF(font).horizontalAdvance(' ') + extra;
  for (double x = 0; const QString& word : words) {
    const TextBlock block(word, font);
    block.draw(painter, {x, 0});
    x += block.width() + space;
  }
}

}  // namespace

double ReportPages::Text::indent() const {
  return label.isEmpty() ? hangingIndent : boldLabel(*this).width() + 0.6 * font.pixelSize();
}

double ReportPages::Text::height() const {
  return lineSpacing * TextBlock(text, font, kWidth - indent()).height();
}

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

void ReportPages::addText(const Text& text) {
  const double indent = text.indent();
  TextBlock label = boldLabel(text);
  for (const QString& paragraph : text.text.split('\n')) {
    const TextBlock block(paragraph, text.font, kWidth - indent);
    const double step = block.lineHeight() * text.lineSpacing;
    for (qsizetype line = 0; line < block.lineCount(); ++line) {
      // Neither the first line nor the last stands alone on a page.
      const qsizetype left = block.lineCount() - line;
      if (line == 0 || left == 2) require(step * (left <= 3 ? left : 2));
      const double width = text.justified && left > 1 ? kWidth - indent : 0;
      add(step, [=, words = TextBlock(block.lines()[line], text.font)](QPainter& painter) {
        painter.setPen(text.colour);
        label.draw(painter, {});
        painter.translate(line == 0 ? indent - text.hangingIndent : indent, 0);
        drawJustified(painter, words, text.font, width);
      });
      label = TextBlock({}, text.font);
    }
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

QFont proseFont(double points) {
  return scalableFont("DejaVu Serif", qRound(points * ReportPages::kUnitsInPoint));
}

}  // namespace asnmf
