#include "core/base/json.h"
#include "core/study/names.h"
#include "core/study/stability_results.h"
#include "core/study_file/results_json.h"

namespace asnmf {
namespace {

// With the fields that both kinds of measurement have.
template <class Measurement>
QJsonObject withFit(QJsonObject saved, const Measurement& measurement) {
  saved["request"] = toJson(measurement.request);
  saved["rank"] = measurement.rank;
  saved["settings"] = QJsonObject::fromVariantMap(measurement.settings);
  return saved;
}

template <class Measurement>
Measurement withFitOf(const QJsonObject& saved) {
  Measurement measurement;
  measurement.request = fitRequestFromJson(json::object(saved, "request"));
  measurement.rank = json::integer(saved, "rank");
  measurement.settings = settingsFromJson(json::object(saved, "settings"));
  return measurement;
}

template <class Measurement>
void writeMeasurements(QJsonObject& parent, const QString& name, const std::map<CellKey, Measurement>& latest,
                       const std::deque<Measurement>& earlier, QJsonObject (*write)(const Measurement&)) {
  if (!earlier.empty()) parent["earlier_" + name] = json::arrayOf(earlier, write);
  if (latest.empty()) return;
  parent[name] = json::arrayOf(latest, [write](const auto& entry) {
    QJsonObject saved = write(entry.second);
    saved["name"] = entry.first.model;
    return saved;
  });
}

template <class Measurement>
void readMeasurements(const QJsonObject& parent, const QString& name, std::map<CellKey, Measurement>& latest,
                      std::deque<Measurement>& earlier, Measurement (*read)(const QJsonObject&)) {
  if (parent.contains("earlier_" + name))
    std::ranges::move(json::list(parent, "earlier_" + name, read), std::back_inserter(earlier));
  if (!parent.contains(name)) return;
  for (const QJsonObject& saved : json::list(parent, name, std::identity())) {
    const Measurement measurement = read(saved);
    const FitRequest& request = measurement.request;
    latest[{json::text(saved, "name"), request.rate, request.rank, request.seed}] = measurement;
  }
}

QJsonObject lossesToJson(const LossSample& losses) {
  return {{"count", losses.count}, {"mean", losses.mean}, {"variance", losses.variance}};
}

LossSample lossSampleOf(const QJsonObject& saved) {
  return {json::integer(saved, "count"), json::number(saved, "mean"), json::number(saved, "variance")};
}

QJsonObject holdoutToJson(const ItemHoldout& holdout) {
  QJsonObject saved{{"bound_inputs", boundInputsToJson(holdout.inputs)},
                    {"heldout_losses", lossesToJson(holdout.heldOut)},
                    {"loss_spread", holdout.lossSpread},
                    {"values_off_scale", static_cast<qint64>(holdout.valuesOffScale)}};
  if (holdout.scale) saved["scale"] = toJson(*holdout.scale);
  if (const auto& certificate = holdout.certificate) {
    saved["certificate"] = QJsonObject{{"ceiling", certificate->ceiling},
                                       {"training_losses", lossesToJson(certificate->training)},
                                       {"headroom", toJson(certificate->headroom)}};
  }
  if (const auto& replacements = holdout.replacements) {
    saved["trials"] = replacements->trials;
    saved["refit_spread"] = replacements->refitSpread;
    saved["beta_measured"] = replacements->measuredBeta;
  }
  if (const auto& bernstein = holdout.bernstein) {
    saved["bernstein"] = QJsonObject{{"ceiling", bernstein->ceiling},
                                     {"values_off_scale", static_cast<qint64>(bernstein->valuesOffScale)}};
  }
  return withFit(saved, holdout);
}

ItemHoldout holdoutOf(const QJsonObject& saved) {
  auto holdout = withFitOf<ItemHoldout>(saved);
  holdout.inputs = boundInputsOf(json::object(saved, "bound_inputs"));
  holdout.heldOut = lossSampleOf(json::object(saved, "heldout_losses"));
  holdout.lossSpread = json::number(saved, "loss_spread");
  holdout.valuesOffScale = json::count(saved, "values_off_scale");
  if (saved.contains("scale")) holdout.scale = rangeFromJson(json::object(saved, "scale"));
  if (saved.contains("certificate")) {
    const QJsonObject entry = json::object(saved, "certificate");
    holdout.certificate = {json::number(entry, "ceiling"),
                           lossSampleOf(json::object(entry, "training_losses")),
                           histogramIn(entry, "headroom")};
  }
  if (saved.contains("trials")) {
    holdout.replacements = {json::integer(saved, "trials"), json::number(saved, "refit_spread"),
                            json::number(saved, "beta_measured")};
  }
  if (saved.contains("bernstein")) {
    const QJsonObject entry = json::object(saved, "bernstein");
    holdout.bernstein = {json::number(entry, "ceiling"), json::count(entry, "values_off_scale")};
  }
  return holdout;
}

QJsonObject churnToJson(const Churn& churn) {
  const auto atK = [&](int k) {
    QJsonObject saved{{"k", k}};
    for (const Refit refit : kRefits) {
      const ListChurn* value = churn.at(refit, k);
      if (value == nullptr) continue;
      saved[nameOf(refit)] = QJsonObject{
          {"mean", value->mean}, {"users", value->users}, {"by_user", QString(value->packed.toBase64())}};
    }
    return saved;
  };
  return withFit({{"files", hashToJson(churn.filesKey)}, {"by_k", json::arrayOf(churn.ks, atK)}}, churn);
}

Churn churnOf(const QJsonObject& saved) {
  auto churn = withFitOf<Churn>(saved);
  churn.filesKey = hashIn(saved, "files");
  for (const QJsonObject& atK : json::list(saved, "by_k", std::identity())) {
    const int k = churn.ks.emplace_back(json::integer(atK, "k"));
    for (const Refit refit : kRefits) {
      if (!atK.contains(nameOf(refit))) continue;
      const QJsonObject value = json::object(atK, nameOf(refit));
      churn.values[{refit, k}] = {json::number(value, "mean"), json::integer(value, "users"),
                                  QByteArray::fromBase64(json::text(value, "by_user").toLatin1())};
    }
  }
  return churn;
}

QJsonObject sweepToJson(const RankSweep& sweep) {
  const auto swept = [](const SweptRank& entry) {
    QJsonObject saved{{"rank", entry.rank},
                      {"validation_score", entry.score},
                      {"margin", entry.margin},
                      {"train_loss", entry.trainLoss},
                      {"heldout_loss", entry.heldOutLoss},
                      {"agreement", entry.agreement},
                      {"live_factors", entry.liveFactors},
                      {"settings", QJsonObject::fromVariantMap(entry.settings)},
                      {"loss_settings", QJsonObject::fromVariantMap(entry.lossSettings)}};
    if (!entry.byUser.empty()) saved["by_user"] = json::arrayOf(entry.byUser, std::identity());
    return saved;
  };
  return {{"request", toJson(sweep.request)},    {"measure", withMeasure({}, sweep.measure)},
          {"item_rate", sweep.itemRate},         {"restarts", sweep.restarts},
          {"planned_ranks", sweep.plannedRanks}, {"ranks", json::arrayOf(sweep.ranks, swept)}};
}

RankSweep sweepOf(const QJsonObject& saved) {
  const auto ranks = json::list(saved, "ranks", [](const QJsonObject& entry) {
    SweptRank swept{json::integer(entry, "rank"),
                    json::number(entry, "validation_score"),
                    json::number(entry, "margin"),
                    json::number(entry, "train_loss"),
                    json::number(entry, "heldout_loss"),
                    json::number(entry, "agreement"),
                    json::number(entry, "live_factors"),
                    settingsFromJson(json::object(entry, "settings")),
                    settingsFromJson(json::object(entry, "loss_settings"))};
    for (const QJsonValue part : entry["by_user"].toArray()) swept.byUser.push_back(part.toDouble());
    return swept;
  });
  const int itemRate = json::integer(saved, "item_rate");
  const int restarts = json::integer(saved, "restarts");
  if (ranks.empty() || restarts < 2 || itemRate < 1 || itemRate > 99) {
    throw Error("The rank sweep has no ranks, fewer than two restarts, or an item rate outside 1 to 99.");
  }
  for (const SweptRank& swept : ranks) {
    if (swept.rank < 1 || swept.margin < 0)
      throw Error("The rank sweep has a rank below 1 or a negative margin.");
  }
  return {fitRequestFromJson(json::object(saved, "request")),
          measureOf(json::object(saved, "measure")),
          itemRate,
          restarts,
          json::integer(saved, "planned_ranks"),
          ranks};
}

}  // namespace

QJsonObject toJson(const StabilityResults& results) {
  QJsonObject saved;
  writeMeasurements(saved, "item_holdouts", results.itemHoldouts, results.earlierHoldouts, holdoutToJson);
  writeMeasurements(saved, "churn", results.churn, results.earlierChurn, churnToJson);
  if (results.rankSweep) saved["rank_sweep"] = sweepToJson(*results.rankSweep);
  return saved;
}

StabilityResults stabilityFromJson(const QJsonObject& saved) {
  StabilityResults results;
  readMeasurements(saved, "item_holdouts", results.itemHoldouts, results.earlierHoldouts, holdoutOf);
  readMeasurements(saved, "churn", results.churn, results.earlierChurn, churnOf);
  if (saved.contains("rank_sweep")) results.rankSweep = sweepOf(json::object(saved, "rank_sweep"));
  return results;
}

}  // namespace asnmf
