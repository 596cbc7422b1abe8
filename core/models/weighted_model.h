#pragma once

#include "core/models/factorisation.h"

namespace asnmf {

// The declarations of the settings that AS-NMF, WMF and SISA share.
SettingSpec weightSpec();
SettingSpec lambdaSpec();
SettingSpec exponentSpec();
SettingSpec startSpec();
SettingSpec restartsSpec();

// A model's default λ as a share of the noise edge of the spectrum, for each task. These constants, and the
// one for w, were chosen on validation parts.
struct RidgeRule {
  double ranking = 0.43;
  double ratings = 0.4;
};

// Model::resolve for a model with this objective. `defaults` holds those other than the objective's and the
// start.
Settings resolveWeighted(const Model& model, const TrainingData& data, const Settings& chosen, RidgeRule rule,
                         Settings defaults);

QStringList tunedWeightedSettings(Task task);

// A model that is one Factorisation, or the mean of several from different starts.
class WeightedModel : public Model {
 public:
  QStringList tunedSettings(Task task) const override { return tunedWeightedSettings(task); }
  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override;
  Fit fit(const TrainingData& data, const FitOptions& options, const Progress& progress) const override;
  Matrix foldInUser(const TrainingData& data, const Fit& fit, SparseRow known) const override;
  Matrix foldInItem(const TrainingData& data, const Fit& fit, SparseRow known) const override;

 private:
  virtual Solver solverFor(const Settings& settings) const = 0;
  Matrix foldIn(const TrainingData& data, const Fit& fit, const Matrix& fixed, float fixedScale,
                const SparseMatrix& trained, SparseRow known, float resultScale) const;
};

}  // namespace asnmf
