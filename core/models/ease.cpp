#include <cmath>

#include "core/models/co_occurrence.h"
#include "core/models/ease_weights.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

// The side of the largest matrix that the default inverts whole: 1 GB, and 4·10¹² operations.
constexpr double kLargestExactSide = 16'000;

// Up to this side, the three or four fits of a quick check take no more than half a minute.
constexpr double kLargestCheckedSide = 10'000;

// The best λ rises with the count of the item in a typical pair. The constants were fitted on validation
// parts.
double usualLambda(const TrainingData& data) {
  double squares = 0;
  for (Index item = 0; item < data.items(); ++item) squares += std::pow(data.byItem.row(item).size(), 2);
  return 13 * std::pow(squares / Shape::of(data).pairs, 0.6);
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
             choiceSetting("inverse", "Inverse",
                           "Exact inverts the whole matrix. Sparse inverts blocks of related items, and is "
                           "the default when there are more than 16,000 users and more than 16,000 items.",
                           {"exact", "sparse"})}) {}

  Settings defaults(const TrainingData& data, int /*rank*/, const Settings& /*chosen*/) const override {
    const Shape shape = Shape::of(data);
    const bool isSmall = std::min(shape.users, shape.items) <= kLargestExactSide;
    return {{"lambda", usualLambda(data)}, {"inverse", isSmall ? "exact" : "sparse"}};
  }

  std::vector<SearchAxis> searchAxes(const TrainingData& data, int /*rank*/,
                                     const Settings& /*chosen*/) const override {
    const Shape shape = Shape::of(data);
    return {
        {.setting = "lambda",
         .isChecked = !isLargeAndDense(data) && std::min(shape.users, shape.items) <= kLargestCheckedSide}};
  }

  QStringList departures(const Settings& resolved) const override {
    if (!isSparse(resolved)) return {};
    return {"a sparse approximation from blocks of related items, as in a Markov random field"};
  }

  QString qualifier(const Settings& resolved) const override { return isSparse(resolved) ? "sparse" : ""; }

  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override {
    const double side = std::min(users, items);
    // The inverse and, with more users than items, its copy in panels.
    const auto exact = [&](double rows) { return (users < items ? 1 : 2) * rows * rows * sizeof(float); };
    const double sparse =
        exact(std::min<double>(side, EaseBlocks().size)) + neighbourBytes(items, pairs, EaseBlocks().kept);
    if (isSparse(options.settings)) return sparse;
    // A part of the data may have few enough users or items for the exact inverse.
    if (!options.settings.contains("inverse") && side > kLargestExactSide)
      return std::max(sparse, exact(kLargestExactSide));
    return exact(side) + neighbourBytes(items, 3 * pairs, 0);
  }

 private:
  static bool isSparse(const Settings& settings) { return settings.value("inverse") == "sparse"; }

  std::shared_ptr<const ItemWeights> weights(const TrainingData& data, const Settings& resolved,
                                             const Progress& progress) const override {
    const double lambda = numberIn(resolved, "lambda");

    return isSparse(resolved) ? sparseEaseWeights(data, lambda, {}, progress)
                              : exactEaseWeights(data, lambda, progress);
  }
};

}  // namespace

const Model& easeModel() {
  static const Ease model;
  return model;
}

}  // namespace asnmf
