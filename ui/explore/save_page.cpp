#include <QGridLayout>

#include "core/base/file_stem.h"
#include "core/base/files.h"
#include "core/explore/list_files.h"
#include "core/explore/list_tables.h"
#include "ui/explore/model_page.h"
#include "ui/explore/pages.h"
#include "ui/tables/table_view.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

// Every user's list and the factors as CSV, from a model that is trained on all the data.
class SavePage : public ModelPage {
 public:
  SavePage(Workspace& workspace, const ListOptions& options)
      : ModelPage(workspace, "explore save"), options_(options) {
    addModelChoice();
    addFile("Save every user's list",
            "One row per recommendation: the user, the position, the item with any title, and the score.",
            [this] { saveLists(); });
    addFile("Save U", "One row per user: the id and the factors.", [this] { saveFactors(IdKind::User); });
    addFile("Save V", "One row per item: the id, any title and the factors.",
            [this] { saveFactors(IdKind::Item); });
    files_->setColumnStretch(1, 1);
    files_->setHorizontalSpacing(12);
    outcome_->setAccessibleName("Outcome");
    outcome_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    outcome_->hide();
    setContent(paneOf(inColumn({files_, outcome_, {preview_, 1}}, 10)));
  }

 private:
  // Writes the file, and returns what there is to say about it.
  using Writer = std::function<QString(QIODevice&, const Progress&)>;

  void addFile(const QString& name, const QString& help, const std::function<void()>& save) {
    auto* button = described(new QPushButton(name + "…"), name, help);
    connect(button, &QPushButton::clicked, this, save);
    const int row = static_cast<int>(buttons_.size());
    files_->addWidget(button, row, 0);
    files_->addWidget(plainLabel(help), row, 1);
    buttons_.push_back(button);
  }

  void dropResults() override {
    ModelPage::dropResults();
    for (QPushButton* button : buttons_) button->setEnabled(false);
    preview_->setTable({.title = "The first users' lists"});
    outcome_->hide();
  }

  void showResults() override {
    if (models().empty()) return;
    // All but the first save factors.
    for (QPushButton* button : buttons_)
      button->setEnabled(button == buttons_.front() || models().front().fitted().factors() != nullptr);
    query([model = models().front(), options = options_](
              const Progress& progress) { return firstListsTable(model, options, progress); },
          [this](const Table& table) { preview_->setTable(table); });
  }

  void saveLists() {
    save(QString("top-%1").arg(options_.length),
         [model = models().front(), options = options_, ids = workspace().csvText()](
             QIODevice& out, const Progress& progress) {
           return writeAllLists(out, model, options, ListFormat::Csv, progress, ids).join(' ');
         });
  }

  void saveFactors(IdKind kind) {
    save(kind == IdKind::User ? "U" : "V", [model = models().front(), kind, ids = workspace().csvText()](
                                               QIODevice& out, const Progress& progress) {
      writeFactors(out, model, kind, progress, ids);
      return factorFilesNote(model);
    });
  }

  void save(const QString& what, const Writer& write) {
    const QString name =
        fileStem(QString("%1-%2-%3").arg(dataset()->name, models().front().request().model, what));
    askSavePath(this, "Save as CSV", name + ".csv", {"CSV (*.csv)"}, [this, write](const QString& path) {
      outcome_->hide();
      workspace().jobs().compute(
          JobQueue::writing(path),
          [write, path](const Progress& progress) {
            QString note;
            writeFileAtomically(path, [&](QIODevice& out) { note = write(out, progress); });
            return QString("Wrote %1. %2").arg(path, note).trimmed();
          },
          [this](const QString& outcome) {
            outcome_->setText(outcome);
            outcome_->show();
          });
    });
  }

  const ListOptions& options_;
  QGridLayout* files_ = new QGridLayout;
  std::vector<QPushButton*> buttons_;
  QLabel* outcome_ = plainLabel();
  TableView* preview_ = new TableView;
};

}  // namespace

ExplorePage* makeSavePage(Workspace& workspace, const ListOptions& options) {
  return new SavePage(workspace, options);
}

}  // namespace asnmf
