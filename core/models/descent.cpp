#include "core/models/descent.h"

#include <cmath>

#include "core/base/random.h"
#include "core/kernels/eigen_view.h"
#include "core/kernels/gradient_kernels.h"
#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

// Adam, with one second moment for each row instead of each entry.
class Adam {
 public:
  Adam(const Parameters& parameters, double step) : step_(step), means_(zerosLike(parameters)) {
    for (const Matrix& matrix : parameters) squares_.emplace_back(matrix.rows());
  }

  void move(Parameters& parameters, Parameters& gradient, const Progress& progress) {
    // Large batches leave little noise to average, and a long memory would only lag behind.
    constexpr double kMomentum = 0.7;
    constexpr double kSquareMemory = 0.9;
    ++steps_;
    // These rates need no correction for the start at 0.
    const auto rateOf = [&](double memory) {
      return static_cast<float>((1 - memory) / (1 - std::pow(memory, steps_)));
    };
    for (std::size_t part = 0; part < parameters.size(); ++part) {
      Matrix& matrix = parameters[part];
      const simd::AdamRates rates{static_cast<float>(step_ * std::sqrt(matrix.columns())), rateOf(kMomentum),
                                  rateOf(kSquareMemory)};
      forEachIndex(matrix.rows(), 256, progress, [&](Index row) {
        simd::adamStep(rates, gradient[part].row(row), means_[part].row(row), squares_[part][row],
                       matrix.row(row), matrix.stride());
      });
    }
  }

 private:
  const double step_;
  Parameters means_;
  std::vector<std::vector<float>> squares_;
  int steps_ = 0;
};

// The mean's centre lies about an eighth of the epochs back.
void addToMean(const Parameters& parameters, int epoch, Parameters& mean, const Progress& progress) {
  constexpr float kRecency = 8;
  const float rate = kRecency / (kRecency + static_cast<float>(epoch - 1));
  for (std::size_t part = 0; part < mean.size(); ++part) {
    forEachChunk(mean[part].rows(), 1024, progress, [&](Index first, Index end) {
      auto rows = viewOf(mean[part]).middleRows(first, end - first);
      rows += rate * (viewOf(parameters[part]).middleRows(first, end - first) - rows);
    });
  }
}

}  // namespace

Parameters zerosLike(const Parameters& parameters) {
  Parameters zeros;
  for (const Matrix& matrix : parameters) zeros.emplace_back(matrix.rows(), matrix.columns());
  return zeros;
}

Factors descend(const Model& model, BatchLoss& loss, const FitOptions& options, const Progress& progress) {
  Parameters parameters = loss.start(keyOf(options.seed, purpose("descent start")), progress);
  Parameters gradient = zerosLike(parameters);
  Parameters mean = zerosLike(parameters);
  Adam adam(parameters, numberIn(options.settings, "step"));
  const auto epoch = [&](int number) {
    for (int batch = 0; batch < loss.batchesAnEpoch(); ++batch) {
      loss.addGradient(parameters, {keyOf(options.seed, purpose("descent epoch"), number), batch}, gradient,
                       progress);
      adam.move(parameters, gradient, progress);
    }
    addToMean(parameters, number, mean, progress);
  };
  const Training training{epoch, [&] { return loss.factors(mean, progress); }};
  return training.run(model, options, progress);
}

SettingSpec stepSpec() {
  return realSetting("step", "Step size", "Adam's learning rate.", 1e-6, 1);
}

SettingSpec epochsSpec() {
  return iterationsSpec("Epochs. By default, as many as score best on validation data.");
}

SearchAxis stoppedOnValidation(double leastShare) {
  return {.setting = "iterations", .isChecked = true, .stopsAfterShare = leastShare};
}

}  // namespace asnmf
