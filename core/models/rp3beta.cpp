#include <cmath>

#include "core/models/neighbour_model.h"

namespace asnmf {
namespace {

// (each row's entries)^−power
std::vector<float> inverseCounts(const SparseMatrix& rows, double power) {
  std::vector<float> inverses(rows.rows());
  for (Index row = 0; row < rows.rows(); ++row)
    inverses[row] = static_cast<float>(std::pow(std::max(1, rows.row(row).size()), -power));
  return inverses;
}

// B_ij = Σ_a x_ai x_aj / (d_i d_a)^α / d_j^β, with d a count.
class Rp3beta : public NeighbourModel {
 public:
  Rp3beta()
      : NeighbourModel(
            {.name = "rp3beta",
             .label = "RP3β",
             .gist = "Goes from a user's items to other people who have them, and on to their items, while "
                     "holding back bestsellers.",
             .description = "A random walk from the user's items through their users to further items, with "
                            "a penalty on popular ones.",
             .colour = "#88CCEE",
             .tasks = {Task::Ranking},
             .usesRank = false,
             .isQuick = true,
             .inDefaultStudy = false},
            {neighboursSpec("How many destinations each item of a history keeps."),
             realSetting("alpha", "Exponent α",
                         "The power of each step's probability. The default comes from a quick check on "
                         "validation data.",
                         0, 2),
             realSetting("beta", "Popularity penalty β",
                         "A score is divided by the item's count to this power. The default comes from a "
                         "quick check on validation data.",
                         0, 2)},
            {{.setting = "beta", .values = {0.0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9}, .isChecked = true},
             {.setting = "alpha", .values = {0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.3}, .isChecked = true},
             {"neighbours"}}) {}

 private:
  Settings defaults(const TrainingData& /*data*/, int /*rank*/, const Settings& /*chosen*/) const override {
    return {{"neighbours", kNeighbours}, {"alpha", 0.6}, {"beta", 0.3}};
  }

  std::shared_ptr<const ItemWeights> weights(const TrainingData& data, const Settings& resolved,
                                             const Progress& progress) const override {
    const double alpha = numberIn(resolved, "alpha");
    const std::vector<float> ofOrigin = inverseCounts(data.byItem, alpha);
    const std::vector<float> ofDestination = inverseCounts(data.byItem, numberIn(resolved, "beta"));
    const auto walk = [&](Index item, std::span<ScoredItem> candidates) {
      for (ScoredItem& other : candidates) other.score *= ofOrigin[item] * ofDestination[other.item];
    };
    return sparseItemWeights(
        nearestItems(data, inverseCounts(data.byUser, alpha), walk, neighboursIn(resolved), progress));
  }
};

}  // namespace

const Model& rp3betaModel() {
  static const Rp3beta model;
  return model;
}

}  // namespace asnmf
