#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "core/bounds/bounds.h"
#include "core/bounds/certificate.h"
#include "core/bounds/list_churn.h"
#include "core/evaluation/metrics.h"
#include "core/study/study.h"

namespace asnmf {

// What refits with one fitted item replaced by a held-out one showed.
struct Replacements {
  int trials = 0;
  double refitSpread = 0;
  double measuredBeta = 0;

  bool operator==(const Replacements&) const = default;
};

// What a study of asnmf 1.1 or earlier holds for its empirical Bernstein bound.
struct BernsteinInputs {
  double ceiling = 0;               // The number of users times the squared top of the fitted items' scale.
  std::int64_t valuesOffScale = 0;  // Held-out values above that top. With any, there is no bound.

  bool operator==(const BernsteinInputs&) const = default;
};

// AS-NMF fitted on some of the items, and its loss on those and the others.
struct ItemHoldout {
  FitRequest request;
  int rank = 0;  // These two as resolved on the fitted items.
  Settings settings;
  BoundInputs inputs;  // Of the fitted items; `risk` is the training loss.
  LossSample heldOut;
  double lossSpread = 0;

  // Study::observedValues() when it was measured. There is a certificate if that is known and no value lies
  // outside it.
  std::optional<Range> scale;
  std::int64_t valuesOffScale = 0;
  std::optional<LossCertificate> certificate;

  std::optional<Replacements> replacements;
  std::optional<BernsteinInputs> bernstein;

  Bounds bounds(double delta) const;
  // Whether it was measured for the study's scale, if that has one.
  bool hasScaleOf(const Study& study) const;
  // Null without one for the study's scale.
  const LossCertificate* certificateFor(const Study& study) const;
  std::optional<double> bernsteinCertificate(double delta) const;

  bool operator==(const ItemHoldout&) const = default;
};

// How far one cell's top lists move.
struct Churn {
  FitRequest request;
  int rank = 0;  // These two as resolved for the original fit, and held for both refits.
  Settings settings = {};
  std::uint64_t filesKey = 0;  // For an outside model: OutsideScores::filesKey().
  std::vector<int> ks = {};
  std::map<std::pair<Refit, int>, ListChurn> values = {};  // By refit and K.

  // Null where an outside model has no such refit, or its lists are shorter.
  const ListChurn* at(Refit refit, int k) const;
  bool hasUserValues() const { return !values.empty() && values.begin()->second.users > 0; }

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
  static constexpr std::size_t kMostEarlier = 150;

  // The latest of each cell.
  std::map<CellKey, ItemHoldout> itemHoldouts;
  std::map<CellKey, Churn> churn;
  std::optional<RankSweep> rankSweep;
  // Those that were displaced, the newest first, so that going back to their settings measures nothing.
  std::deque<ItemHoldout> earlierHoldouts = {};
  std::deque<Churn> earlierChurn = {};
  // Why a hold-out that nobody asked for could not be measured, by FitRequest::key(). It is not saved.
  std::map<std::uint64_t, QString> holdoutFailures = {};

  void store(const CellKey& key, ItemHoldout holdout);
  void store(const CellKey& key, Churn measured);

  const ItemHoldout* currentHoldout(const Study& study, std::uint64_t contentHash, const CellKey& key) const;
  // For dataset number `index`. It was measured at every K of the study.
  const Churn* currentChurn(const Study& study, int index, std::uint64_t contentHash,
                            const CellKey& key) const;
  const RankSweep* currentSweep(const Study& study, std::uint64_t contentHash) const;

  // Takes those of `other` that fit the study, and are missing or less complete here.
  void adopt(const StabilityResults& other, const Study& study, int index, std::uint64_t contentHash);

  bool operator==(const StabilityResults&) const = default;
};

// What `asnmf stability` was asked for.
struct MeasurementPlan {
  QStringList names;
  int largestRank = 0;
};

// Called by a measurement after each result that it has stored: from any thread, but one at a time.
using OnMeasured = std::function<void()>;

}  // namespace asnmf
