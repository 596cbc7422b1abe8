#include "ui/export/figure_draft.h"

#include "core/report/common/figure_edits.h"
#include "ui/charts/font_families.h"
#include "ui/export/export_preferences.h"
#include "ui/report/slide.h"

namespace asnmf {

FigureDraft::FigureDraft(Sheet sheet)
    : original_(std::move(sheet)), edits_(ExportPreferences::instance().edits()) {}

void FigureDraft::setOriginal(const Sheet& sheet) {
  original_ = sheet;
  Q_EMIT changed();
}

void FigureDraft::edit(const std::function<void(View&)>& change) {
  change(edits_);
  Q_EMIT changed();
}

void FigureDraft::follow(const QObject* owner, const std::function<void()>& show) {
  show();
  connect(this, &FigureDraft::changed, owner, show);
}

// The original may have been built in the study's order and colours, so an edit that is gone must be undone.
View FigureDraft::editsToApply() const {
  const ExportPreferences& saved = ExportPreferences::instance();
  View view = edits_;
  if (view.order != saved.edits().order) view.order += saved.models();
  for (const QString& model : saved.edits().colours.keys()) {
    if (!view.colours.contains(model)) view.colours[model] = saved.defaultColours().value(model);
  }
  return view;
}

Figure FigureDraft::figure(int part) const {
  return edited(original(part), editsToApply());
}

Sheet FigureDraft::sheet() const {
  return edited(original_, editsToApply());
}

ExportStyle FigureDraft::style() const {
  ExportStyle style = edits_.style;
  fallBackToUsualFont(style);
  return isSlide() ? slideStyle(style) : style;
}

void FigureDraft::setOrder(const QStringList& shown) {
  const QStringList& all = ExportPreferences::instance().models();
  edit([&](View& view) {
    view.order = reordered(view.order + all, shown);
    if (view.order == all) view.order.clear();
  });
}

void FigureDraft::resetColoursAndOrder() {
  const QStringList shown = modelsOf(original());
  for (const QString& model : shown) edits_.colours.remove(model);
  QStringList usual = ExportPreferences::instance().models();
  usual.removeIf([&](const QString& model) { return !shown.contains(model); });
  setOrder(usual);
}

}  // namespace asnmf
