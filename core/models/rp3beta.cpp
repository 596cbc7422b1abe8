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
  const Identity& identity() const override {
    static const Identity identity{.name = "rp3beta",
                                   .label = "RP3β",
                                   .description =
                                       "A random walk from the user's items through their users to further "
                                       "items, with a penalty on popular ones.",
                                   .colour = "#88CCEE",
                                   .tasks = {Task::Ranking},
                                   .usesRank = false,
                                   .isQuick = true,
                                   .inDefaultStudy = false};
    return identity;
  }

  std::vector<SettingSpec> ownSettings() const override {
    return {neighboursSpec("How many destinations each item of a history keeps."),
            {"alpha", "Exponent α",
             "The power of each step's probability. The default comes from a quick check on validation data.",
             SettingSpec::Kind::Real, 0, 2},
            {"beta", "Popularity penalty β",
             "A score is divided by the item's count to this power. The default comes from a quick check on "
             "validation data.",
             SettingSpec::Kind::Real, 0, 2}};
  }

  Settings resolve(const TrainingData& data, int /*rank*/, const Settings& chosen) const override {
    return completeSettings(settingSpecs(), data.task,
                            {{"neighbours", kNeighbours}, {"alpha", 0.6}, {"beta", 0.3}}, chosen);
  }

  std::vector<SearchAxis> searchAxes(const TrainingData& /*data*/, int /*rank*/,
                                     const Settings& /*chosen*/) const override {
    return {{.setting = "beta", .values = {0.0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9}, .isChecked = true},
            {.setting = "alpha", .values = {0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.3}, .isChecked = true},
            {"neighbours"}};
  }

 private:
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
