#include "ui/window/outside_dialog.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include "core/base/text.h"
#include "core/report/compare_text.h"
#include "core/study/outside_scores.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

const QString kCheckingScores = "check scores";

QString allowedProtocols(const Scores& scores) {
  QStringList names;
  for (const auto& [measure, score] : scores) names.append(labelOf(measure.protocol));
  names.removeDuplicates();
  return joinWithAnd(names);
}

}  // namespace

OutsideDialog::OutsideDialog(Workspace& workspace, QWidget* parent)
    : QDialog(parent),
      workspace_(workspace),
      name_(described(new QLineEdit("My model"), "Name",
                      "The name of the bar. Files of one name form one model.")),
      path_(described(new QLineEdit, "Scores file", "A table with the columns user, item and score.")),
      rate_(described(new QComboBox, "Training rate of the scores",
                      "The rate of the split that your model was trained on.")),
      seed_(described(new QComboBox, "Seed of the scores",
                      "The seed of the split that your model was trained on.")),
      topLists_(described(new QCheckBox("The file lists the top of each user's ranking"), "Top lists",
                          "Tick this only if every unlisted item ranks below the listed ones. Otherwise full "
                          "ranking needs a score for every item.")),
      added_(described(new QListWidget, "Added scores", "The score files of this dataset.")),
      status_(plainLabel()) {
  setWindowTitle("Your own model");
  setAttribute(Qt::WA_DeleteOnClose);
  resize(600, 440);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QPushButton* addButton = described(buttons->addButton("&Add", QDialogButtonBox::ActionRole), "Add",
                                     "Checks the file and draws it as a bar.");
  QPushButton* remove = described(buttons->addButton("&Remove", QDialogButtonBox::ActionRole), "Remove",
                                  "Removes the selected scores from the study.");
  addButton->setDefault(true);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(
      plainLabel("Train your model on a split from File ▸ Export splits, write its user,item,score rows, and "
                 "add the file here. It is scored under each protocol that its rows allow."));
  layout->addLayout(buildForm());
  layout->addWidget(status_);
  layout->addWidget(added_, 1);
  layout->addWidget(buttons);

  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(this, &QDialog::finished, this, [this] { workspace_.jobs().stop(kCheckingScores); });
  connect(addButton, &QPushButton::clicked, this, &OutsideDialog::add);
  connect(remove, &QPushButton::clicked, this, [this] {
    if (added_->currentItem() == nullptr) return;
    const int position = added_->currentItem()->data(Qt::UserRole).toInt();
    workspace_.editStudy([&](Study& study) { study.outside.erase(study.outside.begin() + position); });
  });
  connect(&workspace, &Workspace::studyChanged, this, &OutsideDialog::refresh);
  connect(&workspace, &Workspace::datasetChanged, this, &QDialog::reject);
  refresh();
}

QLayout* OutsideDialog::buildForm() {
  const Study& study = workspace_.study();
  for (const int rate : study.allRates()) rate_->addItem(rateLabel(study, rate), rate);
  for (const int seed : study.seeds()) seed_->addItem(QString::number(seed), seed);
  rate_->setCurrentIndex(rate_->findData(study.shownRate()));
  auto* browse = described(new QPushButton("Browse…"), "Browse", "Choose the scores file.");
  auto* fileRow = new QHBoxLayout;
  fileRow->addWidget(path_);
  fileRow->addWidget(browse);
  auto* form = new QFormLayout;
  form->addRow(labelFor("&Name", name_), name_);
  form->addRow(labelFor("&File", path_), fileRow);
  form->addRow(labelFor("&Training", rate_), rate_);
  form->addRow(labelFor("&Seed", seed_), seed_);
  form->addRow(topLists_);
  connect(browse, &QPushButton::clicked, this, [this] {
    auto* dialog = new QFileDialog(this, "Choose the scores file");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, path_, &QLineEdit::setText);
    dialog->open();
  });
  return form;
}

void OutsideDialog::add() {
  const OutsideScores scores{
      name_->text().trimmed(), QFileInfo(path_->text()).absoluteFilePath(), workspace_.view().dataset,
      workspace_.study().splitSpec(rate_->currentData().toInt(), seed_->currentData().toInt()),
      topLists_->isChecked()};
  Study study = workspace_.study();
  study.outside.push_back(scores);
  status_->setText("Checking the file…");
  const auto check = [scores, study, dataset = workspace_.dataset(),
                      &trainer = workspace_.trainer()](const Progress& progress) {
    study.validate();
    return allowedProtocols(evaluateOutside(
        scores, *dataset, *trainer.split(*dataset, scores.split, progress), study.ks, progress));
  };
  const auto adopt = [this, scores](const QString& protocols) {
    workspace_.addOutsideScores(scores);
    status_->setText(QString("Added. Its rows allow: %1.").arg(protocols));
  };
  workspace_.jobs().compute(kCheckingScores, check, adopt, [this](const std::exception_ptr& failure) {
    status_->setText(messageOf(failure));
  });
}

void OutsideDialog::refresh() {
  added_->clear();
  const std::vector<OutsideScores>& all = workspace_.study().outside;
  for (int position = 0; position < std::ssize(all); ++position) {
    const OutsideScores& scores = all[position];
    if (scores.dataset != workspace_.view().dataset) continue;
    const QString rate = scores.split.rate > 0 ? QString(" at %1%").arg(scores.split.rate) : QString();
    auto* item =
        new QListWidgetItem(QString("%1: %2 split%3, seed %4, from %5")
                                .arg(scores.name, nameOf(scores.split.kind), rate,
                                     QString::number(scores.split.seed), QFileInfo(scores.path).fileName()),
                            added_);
    item->setData(Qt::UserRole, position);
  }
}

}  // namespace asnmf
