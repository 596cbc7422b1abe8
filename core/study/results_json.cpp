#include "core/study/results_json.h"

#include "core/base/json.h"
#include "core/study/names.h"

namespace asnmf {
namespace {

Settings settingsOf(const QJsonObject& entry) {
  return settingsFromJson(json::object(entry, "settings"));
}

QJsonObject factsToJson(const DatasetFacts& facts) {
  return {{"name", facts.name},
          {"synthetic", facts.synthetic},
          {"content_hash", QString::number(facts.contentHash, 16)},
          {"users", facts.users},
          {"items", facts.items},
          {"pairs", static_cast<qint64>(facts.pairs)},
          {"interactions", static_cast<qint64>(facts.interactions)}};
}

DatasetFacts factsOf(const QJsonObject& entry) {
  return {json::text(entry, "name"),
          json::flag(entry, "synthetic"),
          json::text(entry, "content_hash").toULongLong(nullptr, 16),
          json::integer(entry, "users"),
          json::integer(entry, "items"),
          json::count(entry, "pairs"),
          json::count(entry, "interactions")};
}

QJsonObject cellToJson(const std::pair<const CellKey, Cell>& entry) {
  const auto& [key, cell] = entry;
  QJsonObject saved = toJson(*cell.result);
  saved["model"] = key.model;
  saved["rate"] = key.rate;
  saved["rank"] = cell.trainedRank;
  saved["seed"] = key.seed;
  saved["out_of_date"] = cell.stale;
  return saved;
}

QJsonObject comparisonToJson(const Comparison& test) {
  return withMeasure({{"first", test.first},
                      {"second", test.second},
                      {"difference", test.difference},
                      {"users", test.users},
                      {"p", test.pValue},
                      {"p_holm", test.adjustedPValue}},
                     test.measure);
}

Comparison comparisonOf(const QJsonObject& entry) {
  return {measureOf(entry),
          json::text(entry, "first"),
          json::text(entry, "second"),
          json::number(entry, "difference"),
          json::integer(entry, "users"),
          json::number(entry, "p"),
          json::number(entry, "p_holm")};
}

}  // namespace

QJsonObject withMeasure(QJsonObject entry, const Measure& measure) {
  entry["protocol"] = nameOf(measure.protocol);
  entry["metric"] = nameOf(measure.metric);
  entry["k"] = measure.k;
  return entry;
}

Measure measureOf(const QJsonObject& entry) {
  return {parseName<Protocol>(json::text(entry, "protocol"), "protocol"),
          parseName<Metric>(json::text(entry, "metric"), "metric"), json::integer(entry, "k")};
}

QJsonObject boundInputsToJson(const BoundInputs& inputs) {
  return {{"norm_x", inputs.normX}, {"rank", inputs.rank},   {"norm_u", inputs.normU},
          {"users", inputs.users},  {"items", inputs.items}, {"max_loss", inputs.maxLoss},
          {"risk", inputs.risk}};
}

BoundInputs boundInputsOf(const QJsonObject& entry) {
  return {json::number(entry, "norm_x"), json::integer(entry, "rank"), json::number(entry, "norm_u"),
          json::number(entry, "users"),  json::number(entry, "items"), json::number(entry, "max_loss"),
          json::number(entry, "risk")};
}

Settings settingsFromJson(const QJsonObject& entry) {
  Settings settings;
  for (const QString& name : entry.keys()) {
    settings[name] =
        entry[name].isString() ? QVariant(entry[name].toString()) : QVariant(json::number(entry, name));
  }
  return settings;
}

QJsonObject toJson(const CellResult& result) {
  const auto score = [](const auto& entry) {
    return withMeasure({{"value", entry.second.value}, {"users_scored", entry.second.usersScored}},
                       entry.first);
  };
  const auto trial = [](const Trial& entry) {
    return QJsonObject{{"settings", QJsonObject::fromVariantMap(entry.settings)},
                       {"score", entry.score},
                       {"chosen", entry.chosen}};
  };
  QJsonObject saved{{"scores", json::arrayOf(result.scores, score)},
                    {"settings", QJsonObject::fromVariantMap(result.settings)},
                    {"trials", json::arrayOf(result.trials, trial)},
                    {"fallback_share", result.fallbackShare},
                    {"fit_seconds", result.fitSeconds},
                    {"evaluate_seconds", result.evaluateSeconds}};
  if (result.boundInputs) saved["bound_inputs"] = boundInputsToJson(*result.boundInputs);
  return saved;
}

CellResult cellResultFromJson(const QJsonObject& saved) {
  CellResult result;
  const auto scores = json::list(saved, "scores", [](const QJsonObject& entry) {
    return std::pair(measureOf(entry),
                     Score{json::number(entry, "value"), json::integer(entry, "users_scored")});
  });
  result.scores.insert(scores.begin(), scores.end());
  result.settings = settingsOf(saved);
  result.trials = json::list(saved, "trials", [](const QJsonObject& entry) {
    return Trial{settingsOf(entry), json::number(entry, "score"), json::flag(entry, "chosen")};
  });
  if (saved.contains("bound_inputs")) result.boundInputs = boundInputsOf(json::object(saved, "bound_inputs"));
  result.fallbackShare = json::number(saved, "fallback_share");
  result.fitSeconds = json::number(saved, "fit_seconds");
  result.evaluateSeconds = json::number(saved, "evaluate_seconds");
  return result;
}

QJsonObject toJson(const DatasetResults& results) {
  const auto tests = [](const auto& entry) {
    return QJsonObject{{"rate", entry.first.rate},
                       {"rank", entry.first.rank},
                       {"comparisons", json::arrayOf(entry.second.comparisons, comparisonToJson)}};
  };
  return {{"dataset", factsToJson(results.facts)},
          {"cells", json::arrayOf(results.cells, cellToJson)},
          {"paired_tests", json::arrayOf(results.tests, tests)},
          {"stability", toJson(results.stability)}};
}

DatasetResults resultsFromJson(const QJsonObject& saved, const Study& study, int dataset) {
  DatasetResults results;
  results.facts = factsOf(json::object(saved, "dataset"));
  const std::uint64_t hash = results.facts.contentHash;
  const auto cells = json::list(saved, "cells", [&](const QJsonObject& entry) {
    const CellKey key{json::text(entry, "model"), json::integer(entry, "rate"), json::integer(entry, "rank"),
                      json::integer(entry, "seed")};
    const bool stale = json::flag(entry, "out_of_date");
    return std::pair(key, Cell{std::make_shared<const CellResult>(cellResultFromJson(entry)),
                               stale ? 0 : study.cellFingerprint(dataset, hash, key), key.rank, stale});
  });
  // A stale stand-in has the key of the cell that it was copied from, and must not displace it.
  for (const auto& [key, cell] : cells) {
    if (!cell.stale || !results.cells.contains(key)) results.cells[key] = cell;
  }
  const auto tests = json::list(saved, "paired_tests", [&](const QJsonObject& entry) {
    const Group group{json::integer(entry, "rate"), json::integer(entry, "rank")};
    return std::pair(group, GroupTests{groupFingerprint(study, dataset, hash, group),
                                       json::list(entry, "comparisons", comparisonOf)});
  });
  results.tests.insert(tests.begin(), tests.end());
  results.stability = stabilityFromJson(json::object(saved, "stability"));
  results.alignWith(study, dataset);
  return results;
}

}  // namespace asnmf
