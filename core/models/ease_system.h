#pragma once

#include "core/models/model.h"

namespace asnmf {

// EASE's P = (XᵀX + λI)⁻¹ is the items' block of the inverse of [λI Xᵀ; X −I], which has a node for each item
// and each user. Nodes with few neighbours are eliminated exactly, as in LDLᵀ, and only the core that is left
// is inverted. Eliminating every user leaves XᵀX + λI, and eliminating every item gives Woodbury's identity.
struct EaseSystem {
  // The eliminated nodes come first, in their order, and then the core. −1 for a node without data, and for a
  // user on whom no item depends.
  std::vector<Index> itemPositions;
  std::vector<Index> userPositions;
  SparseMatrix multipliers;   // A row for each eliminated node: its column of −L, by position.
  std::vector<float> pivots;  // D
  Matrix inverse;             // Of the core.

  Index eliminated() const { return multipliers.rows(); }
  Index nodes() const { return eliminated() + inverse.rows(); }

  // Throws Error or Stopped.
  static EaseSystem of(const TrainingData& data, double lambda, const Progress& progress);
};

// (AAᵀ + λI)⁻¹, where A is the listed rows, ascending, of a matrix of ones.
Matrix inverseGram(const SparseMatrix& ones, std::span<const Index> rows, double lambda,
                   const Progress& progress);

}  // namespace asnmf
