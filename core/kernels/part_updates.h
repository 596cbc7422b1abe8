#pragma once

#include "core/kernels/matrix.h"

namespace asnmf {

// Rows are updated this many at a time, one in each lane.
inline constexpr int kPanelRows = Matrix::kRowMultiple;
// Stands for an empty cell.
inline constexpr float kEmptyCell = -1;
// A multiplicative update could never raise an entry from 0. The cells' mean is about 1.
inline constexpr float kLeastEntry = 1e-10F;

// The rows of a matrix in which a 0 is a value, in one of two forms.
struct CellRows {
  SparseMatrix sparse;
  Matrix panels;  // One below the other. Each holds kPanelRows rows as its columns.
};

// Half an iteration of X ≈ moving · fixedᵀ. An empty cell counts as what the factors now make of it, which
// bounds the loss over the other cells from above, so that lowering the one lowers the other.
struct PartStep {
  const CellRows& cells;  // A row for each row of `moving`.
  const Matrix& fixed;
  // Coordinate descent on the squared loss takes the Gram matrix of `fixed`. The multiplicative update for
  // the Kullback-Leibler loss takes its column sums.
  const Matrix& summary;
  bool squared;
  // Whether to rebuild each cell. The squared loss can do without, if no cell is empty, at half the cost. Its
  // `losses` then lack ‖x‖², and the digits that this cancels.
  bool rebuilds;
  int sweeps;  // Of coordinate descent.
  Matrix& moving;
  // Each row goes on by this share of its way from the last update to this one.
  float momentum;
  Matrix& lastUpdate;  // kPanelRows columns, and a row for each panel and column of `moving`.
  double* losses;      // Null, or takes each row's loss before the step.
};

namespace simd {

// Updates the rows of these panels, on the calling thread.
extern void (*const updateParts)(const PartStep& step, Index firstPanel, Index endPanel);

}  // namespace simd
}  // namespace asnmf
