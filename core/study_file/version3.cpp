// What a file up to version 3 needs once it is read. It held its paired tests by group, and earlier ones
// under keys of its own.

#include <QJsonDocument>

#include <algorithm>
#include <bit>

#include "core/base/random.h"
#include "core/study/paired_tests.h"
#include "core/study_file/migrations.h"
#include "core/study_file/saved_fields.h"

namespace asnmf {
namespace {

template <class Enum>
qsizetype positionAmong(const char* names, Enum value) {
  return QString(names).split(' ').indexOf(nameOf(value));
}

qsizetype version3Position(Protocol protocol) {
  return positionAmong("sampled full full-shared ratings", protocol);
}

std::array<qsizetype, 3> version3Measure(const Measure& measure) {
  return {version3Position(measure.protocol),
          positionAmong("hr ndcg recall rmse mae precision map mrr coverage gini popularity", measure.metric),
          measure.k};
}

std::uint64_t version3Key(const CellRequest& request) {
  const FitRequest& fit = request.fit;
  const auto [protocol, metric, k] = version3Measure(fit.tuning.target.value_or(Measure()));
  const QByteArray settings = QJsonDocument::fromVariant(fit.settings).toJson(QJsonDocument::Compact);
  std::uint64_t key =
      keyOf(purpose("fit"), fit.contentHash, positionAmong("ranking ratings", fit.task), 0,
            positionAmong("random leave-last time given user-random user-time new-users", fit.split),
            fit.rate, positionAmong("missed scored", fit.coldItems), keyOfText(fit.model.toStdString()),
            fit.rank, fit.seed, keyOfText(settings.toStdString()), fit.tune, fit.tuning.target.has_value(),
            protocol, metric, k, fit.tuning.budget, fit.validationPercent);
  for (const auto& [name, range] : fit.tuning.ranges) {
    key = keyOf(key, keyOfText(name.toStdString()), std::bit_cast<std::uint64_t>(range.low),
                std::bit_cast<std::uint64_t>(range.high));
  }
  key = keyOf(purpose("cell"), key, request.fileHash, request.topLists,
              version3Position(request.onlyProtocol.value_or(Protocol::Ratings)));
  for (const int length : request.ks) key = keyOf(key, length);
  return key;
}

struct Version3Runs {
  ModelRuns runs;
  std::uint64_t key = 0;
  std::vector<int> seeds;
  std::map<std::array<qsizetype, 3>, Measure> measures;
};

// Each model's first one, two, three… repeats, by the split and seeds that they can share with another's.
std::map<std::uint64_t, std::vector<Version3Runs>> possibleRuns(const ResultStore& store) {
  std::vector<const CellResult*> cells = store.all<CellResult>();
  std::ranges::sort(cells, {}, [](const CellResult* cell) { return cell->request.fit.seed; });
  std::map<std::uint64_t, Version3Runs> series;
  std::map<std::uint64_t, std::vector<Version3Runs>> possible;
  for (const CellResult* cell : cells) {
    CellRequest anySeed = cell->request;
    anySeed.fileHash = 0;
    const int seed = std::exchange(anySeed.fit.seed, 0);
    Version3Runs& sofar = series[anySeed.key()];
    if (!sofar.seeds.empty() && sofar.seeds.back() != seed - 1) sofar = {};
    sofar.runs.add(*cell);
    sofar.key = keyOf(sofar.key, version3Key(cell->request));
    sofar.seeds.push_back(seed);
    if (sofar.measures.empty()) {
      for (const Measure& measure : sofar.runs.measures) sofar.measures[version3Measure(measure)] = measure;
    }
    possible[keyOf(anySeed.fit.contentHash, anySeed.fit.rate, sofar.seeds.front(), seed)].push_back(sofar);
  }
  return possible;
}

// A key cannot be turned back into its cells, so this tries the cells that there are.
void addEarlierTests(const std::vector<QJsonObject>& saved, ResultStore& store) {
  std::map<std::uint64_t, QJsonValue> byKey;
  for (const QJsonObject& pair : saved)
    byKey[fromJson<std::uint64_t>(pair["key"], "key")] = pair["comparisons"];
  if (byKey.empty()) return;
  const auto tryPair = [&](const Version3Runs& first, const Version3Runs& second) {
    std::uint64_t key = keyOf(purpose("pair"), first.key, second.key);
    for (const auto& [positions, measure] : first.measures) {
      if (!second.measures.contains(positions)) continue;
      key = keyOf(key, positions[0], positions[1], positions[2]);
      for (const int seed : first.seeds) key = keyOf(key, seed);
    }
    if (!byKey.contains(key)) return;
    SeedsByMeasure seeds;
    for (const Measure& measure : first.runs.measures) seeds[measure] = first.seeds;
    store.record(PairTests{keyOfPair(first.runs, second.runs, seeds),
                           fromJson<std::vector<Comparison>>(byKey[key], "comparisons")});
  };
  for (const auto& entry : possibleRuns(store)) {
    for (const Version3Runs& first : entry.second) {
      for (const Version3Runs& second : entry.second) tryPair(first, second);
    }
  }
}

}  // namespace

void finishVersion3(const QJsonObject& saved, Document& document) {
  for (int dataset = 0; const QJsonObject& entry : objectsIn(saved["results"], "results")) {
    DatasetResults& results = document.results[dataset];
    addEarlierTests(objectsIn(entry["earlier_pairs"], "pairs"), results.store);
    for (const QJsonObject& tests : objectsIn(entry["paired_tests"], "paired_tests")) {
      adoptTests(document.study, dataset, results,
                 {fromJson<int>(tests["rate"], "rate"), fromJson<int>(tests["rank"], "rank")},
                 {0, fromJson<std::vector<Comparison>>(tests["comparisons"], "comparisons")});
    }
    // Its splits by time merged and filtered before they cut. Any hash that its requests lack marks them as
    // out of date, also while the data are gone.
    const ImportOptions& import = document.study.data[dataset++].import;
    if (!results.facts.preprocessing.filter("repeated a pair").isEmpty() ||
        std::max(import.minUserInteractions, import.minItemInteractions) > 1)
      results.facts.eventsHash = 1;
  }
  document.alignResults();
}

}  // namespace asnmf
