#include "ui/explore/model_page.h"

#include "core/base/random.h"

namespace asnmf {

void ModelPage::addModelChoice(bool needsFactors) {
  needsFactors_ = needsFactors;
  modelChoice_ = described(
      new QComboBox, "Model",
      "This model is trained on all the data, with the rank and settings on the left. “Best on validation” "
      "tries every model, tunes the leaders, and takes the winner.");
  modelChoice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  addControl("&Model", modelChoice_);
  onChoice(modelChoice_, [this](int position) {
    isChosen_ = true;
    model_ = position < 0 ? (needsFactors_ ? kBestFactorModel : kBestModel)
                          : allModels()[position]->identity().name;
    requestRefresh();
  });
}

void ModelPage::addPartChoice(TrainedOn initial) {
  part_ = initial;
  partChoice_ = described(
      new QComboBox, "Trained on",
      "Choose the training part to check the lists against the test part. Choose all the data for lists "
      "that you want to use.");
  partChoice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  addControl("Trai&ned on", partChoice_);
  onChoice(partChoice_, [this](int part) {
    part_ = static_cast<TrainedOn>(part);
    requestRefresh();
  });
}

void ModelPage::followStudy() {
  const Study& study = workspace().study();
  if (partChoice_ != nullptr) {
    const QString part =
        usesRate(study.split) ? QString("The training %1%").arg(study.shownRate()) : "The training part";
    setChoices(
        partChoice_,
        {{part, static_cast<int>(TrainedOn::Split)}, {"All the data", static_cast<int>(TrainedOn::AllData)}},
        static_cast<int>(part_));
  }
  if (modelChoice_ == nullptr) return;
  if (!isChosen_ || (!isBestModel(model_) && !modelNamed(model_).serves(study.task)))
    model_ = study.requireModel(defaultRecommender(study, needsFactors_)).identity().name;
  QList<std::pair<QString, int>> choices{{"Best on validation", -1}};
  int current = -1;
  for (int position = 0; position < std::ssize(allModels()); ++position) {
    const Model& model = *allModels()[position];
    if (model.serves(study.task) && (!needsFactors_ || model.scoresNewItems()))
      choices.append({model.identity().label, position});
    if (model.identity().name == model_) current = position;
  }
  setChoices(modelChoice_, choices, current);
}

Study ModelPage::studyToTrain() const {
  Study study = workspace().study();
  if (isBestModel(model_)) study.showRank(kAutoRank);
  return study;
}

std::uint64_t ModelPage::workFingerprint() const {
  std::uint64_t fingerprint = 0;
  for (const QString& model : wantedModels()) {
    fingerprint = keyOf(fingerprint, recommenderKey(*dataset(), studyToTrain(), model, part_));
  }
  return fingerprint;
}

JobQueue::Work ModelPage::longWork() {
  return [this, &trainer = workspace().trainer(), dataset = dataset(), study = studyToTrain(),
          results = workspace().results(), wanted = wantedModels(),
          part = part_](const JobQueue::Context& job) {
    for (const QString& model : wanted) {
      job.deliver(
          [this, trained = trainRecommender(trainer, dataset, study, model, part, job.progress, results)] {
            models_.push_back(trained);
            setDescription(provenance(models_));
            showResults();
          });
    }
  };
}

}  // namespace asnmf
