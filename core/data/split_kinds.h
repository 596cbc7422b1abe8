#pragma once

#include <QString>

#include <vector>

#include "core/data/pair_order.h"

namespace asnmf {

// A position in allSplits(). A split needs an enumerator only if other code refers to it.
enum class SplitKind { Random, LeaveLast, Time, Given, UserRandom, UserTime, NewUsers };

// The share of a new user's pairs from which they are folded in.
inline constexpr Share kHistoryShare{80};

// One way of dividing the data. It also cuts the validation part from the training part.
struct SplitInfo {
  SplitKind value = {};  // Set by allSplits().
  const char* name;      // In files and on the command line; never changes.
  const char* label;     // In the window.
  const char* phrase;    // In captions, before "split".

  // Part 0 is for training. Null for the given split, which follows its files.
  PairParts (*cut)(const PairOrder& order, std::span<const Share> cuts, const Progress& progress) = nullptr;
  bool usesRate = true;        // If not, `cut` gets one cut, whose share means nothing.
  bool usesTimes = false;      // Whether the pairs are ordered by time.
  bool holdsOutUsers = false;  // Whether the test users are new: folded in from kHistoryShare of their pairs.

  QString help;  // A tooltip.
  // For the methods section. {pairs} stands for "interactions" or "ratings", and {rates} for "60% and 80%".
  QString method;
  // The validation part in words: at its usual size, and at %1 percent where it can be given a size.
  QString validation;
  QString sizedValidation = {};
};

const std::vector<SplitInfo>& allSplits();

inline const SplitInfo& infoOf(SplitKind kind) {
  return allSplits()[static_cast<std::size_t>(kind)];
}
inline bool usesRate(SplitKind kind) {
  return infoOf(kind).usesRate;
}
// Whether every repeat has the same test part, apart from equal times.
inline bool hasOneTestPart(SplitKind kind) {
  return infoOf(kind).usesTimes || kind == SplitKind::Given;
}
// Whether the full-shared protocol applies. New users keep a fifth of their pairs for testing at any rate, so
// their rates compare as they are.
inline bool sharesTest(SplitKind kind) {
  return usesRate(kind) && !infoOf(kind).holdsOutUsers;
}

}  // namespace asnmf
