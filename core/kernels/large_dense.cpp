#include "core/kernels/large_dense.h"

#include <Eigen/Cholesky>

#include <mutex>

#include "core/kernels/parallel.h"

namespace asnmf {

// OpenBLAS's own headers clash with the BLAS declarations in Eigen.
extern "C" {
void openblas_set_num_threads(int threads);
void ssyevd_(const char* job, const char* triangle, const int* size, float* matrix, const int* stride,
             float* values, float* work, const int* workSize, int* integers, const int* integersSize,
             int* failure, std::size_t jobLength, std::size_t triangleLength);
}

namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr Index kPivotRows = 256;
constexpr Index kStripRows = 256;

void useOneBlasThread() {
  static std::once_flag once;
  std::call_once(once, openblas_set_num_threads, 1);
}

auto viewOf(Matrix& matrix) {
  return Eigen::Map<RowMajor, Eigen::Unaligned, Eigen::OuterStride<>>(matrix.row(0), matrix.rows(),
                                                                      matrix.columns(), matrix.stride());
}

auto viewOf(const Matrix& matrix) {
  return Eigen::Map<const RowMajor, Eigen::Unaligned, Eigen::OuterStride<>>(
      matrix.row(0), matrix.rows(), matrix.columns(), matrix.stride());
}

}  // namespace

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

// Eigen's own solver is several times slower than LAPACK's divide and conquer, to which it has no bridge.
Eigenbasis largeEigenbasisOf(const Matrix& gram) {
  useOneBlasThread();
  const int size = gram.rows();
  const int stride = gram.stride();
  const int workSize = 1 + 6 * size + 2 * size * size;
  const int integersSize = 3 + 5 * size;
  std::vector<float> work(workSize);
  std::vector<int> integers(integersSize);
  Matrix vectors = gram;
  Matrix values(1, size);
  int failure = 0;
  ssyevd_("V", "L", &size, vectors.row(0), &stride, values.row(0), work.data(), &workSize, integers.data(),
          &integersSize, &failure, 1, 1);
  if (failure != 0)
    throw Error("The factors overflowed: the values in the data, or one of the settings, are too large.");
  for (float& value : std::span(values.row(0), size)) value = std::max(value, 0.0F);
  return {transposed(vectors), values};
}

void multiplyByLarge(Matrix& factors, std::span<const Index> rows, const Matrix& square) {
  useOneBlasThread();
  const RowMajor listed = viewOf(factors)(rows, Eigen::all);
  const RowMajor product = listed * viewOf(square);
  viewOf(factors)(rows, Eigen::all) = product;
}

void addLargeGram(const Matrix& factors, std::span<const Index> rows, Matrix& sum) {
  useOneBlasThread();
  const RowMajor listed = viewOf(factors)(rows, Eigen::all);
  viewOf(sum).topRows(factors.columns()).selfadjointView<Eigen::Upper>().rankUpdate(listed.transpose());
}

}  // namespace asnmf
