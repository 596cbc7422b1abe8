#pragma once

#include "core/explore/recommender.h"
#include "ui/explore/explore_page.h"

namespace asnmf {

// A page whose long work is to train models. Without a choice, that is AS-NMF on all the data.
class ModelPage : public ExplorePage {
 protected:
  using ExplorePage::ExplorePage;

  // `needsFactors` leaves out the models without any.
  void addModelChoice(bool needsFactors = false);
  void addPartChoice(TrainedOn initial);

  virtual QStringList wantedModels() const { return {model_}; }
  // Those that are ready, in the order in which they are wanted.
  const std::vector<Recommender>& models() const { return models_; }

  void followStudy() override;
  void dropResults() override { models_.clear(); }

 private:
  Study studyToTrain() const;
  std::uint64_t workFingerprint() const override;
  JobQueue::Work longWork() override;

  QString model_ = kDefaultRecommender;
  bool isChosen_ = false;  // Until then it follows the study's models.
  bool needsFactors_ = false;
  TrainedOn part_ = TrainedOn::AllData;
  QComboBox* modelChoice_ = nullptr;
  QComboBox* partChoice_ = nullptr;
  std::vector<Recommender> models_;
};

}  // namespace asnmf
