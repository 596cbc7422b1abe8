#include <cmath>

#include "core/models/item_weights.h"
#include "core/models/timeline.h"

namespace asnmf {
namespace {

// B = I, and a little popularity, which settles ties and fills the rest of a list.
class OwnItems : public ItemWeights {
 public:
  explicit OwnItems(const TrainingData& data) {
    constexpr float kMostPopular = 1e-4F;
    float most = 1;
    for (Index item = 0; item < data.items(); ++item)
      most = std::max(most, popularity_.emplace_back(static_cast<float>(data.byItem.row(item).size())));
    for (float& share : popularity_) share *= kMostPopular / most;
  }

  std::size_t bytes() const override { return popularity_.size() * sizeof(float); }
  int historiesACall() const override { return 1; }

  void addScores(std::span<const History> histories, Matrix& scores) const override {
    for (Index position = 0; position < std::ssize(histories); ++position) {
      float* sums = scores.row(position);
      for (std::size_t item = 0; item < popularity_.size(); ++item) sums[item] += popularity_[item];
      const SparseRow own = histories[position].items;
      for (Index j = 0; j < own.size(); ++j) sums[own.indices[j]] += own.values[j];
    }
  }

  std::vector<float> weightsTowards(Index item, std::span<const Index> history) const override {
    std::vector<float> weights;
    for (const Index from : history) weights.push_back(from == item ? 1 : 0);
    return weights;
  }

 private:
  std::vector<float> popularity_;
};

class Again : public Model {
 public:
  Again()
      : Model({.name = "again",
               .label = "Again",
               .gist = "Suggests what the user has had before, above all what they had often and lately.",
               .description =
                   "The user's own items, of which frequent and recent ones come first; then popular ones.",
               .colour = "#F07FA8",
               .tasks = {Task::Ranking},
               .usesRank = false,
               .relatesItems = false,
               .needs = Needs::Repeats},
              {realSetting("decay", "Decay",
                           "Each later visit of the user multiplies an event's weight by this. The default "
                           "comes from a quick check on validation data.",
                           0.01, 1)},
              {{.setting = "decay", .values = {0.2, 0.5, 0.8, 0.95, 0.99, 1.0}, .isChecked = true}}) {}

  double bytesNeeded(Index /*users*/, Index /*items*/, std::int64_t pairs,
                     const FitOptions& /*options*/) const override {
    return (Timeline::kBytesAnEvent + sizeof(ScoredItem)) * pairs;
  }

 private:
  Settings defaults(const TrainingData& /*data*/, int /*rank*/, const Settings& /*chosen*/) const override {
    return {{"decay", 0.8}};
  }

  FittedPtr trainOwn(const TrainingData& data, const FitOptions& options,
                     const Progress& progress) const override {
    const Settings settings = resolve(data, options.rank, options.settings);
    const double decay = numberIn(settings, "decay");
    progress.report("Training " + identity().label);
    const Timeline timeline(data, progress);
    std::vector<float> weights;
    for (Index user = 0; user < timeline.users(); ++user) {
      const Index end = timeline.firstVisit[user + 1];
      for (Index visit = timeline.firstVisit[user]; visit < end; ++visit)
        weights.push_back(static_cast<float>(std::pow(decay, end - 1 - visit)));
    }
    return fittedWeights(std::make_shared<const OwnItems>(data), settings,
                         timeline.summedByUser(weights, progress));
  }
};

}  // namespace

const Model& againModel() {
  static const Again model;
  return model;
}

}  // namespace asnmf
