#include "ui/export/export_preferences.h"

namespace asnmf {

ExportPreferences& ExportPreferences::instance() {
  static ExportPreferences preferences;
  return preferences;
}

void ExportPreferences::setStyle(const ExportStyle& style) {
  if (style == style_) return;
  style_ = style;
  Q_EMIT changed();
}

void ExportPreferences::setTitles(const QMap<QString, QString>& titles) {
  if (titles == titles_) return;
  titles_ = titles;
  Q_EMIT changed();
}

void ExportPreferences::setTitle(const QString& figureName, const QString& title) {
  QMap<QString, QString> titles = titles_;
  titles[figureName] = title;
  setTitles(titles);
}

void ExportPreferences::resetTitle(const QString& figureName) {
  if (titles_.remove(figureName) > 0) Q_EMIT changed();
}

Figure ExportPreferences::withEditedTitle(Figure figure) const {
  figure.title = titles_.value(figure.name, figure.title);
  return figure;
}

}  // namespace asnmf
