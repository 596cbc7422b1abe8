#include "core/running/runner.h"

#include <QFileInfo>

#include <algorithm>
#include <bit>
#include <set>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/bounds/certificate.h"
#include "core/evaluation/evaluate.h"
#include "core/running/cell_order.h"
#include "core/running/fit_times.h"
#include "core/running/outside_scores.h"
#include "core/study/paired_tests.h"

namespace asnmf {
namespace {

class Run {
 public:
  Run(const Study& study, int index, const Dataset& dataset, DatasetResults results, Trainer& trainer,
      const Progress& progress, const OnUpdate& onUpdate)
      : study_(study),
        index_(index),
        dataset_(dataset),
        results_(std::move(results)),
        trainer_(trainer),
        progress_(progress),
        onUpdate_(onUpdate) {}

  DatasetResults complete(Rerun rerun) {
    if (results_.facts.contentHash != dataset_.contentHash ||
        results_.facts.eventsHash != dataset_.eventsHash)
      results_.facts = DatasetFacts::of(dataset_);
    results_.alignWith(study_, index_);
    results_.failures.clear();
    const std::vector<CellKey> keys = pendingCells(rerun);
    reopenTests(keys);
    runCells(keys);
    const auto isCurrent = [](const auto& entry) { return !entry.second.stale; };
    if (failure_ && std::ranges::none_of(results_.cells, isCurrent)) std::rethrow_exception(failure_);
    for (const Group& group : groupsOf(study_)) {
      if (results_.tests.contains(group)) continue;
      results_.tests[group] = compareModels(study_, index_, results_, group, progress_);
    }
    if (onUpdate_) onUpdate_(results_);
    if (!results_.lacksFitTimes(study_)) return results_;
    timeFits(study_, dataset_, results_, trainer_, progress_);
    if (onUpdate_) onUpdate_(results_);
    return results_;
  }

  // Without tests or times, which need every cell.
  DatasetResults computeOnly(std::vector<CellKey> keys) {
    results_.failures.clear();
    std::erase_if(keys, [&](const CellKey& key) { return !isPending(key, true); });
    sortForRunning(keys, study_, dataset_);
    runCells(keys);
    return results_;
  }

 private:
  void runCells(std::span<const CellKey> keys) {
    before_ = results_;
    total_ = std::ssize(keys);
    const int concurrency = requireRunnable(study_, dataset_);
    // The bounded model's cell at the sliders runs first and alone, so that it gets every thread.
    if (onUpdate_ && !keys.empty() && keys.front() == study_.shownCell(study_.boundedModel())) {
      runCell(keys.front());
      keys = keys.subspan(1);
    }
    forEachConcurrently(
        static_cast<int>(keys.size()), [&](int position) { runCell(keys[position]); }, concurrency);
  }

  bool isPending(const CellKey& key, bool needsUserScores) const {
    const CellResult* cell = results_.current(key);
    if (cell == nullptr) return true;
    const OutsideScores* outside = study_.outsideScores(index_, key);
    if ((outside != nullptr && !QFileInfo::exists(outside->path)) || !study_.mayRun(key.model)) return false;
    return !cell->hasEveryMetric() || (needsUserScores && !cell->hasUserScores());
  }

  void reopenTests(const std::vector<CellKey>& pending) {
    std::erase_if(results_.tests, [&](const auto& entry) {
      const std::vector<CellKey> keys = cellsOf(study_, index_, entry.first);
      return std::ranges::find_first_of(keys, pending) != keys.end();
    });
  }

  std::vector<CellKey> pendingCells(Rerun rerun) const {
    std::set<CellKey> pending;
    for (const CellKey& key : study_.cellsAndSweeps(index_)) {
      if (isPending(key, rerun == Rerun::AllSaved)) pending.insert(key);
    }
    for (const Group& group : groupsOf(study_)) {
      const std::vector<CellKey> keys = cellsOf(study_, index_, group);
      if (results_.tests.contains(group) && std::ranges::find_first_of(keys, pending) == keys.end()) continue;
      for (const CellKey& key : keys) {
        if (isPending(key, true)) pending.insert(key);
      }
    }
    std::vector<CellKey> keys(pending.begin(), pending.end());
    sortForRunning(keys, study_, dataset_);
    return keys;
  }

  void runCell(const CellKey& key) {
    const CellRequest request = study_.cellRequest(index_, dataset_, key);
    std::unique_lock lock(mutex_);
    // A variant or a point of a sweep may have the request of another cell.
    std::shared_ptr<const CellResult> result = results_.store.find(request);
    if (!result || !result->hasUserScores() || !result->hasEveryMetric()) {
      lock.unlock();
      std::optional<CellResult> computed = tryCell(key, request);
      lock.lock();
      result = computed ? results_.store.record(std::move(*computed)) : nullptr;
    }
    if (result) results_.cells[key] = {result};
    ++done_;
    if (onUpdate_) onUpdate_(results_);
  }

  // Nothing after a failure, which it records.
  std::optional<CellResult> tryCell(const CellKey& key, const CellRequest& request) {
    const auto fail = [&](const QString& message) {
      const std::scoped_lock lock(mutex_);
      // A saved result that only ran again for its paired tests still stands.
      if (results_.current(key) == nullptr) results_.failures[key] = {request, message};
      if (!failure_) failure_ = std::current_exception();
      return std::nullopt;
    };
    try {
      const std::shared_ptr<const Split> split =
          trainer_.split(dataset_, request.fit.splitSpec(), progress_.silent());
      const TestCoverage coverage = checkTestCoverage(*split);
      const OutsideScores* outside = study_.outsideScores(index_, key);
      CellResult result =
          outside != nullptr ? scoreOutside(*outside, key, *split) : trainAndScore(key, request.fit, *split);
      result.request = request;
      result.coverage = coverage;
      result.origin = Origin::ofThisProcess();
      if (split->hasNewUsers()) result.histograms = histogramsOf(result.scores);
      result.spillIfLarge();
      return result;
    } catch (const ImportQuestion& question) {
      return fail(question.question().cause);
    } catch (const Error& error) {
      return fail(error.message());
    } catch (const std::bad_alloc&) {
      return fail("There is not enough memory.");
    }
  }

  QString placeOf(const CellKey& key) const {
    QString place;
    if (key.rate > 0) place += QString(" at %1%").arg(key.rate);
    if (key.rank > 0 && (study_.ranks.size() > 1 || key.rank != study_.chartRank))
      place += QString(", rank %1").arg(key.rank);
    if (!key.sweptSetting.isEmpty()) place += QString(", %1 = %2").arg(key.sweptSetting, key.sweptValue);
    if (study_.repeats > 1) place += QString(", repeat %1").arg(key.seed - study_.seed + 1);
    return place;
  }

  void announce(const QString& verb, const CellKey& key) const {
    progress_.report(verb + ' ' + modelLabel(key.model) + placeOf(key), done_, total_);
  }

  CellResult scoreOutside(const OutsideScores& outside, const CellKey& key, const Split& split) const {
    announce("Scoring", key);
    const Stopwatch stopwatch;
    CellResult result;
    result.scores =
        evaluateOutside(outside, dataset_, split, study_.ks, progress_.silent(), study_.onlyProtocol);
    result.evaluateSeconds = stopwatch.seconds();
    result.resolution.version = programVersion();
    return result;
  }

  CellResult trainAndScore(const CellKey& key, const FitRequest& request, const Split& split) const {
    const Resolution* earlier = before_.resolutionOf(request);
    const bool searches = earlier == nullptr && (request.tune || request.rank == kAutoRank);
    announce(searches ? "Tuning" : "Training", key);
    // A search, a network or a command can take minutes, so it says how far it is.
    const Progress ofFit =
        !searches && request.command.key == 0 && !request.definition().stopsOnValidation()
            ? progress_.silent()
            : Progress(progress_.stopToken(), [&](const QString& activity, std::int64_t, std::int64_t) {
                progress_.report(activity + placeOf(key), done_, total_);
              });
    const std::shared_ptr<const Trained> trained = trainer_.fit(dataset_, request, earlier, ofFit);

    const Stopwatch stopwatch;
    CellResult result;
    result.scores = evaluate(split, *trained->model, study_.ks, progress_.silent(), study_.onlyProtocol);
    result.evaluateSeconds = stopwatch.seconds();
    result.fitSeconds = trained->seconds;
    result.resolution = trained->resolution;
    if (request.definition().identity().hasBounds)
      result.boundInputs = measureBoundInputs(split.train, *trained->model->factors(), progress_.silent());
    return result;
  }

  const Study& study_;
  const int index_;
  const Dataset& dataset_;
  DatasetResults results_;
  DatasetResults before_;  // As the run found them.
  Trainer& trainer_;
  const Progress& progress_;
  const OnUpdate& onUpdate_;
  std::exception_ptr failure_;  // The first.
  std::mutex mutex_;            // Guards results_ and failure_ while cells run.
  std::atomic<std::int64_t> done_ = 0;
  std::int64_t total_ = 0;
};

}  // namespace

int requireRunnable(const Study& study, const Dataset& dataset) {
  requireSplittable(dataset, study.task, study.split);
  if (study.data.size() == 1 && study.split == SplitKind::Given && study.sizesValidation() &&
      study.validationPercent > 0 && !dataset.inValidationFile.empty())
    throw Error(QString("%1 has a validation file, so its validation part cannot be given a size.")
                    .arg(dataset.name));
  int concurrency = std::numeric_limits<int>::max();
  std::set<CellKey> fits;
  for (const CellKey& key : study.cellsAndSweeps(0))
    fits.insert({key.model, 0, key.rank, 0, key.sweptSetting, key.sweptValue});
  for (const CellKey& key : fits) {
    const Model* model = study.modelOf(key.model);
    if (model == nullptr) continue;
    const FitRequest request = study.fitRequest(dataset, key);
    completeSettings(model->settingSpecs(), study.task, {}, request.settings);
    const Index users = dataset.users.size();
    const Index items = dataset.items.size();
    concurrency = std::min(concurrency, requireMemory(*model, users, items, dataset.pairs.entries(),
                                                      {std::max(1, key.rank), 0, request.settings}));
    if (key.rank != kAutoRank) continue;
    concurrency = static_cast<int>(std::clamp<double>(
        usableMemory() / bytesToTrain(request, users, items, dataset.pairs.entries()), 1, concurrency));
  }
  return concurrency;
}

QString limitRankSearch(Study& study, const DatasetFacts& facts) {
  if (!study.choosesRank()) return {};
  const auto fits = [&](unsigned rank) {
    return std::ranges::all_of(study.builtInModels(), [&](const QString& name) {
      const ModelRequest request = study.fitRequest(facts, study.shownCell(name))
                                       .fixedAt(static_cast<int>(rank), study.settingsOf(name));
      // The other half is for the stages that the search keeps.
      return study.shownCell(name).rank != kAutoRank ||
             bytesToTrain(request, facts.users, facts.items, facts.pairs) <= usableMemory() / 2;
    });
  };
  const Range range = study.tuning.rankRange();
  const auto top = std::min(static_cast<unsigned>(range.high),
                            std::bit_ceil<unsigned>(std::min(facts.users, facts.items)));
  unsigned largest = top;
  while (largest > range.low && !fits(largest)) largest = std::bit_floor(largest - 1);
  if (largest == top) return {};
  study.tuning.ranges[kRankRange] = {range.low, std::max<double>(range.low, largest)};
  return QString("The search for the rank ends at %1, since memory holds no higher one of %2.")
      .arg(formatCount(largest), facts.name);
}

DatasetResults runCells(const Study& study, int index, const Dataset& dataset, DatasetResults results,
                        std::vector<CellKey> keys, Trainer& trainer, const Progress& progress) {
  return Run(study, index, dataset, std::move(results), trainer, progress, {}).computeOnly(std::move(keys));
}

DatasetResults runBeforeCommands(const Study& study, int index, const Dataset& dataset,
                                 DatasetResults results, Trainer& trainer, const Progress& progress,
                                 const OnUpdate& onUpdate) {
  if (study.commands.empty() || study.data.size() == 1) return results;
  std::vector<CellKey> keys = study.cellsAndSweeps(index);
  std::erase_if(keys, [&](const CellKey& key) {
    return study.commandOf(key.model) != nullptr || results.current(key) != nullptr;
  });
  try {
    return Run(study, index, dataset, results, trainer, progress, onUpdate).computeOnly(std::move(keys));
  } catch (const Error&) {
    return results;
  }
}

DatasetResults runStudy(const Study& study, int index, const Dataset& dataset, DatasetResults results,
                        Trainer& trainer, const Progress& progress, const OnUpdate& onUpdate, Rerun rerun) {
  return Run(study, index, dataset, std::move(results), trainer, progress, onUpdate).complete(rerun);
}

}  // namespace asnmf
