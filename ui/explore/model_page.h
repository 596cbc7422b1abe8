#pragma once

#include "core/explore/recommender.h"
#include "ui/explore/explore_page.h"

namespace asnmf {

// A page whose long work is to train models. Without a choice, that is AS-NMF on all the data.
class ModelPage : public ExplorePage {
 protected:
  using ExplorePage::ExplorePage;

  void addModelChoice();
  // These narrow that choice.
  virtual bool needsFactors() const { return false; }
  virtual bool needsRelatedItems() const { return false; }
  void addPartChoice(TrainedOn initial);

  virtual QStringList wantedModels() const;
  // Those that are ready, in the order in which they are wanted.
  const std::vector<Recommender>& models() const { return models_; }

  static Explanation explainReasons();

  void followStudy() override;
  void dropResults() override { models_.clear(); }

 private:
  void choose(const QString& model);
  Study studyToTrain(const QString& model) const;
  std::uint64_t workFingerprint() const override;
  JobQueue::Work longWork() override;

  QString model_ = kDefaultRecommender;
  QString chosen_;  // By the user. It returns once it can serve again.
  QStringList offered_;
  TrainedOn part_ = TrainedOn::AllData;
  QComboBox* modelChoice_ = nullptr;
  QPushButton* findBest_ = nullptr;
  QComboBox* partChoice_ = nullptr;
  std::vector<Recommender> models_;
};

}  // namespace asnmf
