#include "core/study/results.h"

#include <algorithm>

#include "core/base/random.h"
#include "core/base/text.h"

namespace asnmf {

DatasetFacts DatasetFacts::of(const Dataset& dataset) {
  return {dataset.name,           dataset.synthetic,     dataset.contentHash,
          dataset.users.size(),   dataset.items.size(),  dataset.pairs.entries(),
          dataset.interactions(), dataset.preprocessing, dataset.warnings};
}

void DatasetResults::alignWith(const Study& study, int dataset) {
  std::map<CellKey, Cell> aligned;
  for (const CellKey& key : study.cells(dataset)) {
    auto old = cells.find(key);
    if (old == cells.end()) {
      old = std::ranges::find_if(cells, [&](const auto& entry) {
        return entry.first.model == key.model && entry.first.rate == key.rate && entry.first.seed == key.seed;
      });
    }
    if (old == cells.end()) continue;
    Cell& cell = aligned[key] = old->second;
    cell.stale = cell.request != study.cellRequest(dataset, facts.contentHash, key);
  }
  cells = std::move(aligned);
  const std::vector<CellKey> keys = study.cells(dataset);
  std::erase_if(failures, [&](const auto& entry) {
    return std::ranges::find(keys, entry.first) == keys.end() ||
           entry.second.request != study.cellRequest(dataset, facts.contentHash, entry.first);
  });

  const std::vector<Group> groups = groupsOf(study);
  std::erase_if(tests, [&](const auto& entry) {
    return std::ranges::find(groups, entry.first) == groups.end() ||
           entry.second.fingerprint != groupFingerprint(study, dataset, facts.contentHash, entry.first);
  });
}

const CellResult* DatasetResults::current(const CellKey& key) const {
  const auto found = cells.find(key);
  return found == cells.end() || found->second.stale ? nullptr : found->second.result.get();
}

const Resolution* DatasetResults::resolutionOf(const FitRequest& request) const {
  const auto found = cells.find({request.model, request.rate, request.rank, request.seed});
  return found != cells.end() && found->second.request.fit == request ? &found->second.result->resolution
                                                                      : nullptr;
}

QString DatasetResults::labelOf(const QString& model) const {
  const Model* builtIn = findModel(model);
  for (const auto& [key, cell] : cells) {
    if (builtIn == nullptr || key.model != model) continue;
    const QString label = builtIn->labelFor(cell.result->resolution.settings);
    if (label != builtIn->identity().label) return label;
  }
  return modelLabel(model);
}

int DatasetResults::countMissing(const Study& study, int dataset) const {
  return static_cast<int>(std::ranges::count_if(study.cells(dataset),
                                                [&](const CellKey& key) { return current(key) == nullptr; }));
}

bool DatasetResults::isComplete(const Study& study, int dataset) const {
  return countMissing(study, dataset) == 0 && tests.size() == groupsOf(study).size();
}

QStringList DatasetResults::failureSentences() const {
  std::map<std::pair<QString, QString>, int> counts;
  for (const auto& [key, failure] : failures) ++counts[{modelLabel(key.model), failure.message}];
  QStringList sentences;
  for (const auto& [cause, count] : counts)
    sentences << QString("%1 failed in %2: %3").arg(cause.first, formatCount(count, "run"), cause.second);
  return sentences;
}

std::vector<int> DatasetResults::sharedSeeds(const Study& study, int dataset, const Group& group,
                                             const Measure& measure) const {
  std::map<QString, std::vector<int>> seedsByModel;
  for (const CellKey& key : cellsOf(study, dataset, group)) {
    const CellResult* cell = current(key);
    if (cell != nullptr ? cell->scores.contains(measure) : !failures.contains(key))
      seedsByModel[key.model].push_back(key.seed);
  }
  std::vector<int> shared = study.seeds();
  for (const auto& entry : seedsByModel)
    std::erase_if(shared, [&](int seed) { return !std::ranges::binary_search(entry.second, seed); });
  return shared;
}

std::optional<Summary> DatasetResults::summary(const Study& study, const QString& model, const Group& group,
                                               const Measure& measure, const std::vector<int>& seeds) const {
  for (const bool stale : {false, true}) {
    std::vector<double> values;
    for (const int seed : seeds.empty() ? study.seeds() : seeds) {
      const auto cell = cells.find(Study::cellKey(model, group.rate, group.rank, seed));
      if (cell == cells.end() || cell->second.stale != stale || failures.contains(cell->first)) continue;
      const Scores& scores = cell->second.result->scores;
      if (const auto score = scores.find(measure); score != scores.end())
        values.push_back(score->second.value);
    }
    if (!values.empty()) return Summary{estimateMean(values), stale};
  }
  return std::nullopt;
}

std::optional<DatasetResults::MeasuredInputs> DatasetResults::boundInputs(const Study& study,
                                                                          const Group& group) const {
  const auto found = cells.find({kBoundedModel, group.rate, group.rank, study.seed});
  if (found == cells.end() || !found->second.result->boundInputs) return std::nullopt;
  const Cell& cell = found->second;
  const int trained = cell.result->resolution.rank;
  const int rank = group.rank == kAutoRank ? trained : group.rank;
  return MeasuredInputs{rescaledToRank(*cell.result->boundInputs, trained, rank), rank, cell.stale};
}

std::vector<Group> groupsOf(const Study& study) {
  std::vector<Group> groups;
  for (const int rank : study.allRanks()) {
    for (const int rate : study.allRates()) groups.push_back({rate, rank});
  }
  return groups;
}

std::vector<CellKey> cellsOf(const Study& study, int dataset, const Group& group) {
  std::vector<CellKey> keys;
  for (const QString& model : study.allModelNames(dataset)) {
    for (const int seed : study.seeds()) {
      const CellKey key = Study::cellKey(model, group.rate, group.rank, seed);
      if (findModel(model) != nullptr || study.outsideScores(dataset, key) != nullptr) keys.push_back(key);
    }
  }
  return keys;
}

std::uint64_t groupFingerprint(const Study& study, int dataset, std::uint64_t contentHash,
                               const Group& group) {
  std::uint64_t fingerprint = purpose("group");
  for (const CellKey& key : cellsOf(study, dataset, group)) {
    fingerprint = keyOf(fingerprint, study.cellRequest(dataset, contentHash, key).key());
  }
  return fingerprint;
}

}  // namespace asnmf
