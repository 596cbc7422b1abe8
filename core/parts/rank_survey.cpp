#include "core/parts/rank_survey.h"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/bounds/factor_agreement.h"
#include "core/kernels/dense.h"
#include "core/kernels/eigen_view.h"
#include "core/parts/labels.h"
#include "core/parts/parts_search.h"

namespace asnmf {
namespace {

constexpr int kResamples = 10;
constexpr int kResampledPercent = 80;
constexpr RankRange kUsualRanks{2, 20};
// A survey without a range goes on until this many ranks in a row have not been chosen.
constexpr int kRanksPastChoice = 3;

float poissonDraw(double mean, Random& random) {
  if (mean > 50)
    return static_cast<float>(std::max(0.0, std::round(mean + std::sqrt(mean) * random.normal())));
  int count = 0;
  double chance = std::exp(-mean);
  for (double rest = random.uniform() - chance; rest > 0 && chance > 0; rest -= chance)
    chance *= mean / ++count;
  return static_cast<float>(count);
}

DataMatrix resampleOf(const DataMatrix& data, bool redraws, std::uint64_t key) {
  std::vector<Index> kept = indicesBelow(data.sampleCount());
  std::ranges::sort(kept, {}, [key](Index sample) { return keyOf(key, sample); });
  if (!redraws) kept.resize(std::max<std::size_t>(1, kept.size() * kResampledPercent / 100));
  DataMatrix resample = data.samplesAt(kept);
  if (!redraws) return resample;
  Random random(key);
  std::vector<float>& values = resample.values.values;
  for (float& value : values) value = poissonDraw(value, random);
  resample.values = resample.values.filtered([&](Index, std::int64_t entry) { return values[entry] > 0; });
  return resample;
}

Matrix withUnitColumns(Matrix parts) {
  for (int k = 0; k < parts.columns(); ++k) viewOf(parts).col(k).normalize();
  return parts;
}

// Puts the columns of `parts` in the order of the centres that they match. Returns whether any moved.
bool alignWith(const Matrix& centres, Matrix& parts, const Progress& progress) {
  const Matrix cosines = crossProduct(parts, centres, indicesBelow(parts.rows()), progress);
  std::vector<std::vector<double>> gains;
  gains.reserve(cosines.rows());
  for (int k = 0; k < cosines.rows(); ++k)
    gains.emplace_back(cosines.row(k), cosines.row(k) + cosines.columns());
  const std::vector<int> order = bestMatching(gains, progress);
  viewOf(parts) = RowMajor(viewOf(parts)(Eigen::seqN(0, parts.rows()), order));
  return !std::ranges::is_sorted(order);
}

// The mean silhouette, by cosine, of the resamples' parts that match each of the reference's.
std::vector<double> stabilitiesOf(const Matrix& reference, std::vector<Matrix> fits,
                                  const Progress& progress) {
  constexpr int kMostRounds = 10;
  constexpr double kSame = 1e-4;  // A smaller distance is rounding.
  const int rank = reference.columns();
  const auto others = static_cast<double>(fits.size());
  // The reference is one of each group, so that a part of it that no resample has counts against that group.
  fits.insert(fits.begin(), reference);
  for (Matrix& fit : fits) fit = withUnitColumns(std::move(fit));
  Matrix sums = fits.front();
  for (int round = 0, moved = 1; round < kMostRounds && moved > 0; ++round) {
    const Matrix centres = withUnitColumns(sums);
    moved = round == 0 ? 1 : 0;
    sums = fits.front();
    for (Matrix& fit : std::span(fits).subspan(1)) {
      moved += alignWith(centres, fit, progress) ? 1 : 0;
      viewOf(sums) += viewOf(fit);
    }
  }

  std::vector<double> stabilities(rank);
  for (const Matrix& fit : fits) {
    const Matrix cosines = crossProduct(fit, sums, indicesBelow(fit.rows()), progress);
    for (int k = 0; k < rank; ++k) {
      const double within = std::max(0.0, 1 - (cosines(k, k) - 1) / others);
      double between = 1;
      for (int j = 0; j < rank; ++j)
        between = j == k ? between : std::min(between, 1 - cosines(k, j) / (others + 1));
      stabilities[k] += (between - within) / std::max({within, between, kSame}) / (others + 1);
    }
  }
  return stabilities;
}

// The best part of m × n cells of noise takes about (√m + √n)² times their variance off the loss. The samples
// count as they do in the search.
bool gainsMoreThanNoise(const DataMatrix& data, const PartsFit& fit, const PartsFit& before) {
  constexpr double kMargin = 1.25;
  constexpr double kExact = 1e-7;  // The share of ‖X‖² or ΣX that rounding leaves.
  if (before.error < (fit.loss == Loss::Squared ? std::sqrt(kExact) : kExact)) return false;
  const double largestTotal = largestTotalFor(data, fit.loss);
  double left = 0;
  double gain = 0;
  for (Index sample = 0; sample < data.sampleCount(); ++sample) {
    const double weight = largestTotal < totalOf(data, sample) ? largestTotal / totalOf(data, sample) : 1;
    left += weight * fit.losses[sample];
    gain += weight * (before.losses[sample] - fit.losses[sample]);
  }
  const double m = data.featureCount() - fit.rank();
  const double n = data.sampleCount() - fit.rank();
  return gain * m * n * data.knownShare() > kMargin * left * std::pow(std::sqrt(m + 1) + std::sqrt(n + 1), 2);
}

}  // namespace

double SurveyedRank::meanStability() const {
  return average(stabilities);
}

double SurveyedRank::leastStability() const {
  return stabilities.empty() ? 0 : std::ranges::min(stabilities);
}

bool SurveyedRank::isStable() const {
  return beatsNoise && meanStability() >= kStableMean && leastStability() >= kStableLeast;
}

RankRange plannedRanks(const DataMatrix& data, const SurveyOptions& options) {
  const RankRange range = options.ranks.value_or(kUsualRanks);
  return {std::min(range.first, largestRank(data)), std::min(range.last, largestRank(data))};
}

int nextRank(const DataMatrix& data, const SurveyOptions& options, const RankSurvey& known) {
  const RankRange range = plannedRanks(data, options);
  if (known.empty()) return range.first;
  const int last = options.ranks ? range.last : std::max(range.last, chosenRank(known) + kRanksPastChoice);
  return known.back().rank < std::min(last, largestRank(data)) ? known.back().rank + 1 : 0;
}

RankSurvey surveyRanks(const DataMatrix& data, const SurveyOptions& options, const Progress& progress,
                       const std::function<void(const RankSurvey&)>& deliver, RankSurvey known) {
  const RankRange range = plannedRanks(data, options);
  // Drawing counts again that are mostly 0 or 1 would be like losing half the samples.
  const bool redraws = holdsCounts(data) && Factoriser::isDense(data);
  PartsFit before;
  for (int rank = nextRank(data, options, known); rank > 0; rank = nextRank(data, options, known)) {
    progress.report(QString("Measuring the stability of rank %1").arg(rank), std::ssize(known),
                    std::max<std::int64_t>(range.last - range.first, std::ssize(known)) + 1);
    PartsFit fit;
    std::vector<Matrix> resampled(kResamples);
    // The fit on all data goes first, since it takes longest.
    forEachConcurrently(kResamples + 1, [&](int task) {
      const MemoryReservation reserved = reserveSearch(data, rank, progress);
      if (task == 0) {
        fit = searchParts(data, {rank, options.loss, options.seed}, Effort::Whole, progress);
        return;
      }
      const std::uint64_t key = keyOf(options.seed, purpose("resample"), task);
      const DataMatrix resample = resampleOf(data, redraws, key);
      resampled[task - 1] =
          searchParts(resample, {rank, options.loss, static_cast<int>(key)}, Effort::Resample, progress)
              .parts;
    });
    SurveyedRank surveyed{rank, stabilitiesOf(fit.parts, std::move(resampled), progress), fit.error};
    if (rank > 1 && before.rank() == 0)
      before = fitParts(data, {rank - 1, options.loss, options.seed}, progress);
    surveyed.beatsNoise = rank == 1 || gainsMoreThanNoise(data, fit, before);
    if (canScoreLabels(data)) surveyed.accuracy = validationAccuracy(data, fit, progress);
    before = std::move(fit);
    known.push_back(std::move(surveyed));
    if (deliver) deliver(known);
  }
  return known;
}

std::optional<int> stableRank(const RankSurvey& survey) {
  const auto found = std::find_if(survey.rbegin(), survey.rend(), std::mem_fn(&SurveyedRank::isStable));
  return found == survey.rend() ? std::nullopt : std::optional(found->rank);
}

int chosenRank(const RankSurvey& survey) {
  if (!survey.front().accuracy)
    return stableRank(survey).value_or(
        std::ranges::max_element(survey, {}, &SurveyedRank::meanStability)->rank);
  const SurveyedRank& best = *std::ranges::max_element(survey, {}, &SurveyedRank::accuracy);
  RankSurvey level = survey;
  std::erase_if(level, [&](const SurveyedRank& other) {
    return other.accuracy < best.accuracy.value_or(0) - kLevelAccuracy;
  });
  return stableRank(level).value_or(best.rank);
}

}  // namespace asnmf
