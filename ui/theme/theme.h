#pragma once

#include <QFont>
#include <QPainter>
#include <QPalette>

namespace asnmf {

// The window's only spacings, in pixels: within a control, between controls, and around groups.
inline constexpr int kTight = 4;
inline constexpr int kGap = 8;
inline constexpr int kPad = 16;

// Relative to the desktop's font.
enum class TextSize { Small, Body, Title };
QFont fontOf(TextSize size, QFont::Weight weight = QFont::Normal);

// Window is the page and Base a card or a field. Highlight is the accent, and Link the accent as text.
// PlaceholderText is muted text, and Mid a hairline.
QPalette themePalette(bool dark);

// `share` 0 gives `from`, and 1 gives `to`.
QColor blend(const QColor& from, const QColor& to, double share);

// A rounded box whose one-pixel edge lies inside `box`.
void drawPanel(QPainter& painter, const QRectF& box, const QColor& fill, const QColor& edge,
               double radius = 5);
void drawCard(QPainter& painter, const QRectF& box, const QPalette& palette);
void drawChevron(QPainter& painter, const QPointF& centre, Qt::ArrowType direction, const QColor& colour);

}  // namespace asnmf
