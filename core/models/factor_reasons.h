#pragma once

#include <mutex>

#include "core/models/fitted_model.h"

namespace asnmf {

// Traces a factor model's scores back to the items of a history. A user's row u is fitted to the rows vᵢ of
// their items, whose weights wᵢ are 1, or for ratings how well they were liked.
//
// Without signs, uₖ is proportional to Σ wᵢvᵢₖ at the optimum, so each factor's part of a score is shared out
// in those proportions. With signs, least squares gives u ≈ a Σ wᵢvᵢ (VᵀV + ridge)⁻¹, as in Hu, Koren and
// Volinsky's explanations, and each term gives one part. A factor that is the same for all users or all
// items, such as popularity or a bias, is traced to nothing.
class FactorReasons {
 public:
  FactorReasons(std::shared_ptr<const Factors> fit, bool nonNegative)
      : fit_(std::move(fit)), nonNegative_(nonNegative) {}

  // As FittedModel::partsFromHistory(), for a user whose row of factors is `user`.
  Matrix parts(const TrainingData& data, const float* user, SparseRow history,
               std::span<const Index> items) const;

 private:
  void prepare(const TrainingData& data) const;

  const std::shared_ptr<const Factors> fit_;
  const bool nonNegative_;
  // Made on first use, since most fits are only scored.
  mutable std::once_flag prepared_;
  mutable std::vector<int> personal_;  // The columns that are traced.
  mutable Matrix whitened_;            // V (VᵀV + ridge)⁻¹, for factors with signs.
};

}  // namespace asnmf
