#pragma once

#include <Eigen/Core>

#include "core/kernels/matrix.h"

namespace asnmf {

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
