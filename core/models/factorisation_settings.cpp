#include "core/models/factorisation_settings.h"

#include <cmath>

#include "core/models/training.h"
#include "core/models/weighted_model.h"

namespace asnmf {
namespace {

void requireWeightForTask(const Model& model, Task task, double weight) {
  if (task == Task::Ranking && weight == 0) {
    throw Error(QString("%1 needs a weight above 0 for ranking: at 0 a constant fits every interaction "
                        "exactly, and ranks nothing.")
                    .arg(model.identity().label));
  }
  if (task == Task::Ratings && weight != 0) {
    throw Error(QString("%1 was given a weight of %2, but the ratings task needs 0: a missing rating is not "
                        "a rating of 0. Leave the weight at its default.")
                    .arg(model.identity().label, QString::number(weight)));
  }
}

// The ridge removes the singular values below λ · mean weight · √(mn). Those of pure noise end at
// deviation · √density · (√m + √n).
double lambdaAtNoiseEdge(const TrainingData& data, const Shape& shape, double weight, RidgeRule rule) {
  const bool ranking = data.task == Task::Ranking;
  const double density = shape.density();
  const double deviation = ranking ? 1 : standardDeviation(data.byUser.values);
  const double noiseEdge = deviation * std::sqrt(density) * (std::sqrt(shape.users) + std::sqrt(shape.items));
  const double meanWeight = density + weight * (1 - density);
  // A small weight mutes the noise in the zeros, so only at weights near 1 is the whole edge needed.
  const double share =
      ranking ? std::min(1.0, rule.ranking * std::sqrt(weight / std::sqrt(density))) : rule.ratings;
  return share * noiseEdge / (meanWeight * std::sqrt(shape.users * shape.items));
}

// The geometric mean of the mean user's and the mean item's ridge is then rule.centred standard deviations of
// the ratings.
double centredLambda(const TrainingData& data, const Shape& shape, RidgeRule rule) {
  return rule.centred * standardDeviation(data.byUser.values) * std::sqrt(shape.users * shape.items) /
         shape.pairs;
}

}  // namespace

FactorisationSettings FactorisationSettings::of(const Settings& resolved, const TrainingData& data) {
  FactorisationSettings settings;
  settings.objective = {numberIn(resolved, "weight"), numberIn(resolved, "lambda"),
                        numberIn(resolved, "exponent"), Shape::of(data).density()};
  const QVariant start = resolved["start"];
  settings.start = start == "anchored"    ? Start::Anchored
                   : start == "audiences" ? Start::Audiences
                                          : Start::Random;
  // Only AS-NMF has a solver and a sparsity.
  if (resolved.contains("solver")) {
    settings.solver =
        resolved["solver"] == "multiplicative" ? Solver::Multiplicative : Solver::CoordinateDescent;
    settings.objective.sparsity = numberIn(resolved, "sparsity");
  }
  if (data.task == Task::Ratings) {
    settings.centre = resolved["centre"] == kYes;
    return settings;
  }
  settings.graph = numberIn(resolved, "graph");
  settings.refit = resolved["refit"] == kYes;
  settings.popularity = numberIn(resolved, "popularity");
  return settings;
}

std::vector<SettingSpec> factorisationSpecs(const QStringList& algorithms, const QString& iterationsHelp,
                                            const std::vector<SettingSpec>& more) {
  std::vector<SettingSpec> specs{
      choiceSetting("algorithm", "Algorithm",
                    "Sets the defaults of the other settings. Extended uses the centred ridge, the graph, "
                    "the refit and the popularity factor where they help. Plain uses none of them." +
                        QString(algorithms.contains("paper")
                                    ? " Paper is plain with multiplicative updates from a random start."
                                    : ""),
                    algorithms),
      realSetting("weight", "Unobserved weight w",
                  "How much a missing pair counts as a 0, against 1 for an observed pair. The default "
                  "follows the square root of the data's density. The ratings task always uses 0.",
                  0, 1),
      realSetting("lambda", "Ridge λ",
                  "The penalty on the factors' squared length, for each unit of weight. The default follows "
                  "the size, the density and the spread of the data.",
                  0, 1e6),
      realSetting(
          "exponent", "Ridge exponent ν",
          "Multiplies each user's and item's ridge by its number of pairs, over the mean, to this power. "
          "Above 0 it holds back popular items. For ratings, −1 gives every row the same ridge.",
          -1, 1),
      choiceSetting("centre", "Centred ridge",
                    "The ridge pulls each row towards the mean row, and not towards 0, which would lower "
                    "every predicted rating.",
                    {kNo, kYes}, Task::Ratings),
      realSetting("graph", "Graph γ",
                  "The paper's graph regularisation: the ridge pulls each item towards this much of its ten "
                  "nearest items.",
                  0, 0.99, Task::Ranking),
      choiceSetting("refit", "Leave-out refit",
                    "Learns each item again from users' rows that were built without it, which helps where "
                    "histories are short. The default comes from a quick check on validation data.",
                    {kNo, kYes}, Task::Ranking),
      realSetting("popularity", "Popularity factor γ",
                  "Adds γ times an item's share of the users to its scores, as one more factor. The default "
                  "comes from a quick check on validation data.",
                  0, 1000, Task::Ranking),
      choiceSetting("start", "Start",
                    "Anchored begins each factor at the audience of a few items, and changes least with the "
                    "data. Audiences takes one item a factor, which is far quicker at a high rank. Random is "
                    "the default for ratings.",
                    {"anchored", "audiences", "random"}),
      iterationsSpec(iterationsHelp)};
  specs.insert(specs.end(), more.begin(), more.end());
  return specs;
}

SettingSpec restartsSpec() {
  return integerSetting("restarts", "Restarts",
                        "Averages the scores of this many runs from different starts. It multiplies the time "
                        "and the rank, in the bound too.",
                        1, 20);
}

bool isExtended(const Settings& settings) {
  return settings.value("algorithm", "extended") == "extended";
}

Settings WeightedModel::defaults(const TrainingData& data, int /*rank*/, const Settings& chosen) const {
  const Shape shape = Shape::of(data);
  const bool ranking = data.task == Task::Ranking;
  const bool extended = isExtended(chosen);
  const bool centred = !ranking && chosen.value("centre", extended ? kYes : kNo) == kYes;
  Settings all{{"algorithm", "extended"},
               {"weight", ranking ? 1.2 * std::sqrt(shape.density()) : 0},
               {"exponent", centred ? -1 : 0},
               {"centre", centred ? kYes : kNo},
               {"graph", extended && !isLargeAndDense(data) ? 0.3 : 0},
               {"refit", kNo},
               {"popularity", 0},
               {"start", ranking ? "anchored" : "random"},
               {"iterations", 10},
               {"sparsity", 0},
               {"restarts", 1}};
  const double weight = numberIn(completeSettings(settingSpecs(), data.task, all, chosen), "weight");
  requireWeightForTask(*this, data.task, weight);
  all["lambda"] =
      centred ? centredLambda(data, shape, ridge_) : lambdaAtNoiseEdge(data, shape, weight, ridge_);
  return all;
}

std::vector<SearchAxis> WeightedModel::searchAxes(const TrainingData& data, int rank,
                                                  const Settings& chosen) const {
  const bool extended = isExtended(chosen);
  // A rank near the size of the catalogue can learn each history by heart, however long they are.
  const bool checked = extended && (!isLargeAndDense(data) || Shape::of(data).items < 4.0 * rank);
  if (data.task == Task::Ratings) {
    if (!extended) return {{"lambda"}, {"iterations"}};
    return {{.setting = "lambda", .isChecked = checked},
            {"exponent", {-1.0, -0.75, -0.5, -0.25, 0.0}},
            {"iterations"}};
  }
  if (!extended) return {{"lambda"}, {"weight"}, {"iterations"}};
  return {{"exponent", {-0.4, -0.2, 0.0, 0.2, 0.4, 0.6, 0.8}},
          {"lambda"},
          {"weight"},
          {"refit", {kNo, kYes}, true, checked},
          {"popularity", {0.0, 0.1, 0.3, 1.0, 3.0, 10.0, 1000.0}, true, checked},
          {"graph", {0.0, 0.3, 0.6, 0.85}},
          {"iterations"}};
}

Settings WeightedModel::shortcuts(const TrainingData& data, int rank, const Settings& resolved) const {
  // Fewer iterations would act like a ridge on ratings, and so move the best λ.
  if (data.task == Task::Ratings) return {};
  Settings quick{{"iterations", std::ceil(0.4 * numberIn(resolved, "iterations"))}, {"graph", 0.0}};
  // The anchored start's rotations cost rank² a row.
  if (identity().nonNegative && rank > 64 && resolved["start"] == "anchored") quick["start"] = "audiences";
  return quick;
}

QStringList WeightedModel::departures(const Settings& resolved) const {
  QStringList used;
  if (resolved.value("centre") == kYes) used.append("a ridge that is centred on the mean row");
  if (resolved.value("graph").toDouble() > 0)
    used.append("graph regularisation over each item's ten nearest");
  if (resolved.value("sparsity").toDouble() > 0) used.append("an L1 penalty on both factors");
  if (resolved.value("refit") == kYes) used.append("a leave-out refit of the items");
  if (resolved.value("popularity").toDouble() > 0) used.append("one more factor for popularity");
  return used;
}

}  // namespace asnmf
