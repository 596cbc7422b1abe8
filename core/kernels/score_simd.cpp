#include <algorithm>
#include <bit>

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
using simd::RoundedPair;
using simd::RoundedUser;

inline std::uint64_t scoresReaching(const float* scores, float threshold) {
  std::uint64_t bits = 0;
  ASNMF_UNROLL for (int i = 0; i < kPanelItems; i += kLanes) {
    bits |= bitsOf(load(scores + i) >= splat(threshold)) << i;
  }
  return bits;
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
      reached[j] = scoresReaching(scores.row(j), users[j]->threshold);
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
    reached[j] = scoresReaching(out, user.threshold);
  }
}

#if HWY_TARGET == HWY_SCALAR
void scoreRoundedPanel(std::span<const RoundedUser> users, const RoundedPair* panel, int pairs,
                       std::int32_t* sums, std::uint64_t* reached) {
  for (const RoundedUser& user : users) {
    *reached = 0;
    for (int item = 0; item < kPanelItems; ++item) {
      std::int32_t sum = 0;
      for (int pair = 0; pair < pairs; ++pair) {
        const RoundedPair& other = panel[pair * kPanelItems + item];
        sum += user.pairs[pair].first * other.first + user.pairs[pair].second * other.second;
      }
      *sums++ = sum;
      *reached |= static_cast<std::uint64_t>(sum >= user.threshold) << item;
    }
    ++reached;
  }
}
#else
void scoreRoundedPanel(std::span<const RoundedUser> users, const RoundedPair* panel, int pairs,
                       std::int32_t* sums, std::uint64_t* reached) {
  constexpr int kUsers = 4;
  constexpr int kVectors = 2;
  static_assert(kUsers - 1 <= simd::kSpareScoreRows);
  const hn::ScalableTag<std::int32_t> words;
  const hn::Repartition<std::int16_t, decltype(words)> halves;
  const int count = static_cast<int>(users.size());
  for (int first = 0; first < count; first += kUsers) {
    const RoundedPair* left[kUsers];
    ASNMF_UNROLL for (int j = 0; j < kUsers; ++j) left[j] = users[std::min(first + j, count - 1)].pairs;
    for (int offset = 0; offset < kPanelItems; offset += kVectors * kLanes) {
      hn::Vec<decltype(words)> low[kUsers][kVectors];
      hn::Vec<decltype(words)> high[kUsers][kVectors];
      ASNMF_UNROLL for (int j = 0; j < kUsers; ++j) {
        ASNMF_UNROLL for (int v = 0; v < kVectors; ++v) low[j][v] = high[j][v] = hn::Zero(words);
      }
      const RoundedPair* strip = panel + offset;
      for (int pair = 0; pair < pairs; ++pair, strip += kPanelItems) {
        hn::Vec<decltype(halves)> items[kVectors];
        ASNMF_UNROLL for (int v = 0; v < kVectors; ++v) items[v] =
            hn::LoadU(halves, &strip[v * kLanes].first);
        ASNMF_UNROLL for (int j = 0; j < kUsers; ++j) {
          const auto user = hn::BitCast(halves, hn::Set(words, std::bit_cast<std::int32_t>(left[j][pair])));
          ASNMF_UNROLL for (int v = 0; v < kVectors; ++v) low[j][v] =
              hn::ReorderWidenMulAccumulate(words, user, items[v], low[j][v], high[j][v]);
        }
      }
      ASNMF_UNROLL for (int j = 0; j < kUsers; ++j) {
        ASNMF_UNROLL for (int v = 0; v < kVectors; ++v)
            hn::StoreU(hn::RearrangeToOddPlusEven(low[j][v], high[j][v]), words,
                       sums + (first + j) * kPanelItems + offset + v * kLanes);
      }
    }
    for (int j = first; j < std::min(first + kUsers, count); ++j) {
      std::uint64_t below = 0;
      ASNMF_UNROLL for (int i = 0; i < kPanelItems; i += kLanes) {
        below |= bitsOf(hn::RebindMask(Floats(), hn::LoadU(words, sums + j * kPanelItems + i) <
                                                     hn::Set(words, users[j].threshold)))
                 << i;
      }
      reached[j] = ~below;
    }
  }
}
#endif

// Each sum is one chain of dependent steps, so several vectors of them are interleaved.
template <int kChains>
HWY_INLINE void scoreInterleaved(const float* user, const Matrix& items, std::span<const Index> wanted,
                                 float* scores) {
  const int count = std::min<int>(kChains * kLanes, wanted.size());
  const float* rows[kChains * kLanes];
  for (int j = 0; j < kChains * kLanes; ++j) rows[j] = items.row(wanted[std::min(j, count - 1)]);
  Vector sums[kChains];
  ASNMF_UNROLL for (Vector& sum : sums) sum = splat(0);
  for (int k = 0; k < items.columns(); k += kQuad) {
    ASNMF_UNROLL for (int v = 0; v < kChains; ++v) {
      Vector quad[kQuad];
      transposeQuad(rows + v * kLanes, k, quad);
      ASNMF_UNROLL for (int c = 0; c < kQuad; ++c) sums[v] = hn::MulAdd(splat(user[k + c]), quad[c], sums[v]);
    }
  }
  HWY_ALIGN float all[kChains * kLanes];
  ASNMF_UNROLL for (int v = 0; v < kChains; ++v) store(sums[v], all + v * kLanes);
  std::copy_n(all, count, scores);
}

void scoreListed(const float* user, const Matrix& items, std::span<const Index> wanted, float* scores) {
  constexpr std::size_t kStep = 2 * kLanes;
  for (std::size_t first = 0; first < wanted.size(); first += kStep) {
    for (std::size_t next = first + kStep; next < std::min(first + 2 * kStep, wanted.size()); ++next)
      prefetchRow(items.row(wanted[next]), std::min(items.stride(), 4 * kBlock));
    if (wanted.size() - first > kLanes) {
      scoreInterleaved<2>(user, items, wanted.subspan(first), scores + first);
    } else {
      scoreInterleaved<1>(user, items, wanted.subspan(first), scores + first);
    }
  }
}

}  // namespace asnmf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asnmf {

ASNMF_DEFINE_KERNEL(scoreDensePanel);
ASNMF_DEFINE_KERNEL(scoreSparsePanel);
ASNMF_DEFINE_KERNEL(scoreRoundedPanel);
ASNMF_DEFINE_KERNEL(scoreListed);
ASNMF_DEFINE_KERNEL(scoresReaching);

}  // namespace asnmf
#endif
