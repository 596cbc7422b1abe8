#include "core/kernels/score_kernels.h"
#include "core/kernels/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/score_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asnmf::HWY_NAMESPACE {

using simd::kPanelItems;
using simd::PanelUser;

HWY_INLINE std::uint64_t reaching(const float* scores, float threshold) {
  std::uint64_t bits = 0;
  ASNMF_UNROLL for (int i = 0; i < kPanelItems; i += kLanes) {
    bits |= bitsOf(load(scores + i) >= splat(threshold)) << i;
  }
  return bits;
}

std::uint64_t scoresReaching(const float* scores, float threshold) {
  return reaching(scores, threshold);
}

void scoreDensePanel(std::span<const PanelUser* const> users, const float* panel, int depth, Matrix& scores,
                     std::uint64_t* reached) {
  static_assert(kTileRows - 1 <= simd::kSpareScoreRows);
  const int count = static_cast<int>(users.size());
  for (int first = 0; first < count; first += kTileRows) {
    const float* left[kTileRows];
    ASNMF_UNROLL for (int j = 0; j < kTileRows; ++j) left[j] = users[std::min(first + j, count - 1)]->factors;
    multiplyTile(left, depth, panel, kPanelItems, scores.row(first));
    for (int j = first; j < std::min(first + kTileRows, count); ++j) {
      reached[j] = reaching(scores.row(j), users[j]->threshold);
    }
  }
}

void scoreSparsePanel(std::span<const PanelUser* const> users, const float* panel, Matrix& scores,
                      std::uint64_t* reached) {
  for (int j = 0; j < std::ssize(users); ++j) {
    const PanelUser& user = *users[j];
    float* out = scores.row(j);
    ASNMF_FOR_VECTORS(i, kPanelItems) store(splat(0), out + i);
    combine({panel, kPanelItems, user.nonZeroColumns.data(), static_cast<int>(user.nonZeroColumns.size())},
            user.nonZeroValues, out);
    reached[j] = reaching(out, user.threshold);
  }
}

void scoreListed(const float* user, const Matrix& items, std::span<const Index> wanted, float* scores) {
  // Each sum is one chain of dependent steps, so several run abreast.
  constexpr int kAbreast = 8;
  const hn::CappedTag<float, 1> single;
  const int count = static_cast<int>(wanted.size());
  for (int first = 0; first < count; first += kAbreast) {
    const float* rows[kAbreast];
    decltype(hn::Zero(single)) sums[kAbreast];
    ASNMF_UNROLL for (int j = 0; j < kAbreast; ++j) {
      rows[j] = items.row(wanted[std::min(first + j, count - 1)]);
      sums[j] = hn::Zero(single);
    }
    for (int k = 0; k < items.columns(); ++k) {
      const auto factor = hn::LoadU(single, user + k);
      ASNMF_UNROLL for (int j = 0; j < kAbreast; ++j) {
        sums[j] = hn::MulAdd(factor, hn::LoadU(single, rows[j] + k), sums[j]);
      }
    }
    ASNMF_UNROLL for (int j = 0; j < kAbreast; ++j) {
      scores[std::min(first + j, count - 1)] = hn::GetLane(sums[j]);
    }
  }
}

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asnmf {

HWY_EXPORT(scoreDensePanel);
HWY_EXPORT(scoreSparsePanel);
HWY_EXPORT(scoreListed);
HWY_EXPORT(scoresReaching);

std::uint64_t simd::scoresReaching(const float* scores, float threshold) {
  return HWY_DYNAMIC_DISPATCH(scoresReaching)(scores, threshold);
}

void simd::scoreDensePanel(std::span<const PanelUser* const> users, const float* panel, int depth,
                           Matrix& scores, std::uint64_t* reached) {
  HWY_DYNAMIC_DISPATCH(scoreDensePanel)(users, panel, depth, scores, reached);
}

void simd::scoreSparsePanel(std::span<const PanelUser* const> users, const float* panel, Matrix& scores,
                            std::uint64_t* reached) {
  HWY_DYNAMIC_DISPATCH(scoreSparsePanel)(users, panel, scores, reached);
}

void simd::scoreListed(const float* user, const Matrix& items, std::span<const Index> wanted, float* scores) {
  HWY_DYNAMIC_DISPATCH(scoreListed)(user, items, wanted, scores);
}

}  // namespace asnmf
#endif
