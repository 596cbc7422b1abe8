#include "ui/window/study_panel.h"

#include <QFormLayout>
#include <QGridLayout>
#include <QPixmap>

#include "core/base/text.h"
#include "core/report/compare_text.h"
#include "ui/widgets/controls.h"
#include "ui/window/settings_dialog.h"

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
                    "Ranking treats every interaction as a 1 and scores top-K lists. Ratings predicts the "
                    "values themselves.");
  split_ = described(new QComboBox, "Split",
                     "How the data are divided into training and test parts: at random, each user's latest, "
                     "by time, or by a test file.");
  auto* settings = described(new QPushButton("Settings…"), "Settings",
                             "The rates, K values, repeats and seed, and each model's settings.");
  tune_ = described(new QCheckBox("Tune"), "Tune",
                    "Searches each model's settings on a validation part of its training part, which takes "
                    "some thirty times as long. The target, the budget and the ranges are under Settings.");

  auto* form = new QFormLayout;
  form->addRow(labelFor("Tas&k", task_), task_);
  form->addRow(labelFor("Sp&lit", split_), split_);
  modelGrid_ = new QGridLayout;
  modelGrid_->setVerticalSpacing(2);
  for (const Model* model : allModels()) modelGrid_->addWidget(models_[model] = buildModelBox(*model), 0, 0);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(tune_, 1);
  buttons->addWidget(settings, 1);
  auto* choices = new QWidget;
  auto* layout = new QVBoxLayout(choices);
  layout->setContentsMargins({});
  layout->addLayout(form);
  layout->addWidget(headingLabel("Models"));
  layout->addLayout(modelGrid_);
  layout->addLayout(buttons);

  onChoice(task_, [this](int task) {
    workspace_.editStudy([&](Study& study) { study.changeTask(static_cast<Task>(task)); });
  });
  onChoice(split_, [this](int split) {
    workspace_.editStudy([&](Study& study) { study.split = static_cast<SplitKind>(split); });
  });
  connect(tune_, &QCheckBox::clicked, this,
          [this](bool tune) { workspace_.editStudy([&](Study& study) { study.tune = tune; }); });
  connect(settings, &QPushButton::clicked, this,
          [this] { (new SettingsDialog(workspace_, window()))->open(); });
  return choices;
}

QCheckBox* StudyPanel::buildModelBox(const Model& model) {
  const Model::Identity& identity = model.identity();
  auto* box = described(new QCheckBox(identity.label), identity.label, identity.description);
  QPixmap swatch(24, 24);
  swatch.fill(QColor(identity.colour));
  box->setIcon(swatch);
  box->setIconSize({10, 10});
  connect(box, &QCheckBox::clicked, this, [this, name = identity.name](bool wanted) {
    workspace_.editStudy([&](Study& study) {
      study.models.removeAll(name);
      if (wanted) study.models.append(name);
    });
  });
  return box;
}

void StudyPanel::layOutModels(Task task) {
  for (int position = 0; const Model* model : allModels()) {
    QCheckBox* box = models_.at(model);
    modelGrid_->removeWidget(box);
    box->setVisible(model->serves(task));
    if (!model->serves(task)) continue;
    modelGrid_->addWidget(box, position / 2, position % 2);
    ++position;
  }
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
                            study.task == Task::Ranking ? formatCount(facts.interactions, "interaction")
                                                        : formatCount(facts.pairs, "rating")));
  choices_->setEnabled(workspace_.hasAllData());
  setNamedChoices(task_, study.task);
  setNamedChoices(split_, study.split);
  tune_->setChecked(study.tune);
  const QStringList active = study.builtInModels();
  for (const auto& [model, box] : models_) box->setChecked(active.contains(model->identity().name));
  if (std::exchange(laidOutFor_, study.task) != study.task) layOutModels(study.task);
}

}  // namespace asnmf
