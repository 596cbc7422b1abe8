#include "core/bounds/ceiling.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/kernels/dense.h"
#include "core/models/sample_loss.h"

namespace asnmf {

LossCeiling lossCeiling(const Factors& fit, Range values) {
  const double weight = numberIn(fit.settings, "weight");
  // 1 / (1 + √w) for ranking, and the middle of the scale for ratings, whose w is 0.
  const double target = (values.low + values.high) / 2 / (1 + std::sqrt(weight));
  const std::vector<Index> users = indicesBelow(fit.users.rows());
  const std::vector<float> constant(users.size(), static_cast<float>(target));

  LossCeiling ceiling{0, sampleLoss(fit, {users, constant}).coefficients};
  for (const Index user : users) {
    const double g = std::inner_product(ceiling.coefficients.begin(), ceiling.coefficients.end(),
                                        fit.users.row(user), 0.0);
    ceiling.value += std::max({std::pow(values.low - g, 2), std::pow(values.high - g, 2), weight * g * g});
  }
  return ceiling;
}

}  // namespace asnmf
