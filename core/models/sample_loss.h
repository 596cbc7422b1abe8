#pragma once

#include <vector>

#include "core/kernels/exact_solver.h"
#include "core/models/model.h"

namespace asnmf {

// The loss of a sample x, which is one item's column, against the basis U = fit.users with the fit's
// "weight" setting w and no ridge:
//
//     L(x) = min over v ≥ 0 of Σ_a W_a (x_a − u_a·v)²,   W = 1 where x is observed, and W = w, x = 0
//     elsewhere
//
// It is solved exactly. Values are shifted like TrainingData::byItem. The entry of a user without training
// data cannot be fitted, and adds its square.
ExactSolver::Solution sampleLoss(const Factors& fit, SparseRow sample);

// L for every row of `samples` (items × users), on all threads; 0 for an empty row. When `samples` has a row
// for each of fit.items, those serve as first guesses, which changes only the time taken.
std::vector<double> sampleLosses(const Factors& fit, const SparseMatrix& samples,
                                 const Progress& progress = {});

}  // namespace asnmf
