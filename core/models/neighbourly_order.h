#pragma once

#include <array>

#include "core/base/progress.h"
#include "core/data/training_data.h"
#include "core/kernels/matrix.h"

namespace asnmf {

// The users (side 0) and items (side 1) that have data, with each community together. A pass over the graph
// then finds most of the rows that it needs in the cache.
class NeighbourlyOrder {
 public:
  NeighbourlyOrder(const TrainingData& data, const Progress& progress);

  // The pairs and keys, numbered in this order.
  TrainingData arranged(const TrainingData& data) const;
  // Under the data's own numbers, with zeros for those without data.
  Matrix restored(int side, const Matrix& rows) const;

 private:
  std::array<Index, 2> counts_;
  std::array<std::vector<Index>, 2> rows_;
};

}  // namespace asnmf
