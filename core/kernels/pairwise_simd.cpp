#include <cmath>

#include "core/kernels/pairwise.h"
#include "core/kernels/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/pairwise_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/vectors-inl.h"

// After foreach_target.h, like every header that is read once for each instruction set.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace asnmf::HWY_NAMESPACE {

void pairwiseSteps(float* user, Matrix& items, std::span<const Index> seen, std::span<const Index> unseen,
                   float step, float decay) {
  constexpr int kBatch = simd::kTriplesABatch;
  const int length = items.stride();
  const int total = static_cast<int>(seen.size());
  const float keep = 1 - step * decay;
  const float longestSquare = 3 / step;
  HWY_ALIGN float high[kBlock] = {};
  HWY_ALIGN float low[kBlock] = {};
  HWY_ALIGN float pulls[kBlock];

  for (int first = 0; first < total; first += kBatch) {
    const int count = std::min(kBatch, total - first);
    dots(pick(items, &seen[first], count), user, high);
    dots(pick(items, &unseen[first], count), user, low);
    for (int j = first + kBatch; j < std::min(first + 2 * kBatch, total); ++j) {
      prefetchRow(items.row(seen[j]), length);
      prefetchRow(items.row(unseen[j]), length);
    }
    for (int j = 0; j < kBatch; j += kLanes) {
      const Vector margin = hn::Clamp(load(high + j) - load(low + j), splat(-30), splat(30));
      store(splat(step) / (splat(1) + hn::Exp(Floats(), margin)), pulls + j);
    }

    float* raised[kBatch];
    float* lowered[kBatch];
    float userKeep = 1;
    for (int j = 0; j < count; ++j) {
      raised[j] = items.row(seen[first + j]);
      lowered[j] = items.row(unseen[first + j]);
      userKeep *= keep;
    }
    for (int offset = 0; offset < length; offset += kBlock) {
      Vector before[kBlockVectors];
      Vector after[kBlockVectors];
      ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
        before[v] = load(user + offset + v * kLanes);
        after[v] = before[v] * splat(userKeep);
      }
      for (int j = 0; j < count; ++j) {
        const Vector pull = splat(pulls[j]);
        float* up = raised[j] + offset;
        float* down = lowered[j] + offset;
        ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
          const Vector a = load(up + v * kLanes);
          const Vector b = load(down + v * kLanes);
          const Vector move = pull * before[v];
          after[v] = hn::MulAdd(pull, a - b, after[v]);
          store(hn::MulAdd(splat(keep), a, move), up + v * kLanes);
          store(hn::MulSub(splat(keep), b, move), down + v * kLanes);
        }
      }
      ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) store(after[v], user + offset + v * kLanes);
    }
    if (const float square = dot(user, user, length); square > longestSquare) {
      const Vector shrink = splat(std::sqrt(longestSquare / square));
      ASNMF_FOR_VECTORS(k, length) store(shrink * load(user + k), user + k);
    }
  }
}

float addPairwisePulls(float one, const float* others, int length, float* pulls) {
  Vector sum = splat(0);
  for (int j = 0; j < length; j += kLanes) {
    const Vector pull = load(others + j) / (load(others + j) + splat(one));
    store(load(pulls + j) + pull, pulls + j);
    sum += pull;
  }
  return sumOf(sum);
}

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asnmf {

HWY_EXPORT(pairwiseSteps);
HWY_EXPORT(addPairwisePulls);

void simd::pairwiseSteps(float* user, Matrix& items, std::span<const Index> seen,
                         std::span<const Index> unseen, float step, float decay) {
  HWY_DYNAMIC_DISPATCH(pairwiseSteps)(user, items, seen, unseen, step, decay);
}

float simd::addPairwisePulls(float one, const float* others, int length, float* pulls) {
  return HWY_DYNAMIC_DISPATCH(addPairwisePulls)(one, others, length, pulls);
}

}  // namespace asnmf
#endif
