#include "core/study/tuning.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/evaluation/evaluate.h"
#include "core/study/study.h"

namespace asnmf {
namespace {

const QString kIterations = "iterations";

// A grid point multiplies the default of each of the two most influential settings by √2 to these powers.
using GridPoint = std::array<int, 2>;

class Search {
 public:
  Search(const Model& model, const TrainingData& training, const FitOptions& options,
         const Progress& progress)
      : model_(model),
        training_(training),
        options_(options),
        progress_(progress),
        validation_(makeValidationSplit(training, options.seed)) {
    for (const QString& name : model.tunedSettings(training.task)) {
      const bool isFree = !options.settings.contains(name) && name != kIterations;
      if (isFree && axes_.size() < 2) axes_.append(name);
    }
  }

  std::vector<Trial> run() {
    if (axes_.isEmpty()) return {};
    // First half, once and twice each default; then the untried points nearest to the best so far, which
    // refines an inner optimum and walks on from one at the edge.
    for (const int first : {0, -2, 2}) {
      for (const int second : {0, -2, 2}) tryPoint({first, second});
    }
    while (trials_.size() < kTuningBudget && tryNearBest()) {
    }
    trials_[best_].chosen = true;
    return trials_;
  }

 private:
  double limited(const QString& name, double value) const {
    const SettingSpec& spec = settingNamed(model_, name);
    const double rounded =
        spec.kind == SettingSpec::Kind::Integer ? std::round(value) : roundToDigits(value, 3);
    return std::clamp(rounded, spec.minimum, spec.maximum);
  }

  bool isBetter(double score, double than) const {
    return lowerIsBetter(validationMeasure(validation_.train.task).metric) ? score < than : score > than;
  }

  bool tryNearBest() {
    const GridPoint centre = bestPoint_;
    for (int distance = 1; distance <= kTuningBudget; ++distance) {
      for (int first = -distance; first <= distance; ++first) {
        const int second = distance - std::abs(first);
        if (tryPoint({centre[0] + first, centre[1] - second}) ||
            tryPoint({centre[0] + first, centre[1] + second})) {
          return true;
        }
      }
    }
    return false;
  }

  // The first setting's default follows the value of the second, as λ follows w, so that the grid lies along
  // the valley of good settings rather than across it.
  Settings settingsAt(const GridPoint& point) const {
    Settings chosen = options_.settings;
    for (qsizetype axis = axes_.size() - 1; axis >= 0; --axis) {
      const QString& name = axes_[axis];
      const double usual = model_.resolve(training_, options_.rank, chosen)[name].toDouble();
      chosen[name] = limited(name, usual * std::pow(2.0, point[axis] / 2.0));
    }
    return model_.resolve(training_, options_.rank, chosen);
  }

  // False when the point's settings, once limited to their ranges, were tried before.
  bool tryPoint(const GridPoint& point) {
    const Settings settings = settingsAt(point);
    if (std::ranges::find(tried_, settings) != tried_.end()) return false;
    tried_.push_back(settings);
    progress_.report(QString("Tuning %1").arg(model_.identity().label), std::ssize(trials_), kTuningBudget);
    trials_.push_back(fitWithEarlyStopping(settings));
    if (isBetter(trials_.back().score, trials_[best_].score)) {
      best_ = trials_.size() - 1;
      bestPoint_ = point;
    }
    return true;
  }

  // Allows twice the default iterations, validates six times on the way, and stops after two checks without a
  // gain. A model that lists its iterations among the tuned settings plans its steps by their number, so its
  // state midway is not what a shorter fit would give: it runs to the end.
  Trial fitWithEarlyStopping(const Settings& settings) const {
    FitOptions options{options_.rank, options_.seed, settings};
    std::optional<Trial> best;
    int checksWithoutGain = 0;
    if (settings.contains(kIterations) && !options_.settings.contains(kIterations)) {
      const double most = limited(kIterations, 2 * settings[kIterations].toDouble());
      options.settings[kIterations] = most;
      const bool planned = model_.tunedSettings(validation_.train.task).contains(kIterations);
      options.onIteration =
          [&, every = std::max(1, static_cast<int>(most) / (planned ? 1 : 6))](const Iteration& iteration) {
            if (iteration.number % every != 0) return true;
            const double score = validationScore(validation_, iteration.snapshot(), progress_.silent());
            if (best && !isBetter(score, best->score)) return ++checksWithoutGain < 2;
            checksWithoutGain = 0;
            best = Trial{settings, score};
            best->settings[kIterations] = static_cast<double>(iteration.number);
            return true;
          };
    }
    const Fit fit = model_.fit(validation_.train, options, progress_.silent());
    return best ? *best : Trial{options.settings, validationScore(validation_, fit, progress_.silent())};
  }

  const Model& model_;
  const TrainingData& training_;
  const FitOptions& options_;
  const Progress& progress_;
  const Split validation_;
  QStringList axes_;
  std::vector<Settings> tried_;
  std::vector<Trial> trials_;
  std::size_t best_ = 0;
  GridPoint bestPoint_{0, 0};
};

}  // namespace

std::vector<Trial> tune(const Model& model, const TrainingData& training, const FitOptions& options,
                        const Progress& progress) {
  return Search(model, training, options, progress).run();
}

}  // namespace asnmf
