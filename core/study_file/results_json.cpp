#include "core/study_file/results_json.h"

#include <QJsonDocument>

#include "core/base/json.h"
#include "core/study/names.h"
#include "core/study/paired_tests.h"

namespace asnmf {
namespace {

QJsonObject factsToJson(const DatasetFacts& facts) {
  return {{"name", facts.name},
          {"own_name", facts.ownName},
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
          entry["warnings"].toVariant().toStringList(),
          json::text(entry, "own_name")};
}

QJsonObject withRequest(QJsonObject saved, const CellRequest& request) {
  saved["request"] = toJson(request.fit);
  saved["ks"] = json::arrayOf(request.ks);
  if (findModel(request.fit.model) == nullptr)
    saved["file"] = QJsonObject{{"hash", hashToJson(request.fileHash)}, {"top_lists", request.topLists}};
  return withOnlyProtocol(saved, request.onlyProtocol);
}

CellRequest cellRequestOf(const QJsonObject& saved) {
  CellRequest request{fitRequestFromJson(json::object(saved, "request")), json::integers(saved, "ks")};
  request.onlyProtocol = onlyProtocolIn(saved);
  if (findModel(request.fit.model) == nullptr) {
    request.fileHash = hashIn(json::object(saved, "file"), "hash");
    request.topLists = json::flag(json::object(saved, "file"), "top_lists");
  }
  return request;
}

// The rest of a key is in its request.
QJsonObject withKey(QJsonObject saved, const CellKey& key) {
  saved["name"] = key.model;
  if (!key.sweptSetting.isEmpty())
    saved["swept"] = QJsonObject{{"setting", key.sweptSetting}, {"value", key.sweptValue}};
  return saved;
}

CellKey cellKeyOf(const QJsonObject& saved, const FitRequest& fit) {
  return {
      json::text(saved, "name"),         fit.rate, fit.rank, fit.seed, saved["swept"]["setting"].toString(),
      saved["swept"]["value"].toString()};
}

QJsonObject cellToJson(const Cell& cell) {
  return withRequest(toJson(*cell.result), cell.request);
}

Cell cellOf(const QJsonObject& saved) {
  Cell cell{std::make_shared<const CellResult>(cellResultFromJson(saved)), cellRequestOf(saved)};
  const Model* model = findModel(cell.request.fit.model);
  if (model != nullptr && model->identity().usesRank && cell.result->resolution.rank < 1)
    throw Error(QString("A result of %1 has a rank below 1.").arg(model->identity().label));
  return cell;
}

QJsonObject failureToJson(const std::pair<const CellKey, Failure>& entry) {
  return withKey(withRequest({{"message", entry.second.message}}, entry.second.request), entry.first);
}

std::pair<CellKey, Failure> failureOf(const QJsonObject& saved) {
  const CellRequest request = cellRequestOf(saved);
  return {cellKeyOf(saved, request.fit), {request, json::text(saved, "message")}};
}

QJsonObject comparisonToJson(const Comparison& test) {
  QJsonObject saved = withMeasure({{"first", test.first},
                                   {"second", test.second},
                                   {"difference", test.difference},
                                   {"users", test.users},
                                   {"p", test.pValue},
                                   {"p_holm", test.adjustedPValue}},
                                  test.measure);
  if (test.margin) saved["margin"] = *test.margin;
  return saved;
}

Comparison comparisonOf(const QJsonObject& entry) {
  return {measureOf(entry),
          json::text(entry, "first"),
          json::text(entry, "second"),
          json::number(entry, "difference"),
          json::integer(entry, "users"),
          json::number(entry, "p"),
          json::number(entry, "p_holm"),
          entry.contains("margin") ? std::optional(json::number(entry, "margin")) : std::nullopt};
}

QJsonObject fitTimeToJson(const FitTime& time) {
  return {{"request", toJson(time.request)}, {"seconds", time.seconds}, {"threads", time.threads}};
}

FitTime fitTimeOf(const QJsonObject& saved) {
  return {fitRequestFromJson(json::object(saved, "request")), json::number(saved, "seconds"),
          json::integer(saved, "threads")};
}

// Compressed, since it can be many times the size of the current results.
QString earlierToJson(const EarlierResults& earlier) {
  if (earlier.cells.empty() && earlier.pairs.empty()) return {};
  const auto pair = [](const auto& entry) {
    return QJsonObject{{"key", hashToJson(entry.first)},
                       {"comparisons", json::arrayOf(*entry.second, comparisonToJson)}};
  };
  const QJsonObject saved{
      {"cells", json::arrayOf(earlier.cells, [](const auto& entry) { return cellToJson(*entry.second); })},
      {"pairs", json::arrayOf(earlier.pairs, pair)}};
  return qCompress(QJsonDocument(saved).toJson(QJsonDocument::Compact), 1).toBase64();
}

EarlierResults earlierOf(const QString& text) {
  EarlierResults earlier;
  if (text.isEmpty()) return earlier;
  const QJsonObject saved =
      QJsonDocument::fromJson(qUncompress(QByteArray::fromBase64(text.toLatin1()))).object();
  for (const Cell& cell : json::list(saved, "cells", cellOf))
    earlier.cells.emplace_back(cell.request.key(), std::make_shared<const Cell>(cell));
  for (const QJsonObject& pair : json::list(saved, "pairs", std::identity())) {
    earlier.pairs.emplace_back(hashIn(pair, "key"), std::make_shared<const std::vector<Comparison>>(
                                                        json::list(pair, "comparisons", comparisonOf)));
  }
  return earlier;
}

QJsonObject scoreToJson(const std::pair<const Measure, Score>& entry) {
  const auto& [measure, score] = entry;
  QJsonObject saved = withMeasure({{"value", score.value}, {"users_scored", score.usersScored}}, measure);
  const auto pair = [](const SubsetScore& part) { return QJsonArray{part.value, part.usersScored}; };
  if (!score.bySubset.empty()) saved["groups"] = json::arrayOf(score.bySubset, pair);
  return saved;
}

std::pair<Measure, Score> scoreOf(const QJsonObject& saved) {
  Score score{json::number(saved, "value"), json::integer(saved, "users_scored")};
  for (const QJsonValue part : saved["groups"].toArray())
    score.bySubset.push_back({part[0].toDouble(), part[1].toInt()});
  return {measureOf(saved), score};
}

QJsonObject limitsToJson(const SubsetLimits& limits) {
  return {{"shortest", limits.shortestHistory},
          {"longest", json::arrayOf(limits.longestHistory, std::identity())},
          {"head", limits.leastHeadCount}};
}

SubsetLimits limitsOf(const QJsonObject& saved) {
  SubsetLimits limits{json::integer(saved, "shortest"), {}, json::integer(saved, "head")};
  const std::vector<int> longest = json::integers(saved, "longest");
  if (longest.size() != kQuarters) throw Error("A result does not have four quarters of users.");
  std::ranges::copy(longest, limits.longestHistory.begin());
  return limits;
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

QJsonArray toJson(const UnitHistogram& histogram) {
  return json::arrayOf(histogram.parts, [](qint64 parts) { return parts; });
}

UnitHistogram histogramIn(const QJsonObject& parent, const QString& name) {
  UnitHistogram histogram;
  for (const QJsonValue parts : json::array(parent, name)) histogram.parts.push_back(parts.toInteger(-1));
  if (histogram.parts.size() < 2 || std::ranges::min(histogram.parts) < 0 ||
      std::ranges::max(histogram.parts) == 0)
    throw Error(QString("\"%1\" is no histogram.").arg(name));
  return histogram;
}

QJsonObject toJson(const CellResult& result) {
  QJsonObject saved{{"scores", json::arrayOf(result.scores, scoreToJson)},
                    {"resolved", toJson(result.resolution)},
                    {"fallback_share", result.coverage.untrainedShare},
                    {"few_negatives_share", result.coverage.fewNegativesShare},
                    {"program_version", result.origin.version},
                    {"instruction_set", result.origin.instructionSet},
                    {"fit_seconds", result.fitSeconds},
                    {"evaluate_seconds", result.evaluateSeconds}};
  if (result.hasSubsets) saved["group_limits"] = limitsToJson(result.coverage.limits);
  if (result.boundInputs) saved["bound_inputs"] = boundInputsToJson(*result.boundInputs);
  if (result.histograms.empty()) return saved;
  saved["histograms"] = json::arrayOf(result.histograms, [](const auto& entry) {
    return withMeasure({{"parts", toJson(entry.second)}}, entry.first);
  });
  return saved;
}

CellResult cellResultFromJson(const QJsonObject& saved) {
  CellResult result;
  const auto scores = json::list(saved, "scores", scoreOf);
  result.scores.insert(scores.begin(), scores.end());
  result.resolution = resolutionFromJson(json::object(saved, "resolved"));
  if (saved.contains("bound_inputs")) result.boundInputs = boundInputsOf(json::object(saved, "bound_inputs"));
  result.coverage = {json::number(saved, "fallback_share"), saved["few_negatives_share"].toDouble()};
  result.hasSubsets = saved.contains("group_limits");
  if (result.hasSubsets) result.coverage.limits = limitsOf(json::object(saved, "group_limits"));
  result.origin = {json::text(saved, "program_version"), json::text(saved, "instruction_set")};
  result.fitSeconds = json::number(saved, "fit_seconds");
  result.evaluateSeconds = json::number(saved, "evaluate_seconds");
  if (!saved.contains("histograms")) return result;
  for (const QJsonObject& entry : json::list(saved, "histograms", std::identity()))
    result.histograms[measureOf(entry)] = histogramIn(entry, "parts");
  return result;
}

QJsonObject toJson(const DatasetResults& results) {
  const auto tests = [](const auto& entry) {
    return QJsonObject{{"rate", entry.first.rate},
                       {"rank", entry.first.rank},
                       {"comparisons", json::arrayOf(entry.second.comparisons, comparisonToJson)}};
  };
  return {{"dataset", factsToJson(results.facts)},
          {"cells",
           json::arrayOf(results.cells,
                         [](const auto& entry) { return withKey(cellToJson(entry.second), entry.first); })},
          {"failures", json::arrayOf(results.failures, failureToJson)},
          {"paired_tests", json::arrayOf(results.tests, tests)},
          {"stability", toJson(results.stability)},
          {"fit_times", json::arrayOf(results.fitTimes, fitTimeToJson)},
          {"earlier", earlierToJson(results.earlier)}};
}

DatasetResults resultsFromJson(const QJsonObject& saved, const Study& study, int dataset) {
  DatasetResults results;
  results.facts = factsOf(json::object(saved, "dataset"));
  const std::uint64_t hash = results.facts.contentHash;
  results.earlier = earlierOf(json::text(saved, "earlier"));
  results.fitTimes = json::list(saved, "fit_times", fitTimeOf);
  for (const QJsonObject& entry : json::list(saved, "cells", std::identity())) {
    const Cell cell = cellOf(entry);
    const CellKey key = cellKeyOf(entry, cell.request.fit);
    // A stale stand-in has the key of the cell that it was copied from, and must not displace it.
    if (!results.cells.contains(key) || cell.request == study.cellRequest(dataset, hash, key))
      results.cells[key] = cell;
  }
  if (saved.contains("failures")) {
    const auto failures = json::list(saved, "failures", failureOf);
    results.failures.insert(failures.begin(), failures.end());
  }
  results.stability = stabilityFromJson(json::object(saved, "stability"));
  results.alignWith(study, dataset);

  const std::vector<Group> groups = groupsOf(study);
  for (const QJsonObject& entry : json::list(saved, "paired_tests", std::identity())) {
    const Group group{json::integer(entry, "rate"), json::integer(entry, "rank")};
    const auto isSettled = [&](const CellKey& key) {
      return results.current(key) != nullptr || results.failures.contains(key);
    };
    if (std::ranges::count(groups, group) == 0 ||
        !std::ranges::all_of(cellsOf(study, dataset, group), isSettled))
      continue;
    results.tests[group] = {groupFingerprint(study, dataset, hash, group),
                            json::list(entry, "comparisons", comparisonOf),
                            pairKeysOf(study, dataset, results, group)};
  }
  return results;
}

}  // namespace asnmf
