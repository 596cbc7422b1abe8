#pragma once

#include "core/base/progress.h"
#include "core/kernels/matrix.h"

namespace asnmf {

// InfoNCE between two views of the users, or of the items: by cosine, a row's other view is to stand out from
// those of the other rows. Its authors take the rows of 2,048 random pairs. This estimates the same loss from
// many more rows, in small blocks: a row counts as often as it is in their batches.
class Contrast {
 public:
  struct View {
    const Matrix& rows;
    Matrix& gradient;
  };

  // Draws the rows. `pairs` has their entries.
  Contrast(const SparseMatrix& pairs, const std::vector<std::uint64_t>& idKeys, std::uint64_t key);

  // Returns `weight` times the mean loss, and adds its gradient.
  double addGradient(View own, View other, double weight, double temperature, const Progress& progress) const;

 private:
  struct Drawn {
    std::uint64_t order;
    Index row;
    float weight;
  };
  double addBlock(std::span<const Drawn> block, View own, View other, double weight, float temperature) const;

  std::vector<Drawn> drawn_;
  double rowsABatch_ = 0;  // Of the authors'. The weights add up to this, on average.
};

}  // namespace asnmf
