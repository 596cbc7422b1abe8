#pragma once

#include "core/models/model.h"

namespace asnmf {

// The row that minimises the expected loss of one BPR epoch, in which each interaction meets one of its
// user's unseen items at random, with everything else fixed. Both problems are convex.
Matrix foldInBprUser(const TrainingData& data, const Factors& fit, SparseRow known);
Matrix foldInBprItem(const TrainingData& data, const Factors& fit, SparseRow known);

}  // namespace asnmf
