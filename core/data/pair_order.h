#pragma once

#include <span>

#include "core/base/progress.h"
#include "core/data/sparse_matrix.h"

namespace asnmf {

// A fraction in whole numbers, so that a cut never depends on rounding.
struct Share {
  std::int64_t part = 0;
  std::int64_t whole = 100;
};

// Entries in the order that a split cuts: by time where it has times, then by a seeded hash of their ids.
// Those of one pair and one moment count once, and are never parted.
struct PairOrder {
  const SparseMatrix& pairs;
  std::span<const std::uint64_t> userKeys;
  std::span<const std::uint64_t> itemKeys;
  std::uint64_t seed = 0;
  // Each is empty, or parallel to pairs.indices.
  std::span<const std::uint8_t> counts = {};  // A cut falls directly after an entry that counts.
  std::span<const std::int64_t> times = {};
  std::span<const std::int32_t> nanoseconds = {};
};

// For each entry, how many of the cuts lie before it.
using PairParts = std::vector<std::uint8_t>;

// The ascending `cuts` are shares of all the pairs,
PairParts cutAllPairs(const PairOrder& order, std::span<const Share> cuts, const Progress& progress = {});
// of each user's pairs, with at least one before the cut and, from two on, one after it,
PairParts cutEachUser(const PairOrder& order, std::span<const Share> cuts, const Progress& progress = {});
// or of the users, in a random order.
PairParts cutUsers(const PairOrder& order, std::span<const Share> cuts, const Progress& progress = {});

// How many of `count` pairs lie before a cut. `count` is at least 1.
using CountBefore = std::int64_t (*)(Share cut, std::int64_t count);
// Like cutEachUser(), with another rule for where a cut falls.
PairParts cutEachUserBy(CountBefore countBefore, const PairOrder& order, std::span<const Share> cuts,
                        const Progress& progress);

}  // namespace asnmf
