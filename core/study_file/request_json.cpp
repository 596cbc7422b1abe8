#include "core/study_file/request_json.h"

#include "core/base/json.h"
#include "core/study/names.h"

namespace asnmf {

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

Settings settingsFromJson(const QJsonObject& entry) {
  Settings settings;
  for (const QString& name : entry.keys()) {
    settings[name] =
        entry[name].isString() ? QVariant(entry[name].toString()) : QVariant(json::number(entry, name));
  }
  return settings;
}

QString hashToJson(std::uint64_t hash) {
  return QString::number(hash, 16);
}

std::uint64_t hashIn(const QJsonObject& parent, const QString& name) {
  return json::text(parent, name).toULongLong(nullptr, 16);
}

std::optional<Protocol> onlyProtocolIn(const QJsonObject& parent) {
  if (!parent.contains("only_protocol")) return std::nullopt;
  return parseName<Protocol>(json::text(parent, "only_protocol"), "protocol");
}

QJsonObject withOnlyProtocol(QJsonObject saved, std::optional<Protocol> protocol) {
  if (protocol) saved["only_protocol"] = nameOf(*protocol);
  return saved;
}

ColdItems coldItemsIn(const QJsonObject& parent) {
  return parseName<ColdItems>(parent["cold_items"].toString(nameOf(ColdItems::Scored)),
                              "rule for cold items");
}

QJsonObject toJson(const Range& range) {
  return {{"low", range.low}, {"high", range.high}};
}

Range rangeFromJson(const QJsonObject& saved) {
  return {json::number(saved, "low"), json::number(saved, "high")};
}

QJsonObject toJson(const Tuning& tuning) {
  QJsonObject ranges;
  for (const auto& [name, range] : tuning.ranges) ranges[name] = toJson(range);
  QJsonObject saved{{"budget", tuning.budget}, {"ranges", ranges}};
  if (tuning.target) saved["target"] = withMeasure({}, *tuning.target);
  return saved;
}

Tuning tuningFromJson(const QJsonObject& saved) {
  Tuning tuning{.budget = json::integer(saved, "budget")};
  if (saved.contains("target")) tuning.target = measureOf(json::object(saved, "target"));
  const QJsonObject ranges = json::object(saved, "ranges");
  for (const QString& name : ranges.keys()) tuning.ranges[name] = rangeFromJson(json::object(ranges, name));
  return tuning;
}

QJsonObject toJson(const FitRequest& request) {
  return {{"model", request.model},
          {"rank", request.rank},
          {"seed", request.seed},
          {"settings", QJsonObject::fromVariantMap(request.settings)},
          {"tune", request.tune},
          {"tuning", toJson(request.tuning)},
          {"validation_percent", request.validationPercent},
          {"content_hash", hashToJson(request.contentHash)},
          {"task", nameOf(request.task)},
          {"part", nameOf(request.part)},
          {"split", nameOf(request.split)},
          {"rate", request.rate},
          {"cold_items", nameOf(request.coldItems)}};
}

FitRequest fitRequestFromJson(const QJsonObject& saved) {
  return {{json::text(saved, "model"), json::integer(saved, "rank"), json::integer(saved, "seed"),
           settingsFromJson(json::object(saved, "settings")), json::flag(saved, "tune"),
           tuningFromJson(json::object(saved, "tuning")), saved["validation_percent"].toInt()},
          hashIn(saved, "content_hash"),
          parseName<Task>(json::text(saved, "task"), "task"),
          parseName<TrainedOn>(json::text(saved, "part"), "part"),
          parseName<SplitKind>(json::text(saved, "split"), "split"),
          json::integer(saved, "rate"),
          coldItemsIn(saved)};
}

QJsonObject toJson(const Resolution& resolution) {
  QJsonObject saved{{"rank", resolution.rank},
                    {"settings", QJsonObject::fromVariantMap(resolution.settings)}};
  if (resolution.trials.empty()) return saved;
  saved["trials"] = json::arrayOf(resolution.trials, [](const Trial& trial) {
    return QJsonObject{{"rank", trial.rank},
                       {"settings", QJsonObject::fromVariantMap(trial.settings)},
                       {"score", trial.score},
                       {"chosen", trial.chosen}};
  });
  saved["validation"] = withMeasure({{"split", nameOf(resolution.validation)}, {"folds", resolution.folds}},
                                    resolution.measure);
  return saved;
}

Resolution resolutionFromJson(const QJsonObject& saved) {
  Resolution resolution{json::integer(saved, "rank"), settingsFromJson(json::object(saved, "settings"))};
  if (!saved.contains("trials")) return resolution;
  resolution.trials = json::list(saved, "trials", [](const QJsonObject& entry) {
    return Trial{json::integer(entry, "rank"), settingsFromJson(json::object(entry, "settings")),
                 json::number(entry, "score"), json::flag(entry, "chosen")};
  });
  const QJsonObject validation = json::object(saved, "validation");
  resolution.measure = measureOf(validation);
  resolution.folds = json::integer(validation, "folds");
  resolution.validation = parseName<SplitKind>(json::text(validation, "split"), "split");
  return resolution;
}

}  // namespace asnmf
