#include "core/parts/parts_fit.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/dense.h"
#include "core/kernels/eigen_view.h"
#include "core/kernels/exact_solver.h"
#include "core/kernels/parallel.h"
#include "core/parts/parts_search.h"

namespace asnmf {
namespace {

Matrix leastSquaresWeights(const Matrix& parts, const DataMatrix& samples, double unit,
                           const Progress& progress) {
  const Matrix gram = gramMatrix(parts, indicesBelow(parts.rows()), progress);
  Matrix weights(samples.sampleCount(), parts.columns());
  forEachChunk(samples.sampleCount(), 8, progress, [&](Index first, Index end) {
    ExactSolver whole(parts, gram, 1);
    ExactSolver masked(parts, gram, 0);
    for (Index sample = first; sample < end; ++sample) {
      const bool isWhole = samples.missing.row(sample).empty();
      SparseMatrix known;
      for (Index feature = 0; const float cell : isWhole ? std::vector<float>() : samples.cellsOf(sample)) {
        if (!std::isnan(cell)) known.append(feature, cell);
        ++feature;
      }
      known.endRow();
      const auto solution = isWhole ? whole.solveNonNegative(samples.values.row(sample), 0)
                                    : masked.solveNonNegative(known.row(0), 0);
      std::ranges::transform(solution.coefficients, weights.row(sample),
                             [unit](double weight) { return static_cast<float>(weight / unit); });
    }
  });
  return weights;
}

}  // namespace

bool holdsCounts(const DataMatrix& data) {
  const std::vector<float>& values = data.values.values;
  const auto isWhole = [](float value) { return value == std::floor(value); };
  if (data.shape.isValid() || values.empty() || !std::ranges::all_of(values, isWhole)) return false;
  // Counts thin out towards the largest. Values on a scale, such as grey levels or ratings, do not, and two
  // values stand for yes and no.
  const auto range = std::ranges::minmax(values);
  const auto high = std::ranges::count_if(values, [&](float value) { return value > range.max / 2; });
  // Nor do counts pile up on a floor above 1, as intensities do that were clipped or counts that were scaled.
  if (range.min > 1 && std::ranges::count(values, range.min) > 10 + std::ssize(values) / 100) return false;
  return 4 * high < std::ssize(values) &&
         std::ranges::any_of(values, [&](float value) { return value > range.min && value < range.max; });
}

Loss defaultLoss(const DataMatrix& data) {
  return holdsCounts(data) ? Loss::KullbackLeibler : Loss::Squared;
}

int largestRank(const DataMatrix& data) {
  return std::min(data.featureCount(), data.sampleCount());
}

PartsFit fitParts(const DataMatrix& data, const PartsOptions& options, const Progress& progress,
                  const std::function<void(double)>& observe) {
  const MemoryReservation reserved = reserveSearch(data, options.rank, progress);
  return searchParts(data, options, Effort::Whole, progress, observe);
}

FoldedSamples foldIn(const PartsFit& fit, const DataMatrix& samples, const Progress& progress) {
  if (samples.sampleCount() == 0) return {Matrix(0, fit.rank()), {}};
  const double bytes = Factoriser::bytesFor(samples, fit.rank());
  requireUsableMemory("Weighing the new samples", bytes);
  const MemoryReservation reserved(bytes, progress);
  const Factoriser cells(samples, {}, progress);
  PartFactors factors{fit.parts, Matrix(samples.sampleCount(), fit.rank())};
  if (fit.loss == Loss::Squared) {
    factors.weights = leastSquaresWeights(fit.parts, samples, cells.unit(), progress);
  } else {
    viewOf(factors.weights).setOnes();
    factors = cells.descend(
        cells.matchedToTotals(std::move(factors), false),
        {.loss = fit.loss, .tolerance = 1e-7, .mostIterations = 1000, .movesParts = false}, progress);
  }
  std::vector<double> losses = cells.lossesOf(factors, fit.loss, progress);
  auto weights = viewOf(factors.weights);
  weights = (weights.array() > kLeastEntry).select(weights * static_cast<float>(cells.unit()), 0.0F);
  return {std::move(factors.weights), std::move(losses)};
}

}  // namespace asnmf
