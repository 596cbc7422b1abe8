#include "core/models/bpr_fold_in.h"

#include <Eigen/Core>
#include <lbfgs.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "core/kernels/dense.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/pairwise.h"
#include "core/kernels/parallel.h"
#include "core/kernels/scoring.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

using Slopes = std::vector<double>;
using Gradient = std::function<void(std::span<const double> point, std::span<double> gradient)>;
using ConstVector = Eigen::Map<const Eigen::VectorXd>;

// The line search wants the function's values, but sums of float32 losses are noisier than the decrease near
// the minimum. So a step's change is taken as the trapezoid rule on the gradients at its ends, which gives
// the approximate Wolfe conditions of Hager and Zhang (2005).
struct LbfgsRun {
  static constexpr double kTolerance = 1e-5;

  const Gradient& gradientAt;
  // Of the latest accepted point.
  Eigen::VectorXd point = {};
  Eigen::VectorXd gradient = {};
  double value = 0;
  double firstGradientNorm = 0;

  static double evaluate(void* self, const double* x, double* g, int size, double /*step*/) {
    auto& run = *static_cast<LbfgsRun*>(self);
    run.gradientAt({x, x + size}, {g, g + size});
    if (run.point.size() == 0) {
      run.point = ConstVector(x, size);
      run.gradient = ConstVector(g, size);
      run.firstGradientNorm = run.gradient.norm();
    }
    return run.value + (run.gradient + ConstVector(g, size)).dot(ConstVector(x, size) - run.point) / 2;
  }

  // Any result but 0 ends the search.
  static int accept(void* self, const double* x, const double* g, double value, double /*pointNorm*/,
                    double gradientNorm, double /*step*/, int size, int /*iteration*/, int /*evaluations*/) {
    auto& run = *static_cast<LbfgsRun*>(self);
    run.point = ConstVector(x, size);
    run.gradient = ConstVector(g, size);
    run.value = value;
    return gradientNorm <= kTolerance * run.firstGradientNorm ? 1 : 0;
  }
};

// Minimises a smooth convex function by L-BFGS, from 0 until the gradient is 10⁻⁵ of what it was there.
// `size` is a multiple of 16, as liblbfgs's vectorised builds ask.
std::vector<double> minimiseConvex(int size, const Gradient& gradientAt) {
  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.m = 12;
  parameters.epsilon = 0;
  parameters.max_iterations = 200;
  parameters.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
  Eigen::VectorXd point = Eigen::VectorXd::Zero(size);
  LbfgsRun run{gradientAt};
  // A line search fails only where rounding is all that is left, so the last accepted point stands.
  if (lbfgs(size, point.data(), nullptr, LbfgsRun::evaluate, LbfgsRun::accept, &run, &parameters) ==
      LBFGSERR_OUTOFMEMORY)
    throw std::bad_alloc();
  return {run.point.begin(), run.point.end()};
}

Matrix rowOf(std::span<const double> point, int columns) {
  Matrix row(1, columns);
  std::copy_n(point.begin(), columns, row.row(0));
  return row;
}

// Minimises loss(scores) + decay ‖row‖² / 2, for a convex loss of the row's scores against the listed rows of
// `fixed`. `slopesAt` gives the loss's derivative by each score.
Matrix minimise(const Matrix& fixed, std::span<const Index> rows, double decay,
                const std::function<Slopes(const std::vector<float>& scores)>& slopesAt) {
  std::vector<float> scores(rows.size());
  const auto gradientAt = [&](std::span<const double> point, std::span<double> gradient) {
    scoreItems(rowOf(point, fixed.columns()), 0, fixed, rows, scores);
    const Slopes slopes = slopesAt(scores);
    std::ranges::transform(point, gradient.begin(), [&](double entry) { return decay * entry; });
    for (std::size_t first = 0; first < rows.size(); first += simd::kCachedRows) {
      simd::addRows(fixed.row(0), fixed.stride(),
                    rows.subspan(first, std::min(simd::kCachedRows, rows.size() - first)), &slopes[first],
                    gradient.data());
    }
  };
  return rowOf(minimiseConvex(fixed.stride(), gradientAt), fixed.columns());
}

// σ(a − b) is oddsOf(a) / (oddsOf(a) + oddsOf(b)), so a pair costs one division.
float oddsOf(float score) {
  return std::exp(std::clamp(score, -40.0F, 40.0F));
}

// In these two, `known` holds only entries with training data.
Matrix foldInBprUser(const TrainingData& data, const Factors& fit, SparseRow known) {
  const std::span<const Index> seen = known.indices;
  if (seen.empty()) return {1, fit.items.columns()};
  const std::vector<Index> inUse = occupiedRows(data.byItem);
  std::vector<Index> rows;
  std::set_difference(inUse.begin(), inUse.end(), seen.begin(), seen.end(), std::back_inserter(rows));
  const int unseen = static_cast<int>(rows.size());
  if (unseen == 0) return {1, fit.items.columns()};
  std::ranges::copy(seen, std::back_inserter(rows));

  const double pairs = static_cast<double>(seen.size()) * unseen;
  return minimise(fit.items, rows, numberIn(fit.settings, "decay"), [&](const std::vector<float>& scores) {
    Matrix odds(1, unseen);
    Matrix gradients(1, unseen);
    std::transform(scores.begin(), scores.begin() + unseen, odds.row(0), oddsOf);
    Slopes slopes(rows.size());
    for (std::size_t j = unseen; j < rows.size(); ++j) {
      slopes[j] =
          -simd::addPairwiseGradients(oddsOf(scores[j]), odds.row(0), odds.stride(), gradients.row(0)) /
          pairs;
    }
    for (int j = 0; j < unseen; ++j) slopes[j] = gradients(0, j) / pairs;
    return slopes;
  });
}

Matrix foldInBprItem(const TrainingData& data, const Factors& fit, SparseRow known) {
  if (known.empty()) return {1, fit.users.columns()};
  const std::vector<Index> users = occupiedRows(data.byUser);
  const std::vector<Index> items = occupiedRows(data.byItem);

  // The new item meets the unseen items of each user who has it, and the seen items of each other user.
  struct Opponents {
    Matrix odds;
    double share;  // How often an epoch draws each of these pairs.
    bool outranked;
  };
  std::vector<Opponents> opponents;
  double draws = 0;
  for (const Index user : users) {
    const bool hasItem = known.contains(user);
    const std::span<const Index> seen = data.byUser.row(user).indices;
    std::vector<Index> others(seen.begin(), seen.end());
    if (hasItem) {
      others.clear();
      std::set_difference(items.begin(), items.end(), seen.begin(), seen.end(), std::back_inserter(others));
    }
    Matrix odds(1, static_cast<int>(others.size()));
    scoreItems(fit.users, user, fit.items, others, {odds.row(0), others.size()});
    std::transform(odds.row(0), odds.row(0) + others.size(), odds.row(0), oddsOf);
    const double share =
        1 / std::max(1.0, static_cast<double>(items.size() - seen.size() + (hasItem ? 0 : 1)));
    draws += share * static_cast<double>(others.size());
    opponents.push_back({std::move(odds), share, hasItem});
  }
  if (draws == 0) return {1, fit.users.columns()};

  Matrix unused(1, data.items());
  return minimise(fit.users, users, numberIn(fit.settings, "decay"), [&](const std::vector<float>& scores) {
    Slopes slopes(users.size());
    for (std::size_t j = 0; j < users.size(); ++j) {
      const Matrix& odds = opponents[j].odds;
      const double ahead =
          simd::addPairwiseGradients(oddsOf(scores[j]), odds.row(0), odds.stride(), unused.row(0));
      slopes[j] = (opponents[j].outranked ? -ahead : odds.columns() - ahead) * opponents[j].share / draws;
    }
    return slopes;
  });
}

}  // namespace

Matrix foldInBpr(const TrainingData& data, const Factors& fit, IdKind newcomers, const SparseMatrix& known,
                 const Progress& progress) {
  const bool areUsers = newcomers == IdKind::User;
  const SparseMatrix usable = trainedEntries(known, areUsers ? data.byItem : data.byUser);
  Matrix rows(known.rows(), fit.items.columns());
  forEachIndex(known.rows(), 4, progress, [&](Index row) {
    const Matrix folded = (areUsers ? foldInBprUser : foldInBprItem)(data, fit, usable.row(row));
    std::copy_n(folded.row(0), rows.columns(), rows.row(row));
  });
  return rows;
}

}  // namespace asnmf
