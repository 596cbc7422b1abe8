#include "core/kernels/large_dense.h"

#include "core/kernels/blas.h"
#include "core/kernels/eigen_view.h"

namespace asnmf {

void multiplyByLarge(Matrix& factors, std::span<const Index> rows, const Matrix& square) {
  const auto turn = blasTurn();
  const RowMajor listed = viewOf(factors)(rows, Eigen::seqN(0, factors.columns()));
  const RowMajor product = listed * viewOf(square);
  viewOf(factors)(rows, Eigen::seqN(0, factors.columns())) = product;
}

void addLargeGram(const Matrix& factors, std::span<const Index> rows, Matrix& sum) {
  const auto turn = blasTurn();
  const RowMajor listed = viewOf(factors)(rows, Eigen::seqN(0, factors.columns()));
  viewOf(sum).topRows(factors.columns()).selfadjointView<Eigen::Upper>().rankUpdate(listed.transpose());
}

}  // namespace asnmf
