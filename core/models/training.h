#pragma once

#include "core/models/factor_model.h"

// What the models' fit and fold-in functions share.
namespace asnmf {

// The counts that defaults are derived from. Users and items without training data are not counted, and no
// count is below 1.
struct Shape {
  double users = 1;
  double items = 1;
  double pairs = 1;

  static Shape of(const TrainingData& data);
  double density() const { return pairs / (users * items); }
};

// Whether defaults from the data's shape are enough. With many pairs and long histories, no check on
// validation data gained more than about 1%, and each would take longer than the fit itself.
bool isLargeAndDense(const TrainingData& data);

double standardDeviation(const std::vector<float>& values);

SettingSpec iterationsSpec(const QString& help);

// Throws Error when the factors have overflowed.
void requireFinite(const Model& model, const Factors& fit, const Progress& progress);

// Factors drawn evenly from [low, high) by `key` and each row's id; zeros where `entries` has an empty row.
Matrix randomRows(const SparseMatrix& entries, const std::vector<std::uint64_t>& idKeys, int rank,
                  std::uint64_t key, double low, double high, const Progress& progress);

// A model in training.
struct Training {
  std::function<void(int number)> iterate;
  std::function<Factors()> factors;  // Fills `users` and `items`.
  std::function<double()> objective = {};

  // Runs the "iterations" of the resolved `options`, with progress and the caller's callback. Throws Error
  // when the factors overflow.
  Factors run(const Model& model, const FitOptions& options, const Progress& progress) const;
};

// The bytes of one Matrix of factors for the users and one for the items.
double factorBytes(Index users, Index items, double columns);

// `known` without the entries whose row of `trained` is empty.
SparseMatrix trainedEntries(const SparseMatrix& known, const SparseMatrix& trained);

// N = D_u^−½ X D_i^−½ for these rows of X. `counted` has a row for each column, whose entries give its count.
SparseMatrix normalisedRows(const SparseMatrix& rows, const SparseMatrix& counted);

}  // namespace asnmf
