#include "core/study/runner.h"

#include <QFileInfo>

#include <algorithm>
#include <set>

#include "core/base/parallel.h"
#include "core/base/stopwatch.h"
#include "core/evaluation/evaluate.h"
#include "core/study/journal.h"
#include "core/study/outside_scores.h"
#include "core/study/paired_tests.h"

namespace asnmf {
namespace {

double untrainedShare(const Split& split) {
  const SparseMatrix untrained = split.test.filtered([&](Index user, std::int64_t entry) {
    return split.train.byUser.row(user).empty() || split.train.byItem.row(split.test.indices[entry]).empty();
  });
  return static_cast<double>(untrained.entries()) / split.test.entries();
}

class Run {
 public:
  Run(const Study& study, int index, const Dataset& dataset, DatasetResults results, Trainer& trainer,
      const Progress& progress, const RunOptions& options)
      : study_(study),
        index_(index),
        dataset_(dataset),
        results_(std::move(results)),
        trainer_(trainer),
        progress_(progress),
        options_(options) {}

  DatasetResults complete() {
    if (results_.facts.contentHash != dataset_.contentHash) results_.facts = DatasetFacts::of(dataset_);
    results_.alignWith(study_, index_);
    before_ = results_;
    requireSplittable(dataset_, study_.task, study_.split);
    const int atOnce = requireMemory(study_, results_.facts);
    const std::vector<CellKey> keys = pendingCells();
    total_ = std::ssize(keys);
    forEachSideBySide(
        static_cast<int>(keys.size()), [&](int position) { runCell(keys[position]); }, atOnce);
    for (const Group& group : groupsOf(study_)) {
      if (results_.tests.contains(group)) continue;
      results_.tests[group] = compareModels(study_, index_, results_, group, progress_);
    }
    if (options_.onUpdate) options_.onUpdate(results_);
    return results_;
  }

 private:
  // A cell from a study file has no per-user scores, and runs again if a paired test needs them.
  bool isPending(const CellKey& key) const {
    const CellResult* cell = results_.current(key);
    if (cell == nullptr) return true;
    const OutsideScores* outside = study_.outsideScores(index_, key);
    return !cell->hasUserScores() && (outside == nullptr || QFileInfo::exists(outside->path));
  }

  // What is on screen first, every bar before any error bar, and models that use one thread last.
  std::vector<CellKey> pendingCells() const {
    std::set<CellKey> pending;
    for (const Group& group : groupsOf(study_)) {
      if (results_.tests.contains(group)) continue;
      for (const CellKey& key : cellsOf(study_, index_, group)) {
        if (isPending(key)) pending.insert(key);
      }
    }
    std::vector<CellKey> keys(pending.begin(), pending.end());
    std::ranges::stable_sort(keys, {}, [&](const CellKey& key) {
      const Model* model = findModel(key.model);
      return std::tuple(key.rank != 0 && key.rank != study_.chartRank, key.seed,
                        model != nullptr && !model->identity().threaded, key.rate != study_.shownRate(),
                        key.rate);
    });
    return keys;
  }

  void runCell(const CellKey& key) {
    const std::uint64_t fingerprint = study_.cellFingerprint(index_, dataset_.contentHash, key);
    const OutsideScores* outside = study_.outsideScores(index_, key);
    const auto result =
        outside != nullptr
            ? std::make_shared<const CellResult>(scoreOutside(*outside, key))
            : trainer_.cache().obtain(fingerprint, [&] { return resumeOrTrain(key, fingerprint); });
    const std::scoped_lock lock(mutex_);
    results_.cells[key] = {result, fingerprint, key.rank, false};
    ++done_;
    if (options_.onUpdate) options_.onUpdate(results_);
  }

  void announce(const QString& verb, const CellKey& key) const {
    QString activity = QString("%1 %2").arg(verb, modelLabel(key.model));
    if (key.rate > 0) activity += QString(" at %1%").arg(key.rate);
    if (study_.ranks.size() > 1 && key.rank > 0) activity += QString(", rank %1").arg(key.rank);
    if (study_.repeats > 1) activity += QString(", repeat %1").arg(key.seed - study_.seed + 1);
    progress_.report(activity, done_, total_);
  }

  std::shared_ptr<const Split> splitOf(const CellKey& key) const {
    return trainer_.split(dataset_, study_.splitSpec(key.rate, key.seed), progress_.silent());
  }

  CellResult scoreOutside(const OutsideScores& outside, const CellKey& key) const {
    announce("Scoring", key);
    const Stopwatch stopwatch;
    CellResult result;
    result.scores = evaluateOutside(outside, dataset_, *splitOf(key), study_.ks, progress_.silent());
    result.evaluateSeconds = stopwatch.seconds();
    return result;
  }

  CellResult resumeOrTrain(const CellKey& key, std::uint64_t fingerprint) const {
    if (options_.journal == nullptr) return trainAndScore(key);
    if (std::optional<CellResult> finished = options_.journal->find(fingerprint)) {
      announce("Resuming with the finished", key);
      return *std::move(finished);
    }
    CellResult result = trainAndScore(key);
    options_.journal->record(fingerprint, result);
    return result;
  }

  CellResult trainAndScore(const CellKey& key) const {
    const CellResult* original = before_.current(key);
    Study study = study_;
    if (original != nullptr) {
      study.settings[key.model] = original->settings;
      study.tune = false;
    }
    announce(study.tune ? "Tuning" : "Training", key);
    const std::shared_ptr<const Split> split = splitOf(key);
    const std::shared_ptr<const Trained> trained = trainer_.fit(dataset_, study, key, progress_.silent());

    const Stopwatch stopwatch;
    CellResult result;
    result.scores = evaluate(*split, trained->fit, study.ks, progress_.silent());
    result.evaluateSeconds = stopwatch.seconds();
    if (study.task == Task::Ratings) result.fallbackShare = untrainedShare(*split);
    result.fitSeconds = trained->seconds;
    result.settings = trained->fit.settings;
    result.trials = original != nullptr ? original->trials : trained->trials;
    if (key.model == kBoundedModel)
      result.boundInputs = measureBoundInputs(split->train, trained->fit, progress_.silent());
    return result;
  }

  const Study& study_;
  const int index_;
  const Dataset& dataset_;
  DatasetResults results_;
  DatasetResults before_;  // As the run found them.
  Trainer& trainer_;
  const Progress& progress_;
  const RunOptions& options_;
  std::mutex mutex_;  // Guards results_ while cells run.
  std::atomic<std::int64_t> done_ = 0;
  std::int64_t total_ = 0;
};

}  // namespace

int requireMemory(const Study& study, const DatasetFacts& facts) {
  int atOnce = std::numeric_limits<int>::max();
  for (const QString& model : study.builtInModels()) {
    const FitOptions options{study.allRanks().back(), 0, study.settingsOf(model)};
    atOnce =
        std::min(atOnce, requireMemory(modelNamed(model), facts.users, facts.items, facts.pairs, options));
  }
  return atOnce;
}

void recallCells(const Study& study, int index, DatasetResults& results, Trainer& trainer) {
  for (const CellKey& key : study.cells(index)) {
    if (results.current(key) != nullptr) continue;
    const std::uint64_t fingerprint = study.cellFingerprint(index, results.facts.contentHash, key);
    if (auto result = trainer.cache().peek<CellResult>(fingerprint)) {
      results.cells[key] = {std::move(result), fingerprint, key.rank, false};
    }
  }
}

DatasetResults runStudy(const Study& study, int index, const Dataset& dataset, DatasetResults results,
                        Trainer& trainer, const Progress& progress, const RunOptions& options) {
  return Run(study, index, dataset, std::move(results), trainer, progress, options).complete();
}

}  // namespace asnmf
