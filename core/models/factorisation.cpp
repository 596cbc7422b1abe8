#include "core/models/factorisation.h"

#include <cmath>
#include <numeric>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/kernels/exact_solver.h"
#include "core/kernels/parallel.h"
#include "core/kernels/scoring.h"
#include "core/models/factor_start.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

constexpr std::size_t kRowsATask = 64;
constexpr int kGradientSteps = 2;
// Enough to find the leading subspace.
constexpr int kSignedIterations = 3;

// Cuts the listed rows into runs of about equal work, so that long rows delay neither Stop nor a thread.
std::vector<std::span<const Index>> tasksOf(const SparseMatrix& entries, std::span<const Index> rows) {
  constexpr std::int64_t kEntriesATask = 6000;
  constexpr std::int64_t kEntriesARowCosts = 30;
  std::vector<std::span<const Index>> tasks;
  std::size_t first = 0;
  std::int64_t work = 0;
  for (std::size_t end = 1; end <= rows.size(); ++end) {
    work += entries.row(rows[end - 1]).size() + kEntriesARowCosts;
    if (work < kEntriesATask && end < rows.size()) continue;
    tasks.push_back(rows.subspan(first, end - first));
    first = end;
    work = 0;
  }
  return tasks;
}

}  // namespace

Objective objectiveOf(const Settings& settings, const TrainingData& data) {
  return {settings["weight"].toDouble(), settings["lambda"].toDouble(), settings["exponent"].toDouble(),
          Shape::of(data).density()};
}

Factorisation::Factorisation(const TrainingData& data, int rank, std::uint64_t key, const Settings& settings,
                             Solver solver, const Progress& progress)
    : objective_(objectiveOf(settings, data)),
      solver_(solver),
      users_{data.byUser, occupiedRows(data.byUser), {}},
      items_{data.byItem, occupiedRows(data.byItem), {}} {
  // Entries of this size make every score about the best constant.
  const Shape shape = Shape::of(data);
  const double total = std::accumulate(data.byUser.values.begin(), data.byUser.values.end(), 0.0);
  const double weights = shape.pairs + objective_.weight * (shape.users * shape.items - shape.pairs);
  const double size = std::sqrt(total / weights / rank);
  if (settings["start"] == "anchored") {
    users_.factors =
        anchoredUsers(data, rank, keyOf(key, purpose("anchors")), size * std::sqrt(shape.users), progress);
    items_.factors = Matrix(data.items(), rank);
    if (solver == Solver::ConjugateGradient) return;
    const Matrix guide = users_.factors;
    for (int number = 0; number < kSignedIterations; ++number) {
      move(items_, users_, Solver::ConjugateGradient, progress);
      move(users_, items_, Solver::ConjugateGradient, progress);
    }
    // A multiplicative update cannot leave 0.
    const auto floor = static_cast<float>(solver == Solver::Multiplicative ? size / 20 : 0);
    makeNonNegative(data, users_.factors, items_.factors, guide, floor, progress);
    return;
  }
  // Ratings that lie close together get a start that does too. Where nothing is observed only the ridge
  // removes the start's noise, and it is made for noise of the ratings' own size.
  const bool ratings = data.task == Task::Ratings && total > 0;
  const double spread = ratings ? std::min(1.0, standardDeviation(data.byUser.values) * weights / total) : 1;
  const bool centred = solver == Solver::ConjugateGradient && data.task == Task::Ranking;
  const double high = (1 + spread) * size;
  const double low = centred ? -high : (1 - spread) * size;
  users_.factors =
      randomRows(data.byUser, data.userKeys, rank, keyOf(key, purpose("user start")), low, high, progress);
  items_.factors = centred ? Matrix(data.items(), rank)
                           : randomRows(data.byItem, data.itemKeys, rank, keyOf(key, purpose("item start")),
                                        low, high, progress);
}

void Factorisation::iterate(const Progress& progress) {
  if (solver_ == Solver::CoordinateDescent) balance(progress);
  move(items_, users_, solver_, progress);
  move(users_, items_, solver_, progress);
}

// Lengthening a factor on one side and shortening it on the other changes no score, and the ridge is least
// when both sides pay the same. Row updates find that only slowly.
void Factorisation::balance(const Progress& progress) {
  Objective unit = objective_;
  unit.lambda = 1;
  const auto ridgesOf = [&](const Side& side, const Side& other) {
    std::vector<float> weights(side.entries.rows());
    for (const Index row : side.inUse) {
      weights[row] = static_cast<float>(
          unit.ridge(side.entries.row(row).size(), static_cast<Index>(other.inUse.size())));
    }
    return columnSquares(side.factors, weights, progress);
  };
  const std::vector<double> ofUsers = ridgesOf(users_, items_);
  const std::vector<double> ofItems = ridgesOf(items_, users_);
  Matrix forUsers(1, users().columns());
  Matrix forItems(1, users().columns());
  for (int k = 0; k < users().columns(); ++k) {
    const double ratio = ofItems[k] / ofUsers[k];
    forUsers(0, k) = std::isnormal(ratio) ? static_cast<float>(std::pow(ratio, 0.25)) : 1;
    forItems(0, k) = 1 / forUsers(0, k);
  }
  scaleColumns(users_.factors, forUsers, progress);
  scaleColumns(items_.factors, forItems, progress);
}

void Factorisation::move(Side& moving, Side& fixed, Solver solver, const Progress& progress) {
  Matrix gram = gramMatrix(fixed.factors, fixed.inUse, progress);
  if (solver == Solver::ConjugateGradient) {
    // Turning both factors alike changes no score and no length. In this basis the Gram matrix is diagonal,
    // which makes its products and a good preconditioner all but free.
    Eigenbasis basis = eigenbasisOf(gram, progress);
    multiplyRows(fixed.factors, fixed.inUse, basis.vectors, progress);
    multiplyRows(moving.factors, moving.inUse, basis.vectors, progress);
    gram = std::move(basis.values);
  }
  const HalfStep step{moving.entries, fixed.factors, static_cast<Index>(fixed.inUse.size()), objective_,
                      moving.factors};
  const auto tasks = tasksOf(moving.entries, moving.inUse);
  forEachChunk(tasks.size(), 1, progress, [&](std::size_t task, std::size_t) {
    const std::span<const Index> rows = tasks[task];
    switch (solver) {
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

  multiplyRows(folded, rows, transposed(basis.vectors), progress);
  return folded;
}

}  // namespace asnmf
