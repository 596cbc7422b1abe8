#include "core/kernels/decompositions.h"

#include <Eigen/Cholesky>

#include "core/kernels/blas.h"
#include "core/kernels/dense.h"
#include "core/kernels/eigen_view.h"
#include "core/kernels/parallel.h"

namespace asnmf {

// LAPACK's divide and conquer, from OpenBLAS. Eigen has no bridge to it, and its own solver takes three times
// as long at rank 128.
template <class Real>
using Syevd = void(const char* job, const char* triangle, const int* size, Real* matrix, const int* stride,
                   Real* values, Real* work, const int* workSize, int* integers, const int* integersSize,
                   int* failure, std::size_t jobLength, std::size_t triangleLength);
extern "C" Syevd<float> ssyevd_;
extern "C" Syevd<double> dsyevd_;

namespace {

constexpr Index kPivotRows = 256;
constexpr Index kStripRows = 256;

// Replaces a symmetric matrix by its eigenvectors, one a column, and returns the eigenvalues. Both ascend.
template <class Real>
Eigen::VectorX<Real> diagonalise(Eigen::MatrixX<Real>& matrix, Syevd<Real>* syevd) {
  const auto size = static_cast<int>(matrix.rows());
  const int workSize = 1 + 6 * size + 2 * size * size;
  const int integersSize = 3 + 5 * size;
  Eigen::VectorX<Real> work(workSize);
  Eigen::VectorXi integers(integersSize);
  Eigen::VectorX<Real> values(size);
  int failure = matrix.allFinite() ? 0 : 1;
  if (failure == 0)
    syevd("V", "L", &size, matrix.data(), &size, values.data(), work.data(), &workSize, integers.data(),
          &integersSize, &failure, 1, 1);
  if (failure != 0)
    throw Error("The factors overflowed: the values in the data, or one of the settings, are too large.");
  return values.cwiseMax(Real{0});
}

}  // namespace

Eigenbasis eigenbasisOf(const Matrix& gram) {
  const auto turn = blasTurn();
  Eigen::MatrixXf vectors = viewOf(gram);
  Eigenbasis basis{Matrix(gram.rows(), gram.rows()), Matrix(1, gram.rows())};
  viewOf(basis.values) = diagonalise(vectors, ssyevd_).reverse().transpose();
  viewOf(basis.vectors) = vectors.rowwise().reverse();
  return basis;
}

Matrix orthonormalise(Matrix& columns, std::span<const Index> rows, float negligible,
                      const Progress& progress) {
  Eigenbasis basis = eigenbasisOf(gramMatrix(columns, rows, progress));
  for (int k = 0; k < columns.columns(); ++k) {
    const float square = basis.values(0, k);
    viewOf(basis.vectors).col(k) *= square > negligible * basis.values(0, 0) ? 1 / std::sqrt(square) : 0;
  }
  multiplyRows(columns, rows, basis.vectors, progress);
  return std::move(basis.values);
}

// A (AᵀA)^−½. In double, squaring loses none of the digits that a float32 A has.
Matrix nearestOrthogonal(const Matrix& square) {
  // Singular values below this share of the largest entry are rounding noise.
  constexpr double kNegligible = 1e-6;
  const auto turn = blasTurn();
  const Eigen::MatrixXd a = viewOf(square).cast<double>();
  Eigen::MatrixXd vectors = a.transpose() * a;
  const Eigen::ArrayXd singular = diagonalise(vectors, dsyevd_).cwiseSqrt();
  const Eigen::VectorXd inverse =
      (singular > kNegligible * a.cwiseAbs().maxCoeff()).select(singular.inverse(), 0.0);
  const Eigen::MatrixXd left = a * vectors * inverse.asDiagonal();
  Matrix orthogonal(square.rows(), square.rows());
  viewOf(orthogonal) = (left * vectors.transpose()).cast<float>();
  return orthogonal;
}

// The symmetric sweep operator, a block of pivots at a time. Sweeping every pivot turns A into −A⁻¹ in n³
// operations, nearly all in matrix products. Those go to OpenBLAS in fixed strips, one strip a thread.
bool invertQuasiDefinite(Matrix& matrix, Index positiveRows, const Progress& progress) {
  const Index size = matrix.rows();
  auto a = viewOf(matrix);
  // The longest strips of the triangle go first.
  const auto forEachStrip = [&](const auto& work) {
    forEachChunk(size, kStripRows, progress, [&](Index first, Index end) { work(size - end, end - first); });
  };

  for (Index first = 0, count = 0; first < size; first += count) {
    const double sign = first < positiveRows ? 1 : -1;
    count = std::min(kPivotRows, (first < positiveRows ? positiveRows : size) - first);
    const Index rest = size - first - count;
    RowMajor pivot;
    {
      const auto turn = blasTurn();
      const Eigen::LLT<Eigen::MatrixXd> cholesky(sign * a.block(first, first, count, count).cast<double>());
      if (cholesky.info() != Eigen::Success) return false;
      pivot = cholesky.solve(sign * Eigen::MatrixXd::Identity(count, count)).cast<float>();
    }

    RowMajor columns = RowMajor::Zero(size, count);
    columns.topRows(first) = a.block(first, 0, count, first).transpose();
    columns.bottomRows(rest) = a.block(first + count, first, rest, count);
    RowMajor swept(size, count);
    forEachStrip([&](Index top, Index rows) {
      const auto turn = blasTurn();
      swept.middleRows(top, rows).noalias() = columns.middleRows(top, rows) * pivot;
      a.block(top, 0, rows, top + rows).noalias() -=
          swept.middleRows(top, rows) * columns.topRows(top + rows).transpose();
    });
    a.block(first, 0, count, first) = swept.topRows(first).transpose();
    a.block(first + count, first, rest, count) = swept.bottomRows(rest);
    a.block(first, first, count, count) = -pivot;
  }

  forEachStrip([&](Index top, Index rows) {
    // In tiles, whose rows and columns both stay cached.
    for (Index left = 0; left < top + rows; left += Matrix::kRowMultiple) {
      for (Index row = std::max(top, left); row < top + rows; ++row) {
        for (Index column = left; column < std::min(left + Matrix::kRowMultiple, row + 1); ++column)
          a(column, row) = a(row, column) = -a(row, column);
      }
    }
  });
  return true;
}

}  // namespace asnmf
