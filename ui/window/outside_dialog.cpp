#include "ui/window/outside_dialog.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include <algorithm>

#include "core/study/names.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {

OutsideDialog::OutsideDialog(Workspace& workspace, QWidget* parent, const OutsideRequest& start,
                             const QString& problem)
    : QDialog(parent),
      workspace_(workspace),
      name_(described(new QLineEdit(start.name), "Name",
                      "The name of the bar. Files of one name form one model.")),
      path_(described(new QLineEdit, "Scores file",
                      "A table with the columns user, item and score; a folder of them; or a name with "
                      "{rate} and {seed}.")),
      topLists_(described(new QCheckBox("The file lists the top of each user's ranking"), "Top lists",
                          "Tick this only if every unlisted item ranks below the listed ones. Otherwise full "
                          "ranking needs a score for every item.")),
      added_(described(new QListWidget, "Added scores", "The score files of this dataset.")),
      status_(plainLabel(problem)) {
  setWindowTitle("Score files");
  name_->setPlaceholderText("The folder's name");
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(680);
  QPushButton* addButton = actionButton("&Add", "Checks the file and draws it as a bar.", [this] { add(); });
  QPushButton* remove = actionButton("&Remove", "Removes the selected scores from the study.", [this] {
    if (added_->currentItem() == nullptr) return;
    const int position = added_->currentItem()->data(Qt::UserRole).toInt();
    workspace_.edit("removing a score file",
                    [&](Study& study, View&) { study.outside.erase(study.outside.begin() + position); });
  });
  remove->setEnabled(false);
  QLabel* help = plainLabel(
      "Train your model on the splits from Export ▸ Splits, and write its user,item,score rows. End each "
      "file's name as its training file's ends, as in scores-rate80-seed0-time.csv.");
  QLayout* adding = inColumn({headingLabel("Add your model's scores"), help, buildForm(),
                              inRow({{status_, 1}, {addButton, 0, Qt::AlignTop}})},
                             kGap);
  addedCard_ = cardOf(inColumn({inRow({{headingLabel("In this study"), 1}, remove}), added_}, kGap));
  QPushButton* closeButton = actionButton("Close", "The scores that were added stay.", [this] { reject(); });
  setLayout(inColumn({cardOf(adding), {addedCard_, 1}, {closeButton, 0, Qt::AlignRight | Qt::AlignBottom}}));
  // It holds only once the button is in the dialog.
  addButton->setDefault(true);

  connect(added_, &QListWidget::currentRowChanged, remove,
          [remove](int row) { remove->setEnabled(row >= 0); });
  connect(this, &QDialog::finished, this, [this] { workspace_.jobs().stop(kCheckingScores); });
  connect(&workspace, &Workspace::studyChanged, this, &OutsideDialog::refresh);
  connect(&workspace, &Workspace::datasetChanged, this, &QDialog::reject);
  path_->setText(start.pattern);
  refresh();
}

QLayout* OutsideDialog::buildForm() {
  QLayout* fileRow = inRow({path_});
  const auto addBrowser = [&](const QString& name, const QString& title, Pick pick) {
    auto* button = described(new QPushButton(name + "…"), name, title + '.');
    button->setAutoDefault(false);
    fileRow->addWidget(button);
    connect(button, &QPushButton::clicked, this, [this, title, pick] {
      connect(openFileDialog(this, title, pick), &QFileDialog::fileSelected, path_, &QLineEdit::setText);
    });
  };
  addBrowser("Browse", "Choose the scores file", Pick::File);
  addBrowser("Folder", "Choose a folder of scores files", Pick::Folder);
  auto* form = new QFormLayout;
  form->addRow(labelFor("&Name", name_), name_);
  form->addRow(labelFor("&File", path_), fileRow);
  form->addRow(QString(),
               noteLabel("For several files, give a folder, or a name with {dataset}, {rate} and {seed}."));
  form->addRow(QString(), topLists_);
  return form;
}

void OutsideDialog::add() {
  status_->setText("Checking the scores…");
  const auto show = [this](const QString& sentence) {
    status_->setText(sentence);
    resize(width(), std::max(height(), heightForWidth(width())));
  };
  addOutsideModel(
      workspace_, this,
      {name_->text().simplified(), path_->text(), topLists_->isChecked(), workspace_.view().dataset}, show,
      show);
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
  addedCard_->setVisible(added_->count() > 0);
}

}  // namespace asnmf
