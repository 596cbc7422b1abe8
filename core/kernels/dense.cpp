#include "core/kernels/dense.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "core/kernels/blas.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/eigen_view.h"
#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

using simd::kCachedRows;

// For work that only reads or writes each entry once.
constexpr Index kRowsAPass = 1024;
// Up to this rank our kernels are faster. Beyond it a matrix outgrows a core's cache, and Eigen takes over.
constexpr int kLargestSmallRank = 512;

// Replaces each listed row v by v · square.
void multiplyByLarge(Matrix& factors, std::span<const Index> rows, const Matrix& square) {
  const auto turn = blasTurn();
  const RowMajor listed = viewOf(factors)(rows, Eigen::seqN(0, factors.columns()));
  const RowMajor multiplied = listed * viewOf(square);
  viewOf(factors)(rows, Eigen::seqN(0, factors.columns())) = multiplied;
}

// The upper triangle, in strips that each have one thread, for one run of the rows after another.
Matrix largeGram(const Matrix& factors, std::span<const Index> rows, const Progress& progress) {
  constexpr std::size_t kRowsAStrip = 256;
  const int rank = factors.columns();
  Matrix gram(rank, rank);
  for (std::size_t first = 0; first < rows.size(); first += kRowsAPass) {
    const auto some = rows.subspan(first, std::min<std::size_t>(kRowsAPass, rows.size() - first));
    const RowMajor listed = viewOf(factors)(some, Eigen::seqN(0, rank));
    forEachChunk(rank, kRowsAStrip, progress, [&](Index top, Index end) {
      const auto turn = blasTurn();
      viewOf(gram).block(top, top, end - top, rank - top).noalias() +=
          listed.middleCols(top, end - top).transpose() * listed.rightCols(rank - top);
    });
  }
  return gram;
}

// The rank × rank sum of what add(some rows, part) adds to `part`, over all the rows. The parts and their
// order do not depend on the number of threads.
template <class Add>
Matrix sumOverRows(const Matrix& factors, std::span<const Index> rows, const Progress& progress,
                   const Add& add) {
  constexpr std::size_t kMostParts = 16;
  const int rank = factors.columns();
  const std::size_t chunk = std::max(4 * kCachedRows, (rows.size() + kMostParts - 1) / kMostParts);
  std::vector<Matrix> parts((rows.size() + chunk - 1) / chunk);
  forEachChunk(rows.size(), chunk, progress, [&](std::size_t first, std::size_t end) {
    Matrix& part = parts[first / chunk] = Matrix(factors.stride(), rank);
    for (; first < end; first += kCachedRows) {
      progress.check();
      add(rows.subspan(first, std::min(kCachedRows, end - first)), part);
    }
  });

  Matrix total(rank, rank);
  std::vector<double> sums(rank);
  for (int j = 0; j < rank; ++j) {
    std::fill(sums.begin(), sums.end(), 0);
    for (const Matrix& part : parts) {
      for (int k = 0; k < rank; ++k) sums[k] += part(j, k);
    }
    std::copy(sums.begin(), sums.end(), total.row(j));
  }
  return total;
}

// The transpose without its zeros.
SparseMatrix sparseColumns(const Matrix& matrix) {
  SparseMatrix sparse;
  sparse.indices.resize(static_cast<std::size_t>(matrix.rows()) * matrix.columns() + 1);
  sparse.values.resize(sparse.indices.size());
  std::int64_t found = 0;
  for (int k = 0; k < matrix.columns(); ++k) {
    for (Index row = 0; row < matrix.rows(); ++row) {
      sparse.indices[found] = row;
      sparse.values[found] = matrix(row, k);
      found += matrix(row, k) != 0 ? 1 : 0;
    }
    sparse.offsets.push_back(found);
  }
  return sparse;
}

// The upper triangle, where most entries are 0: the sparse transpose times one cached panel after another.
Matrix sparseGram(const Matrix& factors, std::span<const Index> rows, const Progress& progress) {
  constexpr int kPanelColumns = 64;
  const int rank = factors.columns();
  Matrix gram(rank, rank);
  std::vector<Matrix> panels((rank + kPanelColumns - 1) / kPanelColumns);
  std::vector<SparseMatrix> transposes(panels.size());
  for (std::size_t top = 0; top < rows.size(); top += kRowsAPass) {
    const auto some = rows.subspan(top, std::min<std::size_t>(kRowsAPass, rows.size() - top));
    forEachChunk(rank, kPanelColumns, progress, [&](int first, int end) {
      Matrix& panel = panels[first / kPanelColumns] = Matrix(static_cast<Index>(some.size()), end - first);
      for (Index j = 0; j < panel.rows(); ++j)
        std::copy_n(factors.row(some[j]) + first, end - first, panel.row(j));
      transposes[first / kPanelColumns] = sparseColumns(panel);
    });
    // The longest go first.
    forEachIndex(panels.size(), 1, progress, [&](std::size_t fromEnd) {
      const auto panel = static_cast<int>(panels.size() - 1 - fromEnd);
      for (int k = 0; k < std::min(rank, (panel + 1) * kPanelColumns); ++k)
        simd::addProduct(transposes[k / kPanelColumns].row(k % kPanelColumns), panels[panel],
                         gram.row(k) + panel * kPanelColumns);
    });
  }
  return gram;
}

// A cache line of columns at a time.
void mirrorUpperTriangle(Matrix& square) {
  for (int left = 0; left < square.rows(); left += Matrix::kRowMultiple) {
    for (int j = left; j < square.rows(); ++j) {
      for (int k = left; k < std::min(left + Matrix::kRowMultiple, j); ++k) square(j, k) = square(k, j);
    }
  }
}

}  // namespace

std::vector<Index> indicesBelow(Index count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

std::vector<Index> occupiedRows(const SparseMatrix& matrix) {
  std::vector<Index> rows;
  for (Index row = 0; row < matrix.rows(); ++row) {
    if (!matrix.row(row).empty()) rows.push_back(row);
  }
  return rows;
}

std::vector<Index> positionsAmong(std::span<const Index> listed, Index count) {
  std::vector<Index> positions(count, -1);
  for (Index position = 0; const Index index : listed) positions[index] = position++;
  return positions;
}

double shareOfZeros(const Matrix& factors, std::span<const Index> rows) {
  double zeros = 0;
  double entries = 0;
  for (std::size_t position = 0; position < rows.size(); position += 1 + rows.size() / 200) {
    const float* row = factors.row(rows[position]);
    zeros += static_cast<double>(std::count(row, row + factors.columns(), 0.0F));
    entries += factors.columns();
  }
  return zeros / std::max(1.0, entries);
}

Matrix gramMatrix(const Matrix& factors, std::span<const Index> rows, const Progress& progress) {
  // At a high rank, most entries of non-negative factors are 0.
  const bool isLarge = factors.columns() > kLargestSmallRank;
  const bool isSparse = isLarge && shareOfZeros(factors, rows) > 0.6;
  const auto add = [&](std::span<const Index> some, Matrix& part) {
    simd::addOuterProducts(factors, some, factors, some, part);
  };
  Matrix gram = isSparse  ? sparseGram(factors, rows, progress)
                : isLarge ? largeGram(factors, rows, progress)
                          : sumOverRows(factors, rows, progress, add);
  mirrorUpperTriangle(gram);
  return gram;
}

Matrix crossProduct(const Matrix& left, const Matrix& right, std::span<const Index> rows,
                    const Progress& progress) {
  if (&left == &right) return gramMatrix(left, rows, progress);
  return sumOverRows(left, rows, progress, [&](std::span<const Index> some, Matrix& part) {
    simd::addOuterProducts(left, some, right, some, part);
  });
}

Matrix crossWithMagnitudes(const Matrix& factors, const Matrix& square, std::span<const Index> rows,
                           const Progress& progress) {
  const std::vector<Index> positions = indicesBelow(kCachedRows);
  return sumOverRows(factors, rows, progress, [&](std::span<const Index> some, Matrix& part) {
    Matrix magnitudes(static_cast<Index>(some.size()), factors.columns());
    simd::magnitudesOfProduct(factors, some, square, magnitudes);
    simd::addOuterProducts(factors, some, magnitudes, std::span(positions).first(some.size()), part);
  });
}

Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.columns(), matrix.rows());
  viewOf(result) = viewOf(matrix).transpose();
  return result;
}

void multiplyRows(Matrix& factors, std::span<const Index> rows, const Matrix& square,
                  const Progress& progress) {
  forEachChunk(rows.size(), 192, progress, [&](std::size_t first, std::size_t end) {
    (square.rows() > kLargestSmallRank ? multiplyByLarge : simd::multiplyRows)(
        factors, rows.subspan(first, end - first), square);
  });
}

Matrix product(const SparseMatrix& left, const Matrix& right, const Progress& progress) {
  Matrix result(left.rows(), right.columns());
  forEachIndex(left.rows(), 256, progress,
               [&](Index row) { simd::addProduct(left.row(row), right, result.row(row)); });
  return result;
}

std::vector<double> columnSquares(const Matrix& factors, std::span<const float> weights,
                                  const Progress& progress) {
  Matrix parts((factors.rows() + kRowsAPass - 1) / kRowsAPass, factors.columns());
  forEachIndex(factors.rows(), kRowsAPass, progress, [&](Index row) {
    simd::addSquares(factors.row(row), weights[row], factors.stride(), parts.row(row / kRowsAPass));
  });
  std::vector<double> sums(factors.columns());
  for (Index part = 0; part < parts.rows(); ++part) {
    for (int k = 0; k < factors.columns(); ++k) sums[k] += parts(part, k);
  }
  return sums;
}

Matrix weightedMeanRow(const Matrix& factors, std::span<const float> weights) {
  std::vector<double> sums(factors.stride());
  double total = 0;
  for (Index row = 0; row < factors.rows(); ++row) {
    const double weight = weights[row];
    if (weight > 0) simd::addRows(factors.row(0), factors.stride(), {&row, 1}, &weight, sums.data());
    total += weight;
  }
  Matrix mean(1, factors.columns());
  for (int k = 0; k < factors.columns() && total > 0; ++k) mean(0, k) = static_cast<float>(sums[k] / total);
  return mean;
}

void scaleColumns(Matrix& factors, const Matrix& scales, const Progress& progress) {
  forEachIndex(factors.rows(), kRowsAPass, progress,
               [&](Index row) { viewOf(factors).row(row).array() *= viewOf(scales).row(0).array(); });
}

Matrix columnsOf(const Matrix& matrix, int first, int count, float scale) {
  Matrix part(matrix.rows(), count);
  forEachIndex(matrix.rows(), kRowsAPass, {}, [&](Index row) {
    const float* from = matrix.row(row) + first;
    std::transform(from, from + count, part.row(row), [scale](float value) { return value * scale; });
  });
  return part;
}

void setColumns(Matrix& whole, int first, const Matrix& part, float scale, const Progress& progress) {
  forEachIndex(whole.rows(), kRowsAPass, progress, [&](Index row) {
    std::transform(part.row(row), part.row(row) + part.columns(), whole.row(row) + first,
                   [scale](float value) { return value * scale; });
  });
}

bool isFinite(const Matrix& matrix, const Progress& progress) {
  std::atomic<bool> finite = true;
  forEachChunk(matrix.rows(), kRowsAPass, progress, [&](std::size_t first, std::size_t end) {
    if (!std::all_of(matrix.row(static_cast<Index>(first)), matrix.row(static_cast<Index>(end)),
                     [](float value) { return std::isfinite(value); })) {
      finite = false;
    }
  });
  return finite;
}

}  // namespace asnmf
