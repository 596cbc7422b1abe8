#include "ui/sweep/sweep_form.h"

#include <QScrollArea>

#include "core/base/text.h"
#include "core/study/parse_options.h"
#include "ui/sweep/suggested_values.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

QStringList settingNamesOf(const Study& study, const QString& name) {
  const Model& model = study.requireModel(name);
  QStringList names;
  if (model.identity().usesRank) names << kRankSetting;
  for (const SettingSpec& spec : model.settingSpecs()) {
    if (spec.appliesTo(study.task)) names << spec.name;
  }
  return names;
}

QStringList modelsWith(const Study& study, const QString& setting) {
  QStringList models = study.builtInModels();
  models.removeIf([&](const QString& model) { return !settingNamesOf(study, model).contains(setting); });
  return models;
}

QString listText(const QVariantList& values) {
  QStringList texts;
  for (const QVariant& value : values) texts << settingText(value);
  return texts.join(", ");
}

void dropSweepsOf(Study& study, const QString& setting) {
  std::erase_if(study.sweeps, [&](const Sweep& sweep) { return sweep.setting == setting; });
  // A study of several ranks sweeps them too.
  if (setting == kRankSetting) study.ranks = {study.chartRank};
}

}  // namespace

SweepForm::SweepForm(Workspace& workspace)
    : workspace_(workspace),
      settingBox_(
          described(new QComboBox, "Swept setting",
                    "The setting along the chart's x axis. Those that are already swept come first.")),
      help_(noteLabel()),
      grid_(new QGridLayout),
      run_(actionButton("Ru&n sweep",
                        "Trains each ticked model at each of its values, at the shown training rate.",
                        [this] { run(); })),
      remove_(linkButton("Rem&ove sweep", "Takes this sweep out of the study.", [this] { remove(); })),
      problem_(headingLabel({})) {
  problem_->setObjectName("sweep-problem");
  settingBox_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  grid_->setColumnStretch(1, 1);
  grid_->setHorizontalSpacing(kGap);
  grid_->setVerticalSpacing(kTight);
  QLayout* choice = inRow({labelFor("&Setting", settingBox_), {settingBox_, 1}}, kGap);
  QLayout* buttons = inRow({run_, Gap{}, remove_}, kGap);
  auto* models = new QScrollArea;
  models->setWidget(paneOf(inColumn({grid_, problem_, buttons, Gap{}}, kGap)));
  models->setWidgetResizable(true);
  models->setFrameShape(QFrame::NoFrame);
  models->setFocusPolicy(Qt::NoFocus);
  models->viewport()->setBackgroundRole(QPalette::Base);
  layOut(this, inColumn({choice, help_, headingLabel("Models and values"), {models, 1}}, kGap));

  onChoice(settingBox_, [this](int position) {
    setting_ = settings_[position];
    Q_EMIT settingChosen();
  });
}

void SweepForm::refreshSettings(const std::vector<Sweep>& sweeps) {
  const Study& study = workspace_.study();
  QStringList swept;
  for (const Sweep& sweep : sweeps) swept << sweep.setting;
  // A sweep that has just come, with a study or by undo, is the one to show.
  const auto isNew = [&](const Sweep& sweep) { return std::ranges::count(sweepsSeen_, sweep) == 0; };
  if (const auto added = std::ranges::find_if(sweeps, isNew); added != sweeps.end())
    setting_ = added->setting;
  sweepsSeen_ = sweeps;

  settings_ = swept;
  if (const QString focus = workspace_.document().focus(); study.builtInModels().contains(focus))
    settings_ += settingNamesOf(study, focus);
  for (const QString& model : study.builtInModels()) settings_ += settingNamesOf(study, model);
  settings_.removeDuplicates();
  if (!settings_.contains(setting_)) setting_ = settings_.value(0);
  QList<std::pair<QString, int>> choices;
  for (const QString& setting : settings_)
    choices.append({setting + (swept.contains(setting) ? " (swept)" : ""), static_cast<int>(choices.size())});
  setChoices(settingBox_, choices, static_cast<int>(settings_.indexOf(setting_)));
  for (int row = 0; row < settings_.size(); ++row) {
    QStringList labels;
    for (const QString& model : modelsWith(study, settings_[row])) labels << modelLabel(model);
    settingBox_->setItemData(row, plainToolTip("A setting of " + joinWithAnd(labels)), Qt::ToolTipRole);
  }
}

void SweepForm::rebuildRows(const QStringList& models, const std::vector<Sweep>& sweeps) {
  for (const Row& row : std::exchange(rows_, {})) {
    delete row.wanted;
    delete row.values;
  }
  problem_->hide();
  help_->clear();
  const Document& document = workspace_.document();
  const QString first = models.contains(document.focus()) ? document.focus() : models.value(0);
  QWidget* previous = settingBox_;
  for (const QString& model : models) {
    const SettingSpec& spec = specOrRank(document.study.requireModel(model), setting_);
    if (model == first) help_->setText(spec.help);
    const QString label = modelLabel(model);
    const Row row{
        model,
        described(
            new QCheckBox(withoutMnemonic(fontMetrics().elidedText(label, Qt::ElideRight, width() / 4))),
            "Sweep " + label, "Gives " + label + " a line in the chart."),
        described(new QLineEdit, "Values for " + label, "Separate the values with commas. " + spec.help)};
    const auto sweep = std::ranges::find(sweeps, model, &Sweep::model);
    row.wanted->setChecked(sweeps.empty() ? model == first : sweep != sweeps.end());
    if (sweep != sweeps.end()) row.values->setText(listText(sweep->values));
    row.values->setCursorPosition(0);
    connect(row.values, &QLineEdit::textEdited, row.wanted, [row] { row.wanted->setChecked(true); });
    // Queued, since running rebuilds the rows.
    connect(row.values, &QLineEdit::returnPressed, this, &SweepForm::run, Qt::QueuedConnection);
    grid_->addWidget(row.wanted, static_cast<int>(rows_.size()), 0);
    grid_->addWidget(row.values, static_cast<int>(rows_.size()), 1);
    row.wanted->show();
    row.values->show();
    setTabOrder(previous, row.wanted);
    setTabOrder(row.wanted, previous = row.values);
    rows_.push_back(row);
  }
}

void SweepForm::refresh() {
  const Document& document = workspace_.document();
  std::vector<Sweep> sweeps = document.study.allSweeps();
  refreshSettings(sweeps);
  std::erase_if(sweeps, [&](const Sweep& sweep) { return sweep.setting != setting_; });
  const QStringList models = modelsWith(document.study, setting_);
  if (const std::tuple wanted(setting_, models, sweeps); std::exchange(rowsBuiltFor_, wanted) != wanted)
    rebuildRows(models, sweeps);
  for (const Row& row : rows_) {
    row.wanted->setIcon(swatchOf(document.colourOf(row.model)));
    // A suggestion follows the results until the user types over it.
    if (row.values->isModified() || std::ranges::count(sweeps, row.model, &Sweep::model) > 0) continue;
    const QString suggestion = listText(suggestedValues(document, row.model, setting_));
    if (suggestion == row.values->text()) continue;
    row.values->setText(suggestion);
    row.values->setCursorPosition(0);
  }
  run_->setEnabled(workspace_.hasAllData() && !rows_.empty());
  remove_->setEnabled(workspace_.hasAllData());
  // Until then, the empty page has the button.
  for (QPushButton* button : {run_, remove_}) button->setVisible(!sweeps.empty());
}

void SweepForm::run() try {
  if (!run_->isEnabled()) return;
  problem_->hide();
  if (std::ranges::none_of(rows_, &QCheckBox::isChecked, &Row::wanted))
    throw Error("Tick at least one model.");
  workspace_.edit("sweeping " + setting_, [this](Study& study, View&) {
    dropSweepsOf(study, setting_);
    for (const Row& row : rows_) {
      if (row.wanted->isChecked()) study.setSweep(parseSweep(study, row.model, setting_, row.values->text()));
    }
  });
  // The same sweep again, after Stop.
  if (!workspace_.isTraining()) workspace_.train();
} catch (const Error& error) {
  problem_->setText(error.message());
  problem_->show();
}

void SweepForm::remove() {
  workspace_.edit("removing the sweep of " + setting_,
                  [this](Study& study, View&) { dropSweepsOf(study, setting_); });
}

}  // namespace asnmf
