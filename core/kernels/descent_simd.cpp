#include <hwy/aligned_allocator.h>

#include <bit>

#include "core/kernels/row_updates.h"
#include "core/kernels/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/descent_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asnmf::HWY_NAMESPACE {

// Two sweeps over a row's coordinates. Most coordinates of a non-negative row are 0 and stay there, so the
// first visits only the others, and the second adds those whose gradient then points away from 0. Only these
// get their column of the observed rows V copied out.
class Descent {
 public:
  // `fixed` and `gram` hold the columns from `first` on.
  Descent(const HalfStep& step, const Matrix& fixed, const Matrix& gram, int first, int longestRow)
      : step_(step),
        fixed_(fixed),
        gram_(gram),
        first_(first),
        length_(fixed.stride()),
        weight_(static_cast<float>(step.objective.weight)),
        vectors_(5, length_),
        errors_(2, pitchFor(longestRow)),
        columns_(hwy::AllocateAligned<float>(static_cast<std::size_t>(errors_.stride()) * length_)),
        marks_((length_ + 63) / 64),
        copied_(marks_.size()),
        working_(length_),
        quads_(length_ / kQuad) {
    if (!columns_) throw std::bad_alloc();
  }

  void update(Index index) {
    begin(index, step_.moving.row(index));
    findErrors();
    sweep();
    admitDescending();
    sweep();
  }

  // What the row `next` needs is fetched meanwhile.
  void updateBlock(Index index, Index next, const ColumnBlock& block) {
    auto& [columns, values] = block.moving[index];
    const auto from = std::ranges::lower_bound(columns, first_) - columns.begin();
    const auto to = std::ranges::lower_bound(columns, first_ + length_) - columns.begin();
    if (from == to && !block.admits) return;
    float* u = vectors_.row(4);
    std::fill_n(u, length_, 0.0F);
    for (auto j = from; j < to; ++j) u[columns[j] - first_] = values[j];
    begin(index, u);
    std::fill_n(gramTimesU(), length_, 0.0F);
    const NonZeros& ahead = block.moving[next];
    for (std::size_t first = 0; first < std::max(columns.size(), ahead.columns.size()); first += kTile) {
      for (std::size_t j = first; j < std::min(first + kTile, ahead.columns.size()); j += kBlock) {
        hwy::Prefetch(&ahead.columns[j]);
        hwy::Prefetch(&ahead.values[j]);
      }
      if (first < columns.size())
        combine(pick(gram_, &columns[first], std::min<int>(kTile, columns.size() - first)), &values[first],
                gramTimesU());
    }
    if (const float* target = step_.targetOf(next)) prefetchRow(target + first_, length_);
    const auto nextRow = step_.entries.row(next);
    for (const Index other : nextRow.indices.first(std::min(kBlock, nextRow.size())))
      prefetchRow(fixed_.row(other), length_);

    float* errors = block.errors + step_.entries.offsets[index];
    std::fill(std::copy_n(errors, row_.size(), errors_.row(0)), errors_.row(0) + pitch_, 0.0F);
    if (block.admits) admitDescending();
    sweep();
    std::copy_n(errors_.row(0), row_.size(), errors);

    int count = 0;
    float* kept = spare();
    for (const Index k : std::span(working_.data(), count_)) {
      kept[count] = u[k];
      working_[count] = first_ + k;
      count += u[k] > 0 ? 1 : 0;
    }
    columns.insert(columns.erase(columns.begin() + from, columns.begin() + to), working_.begin(),
                   working_.begin() + count);
    values.insert(values.erase(values.begin() + from, values.begin() + to), kept, kept + count);
  }

 private:
  void begin(Index index, float* u) {
    row_ = step_.entries.row(index);
    u_ = u;
    pitch_ = pitchFor(row_.size());
    std::fill(marks_.begin(), marks_.end(), 0);
    std::fill(copied_.begin(), copied_.end(), 0);
    admit([this](int k) HWY_ATTR { return load(u_ + k) > splat(0); });
    if (step_.hasLinearTerm()) step_.findLinearTerm(index, std::span(linearTerm(), length_), first_);
    const float* extra = step_.extraWeightsOf(index);
    if (extra != nullptr)
      std::fill(std::copy_n(extra, row_.size(), extraWeights()), extraWeights() + pitch_, 0.0F);
  }

  void admitDescending() {
    findGradient();
    admit([this](int k) HWY_ATTR { return load(spare() + k) < splat(0); });
  }

  // An odd number of blocks, so that columns do not compete for the same cache sets.
  static int pitchFor(int entries) { return ((entries + kBlock - 1) / kBlock | 1) * kBlock; }

  float* gramTimesU() { return vectors_.row(0); }
  float* spare() { return vectors_.row(1); }
  const float* zeros() { return vectors_.row(2); }
  float* linearTerm() { return vectors_.row(3); }
  float* extraWeights() { return errors_.row(1); }
  float* column(int k) { return columns_.get() + static_cast<std::size_t>(k) * pitch_; }

  // Adds the coordinates that pass the test to working_, and copies their columns.
  template <class Test>
  HWY_INLINE void admit(const Test& passes) {
    int count = 0;
    int quads = 0;
    for (int first = 0; first < length_; first += 64) {
      std::uint64_t bits = marks_[first / 64];
      for (int k = first; k < std::min(first + 64, length_); k += kLanes)
        bits |= bitsOf(passes(k)) << (k - first);
      marks_[first / 64] = bits;
      std::uint64_t needed =
          (bits | bits >> 1 | bits >> 2 | bits >> 3) & 0x1111111111111111 & ~copied_[first / 64];
      copied_[first / 64] |= needed;
      for (; bits != 0; bits &= bits - 1) working_[count++] = first + std::countr_zero(bits);
      for (; needed != 0; needed &= needed - 1) quads_[quads++] = first + std::countr_zero(needed);
    }
    count_ = count;
    if (quads > 0) copyColumns({quads_.data(), static_cast<std::size_t>(quads)});
  }

  HWY_NOINLINE void copyColumns(std::span<const int> quads) {
    const Picked observed = pick(fixed_, row_.indices.data(), row_.size());
    const int pitch = pitch_;
    const int length = length_;
    float* columns = columns_.get();
    for (int first = 0; first < pitch; first += kLanes) {
      const float* rows[kLanes];
      if (first + 2 * kLanes <= observed.count) {
        ASNMF_UNROLL for (int j = 0; j < kLanes; ++j) rows[j] = observed[first + j];
        if (quads.size() * kQuad * 2 > static_cast<std::size_t>(length)) {
          ASNMF_UNROLL for (int j = 0; j < kLanes; ++j) prefetchRow(observed[first + kLanes + j], length);
        }
      } else {
        ASNMF_UNROLL for (int j = 0; j < kLanes; ++j) {
          rows[j] = first + j < observed.count ? observed[first + j] : zeros();
        }
      }
      for (const int k : quads) {
        Vector quad[kQuad];
        transposeQuad(rows, k, quad);
        ASNMF_UNROLL for (int c = 0; c < kQuad; ++c)
            store(quad[c], columns + static_cast<std::size_t>(k + c) * pitch + first);
      }
    }
  }

  // Sets errors = (1 − w) Vu − x and gramTimesU = Gu. A sweep keeps both true.
  HWY_NOINLINE void findErrors() {
    float* errors = errors_.row(0);
    float* gramProduct = gramTimesU();
    float* values = spare();
    for (int position = 0; position < count_; ++position) values[position] = u_[working_[position]];
    std::fill_n(gramProduct, length_, 0.0F);
    if (weight_ > 0) combine(pick(gram_, working_.data(), count_), values, gramProduct);

    std::fill_n(errors, pitch_, 0.0F);
    combine({columns_.get(), static_cast<std::size_t>(pitch_), working_.data(), count_}, values, errors);
    const float kept = 1 - weight_;
    const float* x = row_.values.data();
    const int size = row_.size();
    if (step_.extraWeights != nullptr) {
      const float* extra = extraWeights();
      for (int j = 0; j < size; ++j) errors[j] = extra[j] * errors[j] - x[j];
      return;
    }
    int j = 0;
    for (; j + kLanes <= size; j += kLanes) {
      store(hn::MulSub(splat(kept), load(errors + j), hn::LoadU(Floats(), x + j)), errors + j);
    }
    for (; j < size; ++j) errors[j] = kept * errors[j] - x[j];
  }

  // Sets spare = the gradient where u is 0.
  HWY_NOINLINE void findGradient() {
    const float* errors = errors_.row(0);
    const float* gramProduct = gramTimesU();
    float* values = spare();
    const int size = row_.size();
    const Vector weight = splat(weight_);
    ASNMF_FOR_VECTORS(k, length_)
    store(hn::MulSub(weight, load(gramProduct + k), load(linearTerm() + k)), values + k);
    for (int first = 0; first < size; first += kTile) {
      combine(pick(fixed_, &row_.indices[first], std::min(kTile, size - first)), errors + first, values);
    }
  }

  void sweep() {
    if (count_ > 0) step_.extraWeights != nullptr ? sweepWith<true>() : sweepWith<false>();
  }

  template <bool kExtraWeights>
  HWY_NOINLINE void sweepWith() {
    const float* extra = extraWeights();
    const float* linear = linearTerm();
    const auto weighted = [extra](const float* values, int j) HWY_ATTR {
      return kExtraWeights ? load(values + j) * load(extra + j) : load(values + j);
    };
    float* errors = errors_.row(0);
    float* gramProduct = gramTimesU();
    float* u = u_;
    const int padded = (row_.size() + kBlock - 1) / kBlock * kBlock;
    const int length = length_;
    const float weight = weight_;
    const float kept = kExtraWeights ? 1 : 1 - weight;
    const auto ridge = static_cast<float>(step_.objective.ridge(row_.size(), step_.fixedInUse));
    // Each coordinate's change reaches the errors in the pass that finds the next one's gradient.
    const float* previous = column(working_[0]);
    float pending = 0;
    for (const Index k : std::span(working_.data(), count_)) {
      const float* values = column(k);
      Vector slopes[kBlockVectors];
      Vector squares[kBlockVectors];
      ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) slopes[v] = squares[v] = splat(0);
      for (int first = 0; first < padded; first += kBlock) {
        ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
          const int j = first + v * kLanes;
          const Vector error = hn::MulAdd(splat(pending), weighted(previous, j), load(errors + j));
          const Vector value = load(values + j);
          store(error, errors + j);
          slopes[v] = hn::MulAdd(value, error, slopes[v]);
          squares[v] = hn::MulAdd(value, weighted(values, j), squares[v]);
        }
      }
      ASNMF_UNROLL for (int v = 1; v < kBlockVectors; ++v) {
        slopes[0] += slopes[v];
        squares[0] += squares[v];
      }
      const float old = u[k];
      const float curvature = kept * sumOf(squares[0]) + (weight * gram_(first_ + k, k) + ridge);
      const float inverse = curvature > 1e-30F ? -1 / curvature : 0;
      const float gradient = sumOf(slopes[0]) + (weight * gramProduct[k] + ridge * old) - linear[k];
      const float change = std::max(-old, gradient * inverse);
      u[k] = old + change;
      if (weight > 0 && change != 0) addScaled(gramProduct, change, gram_.row(first_ + k), length);
      pending = kept * change;
      previous = values;
    }
    ASNMF_FOR_VECTORS(j, padded)
    store(hn::MulAdd(splat(pending), weighted(previous, j), load(errors + j)), errors + j);
  }

  const HalfStep& step_;
  const Matrix& fixed_;
  const Matrix& gram_;
  const int first_;
  const int length_;
  const float weight_;
  Matrix vectors_;
  Matrix errors_;
  hwy::AlignedFreeUniquePtr<float[]> columns_;
  std::vector<std::uint64_t> marks_;   // A bit for each coordinate to visit.
  std::vector<std::uint64_t> copied_;  // A bit for the first coordinate of each quad in columns_.
  std::vector<Index> working_;         // The marked coordinates, count_ of them.
  std::vector<int> quads_;

  SparseRow row_;
  float* u_ = nullptr;
  int pitch_ = 0;
  int count_ = 0;
};

int longestOf(const HalfStep& step, std::span<const Index> rows) {
  int longest = 1;
  for (const Index index : rows) longest = std::max(longest, step.entries.row(index).size());
  return longest;
}

void coordinateDescent(const HalfStep& step, std::span<const Index> rows, const Matrix& gram) {
  Descent descent(step, step.fixed, gram, 0, longestOf(step, rows));
  for (const Index index : rows) descent.update(index);
}

void descendInBlock(const HalfStep& step, std::span<const Index> rows, const ColumnBlock& block) {
  Descent descent(step, block.fixed, block.gram, block.first, longestOf(step, rows));
  for (std::size_t j = 0; j < rows.size(); ++j)
    descent.updateBlock(rows[j], rows[std::min(j + 1, rows.size() - 1)], block);
}

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asnmf {

ASNMF_DEFINE_KERNEL(coordinateDescent);
ASNMF_DEFINE_KERNEL(descendInBlock);

}  // namespace asnmf
#endif
