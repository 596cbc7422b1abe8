#include <cmath>

#include "core/kernels/dense.h"
#include "core/models/co_occurrence.h"
#include "core/models/ease_weights.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

// The side of the largest matrix that the default inverts whole: 1 GB, and 4·10¹² operations.
constexpr double kLargestExactSide = 16'000;

// Up to this side, a quick check's three or four exact fits take a second.
constexpr double kLargestCheckedSide = 2'500;

double sideOf(const TrainingData& data) {
  const Shape shape = Shape::of(data);
  return std::min(shape.users, shape.items);
}

// The best λ rises with the count of the item in a typical pair. The constants were fitted on validation
// parts.
double usualLambda(const TrainingData& data) {
  double squares = 0;
  for (Index item = 0; item < data.items(); ++item) squares += std::pow(data.byItem.row(item).size(), 2);
  return 13 * std::pow(squares / Shape::of(data).pairs, 0.6);
}

// With so few items, a quick check's fits take less time together than one exact fit.
TrainingData popularPart(const TrainingData& data) {
  const auto most = static_cast<std::size_t>(std::clamp(0.5 * sideOf(data), 2'000.0, 4'000.0));
  std::vector<Index> items = occupiedRows(data.byItem);
  std::ranges::stable_sort(items, std::greater(), [&](Index item) { return data.byItem.row(item).size(); });
  items.resize(std::min(items.size(), most));
  const std::vector<Index> positions = positionsAmong(items, data.items());
  return data.with(data.byUser.filtered(
      [&](Index, std::int64_t entry) { return positions[data.byUser.indices[entry]] >= 0; }));
}

// Just beyond the exact inverse's reach the blocks are larger, so that neither the accuracy nor the time
// drops at once.
EaseBlocks blocksFor(double side, double items) {
  EaseBlocks blocks;
  if (side > kLargestExactSide)
    blocks.size = std::max(blocks.size,
                           static_cast<int>(kLargestExactSide * std::cbrt(0.6 * blocks.estimated / items)));
  return blocks;
}

class Ease : public ItemWeightsModel {
 public:
  Ease()
      : ItemWeightsModel(
            {.name = "ease",
             .label = "EASE",
             .gist = "An embarrassingly shallow autoencoder. It learns how much having each item speaks for "
                     "or against every other, and adds that up "
                     "over a user's items.",
             .description = "Each item is predicted from all the others by ridge regression, in closed form.",
             .colour = "#C4ADF2",
             .tasks = {Task::Ranking},
             .usesRank = false,
             .isSlow = true},
            {realSetting("lambda", "Ridge λ",
                         "Added to the diagonal of XᵀX. The default follows the items' counts, with a quick "
                         "check on validation data unless the data are large.",
                         1, 1e9),
             choiceSetting(
                 "inverse", "Inverse",
                 "Exact inverts the whole matrix. Sparse inverts blocks of related items, and is "
                 "the default when there are more than 16,000 users and more than 16,000 items. Popular "
                 "leaves out all but the most popular items, and serves the quick check.",
                 {"exact", "sparse", "popular"})}) {}

  Settings defaults(const TrainingData& data, int /*rank*/, const Settings& /*chosen*/) const override {
    return {{"lambda", usualLambda(data)},
            {"inverse", sideOf(data) <= kLargestExactSide ? "exact" : "sparse"}};
  }

  std::vector<SearchAxis> searchAxes(const TrainingData& data, int /*rank*/,
                                     const Settings& /*chosen*/) const override {
    return {{.setting = "lambda", .isChecked = !isLargeAndDense(data)}};
  }

  Settings shortcuts(const TrainingData& data, int /*rank*/, const Settings& /*resolved*/) const override {
    if (sideOf(data) <= kLargestCheckedSide) return {};
    return {{"inverse", "popular"}};
  }

  QStringList departures(const Settings& resolved) const override {
    if (isPopular(resolved)) return {"weights between the most popular items alone"};
    if (!isSparse(resolved)) return {};
    return {"a sparse approximation from blocks of related items, as in a Markov random field"};
  }

  QString qualifier(const Settings& resolved) const override {
    return isSparse(resolved) ? "sparse" : isPopular(resolved) ? "popular items" : "";
  }

  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override {
    const double side = std::min(users, items);
    const auto exact = [](double rows) { return rows * rows * sizeof(float); };
    const double sparse = exact(std::min<double>(side, blocksFor(side, items).size)) +
                          neighbourBytes(items, pairs, EaseBlocks().kept);
    if (isSparse(options.settings)) return sparse;
    // A part of the data may have few enough users or items for the exact inverse.
    if (!options.settings.contains("inverse") && side > kLargestExactSide)
      return std::max(sparse, exact(kLargestExactSide));
    return exact(side) + neighbourBytes(items, 3 * pairs, 0);
  }

 private:
  static bool isSparse(const Settings& settings) { return settings.value("inverse") == "sparse"; }
  static bool isPopular(const Settings& settings) { return settings.value("inverse") == "popular"; }

  std::shared_ptr<const ItemWeights> weights(const TrainingData& data, const Settings& resolved,
                                             const Progress& progress) const override {
    const double lambda = numberIn(resolved, "lambda");
    if (isSparse(resolved))
      return sparseEaseWeights(data, lambda, blocksFor(sideOf(data), Shape::of(data).items), progress);
    if (!isPopular(resolved)) return exactEaseWeights(data, lambda, progress);
    // Popular items want a larger λ. In proportion to its default, the best one is the same as for all items.
    const TrainingData part = popularPart(data);
    return exactEaseWeights(part, lambda * usualLambda(part) / usualLambda(data), progress);
  }
};

}  // namespace

const Model& easeModel() {
  static const Ease model;
  return model;
}

}  // namespace asnmf
