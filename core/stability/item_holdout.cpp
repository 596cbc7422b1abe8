#include "core/stability/item_holdout.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "core/models/factor_model.h"
#include "core/models/sample_loss.h"
#include "core/stability/certificate.h"
#include "core/stability/item_split.h"
#include "core/study/names.h"
#include "core/study/results.h"
#include "core/study/trainer.h"

namespace asnmf {
namespace {

std::set<int> holdoutRates(const Study& study) {
  std::set<int> rates(study.rates.begin(), study.rates.end());
  rates.insert(study.chartRate);
  return rates;
}

// The smallest and largest loss seen so far.
struct LossRange {
  double lowest = std::numeric_limits<double>::infinity();
  double highest = 0;

  void include(const std::vector<double>& losses) {
    lowest = std::min(lowest, std::ranges::min(losses));
    highest = std::max(highest, std::ranges::max(losses));
  }
  double spread() const { return highest - lowest; }
};

// One fit and its refits are the steps of a hold-out.
constexpr int kHoldoutSteps = 1 + kReplacementTrials;

ItemHoldout measureInSteps(const Study& study, const Dataset& dataset, const CellKey& key,
                           const Resolution* earlier, const Progress& progress,
                           const std::function<void(int step)>& onStep) {
  onStep(0);
  requireTask(dataset, study.task);
  SparseMatrix pairs =
      study.task == Task::Ratings ? dataset.pairs : allTrainingData(dataset, study.task).byUser;
  const ItemSplit split = splitItems(pairs, dataset.items.keys(), key.rate, key.seed);
  // The scale, the defaults and any tuning come from the fitted items alone.
  const TrainingData training = TrainingData::from(dataset, study.task, keepItems(pairs, split.fitted));
  const FitRequest request = study.fitRequest(dataset.contentHash, key, TrainedOn::Items);
  const Trained trained = trainModel(dataset, training, withOneWeight(request, training), earlier, progress);
  const Factors& fit = *trained.model->factors();

  for (float& value : pairs.values) value -= training.offset();
  const SparseMatrix columns = pairs.transposed();
  std::vector<Index> items = split.fitted;
  items.insert(items.end(), split.heldOut.begin(), split.heldOut.end());
  const auto lossesOf = [&](const Factors& basis) {
    return valuesAt(sampleLosses(basis, columns, progress), items);
  };
  const std::vector<double> losses = lossesOf(fit);

  ItemHoldout holdout;
  holdout.request = request;
  holdout.rank = trained.resolution.rank;
  holdout.settings = fit.settings;
  holdout.inputs = measureBoundInputs(training, fit, progress);
  holdout.heldOut = summariseLosses(std::span(losses).subspan(split.fitted.size()));
  // Not the paper's m: a held-out item may have users who have no training data.
  holdout.columnLength = dataset.users.size();
  holdout.scaleTop = training.highest - training.offset();
  holdout.valuesOffScale =
      std::ranges::count_if(pairs.values, [&](float value) { return std::abs(value) > holdout.scaleTop; });
  LossRange range;
  range.include(losses);
  holdout.lossSpread = range.spread();

  // A rating below the fitted scale cannot be trained on.
  for (float& value : pairs.values) value = std::max(value, 0.0F);
  const FitOptions same{holdout.rank, static_cast<std::uint64_t>(key.seed), fit.settings};
  const MemoryReservation memory(bytesToTrain({key.model, same.rank, 0, same.settings}, training), progress);
  holdout.trials = kReplacementTrials;
  for (int trial = 0; trial < holdout.trials; ++trial) {
    onStep(1 + trial);
    // Both parts are in a random order.
    std::vector<Index> replaced = split.fitted;
    replaced[trial % replaced.size()] = split.heldOut[trial % split.heldOut.size()];
    const std::vector<double> after =
        lossesOf(factorModelNamed(key.model).fit(training.with(keepItems(pairs, replaced)), same, progress));
    range.include(after);
    for (std::size_t position = 0; position < losses.size(); ++position) {
      holdout.measuredBeta = std::max(holdout.measuredBeta, std::abs(after[position] - losses[position]));
    }
  }
  holdout.refitSpread = range.spread();
  return holdout;
}

ItemHoldout measureListed(const Study& study, const Dataset& dataset, const std::vector<CellKey>& keys,
                          std::size_t position, const Resolution* earlier, const Progress& progress) {
  const CellKey& key = keys[position];
  QString activity =
      QString("Measuring stability on %1% of the items, rank %2").arg(key.rate).arg(rankText(key.rank));
  if (key.seed != study.seed) activity += QString(", repeat %1").arg(key.seed - study.seed + 1);
  return measureInSteps(study, dataset, key, earlier, progress.silent(), [&](int step) {
    progress.report(activity, position * kHoldoutSteps + step, std::ssize(keys) * kHoldoutSteps);
  });
}

}  // namespace

CellKey shownHoldout(const Study& study) {
  return {kBoundedModel, study.chartRate, study.chartRank, study.seed};
}

std::vector<CellKey> holdoutsAlong(const Study& study, HoldoutAxis axis) {
  const std::vector<int> listed = study.allRanks();
  std::set<int> ranks(listed.begin(), listed.end());
  if (ranks.size() == 1) ranks.insert({4, 8, 16, 32, 64});
  ranks.erase(kAutoRank);
  std::vector<CellKey> keys;
  for (const int value : axis == HoldoutAxis::Rate ? holdoutRates(study) : ranks) {
    CellKey& key = keys.emplace_back(shownHoldout(study));
    (axis == HoldoutAxis::Rate ? key.rate : key.rank) = value;
  }
  return keys;
}

std::vector<CellKey> allHoldouts(const Study& study) {
  std::vector<CellKey> keys;
  for (const int seed : study.seeds()) {
    for (const int rank : study.allRanks()) {
      for (const int rate : holdoutRates(study)) keys.push_back({kBoundedModel, rate, rank, seed});
    }
  }
  return keys;
}

std::vector<CellKey> reportedHoldouts(const Study& study) {
  std::set<CellKey> keys;
  for (const auto& list : {allHoldouts(study), holdoutsAlong(study, HoldoutAxis::Rank)})
    keys.insert(list.begin(), list.end());
  return {keys.begin(), keys.end()};
}

void measureItemHoldouts(const Study& study, const Dataset& dataset, std::vector<CellKey> keys,
                         StabilityResults& results, const Progress& progress, const OnMeasured& onMeasured) {
  std::erase_if(keys, [&](const CellKey& key) {
    return results.currentHoldout(study, dataset.contentHash, key) != nullptr;
  });
  std::stable_partition(keys.begin(), keys.end(),
                        [&](const CellKey& key) { return key == shownHoldout(study); });
  for (std::size_t position = 0; position < keys.size(); ++position) {
    ItemHoldout holdout = measureListed(study, dataset, keys, position, nullptr, progress);
    results.itemHoldouts[keys[position]] = std::move(holdout);
    if (onMeasured) onMeasured();
  }
}

void repeatItemHoldouts(const Study& study, const Dataset& dataset, const std::vector<CellKey>& keys,
                        StabilityResults& results, const Progress& progress) {
  for (std::size_t position = 0; position < keys.size(); ++position) {
    ItemHoldout& holdout = results.itemHoldouts.at(keys[position]);
    const Resolution earlier{holdout.rank, holdout.settings};
    holdout = measureListed(study, dataset, keys, position, &earlier, progress);
  }
}

FitRequest withOneWeight(FitRequest request, const TrainingData& data) {
  request.settings["weight"] = modelNamed(request.model).resolve(data, 1, request.settings)["weight"];
  return request;
}

}  // namespace asnmf
