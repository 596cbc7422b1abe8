#include "core/models/neighbour_model.h"

namespace asnmf {
namespace {

class ItemKnn : public NeighbourModel {
 public:
  ItemKnn()
      : NeighbourModel({.name = "item-knn",
                        .label = "Item-kNN",
                        .gist = "Nearest neighbours. It suggests the items that are most often chosen by the "
                                "same people as the user's own.",
                        .description = "An item's score is the sum of its shrunk cosine similarities to "
                                       "those of its nearest items that are in the user's history.",
                        .colour = "#882255",
                        .tasks = {Task::Ranking},
                        .usesRank = false,
                        .isQuick = true,
                        .inDefaultStudy = false},
                       {neighboursSpec("How many similar items each scored item keeps. The default comes "
                                       "from a quick check on validation data."),
                        realSetting("shrink", "Shrink",
                                    "Added to the cosine's denominator, so that a few shared users count for "
                                    "little. The default comes from a quick check on validation data.",
                                    0, 1e6)},
                       {{.setting = "shrink",
                         .values = {0.0, 4.0, 10.0, 20.0, 50.0, 150.0, 500.0, 10000.0},
                         .isChecked = true},
                        {.setting = "neighbours", .isChecked = true}}) {}

 private:
  Settings defaults(const TrainingData& /*data*/, int /*rank*/, const Settings& /*chosen*/) const override {
    return {{"neighbours", kNeighbours}, {"shrink", 20}};
  }

  std::shared_ptr<const ItemWeights> weights(const TrainingData& data, const Settings& resolved,
                                             const Progress& progress) const override {
    return sparseItemWeights(
        nearestByCosine(data, numberIn(resolved, "shrink"), neighboursIn(resolved), progress).transposed());
  }
};

}  // namespace

const Model& itemKnnModel() {
  static const ItemKnn model;
  return model;
}

}  // namespace asnmf
