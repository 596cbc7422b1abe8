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

constexpr int kBatch = simd::kTriplesABatch;

// Moves kWidth columns of the user and of a batch's rows. Each row's update asks for the same part of a row
// of the next batch, so that waiting for memory overlaps the arithmetic.
template <int kWidth>
HWY_INLINE void updateStrip(float* user, float* const* rows, float* const* nextRows, const float* gradients,
                            int count, int offset, float keep, float userKeep) {
  constexpr int kVectors = kWidth / kLanes;
  Vector before[kVectors];
  Vector after[kVectors];
  ASNMF_UNROLL for (int v = 0; v < kVectors; ++v) {
    before[v] = load(user + offset + v * kLanes);
    after[v] = before[v] * splat(userKeep);
  }
  for (int j = 0; j < count; ++j) {
    const Vector gradient = splat(gradients[j]);
    float* up = rows[j] + offset;
    float* down = rows[kBatch + j] + offset;
    prefetchRow(nextRows[j] + offset, kWidth);
    prefetchRow(nextRows[kBatch + j] + offset, kWidth);
    ASNMF_UNROLL for (int v = 0; v < kVectors; ++v) {
      const Vector a = load(up + v * kLanes);
      const Vector b = load(down + v * kLanes);
      const Vector move = gradient * before[v];
      after[v] = hn::MulAdd(gradient, a - b, after[v]);
      store(hn::MulAdd(splat(keep), a, move), up + v * kLanes);
      store(hn::MulSub(splat(keep), b, move), down + v * kLanes);
    }
  }
  ASNMF_UNROLL for (int v = 0; v < kVectors; ++v) store(after[v], user + offset + v * kLanes);
}

void pairwiseSteps(float* user, Matrix& items, std::span<const Index> seen, std::span<const Index> unseen,
                   float step, float decay) {
  constexpr int kWide = std::clamp(4 * kLanes, kBlock, 2 * kBlock);
  const int length = items.stride();
  const int total = static_cast<int>(seen.size());
  const float keep = 1 - step * decay;
  const float longestSquare = 3 / step;
  HWY_ALIGN float high[kBlock] = {};
  HWY_ALIGN float low[kBlock] = {};
  HWY_ALIGN float gradients[kBlock];
  // The seen and then the unseen rows of a batch. A short one repeats its last triple.
  float* batches[2][2 * kBatch];
  float** rows = batches[0];
  float** nextRows = batches[1];
  const auto findRows = [&, top = items.row(0)](int first, float** found) HWY_ATTR {
    ASNMF_UNROLL for (int j = 0; j < kBatch; ++j) {
      const int triple = std::min(first + j, total - 1);
      found[j] = top + static_cast<std::size_t>(seen[triple]) * length;
      found[kBatch + j] = top + static_cast<std::size_t>(unseen[triple]) * length;
    }
  };
  if (total > 0) findRows(0, nextRows);

  for (int first = 0; first < total; first += kBatch) {
    const int count = std::min(kBatch, total - first);
    std::swap(rows, nextRows);
    dotGroup<kBatch>(rows, user, length, high);
    dotGroup<kBatch>(rows + kBatch, user, length, low);
    for (int j = 0; j < kBatch; j += kLanes) {
      const Vector margin = hn::Clamp(load(high + j) - load(low + j), splat(-30), splat(30));
      store(splat(step) / (splat(1) + hn::Exp(Floats(), margin)), gradients + j);
    }
    findRows(first + kBatch, nextRows);

    float userKeep = 1;
    for (int j = 0; j < count; ++j) userKeep *= keep;
    int offset = 0;
    for (; offset + kWide <= length; offset += kWide)
      updateStrip<kWide>(user, rows, nextRows, gradients, count, offset, keep, userKeep);
    if (offset < length) updateStrip<kBlock>(user, rows, nextRows, gradients, count, offset, keep, userKeep);
    if (const float square = dot(user, user, length); square > longestSquare) {
      const Vector shrink = splat(std::sqrt(longestSquare / square));
      ASNMF_FOR_VECTORS(k, length) store(shrink * load(user + k), user + k);
    }
  }
}

float addPairwiseGradients(float one, const float* others, int length, float* gradients) {
  Vector sum = splat(0);
  for (int j = 0; j < length; j += kLanes) {
    const Vector gradient = load(others + j) / (load(others + j) + splat(one));
    store(load(gradients + j) + gradient, gradients + j);
    sum += gradient;
  }
  return sumOf(sum);
}

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asnmf {

ASNMF_DEFINE_KERNEL(pairwiseSteps);
ASNMF_DEFINE_KERNEL(addPairwiseGradients);

}  // namespace asnmf
#endif
