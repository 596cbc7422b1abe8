#pragma once

#include "core/study/cache.h"
#include "core/study/study.h"
#include "core/study/tuning.h"

namespace asnmf {

struct Trained {
  Fit fit;
  std::vector<Trial> trials;  // Empty without tuning.
  double seconds = 0;         // Of the final fit, without tuning.

  std::size_t bytes() const { return fit.bytes(); }
};

// Throws Error, with the size that it would need, when the fit cannot be held in this computer's memory.
// Otherwise returns how many such fits can be held at once.
int requireMemory(const Model& model, Index users, Index items, std::int64_t pairs,
                  const FitOptions& options);

// Trains key.model on `data` at key.rank and key.seed with the study's settings, tuning first if it says so.
Trained trainModel(const Study& study, const CellKey& key, const TrainingData& data,
                   const Progress& progress);

// Hands out splits and fits, from its cache when it can. Safe to use from any thread.
class Trainer {
 public:
  explicit Trainer(std::size_t cacheBytes) : cache_(cacheBytes) {}

  std::shared_ptr<const Split> split(const Dataset& dataset, const SplitSpec& spec, const Progress& progress);
  // On the training part of the cell's split.
  std::shared_ptr<const Trained> fit(const Dataset& dataset, const Study& study, const CellKey& key,
                                     const Progress& progress);

  Cache& cache() { return cache_; }

 private:
  Cache cache_;
  // Cells that run side by side share one split, even one too large for the cache.
  std::mutex splitMutex_;
  std::map<std::uint64_t, std::weak_ptr<const Split>> splitsInUse_;
};

}  // namespace asnmf
