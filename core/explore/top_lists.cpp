#include "core/explore/top_lists.h"

#include <algorithm>
#include <numeric>

#include "core/base/text.h"
#include "core/evaluation/rating_predictor.h"
#include "core/kernels/scoring.h"
#include "core/models/sample_loss.h"

namespace asnmf {
namespace {

Matrix rowsOf(const Matrix& factors, std::span<const Index> rows) {
  Matrix chosen(static_cast<Index>(rows.size()), factors.columns());
  for (Index row = 0; row < chosen.rows(); ++row)
    std::copy_n(factors.row(rows[row]), factors.columns(), chosen.row(row));
  return chosen;
}

bool isBlank(const Matrix& factors, Index row) {
  return std::all_of(factors.row(row), factors.row(row) + factors.columns(),
                     [](float value) { return value == 0; });
}

// The users or items that may be listed. They are numbered by falling popularity, which is how ties then go.
class Candidates {
 public:
  Candidates(const Recommender& recommender, IdKind kind, const ListOptions& options)
      : trained_(trainingRows(*recommender.data, kind)), placeOf_(trained_.rows(), -1) {
    if (kind == IdKind::Item)
      minimum_ = options.minimumCount > 0 ? options.minimumCount : defaultMinimumCount(*recommender.data);
    for (Index index = 0; index < trained_.rows(); ++index) {
      if (trained_.row(index).size() >= minimum_) indices_.push_back(index);
    }
    std::ranges::stable_sort(indices_, std::greater(),
                             [this](Index index) { return trained_.row(index).size(); });
    for (Index place = 0; place < std::ssize(indices_); ++place) placeOf_[indices_[place]] = place;
    factors_ = rowsOf(factorsOf(recommender.fit(), kind), indices_);
  }

  // For each of `rows`, the best with their raw scores, leaving out those in owned(row).
  std::vector<std::vector<Suggestion>> best(const Matrix& rows, const std::function<SparseRow(Index)>& owned,
                                            int length, const Progress& progress) const {
    std::vector<std::vector<Suggestion>> lists(rows.rows());
    if (indices_.empty()) return lists;
    SparseMatrix hidden;
    hidden.columns = factors_.rows();
    std::vector<TopListRequest> requests;
    for (Index row = 0; row < rows.rows(); ++row) {
      for (const Index index : owned(row).indices) {
        if (placeOf_[index] >= 0) hidden.append(placeOf_[index], 1);
      }
      std::sort(hidden.indices.begin() + hidden.entries(), hidden.indices.end());
      hidden.endRow();
      requests.push_back({row, length});
    }
    const auto take = [&](std::size_t row, std::span<const ScoredItem> list) {
      for (const ScoredItem& entry : list) lists[row].push_back({indices_[entry.item], entry.score + 0.0F});
    };
    forEachTopList(rows, factors_, hidden, requests, take, progress);
    return lists;
  }

  QStringList notes(Task task) const {
    const auto rare = trained_.nonEmptyRows() - std::ssize(indices_);
    if (rare == 0) return {};
    return {QString("Left out as too rare: %1 with fewer than %2.")
                .arg(formatCount(rare, "item"),
                     formatCount(minimum_, task == Task::Ratings ? "rating" : "interaction"))};
  }

 private:
  const SparseMatrix& trained_;
  int minimum_ = 1;
  std::vector<Index> indices_;
  std::vector<Index> placeOf_;
  Matrix factors_;
};

std::vector<std::vector<Suggestion>> listsOfUsers(const Recommender& recommender,
                                                  const Candidates& candidates, std::span<const Index> users,
                                                  int length, const Progress& progress) {
  const SparseMatrix& owned = recommender.split ? recommender.data->byUser : recommender.dataset->pairs;
  auto lists = candidates.best(
      rowsOf(recommender.fit().users, users), [&](Index row) { return owned.row(users[row]); }, length,
      progress);
  if (!recommender.predictsRatings()) return lists;
  const RatingPredictor predictor(*recommender.data);
  for (std::size_t row = 0; row < users.size(); ++row) {
    for (Suggestion& entry : lists[row]) entry.score = predictor.rating(users[row], entry.index, entry.score);
  }
  return lists;
}

void noteShortcomings(TopList& list, const Recommender& recommender) {
  if (list.entries.empty()) {
    list.notes.append(QString("No other %1 is left to list.").arg(nounOf(list.kind)));
  } else if (isBlank(list.row, 0)) {
    list.notes.append(QString("%1 has no factors for this %2, so the list holds the most %3.")
                          .arg(modelLabel(recommender.key.model), nounOf(opposite(list.kind)),
                               list.kind == IdKind::Item ? "popular items" : "active users"));
  }
}

}  // namespace

int defaultMinimumCount(const TrainingData& data) {
  if (data.task == Task::Ranking) return 1;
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
  const std::span users(&user, 1);
  TopList list{IdKind::Item, listsOfUsers(recommender, candidates, users, options.length, progress).front(),
               rowsOf(recommender.fit().users, users), candidates.notes(recommender.data->task)};
  noteShortcomings(list, recommender);
  return list;
}

QStringList forEachUserList(const Recommender& recommender, const ListOptions& options,
                            const std::function<void(Index, std::span<const std::vector<Suggestion>>)>& take,
                            const Progress& progress) {
  // A block is small enough to be written between two checks for a stop.
  constexpr Index kEntriesABlock = 50'000;
  const Candidates candidates(recommender, IdKind::Item, options);
  const Index count = recommender.data->users();
  const Index block = std::max(1, kEntriesABlock / std::clamp(options.length, 1, recommender.data->items()));
  Index blank = 0;
  for (Index first = 0; first < count; first += block) {
    progress.report("Listing recommendations", first, count);
    std::vector<Index> users(std::min(block, count - first));
    std::iota(users.begin(), users.end(), first);
    for (const Index user : users) blank += isBlank(recommender.fit().users, user) ? 1 : 0;
    take(first, listsOfUsers(recommender, candidates, users, options.length, progress));
  }
  QStringList notes = candidates.notes(recommender.data->task);
  if (blank > 0) {
    notes.append(QString("%1 has no factors for %2, whose lists hold the most popular items.")
                     .arg(modelLabel(recommender.key.model), formatCount(blank, "user")));
  }
  return notes;
}

TopList listForNewcomer(const Recommender& recommender, IdKind newcomer, const KnownValues& known,
                        const ListOptions& options, const Progress& progress) {
  const TrainingData& data = *recommender.data;
  TopList list{opposite(newcomer)};
  const Candidates candidates(recommender, list.kind, options);
  list.notes = candidates.notes(data.task);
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

  list.row = newcomer == IdKind::User ? recommender.model().foldInUser(data, recommender.fit(), x)
                                      : recommender.model().foldInItem(data, recommender.fit(), x);

  list.entries = candidates
                     .best(
                         list.row, [&](Index) { return x; }, options.length, progress)
                     .front();
  noteShortcomings(list, recommender);
  if (recommender.predictsRatings()) {
    const RatingPredictor predictor(data);
    for (Suggestion& entry : list.entries) entry.score = predictor.rating(entry.score);
  }
  if (newcomer == IdKind::Item && recommender.isReadable()) {
    list.loss = sampleLoss(recommender.fit(), x).loss;
    list.largestLoss = std::inner_product(x.values.begin(), x.values.end(), x.values.begin(), 0.0);
  }
  return list;
}

}  // namespace asnmf
