#include "core/study/results_json.h"

#include "core/base/json.h"
#include "core/study/names.h"

namespace asnmf {
namespace {

QJsonObject factsToJson(const DatasetFacts& facts) {
  return {{"name", facts.name},
          {"synthetic", facts.synthetic},
          {"content_hash", hashToJson(facts.contentHash)},
          {"users", facts.users},
          {"items", facts.items},
          {"pairs", static_cast<qint64>(facts.pairs)},
          {"interactions", static_cast<qint64>(facts.interactions)},
          {"preprocessing", QJsonArray::fromStringList(facts.preprocessing)},
          {"warnings", QJsonArray::fromStringList(facts.warnings)}};
}

DatasetFacts factsOf(const QJsonObject& entry) {
  return {json::text(entry, "name"),
          json::flag(entry, "synthetic"),
          hashIn(entry, "content_hash"),
          json::integer(entry, "users"),
          json::integer(entry, "items"),
          json::count(entry, "pairs"),
          json::count(entry, "interactions"),
          entry["preprocessing"].toVariant().toStringList(),
          entry["warnings"].toVariant().toStringList()};
}

QJsonObject withRequest(QJsonObject saved, const CellRequest& request) {
  saved["request"] = toJson(request.fit);
  saved["ks"] = json::arrayOf(request.ks);
  if (findModel(request.fit.model) == nullptr)
    saved["file"] = QJsonObject{{"hash", hashToJson(request.fileHash)}, {"top_lists", request.topLists}};
  return saved;
}

CellRequest cellRequestOf(const QJsonObject& saved) {
  CellRequest request{fitRequestFromJson(json::object(saved, "request")), json::integers(saved, "ks")};
  if (findModel(request.fit.model) == nullptr) {
    request.fileHash = hashIn(json::object(saved, "file"), "hash");
    request.topLists = json::flag(json::object(saved, "file"), "top_lists");
  }
  return request;
}

QJsonObject cellToJson(const std::pair<const CellKey, Cell>& entry) {
  return withRequest(toJson(*entry.second.result), entry.second.request);
}

Cell cellOf(const QJsonObject& saved) {
  Cell cell{std::make_shared<const CellResult>(cellResultFromJson(saved)), cellRequestOf(saved)};
  const Model* model = findModel(cell.request.fit.model);
  if (model != nullptr && model->identity().usesRank && cell.result->resolution.rank < 1)
    throw Error(QString("A result of %1 has a rank below 1.").arg(model->identity().label));
  return cell;
}

QJsonObject failureToJson(const std::pair<const CellKey, Failure>& entry) {
  return withRequest({{"message", entry.second.message}}, entry.second.request);
}

std::pair<CellKey, Failure> failureOf(const QJsonObject& saved) {
  const CellRequest request = cellRequestOf(saved);
  const FitRequest& fit = request.fit;
  return {{fit.model, fit.rate, fit.rank, fit.seed}, {request, json::text(saved, "message")}};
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

QJsonObject toJson(const CellResult& result) {
  const auto score = [](const auto& entry) {
    return withMeasure({{"value", entry.second.value}, {"users_scored", entry.second.usersScored}},
                       entry.first);
  };

  QJsonObject saved{{"scores", json::arrayOf(result.scores, score)},
                    {"resolved", toJson(result.resolution)},
                    {"fallback_share", result.coverage.untrainedShare},
                    {"few_negatives_share", result.coverage.fewNegativesShare},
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
  result.resolution = resolutionFromJson(json::object(saved, "resolved"));
  if (saved.contains("bound_inputs")) result.boundInputs = boundInputsOf(json::object(saved, "bound_inputs"));
  result.coverage = {json::number(saved, "fallback_share"), saved["few_negatives_share"].toDouble()};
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
          {"failures", json::arrayOf(results.failures, failureToJson)},
          {"paired_tests", json::arrayOf(results.tests, tests)},
          {"stability", toJson(results.stability)}};
}

DatasetResults resultsFromJson(const QJsonObject& saved, const Study& study, int dataset) {
  DatasetResults results;
  results.facts = factsOf(json::object(saved, "dataset"));
  const std::uint64_t hash = results.facts.contentHash;
  for (const Cell& cell : json::list(saved, "cells", cellOf)) {
    const FitRequest& fit = cell.request.fit;
    const CellKey key{fit.model, fit.rate, fit.rank, fit.seed};
    // A stale stand-in has the key of the cell that it was copied from, and must not displace it.
    if (!results.cells.contains(key) || cell.request == study.cellRequest(dataset, hash, key))
      results.cells[key] = cell;
  }
  if (saved.contains("failures")) {
    const auto failures = json::list(saved, "failures", failureOf);
    results.failures.insert(failures.begin(), failures.end());
  }
  const auto tests = json::list(saved, "paired_tests", [&](const QJsonObject& entry) {
    const Group group{json::integer(entry, "rate"), json::integer(entry, "rank")};
    return std::pair(group, GroupTests{groupFingerprint(study, dataset, hash, group),
                                       json::list(entry, "comparisons", comparisonOf)});
  });
  results.tests.insert(tests.begin(), tests.end());
  results.stability = stabilityFromJson(json::object(saved, "stability"));
  results.alignWith(study, dataset);
  std::erase_if(results.tests, [&](const auto& entry) {
    return std::ranges::any_of(cellsOf(study, dataset, entry.first), [&](const CellKey& key) {
      return results.current(key) == nullptr && !results.failures.contains(key);
    });
  });
  return results;
}

}  // namespace asnmf
