#include "core/models/training.h"
#include "core/models/weighted_model.h"

namespace asnmf {
namespace {

class Wmf : public WeightedModel {
 public:
  const Identity& identity() const override {
    static const Identity identity{
        "wmf", "WMF",
        "Weighted matrix factorisation: the objective of AS-NMF without the sign constraint, minimised by "
        "alternating least squares.",
        "#0072B2"};
    return identity;
  }

  std::vector<SettingSpec> ownSettings() const override {
    return factorisationSpecs({"extended", "plain"}, "Passes over the items and the users.",
                              {restartsSpec()});
  }

  Settings resolve(const TrainingData& data, int /*rank*/, const Settings& chosen) const override {
    return resolveFactorisation(*this, data, chosen, {}, {{"iterations", 10}, {"restarts", 1}});
  }
};

}  // namespace

const Model& wmfModel() {
  static const Wmf model;
  return model;
}

}  // namespace asnmf
