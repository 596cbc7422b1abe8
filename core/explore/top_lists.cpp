#include "core/explore/top_lists.h"

#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "core/base/text.h"
#include "core/evaluation/predictor.h"
#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"
#include "core/models/blend.h"
#include "core/models/sample_loss.h"

namespace asnmf {
namespace {

// Ranking scores aim at 1, or are counts. What is smaller than this is rounding noise.
constexpr float kNoiseScore = 1e-9F;

struct RankedEntries {
  std::vector<Suggestion> entries;
  int byPopularity = 0;  // How many are there only because they are popular.
};

bool relatesItems(const Model& model, const Settings& resolved) {
  return model.identity().relatesItems && resolved.value(kFallbackSetting) != kPopularModel;
}

// V's rows at length 1, without what all items share: the mean row, and any factor for popularity.
Matrix directionsOf(const Factors& fit) {
  Matrix rows = columnsOf(
      fit.items, 0, fit.items.columns() - (fit.settings.value(kPopularitySetting).toDouble() > 0 ? 1 : 0));
  for (Index item = 0; item < rows.rows(); ++item) {
    const std::span row(rows.row(item), rows.columns());
    for (int k = 0; k < rows.columns() && fit.isCentred(); ++k) row[k] -= fit.meanItem(0, k);
    const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
    for (float& entry : row) entry = length > kNoiseScore ? static_cast<float>(entry / length) : 0;
  }
  return rows;
}

// What tells which items are alike; or null. A blend's own scores hold what is popular too, so its weightiest
// member that relates items stands in.
const FittedModel* relatingFit(const Recommender& recommender) {
  const auto* blend = dynamic_cast<const FittedBlend*>(&recommender.fitted());
  if (blend == nullptr)
    return relatesItems(recommender.model(), recommender.fitted().settings()) ? &recommender.fitted()
                                                                              : nullptr;
  const auto weightOf = [](const BlendMember& member) {
    return relatesItems(*member.model, member.settings) ? member.scoreWeight + member.positionWeight : -1;
  };
  const auto weightiest = std::ranges::max_element(blend->members(), {}, weightOf);
  return weightOf(*weightiest) >= 0 ? weightiest->fit.get() : nullptr;
}

// Makes a recommender's lists of users or of items. The candidates are by falling popularity, which is how
// ties then go.
class Lister {
 public:
  Lister(const Recommender& recommender, IdKind kind, const ListOptions& options)
      : recommender_(recommender),
        data_(*recommender.data),
        predictor_(data_, recommender.fitted()),
        trained_(kind == IdKind::User ? data_.byUser : data_.byItem),
        length_(options.length),
        wording_(options.wording),
        excluded_(kind == IdKind::Item ? options.excluded : std::set<Index>()) {
    if (kind == IdKind::Item)
      minimum_ = options.minimumCount > 0 ? options.minimumCount : defaultMinimumCount(data_);
    for (Index index = 0; index < trained_.rows(); ++index) {
      if (trained_.row(index).size() >= minimum_) indices_.push_back(index);
    }
    rare_ = trained_.nonEmptyRows() - std::ssize(indices_);
    std::erase_if(indices_, [this](Index index) { return excluded_.contains(index); });
    std::ranges::stable_sort(indices_, std::greater(),
                             [this](Index index) { return trained_.row(index).size(); });
  }

  std::vector<RankedEntries> forUsers(std::span<const Index> users, const Progress& progress) {
    const auto sharesNoItem = [this](Index user) {
      // Where seen items are allowed, even an item that nobody else has can be listed.
      return std::ranges::all_of(data_.byUser.row(user).indices, [this](Index item) {
        return !allowsSeen() && data_.byItem.row(item).size() == 1;
      });
    };
    std::vector<RankedEntries> lists = best(predictor_, users, hiddenPairs(), sharesNoItem, progress);
    forEachIndex(users.size(), 16, progress, [&](std::size_t j) {
      addReasons(lists[j], recommender_.fitted(), users[j], data_.byUser.row(users[j]));
    });
    return lists;
  }

  // For the one user of `model`, who was folded in from `given`.
  RankedEntries forNewcomer(const FittedModel& model, IdKind newcomer, const SparseMatrix& given,
                            const Progress& progress) const {
    const auto hasNothingTrained = [&](Index) {
      return std::ranges::none_of(given.indices, [this](Index index) { return isTrained(index); });
    };
    const bool isUser = newcomer == IdKind::User;
    RankedEntries list = best(model, std::array{0}, isUser && allowsSeen() ? data_.noPairs : given,
                              hasNothingTrained, progress)
                             .front();
    if (isUser) addReasons(list, model, 0, given.row(0));
    for (Suggestion& entry : list.entries) entry.score = predictor_.shown(entry.score);
    return list;
  }

  // An item that the model does not link to the first is not listed.
  std::vector<RankedEntries> similarTo(std::span<const Index> items, const Progress& progress) {
    SparseMatrix alone{data_.items(), {0}, {}, {}};
    std::vector<TopListRequest> requests;
    for (const Index item : items) {
      requests.push_back({alone.rows(), isTrained(item) ? length_ : 0});
      alone.append(item, 1);
      alone.endRow();
    }
    std::vector<RankedEntries> lists(items.size());
    if (indices_.empty()) return lists;
    const auto take = [&](std::size_t request, std::span<const ScoredItem> list) {
      for (const ScoredItem& entry : list) {
        if (entry.score > kNoiseScore) lists[request].entries.push_back({entry.item, entry.score});
      }
    };
    const FittedModel& model = *relatingFit(recommender_);
    if (model.factors() == nullptr) {
      model.forNewUsers(data_, alone, progress)->topLists({requests, alone, indices_}, take, progress);
    } else {
      if (directions_.rows() == 0) directions_ = directionsOf(*model.factors());
      forEachTopList(product(alone, directions_), directions_, {requests, alone, indices_}, take, progress);
    }
    return lists;
  }

  bool isTrained(Index index) const { return !trained_.row(index).empty(); }

  QStringList notes() const {
    QStringList notes{recommender_.advice.warning};
    if (indices_.empty()) notes.append("Every item is left out, so there is nothing to list.");
    if (rare_ > 0)
      notes.append(QString("Left out as too rare: %1 with fewer than %2.")
                       .arg(formatCount(rare_, "item"), formatCount(minimum_, infoOf(data_.task).pair)));
    if (const int longest = recommender_.fitted().listLength(); longest > 0 && length_ > longest)
      notes.append(QString("The command was asked for only %1 a user.").arg(formatCount(longest, "item")));
    notes.append(lowRatingsNote(recommender_, wording_));
    notes.removeAll(QString());
    return notes;
  }

 private:
  bool allowsSeen() const { return data_.seen == Seen::Allowed; }

  const SparseMatrix& hiddenPairs() {
    if (recommender_.split) return data_.hidden();
    const Dataset& dataset = *recommender_.dataset;
    if (!allowsSeen()) return dataset.pairs;
    if (rejected_.rows() == 0)
      rejected_ = dataset.pairs.filtered(
          [&](Index, std::int64_t entry) { return !dataset.counts(data_.task, entry); });
    return rejected_;
  }

  void addReasons(RankedEntries& list, const FittedModel& model, Index owner, SparseRow history) const {
    // What little such a model takes from the history decides nothing.
    if (history.empty() || list.entries.empty() || recommender_.label().contains(kLikePopular)) return;
    std::vector<Index> items;
    items.reserve(list.entries.size());
    for (const Suggestion& entry : list.entries) items.push_back(entry.index);
    const Matrix parts = model.partsFromHistory(data_, owner, history, items);
    for (Index place = 0; place < parts.rows(); ++place) {
      // Popularity alone put it there.
      if (!usesValues(data_.task) && list.entries[place].score == 0) continue;
      float largest = 0;
      for (Index j = 0; j < history.size(); ++j) {
        if (parts(place, j) <= largest || excluded_.contains(history.indices[j])) continue;
        largest = parts(place, j);
        list.entries[place].because = history.indices[j];
      }
    }
  }

  // For each owner, the best that are not in their row of `owned`. isIsolated(owner) says that nothing links
  // the owner to anybody else, so that no personal model can know anything of them.
  std::vector<RankedEntries> best(const Scorer& scorer, std::span<const Index> owners,
                                  const SparseMatrix& owned, const std::function<bool(Index)>& isIsolated,
                                  const Progress& progress) const {
    // A blend has members that need no history.
    const bool isPersonal = relatesItems(recommender_.model(), recommender_.fitted().settings()) &&
                            recommender_.request().model != kBlendModel;
    std::vector<RankedEntries> lists(owners.size());
    if (indices_.empty()) return lists;
    std::vector<TopListRequest> requests;
    for (const Index owner : owners) requests.push_back({owner, length_});
    const auto take = [&](std::size_t request, std::span<const ScoredItem> list) {
      const Index owner = owners[request];
      for (const ScoredItem& entry : list) lists[request].entries.push_back({entry.item, entry.score + 0.0F});
      if (!usesValues(data_.task))
        replaceNoise(lists[request], scorer, owner, owned.row(owner), isPersonal && isIsolated(owner));
    };
    scorer.topLists({requests, owned, indices_}, take, progress);
    return lists;
  }

  // Replaces the entries whose scores are rounding noise by the most popular candidates with such a score.
  void replaceNoise(RankedEntries& list, const Scorer& scorer, Index owner, SparseRow owned,
                    bool isIsolated) const {
    const auto isNoise = [isIsolated](float score) { return isIsolated || std::abs(score) < kNoiseScore; };
    auto place = std::ranges::find_if(list.entries, isNoise, &Suggestion::score);
    const auto isOpen = [&] { return place != list.entries.end() && isNoise(place->score); };
    for (std::size_t first = 0, count = 2 * list.entries.size(); first < indices_.size() && isOpen();
         first += count, count *= 8) {
      ScoreRequest request{
          owner, {indices_.begin() + first, indices_.begin() + std::min(indices_.size(), first + count)}};
      request.scores.resize(request.items.size());
      if (!isIsolated) scorer.score({&request, 1}, {});
      for (std::size_t j = 0; j < request.items.size() && isOpen(); ++j) {
        if (owned.contains(request.items[j]) || !isNoise(request.scores[j])) continue;
        *place++ = {request.items[j], 0};
        ++list.byPopularity;
      }
    }
  }

  const Recommender& recommender_;
  const TrainingData& data_;
  const Predictor predictor_;
  const SparseMatrix& trained_;
  const int length_;
  const OptionWording wording_;
  const std::set<Index> excluded_;
  int minimum_ = 1;
  std::int64_t rare_ = 0;
  std::vector<Index> indices_;
  // These two are made on first use.
  SparseMatrix rejected_;  // Dislikes and returns.
  Matrix directions_;
};

void requireRelatedItems(const Recommender& recommender) {
  if (recommender.model().identity().isCommand && recommender.fitted().factors() == nullptr)
    throw Error(recommender.label() + " wrote top lists, and similar items need its factors.");
  if (relatingFit(recommender) != nullptr) return;
  throw Error(
      QString("%1 does not relate one item to another, so it has no similar items. Choose another model.")
          .arg(recommender.label()));
}

void fill(TopList& list, RankedEntries ranked, const Recommender& recommender) {
  list.entries = std::move(ranked.entries);
  const QString most = list.kind == IdKind::Item ? "most popular items" : "most active users";
  if (list.entries.empty()) {
    list.notes.append(QString("No other %1 is left to list.").arg(nounOf(list.kind)));
  } else if (ranked.byPopularity == std::ssize(list.entries)) {
    list.notes.append(QString("%1 knows nothing that links this %2 to others, so the list holds the %3.")
                          .arg(recommender.label(), nounOf(opposite(list.kind)), most));
  } else if (ranked.byPopularity > 0) {
    list.notes.append(QString("%1 has no view on the %2 with a score of 0, which go to the %3.")
                          .arg(recommender.label(), formatCount(ranked.byPopularity, "place"), most));
  }
}

}  // namespace

int defaultMinimumCount(const TrainingData& data) {
  if (!usesValues(data.task)) return 1;
  std::map<Index, std::int64_t> ratingsByCount;
  for (Index item = 0; item < data.items(); ++item)
    ratingsByCount[data.byItem.row(item).size()] += data.byItem.row(item).size();
  std::int64_t held = 0;
  for (const auto& [count, ratings] : ratingsByCount) {
    held += ratings;
    if (100 * held > data.byItem.entries()) return count;
  }
  return 1;
}

TopList listForUser(const Recommender& recommender, Index user, const ListOptions& options,
                    const Progress& progress) {
  if (recommender.isNewUser(user)) {
    const SparseRow history = recommender.split->newHistories.row(user);
    KnownValues known;
    for (Index j = 0; j < history.size(); ++j)
      known[history.indices[j]] = history.values[j] + recommender.data->offset();
    return listForNewcomer(recommender, IdKind::User, known, options, progress);
  }
  Lister lister(recommender, IdKind::Item, options);
  TopList list{IdKind::Item, {}, recommender.trained->model, user, lister.notes()};
  list.history = SparseMatrix::ofRow(recommender.data->byUser.row(user), recommender.data->items());
  fill(list, lister.forUsers({&user, 1}, progress).front(), recommender);
  if (recommender.predictsRatings() && recommender.data->byUser.row(user).empty()) {
    list.notes.append("This user has no training data, so the predictions are those for an average user.");
  }
  return list;
}

TopList listSimilarTo(const Recommender& recommender, Index item, const ListOptions& options,
                      const Progress& progress) {
  requireRelatedItems(recommender);
  Lister lister(recommender, IdKind::Item, options);
  TopList list{.entries = lister.similarTo({&item, 1}, progress).front().entries,
               .notes = lister.notes(),
               .isSimilarity = true};
  if (list.entries.empty())
    list.notes.append(QString("%1 knows nothing that links this item to others.").arg(recommender.label()));
  return list;
}

QStringList forEachList(const Recommender& recommender, IdKind owners, const ListOptions& options,
                        const std::function<void(Index, std::span<const std::vector<Suggestion>>)>& take,
                        const Progress& progress) {
  // A block is small enough to be written between two checks for a stop.
  constexpr Index kEntriesABlock = 50'000;
  const bool ofUsers = owners == IdKind::User;
  if (!ofUsers) requireRelatedItems(recommender);
  Lister lister(recommender, IdKind::Item, options);
  const Index count = idsOf(*recommender.dataset, owners).size();
  const Index block = std::max(1, kEntriesABlock / std::clamp(options.length, 1, recommender.data->items()));
  Index usersByPopularity = 0;
  for (Index first = 0; first < count; first += block) {
    progress.report("Listing recommendations", first, count);
    std::vector<Index> some(std::min(block, count - first));
    std::iota(some.begin(), some.end(), first);
    std::vector<std::vector<Suggestion>> lists;
    for (RankedEntries& ranked :
         ofUsers ? lister.forUsers(some, progress) : lister.similarTo(some, progress)) {
      if (!ofUsers && options.excluded.contains(some[lists.size()])) ranked.entries.clear();
      usersByPopularity += ranked.byPopularity > 0 ? 1 : 0;
      lists.push_back(std::move(ranked.entries));
    }
    take(first, lists);
  }

  QStringList notes = lister.notes();
  if (usersByPopularity > 0) {
    notes.append(
        QString("%1 knows too little of %2: their places with a score of 0 go to the most popular items.")
            .arg(recommender.label(), formatCount(usersByPopularity, "user")));
  }
  return notes;
}

void requireNewcomer(const Model& model, IdKind newcomer) {
  if (model.identity().isCommand)
    throw Error(QString("%1 is a command, whose answer covers only the users and items that it was trained "
                        "on. Choose a built-in model for a new %2.")
                    .arg(model.identity().label, nounOf(newcomer)));
  if (newcomer == IdKind::User || model.scoresNewItems()) return;
  throw Error(QString("%1 cannot score a new item without training again. Choose a model with factors.")
                  .arg(model.identity().label));
}

TopList listForNewcomer(const Recommender& recommender, IdKind newcomer, const KnownValues& known,
                        const ListOptions& options, const Progress& progress) {
  requireNewcomer(recommender.model(), newcomer);
  const TrainingData& data = *recommender.data;
  TopList list{opposite(newcomer)};
  const Lister lister(recommender, list.kind, options);
  list.notes = lister.notes();

  SparseMatrix given;
  QStringList untrained;
  for (const auto& [index, value] : known) {
    given.append(index, recommender.predictsRatings() ? value - data.offset() : 1);
    if (!lister.isTrained(index)) untrained.append(idLabel(*recommender.dataset, list.kind, index));
  }
  given.endRow();
  list.history = given;
  const SparseRow x = given.row(0);
  if (!untrained.isEmpty())
    list.notes.append(
        QString("Without training data, and so without effect: %1.").arg(joinWithAnd(untrained)));

  list.model = newcomer == IdKind::User ? recommender.fitted().forNewUser(data, x)
                                        : recommender.fitted().forNewItem(data, x);
  fill(list, lister.forNewcomer(*list.model, newcomer, given, progress), recommender);

  if (newcomer == IdKind::Item && recommender.model().identity().hasBounds) {
    list.loss = sampleLoss(recommender.factors(), x).minimum;
    list.largestLoss = std::inner_product(x.values.begin(), x.values.end(), x.values.begin(), 0.0);
  }
  return list;
}

}  // namespace asnmf
