#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/data/sparse_matrix.h"

namespace asnmf {

struct ScoredItem {
  Index item;
  float score;
};

// Higher scores first; ties go by id.
inline bool ranksBefore(const ScoredItem& a, const ScoredItem& b) {
  return a.score != b.score ? a.score > b.score : a.item < b.item;
}

// Keeps the best of the items that it is offered, in the order of ranksBefore.
class BestItems {
 public:
  explicit BestItems(std::size_t wanted) : wanted_(wanted), heap_(wanted + 1, 0) {
    heap_.back() = ~std::uint64_t{0};
  }

  // No lower score can enter.
  float threshold() const {
    if (wanted_ == 0) return std::numeric_limits<float>::infinity();
    return heap_[0] == 0 ? -std::numeric_limits<float>::infinity() : itemOf(heap_[0]).score;
  }

  void offer(Index item, float score) {
    const std::uint64_t key = keyOf(item, score);
    if (key <= heap_[0]) return;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < wanted_; child = 2 * hole + 1) {
      child += heap_[child + 1] < heap_[child] ? 1 : 0;
      if (key < heap_[child]) break;
      heap_[hole] = heap_[child];
      hole = child;
    }
    heap_[hole] = key;
  }

  // Best first. Nothing may be offered afterwards.
  std::vector<ScoredItem> finish() {
    heap_.pop_back();
    std::sort(heap_.begin(), heap_.end(), std::greater<>());
    std::vector<ScoredItem> list;
    for (const std::uint64_t key : heap_) {
      if (key != 0) list.push_back(itemOf(key));
    }
    return list;
  }

 private:
  // A score and an item as one number that is larger for the one that ranks before.
  static std::uint64_t keyOf(Index item, float score) {
    const auto bits = std::bit_cast<std::uint32_t>(score + 0.0F);  // −0 becomes 0.
    const std::uint32_t ordered = bits ^ ((0 - (bits >> 31)) | 0x80000000U);
    return static_cast<std::uint64_t>(ordered) << 32 | ~static_cast<std::uint32_t>(item);
  }

  static ScoredItem itemOf(std::uint64_t key) {
    const auto ordered = static_cast<std::uint32_t>(key >> 32);
    return {static_cast<Index>(~static_cast<std::uint32_t>(key)),
            std::bit_cast<float>(ordered ^ (((ordered >> 31) - 1) | 0x80000000U))};
  }

  std::size_t wanted_;
  // Keys with the worst on top, 0 for a free place, and one largest key after the end.
  std::vector<std::uint64_t> heap_;
};

}  // namespace asnmf
