#include "core/stability/churn.h"

#include <QFileInfo>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "core/base/parallel.h"
#include "core/base/version.h"
#include "core/evaluation/predictor.h"
#include "core/evaluation/protocols.h"
#include "core/running/outside_scores.h"
#include "core/running/refits.h"
#include "core/running/runner.h"

namespace asnmf {
namespace {

std::vector<std::vector<double>> churnOnSplit(const Split& split, const Scorer& before, const Scorer& after,
                                              const std::vector<int>& ks, const Progress& progress) {
  return churnByUser(before, after, split.histories(), split.hidden(), split.candidateItems(), ks, progress);
}

void addChurnOfFit(Churn& churn, const Split& split, const Trained& original, const Progress& progress) {
  churn.resolution = original.resolution;
  churn.resolution.trials.clear();
  const Predictor before(split, *original.model, progress);
  for (const Refit refit : kRefits) {
    withRefit(refit, split, churn.request, original.resolution, progress,
              [&](const Split& seen, const FittedModel& model) {
                const auto byK =
                    churnOnSplit(split, before, Predictor(seen, model, progress), churn.ks, progress);
                for (std::size_t j = 0; j < byK.size(); ++j)
                  churn.values[{refit, churn.ks[j]}] = ListChurn::of(byK[j]);
              });
  }
}

void addChurnOfFiles(Churn& churn, const Split& split, const Dataset& dataset, const OutsideScores& outside,
                     const Progress& progress) {
  const ListedScorer before = readOutsideScores(outside, std::nullopt, dataset, split, progress);
  const std::vector<Index> scored = scoredUsers(split);
  for (const Refit refit : kRefits) {
    if (!outside.refitHashes.contains(refit)) continue;
    const auto byK = churnOnSplit(split, before, readOutsideScores(outside, refit, dataset, split, progress),
                                  churn.ks, progress);
    const std::size_t known = churn.values.size();
    for (std::size_t j = 0; j < byK.size(); ++j) {
      // The files may leave out the users who are not scored, and no others.
      if (!scored.empty() &&
          std::ranges::none_of(scored, [&](Index user) { return std::isnan(byK[j][user]); }))
        churn.values[{refit, churn.ks[j]}] = ListChurn::of(byK[j]);
    }
    if (churn.values.size() > known) continue;
    throw Error(
        QString("Churn needs every scored user's top %1 in both %2 and %3. Give scores for all items "
                "outside a user's training set, or declared top lists.")
            .arg(QString::number(std::ranges::min(churn.ks)), outside.path, outside.refitPath(refit)));
  }
}

}  // namespace

bool canMeasureChurn(const Study& study, int index, const CellKey& key) {
  const OutsideScores* outside = study.outsideScores(index, key);
  if (outside == nullptr) return study.modelOf(key.model) != nullptr && study.mayRun(key.model);
  return !outside->refitHashes.empty() &&
         std::ranges::all_of(outside->paths(), [](const QString& path) { return QFileInfo::exists(path); });
}

std::vector<CellKey> cellsLackingChurn(const Study& study, int index, const DatasetResults& results) {
  std::vector<CellKey> keys = study.cells(index);
  std::erase_if(keys, [&](const CellKey& key) {
    const Churn* churn = results.churn(study, index, key);
    return (churn != nullptr && churn->hasUserValues()) || results.failures.contains(key) ||
           !canMeasureChurn(study, index, key);
  });
  return keys;
}

void measureChurn(const Study& study, int index, const Dataset& dataset, std::vector<CellKey> keys,
                  DatasetResults& results, Trainer& trainer, const Progress& progress,
                  const OnMeasured& onMeasured) {
  // Every line's points before any second repeat, and what is on screen first. A command may hang, so
  // it comes last.
  std::ranges::stable_sort(keys, {}, [&](const CellKey& key) {
    return std::tuple(study.commandOf(key.model) != nullptr, key.rank != 0 && key.rank != study.chartRank,
                      key.seed, key.rate != study.shownRate());
  });
  // A cell holds its fit and one refit.
  const int concurrency = std::max(1, requireRunnable(study, dataset) / 2);
  const DatasetResults before = results;
  const auto fitOf = [&](const CellKey& key, const FitRequest& request) {
    const Churn* earlier = before.churn(study, index, key);
    return trainer.fit(dataset, request,
                       earlier != nullptr ? &earlier->resolution : before.resolutionOf(request),
                       progress.silent());
  };
  std::mutex storing;
  std::map<QString, QString> failures;  // By command: its first.
  std::atomic<std::int64_t> done = 0;
  const auto measure = [&](int position) {
    const CellKey& key = keys[position];
    const QString where = key.rate > 0 ? QString(" at %1%").arg(key.rate) : QString();
    progress.report("Measuring the churn of " + modelLabel(key.model) + where, done, std::ssize(keys));
    const auto split = trainer.split(dataset, study.splitSpec(key.rate, key.seed), progress.silent());
    Churn churn{.request = study.fitRequest(dataset, key), .ks = study.ks};
    if (const OutsideScores* outside = study.outsideScores(index, key)) {
      churn.filesKey = outside->filesKey();
      churn.resolution.version = programVersion();
      addChurnOfFiles(churn, *split, dataset, *outside, progress.silent());
    } else {
      try {
        addChurnOfFit(churn, *split, *fitOf(key, churn.request), progress.silent());
      } catch (const Error& error) {
        if (study.commandOf(key.model) == nullptr) throw;
        const std::scoped_lock lock(storing);
        failures.emplace(key.model, error.message());
        return;
      }
    }
    const std::scoped_lock lock(storing);
    results.store.record(std::move(churn));
    ++done;
    if (onMeasured) onMeasured();
  };
  forEachConcurrently(static_cast<int>(keys.size()), measure, concurrency);
  QStringList sentences;
  for (const auto& [model, message] : failures)
    sentences << QString("The churn of %1 failed: %2").arg(model, message);
  if (!sentences.isEmpty()) throw Error(sentences.join('\n'));
}

}  // namespace asnmf
