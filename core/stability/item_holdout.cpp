#include "core/stability/item_holdout.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "core/base/parallel.h"
#include "core/bounds/certificate.h"
#include "core/bounds/item_split.h"
#include "core/models/factor_model.h"
#include "core/models/sample_loss.h"
#include "core/running/trainer.h"
#include "core/running/workload.h"
#include "core/study/names.h"

namespace asnmf {
namespace {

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

// AS-NMF fitted on a share of the items. The shift of the values, the defaults and any tuning come from those
// items alone.
class HoldoutFit {
 public:
  // It reuses the resolved settings of `earlier`, if there is one.
  HoldoutFit(const Study& study, const Dataset& dataset, const CellKey& key, const ItemHoldout* earlier,
             const Progress& progress)
      : progress_(progress), request_(study.fitRequest(dataset, key, TrainedOn::Items)) {
    requireTask(dataset, study.task);
    pairs_ = usesValues(study.task) ? dataset.pairs : allTrainingData(dataset, study.task).byUser;
    split_ = splitItems(pairs_, dataset.items.keys(), key.rate, key.seed);
    training_ = TrainingData::from(dataset, study.task, keepItems(pairs_, split_.fitted));
    trained_ = trainModel(dataset, training_, withOneWeight(request_, training_),
                          earlier != nullptr ? &earlier->resolution : nullptr, progress);
    for (float& value : pairs_.values) value -= training_.offset();
    columns_ = pairs_.transposed();
    losses_ = lossesOf(fit());
    range_.include(losses_);
  }

  ItemHoldout holdout(std::optional<Range> scale) const {
    const std::span<const double> heldOut = std::span(losses_).subspan(split_.fitted.size());
    ItemHoldout holdout;
    holdout.request = request_;
    holdout.resolution = trained_.resolution;
    holdout.inputs = measureBoundInputs(training_, fit(), progress_);
    holdout.heldOut = summariseLosses(heldOut);
    holdout.lossSpread = range_.spread();
    holdout.scale = scale;
    if (!scale) return holdout;

    // In float, as the values were read and shifted.
    const Range shifted{static_cast<float>(scale->low) - training_.offset(),
                        static_cast<float>(scale->high) - training_.offset()};
    holdout.valuesOffScale = std::ranges::count_if(
        pairs_.values, [&](float value) { return value < shifted.low || value > shifted.high; });
    if (holdout.valuesOffScale > 0) return holdout;
    holdout.certificate = LossCertificate::of(lossCeiling(fit(), shifted).value,
                                              std::span(losses_).first(split_.fitted.size()), heldOut);
    return holdout;
  }

  Replacements replacements(const std::function<void()>& onTrial) const {
    SparseMatrix trainable = pairs_;
    // A rating below the fitted scale cannot be trained on.
    for (float& value : trainable.values) value = std::max(value, 0.0F);
    const FitOptions same{trained_.resolution.rank, static_cast<std::uint64_t>(request_.seed),
                          fit().settings};
    const MemoryReservation memory(bytesToTrain({request_.model, same.rank, 0, same.settings}, training_),
                                   progress_);
    Replacements found{kReplacementTrials};
    LossRange range = range_;
    for (int trial = 0; trial < found.trials; ++trial) {
      onTrial();
      // Both parts are in a random order.
      std::vector<Index> replaced = split_.fitted;
      replaced[trial % replaced.size()] = split_.heldOut[trial % split_.heldOut.size()];
      const std::vector<double> after =
          lossesOf(factorModelNamed(request_.model)
                       .fit(training_.with(keepItems(trainable, replaced)), same, progress_));
      range.include(after);
      for (std::size_t position = 0; position < losses_.size(); ++position)
        found.measuredBeta = std::max(found.measuredBeta, std::abs(after[position] - losses_[position]));
    }
    found.refitSpread = range.spread();
    return found;
  }

 private:
  const Factors& fit() const { return *trained_.model->factors(); }

  // Of the fitted items, and then of the others.
  std::vector<double> lossesOf(const Factors& basis) const {
    std::vector<Index> items = split_.fitted;
    items.insert(items.end(), split_.heldOut.begin(), split_.heldOut.end());
    return valuesAt(sampleLosses(basis, columns_, progress_), items);
  }

  const Progress progress_;
  const FitRequest request_;
  SparseMatrix pairs_;  // Of all items, shifted like the training data.
  SparseMatrix columns_;
  ItemSplit split_;
  TrainingData training_;
  Trained trained_;
  std::vector<double> losses_;
  LossRange range_;
};

// Measures hold-outs concurrently, into `results`. One that is there already keeps its resolved settings, and
// whatever is not measured again.
class HoldoutRun {
 public:
  enum class OnFailure { Throw, Record };

  HoldoutRun(const Study& study, const Dataset& dataset, DatasetResults& results, const Progress& progress,
             OnMeasured onMeasured)
      : study_(study),
        dataset_(dataset),
        before_(results),
        results_(results),
        progress_(progress),
        onMeasured_(std::move(onMeasured)) {}

  void measure(std::vector<CellKey> keys,
               const std::function<bool(const ItemHoldout* earlier)>& replacesItems,
               OnFailure onFailure = OnFailure::Throw) {
    std::stable_partition(keys.begin(), keys.end(),
                          [&](const CellKey& key) { return key == shownHoldout(study_); });
    Workload work(progress_);
    const auto fitsOf = [&](const CellKey& key) {
      return 1 + (replacesItems(earlierOf(key)) ? kReplacementTrials : 0);
    };
    for (const CellKey& key : keys)
      work.add(rankText(key.rank), fitsOf(key) * guessedCost(study_.fitRequest(dataset_, key), dataset_));
    const auto measureAt = [&](int position) {
      const CellKey& key = keys[position];
      try {
        ItemHoldout holdout = measureOne(key, fitsOf(key), work.begin(position));
        deliver([&] { results_.store.record(std::move(holdout)); });
      } catch (const Error& error) {
        if (onFailure == OnFailure::Throw) throw;
        const HoldoutFailure failure{study_.fitRequest(dataset_, key, TrainedOn::Items), error.message()};
        deliver([&] { results_.store.put(std::make_shared<const Result>(failure)); });
      }
      work.end(position);
    };
    // Each holds several copies of the data beside its fit.
    constexpr int kMostConcurrent = 4;
    forEachConcurrently(static_cast<int>(keys.size()), measureAt, kMostConcurrent);
  }

 private:
  const ItemHoldout* earlierOf(const CellKey& key) const { return before_.holdout(study_, key); }

  ItemHoldout measureOne(const CellKey& key, int fits, const Progress& progress) const {
    QString activity =
        QString("Measuring stability on %1% of the items, rank %2").arg(key.rate).arg(rankText(key.rank));
    if (key.seed != study_.seed) activity += QString(", repeat %1").arg(key.seed - study_.seed + 1);
    int begun = 0;
    const auto announceFit = [&] { progress.report(activity, begun++, fits); };
    announceFit();
    const ItemHoldout* earlier = earlierOf(key);
    const HoldoutFit fit(study_, dataset_, key, earlier,
                         progress.part(0, 0.9 / fits, [&](const QString&) { return activity; }));
    ItemHoldout holdout = fit.holdout(study_.observedValues());
    if (earlier != nullptr) {
      holdout.replacements = earlier->replacements;
      holdout.bernstein = earlier->bernstein;
    }
    if (fits > 1) holdout.replacements = fit.replacements(announceFit);
    return holdout;
  }

  void deliver(const std::function<void()>& store) {
    const std::scoped_lock lock(storing_);
    store();
    if (onMeasured_) onMeasured_();
  }

  const Study& study_;
  const Dataset& dataset_;
  const DatasetResults before_;
  DatasetResults& results_;
  const Progress& progress_;
  const OnMeasured onMeasured_;
  std::mutex storing_;
};

bool hasReplacements(const ItemHoldout* holdout) {
  return holdout != nullptr && holdout->replacements;
}

}  // namespace

CellKey lineHoldout(const Study& study, int rate) {
  CellKey key = shownHoldout(study);
  if (usesRate(study.split)) key.rate = rate;
  return key;
}

std::vector<CellKey> lineHoldoutsLacking(const Study& study, const DatasetResults& results) {
  if (!study.hasBounds() || !study.observedValues()) return {};
  std::vector<CellKey> keys;
  for (const int rate : study.allRates()) {
    const CellKey key = lineHoldout(study, rate);
    if (results.holdoutFailure(study, key) == nullptr) keys.push_back(key);
  }
  return holdoutsLacking(study, keys, HoldoutDepth::Certificate, results);
}

bool holdsOnlyCertificates(const ResultStore& store) {
  return store.all<Churn>().empty() && store.all<RankSweep>().empty() &&
         std::ranges::none_of(store.all<ItemHoldout>(), hasReplacements);
}

std::vector<CellKey> holdoutsLacking(const Study& study, std::vector<CellKey> keys, HoldoutDepth depth,
                                     const DatasetResults& results) {
  std::erase_if(keys, [&](const CellKey& key) {
    const ItemHoldout* holdout = results.holdout(study, key);
    return holdout != nullptr && holdout->hasScaleOf(study) &&
           (depth == HoldoutDepth::Certificate || holdout->replacements);
  });
  return keys;
}

void measureItemHoldouts(const Study& study, const Dataset& dataset, std::vector<CellKey> keys,
                         HoldoutDepth depth, DatasetResults& results, const Progress& progress,
                         const OnMeasured& onMeasured) {
  HoldoutRun(study, dataset, results, progress, onMeasured)
      .measure(holdoutsLacking(study, std::move(keys), depth, results), [depth](const ItemHoldout* earlier) {
        return depth == HoldoutDepth::Replacements && !hasReplacements(earlier);
      });
}

void measureLineHoldouts(const Study& study, const Dataset& dataset, DatasetResults& results,
                         const Progress& progress, const OnMeasured& onMeasured) {
  HoldoutRun(study, dataset, results, progress, onMeasured)
      .measure(
          lineHoldoutsLacking(study, results), [](const ItemHoldout*) { return false; },
          HoldoutRun::OnFailure::Record);
}

void repeatItemHoldouts(const Study& study, const Dataset& dataset, const std::vector<CellKey>& keys,
                        DatasetResults& results, const Progress& progress) {
  HoldoutRun(study, dataset, results, progress, {}).measure(keys, hasReplacements);
}

FitRequest withOneWeight(FitRequest request, const TrainingData& data) {
  request.settings["weight"] = modelNamed(request.model).resolve(data, 1, request.settings)["weight"];
  return request;
}

}  // namespace asnmf
