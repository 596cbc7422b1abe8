#include "core/models/weighted_model.h"

#include <cmath>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

int restartsOf(const Settings& settings) {
  return std::max(1, settings.value("restarts").toInt());
}

// The restarts advance together, so that a snapshot is their mean at one iteration. The users carry the
// division by their number.
class Restarts : public Training {
 public:
  std::vector<Factorisation> runs;

  void iterate(int /*number*/, const Progress& progress) override {
    for (Factorisation& run : runs) run.iterate(progress);
  }

  Fit factors(const Progress& progress) const override {
    const int count = static_cast<int>(runs.size());
    const int rank = runs[0].users().columns();
    Fit fit;
    fit.users = Matrix(runs[0].users().rows(), count * rank);
    progress.check();
    fit.items = Matrix(runs[0].items().rows(), count * rank);
    for (int number = 0; number < count; ++number) {
      setColumns(fit.users, number * rank, runs[number].users(), 1.0F / count, progress);
      setColumns(fit.items, number * rank, runs[number].items(), 1, progress);
    }
    return fit;
  }

  double objective(const Progress& progress) const override {
    double sum = 0;
    for (const Factorisation& run : runs) sum += run.objective(progress);
    return sum / static_cast<double>(runs.size());
  }
};

}  // namespace

SettingSpec weightSpec() {
  return {"weight",
          "Unobserved weight w",
          "How much a missing pair counts as a 0, against 1 for an observed pair. The default follows the "
          "square root of the data's density. The ratings task always uses 0.",
          SettingSpec::Kind::Real,
          0,
          1};
}

SettingSpec lambdaSpec() {
  return {"lambda",
          "Ridge λ",
          "The penalty on the factors' squared length, for each unit of weight. The default is just enough "
          "to suppress what chance alone would put in data of this size and density.",
          SettingSpec::Kind::Real,
          0,
          1e6};
}

SettingSpec exponentSpec() {
  return {
      "exponent",
      "Ridge exponent ν",
      "Multiplies each user's and item's ridge by its number of pairs, over the mean, to this power. Above "
      "0 it holds back popular items, which can help on sparse data at a high rank.",
      SettingSpec::Kind::Real,
      0,
      1};
}

SettingSpec startSpec() {
  return {"start",
          "Start",
          "Anchored begins each factor at the audience of a few items, which settles sooner and changes less "
          "with the data. Random is the default for ratings.",
          SettingSpec::Kind::Choice,
          0,
          0,
          {"anchored", "random"}};
}

SettingSpec restartsSpec() {
  return {"restarts",
          "Restarts",
          "Averages the scores of this many runs from different starts. It multiplies the time and the rank, "
          "in the bound too.",
          SettingSpec::Kind::Integer,
          1,
          20};
}

Settings resolveWeighted(const Model& model, const TrainingData& data, const Settings& chosen, RidgeRule rule,
                         Settings defaults) {
  const Shape shape = Shape::of(data);
  const double density = shape.density();
  const bool ranking = data.task == Task::Ranking;
  defaults["weight"] = ranking ? 1.2 * std::sqrt(density) : 0;
  defaults["exponent"] = 0;
  defaults["start"] = ranking ? "anchored" : "random";
  const double weight = completeSettings(model.settingSpecs(), defaults, chosen)["weight"].toDouble();
  if (ranking && weight == 0) {
    throw Error(QString("%1 needs a weight above 0 for ranking: at 0 a constant fits every interaction "
                        "exactly, and ranks nothing.")
                    .arg(model.identity().label));
  }
  if (!ranking && weight != 0) {
    throw Error(
        QString("%1 was given a weight of %2, but the ratings task needs 0: a missing rating is not a "
                "rating of 0. Leave the weight at its default.")
            .arg(model.identity().label, QString::number(weight)));
  }

  // The ridge removes the singular values below λ · mean weight · √(mn). Those of pure noise end at
  // deviation · √density · (√m + √n).
  const double deviation = ranking ? 1 : standardDeviation(data.byUser.values);
  const double noiseEdge = deviation * std::sqrt(density) * (std::sqrt(shape.users) + std::sqrt(shape.items));
  const double meanWeight = density + weight * (1 - density);
  // A small weight mutes the noise in the zeros, so only at weights near 1 is the whole edge needed.
  const double share =
      ranking ? std::min(1.0, rule.ranking * std::sqrt(weight / std::sqrt(density))) : rule.ratings;
  defaults["lambda"] = share * noiseEdge / (meanWeight * std::sqrt(shape.users * shape.items));

  return completeSettings(model.settingSpecs(), defaults, chosen);
}

QStringList tunedWeightedSettings(Task task) {
  return task == Task::Ranking ? QStringList{"lambda", "weight"} : QStringList{"lambda"};
}

double WeightedModel::bytesNeeded(Index users, Index items, std::int64_t pairs,
                                  const FitOptions& options) const {
  // The runs, and the Fit that is copied from them.
  return 2 * restartsOf(options.settings) * factorBytes(users, items, options.rank) +
         Factorisation::workingBytes(users, items, pairs, options.rank);
}

Fit WeightedModel::fit(const TrainingData& data, const FitOptions& options, const Progress& progress) const {
  requireTrainable(*this, data, options);
  const Settings settings = resolve(data, options.rank, options.settings);
  Restarts restarts;
  for (int number = 0; number < restartsOf(settings); ++number) {
    restarts.runs.emplace_back(data, options.rank, keyOf(options.seed, purpose("restart"), number), settings,
                               solverFor(settings), progress);
  }
  return restarts.run(*this, settings, options, progress);
}

Matrix WeightedModel::foldIn(const TrainingData& data, const Fit& fit, const Matrix& fixed, float fixedScale,
                             const SparseMatrix& trained, SparseRow known, float resultScale) const {
  const int rank = fixed.columns() / restartsOf(fit.settings);
  const bool nonNegative = solverFor(fit.settings) != Solver::ConjugateGradient;
  const Objective objective = objectiveOf(fit.settings, data);
  if (rank == fixed.columns()) return foldInRow(fixed, trained, known, objective, nonNegative);
  Matrix row(1, fixed.columns());
  for (int first = 0; first < fixed.columns(); first += rank) {
    const Matrix run = columnsOf(fixed, first, rank, fixedScale);
    setColumns(row, first, foldInRow(run, trained, known, objective, nonNegative), resultScale);
  }
  return row;
}

Matrix WeightedModel::foldInUser(const TrainingData& data, const Fit& fit, SparseRow known) const {
  return foldIn(data, fit, fit.items, 1, data.byItem, known, 1.0F / restartsOf(fit.settings));
}

Matrix WeightedModel::foldInItem(const TrainingData& data, const Fit& fit, SparseRow known) const {
  return foldIn(data, fit, fit.users, restartsOf(fit.settings), data.byUser, known, 1);
}

}  // namespace asnmf
