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

}  // namespace

void FactorReasons::prepare(const TrainingData& data) const {
  // As a share of the mean eigenvalue. It keeps directions that no item uses from being blown up.
  constexpr double kRidgeShare = 0.3;
  const std::vector<Index> users = occupiedRows(data.byUser);
  const std::vector<Index> items = occupiedRows(data.byItem);
  for (int k = 0; k < fit_->items.columns(); ++k) {
    if (columnVaries(fit_->users, users, k) && columnVaries(fit_->items, items, k)) personal_.push_back(k);
  }
  if (nonNegative_ || personal_.empty()) return;

  const Matrix gram = gramMatrix(fit_->itemsForFoldIn(), items);
  Matrix inverse(gram.rows(), gram.columns());
  double trace = 0;
  for (const int k : personal_) {
    trace += gram(k, k);
    for (const int other : personal_) inverse(k, other) = gram(k, other);
  }
  for (int k = 0; k < inverse.rows(); ++k)
    inverse(k, k) += static_cast<float>(kRidgeShare * trace / std::ssize(personal_));
  if (!invertPositiveDefinite(inverse)) return personal_.clear();
  whitened_ = Matrix(fit_->items.rows(), fit_->items.columns());
  for (const Index item : items) {
    for (const int k : personal_) whitened_(item, k) = fit_->items(item, k);
  }
  multiplyRows(whitened_, items, inverse);
}

Matrix FactorReasons::parts(const TrainingData& data, const float* user, SparseRow history,
                            std::span<const Index> items) const {
  std::call_once(prepared_, [&] { prepare(data); });
  if (personal_.empty()) return {};
  const Matrix& known = fit_->itemsForFoldIn();
  const std::vector<float> weights = likingOf(data, history);
  std::vector<double> sums(known.columns());
  for (Index i = 0; i < history.size(); ++i) {
    const float* row = known.row(history.indices[i]);
    for (int k = 0; k < known.columns(); ++k) sums[k] += weights[i] * row[k];
  }

  Matrix parts(static_cast<Index>(items.size()), history.size());
  Matrix towards(1, known.columns());
  double fitted = 0;
  double squares = 0;
  for (Index j = 0; j < parts.rows(); ++j) {
    const float* item = fit_->items.row(items[j]);
    double score = 0;
    double sum = 0;
    for (const int k : personal_) {
      towards(0, k) = !nonNegative_ ? whitened_(items[j], k)
                      : sums[k] > 0 ? static_cast<float>(user[k] * item[k] / sums[k])
                                    : 0;
      score += user[k] * item[k];
      sum += towards(0, k) * sums[k];
    }
    fitted += score * sum;
    squares += sum * sum;
    scoreItems(towards, 0, known, history.indices, {parts.row(j), history.indices.size()});
  }
  // The a whose sums come nearest to these scores.
  const auto scale = static_cast<float>(nonNegative_ || fitted <= 0 ? 1 : fitted / squares);
  for (Index j = 0; j < parts.rows(); ++j) {
    for (Index i = 0; i < history.size(); ++i) parts(j, i) *= scale * weights[i];
  }
  return parts;
}

}  // namespace asnmf
