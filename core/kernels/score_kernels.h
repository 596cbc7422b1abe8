#pragma once

#include <cstdint>
#include <span>

#include "core/kernels/matrix.h"

// Every score is the sum of its products in column order, so all of these give the same bits.
namespace asnmf::simd {

// A panel holds this many items, transposed: one row for each column of the factors.
inline constexpr int kPanelItems = 64;

// One user on the way through the panels.
struct PanelUser {
  const float* factors;
  // A row that is mostly zeros lists its other entries here, and is scored from those alone.
  std::span<const Index> nonZeroColumns;
  const float* nonZeroValues;
  float threshold;
};

// Fills row j of `scores` for users[j], and sets bit i of reached[j] where score i is at least the user's
// threshold. `scores` has kSpareScoreRows more rows than there are users.
inline constexpr int kSpareScoreRows = 5;
extern void (*const scoreDensePanel)(std::span<const PanelUser* const> users, const float* panel, int depth,
                                     Matrix& scores, std::uint64_t* reached);
extern void (*const scoreSparsePanel)(std::span<const PanelUser* const> users, const float* panel,
                                      Matrix& scores, std::uint64_t* reached);

// A panel or a user in 16-bit whole numbers, two columns to a word: the quick pass that finds which items are
// worth scoring exactly. A panel has kPanelItems words for each pair of columns.
struct RoundedPair {
  std::int16_t first;
  std::int16_t second;
};
struct RoundedUser {
  const RoundedPair* pairs;
  std::int32_t threshold;
};
// As scoreDensePanel, with kPanelItems of `sums` for each user and spare row. The sums must fit 32 bits.
extern void (*const scoreRoundedPanel)(std::span<const RoundedUser> users, const RoundedPair* panel,
                                       int pairs, std::int32_t* sums, std::uint64_t* reached);

// Bit i is set where score i of a panel is at least the threshold.
extern std::uint64_t (*const scoresReaching)(const float* scores, float threshold);

extern void (*const scoreListed)(const float* user, const Matrix& items, std::span<const Index> wanted,
                                 float* scores);

}  // namespace asnmf::simd
