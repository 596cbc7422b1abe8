#include "ui/window/model_form.h"

#include <QLineEdit>

#include "ui/widgets/controls.h"

namespace asnmf {

ModelForm::ModelForm(const Document& document, const QString& name, const MakeRangeField& makeRangeField) {
  const Study& study = document.study;
  const Model& model = study.requireModel(name);
  const CellResult* cell = document.results[document.view.dataset].current(
      study.cellKey(name, study.shownRate(), study.chartRank, study.seed));
  auto* grid = new QGridLayout;
  QLabel* description = plainLabel(model.identity().description);
  setLayout(
      inColumn({description, grid,
                noteLabel(model.identity().isCommand ? "An empty field keeps your program's default."
                                                     : "An empty field is derived from the training data."),
                Gap{}},
               kGap));
  grid->setVerticalSpacing(kTight);
  grid->setColumnStretch(1, 3);
  if (makeRangeField) {
    grid->addWidget(headingLabel("Value"), 0, 1);
    grid->addWidget(headingLabel("Range for tuning"), 0, 2);
    grid->setColumnStretch(2, 2);
  }
  for (const SettingSpec& spec : model.settingSpecs()) {
    if (!spec.appliesTo(study.task)) continue;
    QWidget* field = makeField(spec, study.settingsOf(name).value(spec.name),
                               cell != nullptr ? cell->resolution.settings.value(spec.name) : QVariant());
    describeWidget(field, model.identity().label + ' ' + spec.label,
                   QString("%1\nCaptions and sweeps call it %2.").arg(spec.help, spec.name));
    const int row = grid->rowCount();
    grid->addWidget(labelFor(spec.label, field), row, 0);
    grid->addWidget(field, row, 1);
    if (makeRangeField && spec.kind != SettingSpec::Kind::Choice)
      grid->addWidget(makeRangeField(spec, field->accessibleName()), row, 2);
  }
}

QWidget* ModelForm::makeField(const SettingSpec& spec, const QVariant& chosen, const QVariant& resolved) {
  QString automatic = spec.kind == SettingSpec::Kind::Any ? "Default" : "Automatic";
  if (resolved.isValid() && !chosen.isValid()) automatic += QString(" (now %1)").arg(resolved.toString());
  if (spec.kind == SettingSpec::Kind::Choice) {
    auto* box = new QComboBox;
    box->addItems(QStringList{automatic} + spec.choices);
    box->setCurrentIndex(1 + static_cast<int>(spec.choices.indexOf(chosen.toString())));
    texts_.emplace_back(spec, [box] { return box->currentIndex() > 0 ? box->currentText() : QString(); });
    return box;
  }
  auto* edit = new QLineEdit(chosen.toString());
  edit->setPlaceholderText(automatic);
  texts_.emplace_back(spec, [edit] { return edit->text().trimmed(); });
  return edit;
}

void ModelForm::applyTo(Study& study, const QString& name) const {
  Settings& settings = study.settings[name];
  for (const auto& [spec, text] : texts_) {
    settings.remove(spec.name);
    if (!text().isEmpty()) settings[spec.name] = parseSetting(spec, text());
  }
  if (settings.isEmpty()) study.settings.erase(name);
}

}  // namespace asnmf
