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
  QString variant = {};  // Its name, if it is one.

  const FitRequest& request() const { return advice.request; }
  const Model& model() const { return request().definition(); }
  QString label() const;
  int rank() const { return trained->resolution.rank; }
  const FittedModel& fitted() const { return *trained->model; }
  // Throws Error for a model without them.
  const Factors& factors() const;
  bool predictsRatings() const { return usesValues(data->task); }
  // Whether it has factors without signs, which FactorReader reads.
  bool hasReadableFactors() const { return model().scoresNewItems() && model().identity().nonNegative; }
  // Whether the split holds the user out of training.
  bool isNewUser(Index user) const {
    return split && split->hasNewUsers() && !split->newHistories.row(user).empty();
  }

  // "all of ml-100k", or "80% of ml-100k (random split)"
  QString trainingPhrase() const;
  // "AS-NMF at rank 64, seed 0, trained on all of ml-100k.", and for the best model why it is that.
  QString provenance() const;
};

// Says that bad ratings count as likes, where the values look like ratings and no minimum leaves them out.
QString lowRatingsNote(const Recommender& recommender, const OptionWording& wording = asFlag);

// The same for several that were trained alike.
QString provenance(std::span<const Recommender> recommenders);

// How `model` is validated when it is trained on all the data, unless the user says. Lists are for what comes
// next, so where the data have times, the best model, a blend and lists with seen items are validated by time
// and not at random.
SplitKind validationForLists(const Dataset& dataset, const Study& study, const QString& model);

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
