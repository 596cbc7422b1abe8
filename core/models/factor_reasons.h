#pragma once

#include <mutex>

#include "core/models/fitted_model.h"

namespace asnmf {

// Traces a factor model's scores back to the items of a history. Least squares fits a user's row to the rows
// vᵢ of their items as u ≈ a Σ wᵢvᵢ (VᵀV + ridge)⁻¹, so each item gives one term of a score, as in Hu, Koren
// and Volinsky's explanations. wᵢ is 1, or for ratings how well the item was liked. A factor that is the same
// for all users or all items, such as popularity or a bias, is traced to nothing. A fit with historyWeights
// is such a sum exactly, and `history` then holds those weights.
class FactorReasons {
 public:
  explicit FactorReasons(std::shared_ptr<const Factors> fit) : fit_(std::move(fit)) {}

  // As FittedModel::partsFromHistory(), for a user whose row of factors is `user`.
  Matrix parts(const TrainingData& data, const float* user, SparseRow history,
               std::span<const Index> items) const;

 private:
  void prepare(const TrainingData& data) const;

  const std::shared_ptr<const Factors> fit_;
  // Made on first use, since most fits are only scored.
  mutable std::once_flag prepared_;
  mutable std::vector<int> personal_;  // The columns that are traced.
  mutable Matrix whitened_;            // V (VᵀV + ridge)⁻¹ in those columns, and 0 in the others.
};

}  // namespace asnmf
