#pragma once

#include "core/kernels/row_updates.h"
#include "core/models/model.h"

namespace asnmf {

enum class Solver { ConjugateGradient, CoordinateDescent, Multiplicative };
enum class Start { Anchored, Audiences, Random };

// The resolved settings of AS-NMF, WMF or SISA, as the numerics read them.
struct FactorisationSettings {
  Objective objective;
  Solver solver = Solver::ConjugateGradient;
  Start start = Start::Anchored;
  bool centre = false;    // The ridge pulls each row towards the mean row.
  double graph = 0;       // γ: the ridge pulls each item towards this much of its neighbours.
  bool refit = false;     // See refitItems().
  double popularity = 0;  // γ of the popularity factor; 0 for none.

  // `data` is what one factorisation is trained on: for SISA, a shard.
  static FactorisationSettings of(const Settings& resolved, const TrainingData& data);

  bool isNonNegative() const { return solver != Solver::ConjugateGradient; }
};

// The three models declare these, in this order. `more` goes after the iterations.
std::vector<SettingSpec> factorisationSpecs(const QStringList& algorithms, const QString& iterationsHelp,
                                            const std::vector<SettingSpec>& more);
SettingSpec restartsSpec();

// A model's default λ as a share of the noise edge of the spectrum, for a ridge that pulls towards 0. These
// constants, and the one for w, were chosen on validation parts.
struct RidgeRule {
  double ranking = 0.43;
  double ratings = 0.4;
  double centred = 12;  // For a centred ridge: in standard deviations of the ratings.
};

// Whether the extensions are on by default, and searched by tuning.
bool isExtended(const Settings& settings);

}  // namespace asnmf
