// The starting points of a Factorisation. They follow the data smoothly: a small change in the data makes a
// small change in them.

#include <cmath>
#include <numeric>

#include "core/base/random.h"
#include "core/kernels/decompositions.h"
#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"
#include "core/models/factorisation.h"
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

// Starts each factor as the audience of a few items, in a column of the given length. Every item gets a
// random weight with so heavy a tail that a few dominate, popular ones most often. Factors that differ from
// the outset settle sooner than near copies of each other, which magnify every accident as they part.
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

// Starts each factor as the audience of one item, of length 1. Items are drawn without replacement, popular
// ones most often. Such factors are sparse from the outset, and need no product of the size of rank³.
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

}  // namespace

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

void Factorisation::start(const TrainingData& data, std::uint64_t key, int rank, const Progress& progress) {
  // Entries of this size make every score about the best constant.
  const Shape shape = Shape::of(data);
  const double total = std::accumulate(data.byUser.values.begin(), data.byUser.values.end(), 0.0);
  const double weights = shape.pairs + settings_.objective.weight * (shape.users * shape.items - shape.pairs);
  const double size = std::sqrt(total / weights / rank);
  if (settings_.start != Start::Random)
    return startAnchored(data, keyOf(key, purpose("anchors")), rank, size, progress);

  // Ratings that lie close together get a start that does too. Where nothing is observed only the ridge
  // removes the start's noise, and it is made for noise of the ratings' own size.
  const bool ratings = data.task == Task::Ratings && total > 0;
  const double spread =
      ratings ? std::min(1.0, standardDeviation(data.byUser.values) * shape.pairs / total) : 1;
  const bool aroundZero = !settings_.isNonNegative() && data.task == Task::Ranking;
  const double high = (1 + spread) * size;
  const double low = aroundZero ? -high : (1 - spread) * size;
  // A centred ridge leaves the mean rows near where they start, and a user's offset costs their ridge over
  // the mean item's squared length. This ratio makes users' and items' offsets cost the same.
  const double scaleRatio = settings_.centre ? std::pow(shape.users / shape.items, 0.25) : 1;
  users_.factors = randomRows(data.byUser, data.userKeys, rank, keyOf(key, purpose("user start")),
                              low * scaleRatio, high * scaleRatio, progress);
  items_.factors = aroundZero
                       ? Matrix(data.items(), rank)
                       : randomRows(data.byItem, data.itemKeys, rank, keyOf(key, purpose("item start")),
                                    low / scaleRatio, high / scaleRatio, progress);
}

void Factorisation::startAnchored(const TrainingData& data, std::uint64_t key, int rank, double size,
                                  const Progress& progress) {
  // Enough to find the leading subspace.
  constexpr int kSignedIterations = 3;
  // A multiplicative update cannot leave 0.
  const auto floor = static_cast<float>(settings_.solver == Solver::Multiplicative ? size / 20 : 0);
  const double length = size * std::sqrt(Shape::of(data).users);
  items_.factors = Matrix(data.items(), rank);
  if (settings_.start == Start::Audiences) {
    users_.factors = audiencesOfItems(data, rank, key, progress);
    for (Side* side : {&users_, &items_}) raiseToFloor(side->factors, side->inUse, floor, progress);
    return;
  }

  users_.factors = anchoredUsers(data, rank, key, length, progress);
  if (!settings_.isNonNegative()) return;
  const Matrix guide = users_.factors;
  for (int number = 0; number < kSignedIterations; ++number) {
    move(items_, users_, Solver::ConjugateGradient, progress);
    move(users_, items_, Solver::ConjugateGradient, progress);
  }
  makeNonNegative(data, users_.factors, items_.factors, guide, floor, progress);
}

}  // namespace asnmf
