#pragma once

#include "core/models/model.h"

namespace asnmf {

// Turns the sums of one item's candidates into their similarities to it, in place.
using Similarity = std::function<void(Index item, std::span<ScoredItem> candidates)>;

// A row for each item with its `count` most similar other items; ties go by id. The candidates are those that
// share a user with it, and their sums are of `userWeights`, which are above 0, over the shared users.
SparseMatrix nearestItems(const TrainingData& data, std::span<const float> userWeights,
                          const Similarity& similarity, int count, const Progress& progress);

// The same by co-occurrences / (√(d_i d_j) + shrink), where d is an item's count.
SparseMatrix nearestByCosine(const TrainingData& data, double shrink, int count, const Progress& progress);

// Keeps the `count` entries that come first in the order `before`, and sorts them by item.
template <class Before>
void keepFirst(std::vector<ScoredItem>& entries, int count, const Before& before) {
  if (std::ssize(entries) > count) {
    std::ranges::nth_element(entries, entries.begin() + count, before);
    entries.resize(count);
  }
  std::ranges::sort(entries, {}, &ScoredItem::item);
}

// A square matrix from its rows, each sorted by item.
SparseMatrix matrixOfRows(std::vector<std::vector<ScoredItem>> rows);

// The peak memory of a fit that keeps this many neighbours an item.
double neighbourBytes(Index items, std::int64_t pairs, double neighbours);

}  // namespace asnmf
