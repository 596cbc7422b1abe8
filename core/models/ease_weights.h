#pragma once

#include "core/models/item_weights.h"

namespace asnmf {

// EASE's B_ij = −P_ij / P_jj with a zero diagonal, where P = (XᵀX + λI)⁻¹. These throw Error or Stopped.

std::shared_ptr<const ItemWeights> exactEaseWeights(const TrainingData& data, double lambda,
                                                    const Progress& progress);

struct EaseBlocks {
  int estimated = 1024;  // The items whose columns of B one block gives.
  int size = 4096;       // Those and the other items that they are regressed on.
  int kept = 600;        // The largest weights of a column.
};

// Deals the trained items into blocks of related ones. A block's `members`, which ascend, are those that it
// estimates and their nearest others.
using TakeBlock = std::function<void(std::span<const Index> estimated, std::span<const Index> members)>;
void forEachBlock(const TrainingData& data, const EaseBlocks& blocks, const QString& activity,
                  const Progress& progress, const TakeBlock& take);

// The sparse approximation of Steck's Markov random fields (2019): a column of B needs only the item's
// neighbours, so each block of related items takes its columns from the inverse over itself and its
// neighbours.
std::shared_ptr<const ItemWeights> sparseEaseWeights(const TrainingData& data, double lambda,
                                                     const EaseBlocks& blocks, const Progress& progress);

}  // namespace asnmf
