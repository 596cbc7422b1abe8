#include <hwy/aligned_allocator.h>

#include <bit>
#include <numeric>

#include "core/kernels/row_updates.h"
#include "core/kernels/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/row_updates_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asnmf::HWY_NAMESPACE {

// Entries are taken this many at a time, so that their rows are still cached for a second look.
constexpr int kTile = 64;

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
    addObserved(step.fixed, row, u, weight - 1, 1, residual);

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
      if (number == mostSteps) {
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
  std::vector<Index> factors(rank);
  std::iota(factors.begin(), factors.end(), 0);
  Matrix scratch(2, length);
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
    ASNMF_FOR_VECTORS(k, length) {
      const Vector ratio = load(above + k) / hn::Max(load(below + k), splat(1e-35F));
      store(hn::Max(load(u + k) * ratio, splat(kFloor)), u + k);
    }
    std::fill(u + rank, u + length, 0.0F);
  }
}

// Most coordinates of a non-negative row are 0 and stay there. Only the others, and those whose gradient
// points away from 0, get their column of the observed rows copied out and are visited.
class Descent {
 public:
  Descent(const HalfStep& step, const Matrix& gram, int longestRow)
      : step_(step),
        gram_(gram),
        length_(step.fixed.stride()),
        weight_(static_cast<float>(step.objective.weight)),
        vectors_(3, length_),
        errors_(1, longestRow),
        columns_(hwy::AllocateAligned<float>(static_cast<std::size_t>(errors_.stride()) * length_)),
        working_(length_) {
    if (!columns_) throw std::bad_alloc();
  }

  void update(Index index) {
    row_ = step_.entries.row(index);
    u_ = step_.moving.row(index);
    padded_ = (row_.size() + kBlock - 1) / kBlock * kBlock;
    ridge_ = static_cast<float>(step_.objective.ridge(row_.size(), step_.fixedInUse));
    count_ = 0;
    admitSupport();
    sweep();
    admitDescending();
    sweep();
  }

 private:
  float* gramTimesU() { return vectors_.row(0); }
  float* curvatures() { return vectors_.row(1); }
  float* spare() { return vectors_.row(2); }
  float* column(int position) { return columns_.get() + static_cast<std::size_t>(position) * padded_; }

  HWY_INLINE void admit(std::uint64_t bits, int firstCoordinate) {
    for (; bits != 0; bits &= bits - 1) working_[count_++] = firstCoordinate + std::countr_zero(bits);
  }

  // Also sets errors = (1 − w) Vu − x, and Gu.
  void admitSupport() {
    for (int first = 0; first < length_; first += 64) {
      std::uint64_t bits = 0;
      for (int k = first; k < std::min(first + 64, length_); k += kLanes) {
        bits |= bitsOf(load(u_ + k) > splat(0)) << (k - first);
      }
      admit(bits, first);
    }
    copyColumns(0);
    float* errors = errors_.row(0);
    std::fill_n(errors + padded_ - kBlock, kBlock, 0.0F);
    std::copy(row_.values.begin(), row_.values.end(), errors);
    ASNMF_FOR_VECTORS(j, padded_) store(hn::Neg(load(errors + j)), errors + j);
    for (int position = 0; position < count_; ++position) {
      spare()[position] = u_[working_[position]];
      addScaled(errors, (1 - weight_) * spare()[position], column(position), padded_);
    }
    std::fill_n(gramTimesU(), length_, 0.0F);
    if (weight_ > 0) combine(pick(gram_, working_.data(), count_), spare(), gramTimesU());
  }

  void admitDescending() {
    float* gradient = spare();
    ASNMF_FOR_VECTORS(k, length_) store(splat(weight_) * load(gramTimesU() + k), gradient + k);
    for (int first = 0; first < row_.size(); first += kTile) {
      combine(pick(step_.fixed, &row_.indices[first], std::min(kTile, row_.size() - first)),
              errors_.row(0) + first, gradient);
    }
    const int before = count_;
    for (int position = 0; position < before; ++position) gradient[working_[position]] = 0;
    for (int first = 0; first < length_; first += 64) {
      std::uint64_t bits = 0;
      for (int k = first; k < std::min(first + 64, length_); k += kLanes) {
        bits |= bitsOf(load(gradient + k) < splat(0)) << (k - first);
      }
      admit(bits, first);
    }
    copyColumns(before);
  }

  void copyColumns(int from) {
    constexpr int kGroup = 8;
    const int end = count_;
    const int size = row_.size();
    const std::size_t padded = padded_;
    const Index* working = working_.data();
    const Picked observed = pick(step_.fixed, row_.indices.data(), size);
    for (int first = 0; first < size; first += kGroup) {
      const float* rows[kGroup];
      ASNMF_UNROLL for (int j = 0; j < kGroup; ++j) rows[j] = observed[std::min(first + j, size - 1)];
      float* out = column(from) + first;
      for (int position = from; position < end; ++position, out += padded) {
        const Index k = working[position];
        ASNMF_UNROLL for (int j = 0; j < kGroup; ++j) out[j] = rows[j][k];
      }
    }
    for (int position = from; position < end; ++position) {
      float* values = column(position);
      ASNMF_UNROLL for (int lane = 0; lane < kBlock; lane += kLanes) {
        const int j = padded_ - kBlock + lane;
        store(hn::IfThenElseZero(hn::FirstN(Floats(), std::max(0, size - j)), load(values + j)), values + j);
      }
      const Index k = working[position];
      const float curvature = (1 - weight_) * dot(values, values, padded_) + weight_ * gram_(k, k) + ridge_;
      curvatures()[position] = curvature > 1e-30F ? 1 / curvature : 0;
    }
  }

  void sweep() {
    float* errors = errors_.row(0);
    float* pulled = gramTimesU();
    const float* inverses = curvatures();
    const float weight = weight_;
    const float ridge = ridge_;
    for (int position = 0; position < count_; ++position) {
      const Index k = working_[position];
      const float* values = column(position);
      const float old = u_[k];
      const float gradient = dot(values, errors, padded_) + (weight * pulled[k] + ridge * old);
      const float change = std::max(-old, -gradient * inverses[position]);
      u_[k] = old + change;
      addScaled(errors, (1 - weight) * change, values, padded_);
      if (weight > 0) addScaled(pulled, change, gram_.row(k), length_);
    }
  }

  const HalfStep& step_;
  const Matrix& gram_;
  const int length_;
  const float weight_;
  Matrix vectors_;
  Matrix errors_;
  hwy::AlignedFreeUniquePtr<float[]> columns_;
  std::vector<Index> working_;  // The coordinates being visited, count_ of them.

  SparseRow row_;
  float* u_ = nullptr;
  int padded_ = 0;
  int count_ = 0;
  float ridge_ = 0;
};

void coordinateDescent(const HalfStep& step, std::span<const Index> rows, const Matrix& gram) {
  int longest = 1;
  for (const Index index : rows) longest = std::max(longest, step.entries.row(index).size());
  Descent descent(step, gram, longest);
  for (const Index index : rows) descent.update(index);
}

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asnmf {

HWY_EXPORT(conjugateGradient);
HWY_EXPORT(coordinateDescent);
HWY_EXPORT(multiplicativeUpdate);

void simd::conjugateGradient(const HalfStep& step, std::span<const Index> rows, const Matrix& eigenvalues,
                             int mostSteps, float tolerance) {
  HWY_DYNAMIC_DISPATCH(conjugateGradient)(step, rows, eigenvalues, mostSteps, tolerance);
}

void simd::coordinateDescent(const HalfStep& step, std::span<const Index> rows, const Matrix& gram) {
  HWY_DYNAMIC_DISPATCH(coordinateDescent)(step, rows, gram);
}

void simd::multiplicativeUpdate(const HalfStep& step, std::span<const Index> rows, const Matrix& gram) {
  HWY_DYNAMIC_DISPATCH(multiplicativeUpdate)(step, rows, gram);
}

}  // namespace asnmf
#endif
