#pragma once

#include "core/models/training.h"

// The one optimiser and training loop of LightGCN, XSimGCL and Mult-VAE.
namespace asnmf {

using Parameters = std::vector<Matrix>;

struct Batch {
  std::uint64_t epochKey = 0;  // It fixes all of the epoch's chance.
  int number = 0;
  bool wantsLoss = false;  // Training needs only the gradient, which costs less.
};

// A model's loss on some training data, in batches.
class BatchLoss {
 public:
  virtual ~BatchLoss() = default;

  virtual Parameters start(std::uint64_t key, const Progress& progress) const = 0;
  virtual int batchesAnEpoch() const { return 1; }
  // Adds the gradient of the batch's loss to `gradient`. The result is that loss, if it is wanted.
  virtual double addGradient(const Parameters& parameters, Batch batch, Parameters& gradient,
                             const Progress& progress) = 0;
  virtual Factors factors(const Parameters& parameters, const Progress& progress) = 0;
};

// Zeros of the same shapes.
Parameters zerosLike(const Parameters& parameters);

// Takes Adam's steps of the size "step" for "iterations" epochs, and gives the factors of the parameters'
// running mean. That mean does what a falling step size would, but needs no end in sight: a fit is the
// beginning of every longer one, so one run on validation data scores every length.
Factors descend(const Model& model, BatchLoss& loss, const FitOptions& options, const Progress& progress);

// The parameters, their gradient, its mean, and their own.
inline constexpr int kCopiesInDescent = 4;

// For the methods text.
inline constexpr const char* kOptimiser = "row-wise Adam with parameter averaging";

SettingSpec stepSpec();
SettingSpec epochsSpec();
// For "iterations". A network first learns what is popular, and may rest there before it learns tastes.
SearchAxis stoppedOnValidation(double leastShare = 0.2);

}  // namespace asnmf
