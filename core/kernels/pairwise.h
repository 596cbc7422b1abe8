#pragma once

#include <span>

#include "core/kernels/matrix.h"

namespace asnmf::simd {

// The triples of one user share a gradient evaluation this many at a time.
inline constexpr int kTriplesABatch = 8;

// Stochastic gradient steps on −ln σ(u·(v_seen − v_unseen)) + decay (‖u‖² + ‖v_seen‖² + ‖v_unseen‖²) / 2, for
// the pairs (seen[j], unseen[j]) in order. It keeps step · ‖u‖², by which one step moves a score, below 3:
// beyond that the rows overshoot and lengthen each other without end. The limit fades as the step falls.
extern void (*const pairwiseSteps)(float* user, Matrix& items, std::span<const Index> seen,
                                   std::span<const Index> unseen, float step, float decay);

// Fetches the rows of its first batch into the cache.
inline void prefetchFirstSteps(const float* user, const Matrix& items, std::span<const Index> seen,
                               std::span<const Index> unseen) {
  for (int k = 0; k < items.stride(); k += Matrix::kRowMultiple) {
    __builtin_prefetch(user + k);
    for (std::size_t j = 0; j < std::min<std::size_t>(kTriplesABatch, seen.size()); ++j) {
      __builtin_prefetch(items.row(seen[j]) + k);
      __builtin_prefetch(items.row(unseen[j]) + k);
    }
  }
}

// With e^score given for one item and `length` others, adds σ(other − one) to each of `gradients` and returns
// the sum of them. The arrays are Matrix rows; an other of 0 counts for nothing.
extern float (*const addPairwiseGradients)(float one, const float* others, int length, float* gradients);

}  // namespace asnmf::simd
