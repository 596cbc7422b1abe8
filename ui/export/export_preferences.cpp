#include "ui/export/export_preferences.h"

#include "core/report/common/figure_edits.h"

namespace asnmf {

ExportPreferences& ExportPreferences::instance() {
  static ExportPreferences preferences;
  return preferences;
}

void ExportPreferences::follow(const Document& document) {
  const Document unedited{document.study, {}, {}};
  models_ = unedited.shownModels();
  defaultColours_.clear();
  for (const QString& model : models_) defaultColours_[model] = unedited.colourOf(model);
  setEdits(document.view);
}

void ExportPreferences::choose(const View& edits) {
  if (withFigureEdits({}, edits) == edits_) return;
  setEdits(edits);
  Q_EMIT chosen();
}

void ExportPreferences::setEdits(const View& view) {
  const View before = std::exchange(edits_, withFigureEdits({}, view));
  if (edits_ != before) Q_EMIT changed();
}

}  // namespace asnmf
