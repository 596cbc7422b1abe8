#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "core/base/progress.h"
#include "core/kernels/matrix.h"

namespace asnmf {

// 0, 1, … count − 1.
std::vector<Index> indicesBelow(Index count);
// The rows that hold an entry, ascending.
std::vector<Index> occupiedRows(const SparseMatrix& matrix);
// For each index below `count`, where it is in `listed`, or −1.
std::vector<Index> positionsAmong(std::span<const Index> listed, Index count);

// In double; 0 for no values.
double average(const auto& values) {
  return values.empty() ? 0 : std::accumulate(values.begin(), values.end(), 0.0) / std::ssize(values);
}

// Σ (value − average)²
double squaredDeviations(const auto& values) {
  const double mean = average(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares;
}

// Estimated from a sample of the listed rows.
double shareOfZeros(const Matrix& factors, std::span<const Index> rows);

// Σ vᵀv over the listed rows v, in the same bits for any number of threads.
Matrix gramMatrix(const Matrix& factors, std::span<const Index> rows, const Progress& progress = {});

// Likewise Σ aᵀb, over the listed rows of two matrices of one shape.
Matrix crossProduct(const Matrix& left, const Matrix& right, std::span<const Index> rows,
                    const Progress& progress = {});

// Likewise Σ vᵀ|v · square|, with the absolute value of each entry.
Matrix crossWithMagnitudes(const Matrix& factors, const Matrix& square, std::span<const Index> rows,
                           const Progress& progress = {});

Matrix transposed(const Matrix& matrix);

// Replaces each listed row v by v · square.
void multiplyRows(Matrix& factors, std::span<const Index> rows, const Matrix& square,
                  const Progress& progress = {});

Matrix product(const SparseMatrix& left, const Matrix& right, const Progress& progress = {});

// For each column, Σ weights[row] · entry², in the same bits for any number of threads.
std::vector<double> columnSquares(const Matrix& factors, std::span<const float> weights,
                                  const Progress& progress = {});
// One row; zeros when no weight is above 0.
Matrix weightedMeanRow(const Matrix& factors, std::span<const float> weights);

// Multiplies column k by scales(0, k).
void scaleColumns(Matrix& factors, const Matrix& scales, const Progress& progress = {});

// `count` columns from `first` on, times `scale`.
Matrix columnsOf(const Matrix& matrix, int first, int count, float scale = 1);
// Writes `part` times `scale` over the columns of `whole` from `first` on.
void setColumns(Matrix& whole, int first, const Matrix& part, float scale = 1, const Progress& progress = {});

bool isFinite(const Matrix& matrix, const Progress& progress = {});

}  // namespace asnmf
