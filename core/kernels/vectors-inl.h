// The loops that all kernels are built from. Highway includes this once for each instruction set.
#if defined(ASNMF_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASNMF_VECTORS_INL_H
#undef ASNMF_VECTORS_INL_H
#else
#define ASNMF_VECTORS_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>

#include "core/kernels/matrix.h"

HWY_BEFORE_NAMESPACE();
namespace asnmf::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Floats()));
// Unless a function says otherwise, arrays are aligned and lengths are whole blocks, like a Matrix row.
inline constexpr int kBlock = Matrix::kRowMultiple;
inline constexpr int kBlockVectors = kBlock / kLanes;

HWY_INLINE Vector load(const float* from) {
  return hn::Load(Floats(), from);
}
HWY_INLINE void store(Vector value, float* to) {
  hn::Store(value, Floats(), to);
}
HWY_INLINE Vector splat(float value) {
  return hn::Set(Floats(), value);
}
HWY_INLINE float sumOf(Vector value) {
  return hn::GetLane(hn::SumOfLanes(Floats(), value));
}

HWY_INLINE float dot(const float* a, const float* b, int length) {
  Vector sums[kBlockVectors];
  ASNMF_UNROLL for (Vector& sum : sums) sum = splat(0);
  for (int k = 0; k < length; k += kBlock) {
    ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
      sums[v] = hn::MulAdd(load(a + k + v * kLanes), load(b + k + v * kLanes), sums[v]);
    }
  }
  ASNMF_UNROLL for (int v = 1; v < kBlockVectors; ++v) sums[0] += sums[v];
  return sumOf(sums[0]);
}

// A loop in which k is the first position of each vector.
// NOLINTBEGIN(bugprone-macro-parentheses): k is the name that it declares.
#define ASNMF_FOR_VECTORS(k, length)                                         \
  for (int k##OfBlock = 0; k##OfBlock < (length); k##OfBlock += kBlock)      \
  ASNMF_UNROLL for (int k##InBlock = 0, k = k##OfBlock; k##InBlock < kBlock; \
                    k##InBlock += kLanes, k += kLanes)
// NOLINTEND(bugprone-macro-parentheses)

// y += scale · x
HWY_INLINE void addScaled(float* y, float scale, const float* x, int length) {
  const Vector factor = splat(scale);
  ASNMF_FOR_VECTORS(k, length) store(hn::MulAdd(factor, load(x + k), load(y + k)), y + k);
}

HWY_INLINE void prefetchRow(const float* row, int length) {
  for (int k = 0; k < length; k += kBlock) hwy::Prefetch(row + k);
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void storeFourSums(const Vector* sums, float* out) {
  ASNMF_UNROLL for (int j = 0; j < 4; ++j) out[j] = sumOf(sums[j]);
}
#else
template <class Tag>
HWY_INLINE void storeSumOfQuads(Tag tag, hn::Vec<Tag> quads, float* out) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    hn::StoreU(quads, tag, out);
  } else {
    const hn::Half<Tag> half;
    storeSumOfQuads(half, hn::LowerHalf(half, quads) + hn::UpperHalf(half, quads), out);
  }
}

HWY_INLINE Vector addInterleaved(Vector a, Vector b) {
  return hn::InterleaveLower(Floats(), a, b) + hn::InterleaveUpper(Floats(), a, b);
}

// Each group of four lanes holds its part of the four vectors' sums.
HWY_INLINE Vector quadsOfSums(const Vector* sums) {
  return addInterleaved(addInterleaved(sums[0], sums[2]), addInterleaved(sums[1], sums[3]));
}

// Four horizontal sums for little more than the price of one.
HWY_INLINE void storeFourSums(const Vector* sums, float* out) {
  storeSumOfQuads(Floats(), quadsOfSums(sums), out);
}
#endif

// The same for any multiple of four. A vector that is stored whole can be loaded again at once, whereas one
// that is stored in halves must wait for every earlier store.
template <int kSums>
HWY_INLINE void storeSums(const Vector* sums, float* out) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (kSums == kLanes) {
    const Floats tag;
    const Vector first = quadsOfSums(sums);
    const Vector second = quadsOfSums(sums + 4);
    return hn::StoreU(hn::ConcatLowerLower(tag, second, first) + hn::ConcatUpperUpper(tag, second, first),
                      tag, out);
  }
#endif
  ASNMF_UNROLL for (int j = 0; j < kSums; j += 4) storeFourSums(sums + j, out + j);
}

// Columns are transposed in groups of four, which is what a shuffle within 128 bits gives.
inline constexpr int kQuad = 4;

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void transposeQuad(const float* const* rows, int k, Vector* columns) {
  ASNMF_UNROLL for (int c = 0; c < kQuad; ++c) columns[c] = splat(rows[0][k + c]);
}
#else
// Four numbers from each of rows[0], rows[4], rows[8]...
template <class Tag>
HWY_INLINE hn::Vec<Tag> loadQuads(Tag tag, const float* const* rows, int k) {
  if constexpr (hn::MaxLanes(Tag()) == kQuad) {
    return hn::Load(tag, rows[0] + k);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, loadQuads(half, rows + hn::MaxLanes(half), k), loadQuads(half, rows, k));
  }
}

// Columns k to k + 3 of kLanes rows become four vectors.
HWY_INLINE void transposeQuad(const float* const* rows, int k, Vector* columns) {
  const Floats tag;
  const Vector a = loadQuads(tag, rows, k);
  const Vector b = loadQuads(tag, rows + 1, k);
  const Vector c = loadQuads(tag, rows + 2, k);
  const Vector d = loadQuads(tag, rows + 3, k);
  const Vector lowEven = hn::InterleaveLower(tag, a, c);
  const Vector lowOdd = hn::InterleaveLower(tag, b, d);
  const Vector highEven = hn::InterleaveUpper(tag, a, c);
  const Vector highOdd = hn::InterleaveUpper(tag, b, d);
  columns[0] = hn::InterleaveLower(tag, lowEven, lowOdd);
  columns[1] = hn::InterleaveUpper(tag, lowEven, lowOdd);
  columns[2] = hn::InterleaveLower(tag, highEven, highOdd);
  columns[3] = hn::InterleaveUpper(tag, highEven, highOdd);
}
#endif

// A row's entries are taken this many at a time, so that the rows they pick stay cached for a second look.
inline constexpr int kTile = 64;

// Rows of a matrix, chosen by index.
struct Picked {
  const float* first;
  std::size_t stride;
  const Index* indices;
  int count;

  const float* operator[](int j) const { return first + stride * indices[j]; }
};

HWY_INLINE Picked pick(const Matrix& matrix, const Index* indices, int count) {
  return {matrix.row(0), static_cast<std::size_t>(matrix.stride()), indices, count};
}

template <int kRows>
HWY_INLINE void dotGroup(const float* const* rows, const float* x, int length, float* out) {
  Vector sums[kRows];
  ASNMF_UNROLL for (int j = 0; j < kRows; ++j) sums[j] = load(x) * load(rows[j]);
  for (int k = kLanes; k < length; k += kLanes) {
    const Vector part = load(x + k);
    ASNMF_UNROLL for (int j = 0; j < kRows; ++j) sums[j] = hn::MulAdd(part, load(rows[j] + k), sums[j]);
  }
  storeSums<kRows>(sums, out);
}

// out[j] = rows[j] · x. It writes up to the next multiple of four.
HWY_INLINE void dots(const Picked rows, const float* x, float* out) {
  const int length = static_cast<int>(rows.stride);
  const float* group[8];
  int first = 0;
  for (; first + 8 <= rows.count; first += 8) {
    ASNMF_UNROLL for (int j = 0; j < 8; ++j) group[j] = rows[first + j];
    dotGroup<8>(group, x, length, out + first);
  }
  for (; first < rows.count; first += 4) {
    ASNMF_UNROLL for (int j = 0; j < 4; ++j) group[j] = rows[std::min(first + j, rows.count - 1)];
    dotGroup<4>(group, x, length, out + first);
  }
}

template <int kWidth>
HWY_INLINE void combineStrip(const Picked rows, const float* weights, int offset, float* out) {
  Vector sums[kWidth / kLanes];
  ASNMF_UNROLL for (int v = 0; v < kWidth / kLanes; ++v) sums[v] = load(out + offset + v * kLanes);
  for (int j = 0; j < rows.count; ++j) {
    const float* row = rows[j] + offset;
    const Vector weight = splat(weights[j]);
    ASNMF_UNROLL for (int v = 0; v < kWidth / kLanes; ++v) {
      sums[v] = hn::MulAdd(weight, load(row + v * kLanes), sums[v]);
    }
  }
  ASNMF_UNROLL for (int v = 0; v < kWidth / kLanes; ++v) store(sums[v], out + offset + v * kLanes);
}

inline constexpr int kWidestStrip = std::clamp(8 * kLanes, kBlock, 4 * kBlock);

// out += Σ weights[j] · rows[j], added in order of j, in the columns from `offset` to `end`.
HWY_INLINE void combine(const Picked rows, const float* weights, float* out, int offset, int end) {
  for (; offset + kWidestStrip <= end; offset += kWidestStrip)
    combineStrip<kWidestStrip>(rows, weights, offset, out);
  if (kWidestStrip > 2 * kBlock && offset + 2 * kBlock <= end) {
    combineStrip<2 * kBlock>(rows, weights, offset, out);
    offset += 2 * kBlock;
  }
  if (kWidestStrip > kBlock && offset < end) combineStrip<kBlock>(rows, weights, offset, out);
}

HWY_INLINE void combine(const Picked rows, const float* weights, float* out) {
  combine(rows, weights, out, 0, static_cast<int>(rows.stride));
}

// As many rows as leave each vector of a block-wide tile a register of its own.
inline constexpr int kTileRows = std::clamp(12 / kBlockVectors, 1, 6);

// out[j][c] = Σ left[j][k] · right[k][c], added in order of k, for kTileRows rows of `left`. The rows of
// `right` and `out` are `width` apart.
HWY_INLINE void multiplyTile(const float* const* left, int depth, const float* right, int width, float* out) {
  for (int offset = 0; offset < width; offset += kBlock) {
    Vector sums[kTileRows][kBlockVectors];
    ASNMF_UNROLL for (auto& row : sums) {
      ASNMF_UNROLL for (Vector& sum : row) sum = splat(0);
    }
    const float* strip = right + offset;
    for (int k = 0; k < depth; ++k, strip += width) {
      Vector parts[kBlockVectors];
      ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) parts[v] = load(strip + v * kLanes);
      ASNMF_UNROLL for (int j = 0; j < kTileRows; ++j) {
        const Vector factor = splat(left[j][k]);
        ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
          sums[j][v] = hn::MulAdd(factor, parts[v], sums[j][v]);
        }
      }
    }
    ASNMF_UNROLL for (int j = 0; j < kTileRows; ++j) {
      ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
        store(sums[j][v], out + j * width + offset + v * kLanes);
      }
    }
  }
}

// Bit j is set where lane j of the mask is.
HWY_INLINE std::uint64_t bitsOf(hn::Mask<Floats> mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(Floats(), mask, bytes);
  return kLanes > 8 ? bytes[0] | static_cast<std::uint64_t>(bytes[1]) << 8 : bytes[0];
}

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
