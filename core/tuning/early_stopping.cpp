#include "core/tuning/early_stopping.h"

#include "core/evaluation/evaluate.h"
#include "core/models/factor_model.h"

namespace asnmf {

Peak trainToPeak(const Model& model, const Split& validation, FitOptions options, double leastShare,
                 const Measure& measure, const Progress& progress) {
  // Curves are even in the logarithm of the iterations, so both the scoring and the patience go by factors.
  constexpr double kScoringFactor = 1.15;
  constexpr double kPatienceWhenLevel = 2;
  constexpr double kPatienceWhenFalling = 1.25;
  constexpr double kClearFall = 0.015;
  // Smaller gains do not renew the patience.
  constexpr double kLeastGain = 0.003;
  const auto& factorModel = dynamic_cast<const FactorModel&>(model);
  const auto most = static_cast<int>(numberIn(options.settings, "iterations"));
  const double fewest = leastShare * most;
  Peak peak;
  CurvePoint lastGain;
  int next = std::max(1, most / 100);
  options.onIteration = [&](const Iteration& iteration) {
    const int number = iteration.number;
    const double likelyEnd = std::clamp<double>(kPatienceWhenLevel * lastGain.iterations, fewest, most);
    progress.report("Validating " + model.identity().label, number, std::llround(likelyEnd));
    if (number < next && number < most) return true;
    next = static_cast<int>(kScoringFactor * number) + 1;
    Score score =
        validationScore(validation, *factorModel.fitted(iteration.snapshot()), measure, progress.silent());
    const CurvePoint point{number, score.value};
    const bool isFirst = peak.curve.empty();
    peak.curve.push_back(point);
    if (isFirst || (isBetter(measure.metric, point.score, lastGain.score) &&
                    std::abs(point.score - lastGain.score) > kLeastGain * lastGain.score))
      lastGain = point;
    if (isFirst || isBetter(measure.metric, point.score, peak.score.value)) {
      peak.score = std::move(score);
      peak.iterations = number;
    }
    const bool falls = std::abs(peak.score.value - point.score) > kClearFall * peak.score.value;
    return number < fewest ||
           number < (falls ? kPatienceWhenFalling : kPatienceWhenLevel) * lastGain.iterations;
  };
  factorModel.fit(validation.train, options, progress.silent());
  return peak;
}

}  // namespace asnmf
