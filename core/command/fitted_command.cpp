#include "core/command/fitted_command.h"

#include <cmath>

#include "core/kernels/catalogue.h"

namespace asnmf {
namespace {

class FittedCommand : public FittedModel {
 public:
  FittedCommand(JobAnswer answer, const TrainingData& data, Settings settings, int top)
      : answer_(std::move(answer)), settings_(std::move(settings)), top_(top) {
    for (Index user = 0; user < data.users(); ++user) knowsUser_.push_back(!data.byUser.row(user).empty());
    for (Index item = 0; item < data.items(); ++item) knowsItem_.push_back(!data.byItem.row(item).empty());
  }

  const Settings& settings() const override { return settings_; }
  const Factors* factors() const override { return answer_.lists.empty() ? &answer_.factors : nullptr; }
  int listLength() const override { return factors() == nullptr && top_ < std::ssize(knowsItem_) ? top_ : 0; }

  std::size_t bytes() const override {
    std::size_t sum = answer_.factors.bytes();
    for (const std::vector<ScoredItem>& list : answer_.lists) sum += list.capacity() * sizeof(ScoredItem);
    return sum;
  }

  FittedPtr forNewUsers(const TrainingData&, const SparseMatrix&, const Progress&) const override {
    throw Error(kNoNewUsers);
  }

  void score(std::span<ScoreRequest> requests, const Progress& progress) const override {
    forEachIndex(requests.size(), 32, progress, [&](std::size_t position) {
      auto& [user, items, scores] = requests[position];
      scores.assign(items.size(), 0);
      if (factors() != nullptr) return scoreItems(factors()->users, user, factors()->items, items, scores);
      const std::vector<ScoredItem>& list = answer_.lists[user];
      for (std::size_t j = 0; j < items.size() && knowsUser_[user]; ++j) {
        const auto listed = std::ranges::find(list, items[j], &ScoredItem::item);
        scores[j] = listed != list.end() ? listed->score : NAN;
      }
    });
  }

  // The items that the program never saw come last, whatever the sign of its scores.
  void topLists(const TopListQuery& query, const TakeList& take, const Progress& progress) const override {
    std::vector<Index> known;
    std::vector<Index> unknown;
    std::vector<bool> isOffered(knowsItem_.size());
    for (const Index item : candidatesOf(query, static_cast<Index>(knowsItem_.size()))) {
      (knowsItem_[item] ? known : unknown).push_back(item);
      isOffered[item] = true;
    }
    const auto finish = [&](std::size_t request, std::span<const ScoredItem> ranked) {
      const int length = query.requests[request].length;
      const SparseRow hidden = query.hidden.row(query.requests[request].user);
      std::vector<ScoredItem> list;
      const auto offer = [&](ScoredItem entry) {
        if (std::ssize(list) < length && isOffered[entry.item] && !hidden.contains(entry.item))
          list.push_back(entry);
      };
      for (const ScoredItem entry : ranked) offer(entry);
      // Like a row of zeros among factors.
      if (factors() == nullptr && !knowsUser_[query.requests[request].user]) {
        for (const Index item : known) offer({item, 0});
      }
      const auto isLeftOut = [&](Index item) { return knowsItem_[item] && isOffered[item]; };
      if (std::ssize(list) < length &&
          std::ssize(list) + std::ranges::count_if(hidden.indices, isLeftOut) == std::ssize(known)) {
        for (const Index item : unknown) offer({item, -HUGE_VALF});
      }
      take(request, list);
    };
    if (factors() != nullptr && !known.empty())
      return forEachTopList(factors()->users, factors()->items, {query.requests, query.hidden, known}, finish,
                            progress);
    forEachIndex(query.requests.size(), 32, progress, [&](std::size_t request) {
      finish(request, factors() != nullptr ? std::span<const ScoredItem>()
                                           : answer_.lists[query.requests[request].user]);
    });
  }

 private:
  const JobAnswer answer_;
  const Settings settings_;
  const int top_;
  std::vector<bool> knowsUser_;
  std::vector<bool> knowsItem_;
};

}  // namespace

FittedPtr fittedCommand(JobAnswer answer, const TrainingData& data, Settings settings, int top) {
  return std::make_shared<const FittedCommand>(std::move(answer), data, std::move(settings), top);
}

}  // namespace asnmf
