#include "ui/charts/text_block.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QTextLayout>

#include <algorithm>

namespace asnmf {

TextBlock::TextBlock(const QString& text, const QFont& font, double maxWidth) : font_(font) {
  const QFontMetricsF metrics(font);
  lineHeight_ = 1.25 * font.pixelSize();
  ascent_ = 0.97 * font.pixelSize();  // Centres digits and capitals on the line.
  for (const QString& paragraph : printableText(text).trimmed().split('\n', Qt::SkipEmptyParts)) {
    if (const double whole = metrics.horizontalAdvance(paragraph); whole <= maxWidth) {
      lines_ << paragraph;
      width_ = std::max(width_, whole);
      continue;
    }
    // Where lines are long enough to afford it, "δ = 0.05" stays on one.
    constexpr int kLongLineInEms = 22;
    QString joined = paragraph;
    if (maxWidth > kLongLineInEms * font.pixelSize())
      joined.replace(" = ", "\u00A0=\u00A0").replace(" ± ", "\u00A0±\u00A0");
    QTextLayout layout(joined, font);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setUseDesignMetrics(true);
    layout.setTextOption(option);
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
      line.setLineWidth(std::max(maxWidth, 1.0));
      const QString part = paragraph.mid(line.textStart(), line.textLength());
      const bool isLast = line.textStart() + line.textLength() == paragraph.size();
      splitsWords_ = splitsWords_ || (!isLast && !part.back().isSpace() && part.back() != '-');
      lines_ << part.trimmed();
      width_ = std::max(width_, metrics.horizontalAdvance(lines_.last()));
    }
    layout.endLayout();
  }
}

TextBlock TextBlock::balanced(const QString& text, const QFont& font, double maxWidth) {
  TextBlock best(text, font, maxWidth);
  while (best.lineCount() > 1 && best.lineCount() <= 3) {
    TextBlock narrower(text, font, best.width() - font.pixelSize() / 2.0);
    if (narrower.lineCount() > best.lineCount() || narrower.splitsWords() || narrower.width() >= best.width())
      break;
    best = std::move(narrower);
  }
  return best;
}

TextBlock TextBlock::elided(const QString& text, const QFont& font, double maxWidth) {
  return {QFontMetricsF(font).elidedText(text.simplified(), Qt::ElideRight, maxWidth), font};
}

TextBlock TextBlock::number(const QString& text, const QFont& font) {
  TextBlock block(text, font);
  block.lineHeight_ = 0.9 * font.pixelSize();
  block.ascent_ = 0.82 * font.pixelSize();
  return block;
}

void TextBlock::draw(QPainter& painter, QPointF topLeft, Qt::Alignment alignment) const {
  const double share = alignment.testFlag(Qt::AlignRight)     ? 1
                       : alignment.testFlag(Qt::AlignHCenter) ? 0.5
                                                              : 0;
  painter.setFont(font_);
  for (qsizetype line = 0; line < lineCount(); ++line) {
    const double spare = lineCount() > 1 ? width_ - QFontMetricsF(font_).horizontalAdvance(lines_[line]) : 0;
    painter.drawText(topLeft + QPointF(share * spare, ascent_ + line * lineHeight_), lines_[line]);
  }
}

QString printableText(QString text) {
  for (QChar& c : text) {
    if ((c.category() == QChar::Other_Control && c != '\n') || c.isNonCharacter()) c = ' ';
  }
  return text;
}

}  // namespace asnmf
