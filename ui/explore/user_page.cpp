#include <QSplitter>
#include <QTableView>

#include <algorithm>

#include "core/evaluation/protocols.h"
#include "core/explore/list_tables.h"
#include "ui/explore/model_page.h"
#include "ui/explore/pages.h"
#include "ui/explore/reasons_view.h"
#include "ui/explore/user_field.h"

namespace asnmf {
namespace {

// The first who has at least as many test items as the median user. `users` are not empty.
Index typicalUser(const Split& split, const std::vector<Index>& users) {
  const auto tested = [&](Index user) { return split.test.row(user).size(); };
  std::vector<Index> sorted = users;
  std::ranges::sort(sorted, {}, tested);
  return *std::ranges::find_if(users,
                               [&](Index user) { return tested(user) >= tested(sorted[sorted.size() / 2]); });
}

// Each model's list for one user, the reasons for the selected entry, and the user's history.
class UserPage : public ModelPage {
 public:
  UserPage(Workspace& workspace, const ListOptions& options)
      : ModelPage(workspace, "explore user"),
        options_(options),
        reasons_(new ReasonsView(workspace.jobs(), "explore user reasons")) {
    addControl("U&ser", user_);
    leading_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    addControl("O&rder by", leading_);
    addPartChoice(TrainedOn::Split);
    details_ = splitPanes(Qt::Horizontal, {reasons_, history_}, {1, 1});
    setContent(panes_ = splitPanes(Qt::Vertical, {lists_, details_}, {65, 35}));
    connect(user_, &UserField::changed, this, &ExplorePage::requestRefresh);
    onChoice(leading_, [this](int model) {
      selected_ = {0, model};
      requestRefresh();
    });
    connect(grid_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& cell) {
              if (!cell.isValid() || cell.row() >= std::ssize(shown_.items)) return;
              selected_ = {cell.row(), cell.column() > 0 ? cell.column() - 1 : modelThatLists(cell.row())};
              explainSelected();
            });
  }

  Explanations explain() const override {
    Explanations terms{{"The lists",
                        "Each row is an item and each column a model. A number is the item's place in that "
                        "model's list, so 1 is its first choice. Click a number to see why it is there."},
                       {"Test items and hits",
                        "The models were not shown the user's test items. Listing one is a hit. One user "
                        "proves little: Compare averages over all of them."},
                       explainReasons()};
    std::ranges::move(explainModels(workspace().document(), wantedModels()), std::back_inserter(terms));
    return terms;
  }

 private:
  QStringList wantedModels() const override {
    const QStringList ticked = workspace().study().builtInModels();
    return ticked.isEmpty() ? ModelPage::wantedModels() : ticked;
  }

  void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

  // The details go beside the lists where that leaves room for whole titles, and otherwise below them.
  void arrange() {
    constexpr int kTitlesCharacters = 115;
    constexpr int kDetailsCharacters = 70;
    constexpr int kModelCharacters = 10;
    const bool isWide = width() >= (kTitlesCharacters + kModelCharacters * leading_->count()) *
                                       fontMetrics().averageCharWidth();
    if (isWide == (panes_->orientation() == Qt::Horizontal)) return;
    panes_->setOrientation(isWide ? Qt::Horizontal : Qt::Vertical);
    details_->setOrientation(isWide ? Qt::Vertical : Qt::Horizontal);
    const int side = std::min(kDetailsCharacters * fontMetrics().averageCharWidth(), width() * 42 / 100);
    panes_->setSizes(isWide ? QList{100 * (width() - side), 100 * side} : QList{65'000, 35'000});
    details_->setSizes({50'000, 50'000});
  }

  void adoptDataset() override { user_->setDataset(dataset()); }

  void dropResults() override {
    ModelPage::dropResults();
    shown_ = {};
    reasons_->clear();
    knowsUsers_ = false;
  }

  void showResults() override {
    QList<std::pair<QString, int>> choices;
    for (const QString& model : wantedModels())
      choices.append({modelLabel(model), static_cast<int>(choices.size())});
    setChoices(leading_, choices, std::clamp<int>(leading_->currentIndex(), 0, choices.size() - 1));
    arrange();
    if (models().empty()) return;
    if (const auto& split = models().front().split; !std::exchange(knowsUsers_, true)) {
      const std::vector<Index> scored = split ? scoredUsers(*split) : std::vector<Index>();
      user_->prefer(scored, scored.empty() ? std::nullopt : std::optional(typicalUser(*split, scored)));
    }
    const std::optional<Index> user = user_->user();
    if (!user) {
      cancelQuery();
      return showInstead(user_->problem());
    }
    const auto leading = std::min<std::size_t>(leading_->currentIndex(), models().size() - 1);
    query(
        [models = models(), user = *user, leading, options = options_](const Progress& progress) {
          return std::pair(userLists(models, user, leading, options, progress),
                           historyTable(models.front(), user));
        },
        [this](const auto& tables) { showLists(tables.first, tables.second); });
  }

  void showLists(const UserLists& lists, const Table& history) {
    if (lists.items != shown_.items) selected_ = {0, leading_->currentIndex()};
    shown_ = lists;
    history_->setTable(history);
    lists_->setTable(lists.table);
    showContent();
    if (lists.items.empty()) return reasons_->clear();
    selected_.model = std::min(selected_.model, static_cast<int>(lists.lists.size()) - 1);
    grid_->setCurrentIndex(grid_->model()->index(selected_.row, selected_.model + 1));
    explainSelected();
  }

  // The selected one if it does.
  int modelThatLists(int row) const {
    const std::vector<TableCell>& cells = shown_.table.rows[row];
    if (cells[selected_.model + 1].number) return selected_.model;
    return static_cast<int>(
               std::ranges::find_if(cells, [](const TableCell& cell) { return cell.number.has_value(); }) -
               cells.begin()) -
           1;
  }

  void explainSelected() {
    reasons_->explain(shown_.recommenders[selected_.model], shown_.lists[selected_.model],
                      shown_.items[selected_.row], options_);
  }

  struct Entry {
    int row = 0;
    int model = 0;
  };

  const ListOptions& options_;
  UserLists shown_;
  Entry selected_;
  bool knowsUsers_ = false;  // Whether the field has been told who has test items.
  UserField* user_ = new UserField;
  QComboBox* leading_ = described(new QComboBox, "Order by", "This model's list comes first, in its order.");
  TableView* lists_ = new TableView;
  QTableView* grid_ = lists_->findChild<QTableView*>();
  TableView* history_ = new TableView;
  ReasonsView* reasons_;
  QSplitter* panes_ = nullptr;
  QSplitter* details_ = nullptr;
};

}  // namespace

ExplorePage* makeUserPage(Workspace& workspace, const ListOptions& options) {
  return new UserPage(workspace, options);
}

}  // namespace asnmf
