#include "core/kernels/decompositions.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "core/kernels/eigen_view.h"
#include "core/kernels/parallel.h"

namespace asnmf {

extern "C" void ssyevd_(const char* job, const char* triangle, const int* size, float* matrix,
                        const int* stride, float* values, float* work, const int* workSize, int* integers,
                        const int* integersSize, int* failure, std::size_t jobLength,
                        std::size_t triangleLength);

namespace {

// Beyond it, LAPACK's divide and conquer is faster than Eigen's QR iteration. Eigen has no bridge to it.
constexpr int kLargestQrRank = 128;
constexpr Index kPivotRows = 256;
constexpr Index kStripRows = 256;

void requireConvergence(bool hasConverged) {
  if (!hasConverged)
    throw Error("The factors overflowed: the values in the data, or one of the settings, are too large.");
}

Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> diagonalised(const Eigen::MatrixXd& symmetric) {
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  requireConvergence(solver.info() == Eigen::Success);
  return solver;
}

// Replaces `matrix` by its eigenvectors, one a row, and returns the eigenvalues. Both ascend.
Eigen::RowVectorXf divideAndConquer(Matrix& matrix) {
  const int size = matrix.rows();
  const int stride = matrix.stride();
  const int workSize = 1 + 6 * size + 2 * size * size;
  const int integersSize = 3 + 5 * size;
  std::vector<float> work(workSize);
  std::vector<int> integers(integersSize);
  Eigen::RowVectorXf values(size);
  int failure = 0;
  ssyevd_("V", "L", &size, matrix.row(0), &stride, values.data(), work.data(), &workSize, integers.data(),
          &integersSize, &failure, 1, 1);
  requireConvergence(failure == 0);
  return values;
}

}  // namespace

Eigenbasis eigenbasisOf(const Matrix& gram) {
  useOneBlasThread();
  Eigenbasis basis{Matrix(gram.rows(), gram.rows()), Matrix(1, gram.rows())};
  if (gram.rows() > kLargestQrRank) {
    Matrix vectors = gram;
    viewOf(basis.values) = divideAndConquer(vectors).reverse().cwiseMax(0.0F);
    viewOf(basis.vectors) = viewOf(vectors).transpose().rowwise().reverse();
  } else {
    const auto solver = diagonalised(viewOf(gram).cast<double>());
    viewOf(basis.values) = solver.eigenvalues().transpose().reverse().cast<float>().cwiseMax(0.0F);
    viewOf(basis.vectors) = solver.eigenvectors().rowwise().reverse().cast<float>();
  }
  return basis;
}

// A (AᵀA)^−½. In double, squaring loses none of the digits that a float32 A has.
Matrix nearestOrthogonal(const Matrix& square) {
  // Singular values below this share of the largest entry are rounding noise.
  constexpr double kNegligible = 1e-6;
  useOneBlasThread();
  const Eigen::MatrixXd a = viewOf(square).cast<double>();
  const auto solver = diagonalised(a.transpose() * a);
  const Eigen::ArrayXd singular = solver.eigenvalues().cwiseMax(0.0).cwiseSqrt();
  const Eigen::VectorXd inverse =
      (singular > kNegligible * a.cwiseAbs().maxCoeff()).select(singular.inverse(), 0.0);
  const Eigen::MatrixXd left = a * solver.eigenvectors() * inverse.asDiagonal();
  Matrix orthogonal(square.rows(), square.rows());
  viewOf(orthogonal) = (left * solver.eigenvectors().transpose()).cast<float>();
  return orthogonal;
}

// The symmetric sweep operator, a block of pivots at a time. Sweeping every pivot turns A into −A⁻¹ in n³
// operations, nearly all in matrix products. Those go to OpenBLAS in fixed strips, one strip a thread.
bool invertPositiveDefinite(Matrix& matrix, const Progress& progress) {
  useOneBlasThread();

  const Index size = matrix.rows();
  auto a = viewOf(matrix);
  // The longest strips of the triangle go first.
  const auto forEachStrip = [&](const auto& work) {
    forEachChunk(size, kStripRows, progress, [&](Index first, Index end) { work(size - end, end - first); });
  };

  for (Index first = 0; first < size; first += kPivotRows) {
    const Index count = std::min(kPivotRows, size - first);
    const Index rest = size - first - count;
    const Eigen::LLT<Eigen::MatrixXd> cholesky(a.block(first, first, count, count).cast<double>());
    if (cholesky.info() != Eigen::Success) return false;
    const RowMajor pivot = cholesky.solve(Eigen::MatrixXd::Identity(count, count)).cast<float>();

    RowMajor columns = RowMajor::Zero(size, count);
    columns.topRows(first) = a.block(first, 0, count, first).transpose();
    columns.bottomRows(rest) = a.block(first + count, first, rest, count);
    RowMajor swept(size, count);
    forEachStrip([&](Index top, Index rows) {
      swept.middleRows(top, rows).noalias() = columns.middleRows(top, rows) * pivot;
      a.block(top, 0, rows, top + rows).noalias() -=
          swept.middleRows(top, rows) * columns.topRows(top + rows).transpose();
    });
    a.block(first, 0, count, first) = swept.topRows(first).transpose();
    a.block(first + count, first, rest, count) = swept.bottomRows(rest);
    a.block(first, first, count, count) = -pivot;
  }

  forEachStrip([&](Index top, Index rows) {
    for (Index column = 0; column < top + rows; ++column) {
      for (Index row = std::max(top, column); row < top + rows; ++row)
        a(column, row) = a(row, column) = -a(row, column);
    }
  });
  return true;
}

}  // namespace asnmf
