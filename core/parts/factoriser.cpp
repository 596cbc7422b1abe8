#include "core/parts/factoriser.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/kernels/blas.h"
#include "core/kernels/dense.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/eigen_view.h"
#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

// A listed cell takes about this many times as long as one of a panel.
constexpr double kCostOfListedCell = 4;
// Below this share of ‖X‖², a loss that is found by subtraction has too few digits in float32.
constexpr double kNearlyExact = 1e-3;

double allCells(const DataMatrix& data) {
  return static_cast<double>(data.featureCount()) * data.sampleCount();
}

Index panelsFor(Index rows) {
  return (rows + kPanelRows - 1) / kPanelRows;
}

Matrix roomForUpdate(const Matrix& moving) {
  return {panelsFor(moving.rows()) * moving.columns(), kPanelRows};
}

SparseMatrix listedRows(const DataMatrix& data, const std::vector<double>& scales, const Progress& progress) {
  SparseMatrix rows = SparseMatrix::withoutEntries(0, data.featureCount());
  rows.indices.reserve(static_cast<std::size_t>(listedCells(data)));
  rows.values.reserve(rows.indices.capacity());
  for (Index sample = 0; sample < data.sampleCount(); ++sample) {
    progress.check();
    forEachCell(data, sample, scales[sample],
                [&](Index feature, float value) { rows.append(feature, value); });
    rows.endRow();
  }
  return rows;
}

// Sums each row, and returns the sum of all squares.
double sumRows(const CellRows& cells, Index length, std::vector<double>& totals) {
  const auto rows = static_cast<Index>(totals.size());
  double squares = 0;
  for (Index row = 0; row < cells.sparse.rows(); ++row) {
    const std::span<const float> values = cells.sparse.row(row).values;
    const auto known =
        Eigen::Map<const Eigen::ArrayXf>(values.data(), std::ssize(values)).max(0.0F).cast<double>();
    totals[row] = known.sum();
    squares += known.square().sum();
  }
  for (Index first = 0; first < rows && cells.panels.rows() > 0; first += kPanelRows) {
    using Lanes = Eigen::Array<double, kPanelRows, 1>;
    Lanes sums = Lanes::Zero();
    for (Index cell = 0; cell < length; ++cell) {
      const Lanes known = Eigen::Map<const Eigen::Array<float, kPanelRows, 1>>(
                              cells.panels.row(first / kPanelRows * length + cell))
                              .max(0.0F)
                              .cast<double>();
      sums += known;
      squares += known.square().sum();
    }
    std::copy_n(sums.data(), std::min(kPanelRows, rows - first), &totals[first]);
  }
  return squares;
}

// By sample: Σ y² over all cells, corrected for the listed ones.
std::vector<double> squaredLossesInDouble(const SparseMatrix& cells, const PartFactors& factors) {
  const auto turn = blasTurn();
  const Eigen::MatrixXd parts = viewOf(factors.parts).transpose().cast<double>();
  const Eigen::MatrixXd gram = parts * parts.transpose();
  std::vector<double> losses(cells.rows());
  for (Index sample = 0; sample < cells.rows(); ++sample) {
    const Eigen::VectorXd weights = viewOf(factors.weights).row(sample).transpose().cast<double>();
    losses[sample] = weights.dot(gram * weights);
    const SparseRow row = cells.row(sample);
    for (Index entry = 0; entry < row.size(); ++entry) {
      const double y = parts.col(row.indices[entry]).dot(weights);
      const double miss = row.values[entry] == kEmptyCell ? 0 : row.values[entry] - y;
      losses[sample] += miss * miss - y * y;
    }
  }
  return losses;
}

}  // namespace

Matrix columnSums(const Matrix& factor) {
  std::vector<double> sums(factor.stride());
  const std::vector<double> ones(factor.rows(), 1);
  simd::addRows(factor.row(0), factor.stride(), indicesBelow(factor.rows()), ones.data(), sums.data());
  Matrix row(1, factor.columns());
  for (int k = 0; k < factor.columns(); ++k) row(0, k) = std::max(static_cast<float>(sums[k]), kLeastEntry);
  return row;
}

double listedCells(const DataMatrix& data) {
  return static_cast<double>(data.values.entries() + data.missing.entries());
}

double totalOf(const DataMatrix& data, Index sample) {
  const std::span<const float> values = data.values.row(sample).values;
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double unitOfValues(const SparseMatrix& values) {
  return values.entries() == 0 ? 1 : std::exp2(std::round(std::log2(average(values.values))));
}

Factoriser::Factoriser(const DataMatrix& data, Simplification simplification, const Progress& progress)
    : unit_(unitOfValues(data.values)),
      knownShare_(data.knownShare()),
      visitedCells_(std::min(allCells(data), kCostOfListedCell * listedCells(data)) /
                    simplification.binWidth),
      sampleTotals_(data.sampleCount()),
      featureTotals_((data.featureCount() + simplification.binWidth - 1) / simplification.binWidth) {
  std::vector<double> scales(samples(), 1 / unit_);
  for (Index sample = 0; sample < samples() && std::isfinite(simplification.largestTotal); ++sample)
    scales[sample] *= std::min(1.0, simplification.largestTotal / totalOf(data, sample));
  if (isDense(data)) {
    fillPanels(data, scales, simplification.binWidth, progress);
  } else {
    bySample_.sparse = listedRows(data, scales, progress);
    byFeature_.sparse = bySample_.sparse.transposed();
  }
  squares_ = sumRows(bySample_, features(), sampleTotals_);
  sumRows(byFeature_, samples(), featureTotals_);
  total_ = std::accumulate(sampleTotals_.begin(), sampleTotals_.end(), 0.0);
}

void Factoriser::fillPanels(const DataMatrix& data, const std::vector<double>& scales, Index binWidth,
                            const Progress& progress) {
  bySample_.panels = Matrix(panelsFor(samples()) * features(), kPanelRows);
  byFeature_.panels = Matrix(panelsFor(features()) * samples(), kPanelRows);
  std::vector<Index> binOf = indicesBelow(data.featureCount());
  for (Index& bin : binOf) bin /= binWidth;
  forEachChunk(samples(), kPanelRows, progress, [&](Index first, Index end) {
    float* panel = bySample_.panels.row(first / kPanelRows * features());
    for (Index sample = first; sample < end; ++sample) {
      forEachCell(data, sample, scales[sample], [&](Index feature, float value) {
        panel[std::size_t{kPanelRows} * binOf[feature] + sample - first] += value;
      });
    }
    for (Index bin = 0; bin < features(); ++bin, panel += kPanelRows) {
      float* column = byFeature_.panels.row(bin / kPanelRows * samples() + first) + bin % kPanelRows;
      for (Index lane = 0; lane < end - first; ++lane) column[lane * kPanelRows] = panel[lane];
    }
  });
}

bool Factoriser::isDense(const DataMatrix& data) {
  return kCostOfListedCell * listedCells(data) >= allCells(data);
}

double Factoriser::bytesFor(const DataMatrix& data, int rank) {
  // A descent holds both factors three times, and its caller once more.
  const double factors =
      4.0 * sizeof(float) * (data.featureCount() + data.sampleCount()) * (rank + kPanelRows);
  return factors + (isDense(data) ? 8 * allCells(data) : 16 * listedCells(data));
}

double Factoriser::errorOf(double sum, Loss loss) const {
  return loss == Loss::Squared ? std::sqrt(std::max(sum, 0.0) / squares_) : std::max(sum, 0.0) / total_;
}

std::vector<float> Factoriser::cellsOf(Index sample) const {
  std::vector<float> cells(features());
  if (bySample_.panels.rows() > 0) {
    for (Index feature = 0; feature < features(); ++feature)
      cells[feature] = bySample_.panels(sample / kPanelRows * features() + feature, sample % kPanelRows);
  } else {
    const SparseRow row = bySample_.sparse.row(sample);
    for (Index entry = 0; entry < row.size(); ++entry) cells[row.indices[entry]] = row.values[entry];
  }
  return cells;
}

PartFactors Factoriser::matchedToTotals(PartFactors factors, bool movesParts) const {
  const auto match = [](Matrix& moving, const Matrix& fixed, const std::vector<double>& totals) {
    const Matrix sums = columnSums(fixed);
    for (Index row = 0; row < moving.rows(); ++row) {
      const std::span<float> entries(moving.row(row), moving.columns());
      const double rebuilt = std::inner_product(entries.begin(), entries.end(), sums.row(0), 0.0);
      const double scale = rebuilt > 0 ? totals[row] / rebuilt : 0;
      for (float& entry : entries) entry = static_cast<float>(entry * scale);
    }
  };
  match(factors.weights, factors.parts, sampleTotals_);
  if (movesParts) match(factors.parts, factors.weights, featureTotals_);
  return factors;
}

void Factoriser::clearIdleEntries(PartFactors& factors) const {
  const auto clear = [](Matrix& factor, const std::vector<double>& totals) {
    for (Index row = 0; row < factor.rows(); ++row)
      std::replace_if(
          factor.row(row), factor.row(row + 1),
          [&](float entry) { return entry <= kLeastEntry || totals[row] == 0; }, 0.0F);
  };
  clear(factors.parts, featureTotals_);
  clear(factors.weights, sampleTotals_);
}

void Factoriser::update(const CellRows& cells, const Matrix& fixed, Loss loss, bool rebuilds, Matrix& moving,
                        float momentum, Matrix& lastUpdate, double* losses, const Progress& progress) const {
  constexpr double kWorkOfATask = 4e6;
  const bool squared = loss == Loss::Squared;
  const Matrix summary =
      squared ? gramMatrix(fixed, indicesBelow(fixed.rows()), progress) : columnSums(fixed);
  // The sweeps may cost as much as the pull that they use.
  const double cellsOfARow = visitedCells_ / moving.rows();
  const int sweeps = static_cast<int>(std::clamp(cellsOfARow / moving.columns(), 2.0, 5.0));
  const PartStep step{cells,  fixed,  summary,  squared,    rebuilds || knownShare_ < 1 || !squared,
                      sweeps, moving, momentum, lastUpdate, losses};
  const double workOfAPanel = kPanelRows * (cellsOfARow + sweeps * fixed.stride()) * fixed.stride();
  forEachChunk(panelsFor(moving.rows()), static_cast<std::size_t>(std::ceil(kWorkOfATask / workOfAPanel)),
               progress, [&](Index first, Index end) { simd::updateParts(step, first, end); });
}

PartFactors Factoriser::descend(PartFactors trial, const DescentOptions& options,
                                const Progress& progress) const {
  constexpr int kWindow = 5;
  constexpr double kMostMomentum = 0.98;
  const bool squared = options.loss == Loss::Squared;
  const double negligible = 1e-6 * (squared ? squares_ : total_);
  // Coordinate descent takes long steps, and so bears less momentum than multiplicative updates.
  const double delay = squared ? 12 : 3;
  double run = 0;  // The steps over which the momentum has built up.
  const auto momentum = [&] { return static_cast<float>(std::min(kMostMomentum, run / (run + delay))); };
  Matrix lastParts = roomForUpdate(trial.parts);
  Matrix lastWeights = roomForUpdate(trial.weights);
  const auto moveParts = [&] {
    update(byFeature_, trial.weights, options.loss, false, trial.parts, momentum(), lastParts, nullptr,
           progress);
  };
  if (options.startsWithParts) moveParts();

  PartFactors kept{trial.parts, trial.weights, std::numeric_limits<double>::infinity()};
  Matrix measuredWeights;
  std::vector<double> losses(samples());
  std::vector<double> history;
  bool rebuilds = knownShare_ < 1 || !squared;
  for (int iteration = 0, misses = 0;; ++iteration) {
    measuredWeights = trial.weights;
    update(bySample_, trial.parts, options.loss, rebuilds, trial.weights, momentum(), lastWeights,
           losses.data(), progress);
    const double loss = std::accumulate(losses.begin(), losses.end(), rebuilds ? 0 : squares_);
    if (loss < kept.loss) {
      kept.parts = trial.parts;
      std::swap(kept.weights, measuredWeights);
      kept.loss = loss;
      misses = 0;
      if (options.observe) options.observe(errorOf(loss, options.loss));
    } else {
      run /= 2;
      ++misses;
    }
    history.push_back(kept.loss);
    const double least = options.tolerance * (std::abs(kept.loss) + negligible);
    if (iteration >= options.mostIterations ||
        (iteration >= kWindow && history[iteration - kWindow] - kept.loss <= least))
      return kept;
    if (misses == 2) {
      trial = kept;
      run = 0;
      continue;
    }
    rebuilds = rebuilds || loss < kNearlyExact * squares_;
    if (options.movesParts) moveParts();
    ++run;
  }
}

std::vector<double> Factoriser::lossesOf(const PartFactors& factors, Loss loss,
                                         const Progress& progress) const {
  std::vector<double> losses(samples());
  // The kernel measures them on its way to an update, which is dropped.
  Matrix moved = factors.weights;
  Matrix lastUpdate = roomForUpdate(moved);
  update(bySample_, factors.parts, loss, true, moved, 0, lastUpdate, losses.data(), progress);
  if (loss == Loss::Squared && bySample_.sparse.rows() > 0 &&
      std::accumulate(losses.begin(), losses.end(), 0.0) < kNearlyExact * squares_)
    losses = squaredLossesInDouble(bySample_.sparse, factors);
  for (double& value : losses) value = std::max(value, 0.0) * (loss == Loss::Squared ? unit_ * unit_ : unit_);
  return losses;
}

}  // namespace asnmf
