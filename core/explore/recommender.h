#pragma once

#include "core/study/results.h"
#include "core/study/trainer.h"

namespace asnmf {

enum class TrainedOn {
  AllData,
  Split  // The training part of the shown split's first repeat.
};

// A trained model with all that using it takes. Cheap to copy, and safe to use from any thread.
struct Recommender {
  DatasetPtr dataset;
  CellKey key;
  std::shared_ptr<const TrainingData> data;
  std::shared_ptr<const Split> split;  // Null when trained on all the data.
  std::shared_ptr<const Trained> trained;

  const Model& model() const { return modelNamed(key.model); }
  const Fit& fit() const { return trained->fit; }
  bool predictsRatings() const { return data->task == Task::Ratings; }
  // AS-NMF, whose scores are sums of parts that are never negative.
  bool isReadable() const;

  // "all of ml-100k", or "80% of ml-100k (random split)"
  QString trainingPhrase() const;
  // "AS-NMF at rank 64, seed 0, trained on all of ml-100k."
  QString provenance() const;
};

// The same for several that were trained alike.
QString provenance(std::span<const Recommender> recommenders);

// At the study's chart rank and first seed, from the trainer's cache when it can. Throws Error or Stopped.
Recommender trainRecommender(Trainer& trainer, const DatasetPtr& dataset, const Study& study,
                             const QString& model, TrainedOn part, const Progress& progress = {});

// Changes whenever trainRecommender's fit would.
std::uint64_t recommenderFingerprint(const Dataset& dataset, const Study& study, const QString& model,
                                     TrainedOn part);

// Throws Error for an unknown model, or one that cannot serve the task on this dataset.
void requireRecommender(const Dataset& dataset, Task task, const QString& model);

}  // namespace asnmf
