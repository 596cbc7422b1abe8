#include "ui/window/study_panel.h"

#include <QCheckBox>
#include <QPushButton>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "ui/widgets/controls.h"
#include "ui/window/model_list.h"
#include "ui/window/settings_dialog.h"

namespace asnmf {
namespace {

QWidget* makeChoices(Workspace& workspace) {
  auto* task =
      described(new QComboBox, "Task",
                "Ranking scores each user's top-K list. Ratings scores the predicted values themselves.");
  auto* settings = described(new QPushButton("Settings…"), "Settings",
                             "The rates, K values, repeats and seed, the tuning, and each model's settings.");
  auto* tune =
      described(new QCheckBox("Tune models"), "Tune",
                "Searches for each model's best settings on validation data. It takes about thirty times "
                "as long, so consider running only one rate.");

  auto* form = new QFormLayout;
  form->setVerticalSpacing(3);
  addFilterRows(workspace, form);
  form->addRow(labelFor("Tas&k", task), task);
  addSplitRows(workspace, form);
  QWidget* choices = paneOf(inColumn({form, new ModelList(workspace), inRow({{tune, 1}, {settings, 1}})}, 4));

  onChoice(task, [&workspace](int chosen) {
    workspace.editStudy([&](Study& study) { study.changeTask(static_cast<Task>(chosen)); });
  });
  QObject::connect(tune, &QCheckBox::clicked, choices, [&workspace](bool isOn) {
    workspace.editStudy([&](Study& study) { study.tune = isOn; });
  });
  QObject::connect(settings, &QPushButton::clicked, choices,
                   [&workspace, choices] { (new SettingsDialog(workspace, choices->window()))->open(); });
  QObject::connect(&workspace, &Workspace::changed, choices, [=, &workspace] {
    choices->setEnabled(workspace.hasAllData());
    setNamedChoices(task, workspace.study().task);
    tune->setChecked(workspace.study().tune);
  });
  return choices;
}

}  // namespace

QWidget* makeStudyPanel(Workspace& workspace, FileActions& files) {
  QLabel* name = headingLabel({});
  auto* datasets = described(new QComboBox, "Dataset", "Which of the study's datasets is shown.");
  auto* open = described(new QPushButton("Open…"), "Open", "Opens a ratings file or a saved study.");
  QLabel* counts = plainLabel();
  // A long name must not widen the panel.
  name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  datasets->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QLayout* layout = inColumn({inRow({{name, 1}, {datasets, 1}, open}), counts, makeChoices(workspace)}, 4);

  QObject::connect(open, &QPushButton::clicked, &files, &FileActions::chooseAndOpen);
  onChoice(datasets,
           [&workspace](int dataset) { workspace.editView([&](View& view) { view.dataset = dataset; }); });
  QObject::connect(&workspace, &Workspace::changed, layout, [=, &workspace] {
    if (workspace.isEmpty()) return;
    const Task task = workspace.study().task;
    const DatasetFacts& facts = workspace.results().facts;
    QList<std::pair<QString, int>> names;
    for (const DatasetResults& results : workspace.document().results)
      names.append({datasetLabel(results.facts), static_cast<int>(names.size())});
    setChoices(datasets, names, workspace.view().dataset);
    datasets->setVisible(names.size() > 1);
    name->setVisible(names.size() == 1);
    name->setText(datasetLabel(facts));
    counts->setText(
        QString("%1, %2\n%3")
            .arg(formatCount(facts.users, "user"), formatCount(facts.items, "item"),
                 formatCount(usesValues(task) ? facts.pairs : facts.interactions, infoOf(task).pair)));
  });
  return paneOf(layout);
}

}  // namespace asnmf
