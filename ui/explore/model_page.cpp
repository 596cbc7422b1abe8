#include "ui/explore/model_page.h"

#include "core/base/random.h"

namespace asnmf {

void ModelPage::addModelChoice() {
  modelChoice_ = described(new QComboBox, "Model",
                           "This model is trained on all the data, with the study's rank and settings.");
  modelChoice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  addControl("&Model", modelChoice_);
  onChoice(modelChoice_, [this](int position) { choose(offered_[position]); });
  findBest_ =
      linkButton("Find the best model",
                 "Tries every model on validation data, tunes the leaders, and takes the winner.", [this] {
                   modelChoice_->setFocus();
                   choose(kBestModel);
                 });
  addControl({}, findBest_);
  // That search is too slow to begin unasked on another file.
  connect(&workspace(), &Workspace::dataOpened, this, [this](const DataSource&, Workspace::Opening opening) {
    if (opening == Workspace::Opening::Alone && chosen_ == kBestModel) choose({});
  });
}

void ModelPage::choose(const QString& model) {
  chosen_ = model;
  requestRefresh();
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
  // The study's own come first, so that one of them is the default.
  offered_ = study.builtInModels() + allModelNames();
  offered_.removeDuplicates();
  const bool hasTimes = isSplittableByTime(*dataset(), study.task);
  offered_.removeIf([&](const QString& name) {
    const Model& model = study.requireModel(name);
    const Model::Identity& identity = model.identity();
    return !studyToTrain(name).suits(model) || (identity.needs != Needs::Pairs && !hasTimes) ||
           (needsFactors() && !model.scoresNewItems()) || (needsRelatedItems() && !identity.relatesItems);
  });
  offered_.append(kBestModel);
  model_ = offered_.contains(chosen_) ? chosen_ : offered_.front();
  QList<std::pair<QString, int>> choices;
  for (const QString& name : offered_)
    choices.append(
        {name == kBestModel ? "Best on validation" : modelLabel(name), static_cast<int>(choices.size())});
  setChoices(modelChoice_, choices, static_cast<int>(offered_.indexOf(model_)));
  findBest_->setVisible(model_ != kBestModel);
}

QStringList ModelPage::wantedModels() const {
  return {model_ == kBestModel && (needsFactors() || needsRelatedItems()) ? kBestFactorModel : model_};
}

Explanation ModelPage::explainReasons() {
  return {"Because of",
          "The user's own items that add most to a score. A share is one item's part of all that the history "
          "adds. A model that ignores the history, such as Popular, has no reasons."};
}

Study ModelPage::studyToTrain(const QString& model) const {
  Study study = workspace().study();
  if (isBestModel(model)) study.showRank(kAutoRank);
  if (part_ == TrainedOn::AllData) study.split = validationForLists(*dataset(), study, model);
  return study;
}

std::uint64_t ModelPage::workFingerprint() const {
  std::uint64_t fingerprint = 0;
  for (const QString& model : wantedModels()) {
    fingerprint = keyOf(fingerprint, recommenderKey(*dataset(), studyToTrain(model), model, part_));
  }
  return fingerprint;
}

JobQueue::Work ModelPage::longWork() {
  std::vector<std::pair<QString, Study>> wanted;
  for (const QString& model : wantedModels()) wanted.emplace_back(model, studyToTrain(model));
  return [this, &trainer = workspace().trainer(), dataset = dataset(), results = workspace().results(),
          wanted, part = part_](const JobQueue::Context& job) {
    for (const auto& [model, study] : wanted) {
      job.deliver(
          [this, trained = trainRecommender(trainer, dataset, study, model, part, job.progress, results)] {
            models_.push_back(trained);
            showResults();
          });
    }
  };
}

}  // namespace asnmf
