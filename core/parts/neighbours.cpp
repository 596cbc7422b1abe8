#include "core/parts/neighbours.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/memory.h"
#include "core/base/random.h"
#include "core/kernels/decompositions.h"
#include "core/kernels/dense.h"
#include "core/kernels/eigen_view.h"
#include "core/kernels/parallel.h"
#include "core/parts/factoriser.h"

namespace asnmf {
namespace {

// One row, of X / unit.
Matrix featureMeans(const DataMatrix& data, double unit) {
  std::vector<double> sums(data.featureCount());
  std::vector<Index> known(data.featureCount(), data.sampleCount());
  for (std::int64_t entry = 0; entry < data.values.entries(); ++entry)
    sums[data.values.indices[entry]] += data.values.values[entry];
  for (const Index feature : data.missing.indices) --known[feature];
  Matrix means(1, data.featureCount());
  for (Index feature = 0; feature < means.columns(); ++feature)
    means(0, feature) = static_cast<float>(sums[feature] / unit / std::max(1, known[feature]));
  return means;
}

SparseMatrix filledRows(const DataMatrix& data, const Matrix& means, double unit) {
  SparseMatrix rows = SparseMatrix::withoutEntries(0, data.featureCount());
  for (Index sample = 0; sample < data.sampleCount(); ++sample) {
    forEachCell(data, sample, 1 / unit, [&](Index feature, float value) {
      rows.append(feature, value == kEmptyCell ? means(0, feature) : value);
    });
    rows.endRow();
  }
  return rows;
}

// (rows − means) · right, which keeps the rows sparse.
Matrix centredProduct(const SparseMatrix& rows, const Matrix& means, const Matrix& right,
                      const Progress& progress) {
  Matrix result = product(rows, right, progress);
  Eigen::RowVectorXd shift = Eigen::RowVectorXd::Zero(right.columns());
  for (Index feature = 0; feature < right.rows(); ++feature)
    shift += double{means(0, feature)} * viewOf(right).row(feature).cast<double>();
  viewOf(result).rowwise() -= shift.cast<float>();
  return result;
}

// Features × components, by subspace iteration with as many again to spare.
Matrix principalAxes(const SparseMatrix& rows, const Matrix& means, int components,
                     const Progress& progress) {
  constexpr int kRounds = 6;
  constexpr float kNegligible = 1e-7F;
  const SparseMatrix columns = rows.transposed();
  Random random(purpose("pca"));
  Matrix axes(rows.columns, components + std::max(10, components));
  for (Index row = 0; row < axes.rows(); ++row)
    std::generate_n(axes.row(row), axes.columns(),
                    [&] { return static_cast<float>(random.uniform() - 0.5); });
  for (int round = 0; round < kRounds; ++round) {
    Matrix scores = centredProduct(rows, means, axes, progress);
    orthonormalise(scores, indicesBelow(scores.rows()), kNegligible, progress);
    // Their columns sum to 0, so the means drop out of this product.
    viewOf(scores).rowwise() -= viewOf(scores).colwise().mean().eval();
    axes = product(columns, scores, progress);
    orthonormalise(axes, indicesBelow(axes.rows()), kNegligible, progress);
  }
  return columnsOf(axes, 0, components);
}

// With both centred, the nearest x to t has the least ‖x‖² − 2 x·t.
std::vector<Index> nearestByFeatures(const SparseMatrix& known, const SparseMatrix& asked,
                                     const Matrix& means, const Progress& progress) {
  // A tree spares most comparisons only in few dimensions.
  constexpr Index kFewFeatures = 16;
  if (known.columns <= kFewFeatures) {
    Matrix identity(known.columns, known.columns);
    viewOf(identity).setIdentity();
    return nearestRows(product(known, identity, progress), indicesBelow(known.rows()),
                       product(asked, identity, progress), progress);
  }
  Eigen::VectorXd squares = Eigen::VectorXd::Zero(known.rows());
  for (Index sample = 0; sample < known.rows(); ++sample) {
    const SparseRow row = known.row(sample);
    for (Index entry = 0; entry < row.size(); ++entry)
      squares[sample] += row.values[entry] * (row.values[entry] - 2.0 * means(0, row.indices[entry]));
  }
  std::vector<Index> nearest(asked.rows());
  constexpr Index kBlock = 32;
  for (Index first = 0; first < asked.rows(); first += kBlock) {
    const Index end = std::min(first + kBlock, asked.rows());
    Matrix block(asked.columns, end - first);
    viewOf(block).colwise() = -viewOf(means).row(0).transpose();
    for (Index sample = first; sample < end; ++sample) {
      const SparseRow row = asked.row(sample);
      for (Index entry = 0; entry < row.size(); ++entry)
        block(row.indices[entry], sample - first) += row.values[entry];
    }
    const Matrix products = product(known, block, progress);
    for (Index sample = first; sample < end; ++sample)
      (squares - 2 * viewOf(products).col(sample - first).cast<double>()).minCoeff(&nearest[sample]);
  }
  return nearest;
}

// A k-d tree. The middle row of a range divides it along the column in which it is widest.
class RowTree {
 public:
  RowTree(const Matrix& points, std::span<const Index> listed)
      : points_(points), rows_(listed.begin(), listed.end()), dividing_(points.rows()) {
    divide(rows_);
  }

  Index nearestTo(const Matrix& asked, Index row) const {
    Found found{std::numeric_limits<float>::infinity(), -1};
    search(rows_, asked, row, found);
    return found.second;
  }

 private:
  static constexpr std::size_t kLeafRows = 32;
  using Found = std::pair<float, Index>;  // The squared distance, and the row.

  void divide(std::span<Index> rows) {
    if (rows.size() <= kLeafRows) return;
    Eigen::RowVectorXf low = viewOf(points_).row(rows.front());
    Eigen::RowVectorXf high = low;
    for (const Index row : rows) {
      low = low.cwiseMin(viewOf(points_).row(row));
      high = high.cwiseMax(viewOf(points_).row(row));
    }
    int column = 0;
    (high - low).maxCoeff(&column);
    const std::size_t middle = rows.size() / 2;
    std::ranges::nth_element(rows, rows.begin() + middle, {},
                             [&](Index row) { return points_(row, column); });
    dividing_[rows[middle]] = column;
    divide(rows.first(middle));
    divide(rows.subspan(middle + 1));
  }

  void search(std::span<const Index> rows, const Matrix& asked, Index row, Found& found) const {
    const std::size_t middle = rows.size() / 2;
    for (const Index other : rows.size() <= kLeafRows ? rows : rows.subspan(middle, 1)) {
      const float distance = (viewOf(points_).row(other) - viewOf(asked).row(row)).squaredNorm();
      if (&points_ != &asked || other != row) found = std::min(found, Found(distance, other));
    }
    if (rows.size() <= kLeafRows) return;
    const int column = dividing_[rows[middle]];
    const float gap = asked(row, column) - points_(rows[middle], column);
    search(gap < 0 ? rows.first(middle) : rows.subspan(middle + 1), asked, row, found);
    if (gap * gap <= found.first)
      search(gap < 0 ? rows.subspan(middle + 1) : rows.first(middle), asked, row, found);
  }

  const Matrix& points_;
  std::vector<Index> rows_;
  std::vector<int> dividing_;  // The column, by row.
};

}  // namespace

std::vector<Index> nearestRows(const Matrix& known, std::span<const Index> listed, const Matrix& asked,
                               const Progress& progress) {
  const RowTree tree(known, listed);
  std::vector<Index> nearest(asked.rows());
  forEachIndex(asked.rows(), 16, progress, [&](Index row) { nearest[row] = tree.nearestTo(asked, row); });
  return nearest;
}

Matrix reconstructionPoints(const PartsFit& fit, Matrix weights, const Progress& progress) {
  Eigenbasis basis = eigenbasisOf(gramMatrix(fit.parts, indicesBelow(fit.parts.rows()), progress));
  viewOf(basis.values) = viewOf(basis.values).cwiseSqrt();
  scaleColumns(basis.vectors, basis.values);
  // So that no square overflows or vanishes.
  viewOf(weights) /= std::max(viewOf(fit.weights).maxCoeff(), std::numeric_limits<float>::min());
  multiplyRows(weights, indicesBelow(weights.rows()), basis.vectors, progress);
  return weights;
}

Baselines nearestByBaselines(const DataMatrix& training, const DataMatrix& test, int components,
                             const Progress& progress) {
  // The cells are held as they came and filled, and the training cells transposed too. The axes have spares.
  const double bytes = 8 * (3 * listedCells(training) + 2 * listedCells(test)) +
                       4.0 * sizeof(float) * components * (training.featureCount() + training.sampleCount());
  requireUsableMemory("Labelling by PCA and by the raw features", bytes);
  const MemoryReservation reserved(bytes, progress);
  const double unit = unitOfValues(training.values);
  const Matrix means = featureMeans(training, unit);
  const SparseMatrix known = filledRows(training, means, unit);
  const SparseMatrix asked = filledRows(test, means, unit);
  const Matrix axes = principalAxes(known, means, components, progress);
  Baselines nearest;
  nearest.byPca = nearestRows(product(known, axes, progress), indicesBelow(known.rows()),
                              product(asked, axes, progress), progress);
  nearest.byFeatures = nearestByFeatures(known, asked, means, progress);
  return nearest;
}

}  // namespace asnmf
