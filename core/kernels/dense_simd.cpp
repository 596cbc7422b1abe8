#include "core/kernels/dense_kernels.h"
#include "core/kernels/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/dense_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asnmf::HWY_NAMESPACE {

const char* instructionSet() {
  return hwy::TargetName(HWY_TARGET);
}

void addOuterProducts(const Matrix& left, std::span<const Index> leftRows, const Matrix& right,
                      std::span<const Index> rightRows, Matrix& sum) {
  constexpr int kHeight = std::max(1, 8 / kBlockVectors);
  const Picked a = pick(left, leftRows.data(), static_cast<int>(leftRows.size()));
  const Picked b = pick(right, rightRows.data(), a.count);
  for (int offset = 0; offset < right.stride(); offset += kBlock) {
    const int bottom = &left == &right ? std::min(offset + kBlock, left.columns()) : left.columns();
    for (int top = 0; top < bottom; top += kHeight) {
      Vector sums[kHeight][kBlockVectors];
      ASNMF_UNROLL for (auto& row : sums) {
        ASNMF_UNROLL for (Vector& part : row) part = splat(0);
      }
      for (int j = 0; j < a.count; ++j) {
        const float* heights = a[j] + top;
        const float* row = b[j] + offset;
        ASNMF_UNROLL for (int h = 0; h < kHeight; ++h) {
          ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
            sums[h][v] = hn::MulAdd(splat(heights[h]), load(row + v * kLanes), sums[h][v]);
          }
        }
      }
      ASNMF_UNROLL for (int h = 0; h < kHeight; ++h) {
        float* out = sum.row(top + h) + offset;
        ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
          store(sums[h][v] + load(out + v * kLanes), out + v * kLanes);
        }
      }
    }
  }
}

// Calls take(j, (row rows[j]) · right), after the last read of that row.
template <class Take>
HWY_INLINE void forEachProduct(const Matrix& factors, std::span<const Index> rows, const Matrix& right,
                               const Take& take) {
  const int count = static_cast<int>(rows.size());
  Matrix tile(kTileRows, right.stride());
  for (int first = 0; first < count; first += kTileRows) {
    const float* left[kTileRows];
    for (int j = 0; j < kTileRows; ++j) left[j] = factors.row(rows[std::min(first + j, count - 1)]);
    multiplyTile(left, std::min(factors.columns(), right.rows()), right.row(0), right.stride(), tile.row(0));
    for (int j = 0; j < std::min(kTileRows, count - first); ++j) take(first + j, tile.row(j));
  }
}

void multiplyRows(Matrix& factors, std::span<const Index> rows, const Matrix& square) {
  const int width = factors.stride();
  forEachProduct(factors, rows, square, [&](int j, const float* product) HWY_ATTR {
    float* row = factors.row(rows[j]);
    ASNMF_FOR_VECTORS(k, width) store(load(product + k), row + k);
  });
}

void magnitudesOfProduct(const Matrix& factors, std::span<const Index> rows, const Matrix& square,
                         Matrix& out) {
  const int width = factors.stride();
  forEachProduct(factors, rows, square, [&](int j, const float* product) HWY_ATTR {
    float* row = out.row(j);
    ASNMF_FOR_VECTORS(k, width) store(hn::Abs(load(product + k)), row + k);
  });
}

void productOfRows(const Matrix& factors, std::span<const Index> rows, const Matrix& right, Matrix& out) {
  forEachProduct(factors, rows, right,
                 [&](int j, const float* product) { std::copy_n(product, right.stride(), out.row(j)); });
}

void addProduct(SparseRow left, const Matrix& right, float* out) {
  combine(pick(right, left.indices.data(), left.size()), left.values.data(), out);
}

void addProducts(const SparseMatrix& left, const Matrix& right, Matrix& out) {
  for (int offset = 0; offset < right.stride(); offset += kWidestStrip) {
    for (Index row = 0; row < left.rows(); ++row) {
      const SparseRow entries = left.row(row);
      combine(pick(right, entries.indices.data(), entries.size()), entries.values.data(), out.row(row),
              offset, std::min(offset + kWidestStrip, right.stride()));
    }
  }
}

void addSquares(const float* row, float weight, int stride, float* sums) {
  ASNMF_FOR_VECTORS(k, stride) {
    store(hn::MulAdd(splat(weight) * load(row + k), load(row + k), load(sums + k)), sums + k);
  }
}

// 32-bit NEON has no vectors of doubles.
#if HWY_HAVE_FLOAT64
using Doubles = hn::ScalableTag<double>;

HWY_INLINE hn::Vec<Doubles> loadDoubles(const double* from) {
  return hn::LoadU(Doubles(), from);
}
HWY_INLINE hn::Vec<Doubles> loadDoubles(const float* from) {
  return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), from));
}
#endif

template <class Number>
void addRowsOf(const Number* first, int stride, std::span<const Index> indices, const double* weights,
               double* out) {
#if HWY_HAVE_FLOAT64
  constexpr int kStep = static_cast<int>(hn::MaxLanes(Doubles()));
  for (int offset = 0; offset < stride; offset += kBlock) {
    hn::Vec<Doubles> sums[kBlock / kStep];
    ASNMF_UNROLL for (int v = 0; v < kBlock / kStep; ++v) sums[v] = loadDoubles(out + offset + v * kStep);
    for (std::size_t j = 0; j < indices.size(); ++j) {
      const Number* row = first + static_cast<std::size_t>(indices[j]) * stride + offset;
      ASNMF_UNROLL for (int v = 0; v < kBlock / kStep; ++v) {
        sums[v] = hn::MulAdd(hn::Set(Doubles(), weights[j]), loadDoubles(row + v * kStep), sums[v]);
      }
    }
    ASNMF_UNROLL for (int v = 0; v < kBlock / kStep; ++v) {
      hn::StoreU(sums[v], Doubles(), out + offset + v * kStep);
    }
  }
#else
  for (std::size_t j = 0; j < indices.size(); ++j) {
    const Number* row = first + static_cast<std::size_t>(indices[j]) * stride;
    for (int k = 0; k < stride; ++k) out[k] += weights[j] * row[k];
  }
#endif
}

constexpr auto& addRows = addRowsOf<float>;
constexpr auto& addDoubleRows = addRowsOf<double>;

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asnmf {

HWY_EXPORT(instructionSet);
ASNMF_DEFINE_KERNEL(addOuterProducts);
ASNMF_DEFINE_KERNEL(multiplyRows);
ASNMF_DEFINE_KERNEL(magnitudesOfProduct);
ASNMF_DEFINE_KERNEL(productOfRows);
ASNMF_DEFINE_KERNEL(addProduct);
ASNMF_DEFINE_KERNEL(addProducts);
ASNMF_DEFINE_KERNEL(addSquares);
ASNMF_DEFINE_KERNEL(addRows);
ASNMF_DEFINE_KERNEL(addDoubleRows);

extern "C" char* openblas_get_corename();

std::string simd::instructionSet() {
  return std::string(HWY_DYNAMIC_DISPATCH(instructionSet)()) + " (" + openblas_get_corename() + ")";
}

}  // namespace asnmf
#endif
