#pragma once

#include <cmath>
#include <functional>

#include "core/base/random.h"
#include "core/data/data_matrix.h"
#include "core/kernels/matrix.h"

namespace asnmf::test {

// NaN is an empty cell.
inline DataMatrix matrixOf(Index features, Index samples, const std::function<double(Index, Index)>& cellAt) {
  DataMatrix matrix;
  std::vector<float> cells(features);
  for (Index sample = 0; sample < samples; ++sample) {
    for (Index feature = 0; feature < features; ++feature)
      cells[feature] = static_cast<float>(cellAt(feature, sample));
    matrix.appendSample(cells);
    matrix.samples << QString::number(sample);
  }
  return matrix;
}

inline double poisson(double mean, Random& random) {
  int count = 0;
  while ((mean += std::log(1 - random.uniform())) > 0) ++count;
  return count;
}

// Row j always has part j % rank, and each other part by this chance.
inline Matrix plantedFactor(Index rows, int rank, double chance, Random& random) {
  Matrix factor(rows, rank);
  for (Index row = 0; row < rows; ++row) {
    for (int k = 0; k < rank; ++k) {
      if (k == row % rank || random.uniform() < chance)
        factor(row, k) = static_cast<float>(0.2 + std::pow(random.uniform(), 2));
    }
  }
  return factor;
}

inline double rebuilt(const Matrix& parts, const Matrix& weights, Index feature, Index sample) {
  double sum = 0;
  for (int k = 0; k < parts.columns(); ++k) sum += double{parts(feature, k)} * weights(sample, k);
  return sum;
}

struct Planted {
  Matrix parts;
  DataMatrix data;
};

// `observe` turns a cell's mean into its value.
inline Planted planted(Index features, Index samples, int rank, double overlap,
                       const std::function<double(double, Random&)>& observe) {
  Random random(keyOf(features, samples, rank));
  Matrix parts = plantedFactor(features, rank, overlap, random);
  const Matrix weights = plantedFactor(samples, rank, overlap, random);
  DataMatrix data = matrixOf(features, samples, [&](Index feature, Index sample) {
    return observe(rebuilt(parts, weights, feature, sample), random);
  });
  return {std::move(parts), std::move(data)};
}

inline double withNoise(double mean, Random& random) {
  return mean * (0.9 + 0.2 * random.uniform());
}

}  // namespace asnmf::test
