#pragma once

#include "core/running/trainer.h"
#include "core/study/study.h"

namespace asnmf {

// In place of a model's name: whichever does best on validation data.
inline constexpr const char* kBestModel = "best";
// The same among the models with factors, which new and similar items need.
inline constexpr const char* kBestFactorModel = "best with factors";

inline bool isBestModel(const QString& model) {
  return model == kBestModel || model == kBestFactorModel;
}

// What validation data say about a model that is to be trained on all the data.
struct Advice {
  FitRequest request;
  std::optional<Resolution> resolution = {};  // Nothing where no validation part was scored.
  QString reason = {};                        // For kBestModel: which model won, and by how much.
  QString warning = {};                       // Set when the model is clearly behind Popular.

  std::size_t bytes() const { return 4096; }
};

// For `model`, which may be kBestModel, under the study's rank, first seed and settings. One model is checked
// against Popular. For the best, all are scored with their defaults, and the best few are tuned. Throws Error
// or Stopped.
Advice adviseOn(const Dataset& dataset, const Study& study, const QString& model, Trainer& trainer,
                const Progress& progress);

// Changes whenever adviseOn() would.
std::uint64_t adviceKey(const Dataset& dataset, const Study& study, const QString& model);

}  // namespace asnmf
