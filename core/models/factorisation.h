#pragma once

#include "core/kernels/dense.h"
#include "core/models/factorisation_settings.h"

namespace asnmf {

// One run of alternating minimisation of the objective that AS-NMF, WMF and SISA's shards share.
class Factorisation {
 public:
  // `data` must outlive it. `key` decides what is random in the start. `graph` is itemGraph(), and is read
  // only where the settings use it.
  Factorisation(const TrainingData& data, int rank, std::uint64_t key, const FactorisationSettings& settings,
                const SparseMatrix& graph, const Progress& progress);

  // Moves the items and then the users, so that the users fit the final items as a folded-in user would.
  void iterate(const Progress& progress);
  double objective(const Progress& progress) const;

  const Matrix& users() const { return users_.factors; }
  const Matrix& items() const { return items_.factors; }
  // One row each: what a centred ridge pulls towards.
  Matrix meanUser() const { return users_.mean(); }
  Matrix meanItem() const { return items_.mean(); }

  // The peak memory beyond the factors themselves.
  static double workingBytes(Index users, Index items, std::int64_t pairs, int rank);

 private:
  struct Side {
    const SparseMatrix& entries;
    std::vector<Index> inUse;
    Matrix factors = {};
    std::vector<float> unitRidges = {};  // By row, for λ = 1.
    SparseMatrix neighbours = {};        // Times the factors, the graph's target for each row.

    Matrix mean() const { return weightedMeanRow(factors, unitRidges); }
  };

  void start(const TrainingData& data, std::uint64_t key, int rank, const Progress& progress);
  void startAnchored(const TrainingData& data, std::uint64_t key, int rank, double size,
                     const Progress& progress);
  Matrix targetsOf(const Side& side, const Progress& progress) const;
  std::vector<double> unitPenalties(const Side& side, const Progress& progress) const;
  void balance(const Progress& progress);
  void move(Side& moving, Side& fixed, Solver solver, const Progress& progress);

  FactorisationSettings settings_;
  Side users_;
  Side items_;
};

// S of the graph regularisation: each item joined to its ten nearest by cosine, made symmetric, and scaled by
// D^−½ on both sides. It has no rows where `gamma` is 0.
SparseMatrix itemGraph(const TrainingData& data, double gamma, const Progress& progress);

// Rotates signed factors, which changes no score, until little of them is negative, and then raises what is
// below `floor` to it. The search begins at the rotation that brings `users` nearest to `guide`.
void makeNonNegative(const TrainingData& data, Matrix& users, Matrix& items, const Matrix& guide, float floor,
                     const Progress& progress);

}  // namespace asnmf
