#pragma once

#include <QJsonObject>

#include <functional>
#include <map>
#include <optional>

#include "core/evaluation/metrics.h"
#include "core/stability/bounds.h"
#include "core/study/study.h"

namespace asnmf {

struct LossSample {
  Index count = 0;
  double mean = 0;
  double variance = 0;  // With count − 1 in the denominator; 0 for one loss.
  double largest = 0;

  bool operator==(const LossSample&) const = default;
};

// AS-NMF fitted on some of the items, and its loss on those and the others.
struct ItemHoldout {
  FitRequest request;
  int rank = 0;  // These two as resolved on the fitted items.
  Settings settings;
  BoundInputs inputs;  // Of the fitted items; `risk` is the training loss.
  LossSample heldOut;

  // What limits any item's loss, known without the held-out items: the length of a column, and the top of
  // the shifted scale on which the fitted items are rated.
  Index columnLength = 0;
  double scaleTop = 1;
  std::int64_t valuesOffScale = 0;  // Held-out values of a size above `scaleTop`.

  double lossSpread = 0;
  double refitSpread = 0;
  double measuredBeta = 0;
  int trials = 0;

  double ceiling() const { return columnLength * scaleTop * scaleTop; }
  Bounds bounds(double delta) const;
  // None when a held-out value lies off the scale, which shows that the ceiling was not known in advance.
  std::optional<double> certificate(double delta) const;

  bool operator==(const ItemHoldout&) const = default;
};

// The mean share of a user's top K that changes.
struct ChurnAtK {
  double data = 0;  // When 1% of the training pairs are dropped.
  double seed = 0;  // When the model starts from another seed.

  bool operator==(const ChurnAtK&) const = default;
};

struct Churn {
  FitRequest request;
  int rank = 0;  // These two as resolved for the original fit, and held for both refits.
  Settings settings;
  std::map<int, ChurnAtK> byK;

  bool operator==(const Churn&) const = default;
};

struct SweptRank {
  int rank = 0;
  double score = 0;   // On the validation part, the mean over the restarts.
  double margin = 0;  // Half the 95% interval, paired over users, of the difference from the best score.
  double trainLoss = 0;
  double heldOutLoss = 0;
  double agreement = 0;    // factorAgreement(), the mean over pairs of restarts.
  double liveFactors = 0;  // Those that are not all zero, the mean over the restarts.

  Settings settings = {};      // As resolved for the restarts,
  Settings lossSettings = {};  // and for the fit whose losses are given.
  // Each scored user's part of the score. Later ranks' margins need it, so it is kept until the sweep ends.
  std::vector<double> byUser = {};

  bool operator==(const SweptRank&) const = default;
};

// AS-NMF at doubling ranks, within the training part of one split.
struct RankSweep {
  FitRequest request;  // With a rank of 0.
  Measure measure;     // Of the scores.
  int itemRate = 0;    // The percentage of the items that the losses were fitted on.
  int restarts = 0;
  int plannedRanks = 0;
  std::vector<SweptRank> ranks;  // Ascending and never empty; fewer than planned while under way or stopped.

  bool operator==(const RankSweep&) const = default;
};

FitRequest sweepRequest(const Study& study, std::uint64_t contentHash);

// All that was measured about one dataset's stability and rank. Read it through the functions, which return
// null for what was never measured or no longer fits the study or the data.
struct StabilityResults {
  std::map<CellKey, ItemHoldout> itemHoldouts;
  std::map<CellKey, Churn> churn;
  std::optional<RankSweep> rankSweep;

  const ItemHoldout* currentHoldout(const Study& study, std::uint64_t contentHash, const CellKey& key) const;
  // It holds every K of the study.
  const Churn* currentChurn(const Study& study, std::uint64_t contentHash, const CellKey& key) const;
  const RankSweep* currentSweep(const Study& study, std::uint64_t contentHash) const;

  // Takes those of `other` that fit the study and are missing here.
  void adopt(const StabilityResults& other, const Study& study, std::uint64_t contentHash);

  bool operator==(const StabilityResults&) const = default;
};

// What `asnmf stability` was asked for.
struct MeasurementPlan {
  QStringList names;
  int largestRank = 0;
};

// Called by a measurement after each result that it has stored: from any thread, but one at a time.
using OnMeasured = std::function<void()>;

// As stored in a study. stabilityFromJson throws Error.
QJsonObject toJson(const StabilityResults& results);
StabilityResults stabilityFromJson(const QJsonObject& saved);

}  // namespace asnmf
