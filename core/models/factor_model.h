#pragma once

#include "core/models/model.h"

namespace asnmf {

// A model whose fit is two matrices.
class FactorModel : public Model {
 public:
  using Model::Model;

  bool scoresNewItems() const final { return true; }

  FittedPtr fitted(Factors factors) const;

  virtual Factors fit(const TrainingData& data, const FitOptions& options,
                      const Progress& progress) const = 0;
  // A one-row matrix that scores a new user against fit.items, or a new item against fit.users. `known` is
  // shifted like data.byUser.
  virtual Matrix foldInUser(const TrainingData& data, const Factors& fit, SparseRow known) const = 0;
  virtual Matrix foldInItem(const TrainingData& data, const Factors& fit, SparseRow known) const = 0;
  // A row for each history. Override it where the users can share work.
  virtual Matrix foldInUsers(const TrainingData& data, const Factors& fit, const SparseMatrix& histories,
                             const Progress& progress) const;

 private:
  FittedPtr trainOwn(const TrainingData& data, const FitOptions& options,
                     const Progress& progress) const final;
};

// Throws Error for an unknown name, or a model without factors.
const FactorModel& factorModelNamed(QAnyStringView name);

}  // namespace asnmf
