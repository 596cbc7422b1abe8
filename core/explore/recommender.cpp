#include "core/explore/recommender.h"

#include "core/base/text.h"
#include "core/models/blend.h"
#include "core/models/factor_model.h"
#include "core/report/data/dataset_summary.h"
#include "core/study/names.h"

namespace asnmf {
namespace {

QString describe(const QString& subject, const Recommender& recommender, const QString& rank) {
  const FitRequest& request = recommender.request();
  const QString shape =
      request.rank != 0 ? QString(" at %1, seed %2").arg(rank).arg(request.seed) : QString();
  return QString("%1%2%3, trained on %4.")
      .arg(subject, shape, request.tune ? ", tuned" : "", recommender.trainingPhrase());
}

QString weightsSentence(const Trained& blend) {
  QStringList members;
  for (const BlendMember& member : membersOfBlend(blend.model->settings())) {
    members << QString("%1 (%2, %3)")
                   .arg(member.model->labelFor(member.settings), formatNumber(member.scoreWeight, 2),
                        formatNumber(member.positionWeight, 2));
  }
  return QString(" It weighs the scores and list positions of %1.%2")
      .arg(joinWithAnd(members), blend.resolution.trials.empty()
                                     ? " There were no validation data to learn the weights from."
                                     : "");
}

}  // namespace

const Factors& Recommender::factors() const {
  if (!model().identity().isCommand) factorModelNamed(request().model);
  if (fitted().factors() == nullptr) throw Error(label() + " wrote top lists, so it has no factors.");
  return *fitted().factors();
}

QString Recommender::label() const {
  return modelLabel(variant.isEmpty() ? model().identity().name : variant) +
         model().qualifierOf({fitted().settings()});
}

QString Recommender::trainingPhrase() const {
  const QString name = dataset->synthetic ? "the synthetic sample" : dataset->name;
  const QString seen = data->seen == Seen::Allowed ? ", with seen items allowed" : "";
  if (!split) return "all of " + name + seen;
  const QString share =
      usesRate(split->spec.kind) ? QString::number(request().rate) + '%' : "the training part";
  return QString("%1 of %2 (%3 split)").arg(share, name, nameOf(split->spec.kind)) + seen;
}

QString Recommender::provenance() const {
  const QString chosen = request().rank == kAutoRank ? "the chosen " : "";
  const SplitSpec validation = request().splitSpec();
  const QString caveat = validation.seen == Seen::Allowed && !validation.allowsSeen()
                             ? " Only a split by time can validate on seen items, so any choice of model or "
                               "settings was made on new items alone."
                             : "";
  return (advice.reason + ' ' + describe(label(), *this, QString("%1rank %2").arg(chosen).arg(rank())) +
          (request().model == kBlendModel ? weightsSentence(*trained) : QString()) + caveat)
      .trimmed();
}

QString lowRatingsNote(const Recommender& recommender, const OptionWording& wording) {
  // Counts of plays or purchases have no top, or lie mostly at the bottom of their range.
  constexpr double kWidestScale = 100;
  constexpr double kLeastMeanPosition = 0.3;
  const Dataset& dataset = *recommender.dataset;
  if (recommender.predictsRatings() || !dataset.hasValues) return {};
  // The import takes 0 for "none" where the values are quantities.
  if (dataset.rules.zeroIsNoInteraction || dataset.rules.merge == Merge::Sum) return {};
  const ValueRange range = valueRange(dataset);
  float lowest = range.most;
  double sum = 0;
  std::int64_t count = 0;
  for (std::int64_t entry = 0; entry < dataset.pairs.entries(); ++entry) {
    const float value = dataset.pairs.values[entry];
    if (value <= 0) continue;
    if (dataset.isInteraction[entry] == 0) return {};
    lowest = std::min(lowest, value);
    sum += value;
    ++count;
  }
  if (dataset.synthetic || range.least < 0 || range.most > kWidestScale || 2 * lowest >= range.most ||
      sum / count - lowest < kLeastMeanPosition * (range.most - lowest))
    return {};
  return QString("Every rating counts as a like, even %1 of %2. To learn from good ratings only, use %3.")
      .arg(lowest)
      .arg(range.most)
      .arg(wording({"min-value", QString::number(roundToDigits(0.8 * range.most, 2))}));
}

QString provenance(std::span<const Recommender> recommenders) {
  const Recommender& ranked = *std::ranges::max_element(recommenders, {}, &Recommender::rank);
  if (recommenders.size() == 1) return ranked.provenance();
  return describe(
      "Models", ranked,
      ranked.request().rank == kAutoRank ? "their chosen ranks" : QString("rank %1").arg(ranked.rank()));
}

std::uint64_t recommenderKey(const Dataset& dataset, const Study& study, const QString& model,
                             TrainedOn part) {
  return part == TrainedOn::Split ? study.fitRequest(dataset, study.shownCell(model)).key()
                                  : adviceKey(dataset, study, model);
}

QString defaultRecommender(const Study& study, bool needsFactors) {
  for (const QString& name : study.builtInModels()) {
    if (!needsFactors || study.requireModel(name).scoresNewItems()) return name;
  }
  return kDefaultRecommender;
}

void requireRecommender(const Dataset& dataset, const Study& study, const QString& model) {
  if (!isBestModel(model)) study.requireSuited(study.requireModel(model));
  requireTask(dataset, study.task);
  if (const Model* named = study.modelOf(model); named != nullptr &&
                                                 named->identity().needs != Needs::Pairs &&
                                                 dataset.times.empty() && dataset.timeProblem.isEmpty()) {
    throw ImportQuestion(QString("%1 learns from the order of events, and %2 has no times.")
                             .arg(named->identity().label, dataset.name),
                         {{"If its rows are in the order of time, use", {{"time-from-order", QString()}}}});
  }
  if (infoOf(study.split).usesTimes) requireSplittable(dataset, study.task, study.split);
}

SplitKind validationForLists(const Dataset& dataset, const Study& study, const QString& model) {
  if (infoOf(study.split).usesTimes) return study.split;
  // Without times, that split says how to get them.
  if (!isBestModel(model) && study.requireModel(model).identity().needs != Needs::Pairs)
    return SplitKind::Time;
  const bool prefersTime =
      isBestModel(model) || study.modelOf(model) == findModel(kBlendModel) || study.seen == Seen::Allowed;
  return prefersTime && study.split == SplitKind::Random && isSplittableByTime(dataset, study.task)
             ? SplitKind::Time
             : study.split;
}

Recommender trainRecommender(Trainer& trainer, const DatasetPtr& dataset, const Study& study,
                             const QString& model, TrainedOn part, const Progress& progress,
                             const DatasetResults& results) {
  requireRecommender(*dataset, study, model);
  const QString variant = isBestModel(model) || findModel(model) != nullptr ? QString() : model;
  if (part == TrainedOn::Split) {
    const FitRequest request = study.fitRequest(*dataset, study.shownCell(model));
    const auto split = trainer.split(*dataset, request.splitSpec(), progress);
    const auto trained = trainer.fit(*dataset, request, results.resolutionOf(request), progress);
    return {dataset, {request}, {split, &split->train}, split, trained, variant};
  }
  const Advice advice = adviseOn(*dataset, study, model, trainer, progress);
  return {dataset,
          advice,
          trainer.data(*dataset, advice.request, progress),
          nullptr,
          trainer.fit(*dataset, advice.request, advice.resolution ? &*advice.resolution : nullptr, progress),
          variant};
}

}  // namespace asnmf
