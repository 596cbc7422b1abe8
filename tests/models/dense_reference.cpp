#include "tests/models/dense_reference.h"

#include <Eigen/Cholesky>

#include <cmath>
#include <numeric>

namespace asnmf::test {
namespace {

// Unlike std::max, it keeps a NaN, so that a test cannot pass on one.
void raiseTo(double& largest, double value) {
  if (value > largest || std::isnan(value)) largest = value;
}

double sumOf(const Vector& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

Dense graphOf(const TrainingData& data, double gamma) {
  const Index count = gamma > 0 ? data.items() : 0;
  Dense graph(count, Vector(count));
  for (Index i = 0; i < count; ++i) {
    const SparseRow own = data.byItem.row(i);
    // In float, as the product has it, so that both see the same ties.
    std::vector<std::pair<float, Index>> nearest;
    for (Index j = 0; j < count; ++j) {
      const SparseRow other = data.byItem.row(j);
      const auto shared = static_cast<float>(
          std::ranges::count_if(other.indices, [&](Index user) { return own.contains(user); }));
      if (j != i && shared > 0)
        nearest.emplace_back(-shared / (std::sqrt(static_cast<float>(own.size())) *
                                        std::sqrt(static_cast<float>(other.size()))),
                             j);
    }
    std::ranges::sort(nearest);
    nearest.resize(std::min<std::size_t>(10, nearest.size()));
    for (const auto& [negated, j] : nearest) graph[i][j] = graph[j][i] = -negated;
  }
  Vector degrees;
  for (const Vector& row : graph) degrees.push_back(sumOf(row));
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j < count; ++j)
      graph[i][j] *= graph[i][j] > 0 ? gamma / std::sqrt(degrees[i] * degrees[j]) : 0;
  }
  return graph;
}

std::vector<RowProblem> rowProblems(const SparseMatrix& rows, const SparseMatrix& transposed,
                                    const Settings& settings) {
  std::vector<RowProblem> problems;
  for (Index row = 0; row < rows.rows(); ++row) {
    RowProblem& problem = problems.emplace_back(rows.row(row), transposed, settings);
    if (rows.row(row).empty()) std::ranges::fill(problem.weights, 0);
  }
  return problems;
}

}  // namespace

Dense denseOf(const Matrix& matrix) {
  return partOf(matrix, 0, 1);
}

Eigen::MatrixXd onesOf(const TrainingData& data) {
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(data.users(), data.items());
  for (Index user = 0; user < data.users(); ++user) {
    for (const Index item : data.byUser.row(user).indices) x(user, item) = 1;
  }
  return x;
}

Dense rowsOf(const Eigen::MatrixXd& matrix) {
  Dense rows;
  for (const auto& row : matrix.rowwise()) rows.emplace_back(row.begin(), row.end());
  return rows;
}

Dense partOf(const Matrix& matrix, int part, int parts, double scale) {
  const int width = matrix.columns() / parts;
  Dense dense(matrix.rows(), Vector(width));
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (int k = 0; k < width; ++k) dense[row][k] = scale * matrix(row, part * width + k);
  }
  return dense;
}

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.data(), a.data() + a.size(), b.data(), 0.0);
}

double relativeError(const Dense& actual, const Dense& expected) {
  double error = 0;
  double size = std::numeric_limits<double>::min();
  for (std::size_t row = 0; row < expected.size(); ++row) {
    for (std::size_t k = 0; k < expected[row].size(); ++k) {
      raiseTo(error, std::abs(actual.at(row).at(k) - expected[row][k]));
      raiseTo(size, std::abs(expected[row][k]));
    }
  }
  return error / size;
}

RowProblem::RowProblem(SparseRow known, const SparseMatrix& trained, const Settings& settings)
    : x(trained.rows()),
      weights(trained.rows(), settings["weight"].toDouble()),
      lambda(settings["lambda"].toDouble()),
      sparsity(settings["sparsity"].toDouble()) {
  for (Index j = 0; j < known.size(); ++j) {
    x[known.indices[j]] = known.values[j];
    weights[known.indices[j]] = 1;
  }
  for (Index a = 0; a < trained.rows(); ++a) {
    if (trained.row(a).empty()) weights[a] = 0;
  }
  const double pairs = static_cast<double>(
      std::ranges::count_if(known.indices, [&](Index a) { return !trained.row(a).empty(); }));
  const double meanPairs = static_cast<double>(trained.entries()) / trained.transposed().nonEmptyRows();
  if (pairs > 0) lambda *= std::pow(pairs / meanPairs, settings["exponent"].toDouble());
}

double RowProblem::ridge() const {
  return lambda * std::accumulate(weights.begin(), weights.end(), 0.0);
}

double RowProblem::value(const Dense& fixed, const Vector& v) const {
  double total = ridge() * (dot(v, v) - (target.empty() ? 0 : 2 * dot(v, target))) +
                 sparsity * sumOf(weights) * sumOf(v);
  for (std::size_t a = 0; a < x.size(); ++a) total += weights[a] * std::pow(x[a] - dot(fixed[a], v), 2);
  return total;
}

Vector RowProblem::pullUp(const Dense& fixed) const {
  Vector sum(fixed[0].size());
  for (std::size_t k = 0; k < target.size(); ++k) sum[k] = ridge() * target[k];
  for (std::size_t a = 0; a < x.size(); ++a) {
    for (std::size_t k = 0; x[a] != 0 && k < sum.size(); ++k) sum[k] += weights[a] * x[a] * fixed[a][k];
  }
  return sum;
}

Vector RowProblem::pushDown(const Dense& fixed, const Vector& v) const {
  Vector sum = v;
  for (const double scale = ridge(); double& entry : sum)
    entry = scale * entry + sparsity * sumOf(weights) / 2;
  for (std::size_t a = 0; a < x.size(); ++a) {
    if (weights[a] == 0) continue;
    const double weightedScore = weights[a] * dot(fixed[a], v);
    for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += weightedScore * fixed[a][k];
  }
  return sum;
}

Vector RowProblem::minimiser(const Dense& fixed, bool nonNegative) const {
  const int rank = static_cast<int>(fixed[0].size());
  const Vector up = pullUp(fixed);
  const double cost = sparsity * sumOf(weights) / 2;
  Dense hessian;
  for (int k = 0; k < rank; ++k) {
    Vector unit(rank);
    unit[k] = 1;
    hessian.push_back(pushDown(fixed, unit));
    for (double& entry : hessian.back()) entry -= cost;
  }
  Vector best(rank);
  const int all = (1 << rank) - 1;
  for (int free = nonNegative ? 1 : all; free <= all; ++free) {
    // A coordinate that is not free gets the equation v_k = 0.
    Eigen::MatrixXd left = Eigen::MatrixXd::Identity(rank, rank);
    Eigen::VectorXd right = Eigen::VectorXd::Zero(rank);
    for (int j = 0; j < rank; ++j) {
      if ((free >> j & 1) == 0) continue;
      right(j) = up[j] - cost;
      for (int k = 0; k < rank; ++k) left(j, k) = (free >> k & 1) * hessian[j][k];
    }
    const Eigen::VectorXd solved = left.ldlt().solve(right);
    const Vector v(solved.begin(), solved.end());
    if ((!nonNegative || std::ranges::min(v) >= 0) && value(fixed, v) < value(fixed, best)) best = v;
  }
  return best;
}

DenseModel::DenseModel(const TrainingData& data, const Factors& fit)
    : users(denseOf(fit.users)),
      items(denseOf(fit.items)),
      centred_(fit.settings["centre"] == kYes),
      graph_(graphOf(data, fit.settings["graph"].toDouble())),
      ofUsers_(rowProblems(data.byUser, data.byItem, fit.settings)),
      ofItems_(rowProblems(data.byItem, data.byUser, fit.settings)) {}

void DenseModel::findTargets(std::vector<RowProblem>& problems, const Dense& rows) const {
  const bool byGraph = !graph_.empty() && &rows == &items;
  if (!centred_ && !byGraph) return;
  Vector ridges;
  for (const RowProblem& problem : problems) ridges.push_back(problem.ridge());
  const double total = sumOf(ridges);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Vector& target = problems[i].target = Vector(rows[i].size());
    for (std::size_t j = 0; j < rows.size() && ridges[i] > 0; ++j) {
      const double share = centred_ ? ridges[j] / total : graph_[i][j] * std::sqrt(ridges[j] / ridges[i]);
      for (std::size_t k = 0; k < target.size(); ++k) target[k] += share * rows[j][k];
    }
  }
}

double DenseModel::objective() const {
  double total = 0;
  for (const auto& [given, rows] : {std::pair{&ofUsers_, &users}, {&ofItems_, &items}}) {
    std::vector<RowProblem> problems = *given;
    findTargets(problems, *rows);
    for (std::size_t i = 0; i < rows->size(); ++i) {
      const RowProblem& problem = problems[i];
      const Vector& row = (*rows)[i];
      const Vector target = problem.target.empty() ? Vector(row.size()) : problem.target;
      // λ‖v − mean‖², or this row's part of tr(Vᵀ Λ^½ (I − γS) Λ^½ V).
      total += problem.ridge() *
               (dot(row, row) - dot(row, target) + (centred_ ? dot(target, target) - dot(row, target) : 0));
      total += problem.sparsity * sumOf(problem.weights) * sumOf(row);
      for (std::size_t j = 0; rows == &users && j < items.size(); ++j)
        total += problem.weights[j] * std::pow(problem.x[j] - dot(row, items[j]), 2);
    }
  }
  return total;
}

double DenseModel::distanceFromStationary(bool nonNegative) const {
  double breach = 0;
  double size = 0;
  DenseModel(*this).moveEachRow([&](const RowProblem& problem, const Dense& fixed, const Vector& row) {
    const Vector up = problem.pullUp(fixed);
    const Vector down = problem.pushDown(fixed, row);
    for (std::size_t k = 0; k < row.size(); ++k) {
      // At the bound, only the part of the gradient that the entry could follow is a breach.
      const double gradient = down[k] - up[k];
      raiseTo(breach, std::abs(nonNegative ? std::min(gradient, problem.ridge() * row[k]) : gradient));
      raiseTo(size, std::abs(up[k]));
    }
  });
  return breach / size;
}

void DenseModel::multiplicativeStep() {
  moveEachRow([](const RowProblem& problem, const Dense& fixed, Vector& row) {
    const Vector up = problem.pullUp(fixed);
    const Vector down = problem.pushDown(fixed, row);
    for (std::size_t k = 0; k < row.size(); ++k) row[k] *= down[k] > 0 ? up[k] / down[k] : 1;
  });
}

void DenseModel::coordinateStep(bool nonNegative) {
  moveEachRow([nonNegative](const RowProblem& problem, const Dense& fixed, Vector& row) {
    const Vector up = problem.pullUp(fixed);
    for (std::size_t k = 0; k < row.size(); ++k) {
      double curvature = problem.ridge();
      for (std::size_t a = 0; a < fixed.size(); ++a)
        curvature += problem.weights[a] * fixed[a][k] * fixed[a][k];
      if (curvature > 0) row[k] += (up[k] - problem.pushDown(fixed, row)[k]) / curvature;
      if (nonNegative) row[k] = std::max(row[k], 0.0);
    }
  });
}

void DenseModel::moveEachRow(const std::function<void(const RowProblem&, const Dense&, Vector&)>& move) {
  findTargets(ofItems_, items);
  for (std::size_t i = 0; i < items.size(); ++i) move(ofItems_[i], users, items[i]);
  findTargets(ofUsers_, users);
  for (std::size_t a = 0; a < users.size(); ++a) move(ofUsers_[a], items, users[a]);
}

}  // namespace asnmf::test
