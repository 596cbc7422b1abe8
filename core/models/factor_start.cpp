#include "core/models/factor_start.h"

#include <cmath>
#include <numeric>

#include "core/base/random.h"
#include "core/kernels/decompositions.h"
#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

std::vector<double> squaredColumnLengths(const Matrix& factors, const Progress& progress) {
  return columnSquares(factors, std::vector<float>(factors.rows(), 1), progress);
}

// Weights the users' and the items' parts of the rotation's objective equally.
float inverseSquaredNorm(const Matrix& factors, const Progress& progress) {
  const std::vector<double> squares = squaredColumnLengths(factors, progress);
  return static_cast<float>(1 / std::max(1e-30, std::accumulate(squares.begin(), squares.end(), 0.0)));
}

}  // namespace

Matrix anchoredUsers(const TrainingData& data, int rank, std::uint64_t key, double length,
                     const Progress& progress) {
  Matrix anchors = randomRows(data.byItem, data.itemKeys, rank, key, 1e-7, 1, progress);
  // Shares of all pairs, rather than counts, keep the squares within float32.
  const auto pairs = static_cast<float>(data.byItem.entries());
  for (const Index item : occupiedRows(data.byItem)) {
    progress.check();
    const float share = static_cast<float>(data.byItem.row(item).size()) / pairs;
    for (float& weight : std::span(anchors.row(item), rank)) weight = share / (weight * weight);
  }
  Matrix users = product(data.byUser, anchors, progress);
  const std::vector<double> squares = squaredColumnLengths(users, progress);
  Matrix scales(1, rank);
  for (int k = 0; k < rank; ++k) {
    if (squares[k] > 0) scales(0, k) = static_cast<float>(length / std::sqrt(squares[k]));
  }
  scaleColumns(users, scales, progress);
  return users;
}

Matrix audiencesOfItems(const TrainingData& data, int rank, std::uint64_t key, const Progress& progress) {
  // The smallest of exponential draws at these rates are a sample in proportion to them.
  std::vector<std::pair<double, Index>> draws;

  for (const Index item : occupiedRows(data.byItem)) {
    draws.emplace_back(
        -std::log1p(-Random(keyOf(key, data.itemKeys[item])).uniform()) / data.byItem.row(item).size(), item);
  }
  std::ranges::sort(draws);
  Matrix users(data.users(), rank);
  for (int k = 0; k < std::min<std::ptrdiff_t>(rank, std::ssize(draws)); ++k) {
    progress.check();
    const SparseRow audience = data.byItem.row(draws[k].second);
    for (const Index user : audience.indices)
      users(user, k) = static_cast<float>(1 / std::sqrt(audience.size()));
  }
  return users;
}

void raiseToFloor(Matrix& factors, std::span<const Index> rows, float floor, const Progress& progress) {
  forEachIndex(rows.size(), 1024, progress, [&](std::size_t position) {
    for (float& value : std::span(factors.row(rows[position]), factors.columns()))
      value = std::max(value, floor);
  });
}

void makeNonNegative(const TrainingData& data, Matrix& users, Matrix& items, const Matrix& guide, float floor,
                     const Progress& progress) {
  // More rounds fit a little better, and depend more on accidents of the data.
  constexpr int kRounds = 10;
  const std::vector<Index> userRows = occupiedRows(data.byUser);
  const std::vector<Index> itemRows = occupiedRows(data.byItem);
  const float ofUsers = inverseSquaredNorm(users, progress);
  const float ofItems = inverseSquaredNorm(items, progress);
  Matrix rotation = nearestOrthogonal(crossProduct(users, guide, userRows, progress));
  // Each round solves a Procrustes problem: the rotation that best matches the rotated factors' absolute
  // values.
  for (int round = 0; round < kRounds; ++round) {
    Matrix cross = crossWithMagnitudes(users, rotation, userRows, progress);
    const Matrix itemCross = crossWithMagnitudes(items, rotation, itemRows, progress);
    for (int j = 0; j < cross.rows(); ++j) {
      for (int k = 0; k < cross.columns(); ++k)
        cross(j, k) = ofUsers * cross(j, k) + ofItems * itemCross(j, k);
    }
    rotation = nearestOrthogonal(cross);
  }
  for (const auto& [factors, rows] : {std::pair{&users, &userRows}, {&items, &itemRows}}) {
    multiplyRows(*factors, *rows, rotation, progress);
    raiseToFloor(*factors, *rows, floor, progress);
  }
}

}  // namespace asnmf
