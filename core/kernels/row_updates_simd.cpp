#include "core/kernels/dense.h"
#include "core/kernels/row_updates.h"
#include "core/kernels/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/row_updates_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asnmf::HWY_NAMESPACE {

// out += Σ (ofScore · (v·p) + ofValue · x) v over the row's entries (v, x).
HWY_NOINLINE void addObserved(const Matrix& fixed, SparseRow row, const float* p, float ofScore,
                              float ofValue, float* out) {
  HWY_ALIGN float weights[kTile];
  for (int first = 0; first < row.size(); first += kTile) {
    const Picked tile = pick(fixed, &row.indices[first], std::min(kTile, row.size() - first));
    dots(tile, p, weights);
    const float* values = &row.values[first];
    int j = 0;
    for (; j + kLanes <= tile.count; j += kLanes) {
      store(hn::MulAdd(splat(ofScore), load(weights + j), splat(ofValue) * hn::LoadU(Floats(), values + j)),
            weights + j);
    }
    for (; j < tile.count; ++j) weights[j] = ofScore * weights[j] + ofValue * values[j];
    combine(tile, weights, out);
  }
}

// The same where entry j has the factor sign · extra[j] in place of ofScore.
HWY_NOINLINE void addWeighted(const Matrix& fixed, SparseRow row, const float* p, const float* extra,
                              float sign, float ofValue, float* out) {
  HWY_ALIGN float weights[kTile];
  for (int first = 0; first < row.size(); first += kTile) {
    const Picked tile = pick(fixed, &row.indices[first], std::min(kTile, row.size() - first));
    dots(tile, p, weights);
    for (int j = 0; j < tile.count; ++j)
      weights[j] = sign * extra[first + j] * weights[j] + ofValue * row.values[first + j];
    combine(tile, weights, out);
  }
}

// Σ (v·p)² over the row's entries.
HWY_INLINE float sumOfSquaredScores(const Matrix& fixed, SparseRow row, const float* p) {
  HWY_ALIGN float scores[kTile] = {};
  Vector sum = splat(0);
  for (int first = 0; first < row.size(); first += kTile) {
    const Picked tile = pick(fixed, &row.indices[first], std::min(kTile, row.size() - first));
    dots(tile, p, scores);
    for (int j = 0; j < tile.count; j += kLanes) {
      const Vector score = hn::IfThenElseZero(hn::FirstN(Floats(), tile.count - j), load(scores + j));
      sum = hn::MulAdd(score, score, sum);
    }
  }
  return sumOf(sum);
}

void conjugateGradient(const HalfStep& step, std::span<const Index> rows, const Matrix& eigenvalues,
                       int mostSteps, float tolerance) {
  constexpr float kTiny = 1e-30F;
  const int length = step.fixed.stride();
  const auto weight = static_cast<float>(step.objective.weight);
  const float* spectrum = eigenvalues.row(0);
  // Without a ridge, directions in which the fixed factor has only rounding noise must not be magnified.
  const float smallest = std::max(kTiny, 1e-6F * *std::max_element(spectrum, spectrum + length));
  Matrix scratch(6, length);
  float* diagonal = scratch.row(0);
  float* inverse = scratch.row(1);
  float* residual = scratch.row(2);
  float* scaled = scratch.row(3);
  float* direction = scratch.row(4);
  float* product = scratch.row(5);

  for (const Index index : rows) {
    const SparseRow row = step.entries.row(index);
    float* u = step.moving.row(index);
    const Vector ridge = splat(static_cast<float>(step.objective.ridge(row.size(), step.fixedInUse)));
    // The preconditioner is A as it would be if the row's entries were a fair sample of the fixed rows.
    const Vector share = splat(weight + (1 - weight) * row.size() / step.fixedInUse);
    ASNMF_FOR_VECTORS(k, length) {
      const Vector known = hn::MulAdd(splat(weight), load(spectrum + k), ridge);
      store(known, diagonal + k);
      store(splat(1) / hn::MulAdd(share, load(spectrum + k) + splat(smallest), ridge), inverse + k);
      store(hn::Neg(known * load(u + k)), residual + k);
    }
    const float* extra = step.extraWeightsOf(index);
    if (extra != nullptr) {
      addWeighted(step.fixed, row, u, extra, -1, 1, residual);
    } else {
      addObserved(step.fixed, row, u, weight - 1, 1, residual);
    }
    if (step.hasLinearTerm()) {
      step.findLinearTerm(index, std::span(scaled, length));
      addScaled(residual, 1, scaled, length);
    }

    float previous = 0;
    float enough = kTiny;
    for (int number = 1; number <= mostSteps; ++number) {
      ASNMF_FOR_VECTORS(k, length) store(load(residual + k) * load(inverse + k), scaled + k);
      const float size = dot(residual, scaled, length);
      if (size <= enough) break;
      if (number == 1) enough = std::max(kTiny, size * tolerance * tolerance);
      const Vector keep = splat(number == 1 ? 0 : size / previous);
      previous = size;
      ASNMF_FOR_VECTORS(k, length) {
        const Vector next = hn::MulAdd(keep, load(direction + k), load(scaled + k));
        store(next, direction + k);
        store(next * load(diagonal + k), product + k);
      }
      // The last step needs only the curvature along its direction, which is half the work.
      float curvature = 0;
      if (extra != nullptr) {
        addWeighted(step.fixed, row, direction, extra, 1, 0, product);
      } else if (number == mostSteps) {
        curvature = (1 - weight) * sumOfSquaredScores(step.fixed, row, direction);
      } else {
        addObserved(step.fixed, row, direction, 1 - weight, 0, product);
      }
      curvature += dot(direction, product, length);
      if (curvature <= 1e-6F * size) break;
      addScaled(u, size / curvature, direction, length);
      addScaled(residual, -size / curvature, product, length);
    }
  }
}

void multiplicativeUpdate(const HalfStep& step, std::span<const Index> rows, const Matrix& gram) {
  // An entry at 0 could never grow again, and one near it would make slow denormal products.
  constexpr float kFloor = 1e-10F;
  const int length = step.fixed.stride();
  const int rank = step.fixed.columns();
  const auto weight = static_cast<float>(step.objective.weight);
  const std::vector<Index> factors = indicesBelow(rank);
  Matrix scratch(3, length);
  float* linear = scratch.row(2);
  float* above = scratch.row(0);
  float* below = scratch.row(1);

  for (const Index index : rows) {
    const SparseRow row = step.entries.row(index);
    float* u = step.moving.row(index);
    std::fill_n(above, 2 * length, 0.0F);
    combine(pick(step.fixed, row.indices.data(), row.size()), row.values.data(), above);
    if (weight > 0) combine(pick(gram, factors.data(), rank), u, below);
    const Vector ridge = splat(static_cast<float>(step.objective.ridge(row.size(), step.fixedInUse)));
    ASNMF_FOR_VECTORS(k, length) {
      store(hn::MulAdd(splat(weight), load(below + k), ridge * load(u + k)), below + k);
    }
    addObserved(step.fixed, row, u, 1 - weight, 0, below);
    if (step.hasLinearTerm()) step.findLinearTerm(index, std::span(linear, length));
    ASNMF_FOR_VECTORS(k, length) {
      const Vector gain = load(above + k) + hn::Max(load(linear + k), splat(0));
      const Vector cost = load(below + k) - hn::Min(load(linear + k), splat(0));
      const Vector ratio = gain / hn::Max(cost, splat(1e-35F));
      store(hn::Max(load(u + k) * ratio, splat(kFloor)), u + k);
    }
    std::fill(u + rank, u + length, 0.0F);
  }
}

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asnmf {

ASNMF_DEFINE_KERNEL(conjugateGradient);
ASNMF_DEFINE_KERNEL(multiplicativeUpdate);

}  // namespace asnmf
#endif
