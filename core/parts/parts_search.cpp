#include "core/parts/parts_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/kernels/dense.h"
#include "core/kernels/eigen_view.h"
#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

// How far a descent goes. Small matrices reach the tolerance, and large ones may run out of iterations.
struct Stage {
  // A multiple of 1 / features + 1 / samples, which is about the share of the loss that a part gains on
  // noise.
  double tolerance;
  // It may take the iterations that so many multiplications pay for, or else its loss's number of them.
  double work;
  int squaredIterations;
  int klIterations;

  DescentOptions optionsFor(const Factoriser& cells, const PartsOptions& options) const {
    const double least = options.loss == Loss::Squared ? squaredIterations : klIterations;
    // Empty cells shorten every step.
    const double pace = std::pow(cells.knownShare(), 2);
    return {options.loss, pace * tolerance * (1.0 / cells.features() + 1.0 / cells.samples()),
            static_cast<int>(std::clamp(work / cells.workAt(options.rank), least, 2000.0))};
  }
};

constexpr Stage kExploring{1, 5e8, 15, 45};
constexpr Stage kSettling{0.05, 1e9, 10, 25};
constexpr Stage kFinishing{0.01, 5e9, 30, 40};

int widenedRank(int rank) {
  return rank + std::clamp(rank / 5, 2, 8);
}

Matrix uniformFactor(Index rows, int rank, Random& random) {
  Matrix factor(rows, rank);
  for (Index row = 0; row < rows; ++row)
    std::generate_n(factor.row(row), rank, [&] { return static_cast<float>(1 - random.uniform()); });
  return factor;
}

// The Gram matrix of a factor. The Kullback-Leibler loss is close to a squared loss in which each row counts
// inversely to the total that it rebuilds.
Eigen::MatrixXd overlapsOf(Matrix factor, const Matrix& other, Loss loss, const Progress& progress) {
  if (loss != Loss::Squared) {
    const Matrix sums = columnSums(other);
    for (Index index = 0; index < factor.rows(); ++index) {
      auto row = viewOf(factor).row(index);
      row /= std::sqrt(row.dot(viewOf(sums).row(0)) + kLeastEntry);
    }
  }
  const Matrix gram = gramMatrix(factor, indicesBelow(factor.rows()), progress);
  return viewOf(gram).cast<double>();
}

// The non-negative mix of a factor's other columns that comes nearest to one of them.
struct StandIn {
  Eigen::VectorXd mix;
  double squaredDistance = 0;
};

StandIn standInFor(int column, const Eigen::MatrixXd& gram) {
  constexpr int kSweeps = 20;
  Eigen::VectorXd mix = Eigen::VectorXd::Zero(gram.rows());
  Eigen::VectorXd pull = gram.col(column);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (int k = 0; k < mix.size(); ++k) {
      const double change = k == column || gram(k, k) <= 0 ? 0 : std::max(-mix[k], pull[k] / gram(k, k));
      mix[k] += change;
      if (change != 0) pull -= change * gram.col(k);
    }
  }
  const double squaredDistance = std::max(0.0, pull[column] - mix.dot(pull));
  return {std::move(mix), squaredDistance};
}

// The other parts can take over all of u vᵀ but the product of what their mixes miss of u and of v, less
// where both mixes use the same parts.
void dropLeastNeededPart(PartFactors& factors, Loss loss, const Progress& progress) {
  const Eigen::MatrixXd u = overlapsOf(factors.parts, factors.weights, loss, progress);
  const Eigen::MatrixXd v = overlapsOf(factors.weights, factors.parts, loss, progress);
  Eigen::VectorXd costs(u.rows());
  forEachIndex(u.rows(), 64, progress, [&](int k) {
    const StandIn part = standInFor(k, u);
    const StandIn weights = standInFor(k, v);
    costs[k] = part.squaredDistance * weights.squaredDistance / std::pow(1 + part.mix.dot(weights.mix), 2);
  });
  int gone = 0;
  costs.minCoeff(&gone);

  const StandIn ofPart = standInFor(gone, u);
  const StandIn ofWeights = standInFor(gone, v);
  const bool partIsNearer =
      ofPart.squaredDistance * v(gone, gone) <= ofWeights.squaredDistance * u(gone, gone);
  const Eigen::RowVectorXf mix = (partIsNearer ? ofPart : ofWeights).mix.cast<float>();
  auto heirs = viewOf(partIsNearer ? factors.weights : factors.parts);
  for (Index row = 0; row < heirs.rows(); ++row) heirs.row(row) += heirs(row, gone) * mix;
  for (Matrix* factor : {&factors.parts, &factors.weights}) {
    viewOf(*factor).col(gone) = viewOf(*factor).rightCols(1);
    *factor = columnsOf(*factor, 0, factor->columns() - 1);
  }
}

// Adds parts up to this rank: what the factors miss of the samples that they fit worst.
PartFactors widenedTo(int rank, const Factoriser& cells, const PartFactors& factors, Loss loss,
                      const Progress& progress) {
  constexpr float kFaint = 1e-3F;  // Multiplicative updates need a start above 0.
  const std::vector<double> losses = cells.lossesOf(factors, loss, progress);
  std::vector<Index> worst = indicesBelow(factors.weights.rows());
  std::ranges::stable_sort(worst, [&](Index a, Index b) { return losses[a] > losses[b]; });
  PartFactors wider{Matrix(factors.parts.rows(), rank), Matrix(factors.weights.rows(), rank)};
  setColumns(wider.parts, 0, factors.parts);
  setColumns(wider.weights, 0, factors.weights);
  for (int k = factors.parts.columns(); k < rank; ++k) {
    const Index sample = worst[(k - factors.parts.columns()) % worst.size()];
    const std::vector<float> values = cells.cellsOf(sample);
    for (Index feature = 0; feature < wider.parts.rows(); ++feature) {
      const float rebuilt = viewOf(factors.parts).row(feature).dot(viewOf(factors.weights).row(sample));
      wider.parts(feature, k) = std::max(values[feature] - rebuilt, kFaint * rebuilt);
    }
    viewOf(wider.weights).col(k).setConstant(kFaint);
    wider.weights(sample, k) = 1;
  }
  return wider;
}

// Most poor minima give one true part twice, and lack another or give two as one. Spare parts find those,
// first from random starts and then from the worst samples, and the copies are dropped.
PartFactors descendFromWider(const Factoriser& cells, const PartsOptions& options, int start,
                             const Progress& progress) {
  const int wide = widenedRank(options.rank);
  const auto narrowed = [&](PartFactors factors) {
    factors = cells.descend(std::move(factors), kExploring.optionsFor(cells, options), progress);
    while (factors.parts.columns() > options.rank) dropLeastNeededPart(factors, options.loss, progress);
    return factors;
  };
  Random random(keyOf(options.seed, purpose("parts"), start));
  PartFactors factors;
  factors.parts = uniformFactor(cells.features(), wide, random);
  factors.weights = uniformFactor(cells.samples(), wide, random);
  factors = narrowed(cells.matchedToTotals(std::move(factors)));
  const int rounds = cells.workAt(options.rank) < kExploring.work / 25 ? 2 : 0;
  for (int round = 0; round < rounds; ++round)
    factors = narrowed(widenedTo(wide, cells, factors, options.loss, progress));
  return factors;
}

// Sums of features have the same weights, so with very many features the search needs only those.
Index binWidthFor(const DataMatrix& data, int rank) {
  const Index width = data.featureCount() / std::max(512, 32 * rank);
  return width >= 3 && Factoriser::isDense(data) && data.missing.entries() == 0 ? width : 1;
}

// Scales and orders the parts as PartsFit promises, and measures them.
PartsFit finishedFit(const Factoriser& cells, PartFactors factors, Loss loss, const Progress& progress) {
  const int rank = factors.parts.columns();
  cells.clearIdleEntries(factors);
  const Eigen::ArrayXd partSums = viewOf(factors.parts).cast<double>().colwise().sum();
  const Eigen::ArrayXd amounts =
      partSums * viewOf(factors.weights).cast<double>().colwise().sum().transpose().array();
  std::vector<Index> order = indicesBelow(rank);
  std::ranges::stable_sort(order, [&](Index a, Index b) { return amounts[a] > amounts[b]; });

  PartsFit fit{loss,
               Matrix(factors.parts.rows(), rank),
               Matrix(factors.weights.rows(), rank),
               std::vector<double>(rank),
               {}};
  for (int k = 0; k < rank && amounts[order[k]] > 0; ++k) {
    const double sum = partSums[order[k]];
    viewOf(fit.parts).col(k) = (viewOf(factors.parts).col(order[k]).cast<double>() / sum).cast<float>();
    viewOf(fit.weights).col(k) =
        (viewOf(factors.weights).col(order[k]).cast<double>() * sum * cells.unit()).cast<float>();
    fit.shares[k] = amounts[order[k]] / amounts.sum();
  }
  if (!isFinite(fit.weights)) throw Error("The values are too large: a sample's total must stay below 10³⁸.");
  fit.losses = cells.lossesOf(factors, loss, progress);
  const double scale = loss == Loss::Squared ? cells.unit() * cells.unit() : cells.unit();
  fit.error = cells.errorOf(std::accumulate(fit.losses.begin(), fit.losses.end(), 0.0) / scale, loss);
  return fit;
}

}  // namespace

double largestTotalFor(const DataMatrix& data, Loss loss) {
  constexpr double kHarmless = 4;  // Times the median.
  std::vector<double> totals;
  for (Index sample = 0; sample < data.sampleCount() && loss != Loss::Squared; ++sample) {
    if (!data.values.row(sample).empty()) totals.push_back(totalOf(data, sample));
  }
  std::ranges::sort(totals);
  const bool isEven = totals.empty() || totals.back() <= kHarmless * totals[totals.size() / 2];
  return isEven ? Simplification().largestTotal : totals[totals.size() / 10];
}

MemoryReservation reserveSearch(const DataMatrix& data, int rank, const Progress& progress) {
  if (data.values.entries() == 0) throw Error("The matrix has no value above 0, so it has no parts.");
  if (rank < 1 || rank > largestRank(data))
    throw Error(QString("The rank must lie between 1 and %1, since the matrix has %2 and %3.")
                    .arg(formatCount(largestRank(data)), formatCount(data.featureCount(), "feature"),
                         formatCount(data.sampleCount(), "sample")));
  const double bytes =
      Factoriser::bytesFor(data, widenedRank(rank)) + static_cast<double>(data.values.bytes());
  requireUsableMemory("Fitting " + formatCount(rank, "part"), bytes);
  return {bytes, progress};
}

PartsFit searchParts(const DataMatrix& data, const PartsOptions& options, Effort effort,
                     const Progress& progress, const std::function<void(double)>& observe) {
  const bool isWhole = effort == Effort::Whole;
  const Simplification simplified{largestTotalFor(data, options.loss), binWidthFor(data, options.rank)};
  std::optional<Factoriser> cells(std::in_place, data, simplified, progress);
  const bool changesCells = simplified.binWidth > 1 || (isWhole && std::isfinite(simplified.largestTotal));

  const double affordable = (isWhole ? 4e6 : 1e6) / cells->workAt(options.rank);
  std::vector<PartFactors> starts(static_cast<int>(std::clamp(affordable, 1.0, isWhole ? 6.0 : 2.0)));
  forEachConcurrently(static_cast<int>(starts.size()), [&](int start) {
    starts[start] = descendFromWider(*cells, options, start, progress);
    if (changesCells || starts.size() > 1)
      starts[start] =
          cells->descend(std::move(starts[start]), kSettling.optionsFor(*cells, options), progress);
  });
  PartFactors best = std::move(*std::ranges::min_element(starts, {}, &PartFactors::loss));

  if (changesCells) {
    cells.emplace(data, isWhole ? Simplification() : Simplification{simplified.largestTotal}, progress);
    Matrix parts(data.featureCount(), options.rank);
    for (Index feature = 0; feature < parts.rows(); ++feature)
      std::copy_n(best.parts.row(feature / simplified.binWidth), options.rank, parts.row(feature));
    best.parts = std::move(parts);
    best = cells->matchedToTotals(std::move(best));
  }
  DescentOptions last = (isWhole ? kFinishing : kSettling).optionsFor(*cells, options);
  last.startsWithParts = simplified.binWidth > 1;
  last.observe = observe;
  return finishedFit(*cells, cells->descend(std::move(best), last, progress), options.loss, progress);
}

}  // namespace asnmf
