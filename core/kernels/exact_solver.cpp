#include "core/kernels/exact_solver.h"

#include <Eigen/Jacobi>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/kernels/blas.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/eigen_view.h"

namespace asnmf {
namespace {

// Up to this rank one dense pass over a sample's rows is quicker than forming only the needed rows of A.
constexpr int kLargestDenseRank = 128;

auto asVector(std::vector<double>& values, Eigen::Index size) {
  return Eigen::Map<Eigen::VectorXd>(values.data(), size);
}

// The first `size` rows and columns of a square matrix with `rank` rows.
auto cornerOf(std::vector<double>& square, int rank, Eigen::Index size) {
  return Eigen::Map<Eigen::MatrixXd, Eigen::Unaligned, Eigen::OuterStride<>>(square.data(), size, size, rank);
}

}  // namespace

ExactSolver::ExactSolver(const Matrix& fixed, const Matrix& gram, double weight)
    : fixed_(fixed),
      gram_(gram),
      weight_(weight),
      rank_(fixed.columns()),
      stride_(fixed.stride()),
      observedGram_(weight > 0 && rank_ <= kLargestDenseRank ? Matrix(stride_, rank_) : Matrix()),
      hessian_(static_cast<std::size_t>(rank_) * stride_),
      cholesky_(static_cast<std::size_t>(rank_) * rank_) {}

void ExactSolver::begin(SparseRow x, double ridge) {
  x_ = x;
  ridge_ = ridge;
  weights_.assign(x.values.begin(), x.values.end());
  squaredLength_ = asVector(weights_, x.size()).squaredNorm();
  b_ = linearTerm_;
  b_.resize(stride_);
  simd::addRows(fixed_.row(0), stride_, x.indices, weights_.data(), b_.data());
  formed_.assign(rank_, false);
  v_.assign(rank_, 0);
  free_.clear();
  if (observedGram_.rows() == 0) return;
  std::fill(observedGram_.row(0), observedGram_.row(stride_), 0.0F);
  for (std::size_t first = 0; first < x.indices.size(); first += simd::kCachedRows) {
    const auto some = x.indices.subspan(first, std::min(simd::kCachedRows, x.indices.size() - first));
    simd::addOuterProducts(fixed_, some, fixed_, some, observedGram_);
  }
}

const double* ExactSolver::hessianRow(Index k) {
  double* row = &hessian_[static_cast<std::size_t>(k) * stride_];
  if (formed_[k]) return row;
  formed_[k] = true;
  std::fill_n(row, stride_, 0);
  if (weight_ > 0) simd::addRows(gram_.row(0), stride_, {&k, 1}, &weight_, row);
  row[k] += ridge_;
  if (observedGram_.rows() > 0) {
    for (Index j = 0; j < k; ++j) row[j] += (1 - weight_) * observedGram_(j, k);
    for (Index j = k; j < rank_; ++j) row[j] += (1 - weight_) * observedGram_(k, j);
    return row;
  }
  listed_.resize(x_.size());
  weights_.resize(x_.size());
  std::size_t count = 0;
  for (const Index index : x_.indices) {
    listed_[count] = index;
    weights_[count] = (1 - weight_) * fixed_(index, k);
    count += fixed_(index, k) != 0 ? 1 : 0;
  }
  simd::addRows(fixed_.row(0), stride_, {listed_.data(), count}, weights_.data(), row);
  return row;
}

// Adds a coordinate to the free ones, unless its column is a combination of theirs as far as rounding can
// tell. The Gram matrices are float32, hence their larger allowance.
bool ExactSolver::release(Index k) {
  const double* row = hessianRow(k);
  const int size = static_cast<int>(free_.size());
  auto factor = cornerOf(cholesky_, rank_, size + 1);
  auto added = factor.col(size).head(size);
  for (int j = 0; j < size; ++j) added[j] = row[free_[j]];
  factor.topLeftCorner(size, size).transpose().triangularView<Eigen::Lower>().solveInPlace(added);
  const double pivot = row[k] - added.squaredNorm();
  const double inFloat = observedGram_.rows() > 0 ? row[k] - ridge_ : weight_ > 0 ? weight_ * gram_(k, k) : 0;
  if (pivot <= 1e-13 * row[k] + 5e-7 * inFloat) return false;
  factor(size, size) = std::sqrt(pivot);
  free_.push_back(k);
  return true;
}

// Holds a free coordinate at 0. Givens rotations make the factor triangular again.
void ExactSolver::bind(int position) {
  v_[free_[position]] = 0;
  free_.erase(free_.begin() + position);
  const int size = static_cast<int>(free_.size());
  auto factor = cornerOf(cholesky_, rank_, size + 1);
  for (int j = position; j < size; ++j) factor.col(j).head(j + 2) = factor.col(j + 1).head(j + 2);
  for (int j = position; j < size; ++j) {
    Eigen::JacobiRotation<double> rotation;
    rotation.makeGivens(factor(j, j), factor(j + 1, j));
    factor.middleCols(j, size - j).applyOnTheLeft(j, j + 1, rotation.adjoint());
  }
}

void ExactSolver::solveFree() {
  target_.clear();
  for (const Index k : free_) target_.push_back(b_[k]);
  const auto factor = cornerOf(cholesky_, rank_, std::ssize(free_));
  auto target = asVector(target_, std::ssize(free_));
  factor.transpose().triangularView<Eigen::Lower>().solveInPlace(target);
  factor.triangularView<Eigen::Upper>().solveInPlace(target);
}

// Moves towards the free minimiser, binding each coordinate that reaches 0, until it arrives.
void ExactSolver::descendWithinBounds() {
  while (true) {
    solveFree();
    int blocking = -1;
    double share = 1;
    for (int j = 0; j < std::ssize(free_); ++j) {
      if (target_[j] > 0) continue;
      const double value = v_[free_[j]];
      const double reach = value > 0 ? value / (value - target_[j]) : 0;
      if (reach > share) continue;
      share = reach;
      blocking = j;
    }
    for (int j = 0; j < std::ssize(free_); ++j) {
      double& value = v_[free_[j]];
      value = blocking < 0 ? target_[j] : value + share * (target_[j] - value);
    }
    if (blocking < 0) return;
    bind(blocking);
  }
}

ExactSolver::Solution ExactSolver::finish() const {
  // At a minimum vᵀAv = bᵀv.
  const double explained = std::inner_product(v_.begin(), v_.end(), b_.begin(), 0.0);
  return {v_, std::clamp(squaredLength_ - explained, 0.0, squaredLength_)};
}

ExactSolver::Solution ExactSolver::solve(SparseRow x, double ridge) {
  begin(x, ridge);
  const auto turn = blasTurn();
  for (Index k = 0; k < rank_; ++k) release(k);
  solveFree();
  for (int j = 0; j < std::ssize(free_); ++j) v_[free_[j]] = target_[j];
  return finish();
}

ExactSolver::Solution ExactSolver::solveNonNegative(SparseRow x, double ridge, const float* start) {
  begin(x, ridge);
  const auto turn = blasTurn();
  // The gradient costs rank × free, so at a high rank one serves for several coordinates.
  const std::size_t together = 1 + rank_ / 129;
  // There a guess frees hundreds too many, and binding each again costs more than it saved.
  if (start != nullptr && together == 1) {
    const float noticeable = 0.05F * *std::max_element(start, start + rank_);
    for (Index k = 0; k < rank_; ++k) {
      if (start[k] > noticeable && release(k)) v_[k] = start[k];
    }
    descendWithinBounds();
  }

  std::vector<double> descent;
  std::vector<bool> refused(rank_);
  std::vector<Index> steepest;
  bool stalled = false;
  // Every round lowers the objective or refuses a coordinate; the limit only ends a cycle made by rounding.
  for (int round = 0; round < 30 * rank_; ++round) {
    descent = b_;
    weights_.clear();
    for (const Index k : free_) weights_.push_back(-v_[k]);
    simd::addDoubleRows(hessian_.data(), stride_, free_, weights_.data(), descent.data());
    for (const Index k : free_) descent[k] = 0;
    steepest.clear();
    for (Index k = 0; k < rank_; ++k) {
      if (descent[k] > 1e-11 * std::abs(b_[k]) && !refused[k]) steepest.push_back(k);
    }
    if (steepest.empty()) break;
    const std::size_t count = std::min(stalled ? 1 : together, steepest.size());
    std::ranges::partial_sort(steepest, steepest.begin() + count, [&](Index a, Index b) {
      return std::pair(-descent[a], a) < std::pair(-descent[b], b);
    });
    steepest.resize(count);

    const std::size_t before = free_.size();
    const std::size_t released = std::ranges::count_if(steepest, [this](Index k) { return release(k); });
    if (released > 0) descendWithinBounds();
    stalled = std::ranges::all_of(steepest, [this](Index k) { return v_[k] <= 0; });
    if (stalled && count == 1) {
      refused[steepest.front()] = true;
    } else if (!stalled && free_.size() < before + released) {
      refused.assign(rank_, false);
    }
  }
  return finish();
}

}  // namespace asnmf
