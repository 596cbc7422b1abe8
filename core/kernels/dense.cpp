#include "core/kernels/dense.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/dense_kernels.h"
#include "core/kernels/parallel.h"

namespace asnmf {

std::vector<Index> occupiedRows(const SparseMatrix& matrix) {
  std::vector<Index> rows;
  for (Index row = 0; row < matrix.rows(); ++row) {
    if (!matrix.row(row).empty()) rows.push_back(row);
  }
  return rows;
}

Matrix gramMatrix(const Matrix& factors, std::span<const Index> rows, const Progress& progress) {
  constexpr std::size_t kCachedRows = 96;
  constexpr std::size_t kMostParts = 16;
  const int rank = factors.columns();
  const std::size_t chunk = std::max(4 * kCachedRows, (rows.size() + kMostParts - 1) / kMostParts);
  std::vector<Matrix> parts((rows.size() + chunk - 1) / chunk);
  forEachChunk(rows.size(), chunk, progress, [&](std::size_t first, std::size_t end) {
    Matrix& part = parts[first / chunk] = Matrix(factors.stride(), rank);
    for (; first < end; first += kCachedRows) {
      progress.check();
      simd::addOuterProducts(factors, rows.subspan(first, std::min(kCachedRows, end - first)), part);
    }
  });

  Matrix gram(rank, rank);
  std::vector<double> sums(rank);
  for (int j = 0; j < rank; ++j) {
    std::fill(sums.begin(), sums.end(), 0);
    for (const Matrix& part : parts) {
      for (int k = j; k < rank; ++k) sums[k] += part(j, k);
    }
    for (int k = j; k < rank; ++k) gram(j, k) = gram(k, j) = static_cast<float>(sums[k]);
  }
  return gram;
}

Eigenbasis eigenbasisOf(const Matrix& gram, const Progress& progress) {
  constexpr int kMostSweeps = 30;
  // Convergence is quadratic, so a sweep that met no more than this leaves only rounding.
  constexpr float kSquaredCosineOfLastSweep = 1e-5F;
  // On the scale of a unit diagonal, rows shorter than 10⁻⁶ are rounding noise.
  constexpr float kNegligibleSquare = 1e-12F;
  const int rank = gram.rows();
  float largest = std::numeric_limits<float>::min();
  for (int k = 0; k < rank; ++k) largest = std::max(largest, gram(k, k));

  // rotated = basis · gram throughout. Once its rows are orthogonal, each is eigenvalue × eigenvector.
  Matrix rotated = columnsOf(gram, 0, rank, 1 / largest);
  Matrix basis(rank, rank);
  std::vector<float> squares(rank);
  for (int j = 0; j < rank; ++j) {
    basis(j, j) = 1;
    for (int k = 0; k < rank; ++k) squares[j] += rotated(j, k) * rotated(j, k);
  }
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    float worst = 0;
    for (int pivot = 0; pivot < rank; ++pivot) {
      progress.check();
      // Taking the longest row first saves sweeps, and sorts the eigenvalues.
      const auto longest =
          static_cast<int>(std::max_element(&squares[pivot], squares.data() + rank) - squares.data());
      if (longest != pivot) {
        std::swap(squares[pivot], squares[longest]);
        std::swap_ranges(rotated.row(pivot), rotated.row(pivot) + rank, rotated.row(longest));
        std::swap_ranges(basis.row(pivot), basis.row(pivot) + rank, basis.row(longest));
      }
      worst = std::max(
          worst, simd::orthogonaliseAgainstLater(rotated, basis, pivot, squares.data(), kNegligibleSquare));
    }
    if (worst < kSquaredCosineOfLastSweep) break;
  }

  Eigenbasis result{Matrix(rank, rank), Matrix(1, rank)};
  for (int j = 0; j < rank; ++j) {
    double value = 0;
    for (int k = 0; k < rank; ++k) {
      result.vectors(k, j) = basis(j, k);
      value += basis(j, k) * rotated(j, k);
    }
    result.values(0, j) = static_cast<float>(std::max(value, 0.0) * largest);
  }
  return result;
}

void multiplyRows(Matrix& factors, std::span<const Index> rows, const Matrix& square,
                  const Progress& progress) {
  forEachChunk(rows.size(), 192, progress, [&](std::size_t first, std::size_t end) {
    simd::multiplyRows(factors, rows.subspan(first, end - first), square);
  });
}

Matrix columnsOf(const Matrix& matrix, int first, int count, float scale) {
  Matrix part(matrix.rows(), count);
  for (Index row = 0; row < matrix.rows(); ++row) {
    const float* from = matrix.row(row) + first;
    std::transform(from, from + count, part.row(row), [scale](float value) { return value * scale; });
  }
  return part;
}

void setColumns(Matrix& whole, int first, const Matrix& part, float scale) {
  for (Index row = 0; row < whole.rows(); ++row) {
    std::transform(part.row(row), part.row(row) + part.columns(), whole.row(row) + first,
                   [scale](float value) { return value * scale; });
  }
}

bool isFinite(const Matrix& matrix) {
  return std::all_of(matrix.row(0), matrix.row(matrix.rows()),
                     [](float value) { return std::isfinite(value); });
}

}  // namespace asnmf
