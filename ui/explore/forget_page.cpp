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
    addButton(restore_);
    addButton(forget_);
    sentence_->setAccessibleName("Outcome");
    outcome_ = paneOf(inColumn({sentence_, {splitPanes(Qt::Vertical, {chart_, table_}, {3, 2}), 1}}, kGap));
    invitation_->say("See how much sooner SISA forgets this user than it trains again.", "Forget",
                     [this] { forget(); });
    setContent(splitPanes(Qt::Horizontal, {history_, paneOf(inColumn({outcome_, invitation_}))}, {38, 62}));

    connect(user_, &UserField::changed, this, &ExplorePage::requestRefresh);
    connect(&workspace.jobs(), &JobQueue::runningChanged, this, &ForgetPage::enableButtons);
  }

  Explanations explain() const override {
    return {explainModel(workspace().document(), kForgettingModel),
            {"Forgetting",
             "Only the user's shard is trained again, without them. All five are then trained again too, to "
             "show that the result is the same."}};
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
    enableButtons();
    if (models().empty()) return;
    if (forgetting_.forgotten.empty()) forgetting_.sisa = models().front();
    const std::optional<Index> user = user_->user();
    if (!user) return showInstead(user_->problem());
    setDescription(
        "Only this page's model forgets. The data file and the other pages still hold every user.");
    history_->setTable(historyTable(forgetting_.sisa, *user));
    sentence_->setText(forgettingSentence(forgetting_));
    chart_->setFigure(forgettingFigure(forgetting_));
    table_->setTable(forgettingTable(forgetting_));
    showContent();
  }

  void enableButtons() {
    for (QWidget* part : QWidgetList{forget_, restore_, outcome_})
      part->setVisible(!forgetting_.forgotten.empty());
    invitation_->setVisible(forgetting_.forgotten.empty());
    for (QWidget* part : QWidgetList{forget_, invitation_})
      part->setEnabled(!workspace().jobs().isRunning(kForgettingJob));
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
  QPushButton* forget_ = primaryButton(
      "Forget", "Retrains this user's shard without them. Then it retrains all of SISA, to compare.",
      [this] { forget(); });
  QPushButton* restore_ =
      actionButton("Restore all", "Goes back to the model that holds every user.", [this] {
        dropForgetting();
        showResults();
      });
  EmptyPage* invitation_ = new EmptyPage;
  QWidget* outcome_ = nullptr;
  TableView* history_ = new TableView;
  QLabel* sentence_ = headingLabel({});
  FigureView* chart_ = new FigureView;
  TableView* table_ = new TableView;
};

}  // namespace

ExplorePage* makeForgetPage(Workspace& workspace) {
  return new ForgetPage(workspace);
}

}  // namespace asnmf
