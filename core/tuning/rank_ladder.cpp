#include "core/tuning/rank_ladder.h"

#include <bit>

#include "core/base/memory.h"
#include "core/evaluation/statistics.h"

namespace asnmf {

std::vector<int> ladderRanks(Range range, const TrainingData& training) {
  const Index shorterSide = std::min(training.byUser.nonEmptyRows(), training.byItem.nonEmptyRows());
  std::vector ranks{static_cast<int>(range.low)};
  while (ranks.back() < range.high && ranks.back() < shorterSide)
    ranks.push_back(static_cast<int>(std::min<double>(range.high, std::bit_ceil(ranks.back() + 1U))));
  return ranks;
}

bool isWorthHigherRank(const Measure& measure, int rank, const Score& score, const Score& below) {
  const double leastGain = rank > kExploringRank ? 0.01 : 0.002;
  return isSurelyBetter(measure, score, below, 0.5) &&
         std::abs(score.value - below.value) > leastGain * below.value;
}

RankLadder::RankLadder(ModelRequest request, std::shared_ptr<const TrainingData> training, Split validation,
                       TrialMemory memory)
    : request_(std::move(request)),
      training_(std::move(training)),
      validation_(std::move(validation)),
      memory_(memory) {}

void RankLadder::climbTo(int rank, const Settings& earlier, const Progress& progress) {
  ModelRequest request = request_;
  request.rank = rank;
  if (!earlier.isEmpty()) {
    request.settings = earlier;
    request.tune = false;
  }
  const MemoryReservation reserved(bytesAt(rank), progress);
  Choice choice = chooseSettings(request, *training_, validation_, progress, memory_);
  longestSeconds_ = choice.longestSeconds;
  rungs_.push_back({rank, choice.score.value, 0, choice.resolution.settings});
  scores_.push_back(std::move(choice.score));

  const Score& best = scores_[&bestRung(rungs_, measure()) - rungs_.data()];
  for (std::size_t rung = 0; rung < rungs_.size(); ++rung)
    rungs_[rung].margin =
        estimateMean(pairedDifferences(scores_[rung].byUser, best.byUser)).margin.value_or(0);
}

bool RankLadder::invites(int rank) const {
  if (bytesAt(rank) > usableMemory() / 4) return false;
  return rungs_.size() < 2 || rungs_.back().rank <= kFirstRank ||
         isWorthHigherRank(measure(), rungs_.back().rank, scores_.back(), scores_[scores_.size() - 2]);
}

double RankLadder::bytesAt(int rank) const {
  return request_.definition().bytesNeeded(training_->users(), training_->items(),
                                           training_->byUser.entries(), {rank, 0, request_.settings});
}

}  // namespace asnmf
