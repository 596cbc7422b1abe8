#include "ui/explore/list_view.h"
#include "ui/explore/model_page.h"
#include "ui/explore/pages.h"
#include "ui/explore/tick_panel.h"

namespace asnmf {
namespace {

// A new user from the items that are ticked, or a new item from the users.
class NewcomerPage : public ModelPage {
 public:
  NewcomerPage(Workspace& workspace, const ListOptions& options, IdKind newcomer)
      : ModelPage(workspace, "explore new " + nounOf(newcomer)),
        options_(options),
        newcomer_(newcomer),
        ticks_(new TickPanel(opposite(newcomer))) {
    addModelChoice(newcomer == IdKind::Item);
    QWidget* answer = paneOf(inColumn({{list_, 1}, loss_}));
    setContent(splitPanes(Qt::Horizontal, {ticks_, splitPanes(Qt::Vertical, {answer, profile_}, {58, 42})},
                          {34, 66}));
    connect(ticks_, &TickPanel::changed, this, &ExplorePage::requestRefresh);
  }

 private:
  void adoptDataset() override { ticks_->setDataset(dataset()); }

  void showResults() override {
    const bool rated = usesValues(workspace().study().task);
    ticks_->showRatings(rated);
    if (models().empty() || ticks_->known().empty()) {
      cancelQuery();
      return showTables({{{.title = ticks_->known().empty() ? invitation(rated) : "Recommendations"}}, {}});
    }
    // A new item's point is everybody else's prediction.
    const ListOptions options = newcomer_ == IdKind::User ? options_ : ListOptions{kLongestList};
    query([model = models().front(), newcomer = newcomer_, known = ticks_->known(), options](
              const Progress& progress) { return newcomerTables(model, newcomer, known, options, progress); },
          [this](const NewcomerTables& tables) { showTables(tables); });
  }

  QString invitation(bool rated) const {
    const QString whom = newcomer_ == IdKind::User ? "a few items" : "a few users";
    if (rated) return QString("Tick %1 on the left, and set the ratings.").arg(whom);
    return QString("Tick %1 on the left%2.")
        .arg(whom, dataset()->hasValues ? ". To rate, switch the task to Ratings" : "");
  }

  void showTables(const NewcomerTables& tables) {
    list_->setList(tables.list);
    loss_->setText(tables.loss);
    loss_->setVisible(!tables.loss.isEmpty());
    profile_->setTable(tables.profile);
    profile_->setVisible(!tables.profile.columns.isEmpty());
  }

  const ListOptions& options_;
  IdKind newcomer_;
  TickPanel* ticks_;
  ListView* list_ = new ListView;
  QLabel* loss_ = described(headingLabel({}), "Loss",
                            "The new item's smallest weighted squared error against U, without the ridge: "
                            "the paper's equation 10.");
  TableView* profile_ = new TableView;
};

}  // namespace

ExplorePage* makeNewcomerPage(Workspace& workspace, const ListOptions& options, IdKind newcomer) {
  return new NewcomerPage(workspace, options, newcomer);
}

}  // namespace asnmf
