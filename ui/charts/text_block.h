#pragma once

#include <QFont>
#include <QSizeF>
#include <QStringList>

#include <limits>

class QPainter;

namespace asnmf {

// Plain text, measured and broken into lines. It is never read as markup.
class TextBlock {
 public:
  TextBlock(const QString& text, const QFont& font,
            double maxWidth = std::numeric_limits<double>::infinity());

  // In as few lines as the constructor makes, but of even length.
  static TextBlock balanced(const QString& text, const QFont& font, double maxWidth);

  // One line, which ends in an ellipsis where it lacks room.
  static TextBlock elided(const QString& text, const QFont& font, double maxWidth);

  // One line, no taller than its digits.
  static TextBlock number(const QString& text, const QFont& font);

  double width() const { return width_; }
  double height() const { return lineHeight_ * lineCount(); }
  QSizeF size() const { return {width(), height()}; }
  double lineHeight() const { return lineHeight_; }
  qsizetype lineCount() const { return lines_.size(); }
  const QStringList& lines() const { return lines_; }
  bool splitsWords() const { return splitsWords_; }

  // In the painter's pen. `alignment` places the lines within the block's own width.
  void draw(QPainter& painter, QPointF topLeft, Qt::Alignment alignment = Qt::AlignLeft) const;

 private:
  QFont font_;
  QStringList lines_;
  double width_ = 0;
  double lineHeight_ = 0;
  double ascent_ = 0;
  bool splitsWords_ = false;
};

// Control characters, which no font draws and XML forbids, become spaces. Line feeds stay.
QString printableText(QString text);

}  // namespace asnmf
