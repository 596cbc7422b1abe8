#include "core/models/factorisation.h"

#include <cmath>
#include <numeric>

#include "core/kernels/decompositions.h"
#include "core/kernels/parallel.h"
#include "core/models/co_occurrence.h"
#include "core/models/row_solvers.h"
#include "core/models/training.h"

namespace asnmf {

SparseMatrix itemGraph(const TrainingData& data, double gamma, const Progress& progress) {
  constexpr int kNeighbours = 10;
  SparseMatrix graph;
  if (gamma == 0) return graph;
  const SparseMatrix nearest = nearestByCosine(data, 0, kNeighbours, progress);
  const SparseMatrix reverse = nearest.transposed();
  graph.columns = data.items();
  std::vector<double> degrees(data.items());
  for (Index item = 0; item < data.items(); ++item) {
    std::vector<Index> joined;
    std::ranges::set_union(nearest.row(item).indices, reverse.row(item).indices, std::back_inserter(joined));
    for (const Index other : joined) {
      graph.append(other, std::max(nearest.row(item).find(other).value_or(0),
                                   reverse.row(item).find(other).value_or(0)));
      degrees[item] += graph.values.back();
    }
    graph.endRow();
  }
  graph.scale([&](Index item, Index other) { return 1 / std::sqrt(degrees[item] * degrees[other]); });
  return graph;
}

Factorisation::Factorisation(const TrainingData& data, int rank, std::uint64_t key,
                             const FactorisationSettings& settings, const SparseMatrix& graph,
                             const Progress& progress)
    : settings_(settings),
      users_{data.byUser, occupiedRows(data.byUser)},
      items_{data.byItem, occupiedRows(data.byItem)} {
  Objective unit = settings.objective;
  unit.lambda = 1;
  for (const auto& [side, other] : {std::pair{&users_, &items_}, {&items_, &users_}}) {
    side->unitRidges.resize(side->entries.rows());
    for (const Index row : side->inUse) {
      side->unitRidges[row] = static_cast<float>(
          unit.ridge(side->entries.row(row).size(), static_cast<Index>(other->inUse.size())));
    }
  }
  if (settings.graph > 0) {
    // Item i's part of the gradient of tr(Vᵀ Λ^½ (I − γS) Λ^½ V) is λ_i (v_i − γ Σ_j S_ij √(λ_j / λ_i) v_j).
    items_.neighbours = graph;
    items_.neighbours.scale([&](Index item, Index other) {
      return settings.graph * std::sqrt(items_.unitRidges[other] / items_.unitRidges[item]);
    });
  }

  start(data, key, rank, progress);
}

void Factorisation::iterate(const Progress& progress) {
  // Rescaling would make a centred model's offsets free of charge, and an L1 penalty has another balance.
  const bool canBalance = !settings_.centre && settings_.objective.sparsity == 0;
  if (settings_.solver == Solver::CoordinateDescent && canBalance) balance(progress);
  move(items_, users_, settings_.solver, progress);
  move(users_, items_, settings_.solver, progress);
}

Matrix Factorisation::targetsOf(const Side& side, const Progress& progress) const {
  return settings_.centre ? side.mean() : product(side.neighbours, side.factors, progress);
}

// Each factor's ridge penalty for λ = 1. With a centred or a graph target t, it is Σ ridge · v·(v − t).
std::vector<double> Factorisation::unitPenalties(const Side& side, const Progress& progress) const {
  std::vector<double> penalties = columnSquares(side.factors, side.unitRidges, progress);
  const Matrix targets = targetsOf(side, progress);
  if (targets.rows() == 0) return penalties;
  for (const Index row : side.inUse) {
    const float* values = side.factors.row(row);
    const float* target = targets.row(settings_.centre ? 0 : row);
    for (std::size_t k = 0; k < penalties.size(); ++k)
      penalties[k] -= side.unitRidges[row] * values[k] * target[k];
  }
  return penalties;
}

// Lengthening a factor on one side and shortening it on the other changes no score, and the ridge is least
// when both sides have the same penalty. Row updates find that only slowly.
void Factorisation::balance(const Progress& progress) {
  const std::vector<double> ofUsers = unitPenalties(users_, progress);
  const std::vector<double> ofItems = unitPenalties(items_, progress);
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
  Objective objective = settings_.objective;
  if (solver == Solver::ConjugateGradient) {
    // Rotating both factors alike changes no score and no length. In this basis the Gram matrix is diagonal,
    // which makes its products and a good preconditioner all but free.
    Eigenbasis basis = eigenbasisOf(gram);
    multiplyRows(fixed.factors, fixed.inUse, basis.vectors, progress);
    multiplyRows(moving.factors, moving.inUse, basis.vectors, progress);
    gram = std::move(basis.values);
    objective.sparsity = 0;  // An L1 penalty would change under the rotation.
  }
  const Matrix targets = targetsOf(moving, progress);
  updateRows({moving.entries, fixed.factors, static_cast<Index>(fixed.inUse.size()), objective,
              moving.factors, targets.rows() > 0 ? &targets : nullptr},
             moving.inUse, gram, solver, progress);
}

double Factorisation::objective(const Progress& progress) const {
  const int rank = users().columns();
  const double weight = settings_.objective.weight;
  // Every pair is first counted as unobserved, through the Gram matrices; observed ones are then corrected.
  const Matrix userGram = gramMatrix(users(), users_.inUse, progress);
  const Matrix itemGram = gramMatrix(items(), items_.inUse, progress);
  double total = 0;
  for (int j = 0; j < rank; ++j) {
    for (int k = 0; k < rank; ++k) total += weight * userGram(j, k) * itemGram(j, k);
  }

  std::vector<double> observed(users_.inUse.size());
  forEachChunk(observed.size(), 64, progress, [&](std::size_t first, std::size_t end) {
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

  const Objective& terms = settings_.objective;
  for (const auto& [side, other] : {std::pair{&users_, &items_}, {&items_, &users_}}) {
    for (const double penalty : unitPenalties(*side, progress)) total += terms.lambda * penalty;
    for (const Index row : side->inUse) {
      const double sum = std::accumulate(side->factors.row(row), side->factors.row(row) + rank, 0.0);
      total += terms.sparsity * sum *
               terms.weightOfRow(side->entries.row(row).size(), static_cast<Index>(other->inUse.size()));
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

}  // namespace asnmf
