#include "core/study/trainer.h"

#include <unistd.h>

#include <algorithm>

#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"

namespace asnmf {

int requireMemory(const Model& model, Index users, Index items, std::int64_t pairs,
                  const FitOptions& options) {
  const double installed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
  // The rest is left to the data, the cache and other programs.
  const double usable = 0.75 * installed;
  const double needed = model.bytesNeeded(users, items, pairs, options);
  if (needed > usable) {
    throw Error(
        QString("%1 at rank %2 would need %3 of memory, and this computer can spare %4. Choose a lower rank.")
            .arg(model.identity().label, formatCount(options.rank), formatBytes(needed),
                 formatBytes(usable)));
  }
  return static_cast<int>(std::min(usable / std::max(needed, 1.0), 1024.0));
}

Trained trainModel(const Study& study, const CellKey& key, const TrainingData& data,
                   const Progress& progress) {
  const Model& model = modelNamed(key.model);
  FitOptions options{std::max(1, key.rank), static_cast<std::uint64_t>(key.seed),
                     study.settingsOf(key.model)};
  requireMemory(model, data.users(), data.items(), data.byUser.entries(), options);
  Trained trained;
  if (study.tune) trained.trials = tune(model, data, options, progress);
  for (const Trial& trial : trained.trials) {
    if (trial.chosen) options.settings = trial.settings;
  }
  const Stopwatch stopwatch;
  trained.fit = model.fit(data, options, progress);
  trained.seconds = stopwatch.seconds();
  return trained;
}

std::shared_ptr<const Split> Trainer::split(const Dataset& dataset, const SplitSpec& spec,
                                            const Progress& progress) {
  const std::uint64_t key =
      keyOf(purpose("split"), dataset.contentHash, spec.task, spec.kind, spec.rate, spec.seed);
  const std::scoped_lock lock(splitMutex_);
  std::erase_if(splitsInUse_, [](const auto& entry) { return entry.second.expired(); });
  if (auto shared = splitsInUse_[key].lock()) return shared;
  auto made = cache_.obtain(key, [&] { return makeSplit(dataset, spec, progress); });
  splitsInUse_[key] = made;
  return made;
}

std::shared_ptr<const Trained> Trainer::fit(const Dataset& dataset, const Study& study, const CellKey& key,
                                            const Progress& progress) {
  return cache_.obtain(study.fitFingerprint(dataset.contentHash, key), [&] {
    return trainModel(study, key, split(dataset, study.splitSpec(key.rate, key.seed), progress)->train,
                      progress);
  });
}

}  // namespace asnmf
