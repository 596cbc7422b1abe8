#include "ui/theme/theme.h"

#include <QFontInfo>
#include <QGuiApplication>

#include <cmath>

namespace asnmf {

QFont fontOf(TextSize size, QFont::Weight weight) {
  QFont font = QGuiApplication::font();
  if (size != TextSize::Body)
    font.setPointSizeF(QFontInfo(font).pointSizeF() * (size == TextSize::Small ? 0.92 : 1.42));
  font.setWeight(weight);
  return font;
}

QPalette themePalette(bool dark) {
  const QColor page(dark ? "#17191c" : "#f3f4f6");
  const QColor card(dark ? "#23262a" : "#ffffff");
  const QColor text(dark ? "#e9ebee" : "#1c2026");
  const QColor muted(dark ? "#a2a9b2" : "#5f6874");
  const QColor hairline(dark ? "#3e434a" : "#d9dde2");
  QPalette palette(card, page);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText})
    palette.setColor(role, text);
  for (const auto role : {QPalette::Base, QPalette::ToolTipBase, QPalette::Light})
    palette.setColor(role, card);
  for (const auto role : {QPalette::Mid, QPalette::Midlight, QPalette::Dark})
    palette.setColor(role, hairline);
  palette.setColor(QPalette::PlaceholderText, muted);
  palette.setColor(QPalette::AlternateBase, blend(card, text, 0.03));
  palette.setColor(QPalette::Highlight, "#c75400");
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, dark ? "#f5a060" : "#b04a00");
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                          QPalette::PlaceholderText, QPalette::Highlight, QPalette::Link})
    palette.setColor(QPalette::Disabled, role, blend(card, muted, 0.6));
  return palette;
}

QColor blend(const QColor& from, const QColor& to, double share) {
  const auto channel = [&](int a, int b) { return static_cast<int>(std::lround(a + (b - a) * share)); };
  return {channel(from.red(), to.red()), channel(from.green(), to.green()), channel(from.blue(), to.blue())};
}

void drawPanel(QPainter& painter, const QRectF& box, const QColor& fill, const QColor& edge, double radius) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(edge);
  painter.setBrush(fill);
  painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
  painter.restore();
}

void drawCard(QPainter& painter, const QRectF& box, const QPalette& palette) {
  drawPanel(painter, box, palette.color(QPalette::Base), palette.color(QPalette::Mid), kGap);
}

void drawChevron(QPainter& painter, const QPointF& centre, Qt::ArrowType direction, const QColor& colour) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(centre);
  painter.rotate(direction == Qt::UpArrow ? 180 : direction == Qt::RightArrow ? -90 : 0);
  painter.setPen(QPen(colour, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(QPolygonF{{-3.5, -1.75}, {0, 1.75}, {3.5, -1.75}});
  painter.restore();
}

}  // namespace asnmf
