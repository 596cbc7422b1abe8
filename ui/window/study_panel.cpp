#include "ui/window/study_panel.h"

#include <QCheckBox>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/study/parts_study.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/fold.h"
#include "ui/window/model_list.h"
#include "ui/window/settings_dialog.h"
#include "ui/workspace/load_data.h"

namespace asnmf {
namespace {

const QString kStateSeparator = " · ";

QString dataState(const Workspace& workspace) {
  const Study& study = workspace.study();
  const ImportOptions& options = workspace.source().import;
  QStringList parts;
  if (study.task != Study().task) parts << labelOf(study.task);
  if (options.minValue) parts << "≥ " + formatExact(*options.minValue);
  if (std::max(options.minUserInteractions, options.minItemInteractions) > 1) parts << "k-core";
  if (study.seenInSplit() == Seen::Allowed) parts << "Seen allowed";
  if (parts.isEmpty()) parts << "All data";
  parts << labelOf(study.split).toLower() << formatCount(study.repeats, "repeat");
  return parts.join(kStateSeparator);
}

QString modelsState(const Workspace& workspace) {
  const Study& study = workspace.study();
  QStringList parts{formatCount(study.allModelNames(workspace.view().dataset).size(), "model")};
  if (study.tune) parts << "tuned";
  if (study.choosesRank()) parts << "best rank";
  if (std::ranges::any_of(study.builtInModels(),
                          [&](const QString& model) { return !study.settingsOf(model).isEmpty(); }))
    parts << "your settings";
  if (parts.size() == 1) parts << "default settings";
  return parts.join(kStateSeparator);
}

QWidget* makeDataRows(Workspace& workspace) {
  auto* task =
      described(new QComboBox, "Task",
                "Ranking scores each user's top-K list. Ratings scores the predicted values themselves.");
  auto* form = new QFormLayout;
  form->setVerticalSpacing(kTight);
  addFilterRows(workspace, form);
  form->addRow(labelFor("Tas&k", task), task);
  addSplitRows(workspace, form);
  onChoice(task, [&workspace](int chosen) {
    workspace.editStudy([&](Study& study) { study.changeTask(static_cast<Task>(chosen)); });
  });
  QObject::connect(&workspace, &Workspace::changed, task,
                   [task, &workspace] { setNamedChoices(task, workspace.study().task); });
  return paneOf(form);
}

QWidget* makeModelRows(Workspace& workspace) {
  auto* tune =
      described(new QCheckBox("Tune the models' settings"), "Tune",
                "Searches for each model's best settings on validation data. It takes about thirty times "
                "as long, so consider running only one rate.");
  auto* autoRank =
      described(new QCheckBox("Choose each model's rank"), "Automatic rank",
                "Chooses each model's rank, up to 2,048, on a validation part inside each split. The "
                "slider then shows AS-NMF's, and the table \"Settings used\" every model's.");
  QPushButton* settings = actionButton(
      "Settings…", "The rates, K values, repeats and seed, the tuning, and each model's settings.",
      [&workspace, tune] { (new SettingsDialog(workspace, tune->window()))->open(); });
  // Where the slider returns to.
  const auto lastRank = std::make_shared<int>(Study().chartRank);
  QObject::connect(tune, &QCheckBox::clicked, tune, [&workspace](bool isOn) {
    workspace.editStudy([&](Study& study) { study.tune = isOn; });
  });
  QObject::connect(autoRank, &QCheckBox::clicked, tune, [&workspace, lastRank](bool isOn) {
    workspace.editStudy([&](Study& study) { study.showRank(isOn ? kAutoRank : *lastRank); });
  });
  QObject::connect(&workspace, &Workspace::changed, tune, [=, &workspace] {
    const Study& study = workspace.study();
    tune->setChecked(study.tune);
    autoRank->setChecked(study.choosesRank());
    if (!study.choosesRank()) *lastRank = study.chartRank;
  });
  return paneOf(inColumn({new ModelList(workspace), tune, autoRank, {settings, 0, Qt::AlignLeft}}, kTight));
}

}  // namespace

QWidget* makeDatasetHeader(Workspace& workspace, FileActions& files) {
  QLabel* name = oneLineLabel();
  name->setFont(fontOf(TextSize::Title, QFont::Bold));
  auto* datasets = described(new QComboBox, "Dataset", "Which of the study's datasets is shown.");
  // A long name must not widen the panel.
  datasets->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QPushButton* open = linkButton("Open…", "Opens other data or a saved study.", [&files, &workspace] {
    workspace.study().findsParts() ? files.chooseMatrixAndOpen() : files.chooseAndOpen();
  });
  QLabel* counts = noteLabel();
  QLayout* layout = inColumn({inRow({{name, 1}, {datasets, 1}, open}, kTight), counts}, 0);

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
    name->setToolTip(plainToolTip(name->text()));
    if (const DataMatrixPtr& matrix = facts.matrix.data) {
      counts->setText(formatCount(matrix->samples.size(), "sample") + kStateSeparator +
                      formatCount(matrix->features.size(), "feature"));
      return counts->setToolTip({});
    }
    counts->setText(formatCount(facts.users, "user") + kStateSeparator + formatCount(facts.items, "item"));
    counts->setToolTip(formatCount(usesValues(task) ? facts.pairs : facts.interactions, infoOf(task).pair));
  });
  return paneOf(layout);
}

QWidget* makeStudyFolds(Workspace& workspace) {
  QWidget* dataRows = makeDataRows(workspace);
  QWidget* modelRows = makeModelRows(workspace);
  auto* data = new Fold("Data and split", dataRows);
  auto* models = new Fold("Models and tuning", modelRows);
  QObject::connect(&workspace, &Workspace::changed, data, [=, &workspace] {
    if (workspace.isEmpty()) return;
    for (QWidget* rows : {dataRows, modelRows}) rows->setEnabled(workspace.hasAllData());
    data->setState(dataState(workspace));
    models->setState(modelsState(workspace));
  });
  return paneOf(inColumn({hairline(), data, hairline(), models}, kGap));
}

QWidget* makeMatrixRows(Workspace& workspace, FileActions& files) {
  auto* loss = described(
      new QComboBox, "Loss",
      "How a rebuilt sample is judged. Squared suits images and measurements, and Kullback-Leibler counts.");
  QLabel* steps = noteLabel();
  QLabel* warnings = noteLabel();
  warnings->setForegroundRole(QPalette::Link);
  QPushButton* options =
      linkButton("Import options…", "Samples in rows or columns, their labels, and the size of an image.",
                 [&files] { files.editImportOptions(); });
  auto* reading = new Fold("How it was read", paneOf(inColumn({steps, options}, kTight)));
  onChoice(loss, [&workspace](int chosen) {
    workspace.editStudy([&](Study& study) { study.parts.loss = static_cast<Loss>(chosen); });
  });
  QObject::connect(&workspace, &Workspace::changed, loss, [=, &workspace] {
    if (!workspace.study().findsParts()) return;
    const PartsResults parts(workspace.study(), workspace.results());
    const DatasetFacts& facts = workspace.results().facts;
    setNamedChoices(loss, parts.loss);
    loss->setEnabled(workspace.hasAllData());
    steps->setText(facts.preprocessing.join(' '));
    warnings->setText(facts.warnings.join(' '));
    reading->setVisible(!isSample(workspace.source().path));
    QStringList labels = parts.matrix->labels;
    labels.removeAll(QString());
    labels.removeDuplicates();
    QStringList state{labels.isEmpty() ? "No labels" : formatCount(labels.size(), "label")};
    if (const QSize shape = parts.matrix->shape; shape.isValid())
      state << QString("images of %1 × %2").arg(shape.width()).arg(shape.height());
    reading->setState(state.join(kStateSeparator));
  });
  return paneOf(
      inColumn({hairline(), inRow({labelFor("&Loss", loss), {loss, 1}}, kGap), reading, warnings}, kGap));
}

}  // namespace asnmf
