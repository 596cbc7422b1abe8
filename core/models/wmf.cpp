#include "core/models/weighted_model.h"

namespace asnmf {

const Model& wmfModel() {
  static const WeightedModel model(
      {"wmf", "WMF",
       "Weighted matrix factorisation. It describes users and items by hidden tastes, like AS-NMF, but a "
       "taste may also count against an item.",
       "Weighted matrix factorisation: the objective of AS-NMF without the sign constraint, minimised by "
       "alternating least squares.",
       "#0072B2"},
      factorisationSpecs({"extended", "plain"}, "Passes over the items and the users.", {restartsSpec()}));
  return model;
}

}  // namespace asnmf
