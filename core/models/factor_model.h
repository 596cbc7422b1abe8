#pragma once

#include "core/models/model.h"

namespace asnmf {

// A model whose fit is two matrices.
class FactorModel : public Model {
 public:
  using Model::Model;

  bool scoresNewItems() const override { return true; }

  FittedPtr fitted(Factors factors) const;

  Factors fit(const TrainingData& data, const FitOptions& options, const Progress& progress) const;
  // For each row of `known`, which is shifted like data.byUser, a row that scores a new user against
  // fit.items, or a new item against fit.users.
  virtual Matrix foldIn(const TrainingData& data, const Factors& fit, IdKind newcomers,
                        const SparseMatrix& known, const Progress& progress) const = 0;

 private:
  // `options` hold every setting.
  virtual Factors fitResolved(const TrainingData& data, const FitOptions& options,
                              const Progress& progress) const = 0;
  FittedPtr trainOwn(const TrainingData& data, const FitOptions& options,
                     const Progress& progress) const final;
};

// Throws Error for an unknown name, or a model without factors.
const FactorModel& factorModelNamed(QAnyStringView name);

}  // namespace asnmf
