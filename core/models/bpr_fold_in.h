#pragma once

#include "core/models/model.h"

namespace asnmf {

// The rows that minimise the expected loss of one BPR epoch, in which each interaction meets one of its
// user's unseen items at random, with everything else fixed. Both problems are convex.
Matrix foldInBpr(const TrainingData& data, const Factors& fit, IdKind newcomers, const SparseMatrix& known,
                 const Progress& progress);

}  // namespace asnmf
