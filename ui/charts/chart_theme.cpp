#include "ui/charts/chart_theme.h"

namespace asnmf {

QFont scalableFont(const QString& family, int units, bool bold) {
  QFont font(family);
  font.setStyleHint(QFont::SansSerif);
  font.setPixelSize(units);
  font.setBold(bold);
  font.setHintingPreference(QFont::PreferNoHinting);
  // Without shaping there are no ligatures, which a search in a PDF would miss.
  font.setStyleStrategy(QFont::StyleStrategy(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
  return font;
}

QColor ChartTheme::faded(const QColor& colour, double strength) const {
  return blend(background, colour, strength);
}

QColor ChartTheme::colourOf(const QString& name, bool stale) const {
  QColor colour = QColor::fromString(name);
  if (!colour.isValid()) colour = text;
  constexpr int kDarkestVisibleGrey = 70;
  if (isDark() && qGray(colour.rgb()) < kDarkestVisibleGrey) colour = blend(colour, text, 0.6);
  return stale ? faded(colour, 0.35) : colour;
}

QColor ChartTheme::colourOf(const Series& series, bool stale) const {
  return faded(colourOf(series.colour, stale), series.stroke == Series::Stroke::Faint ? 0.35 : 1);
}

}  // namespace asnmf
