#include "core/models/training.h"
#include "core/models/weighted_model.h"

namespace asnmf {
namespace {

class AsNmf : public WeightedModel {
 public:
  const Identity& identity() const override {
    static const Identity identity{
        "as-nmf", "AS-NMF",
        "Non-negative matrix factorisation: weighted least squares with a ridge, in which every factor "
        "entry is at least 0.",
        "#D55E00"};
    return identity;
  }

  const std::vector<SettingSpec>& settingSpecs() const override {
    static const std::vector<SettingSpec> specs{
        weightSpec(),
        lambdaSpec(),
        exponentSpec(),
        iterationsSpec("Passes over the items and the users. The default is larger for multiplicative "
                       "updates and for a random start, which converge more slowly."),
        {"solver",
         "Solver",
         "Both minimise the same objective. Coordinate descent is faster; multiplicative updates are the "
         "ones that the paper's Theorems 5 and 6 assume.",
         SettingSpec::Kind::Choice,
         0,
         0,
         {"coordinate-descent", "multiplicative"}},
        startSpec(),
        restartsSpec()};
    return specs;
  }

  Settings resolve(const TrainingData& data, int /*rank*/, const Settings& chosen) const override {
    // The anchored start, which ratings do not use by default, does the work of the first iterations.
    const bool anchored = chosen.value("start", data.task == Task::Ranking ? "anchored" : "") == "anchored";
    const int iterations = solverFor(chosen) == Solver::Multiplicative ? 100 : anchored ? 12 : 20;
    return resolveWeighted(*this, data, chosen, {},
                           {{"iterations", iterations}, {"solver", "coordinate-descent"}, {"restarts", 1}});
  }

 private:
  Solver solverFor(const Settings& settings) const override {
    return settings.value("solver") == "multiplicative" ? Solver::Multiplicative : Solver::CoordinateDescent;
  }
};

}  // namespace

const Model& asNmfModel() {
  static const AsNmf model;
  return model;
}

}  // namespace asnmf
