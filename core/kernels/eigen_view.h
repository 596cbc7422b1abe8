#pragma once

#include <Eigen/Core>

#include <mutex>

#include "core/kernels/matrix.h"

namespace asnmf {

// OpenBLAS's own headers clash with the BLAS declarations in Eigen.
extern "C" void openblas_set_num_threads(int threads);

// Eigen hands its products to OpenBLAS. With one thread for each, the bits do not depend on the number of
// threads.
inline void useOneBlasThread() {
  static std::once_flag once;
  std::call_once(once, openblas_set_num_threads, 1);
}

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline auto viewOf(Matrix& matrix) {
  return Eigen::Map<RowMajor, Eigen::Unaligned, Eigen::OuterStride<>>(matrix.row(0), matrix.rows(),
                                                                      matrix.columns(), matrix.stride());
}

inline auto viewOf(const Matrix& matrix) {
  return Eigen::Map<const RowMajor, Eigen::Unaligned, Eigen::OuterStride<>>(
      matrix.row(0), matrix.rows(), matrix.columns(), matrix.stride());
}

}  // namespace asnmf
