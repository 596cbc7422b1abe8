#pragma once

#include "core/kernels/row_updates.h"
#include "core/models/model.h"

namespace asnmf {

enum class Solver { ConjugateGradient, CoordinateDescent, Multiplicative };

// The objective that resolved settings give on this training data.
Objective objectiveOf(const Settings& settings, const TrainingData& data);

// One run of alternating minimisation of the objective that AS-NMF, WMF and SISA's shards share.
class Factorisation {
 public:
  // `data` must outlive it. `settings` are resolved, and `key` decides what is random in the start.
  Factorisation(const TrainingData& data, int rank, std::uint64_t key, const Settings& settings,
                Solver solver, const Progress& progress);

  // Moves the items and then the users, so that the users fit the final items as a folded-in user would.
  void iterate(const Progress& progress);
  double objective(const Progress& progress) const;

  const Matrix& users() const { return users_.factors; }
  const Matrix& items() const { return items_.factors; }

  // The peak memory beyond the factors themselves.
  static double workingBytes(Index users, Index items, std::int64_t pairs, int rank);

 private:
  struct Side {
    const SparseMatrix& entries;
    std::vector<Index> inUse;
    Matrix factors;
  };

  void balance(const Progress& progress);
  void move(Side& moving, Side& fixed, Solver solver, const Progress& progress);

  Objective objective_;
  Solver solver_;
  Side users_;
  Side items_;
};

// Folds in one row exactly. Only the rows of `fixed` that have entries in `trained` count.
Matrix foldInRow(const Matrix& fixed, const SparseMatrix& trained, SparseRow known, Objective objective,
                 bool nonNegative);

// Folds in every row of `entries` with no sign constraint, iterating to about four digits. The entries are
// all in the rows `inUse` of `fixed`.
Matrix foldInRows(const Matrix& fixed, std::span<const Index> inUse, const SparseMatrix& entries,
                  Objective objective, const Progress& progress);

}  // namespace asnmf
