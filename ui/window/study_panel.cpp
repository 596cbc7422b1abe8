#include "ui/window/study_panel.h"

#include <QFormLayout>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "ui/widgets/controls.h"
#include "ui/window/filter_rows.h"
#include "ui/window/model_list.h"
#include "ui/window/settings_dialog.h"
#include "ui/window/split_rows.h"

namespace asnmf {

StudyPanel::StudyPanel(Workspace& workspace)
    : workspace_(workspace),
      name_(headingLabel({}, 1.1)),
      datasets_(described(new QComboBox, "Dataset", "Which of the study's datasets is shown.")),
      counts_(plainLabel()) {
  auto* open = described(new QPushButton("Open…"), "Open", "Opens a ratings file or a saved study.");
  // A long name must not widen the panel.
  name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  datasets_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* heading = new QHBoxLayout;
  heading->addWidget(name_, 1);
  heading->addWidget(datasets_, 1);
  heading->addWidget(open);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(4);
  layout->addLayout(heading);
  layout->addWidget(counts_);
  layout->addWidget(choices_ = buildChoices());

  connect(open, &QPushButton::clicked, this, &StudyPanel::openRequested);
  onChoice(datasets_,
           [this](int dataset) { workspace_.editView([&](View& view) { view.dataset = dataset; }); });
  connect(&workspace, &Workspace::changed, this, &StudyPanel::refresh);
}

QWidget* StudyPanel::buildChoices() {
  task_ = described(new QComboBox, "Task",
                    "Ranking scores each user's top-K list. Ratings scores the predicted values themselves.");
  auto* settings = described(new QPushButton("Settings…"), "Settings",
                             "The rates, K values, repeats and seed, the tuning, and each model's settings.");
  tune_ = described(new QCheckBox("Tune models"), "Tune",
                    "Searches for each model's best settings on validation data. It takes about thirty times "
                    "as long, so consider running only one rate.");

  auto* form = new QFormLayout;
  form->setVerticalSpacing(3);
  new FilterRows(workspace_, form);
  form->addRow(labelFor("Tas&k", task_), task_);
  new SplitRows(workspace_, form);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(tune_, 1);
  buttons->addWidget(settings, 1);
  auto* choices = new QWidget;
  auto* layout = new QVBoxLayout(choices);
  layout->setContentsMargins({});
  layout->setSpacing(4);
  layout->addLayout(form);
  layout->addWidget(new ModelList(workspace_));
  layout->addLayout(buttons);

  onChoice(task_, [this](int task) {
    workspace_.editStudy([&](Study& study) { study.changeTask(static_cast<Task>(task)); });
  });
  connect(tune_, &QCheckBox::clicked, this,
          [this](bool tune) { workspace_.editStudy([&](Study& study) { study.tune = tune; }); });
  connect(settings, &QPushButton::clicked, this,
          [this] { (new SettingsDialog(workspace_, window()))->open(); });
  return choices;
}

void StudyPanel::refresh() {
  if (workspace_.isEmpty()) return;
  const Study& study = workspace_.study();
  const DatasetFacts& facts = workspace_.results().facts;
  QList<std::pair<QString, int>> names;
  for (const DatasetResults& results : workspace_.document().results) {
    names.append({datasetLabel(results.facts), static_cast<int>(names.size())});
  }
  setChoices(datasets_, names, workspace_.view().dataset);
  datasets_->setVisible(names.size() > 1);
  name_->setVisible(names.size() == 1);
  name_->setText(datasetLabel(facts));
  counts_->setText(QString("%1, %2\n%3")
                       .arg(formatCount(facts.users, "user"), formatCount(facts.items, "item"),
                            formatCount(usesValues(study.task) ? facts.pairs : facts.interactions,
                                        infoOf(study.task).pair)));
  choices_->setEnabled(workspace_.hasAllData());
  setNamedChoices(task_, study.task);
  tune_->setChecked(study.tune);
}

}  // namespace asnmf
