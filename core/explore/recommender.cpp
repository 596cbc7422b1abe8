#include "core/explore/recommender.h"

#include "core/base/random.h"
#include "core/study/names.h"

namespace asnmf {
namespace {

CellKey recommenderKey(const Study& study, const QString& model, TrainedOn part) {
  return Study::cellKey(model, part == TrainedOn::Split ? study.shownRate() : 0, study.chartRank, study.seed);
}

QString describe(const QString& subject, const Recommender& recommender) {
  const CellKey& key = recommender.key;
  const QString shape =
      key.rank > 0 ? QString(" at rank %1, seed %2").arg(key.rank).arg(key.seed) : QString();
  return QString("%1%2%3, trained on %4.")
      .arg(subject, shape, recommender.trained->trials.empty() ? "" : ", tuned",
           recommender.trainingPhrase());
}

}  // namespace

bool Recommender::isReadable() const {
  return key.model == kBoundedModel;
}

QString Recommender::trainingPhrase() const {
  const QString name = dataset->synthetic ? "the synthetic sample" : dataset->name;
  if (!split) return "all of " + name;
  const QString share = usesRate(split->spec.kind) ? QString::number(key.rate) + '%' : "the training part";
  return QString("%1 of %2 (%3 split)").arg(share, name, nameOf(split->spec.kind));
}

QString Recommender::provenance() const {
  return describe(modelLabel(key.model), *this);
}

QString provenance(std::span<const Recommender> recommenders) {
  const Recommender& ranked =
      *std::ranges::max_element(recommenders, {}, [](const Recommender& one) { return one.key.rank; });
  return recommenders.size() == 1 ? ranked.provenance() : describe("Models", ranked);
}

std::uint64_t recommenderFingerprint(const Dataset& dataset, const Study& study, const QString& model,
                                     TrainedOn part) {
  const CellKey key = recommenderKey(study, model, part);
  if (part == TrainedOn::Split) return study.fitFingerprint(dataset.contentHash, key);
  Study anySplit = study;
  anySplit.split = SplitKind::Random;
  return keyOf(purpose("fit on all data"), anySplit.fitFingerprint(dataset.contentHash, key));
}

void requireRecommender(const Dataset& dataset, Task task, const QString& model) {
  modelNamed(model).requireServes(task);
  requireTask(dataset, task);
}

Recommender trainRecommender(Trainer& trainer, const DatasetPtr& dataset, const Study& study,
                             const QString& model, TrainedOn part, const Progress& progress) {
  requireRecommender(*dataset, study.task, model);
  const CellKey key = recommenderKey(study, model, part);
  if (part == TrainedOn::Split) {
    const auto split = trainer.split(*dataset, study.splitSpec(key.rate, key.seed), progress);
    return {dataset, key, {split, &split->train}, split, trainer.fit(*dataset, study, key, progress)};
  }
  const auto data = trainer.cache().obtain(keyOf(purpose("all data"), dataset->contentHash, study.task),
                                           [&] { return allTrainingData(*dataset, study.task); });
  const auto trained = trainer.cache().obtain(recommenderFingerprint(*dataset, study, model, part),
                                              [&] { return trainModel(study, key, *data, progress); });
  return {dataset, key, data, nullptr, trained};
}

}  // namespace asnmf
