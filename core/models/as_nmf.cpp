#include "core/base/text.h"
#include "core/models/weighted_model.h"

namespace asnmf {
namespace {

class AsNmf : public WeightedModel {
 public:
  AsNmf()
      : WeightedModel(
            {.name = "as-nmf",
             .label = "AS-NMF",
             .gist = "Non-negative matrix factorisation. It finds a few tastes, each a group of items that "
                     "go together, and describes every user "
                     "as a mix of them. Nothing is ever subtracted, so each taste can be read.",
             .description = "Non-negative matrix factorisation: weighted least squares with a ridge, in "
                            "which every factor entry is at least 0.",
             .colour = "#D55E00",
             .nonNegative = true,
             .hasBounds = true},
            factorisationSpecs(
                {"extended", "plain", "paper"},
                "Passes over the items and the users. The default is larger for multiplicative updates and "
                "for a random start, which converge more slowly.",
                {choiceSetting(
                     "solver", "Solver",
                     "Both minimise the same objective. Coordinate descent is faster; multiplicative updates "
                     "are the ones that the paper's Theorems 5 and 6 assume.",
                     {"coordinate-descent", "multiplicative"}),
                 realSetting("sparsity", "Sparsity",
                             "The paper's sparsity parameter: a penalty on the sum of the factors' entries, "
                             "for each unit of weight. It makes more of them 0.",
                             0, 1e6),
                 restartsSpec()})) {}

  Settings defaults(const TrainingData& data, int rank, const Settings& chosen) const override {
    const bool asInThePaper = chosen.value("algorithm") == "paper";
    const bool isHighRank = isExtended(chosen) && rank > kLargestAnchoredRank;
    const QVariant solver = chosen.value("solver", asInThePaper ? "multiplicative" : "coordinate-descent");
    const QVariant start = chosen.value("start", asInThePaper || data.task == Task::Ratings ? "random"
                                                 : isHighRank                               ? "audiences"
                                                                                            : "anchored");
    // The other starts do the work of the first iterations.
    const int iterations = solver == "multiplicative" ? 100
                           : start == "random"        ? 20
                           : start == "anchored"      ? 12
                                                      : 9;
    Settings all = WeightedModel::defaults(data, rank, chosen);
    all.insert({{"iterations", iterations}, {"solver", solver}, {"start", start}});
    return all;
  }

  std::vector<SearchAxis> searchAxes(const TrainingData& data, int rank,
                                     const Settings& chosen) const override {
    std::vector<SearchAxis> axes = WeightedModel::searchAxes(data, rank, chosen);
    if (!isExtended(chosen)) return axes;
    // At these, an entry of 0.005 or 0.025 pays as much for the sparsity as for the ridge.
    const double lambda = numberIn(resolve(data, rank, chosen), "lambda");
    axes.push_back({"sparsity", {0.0, roundToDigits(0.005 * lambda, 2), roundToDigits(0.025 * lambda, 2)}});
    return axes;
  }

 private:
  // Beyond it, the rotations of the anchored start take several times as long as the iterations.
  static constexpr int kLargestAnchoredRank = 512;
};

}  // namespace

const Model& asNmfModel() {
  static const AsNmf model;
  return model;
}

}  // namespace asnmf
