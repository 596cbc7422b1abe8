#pragma once

#include <span>
#include <vector>

#include "core/base/progress.h"
#include "core/kernels/matrix.h"

namespace asnmf {

// The rows that hold an entry, ascending.
std::vector<Index> occupiedRows(const SparseMatrix& matrix);

// Σ vᵀv over the listed rows v, in the same bits for any number of threads.
Matrix gramMatrix(const Matrix& factors, std::span<const Index> rows, const Progress& progress = {});

struct Eigenbasis {
  Matrix vectors;  // One a column.
  Matrix values;   // One row.
};

// Of a positive semi-definite matrix. Quickest when that is nearly diagonal, and can be stopped midway.
Eigenbasis eigenbasisOf(const Matrix& gram, const Progress& progress = {});

// Replaces each listed row v by v · square.
void multiplyRows(Matrix& factors, std::span<const Index> rows, const Matrix& square,
                  const Progress& progress = {});

// `count` columns from `first` on, times `scale`.
Matrix columnsOf(const Matrix& matrix, int first, int count, float scale = 1);
// Writes `part` times `scale` over the columns of `whole` from `first` on.
void setColumns(Matrix& whole, int first, const Matrix& part, float scale = 1);

bool isFinite(const Matrix& matrix);

}  // namespace asnmf
