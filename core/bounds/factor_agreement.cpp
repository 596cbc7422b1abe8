#include "core/bounds/factor_agreement.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/kernels/dense.h"

namespace asnmf {

// The Hungarian method: each row joins the matching along a shortest augmenting path, with potentials that
// keep every reduced cost non-negative. Column `size` is where a path starts.
std::vector<int> bestMatching(const std::vector<std::vector<double>>& gains, const Progress& progress) {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  constexpr int kFree = -1;
  const int size = static_cast<int>(gains.size());
  std::vector<double> rowPotential(size);
  std::vector<double> columnPotential(size + 1);
  std::vector<int> rowOf(size + 1, kFree);
  for (int joining = 0; joining < size; ++joining) {
    progress.check();
    std::vector<double> distance(size + 1, kFar);
    std::vector<int> cameFrom(size + 1);
    std::vector<bool> reached(size + 1);
    int column = size;
    rowOf[column] = joining;
    while (rowOf[column] != kFree) {
      reached[column] = true;
      const int row = rowOf[column];
      int nearest = kFree;
      for (int other = 0; other < size; ++other) {
        if (reached[other]) continue;
        const double cost = -gains[row][other] - rowPotential[row] - columnPotential[other];
        if (cost < distance[other]) {
          distance[other] = cost;
          cameFrom[other] = column;
        }
        if (nearest == kFree || distance[other] < distance[nearest]) nearest = other;
      }
      const double step = distance[nearest];
      for (int other = 0; other <= size; ++other) {
        if (reached[other]) {
          rowPotential[rowOf[other]] += step;
          columnPotential[other] -= step;
        } else {
          distance[other] -= step;
        }
      }
      column = nearest;
    }
    for (; column != size; column = cameFrom[column]) rowOf[column] = rowOf[cameFrom[column]];
  }
  rowOf.pop_back();
  return rowOf;
}

double bestMatchingSum(const std::vector<std::vector<double>>& gains, const Progress& progress) {
  const std::vector<int> rowOf = bestMatching(gains, progress);
  double sum = 0;
  for (std::size_t column = 0; column < rowOf.size(); ++column) sum += gains[rowOf[column]][column];
  return sum;
}

int countLiveFactors(const Matrix& factors) {
  std::vector<bool> live(factors.columns());
  for (Index row = 0; row < factors.rows(); ++row) {
    for (int column = 0; column < factors.columns(); ++column) {
      if (factors(row, column) != 0) live[column] = true;
    }
  }
  return static_cast<int>(std::count(live.begin(), live.end(), true));
}

double factorAgreement(const Matrix& first, const Matrix& second, const Progress& progress) {
  const int rank = first.columns();
  Matrix both(first.rows(), 2 * rank);
  setColumns(both, 0, first);
  setColumns(both, rank, second);
  const std::vector<Index> rows = indicesBelow(both.rows());
  const Matrix products = gramMatrix(both, rows, progress);

  std::vector cosines(rank, std::vector<double>(rank));
  for (int j = 0; j < rank; ++j) {
    for (int k = 0; k < rank; ++k) {
      const double lengths = std::sqrt(static_cast<double>(products(j, j)) * products(rank + k, rank + k));
      if (lengths > 0) cosines[j][k] = std::min(1.0, products(j, rank + k) / lengths);
    }
  }
  return bestMatchingSum(cosines, progress) /
         std::max({1, countLiveFactors(first), countLiveFactors(second)});
}

}  // namespace asnmf
