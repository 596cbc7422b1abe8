#include "core/running/runner.h"

#include <QFileInfo>
#include <QScopeGuard>

#include <algorithm>
#include <atomic>
#include <bit>
#include <list>
#include <set>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/bounds/certificate.h"
#include "core/evaluation/evaluate.h"
#include "core/running/fit_times.h"
#include "core/running/outside_scores.h"
#include "core/study/paired_tests.h"

namespace asnmf {
namespace {

// One dataset's share of a run.
class Run {
 public:
  Run(const Study& study, const RunTarget& target, Trainer& trainer, Workload& work)
      : study_(study),
        index_(target.index),
        dataset_(target.dataset),
        results_(target.results),
        onUpdate_(target.onUpdate),
        trainer_(trainer),
        work_(work) {}

  // These two return the cells to compute, in their order. Each is then to go through addStep() and
  // runCell().
  std::vector<CellKey> planAll(Rerun rerun) {
    if (results_.facts.contentHash != dataset_.contentHash ||
        results_.facts.eventsHash != dataset_.eventsHash)
      results_.facts = DatasetFacts::of(dataset_);
    results_.alignWith(study_, index_);
    const std::vector<CellKey> keys = pendingCells(rerun);
    reopenTests(keys);
    double timing = 0;
    for (const QString& name : study_.timesFits ? study_.builtInModels() : QStringList())
      timing += guessedCost(untuned(study_.fitRequest(dataset_, study_.shownCell(name))), dataset_);
    lastStep_ = work_.add({}, timing);
    return planned(keys);
  }
  // Without tests or times, which need every cell.
  std::vector<CellKey> planOnly(std::vector<CellKey> keys) {
    std::erase_if(keys, [&](const CellKey& key) { return !isPending(key, true); });
    return planned(std::move(keys));
  }

  int addStep(const CellKey& key) {
    return work_.add(QString("%1 %2 ").arg(index_).arg(key.rank) + key.model,
                     study_.modelOf(key.model) != nullptr
                         ? guessedCost(study_.fitRequest(dataset_, key), dataset_)
                         : 8.0 * static_cast<double>(dataset_.pairs.entries()));
  }

  void runCell(const CellKey& key, int step) {
    const Progress progress = work_.begin(step);
    const CellRequest request = study_.cellRequest(index_, dataset_, key);
    std::unique_lock lock(mutex_);
    // A variant or a point of a sweep may have the request of another cell.
    std::shared_ptr<const CellResult> result = results_.store.find(request);
    lock.unlock();
    const bool isKnown = result && result->hasUserScores() && result->hasEveryMetric();
    std::optional<CellResult> computed = isKnown ? std::nullopt : tryCell(key, request, progress);
    if (hasLargeData()) returnFreedMemory();
    const double wallSeconds = work_.end(step);
    lock.lock();
    if (computed) {
      computed->wallSeconds = wallSeconds;
      result = results_.store.record(std::move(*computed));
    }
    if (isKnown || computed) results_.cells[key] = {result};
    if (onUpdate_) onUpdate_(results_);
    // Its tests need not wait for the other datasets.
    if (--cellsLeft_ == 0 && lastStep_ && !failure_) compare(progress);
  }

  // After the cells of all datasets.
  void finish() {
    const auto isCurrent = [](const auto& entry) { return !entry.second.stale; };
    if (failure_ && std::ranges::none_of(results_.cells, isCurrent)) std::rethrow_exception(failure_);
    const Progress progress = work_.begin(lastStep_.value());
    const auto end = qScopeGuard([&] { work_.end(*lastStep_); });
    compare(progress);
    if (!results_.lacksFitTimes(study_)) return;
    timeFits(study_, dataset_, results_, trainer_, progress);
    if (onUpdate_) onUpdate_(results_);
  }

  bool isWatched() const { return onUpdate_ != nullptr; }
  bool hasLargeData() const { return isLargeToRun(dataset_); }

 private:
  std::vector<CellKey> planned(std::vector<CellKey> keys) {
    results_.failures.clear();
    before_ = results_;
    cellsLeft_ = std::ssize(keys);
    sortForRunning(keys, study_, dataset_);
    return keys;
  }

  void compare(const Progress& progress) {
    for (const Group& group : groupsOf(study_)) {
      if (results_.tests.contains(group)) continue;
      results_.tests[group] = compareModels(study_, index_, results_, group, progress);
    }
    if (onUpdate_) onUpdate_(results_);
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
    return {pending.begin(), pending.end()};
  }

  // Nothing after a failure, which it records.
  std::optional<CellResult> tryCell(const CellKey& key, const CellRequest& request,
                                    const Progress& progress) {
    const auto fail = [&](const QString& message) {
      const std::scoped_lock lock(mutex_);
      // A saved result that only ran again for its paired tests still stands.
      if (results_.current(key) == nullptr) results_.failures[key] = {request, message};
      if (!failure_) failure_ = std::current_exception();
      return std::nullopt;
    };
    try {
      const OutsideScores* outside = study_.outsideScores(index_, key);
      const Stopwatch stopwatch;
      const std::shared_ptr<const Split> split =
          trainer_.split(dataset_, request.fit.splitSpec(), progress.silent());
      const TestCoverage coverage = checkTestCoverage(*split);
      const double splitSeconds = stopwatch.seconds();
      CellResult result = outside != nullptr ? scoreOutside(*outside, key, *split, progress)
                                             : trainAndScore(key, request.fit, *split, progress);
      result.splitSeconds = splitSeconds;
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
    if (study_.data.size() > 1) place += " on " + results_.facts.name;
    return place;
  }

  CellResult scoreOutside(const OutsideScores& outside, const CellKey& key, const Split& split,
                          const Progress& progress) const {
    progress.report("Scoring " + modelLabel(key.model) + placeOf(key));
    const Stopwatch stopwatch;
    CellResult result;
    result.scores =
        evaluateOutside(outside, dataset_, split, study_.ks, progress.silent(), study_.onlyProtocol);
    result.evaluateSeconds = stopwatch.seconds();
    result.resolution.version = programVersion();
    return result;
  }

  CellResult trainAndScore(const CellKey& key, const FitRequest& request, const Split& split,
                           const Progress& progress) const {
    const Resolution* earlier = before_.resolutionOf(request);
    const bool searches = earlier == nullptr && (request.tune || request.rank == kAutoRank);
    const QString activity = (searches ? "Tuning " : "Training ") + modelLabel(key.model);
    const QString place = placeOf(key);
    progress.report(activity + place);
    // A search, a network or a command can take minutes, so it says what it is doing.
    const bool saysMore = searches || request.command.key != 0 || request.definition().stopsOnValidation();
    const auto reword = [&](const QString& own) -> QString { return (saysMore ? own : activity) + place; };
    const std::shared_ptr<const Trained> trained =
        trainer_.fit(dataset_, request, earlier, progress.part(0, searches ? 0.98 : 0.85, reword));

    Stopwatch stopwatch;
    CellResult result;
    result.scores = evaluate(split, *trained->model, study_.ks, progress.silent(), study_.onlyProtocol);
    result.evaluateSeconds = stopwatch.lap();
    result.fitSeconds = trained->seconds;
    result.searchSeconds = trained->searchSeconds;
    result.resolution = trained->resolution;
    if (!request.definition().identity().hasBounds) return result;
    result.boundInputs = measureBoundInputs(split.train, *trained->model->factors(), progress.silent());
    result.boundSeconds = stopwatch.seconds();
    return result;
  }

  const Study& study_;
  const int index_;
  const Dataset& dataset_;
  DatasetResults& results_;
  DatasetResults before_;  // As the run found them.
  const OnUpdate& onUpdate_;
  Trainer& trainer_;
  Workload& work_;
  std::optional<int> lastStep_;  // Of the tests and the timed fits.
  std::exception_ptr failure_;   // The first.
  std::int64_t cellsLeft_ = 0;
  std::mutex mutex_;  // Guards those two and results_ while cells run.
};

// The cells of all datasets, in one order.
class CellQueue {
 public:
  explicit CellQueue(const Study& study) : study_(study) {}

  void add(Run& run, const std::vector<CellKey>& keys, int concurrency) {
    for (const CellKey& key : keys) waiting_.push_back({&run, key, run.addStep(key)});
    if (!keys.empty()) concurrency_ = std::min(concurrency_, concurrency);
  }

  void runAll() {
    waiting_.sort(
        [&](const Waiting& a, const Waiting& b) { return roundOf(a.key, study_) < roundOf(b.key, study_); });
    // The bounded model's cell at the sliders runs first and alone, so that it gets every thread.
    if (!waiting_.empty() && waiting_.front().run->isWatched() &&
        waiting_.front().key == study_.shownCell(study_.boundedModel()))
      runNext();
    while (!waiting_.empty()) {
      forEachConcurrently(
          sizeOfBatch(), [&](int) { runNext(); }, concurrency_);
    }
  }

 private:
  struct Waiting {
    Run* run;
    CellKey key;
    int step;
  };

  // On large data, a batch ends with a split once the threads have had two cells each. That split is then
  // freed before the next is cut, and idle threads help the last cell.
  int sizeOfBatch() const {
    int size = 0;
    for (CellKey last; const Waiting& cell : waiting_) {
      const bool startsSplit = cell.key.rate != last.rate || cell.key.seed != last.seed;
      if (size >= 2 * concurrency_ && startsSplit && cell.run->hasLargeData()) break;
      last = cell.key;
      ++size;
    }
    return size;
  }

  void runNext() {
    const auto isCommand = [&](const Waiting& cell) { return study_.commandOf(cell.key.model) != nullptr; };
    std::unique_lock lock(mutex_);
    // Commands may hang, so they leave the last of several threads to the other models.
    const bool admitsCommand = commandsRunning_ < std::max(1, concurrency_ - 1);
    auto next = admitsCommand ? waiting_.begin() : std::ranges::find_if_not(waiting_, isCommand);
    if (next == waiting_.end()) next = waiting_.begin();
    const Waiting cell = *next;
    waiting_.erase(next);
    const int commands = isCommand(cell) ? 1 : 0;
    commandsRunning_ += commands;
    lock.unlock();
    cell.run->runCell(cell.key, cell.step);
    commandsRunning_ -= commands;
  }

  const Study& study_;
  std::list<Waiting> waiting_;
  int concurrency_ = threadShare();
  std::atomic<int> commandsRunning_ = 0;
  std::mutex mutex_;  // Guards waiting_.
};

void attempt(const RunTarget& target, const std::function<void()>& work) {
  try {
    work();
  } catch (const Stopped&) {
    throw;
  } catch (const std::exception&) {
    if (!target.onFailure) throw;
    target.onFailure(std::current_exception());
  }
}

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

std::vector<RunTarget> targetsOf(Document& document, const std::vector<DatasetPtr>& datasets) {
  std::vector<RunTarget> targets;
  for (int index = 0; index < std::ssize(datasets); ++index) {
    if (datasets[index]) targets.push_back({index, *datasets[index], document.results[index]});
  }
  return targets;
}

std::int64_t runPart(const Study& study, StudyPart part, const std::vector<RunTarget>& targets,
                     Trainer& trainer, const Progress& progress) {
  const std::vector<std::vector<CellKey>> shares = cellsOfPart(study, part);
  Workload work(progress);
  std::list<Run> runs;
  CellQueue queue(study);
  std::int64_t count = 0;
  for (const RunTarget& target : targets) {
    Run& run = runs.emplace_back(study, target, trainer, work);
    queue.add(run, run.planOnly(shares[target.index]), requireRunnable(study, target.dataset));
    count += std::ssize(shares[target.index]);
  }
  queue.runAll();
  return count;
}

void runStudy(const Study& study, const std::vector<RunTarget>& targets, Trainer& trainer, Workload& work,
              Rerun rerun) {
  std::map<const RunTarget*, Run> runs;
  CellQueue queue(study);
  for (const RunTarget& target : targets) {
    attempt(target, [&] {
      const int concurrency = requireRunnable(study, target.dataset);
      Run& run = runs.try_emplace(&target, study, target, trainer, work).first->second;
      queue.add(run, run.planAll(rerun), concurrency);
    });
  }
  queue.runAll();
  for (auto& entry : runs) attempt(*entry.first, [&] { entry.second.finish(); });
}

DatasetResults runStudy(const Study& study, int index, const Dataset& dataset, DatasetResults results,
                        Trainer& trainer, const Progress& progress, const OnUpdate& onUpdate, Rerun rerun) {
  Workload work(progress);
  runStudy(study, {{index, dataset, results, onUpdate}}, trainer, work, rerun);
  return results;
}

}  // namespace asnmf
