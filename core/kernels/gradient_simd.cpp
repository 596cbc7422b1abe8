#include <cmath>

#include "core/kernels/gradient_kernels.h"
#include "core/kernels/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/gradient_simd.cpp"
#include <hwy/foreach_target.h>

// After foreach_target.h, like every header that is read once for each instruction set.
#include <hwy/contrib/math/math-inl.h>

#include "core/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asnmf::HWY_NAMESPACE {

// Beyond this, products of exponentials become denormal, and slow.
constexpr float kLargestExponent = 40;
// A picked row is fetched so many entries before it is needed.
constexpr std::int64_t kAhead = 16;
constexpr std::int64_t kFew = 8;

void adamStep(simd::AdamRates rates, float* gradient, float* mean, float& square, float* row, int stride) {
  // Below it a mean is fading to denormals.
  constexpr float kLeastSquare = 1e-20F;
  square += rates.squareRate * (dot(gradient, gradient, stride) - square);
  const Vector step = splat(-rates.step / std::sqrt(std::max(square, kLeastSquare)));
  ASNMF_FOR_VECTORS(k, stride) {
    Vector moved = hn::MulAdd(splat(rates.meanRate), load(gradient + k) - load(mean + k), load(mean + k));
    moved = hn::IfThenZeroElse(hn::Abs(moved) < splat(kLeastSquare), moved);
    store(moved, mean + k);
    store(hn::MulAdd(step, moved, load(row + k)), row + k);
    store(splat(0), gradient + k);
  }
}

float softmax(float* logits, const float* offsets, int stride, std::span<float> exact, float total) {
  Vector highest = splat(-INFINITY);
  ASNMF_FOR_VECTORS(k, stride) highest = hn::Max(highest, load(logits + k) + load(offsets + k));
  float shift = hn::GetLane(hn::MaxOfLanes(Floats(), highest));
  for (const float logit : exact) shift = std::max(shift, logit);
  const Vector lowest = splat(-kLargestExponent);
  Vector sums = splat(0);
  ASNMF_FOR_VECTORS(k, stride) {
    const Vector exponent = load(logits + k) + load(offsets + k) - splat(shift);
    const Vector term = hn::IfThenElseZero(exponent > lowest, hn::Exp(Floats(), hn::Max(exponent, lowest)));
    store(term, logits + k);
    sums += term;
  }
  float sum = sumOf(sums);
  for (float& logit : exact) sum += logit = std::exp(std::max(logit - shift, -kLargestExponent));
  const float scale = total / sum;
  ASNMF_FOR_VECTORS(k, stride) store(load(logits + k) * splat(scale), logits + k);
  for (float& term : exact) term *= scale;
  return shift + std::log(sum);
}

void exponentiate(float* row, int stride) {
  ASNMF_FOR_VECTORS(k, stride) {
    store(hn::Exp(Floats(), hn::Clamp(load(row + k), splat(-kLargestExponent), splat(kLargestExponent))),
          row + k);
  }
}

void addAwayFromZero(float* row, const float* noise, int stride) {
  ASNMF_FOR_VECTORS(k, stride) {
    const Vector entry = load(row + k);
    store(hn::IfThenZeroElse(entry == splat(0), entry + hn::CopySignToAbs(load(noise + k), entry)), row + k);
  }
}

// Calls work(the rows that some entries pick, the first of those entries).
template <class Work>
HWY_INLINE void forEachFew(const SparseMatrix& entries, Index row, const Matrix& picked, const Work& work) {
  // A wide row is a stream that the processor follows by itself.
  const int fetched = std::min(picked.stride(), 4 * kBlock);
  const Picked all = pick(picked, entries.indices.data(), 0);
  const std::int64_t total = entries.entries();
  for (std::int64_t first = entries.offsets[row], end = entries.offsets[row + 1]; first < end;
       first += kFew) {
    const std::int64_t count = std::min(kFew, end - first);
    for (std::int64_t ahead = first + kAhead; ahead < std::min(total, first + kAhead + count); ++ahead)
      prefetchRow(all.first + all.stride * all.indices[ahead], fetched);
    work(Picked{all.first, all.stride, all.indices + first, static_cast<int>(count)}, first);
  }
}

void addRowProduct(const SparseMatrix& left, Index row, const Matrix& right, float* out) {
  const float* const values = left.values.data();
  forEachFew(left, row, right,
             [&](Picked rows, std::int64_t first) HWY_ATTR { combine(rows, values + first, out); });
}

void scoreRow(SparseMatrix& entries, Index row, const Matrix& left, const Matrix& right) {
  forEachFew(entries, row, right, [&](Picked rows, std::int64_t first) HWY_ATTR {
    float scores[kFew];
    dots(rows, left.row(row), scores);
    std::copy_n(scores, rows.count, entries.values.data() + first);
  });
}

void addTransposedProduct(const SparseMatrix& left, const Matrix& right, int first, int end, Matrix& out) {
  const int width = end - first;
  const std::int64_t last = left.entries() - 1;
  // Locals, since the compiler must assume that a vector's store changes any member.
  float* const strip = out.row(0) + first;
  const std::size_t stride = out.stride();
  const Index* const indices = left.indices.data();
  const float* const values = left.values.data();
  for (Index row = 0; row < left.rows(); ++row) {
    const float* const from = right.row(row) + first;
    for (std::int64_t entry = left.offsets[row], stop = left.offsets[row + 1]; entry < stop; ++entry) {
      prefetchRow(strip + stride * indices[std::min(entry + kAhead, last)], width);
      addScaled(strip + stride * indices[entry], values[entry], from, width);
    }
  }
}

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asnmf {

ASNMF_DEFINE_KERNEL(adamStep);
ASNMF_DEFINE_KERNEL(softmax);
ASNMF_DEFINE_KERNEL(exponentiate);
ASNMF_DEFINE_KERNEL(addAwayFromZero);
ASNMF_DEFINE_KERNEL(addRowProduct);
ASNMF_DEFINE_KERNEL(scoreRow);
ASNMF_DEFINE_KERNEL(addTransposedProduct);

}  // namespace asnmf
#endif
