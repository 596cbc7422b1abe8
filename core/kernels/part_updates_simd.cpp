#include <numeric>

#include "core/kernels/part_updates.h"
#include "core/kernels/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/part_updates_simd.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, like every header that is read once for each instruction set.
#include <hwy/contrib/math/math-inl.h>

#include "core/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asnmf::HWY_NAMESPACE {

// The first `columns` columns of `from` become rows of `to`, in which the last row of `from` fills the rest.
HWY_INLINE void transpose(const float* from, int rows, int stride, int columns, float* to, int toStride) {
  for (int first = 0; first < toStride; first += kLanes) {
    const float* some[kLanes];
    ASNMF_UNROLL for (int j = 0; j < kLanes; ++j) some[j] = from + std::min(first + j, rows - 1) * stride;
    for (int k = 0; k < columns; k += kQuad) {
      Vector quad[kQuad];
      transposeQuad(some, k, quad);
      ASNMF_UNROLL for (int c = 0; c < kQuad; ++c) {
        if (k + c < columns) store(quad[c], to + (k + c) * toStride + first);
      }
    }
  }
}

// With F the fixed factor and y = Fv, both updates of a row v start from its pull: Fᵀx for the squared loss,
// and Fᵀ(x / y) for the other.
class PanelUpdate {
 public:
  explicit PanelUpdate(const PartStep& step)
      : step_(step),
        rank_(step.fixed.columns()),
        isDense_(step.cells.panels.rows() > 0),
        rows_(step.fixed.stride(), kPanelRows),
        pulls_(step.fixed.stride(), kPanelRows),
        terms_(kCachedCells + kTileRows, kPanelRows),
        sparsePulls_(kPanelRows, rank_) {}

  void update(Index panel) {
    const Index first = panel * kPanelRows;
    const int count = std::min(kPanelRows, step_.moving.rows() - first);
    const int stride = step_.fixed.stride();
    std::fill_n(losses_, kPanelRows, 0.0);
    transpose(step_.moving.row(first), count, stride, rank_, rows_.row(0), kPanelRows);
    if (isDense_) {
      pullDense(panel);
    } else {
      for (int lane = 0; lane < count; ++lane) pullSparse(first + lane, lane);
      transpose(sparsePulls_.row(0), count, stride, rank_, pulls_.row(0), kPanelRows);
    }
    if (step_.losses != nullptr) {
      if (!isDense_ || !step_.rebuilds) addUnvisitedLoss();
      std::copy_n(losses_, count, step_.losses + first);
    }
    if (step_.squared) descend();
    moveOn(step_.lastUpdate.row(panel * rank_));
    transpose(rows_.row(0), stride, kPanelRows, count, step_.moving.row(first), stride);
  }

 private:
  static constexpr int kCachedCells = 48;

  // Replaces each y by what its cell adds to the pull, and adds the losses to a block of `sums`. Those of
  // sparse cells lack the y² or y that a 0 would cost.
  HWY_INLINE void weigh(const float* cells, float* rebuilt, int length, float* sums) const {
    const Vector tiny = splat(kLeastEntry * kLeastEntry);
    const Vector zeroCost = splat(isDense_ ? 0 : 1);
    const bool squared = step_.squared;
    const bool measures = step_.losses != nullptr;
    ASNMF_FOR_VECTORS(j, length) {
      const Vector y = load(rebuilt + j);
      const Vector x = hn::IfThenElse(load(cells + j) < splat(0), y, load(cells + j));
      const Vector term = squared ? x : x / hn::Max(y, tiny);
      store(term, rebuilt + j);
      if (!measures) continue;
      const Vector loss = squared ? (x - y) * (x - y) - zeroCost * y * y
                                  : x * hn::Log(Floats(), hn::Max(term, tiny)) + (y - zeroCost * y - x);
      store(load(sums + jInBlock) + loss, sums + jInBlock);
    }
  }

  // pulls += Fᵀ terms, for `count` rows of F. Meanwhile it fetches the next rows of F and of the cells.
  HWY_INLINE void addPulls(const float* fixed, const float* terms, const float* cells, int count) {
    constexpr int kHeight = std::max(1, 8 / kBlockVectors);
    const std::size_t stride = step_.fixed.stride();
    for (int top = 0; top < rank_; top += kHeight) {
      Vector sums[kHeight][kBlockVectors];
      ASNMF_UNROLL for (auto& row : sums) {
        ASNMF_UNROLL for (Vector& sum : row) sum = splat(0);
      }
      const float* ahead = top == 0 ? cells + count * kPanelRows : fixed + count * stride + top;
      const std::size_t pace = top == 0 ? kPanelRows : stride;
      const float* heights = fixed + top;
      for (int j = 0; j < count; ++j, heights += stride, ahead += pace) {
        hwy::Prefetch(ahead);
        ASNMF_UNROLL for (int h = 0; h < kHeight; ++h) {
          ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
            sums[h][v] = hn::MulAdd(splat(heights[h]), load(terms + j * kPanelRows + v * kLanes), sums[h][v]);
          }
        }
      }
      ASNMF_UNROLL for (int h = 0; h < kHeight; ++h) {
        float* out = pulls_.row(top + h);
        ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v)
            store(sums[h][v] + load(out + v * kLanes), out + v * kLanes);
      }
    }
  }

  HWY_NOINLINE void pullDense(Index panel) {
    const Index length = step_.fixed.rows();
    std::fill(pulls_.row(0), pulls_.row(pulls_.rows()), 0.0F);
    for (Index first = 0; first < length; first += kCachedCells) {
      const int count = std::min(kCachedCells, length - first);
      const float* cells = step_.cells.panels.row(panel * length + first);
      if (step_.rebuilds) {
        for (int top = 0; top < count; top += kTileRows) {
          const float* left[kTileRows];
          for (int j = 0; j < kTileRows; ++j) left[j] = step_.fixed.row(first + std::min(top + j, count - 1));
          multiplyTile(left, rank_, rows_.row(0), kPanelRows, terms_.row(top));
        }
        HWY_ALIGN float sums[kPanelRows] = {};
        weigh(cells, terms_.row(0), count * kPanelRows, sums);
        for (int lane = 0; lane < kPanelRows; ++lane) losses_[lane] += sums[lane];
      }
      addPulls(step_.fixed.row(first), step_.rebuilds ? terms_.row(0) : cells, cells, count);
    }
  }

  HWY_NOINLINE void pullSparse(Index index, int lane) {
    const SparseRow row = step_.cells.sparse.row(index);
    float* pull = sparsePulls_.row(lane);
    HWY_ALIGN float cells[kTile];
    HWY_ALIGN float terms[kTile];
    HWY_ALIGN float sums[kBlock] = {};
    std::fill_n(pull, step_.fixed.stride(), 0.0F);
    for (int first = 0; first < row.size(); first += kTile) {
      const Picked picked = pick(step_.fixed, &row.indices[first], std::min(kTile, row.size() - first));
      if (step_.rebuilds) {
        const int padded = (picked.count + kBlock - 1) / kBlock * kBlock;
        dots(picked, step_.moving.row(index), terms);
        std::fill(terms + picked.count, terms + padded, 0.0F);
        std::fill(std::copy_n(&row.values[first], picked.count, cells), cells + padded, 0.0F);
        weigh(cells, terms, padded, sums);
      }
      combine(picked, step_.rebuilds ? terms : &row.values[first], pull);
    }
    losses_[lane] = std::accumulate(sums, sums + kBlock, 0.0);
  }

  // Σ y or Σ y² over all cells, and −2 Σ xy if they were not rebuilt.
  void addUnvisitedLoss() {
    for (int k = 0; k < rank_; ++k) {
      HWY_ALIGN float slopes[kPanelRows];
      std::fill_n(slopes, kPanelRows, step_.squared ? 0 : step_.summary(0, k));
      if (!step_.rebuilds) addScaled(slopes, -2, pulls_.row(k), kPanelRows);
      if (step_.squared) addGramTimesRows(k, slopes);
      for (int lane = 0; lane < kPanelRows; ++lane) losses_[lane] += double{slopes[lane]} * rows_(k, lane);
    }
  }

  // out += row k of the Gram matrix times each row. Four sums at a time hide the latency of the additions.
  HWY_INLINE void addGramTimesRows(int k, float* out) const {
    const float* gram = step_.summary.row(k);
    const float* rows = rows_.row(0);
    Vector sums[4][kBlockVectors];
    ASNMF_UNROLL for (auto& row : sums) {
      ASNMF_UNROLL for (Vector& sum : row) sum = splat(0);
    }
    for (int first = 0; first < rank_; first += 4) {
      ASNMF_UNROLL for (int j = 0; j < 4; ++j) {
        ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
          const Vector values = load(rows + (first + j) * kPanelRows + v * kLanes);
          sums[j][v] = hn::MulAdd(splat(gram[first + j]), values, sums[j][v]);
        }
      }
    }
    ASNMF_UNROLL for (int v = 0; v < kBlockVectors; ++v) {
      store(load(out + v * kLanes) + ((sums[0][v] + sums[1][v]) + (sums[2][v] + sums[3][v])),
            out + v * kLanes);
    }
  }

  // Exact minimisation over one non-negative coordinate after another.
  HWY_NOINLINE void descend() {
    for (int sweep = 0; sweep < step_.sweeps; ++sweep) {
      for (int k = 0; k < rank_; ++k) {
        const float curvature = step_.summary(k, k);
        if (curvature < kLeastEntry * kLeastEntry) continue;
        HWY_ALIGN float pushes[kPanelRows] = {};
        addGramTimesRows(k, pushes);
        float* row = rows_.row(k);
        ASNMF_FOR_VECTORS(j, kPanelRows) {
          const Vector change = (load(pulls_.row(k) + j) - load(pushes + j)) * splat(1 / curvature);
          store(hn::Max(load(row + j) + change, splat(0)), row + j);
        }
      }
    }
  }

  // Makes the multiplicative update, if it is due, and adds the momentum.
  void moveOn(float* last) {
    for (int k = 0; k < rank_; ++k, last += kPanelRows) {
      float* row = rows_.row(k);
      const Vector least = splat(step_.squared ? 0 : kLeastEntry);
      ASNMF_FOR_VECTORS(j, kPanelRows) {
        Vector value = load(row + j);
        if (!step_.squared)
          value = hn::Max(value * load(pulls_.row(k) + j) / splat(step_.summary(0, k)), least);
        const Vector further = splat(step_.momentum) * (value - load(last + j));
        store(value, last + j);
        // There an entry falls by a factor, so that it stays above 0.
        const Vector moved =
            step_.squared
                ? value + further
                : hn::IfThenElse(further < splat(0), value * value / (value - further), value + further);
        store(hn::Max(moved, least), row + j);
      }
    }
  }

  const PartStep& step_;
  const int rank_;
  const bool isDense_;
  // These have a column for each row of the panel.
  Matrix rows_;
  Matrix pulls_;
  Matrix terms_;
  Matrix sparsePulls_;  // A row for each.
  double losses_[kPanelRows] = {};
};

void updateParts(const PartStep& step, Index firstPanel, Index endPanel) {
  PanelUpdate panels(step);
  for (Index panel = firstPanel; panel < endPanel; ++panel) panels.update(panel);
}

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asnmf {

ASNMF_DEFINE_KERNEL(updateParts);

}  // namespace asnmf
#endif
