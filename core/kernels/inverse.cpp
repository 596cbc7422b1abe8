#include "core/kernels/inverse.h"

#include <Eigen/Cholesky>

#include <mutex>

#include "core/kernels/parallel.h"

namespace asnmf {

// The name is OpenBLAS's. Its own header clashes with the BLAS declarations in Eigen.
extern "C" void openblas_set_num_threads(int threads);

namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr Index kPivotRows = 256;
constexpr Index kStripRows = 256;

}  // namespace

// The symmetric sweep operator, a block of pivots at a time. Sweeping every pivot turns A into −A⁻¹ in n³
// operations, nearly all in matrix products. Those go to OpenBLAS in fixed strips, one strip a thread.
bool invertPositiveDefinite(Matrix& matrix, const Progress& progress) {
  static std::once_flag singleThreaded;
  std::call_once(singleThreaded, openblas_set_num_threads, 1);

  const Index size = matrix.rows();
  Eigen::Map<RowMajor, Eigen::Unaligned, Eigen::OuterStride<>> a(matrix.row(0), size, size,
                                                                 Eigen::OuterStride<>(matrix.stride()));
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
