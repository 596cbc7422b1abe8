#include "core/models/factorisation.h"

#include <cmath>
#include <numeric>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/kernels/exact_solver.h"
#include "core/kernels/parallel.h"
#include "core/kernels/scoring.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

constexpr std::size_t kRowsATask = 64;
constexpr int kGradientSteps = 2;

}  // namespace

Objective objectiveOf(const Settings& settings) {
  return {settings["weight"].toDouble(), settings["lambda"].toDouble()};
}

Factorisation::Factorisation(const TrainingData& data, int rank, std::uint64_t key, Objective objective,
                             Solver solver, const Progress& progress)
    : objective_(objective),
      solver_(solver),
      users_{data.byUser, occupiedRows(data.byUser), {}},
      items_{data.byItem, occupiedRows(data.byItem), {}} {
  // Entries of this size make every score about the best constant.
  const Shape shape = Shape::of(data);
  const double total = std::accumulate(data.byUser.values.begin(), data.byUser.values.end(), 0.0);
  const double weights = shape.pairs + objective.weight * (shape.users * shape.items - shape.pairs);
  const double size = std::sqrt(total / weights / rank);
  const double low = solver == Solver::ConjugateGradient && data.task == Task::Ranking ? -2 * size : 0;
  users_.factors = randomRows(data.byUser, data.userKeys, rank, keyOf(key, purpose("user start")), low,
                              2 * size, progress);
  items_.factors = low < 0 ? Matrix(data.items(), rank)
                           : randomRows(data.byItem, data.itemKeys, rank, keyOf(key, purpose("item start")),
                                        low, 2 * size, progress);
}

void Factorisation::iterate(const Progress& progress) {
  move(items_, users_, progress);
  move(users_, items_, progress);
}

void Factorisation::move(Side& moving, Side& fixed, const Progress& progress) {
  Matrix gram = gramMatrix(fixed.factors, fixed.inUse, progress);
  if (solver_ == Solver::ConjugateGradient) {
    // Turning both factors alike changes no score and no length. In this basis the Gram matrix is diagonal,
    // which makes its products and a good preconditioner all but free.
    Eigenbasis basis = eigenbasisOf(gram, progress);
    multiplyRows(fixed.factors, fixed.inUse, basis.vectors, progress);
    multiplyRows(moving.factors, moving.inUse, basis.vectors, progress);
    gram = std::move(basis.values);
  }
  const HalfStep step{moving.entries, fixed.factors, static_cast<Index>(fixed.inUse.size()), objective_,
                      moving.factors};
  forEachChunk(moving.inUse.size(), kRowsATask, progress, [&](std::size_t first, std::size_t end) {
    const std::span rows(&moving.inUse[first], end - first);
    switch (solver_) {
      case Solver::ConjugateGradient:
        return simd::conjugateGradient(step, rows, gram, kGradientSteps, 0);
      case Solver::CoordinateDescent:
        return simd::coordinateDescent(step, rows, gram);
      case Solver::Multiplicative:
        return simd::multiplicativeUpdate(step, rows, gram);
    }
  });
}

double Factorisation::objective(const Progress& progress) const {
  const int rank = users().columns();
  const double weight = objective_.weight;
  // Every pair is first counted as unobserved, through the Gram matrices; observed ones are then corrected.
  const Matrix userGram = gramMatrix(users(), users_.inUse, progress);
  const Matrix itemGram = gramMatrix(items(), items_.inUse, progress);
  double total = 0;
  for (int j = 0; j < rank; ++j) {
    for (int k = 0; k < rank; ++k) total += weight * userGram(j, k) * itemGram(j, k);
  }

  std::vector<double> observed(users_.inUse.size());
  forEachChunk(observed.size(), kRowsATask, progress, [&](std::size_t first, std::size_t end) {
    std::vector<float> scores;
    for (std::size_t position = first; position < end; ++position) {
      const SparseRow row = users_.entries.row(users_.inUse[position]);
      scores.resize(row.size());
      scoreItems(users(), users_.inUse[position], items(), row.indices, scores);
      for (Index j = 0; j < row.size(); ++j) {
        const double score = scores[j];
        observed[position] += (row.values[j] - score) * (row.values[j] - score) - weight * score * score;
      }
    }
  });
  total = std::accumulate(observed.begin(), observed.end(), total);

  for (const auto& [side, other] : {std::pair{&users_, &items_}, {&items_, &users_}}) {
    progress.check();
    for (const Index row : side->inUse) {
      double square = 0;
      for (const double value : std::span(side->factors.row(row), rank)) square += value * value;
      total +=
          square * objective_.ridge(side->entries.row(row).size(), static_cast<Index>(other->inUse.size()));
    }
  }
  return total;
}

double Factorisation::workingBytes(Index users, Index items, std::int64_t pairs, int rank) {
  // Partial Gram matrices, and a copy of the fixed rows that the longest row observes.
  const auto longestRow = static_cast<Index>(std::min<std::int64_t>(std::max(users, items), pairs));
  return 20 * factorBytes(rank, 0, rank) + factorBytes(longestRow, 0, rank) +
         sizeof(Index) * (static_cast<double>(users) + items);
}

Matrix foldInRow(const Matrix& fixed, const SparseMatrix& trained, SparseRow known, Objective objective,
                 bool nonNegative) {
  const std::vector<Index> inUse = occupiedRows(trained);
  const SparseMatrix entries = trainedEntries(known, trained);
  const SparseRow x = entries.row(0);
  const Matrix gram = objective.weight > 0 ? gramMatrix(fixed, inUse) : Matrix();
  ExactSolver solver(fixed, gram, objective.weight);
  const double ridge = objective.ridge(x.size(), static_cast<Index>(inUse.size()));
  const auto solution = nonNegative ? solver.solveNonNegative(x, ridge) : solver.solve(x, ridge);
  Matrix row(1, fixed.columns());
  std::copy(solution.coefficients.begin(), solution.coefficients.end(), row.row(0));
  return row;
}

Matrix foldInRows(const Matrix& fixed, std::span<const Index> inUse, const SparseMatrix& entries,
                  Objective objective, const Progress& progress) {
  constexpr int kMostSteps = 50;
  constexpr float kTolerance = 1e-4F;
  const int rank = fixed.columns();
  const Eigenbasis basis = eigenbasisOf(gramMatrix(fixed, inUse, progress), progress);
  Matrix turned = fixed;
  multiplyRows(turned, inUse, basis.vectors, progress);

  const std::vector<Index> rows = occupiedRows(entries);
  Matrix folded(entries.rows(), rank);
  const HalfStep step{entries, turned, static_cast<Index>(inUse.size()), objective, folded};
  forEachChunk(rows.size(), kRowsATask / 4, progress, [&](std::size_t first, std::size_t end) {
    simd::conjugateGradient(step, {&rows[first], end - first}, basis.values, kMostSteps, kTolerance);
  });

  Matrix back(rank, rank);
  for (int j = 0; j < rank; ++j) {
    for (int k = 0; k < rank; ++k) back(j, k) = basis.vectors(k, j);
  }
  multiplyRows(folded, rows, back, progress);
  return folded;
}

}  // namespace asnmf
