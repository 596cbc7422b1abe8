#pragma once

#include "core/explore/advice.h"
#include "core/study/results.h"

namespace asnmf {

inline constexpr const char* kDefaultRecommender = "as-nmf";

// The first of the study's models or variants that can serve, or kDefaultRecommender where none can.
QString defaultRecommender(const Study& study, bool needsFactors);

// A trained model with all that using it takes. Cheap to copy, and safe to use from any thread.
struct Recommender {
  DatasetPtr dataset;
  Advice advice;
  std::shared_ptr<const TrainingData> data;
  std::shared_ptr<const Split> split;  // Null when trained on all the data.
  std::shared_ptr<const Trained> trained;

  const FitRequest& request() const { return advice.request; }
  const Model& model() const { return modelNamed(request().model); }
  QString label() const { return model().labelFor(fitted().settings()); }
  int rank() const { return trained->resolution.rank; }
  const FittedModel& fitted() const { return *trained->model; }
  // Throws Error for a model without them.
  const Factors& factors() const;
  bool predictsRatings() const { return usesValues(data->task); }

  // "all of ml-100k", or "80% of ml-100k (random split)"
  QString trainingPhrase() const;
  // "AS-NMF at rank 64, seed 0, trained on all of ml-100k.", and for the best model why it is that.
  QString provenance() const;
};

// Says that bad ratings count as likes, where the values look like ratings and no minimum leaves them out.
QString lowRatingsNote(const Recommender& recommender);

// The same for several that were trained alike.
QString provenance(std::span<const Recommender> recommenders);

// At the study's chart rank and first seed, from the trainer's cache when it can. `part` is the shown split
// or all the data, and only with the latter may `model` be kBestModel. A fit that `results` hold keeps its
// settings. Throws Error or Stopped.
Recommender trainRecommender(Trainer& trainer, const DatasetPtr& dataset, const Study& study,
                             const QString& model, TrainedOn part, const Progress& progress = {},
                             const DatasetResults& results = {});

// Changes whenever trainRecommender's fit would.
std::uint64_t recommenderKey(const Dataset& dataset, const Study& study, const QString& model,
                             TrainedOn part);

// Throws Error for an unknown model, or one that cannot serve the task on this dataset.
void requireRecommender(const Dataset& dataset, const Study& study, const QString& model);

}  // namespace asnmf
