#pragma once

#include <span>

#include "core/data/sparse_matrix.h"

namespace asnmf {

// The items that have any entry, in two parts. Each part is in a random order.
struct ItemSplit {
  std::vector<Index> fitted;
  std::vector<Index> heldOut;
};

// Orders the items by a seeded hash of their id and fits the first `rate` percent, so that a higher rate
// contains every lower one. Throws Error when either part would be empty.
ItemSplit splitItems(const SparseMatrix& byUser, const std::vector<std::uint64_t>& itemKeys, int rate,
                     int seed);

// The same shape with the entries of these items alone.
SparseMatrix keepItems(const SparseMatrix& byUser, std::span<const Index> items);

// The values of these items.
std::vector<double> valuesAt(const std::vector<double>& byItem, std::span<const Index> items);

}  // namespace asnmf
