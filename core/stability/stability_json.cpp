#include "core/base/json.h"
#include "core/stability/stability_results.h"
#include "core/study/names.h"
#include "core/study/results_json.h"

namespace asnmf {
namespace {

// The measurements of one kind, each with the fields that all kinds have around its own.
template <class Measurement>
QJsonArray measurementsToJson(const std::map<CellKey, Measurement>& measurements,
                              QJsonObject (*write)(const Measurement&)) {
  return json::arrayOf(measurements, [write](const auto& entry) {
    const auto& [key, measurement] = entry;
    QJsonObject saved = write(measurement);
    saved["request"] = toJson(measurement.request);
    saved["rank"] = measurement.rank;
    saved["settings"] = QJsonObject::fromVariantMap(measurement.settings);
    return saved;
  });
}

template <class Measurement>
std::map<CellKey, Measurement> measurementsOf(const QJsonObject& parent, const QString& name,
                                              Measurement (*read)(const QJsonObject&)) {
  if (!parent.contains(name)) return {};
  const auto entries = json::list(parent, name, [read](const QJsonObject& saved) {
    Measurement measurement = read(saved);
    const FitRequest& request = measurement.request = fitRequestFromJson(json::object(saved, "request"));
    measurement.rank = json::integer(saved, "rank");
    measurement.settings = settingsFromJson(json::object(saved, "settings"));
    return std::pair(CellKey{request.model, request.rate, request.rank, request.seed}, measurement);
  });
  return {entries.begin(), entries.end()};
}

QJsonObject holdoutToJson(const ItemHoldout& holdout) {
  const LossSample& losses = holdout.heldOut;
  return {{"bound_inputs", boundInputsToJson(holdout.inputs)},
          {"heldout_losses", QJsonObject{{"count", losses.count},
                                         {"mean", losses.mean},
                                         {"variance", losses.variance},
                                         {"largest", losses.largest}}},
          {"column_length", holdout.columnLength},
          {"scale_top", holdout.scaleTop},
          {"values_off_scale", static_cast<qint64>(holdout.valuesOffScale)},
          {"loss_spread", holdout.lossSpread},
          {"refit_spread", holdout.refitSpread},
          {"beta_measured", holdout.measuredBeta},
          {"trials", holdout.trials}};
}

ItemHoldout holdoutOf(const QJsonObject& saved) {
  const QJsonObject losses = json::object(saved, "heldout_losses");
  ItemHoldout holdout;
  holdout.inputs = boundInputsOf(json::object(saved, "bound_inputs"));
  holdout.heldOut = {json::integer(losses, "count"), json::number(losses, "mean"),
                     json::number(losses, "variance"), json::number(losses, "largest")};
  holdout.columnLength = json::integer(saved, "column_length");
  holdout.scaleTop = json::number(saved, "scale_top");
  holdout.valuesOffScale = json::count(saved, "values_off_scale");
  holdout.lossSpread = json::number(saved, "loss_spread");
  holdout.refitSpread = json::number(saved, "refit_spread");
  holdout.measuredBeta = json::number(saved, "beta_measured");
  holdout.trials = json::integer(saved, "trials");
  return holdout;
}

QJsonObject churnToJson(const Churn& churn) {
  return {{"by_k", json::arrayOf(churn.byK, [](const auto& entry) {
             return QJsonObject{
                 {"k", entry.first}, {"churn", entry.second.data}, {"seed_churn", entry.second.seed}};
           })}};
}

Churn churnOf(const QJsonObject& saved) {
  const auto byK = json::list(saved, "by_k", [](const QJsonObject& entry) {
    return std::pair(json::integer(entry, "k"),
                     ChurnAtK{json::number(entry, "churn"), json::number(entry, "seed_churn")});
  });
  return {{}, 0, {}, {byK.begin(), byK.end()}};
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
  if (!results.itemHoldouts.empty())
    saved["item_holdouts"] = measurementsToJson(results.itemHoldouts, holdoutToJson);
  if (!results.churn.empty()) saved["churn"] = measurementsToJson(results.churn, churnToJson);
  if (results.rankSweep) saved["rank_sweep"] = sweepToJson(*results.rankSweep);
  return saved;
}

StabilityResults stabilityFromJson(const QJsonObject& saved) {
  StabilityResults results{
      measurementsOf(saved, "item_holdouts", holdoutOf), measurementsOf(saved, "churn", churnOf), {}};
  if (saved.contains("rank_sweep")) results.rankSweep = sweepOf(json::object(saved, "rank_sweep"));
  return results;
}

}  // namespace asnmf
