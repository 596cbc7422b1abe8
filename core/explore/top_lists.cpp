#include "core/explore/top_lists.h"

#include <map>
#include <numeric>

#include "core/base/text.h"
#include "core/evaluation/predictor.h"
#include "core/models/sample_loss.h"

namespace asnmf {
namespace {

// Ranking scores aim at 1, or are counts. What is smaller than this is rounding noise.
constexpr float kNoiseScore = 1e-9F;

struct RankedEntries {
  std::vector<Suggestion> entries;
  int byPopularity = 0;  // How many are there only because they are popular.
};

// The users or items that may be listed, by falling popularity, which is how ties then go.
class Candidates {
 public:
  Candidates(const Recommender& recommender, IdKind kind, const ListOptions& options)
      : task_(recommender.data->task), trained_(trainingRows(*recommender.data, kind)) {
    if (kind == IdKind::Item)
      minimum_ = options.minimumCount > 0 ? options.minimumCount : defaultMinimumCount(*recommender.data);
    for (Index index = 0; index < trained_.rows(); ++index) {
      if (trained_.row(index).size() >= minimum_) indices_.push_back(index);
    }
    std::ranges::stable_sort(indices_, std::greater(),
                             [this](Index index) { return trained_.row(index).size(); });
  }

  // For each owner, the best that are not in their row of `owned`. isIsolated(owner) says that nothing links
  // the owner to anybody else, so that no model can know anything of them.
  std::vector<RankedEntries> best(const Scorer& scorer, std::span<const Index> owners,
                                  const SparseMatrix& owned, const std::function<bool(Index)>& isIsolated,
                                  int length, const Progress& progress) const {
    std::vector<RankedEntries> lists(owners.size());
    if (indices_.empty()) return lists;
    std::vector<TopListRequest> requests;
    for (const Index owner : owners) requests.push_back({owner, length});
    const auto take = [&](std::size_t request, std::span<const ScoredItem> list) {
      const Index owner = owners[request];
      for (const ScoredItem& entry : list) lists[request].entries.push_back({entry.item, entry.score + 0.0F});
      if (!usesValues(task_))
        replaceNoise(lists[request], scorer, owner, owned.row(owner), isIsolated(owner));
    };
    scorer.topLists({requests, owned, indices_}, take, progress);
    return lists;
  }

  QStringList notes() const {
    const auto rare = trained_.nonEmptyRows() - std::ssize(indices_);
    if (rare == 0) return {};
    return {QString("Left out as too rare: %1 with fewer than %2.")
                .arg(formatCount(rare, "item"), formatCount(minimum_, infoOf(task_).pair))};
  }

 private:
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

  const Task task_;
  const SparseMatrix& trained_;
  int minimum_ = 1;
  std::vector<Index> indices_;
};

bool sharesNoItem(const TrainingData& data, Index user) {
  return std::ranges::all_of(data.byUser.row(user).indices,
                             [&](Index item) { return data.byItem.row(item).size() == 1; });
}

std::vector<RankedEntries> listsOfUsers(const Recommender& recommender, const Predictor& predictor,
                                        const Candidates& candidates, std::span<const Index> users,
                                        int length, const Progress& progress) {
  const TrainingData& data = *recommender.data;
  const auto isIsolated = [&](Index user) {
    return recommender.request().model != kPopularModel && sharesNoItem(data, user);
  };
  return candidates.best(predictor, users, recommender.split ? data.byUser : recommender.dataset->pairs,
                         isIsolated, length, progress);
}

QStringList notesOn(const Recommender& recommender, const Candidates& candidates) {
  QStringList notes = candidates.notes();
  if (!recommender.advice.warning.isEmpty()) notes.prepend(recommender.advice.warning);
  if (const QString note = lowRatingsNote(recommender); !note.isEmpty()) notes.append(note);
  return notes;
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
  const Candidates candidates(recommender, IdKind::Item, options);
  const Predictor predictor(*recommender.data, recommender.fitted());
  TopList list{IdKind::Item, {}, recommender.trained->model, user, notesOn(recommender, candidates)};
  fill(list, listsOfUsers(recommender, predictor, candidates, {&user, 1}, options.length, progress).front(),
       recommender);
  if (recommender.predictsRatings() && recommender.data->byUser.row(user).empty()) {
    list.notes.append("This user has no training data, so the predictions are those for an average user.");
  }
  return list;
}

QStringList forEachUserList(const Recommender& recommender, const ListOptions& options,
                            const std::function<void(Index, std::span<const std::vector<Suggestion>>)>& take,
                            const Progress& progress) {
  // A block is small enough to be written between two checks for a stop.
  constexpr Index kEntriesABlock = 50'000;
  const Candidates candidates(recommender, IdKind::Item, options);
  const Predictor predictor(*recommender.data, recommender.fitted());
  const Index count = recommender.data->users();
  const Index block = std::max(1, kEntriesABlock / std::clamp(options.length, 1, recommender.data->items()));
  Index usersByPopularity = 0;
  for (Index first = 0; first < count; first += block) {
    progress.report("Listing recommendations", first, count);
    std::vector<Index> users(std::min(block, count - first));
    std::iota(users.begin(), users.end(), first);
    std::vector<std::vector<Suggestion>> lists;
    for (RankedEntries& ranked :
         listsOfUsers(recommender, predictor, candidates, users, options.length, progress)) {
      usersByPopularity += ranked.byPopularity > 0 ? 1 : 0;
      lists.push_back(std::move(ranked.entries));
    }
    take(first, lists);
  }

  QStringList notes = notesOn(recommender, candidates);
  if (usersByPopularity > 0) {
    notes.append(
        QString("%1 knows too little of %2: their places with a score of 0 go to the most popular items.")
            .arg(recommender.label(), formatCount(usersByPopularity, "user")));
  }
  return notes;
}

void requireNewcomer(const Model& model, IdKind newcomer) {
  if (newcomer == IdKind::User || model.scoresNewItems()) return;
  throw Error(QString("%1 cannot score a new item without training again. Choose a model with factors.")
                  .arg(model.identity().label));
}

TopList listForNewcomer(const Recommender& recommender, IdKind newcomer, const KnownValues& known,
                        const ListOptions& options, const Progress& progress) {
  requireNewcomer(recommender.model(), newcomer);
  const TrainingData& data = *recommender.data;
  TopList list{opposite(newcomer)};
  const Candidates candidates(recommender, list.kind, options);
  list.notes = notesOn(recommender, candidates);

  SparseMatrix given;
  QStringList untrained;
  for (const auto& [index, value] : known) {
    given.append(index, recommender.predictsRatings() ? value - data.offset() : 1);
    if (trainingRows(data, list.kind).row(index).empty())
      untrained.append(idLabel(*recommender.dataset, list.kind, index));
  }
  given.endRow();
  const SparseRow x = given.row(0);
  if (!untrained.isEmpty())
    list.notes.append(
        QString("Without training data, and so without effect: %1.").arg(joinWithAnd(untrained)));

  list.model = newcomer == IdKind::User ? recommender.fitted().forNewUser(data, x)
                                        : recommender.fitted().forNewItem(data, x);
  const auto isIsolated = [&](Index) {
    return recommender.request().model != kPopularModel && untrained.size() == x.size();
  };
  fill(list,
       candidates.best(*list.model, {&list.owner, 1}, given, isIsolated, options.length, progress).front(),
       recommender);
  const Predictor predictor(data, recommender.fitted());
  for (Suggestion& entry : list.entries) entry.score = predictor.shown(entry.score);

  if (newcomer == IdKind::Item && recommender.model().identity().nonNegative) {
    list.loss = sampleLoss(recommender.factors(), x).loss;
    list.largestLoss = std::inner_product(x.values.begin(), x.values.end(), x.values.begin(), 0.0);
  }
  return list;
}

}  // namespace asnmf
