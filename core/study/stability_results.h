#pragma once

#include <functional>
#include <map>
#include <optional>

#include "core/bounds/bounds.h"
#include "core/bounds/certificate.h"
#include "core/bounds/list_churn.h"
#include "core/evaluation/metrics.h"
#include "core/study/study.h"
#include "core/tuning/rank_ladder.h"

namespace asnmf {

// What refits with one fitted item replaced by a held-out one showed.
struct Replacements {
  int trials = 0;
  double refitSpread = 0;
  double measuredBeta = 0;
};

// What a study of asnmf 1.1 or earlier holds for its empirical Bernstein bound.
struct BernsteinInputs {
  double ceiling = 0;               // The number of users times the squared top of the fitted items' scale.
  std::int64_t valuesOffScale = 0;  // Held-out values above that top. With any, there is no bound.
};

// AS-NMF fitted on some of the items, and its loss on those and the others.
struct ItemHoldout {
  static constexpr const char* kKind = "item hold-out";

  FitRequest request;
  Resolution resolution;  // On the fitted items.
  BoundInputs inputs;     // Of the fitted items; `risk` is the training loss.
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
};

// Why a hold-out that nobody asked for could not be measured. It is not saved.
struct HoldoutFailure {
  static constexpr const char* kKind = "failed hold-out";

  FitRequest request;
  QString message;
};

struct ChurnKey {
  Refit refit = {};
  int k = 0;

  auto operator<=>(const ChurnKey&) const = default;
};

// How far one cell's top lists move.
struct Churn {
  static constexpr const char* kKind = "churn";

  FitRequest request;
  Resolution resolution = {};  // Of the original fit, without its trials. Both refits hold to it.
  std::uint64_t filesKey = 0;  // For an outside model: OutsideScores::filesKey().
  std::vector<int> ks = {};
  std::map<ChurnKey, ListChurn> values = {};

  // Null where an outside model has no such refit, or its lists are shorter.
  const ListChurn* at(Refit refit, int k) const;
  bool hasUserValues() const { return !values.empty() && values.begin()->second.users > 0; }
};

// AS-NMF's validation score at doubling ranks, as far as they gain, within the training part of one split.
struct ValidationCurve {
  static constexpr const char* kKind = "rank curve";

  FitRequest request;       // With a rank of 0.
  Measure measure;          // Of the scores.
  std::vector<Rung> rungs;  // Ascending and never empty.
  int reach = 0;            // The highest rank that needs no further rung; 0 while it is under way.
};

struct SweptRank : Rung {
  // Of a fit on some of the items.
  double trainLoss = 0;
  double heldOutLoss = 0;
  Settings lossSettings = {};  // As resolved.
  // Of that fit and its restarts.
  double agreement = 0;    // factorAgreement(), the mean over the pairs.
  double liveFactors = 0;  // Those that are not all zero, the mean.

  bool operator==(const SweptRank&) const = default;
};

// The same scores up to a given rank, with each rank's loss and the agreement of its restarts.
struct RankSweep {
  static constexpr const char* kKind = "rank sweep";

  FitRequest request;  // With a rank of 0.
  Measure measure;     // Of the scores.
  int itemRate = 0;    // The percentage of the items that the losses were fitted on.
  int restarts = 0;
  int plannedRanks = 0;
  std::vector<SweptRank> ranks;  // Ascending and never empty; fewer than planned while under way or stopped.
  QString version = {};          // As in a Resolution.
  // Not up to asnmf 1.4, whose score is the mean of the restarts on a tenth of the sweep's own.
  bool isOfLadder = false;

  const SweptRank& best() const { return bestRung(ranks, measure); }
  const SweptRank& suggested() const { return lowestLikeBest(ranks, measure); }
};

// Of both.
FitRequest sweepRequest(const Study& study, DataHashes hashes);

// What a chart of the hold-outs runs along. The other of the two stays at its slider.
enum class HoldoutAxis { Rate, Rank };

// The first repeat at each of the study's rates, or at each of its ranks; a study of one rank is given some
// more around it. Here a rate is a share of the items, so it applies whatever the study's split.
std::vector<CellKey> holdoutsAlong(const Study& study, HoldoutAxis axis);
// The one that the sliders point at.
CellKey shownHoldout(const Study& study);
// Every rate, rank and repeat of the study.
std::vector<CellKey> allHoldouts(const Study& study);
// Those, and the further ranks of the chart.
std::vector<CellKey> reportedHoldouts(const Study& study);

// What `asnmf stability` was asked for.
struct MeasurementPlan {
  QStringList names;
  int largestRank = 0;
};

// Called by a measurement after each result that it has stored: from any thread, but one at a time.
using OnMeasured = std::function<void()>;

}  // namespace asnmf
