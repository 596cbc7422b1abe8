#include "core/explore/forgetting.h"
#include "core/explore/list_tables.h"
#include "ui/explore/model_page.h"
#include "ui/explore/pages.h"
#include "ui/explore/user_field.h"
#include "ui/export/figure_view.h"
#include "ui/tables/table_view.h"

namespace asnmf {
namespace {

const QString kForgettingJob = "explore forgetting";

// Takes users out of a SISA model that belongs to this page.
class ForgetPage : public ModelPage {
 public:
  explicit ForgetPage(Workspace& workspace) : ModelPage(workspace, "explore forget") {
    addControl("U&ser", user_);
    addControl({}, forget_);
    addControl({}, restore_);
    sentence_->setAccessibleName("Outcome");
    QWidget* outcome = paneOf(inColumn({sentence_, {splitPanes(Qt::Vertical, {chart_, table_}, {3, 2}), 1}}));
    setContent(splitPanes(Qt::Horizontal, {history_, outcome}, {32, 68}));
    chart_->setPlaceholder("Choose a user, and press Forget.");

    connect(user_, &UserField::changed, this, &ExplorePage::requestRefresh);
    connect(forget_, &QPushButton::clicked, this, &ForgetPage::forget);
    connect(restore_, &QPushButton::clicked, this, [this] {
      dropForgetting();
      showResults();
    });
    connect(&workspace.jobs(), &JobQueue::runningChanged, this, &ForgetPage::enableButtons);
  }

 private:
  QStringList wantedModels() const override { return {kForgettingModel}; }
  void adoptDataset() override { user_->setDataset(dataset()); }

  void dropResults() override {
    ModelPage::dropResults();
    dropForgetting();
  }

  void dropForgetting() {
    forgetting_ = {};
    workspace().jobs().stop(kForgettingJob);
  }

  void showResults() override {
    if (!models().empty() && forgetting_.forgotten.empty()) forgetting_.sisa = models().front();
    const std::optional<Index> user = user_->user();
    if (!models().empty()) setDescription(user ? provenance(models()) : user_->problem());
    history_->setTable(user && !models().empty() ? historyTable(forgetting_.sisa, *user)
                                                 : Table{.title = "History"});
    sentence_->setText(forgettingSentence(forgetting_) +
                       " Only this page's model forgets. The data file and the other pages "
                       "still hold every user.");
    chart_->setFigure(forgettingFigure(forgetting_));
    table_->setTable(forgettingTable(forgetting_));
    enableButtons();
  }

  void enableButtons() {
    forget_->setEnabled(forgetting_.sisa.data && !workspace().jobs().isRunning(kForgettingJob));
    restore_->setEnabled(!forgetting_.forgotten.empty());
  }

  void forget() {
    user_->commit();
    const std::optional<Index> user = user_->user();
    if (!user || !forgetting_.sisa.data) return;
    workspace().jobs().compute(
        kForgettingJob,
        [before = forgetting_, user = *user](const Progress& progress) {
          return forgetAndCompare(before, user, progress);
        },
        [this](const Forgetting& after) {
          forgetting_ = after;
          requestRefresh();
        });
  }

  Forgetting forgetting_;
  UserField* user_ = new UserField;
  QPushButton* forget_ =
      described(new QPushButton("Forget"), "Forget",
                "Retrains this user's shard without them. Then it retrains all of SISA, to compare.");
  QPushButton* restore_ = described(new QPushButton("Restore all"), "Restore all",
                                    "Goes back to the model that holds every user.");
  TableView* history_ = new TableView;
  QLabel* sentence_ = plainLabel();
  FigureView* chart_ = new FigureView;
  TableView* table_ = new TableView;
};

}  // namespace

ExplorePage* makeForgetPage(Workspace& workspace) {
  return new ForgetPage(workspace);
}

}  // namespace asnmf
