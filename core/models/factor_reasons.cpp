#include "core/models/factor_reasons.h"

#include <algorithm>

#include "core/kernels/decompositions.h"
#include "core/kernels/dense.h"

namespace asnmf {
namespace {

bool columnVaries(const Matrix& factors, std::span<const Index> rows, int column) {
  return std::ranges::any_of(
      rows, [&](Index row) { return factors(row, column) != factors(rows.front(), column); });
}

// A rating below the middle of the scale is no reason for anything.
std::vector<float> likingOf(const TrainingData& data, SparseRow history) {
  const float middle = (data.lowest + data.highest) / 2 - data.offset();
  std::vector<float> weights(history.values.begin(), history.values.end());
  for (float& weight : weights) weight = usesValues(data.task) ? std::max(0.0F, weight - middle) : 1;
  return weights;
}

// Row j, column i: scale · weights[i] · scored.row(items[j]) · sources.row(history[i]).
Matrix partsOver(const Matrix& scored, std::span<const Index> items, const Matrix& sources,
                 std::span<const Index> history, std::span<const float> weights, float scale) {
  Matrix parts(static_cast<Index>(items.size()), static_cast<int>(history.size()));
  for (Index j = 0; j < parts.rows(); ++j) {
    scoreItems(scored, items[j], sources, history, {parts.row(j), history.size()});
    for (int i = 0; i < parts.columns(); ++i) parts(j, i) *= scale * weights[i];
  }
  return parts;
}

}  // namespace

void FactorReasons::prepare(const TrainingData& data) const {
  // As a share of the mean eigenvalue. It keeps directions that no item uses from being blown up.
  constexpr double kRidgeShare = 0.3;
  const std::vector<Index> users = occupiedRows(data.byUser);
  const std::vector<Index> items = occupiedRows(data.byItem);
  for (int k = 0; k < fit_->items.columns(); ++k) {
    if (columnVaries(fit_->users, users, k) && columnVaries(fit_->items, items, k)) personal_.push_back(k);
  }
  if (personal_.empty()) return;

  // As wide as `items`, which have one column more than `firstItems` where there is a factor for popularity.
  whitened_ = Matrix(fit_->items.rows(), fit_->items.columns());
  for (const Index item : items) {
    for (const int k : personal_) whitened_(item, k) = fit_->itemsForFoldIn()(item, k);
  }
  Matrix inverse = gramMatrix(whitened_, items);
  double trace = 0;
  for (const int k : personal_) trace += inverse(k, k);
  for (int k = 0; k < inverse.rows(); ++k)
    inverse(k, k) += static_cast<float>(kRidgeShare * trace / std::ssize(personal_));
  if (!invertPositiveDefinite(inverse)) return personal_.clear();
  multiplyRows(whitened_, items, inverse);
}

Matrix FactorReasons::parts(const TrainingData& data, const float* user, SparseRow history,
                            std::span<const Index> items) const {
  if (fit_->historyWeights.rows() > 0)
    return partsOver(fit_->items, items, fit_->firstItems, history.indices, history.values, 1);
  std::call_once(prepared_, [&] { prepare(data); });
  if (personal_.empty()) return {};
  const Matrix& known = fit_->itemsForFoldIn();
  const std::vector<float> weights = likingOf(data, history);
  std::vector<double> sum(known.columns());
  std::vector<double> whitenedSum(known.columns());
  for (Index i = 0; i < history.size(); ++i) {
    for (int k = 0; k < known.columns(); ++k) {
      sum[k] += weights[i] * known(history.indices[i], k);
      whitenedSum[k] += weights[i] * whitened_(history.indices[i], k);
    }
  }
  // a makes the parts of the history's own scores add up to those.
  double scores = 0;
  double unscaled = 0;
  for (const int k : personal_) {
    scores += user[k] * sum[k];
    unscaled += whitenedSum[k] * sum[k];
  }
  const auto scale = static_cast<float>(scores > 0 && unscaled > 0 ? scores / unscaled : 1);
  return partsOver(fit_->items, items, whitened_, history.indices, weights, scale);
}

}  // namespace asnmf
