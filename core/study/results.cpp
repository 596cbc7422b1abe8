#include "core/study/results.h"

#include <algorithm>
#include <set>

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/study/paired_tests.h"
#include "core/study/parts_study.h"

namespace asnmf {

namespace {

void alignCells(DatasetResults& results, const Study& study, int dataset, const std::vector<CellKey>& keys) {
  std::map<CellKey, Cell> aligned;
  for (const CellKey& key : keys) {
    if (auto result = results.store.find(study.cellRequest(dataset, results.facts, key))) {
      aligned[key] = {std::move(result)};
      continue;
    }
    auto standIn = results.cells.find(key);
    if (standIn == results.cells.end()) {
      standIn = std::ranges::find_if(results.cells, [&](const auto& entry) {
        CellKey atThisRank = entry.first;
        atThisRank.rank = key.rank;
        return atThisRank == key;
      });
    }
    if (standIn != results.cells.end()) aligned[key] = {standIn->second.result, true};
  }
  results.cells = std::move(aligned);
}

void alignTests(DatasetResults& results, const Study& study, int dataset) {
  std::map<Group, GroupTests> aligned;
  for (const Group& group : groupsOf(study)) {
    auto held = results.tests.extract(group);
    if (held && held.mapped().fingerprint == groupFingerprint(study, dataset, results.facts, group)) {
      aligned.insert(std::move(held));
    } else if (auto recalled = recallTests(study, dataset, results, group)) {
      aligned[group] = std::move(*recalled);
    }
  }
  results.tests = std::move(aligned);
}

}  // namespace

DatasetFacts DatasetFacts::of(const Dataset& dataset) {
  MatrixFacts matrix;
  if (dataset.matrix)
    matrix = {dataset.matrix, defaultLoss(*dataset.matrix), canScoreLabels(*dataset.matrix)};
  return {dataset.name,           dataset.synthetic,     dataset.contentHash,
          dataset.users.size(),   dataset.items.size(),  dataset.pairs.entries(),
          dataset.interactions(), dataset.preprocessing, dataset.warnings,
          dataset.name,           dataset.eventsHash,    matrix};
}

void DatasetResults::alignWith(const Study& study, int dataset) {
  const std::vector<CellKey> keys = study.cellsAndSweeps(dataset);
  alignCells(*this, study, dataset, keys);
  std::erase_if(failures, [&](const auto& entry) {
    return std::ranges::find(keys, entry.first) == keys.end() || current(entry.first) != nullptr ||
           entry.second.request != study.cellRequest(dataset, facts, entry.first);
  });
  alignTests(*this, study, dataset);
}

ResultStore DatasetResults::inUse(const Study& study, int dataset) const {
  std::set<const void*> shown{rankSweep(study)};
  for (const auto& entry : cells) shown.insert(store.find(entry.second.result->request).get());
  for (const auto& entry : tests) {
    for (const std::uint64_t key : entry.second.pairKeys) shown.insert(store.find<PairTests>(key).get());
  }
  for (const QString& model : study.builtInModels()) shown.insert(fitTimeOf(study, model));
  for (const CellKey& key : reportedHoldouts(study)) shown.insert(holdout(study, key));
  for (const CellKey& key : study.cells(dataset)) shown.insert(churn(study, dataset, key));
  if (study.findsParts()) {
    const PartsResults parts(study, *this);
    shown = {parts.fit.get(), parts.survey.get()};
    for (const PartsRequest& request : parts.labelRequests)
      shown.insert(store.find<ScoredLabels>(request.key()).get());
  }
  ResultStore used = store;
  used.removeIf([&](const Result& result) {
    return std::visit([&](const auto& ofKind) { return !shown.contains(&ofKind); }, result);
  });
  return used;
}

const CellResult* DatasetResults::current(const CellKey& key) const {
  const auto found = cells.find(key);
  return found == cells.end() || found->second.stale ? nullptr : found->second.result.get();
}

const Resolution* DatasetResults::resolutionOf(const FitRequest& request) const {
  const auto cell = store.find<CellResult>(request.key());
  return cell ? &cell->resolution : nullptr;
}

QString DatasetResults::labelOf(const QString& model) const {
  const Model* builtIn = nullptr;
  std::vector<Settings> fits;
  for (const auto& [key, cell] : cells) {
    if (key.model != model || !key.sweptSetting.isEmpty()) continue;
    builtIn = findModel(cell.result->request.fit.model);
    fits.push_back(cell.result->resolution.settings);
  }
  return modelLabel(model) + (builtIn != nullptr ? builtIn->qualifierOf(fits) : QString());
}

const ItemHoldout* DatasetResults::holdout(const Study& study, const CellKey& key) const {
  const std::uint64_t fit = study.fitRequest(facts, key, TrainedOn::Items).key();
  // One for another scale lacks only the certificate.
  const auto ofScale =
      store.find<ItemHoldout>(fit, [&](const ItemHoldout& any) { return any.hasScaleOf(study); });
  return (ofScale ? ofScale : store.find<ItemHoldout>(fit)).get();
}

const HoldoutFailure* DatasetResults::holdoutFailure(const Study& study, const CellKey& key) const {
  return store.find<HoldoutFailure>(study.fitRequest(facts, key, TrainedOn::Items).key()).get();
}

const Churn* DatasetResults::churn(const Study& study, int dataset, const CellKey& key) const {
  const OutsideScores* outside = study.outsideScores(dataset, key);
  const auto fits = [&](const Churn& measured) {
    return measured.filesKey == (outside != nullptr ? outside->filesKey() : 0) &&
           std::ranges::all_of(study.ks, [&](int k) { return std::ranges::count(measured.ks, k) > 0; });
  };
  return store.find<Churn>(study.fitRequest(facts, key).key(), fits).get();
}

const RankSweep* DatasetResults::rankSweep(const Study& study) const {
  return store.find<RankSweep>(sweepRequest(study, facts).key()).get();
}

const FitTime* DatasetResults::fitTimeOf(const Study& study, const QString& model) const {
  return store.find<FitTime>(study.fitRequest(facts, study.shownCell(model)).key()).get();
}

bool DatasetResults::lacksFitTimes(const Study& study) const {
  return study.timesFits && std::ranges::any_of(study.builtInModels(), [&](const QString& model) {
           return fitTimeOf(study, model) == nullptr && !failures.contains(study.shownCell(model));
         });
}

bool DatasetResults::lacksNewerMetrics() const {
  return std::ranges::any_of(
      cells, [](const auto& entry) { return !entry.second.stale && !entry.second.result->hasEveryMetric(); });
}

int DatasetResults::countMissing(const Study& study, int dataset) const {
  return static_cast<int>(std::ranges::count_if(study.cellsAndSweeps(dataset),
                                                [&](const CellKey& key) { return current(key) == nullptr; }));
}

bool DatasetResults::isComplete(const Study& study, int dataset) const {
  if (study.findsParts()) return PartsResults(study, *this).isComplete();
  return countMissing(study, dataset) == 0 && tests.size() == groupsOf(study).size() && !lacksFitTimes(study);
}

QStringList DatasetResults::failureSentences() const {
  std::map<QString, std::vector<CellKey>> byCause;
  std::map<QString, QString> firstMessages;
  for (const auto& [key, failure] : failures) {
    const QString& first = firstMessages.emplace(key.model, failure.message).first->second;
    byCause[failure.request.fit.command.key != 0 ? first : failure.message].push_back(key);
  }
  QStringList sentences;
  for (const auto& [cause, keys] : byCause) {
    QStringList models;
    for (const CellKey& key : keys) models << modelLabel(key.model);
    models.removeDuplicates();
    const int rate = keys.front().rate;
    const bool isOfOneRate =
        std::ranges::all_of(keys, [&](const CellKey& key) { return key.rate == rate; }) &&
        std::ranges::any_of(cells, [&](const auto& cell) { return cell.first.rate != rate; });
    sentences << QString("%1 failed in %2%3: %4")
                     .arg(joinWithAnd(models), formatCount(std::ssize(keys), "run"),
                          isOfOneRate ? QString(" at %1% training").arg(rate) : QString(), cause);
  }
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
  std::vector<CellKey> keys;
  for (const int seed : seeds.empty() ? study.seeds() : seeds)
    keys.push_back(study.cellKey(model, group.rate, group.rank, seed));
  return summaryOver(keys, measure);
}

std::optional<Summary> DatasetResults::summaryOver(const std::vector<CellKey>& keys, const Measure& measure,
                                                   std::optional<Subset> subset) const {
  for (const bool stale : {false, true}) {
    std::vector<SubsetScore> parts;
    SplitKind split = {};
    for (const CellKey& key : keys) {
      const auto cell = cells.find(key);
      if (cell == cells.end() || cell->second.stale != stale || failures.contains(key)) continue;
      const auto score = cell->second.result->scores.find(measure);
      if (score == cell->second.result->scores.end()) continue;
      const SubsetScore part = score->second.of(subset);
      if (!subset || part.usersScored > 0) parts.push_back(part);
      split = cell->second.result->request.fit.split;
    }
    if (!parts.empty())
      return Summary{estimateOverRepeats(parts, hasOneTestPart(split)), stale,
                     infoOf(measure.metric).ofList != nullptr};
  }
  return std::nullopt;
}

std::optional<DatasetResults::MeasuredInputs> DatasetResults::boundInputs(const Study& study,
                                                                          const Group& group) const {
  const auto found = cells.find({study.boundedModel(), group.rate, group.rank, study.seed});
  if (found == cells.end() || !found->second.result->boundInputs) return std::nullopt;
  const Cell& cell = found->second;
  const int trained = cell.result->resolution.rank;
  const int rank = group.rank == kAutoRank ? trained : group.rank;
  return MeasuredInputs{rescaledToRank(*cell.result->boundInputs, trained, rank), rank, cell.stale};
}

std::vector<Group> groupsOf(const Study& study) {
  if (study.findsParts()) return {};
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
      const CellKey key = study.cellKey(model, group.rate, group.rank, seed);
      if (study.modelOf(model) != nullptr || study.outsideScores(dataset, key) != nullptr)
        keys.push_back(key);
    }
  }
  return keys;
}

std::uint64_t groupFingerprint(const Study& study, int dataset, DataHashes hashes, const Group& group) {
  std::uint64_t fingerprint = purpose("group");
  for (const CellKey& key : cellsOf(study, dataset, group)) {
    fingerprint =
        keyOf(fingerprint, keyOfText(key.model.toStdString()), study.cellRequest(dataset, hashes, key).key());
  }
  return fingerprint;
}

}  // namespace asnmf
