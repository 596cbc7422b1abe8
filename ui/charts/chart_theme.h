#pragma once

#include <QColor>
#include <QFont>

#include "core/figures/figure.h"
#include "ui/theme/theme.h"

namespace asnmf {

// Figures are laid out in units in which ordinary text is this tall, then scaled to the screen or the page.
inline constexpr int kTextUnits = 10;

// A font whose widths do not depend on the device or the scale, so that one layout serves them all.
QFont scalableFont(const QString& family, int units, bool bold = false);

// Colours are blended, never transparent: many publishers refuse transparency.
struct ChartTheme {
  QColor background = Qt::white;
  QColor text = Qt::black;
  // One family with Greek letters and superscripts, which makes a file look the same from any desktop.
  QString family = "DejaVu Sans";
  bool hatched = false;

  QFont titleFont() const { return scalableFont(family, kTextUnits + 2, true); }
  QFont largeFont() const { return scalableFont(family, kTextUnits + 1); }
  QFont font() const { return scalableFont(family, kTextUnits); }

  bool isDark() const { return background.lightness() < text.lightness(); }
  // Strength 1 is the colour itself, and 0 the background.
  QColor faded(const QColor& colour, double strength) const;
  QColor muted() const { return faded(text, 0.68); }
  QColor axis() const { return faded(text, 0.55); }
  QColor grid() const { return faded(text, 0.11); }
  QColor tint() const { return faded(text, 0.035); }
  QColor colourOf(const QString& name, bool stale = false) const;  // As in Series::colour.
  QColor colourOf(const Series& series, bool stale = false) const;
};

}  // namespace asnmf
