#include "core/models/training.h"

#include <algorithm>
#include <cmath>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"

namespace asnmf {

Shape Shape::of(const TrainingData& data) {
  return {std::max<double>(1, data.byUser.nonEmptyRows()), std::max<double>(1, data.byItem.nonEmptyRows()),
          std::max(1.0, static_cast<double>(data.byUser.entries()))};
}

bool isLargeAndDense(const TrainingData& data) {
  constexpr std::int64_t kManyPairs = 500'000;
  constexpr Index kLongHistory = 10;
  if (data.byUser.entries() <= kManyPairs) return false;
  Index withLongHistory = 0;
  for (Index user = 0; user < data.users(); ++user)
    withLongHistory += data.byUser.row(user).size() >= kLongHistory ? 1 : 0;
  return 2 * withLongHistory > data.byUser.nonEmptyRows();
}

double standardDeviation(const std::vector<float>& values) {
  return values.empty() ? 0 : std::sqrt(squaredDeviations(values) / std::ssize(values));
}

SettingSpec iterationsSpec(const QString& help) {
  return integerSetting("iterations", "Iterations", help, 1, 10000);
}

void requireFinite(const Model& model, const Factors& fit, const Progress& progress) {
  if (isFinite(fit.users, progress) && isFinite(fit.items, progress)) return;
  throw Error(QString("%1 overflowed: the values in the data, or one of its settings, are too large.")
                  .arg(model.identity().label));
}

Matrix randomRows(const SparseMatrix& entries, const std::vector<std::uint64_t>& idKeys, int rank,
                  std::uint64_t key, double low, double high, const Progress& progress) {
  Matrix factors(entries.rows(), rank);
  forEachIndex(entries.rows(), 1024, progress, [&](Index row) {
    if (entries.row(row).empty()) return;
    Random random(keyOf(key, idKeys[row]));
    for (int k = 0; k < rank; ++k)
      factors(row, k) = static_cast<float>(low + (high - low) * random.uniform());
  });
  return factors;
}

Factors Training::run(const Model& model, const FitOptions& options, const Progress& progress) const {
  const QString activity = "Training " + model.identity().label;
  const int iterations = static_cast<int>(numberIn(options.settings, "iterations"));
  int done = 0;
  const auto snapshot = [&] {
    Factors fit = factors();
    requireFinite(model, fit, progress);
    fit.settings = options.settings;
    fit.iterations = done;
    return fit;
  };
  while (done < iterations) {
    progress.report(activity, done, iterations);
    iterate(++done);
    // Named, since Clang 14 destroys a temporary's members twice if the callback throws.
    const Iteration iteration{done, snapshot, objective};
    if (options.onIteration && !options.onIteration(iteration)) break;
  }
  return snapshot();
}

double factorBytes(Index users, Index items, double columns) {
  const double stride = std::ceil(columns / Matrix::kRowMultiple) * Matrix::kRowMultiple;
  return (static_cast<double>(users) + items) * stride * sizeof(float);
}

SparseMatrix trainedEntries(const SparseMatrix& known, const SparseMatrix& trained) {
  return known.filtered(
      [&](Index, std::int64_t entry) { return !trained.row(known.indices[entry]).empty(); });
}

SparseMatrix normalisedRows(const SparseMatrix& rows, const SparseMatrix& counted) {
  SparseMatrix normalised = rows;
  std::ranges::fill(normalised.values, 1.0F);
  normalised.scale([&](Index row, Index column) {
    return 1 / std::sqrt(static_cast<double>(rows.row(row).size()) * counted.row(column).size());
  });
  return normalised;
}

}  // namespace asnmf
