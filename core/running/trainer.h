#pragma once

#include <condition_variable>
#include <mutex>
#include <set>

#include "core/base/cache.h"
#include "core/base/memory.h"
#include "core/study/fit_request.h"
#include "core/tuning/rank_ladder.h"

namespace asnmf {

struct Trained {
  FittedPtr model;
  Resolution resolution;
  double seconds = 0;  // Of the final fit, without the search.
  double searchSeconds = 0;

  std::size_t bytes() const { return model->bytes(); }
};

// Of `training`, the training part of `spec`. Throws Error.
Split wholeValidationSplit(const Dataset& dataset, const TrainingData& training, const SplitSpec& spec,
                           int percent);
// The same with the users on whom the request's choices are made.
Split validationSplit(const Dataset& dataset, const TrainingData& training, const FitRequest& request);

// The peak of one fit, or with kAutoRank of a search for the rank. For a MemoryReservation.
double bytesToTrain(const ModelRequest& request, Index users, Index items, std::int64_t pairs);
double bytesToTrain(const ModelRequest& request, const TrainingData& data);

// The same model and target with its defaults, at a rank that is quick.
FitRequest untuned(FitRequest request);
// A rough guess at the time that it takes to choose, fit and score, in no unit. For a Workload.
double guessedCost(const FitRequest& request, const Dataset& dataset);

// Trains on `data`, a part of `dataset`. What the request leaves open is taken from `earlier`, so that a
// saved result keeps its settings even if the defaults have changed since, or else chosen on validation data.
Trained trainModel(const Dataset& dataset, const TrainingData& data, const FitRequest& request,
                   const Resolution* earlier, const Progress& progress, TrialMemory memory = {});

// Hands out data parts and fits, from its cache when it can. Safe to use from any thread.
class Trainer {
 public:
  // Under a tight memory limit the cache is smaller than asked for.
  explicit Trainer(std::size_t cacheBytes);

  std::shared_ptr<const Split> split(const Dataset& dataset, const SplitSpec& spec, const Progress& progress);
  // These two are for a split's training part, or all the data.
  std::shared_ptr<const TrainingData> data(const Dataset& dataset, const FitRequest& request,
                                           const Progress& progress);
  std::shared_ptr<const Trained> fit(const Dataset& dataset, const FitRequest& request,
                                     const Resolution* earlier, const Progress& progress);
  // For the request's model and data, on the validation part of its fits. Throws Error or Stopped.
  RankLadder ladder(const Dataset& dataset, const FitRequest& request, const Progress& progress);

  Cache& cache() { return cache_; }

 private:
  // As trainModel() would make it, from the fits that its members have as models of their own.
  Trained blend(const Dataset& dataset, const FitRequest& request, const Resolution* earlier,
                const Progress& progress);
  TrialMemory trialsOf(FitRequest request);

  Cache cache_;
  Cache trials_;  // Their scores are small, and must outlast the fits that pass through the other.
  // Waits while another thread trains the same fit, and holds others off until it is destroyed.
  class FitClaim;
  std::mutex claimsMutex_;
  std::condition_variable claimEnded_;
  std::set<std::uint64_t> claimedFits_;
  // Concurrent cells share one split, even one too large for the cache.
  std::mutex splitMutex_;
  std::map<std::uint64_t, std::weak_ptr<const Split>> splitsInUse_;
};

}  // namespace asnmf
