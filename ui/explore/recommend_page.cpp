#include <QMenu>

#include <array>

#include "core/base/file_stem.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/explore/list_files.h"
#include "core/explore/list_tables.h"
#include "ui/explore/model_page.h"
#include "ui/explore/pages.h"
#include "ui/explore/reasons_view.h"
#include "ui/explore/tick_panel.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/seen_offer.h"

namespace asnmf {
namespace {

enum class Asked { EveryUser, NewUser, NewItem, SimilarItems };

// Lists from one model that is trained on all the data, and their files.
class RecommendPage : public ModelPage {
 public:
  RecommendPage(Workspace& workspace, const ListOptions& options)
      : ModelPage(workspace, "explore recommend"),
        options_(options),
        offer_(makeSeenOffer(workspace)),
        reasons_(new ReasonsView(workspace.jobs(), "explore recommend reasons")) {
    question_->addItems({"For every user", "For a new user", "For a new item", "Similar items"});
    addControl("L&ists", question_);
    addModelChoice();
    addButton(factors_);
    addButton(save_);
    addBanner(offer_);
    giveMenu(factors_, [this](QMenu& menu) {
      menu.addAction("U, a row for each user…", this, [this] { saveFactors(IdKind::User); });
      menu.addAction("V, a row for each item…", this, [this] { saveFactors(IdKind::Item); });
    });
    outcome_->setAccessibleName("Outcome");
    outcome_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    newcomer_->setAccessibleName("Newcomer");

    ticksCard_ = cardOf(inColumn({likedItems_, likingUsers_, likeItem_}));
    listCard_ = cardOf(inColumn({{list_, 1}, newcomer_}, kGap));
    reasonsCard_ = cardOf(inColumn({reasons_}));
    QLayout* right = inColumn({{listCard_, 2}, {reasonsCard_, 1}, {invitation_, 1}}, kGap);
    setContent(paneOf(inColumn({best_, outcome_, {inRow({{ticksCard_, 1}, {right, 2}}, kGap), 1}}, kGap)));

    connect(question_, &QComboBox::currentIndexChanged, this, &ExplorePage::requestRefresh);
    for (TickPanel* panel : {likedItems_, likingUsers_, likeItem_})
      connect(panel, &TickPanel::changed, this, &ExplorePage::requestRefresh);
    connect(list_, &TableView::currentRowChanged, this, &RecommendPage::explainRow);
  }

  Explanations explain() const override {
    return {
        {"The model",
         "It is trained on all the data, so these lists are for use and cannot be tested. “Find the best "
         "model” tries every model on a held-out part first: the latest events, where the data have times."},
        explainReasons(),
        {"A new user or item",
         "Its row is fitted to what you tick, and nothing is trained again. For a new item, L(x) is the "
         "error that is left: the paper's equation 10."},
        {"Similar items",
         "With factors, the score is the cosine between two items' factors, at most 1. Any other model gives "
         "the list of a user who has only that item."}};
  }

 private:
  // Writes the file, and returns what there is to say about it.
  using Writer = std::function<QString(QIODevice&, const Progress&)>;

  Asked asked() const { return static_cast<Asked>(question_->currentIndex()); }
  bool needsFactors() const override { return asked() == Asked::NewItem; }
  bool needsRelatedItems() const override { return asked() == Asked::SimilarItems; }
  bool outlastsPage() const override { return isBestModel(wantedModels().front()); }
  TickPanel* ticks() const {
    return std::array<TickPanel*, 4>{nullptr, likedItems_, likingUsers_,
                                     likeItem_}[question_->currentIndex()];
  }

  void adoptDataset() override {
    for (TickPanel* panel : {likedItems_, likingUsers_, likeItem_}) panel->setDataset(dataset());
  }

  void dropResults() override {
    ModelPage::dropResults();
    shown_ = {};
    reasons_->clear();
    outcome_->hide();
  }

  void showResults() override {
    const bool rated = usesValues(workspace().study().task);
    const bool hasFile = asked() == Asked::EveryUser || asked() == Asked::SimilarItems;
    offer_->setVisible(asked() == Asked::EveryUser);
    save_->setVisible(hasFile);
    save_->setEnabled(!models().empty());
    factors_->setVisible(!models().empty() && (models().front().model().scoresNewItems() ||
                                               (models().front().model().identity().isCommand &&
                                                models().front().fitted().factors() != nullptr)));
    if (models().empty())
      return showInstead(
          outlastsPage() ? "Trying every model, and tuning the leaders. That can take some minutes." : "");
    const Recommender& model = models().front();
    const QString verdict = model.advice.reason.section(": ", 0, 0);
    best_->setText(verdict);
    best_->setVisible(!verdict.isEmpty());
    setDescription(capitalised(model.provenance().mid(verdict.isEmpty() ? 0 : verdict.size() + 2)));

    for (TickPanel* panel : {likedItems_, likingUsers_, likeItem_}) {
      panel->setVisible(panel == ticks());
      panel->showRatings(rated);
    }
    ticksCard_->setVisible(ticks() != nullptr);
    const bool waits = ticks() != nullptr && ticks()->known().empty();
    invitation_->setVisible(waits);
    listCard_->setVisible(!waits);
    reasonsCard_->setVisible(!waits && asked() == Asked::NewUser);
    if (!waits) return askForList(model);
    cancelQuery();
    invitation_->say(QString(asked() == Asked::NewUser ? "Tick a few items that the new user likes%1."
                                                       : "Tick a few users who like the new item%1.")
                         .arg(rated ? ", and set the ratings" : ""));
    showContent();
  }

  struct Listed {
    Table table;
    TopList list = {};
    QString newcomer = {};
  };

  static Listed listFor(const Recommender& model, Asked question, const KnownValues& known,
                        const ListOptions& options, const Progress& progress) {
    if (question == Asked::EveryUser) return {firstListsTable(model, options, progress)};
    if (question == Asked::SimilarItems) {
      const Index item = known.begin()->first;
      return {listTable(model, listSimilarTo(model, item, options, progress),
                        QString("Items like %1, by %2").arg(model.dataset->itemLabel(item), model.label()))};
    }
    const IdKind kind = question == Asked::NewUser ? IdKind::User : IdKind::Item;
    // A new item's point is everybody else's prediction.
    const TopList list = listForNewcomer(
        model, kind, known,
        kind == IdKind::User ? options : ListOptions{.length = kLongestList, .wording = options.wording},
        progress);
    const QString title =
        QString("%1 for the new %2, by %3")
            .arg(formatCount(std::ssize(list.entries), nounOf(list.kind)), nounOf(kind), model.label());
    return {listTable(model, list, title), list,
            (lossSentence(list) + ' ' + profileSentence(model, list)).trimmed()};
  }

  void askForList(const Recommender& model) {
    query([model, question = asked(), known = ticks() != nullptr ? ticks()->known() : KnownValues(),
           options = options_](
              const Progress& progress) { return listFor(model, question, known, options, progress); },
          [this](const Listed& listed) {
            shown_ = listed.list;
            list_->setTable(listed.table);
            newcomer_->setText(listed.newcomer);
            newcomer_->setVisible(!listed.newcomer.isEmpty());
            showContent();
            list_->setCurrentRow(reasonsCard_->isHidden() ? -1 : 0);
            explainRow(0);
          });
  }

  void explainRow(int row) {
    if (row < 0 || row >= std::ssize(shown_.entries) || !shown_.hasReasons()) return reasons_->clear();
    reasons_->explain(models().front(), shown_, shown_.entries[row].index, options_);
  }

  void saveLists() {
    const IdKind owners = asked() == Asked::SimilarItems ? IdKind::Item : IdKind::User;
    save(QString(owners == IdKind::User ? "top-%1" : "similar-%1").arg(options_.length),
         [model = models().front(), owners, options = options_, ids = workspace().csvText()](
             QIODevice& out, const Progress& progress) {
           return writeAllLists(out, model, owners, options, ListFormat::Csv, progress, ids).join(' ');
         });
  }

  void saveFactors(IdKind kind) {
    if (models().empty()) return;
    save(kind == IdKind::User ? "U" : "V", [model = models().front(), kind, ids = workspace().csvText()](
                                               QIODevice& out, const Progress& progress) {
      writeFactors(out, model, kind, progress, ids);
      return factorFilesNote(model);
    });
  }

  void save(const QString& what, const Writer& write) {
    const QString name =
        fileStem(QString("%1-%2-%3").arg(dataset()->name, models().front().request().model, what));
    askSavePath(this, "Save as CSV", name + ".csv", [this, write](const QString& path) {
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
  TopList shown_;
  QComboBox* question_ = described(new QComboBox, "Lists", "Whose lists to make.");
  QPushButton* factors_ = linkButton("Save factors", "Saves U or V as CSV.");
  QPushButton* save_ = primaryButton(
      "Save all lists…", "Saves every user's list with its reasons, or every item's similar items, as CSV.",
      [this] { saveLists(); });
  QWidget* offer_;
  QLabel* best_ = answerLabel("best-model");
  QLabel* outcome_ = plainLabel();
  TickPanel* likedItems_ = new TickPanel(IdKind::Item);
  TickPanel* likingUsers_ = new TickPanel(IdKind::User);
  TickPanel* likeItem_ = new TickPanel(IdKind::Item, TickPanel::Ticks::One);
  TableView* list_ = new TableView;
  QLabel* newcomer_ = noteLabel();
  ReasonsView* reasons_;
  EmptyPage* invitation_ = new EmptyPage;
  QWidget* ticksCard_ = nullptr;
  QWidget* listCard_ = nullptr;
  QWidget* reasonsCard_ = nullptr;
};

}  // namespace

ExplorePage* makeRecommendPage(Workspace& workspace, const ListOptions& options) {
  return new RecommendPage(workspace, options);
}

}  // namespace asnmf
