#include "core/study/study.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "core/base/text.h"
#include "core/study/names.h"

namespace asnmf {
namespace {

std::vector<int> sortedWith(const std::vector<int>& values, int extra) {
  std::set<int> all(values.begin(), values.end());
  all.insert(extra);
  return {all.begin(), all.end()};
}

void requireWithin(const std::vector<int>& values, int lowest, int highest, const QString& what) {
  if (values.empty()) throw Error(QString("%1 is needed, and none was given.").arg(what));
  for (const int value : values) {
    if (value >= lowest && value <= highest) continue;
    throw Error(QString("%1 must be from %2 to %3, not %4.")
                    .arg(what, formatCount(lowest), formatCount(highest), formatCount(value)));
  }
}

void validateSettings(const Model& model, const Settings& chosen) {
  for (auto setting = chosen.begin(); setting != chosen.end(); ++setting) {
    parseSetting(model.settingNamed(setting.key()), setting.value().toString());
  }
}

void validateRange(const QString& name, Range range) {
  if (!(range.low <= range.high))
    throw Error(QString("The range of %1 must run from low to high.").arg(name));
  const SettingSpec spec = name == kRankRange
                               ? SettingSpec{name, {}, {}, SettingSpec::Kind::Integer, 1, 100'000}
                               : modelNamed(name.section('.', 0, 0)).settingNamed(name.section('.', 1));
  if (spec.kind == SettingSpec::Kind::Choice)
    throw Error(
        QString("%1 is no number, so it has no range. Fix it to leave it out of the search.").arg(name));
  for (const double end : {range.low, range.high}) parseSetting(spec, formatExact(end));
}

void validateTuning(const Tuning& tuning, Task task) {
  requireWithin({tuning.budget}, 1, kLargestTuningBudget, "The tuning budget");
  for (const auto& [name, range] : tuning.ranges) validateRange(name, range);
  if (!tuning.target) return;
  const auto [protocol, metric, k] = *tuning.target;
  if (protocol == Protocol::FullShared)
    throw Error("A validation part has no shared tenth. Tune for the full protocol.");
  if ((protocol == Protocol::Ratings) != (task == Task::Ratings) ||
      std::ranges::count(metricsOf(protocol), metric) == 0) {
    throw Error(QString("The %1 task has no %2 under the %3 protocol to tune for.")
                    .arg(nameOf(task), nameOf(metric), nameOf(protocol)));
  }
  if (task == Task::Ranking) requireWithin({k}, 1, 1'000'000, "The K to tune for");
  if (task == Task::Ratings && k != 0) throw Error(QString("%1 has no K.").arg(labelOf(metric)));
}

void validateOutsideName(const QString& name) {
  if (name.trimmed().isEmpty()) throw Error("An outside model needs a name.");
  for (const Model* model : allModels()) {
    if (name != model->identity().name) continue;
    throw Error(QString("\"%1\" is the name of a built-in model. Give yours another.").arg(name));
  }
}

}  // namespace

void Study::validate() const {
  requireWithin(rates, 1, 99, "A training rate, in percent,");
  requireWithin({chartRate}, 1, 99, "A training rate, in percent,");
  if (allRanks() != std::vector{kAutoRank} || ranks.empty()) {
    if (allRanks().front() == kAutoRank)
      throw Error("The rank is either chosen automatically or given, not both.");
    requireWithin(ranks, 1, std::numeric_limits<int>::max(), "A rank");
    requireWithin({chartRank}, 1, std::numeric_limits<int>::max(), "A rank");
  }
  validateTuning(tuning, task);
  requireWithin(ks, 1, 1'000'000, "K");
  requireWithin({repeats}, 1, kMostRepeats, "The number of repeats");
  requireWithin({seed}, 0, kLargestSeed, "The seed");
  for (const QString& model : models) modelNamed(model);
  for (const auto& [model, chosen] : settings) validateSettings(modelNamed(model), chosen);
  for (const OutsideScores& scores : outside) {
    validateOutsideName(scores.name);
    requireWithin({scores.dataset}, 0, static_cast<int>(data.size()) - 1, "An outside model's dataset");
  }
}

std::vector<int> Study::allRates() const {
  return usesRate(split) ? sortedWith(rates, chartRate) : std::vector{0};
}

std::vector<int> Study::allRanks() const {
  return sortedWith(ranks, chartRank);
}

std::vector<int> Study::seeds() const {
  std::vector<int> result(repeats);
  std::iota(result.begin(), result.end(), seed);
  return result;
}

void Study::showRank(int rank) {
  if (ranks.size() == 1 || rank == kAutoRank) ranks = {rank};
  chartRank = rank;
}

void Study::changeTask(Task other) {
  if (std::exchange(task, other) == other) return;
  tuning.target.reset();
  std::erase_if(tuning.ranges, [](const auto& range) { return range.first != kRankRange; });
  for (auto& [name, chosen] : settings) {
    const Model& model = modelNamed(name);
    if (model.identity().onlyFor) continue;
    // A weight or ridge that suits one task does not suit the other.
    for (const SettingSpec& spec : model.settingSpecs()) {
      if (spec.kind == SettingSpec::Kind::Real || !spec.appliesTo(task)) chosen.remove(spec.name);
    }
  }
}

QStringList Study::builtInModels() const {
  QStringList names;
  for (const Model* model : allModels()) {
    const Model::Identity& identity = model->identity();
    if (models.contains(identity.name) && model->serves(task)) {
      names.append(identity.name);
    }
  }
  return names;
}

QStringList Study::allModelNames(int dataset) const {
  QStringList names = builtInModels();
  for (const OutsideScores& scores : outside) {
    const bool applies = scores.dataset == dataset && scores.split.task == task && scores.split.kind == split;
    if (applies && !names.contains(scores.name)) names.append(scores.name);
  }
  return names;
}

Settings Study::settingsOf(const QString& model) const {
  const auto found = settings.find(model);
  return found == settings.end() ? Settings() : found->second;
}

SplitSpec Study::splitSpec(int rate, int cellSeed) const {
  return {task, split, usesRate(split) ? rate : 0, static_cast<std::uint64_t>(cellSeed), coldItems};
}

CellKey Study::cellKey(const QString& model, int rate, int rank, int cellSeed) {
  const Model* builtIn = findModel(model);
  return {model, rate, builtIn != nullptr && builtIn->identity().usesRank ? rank : 0, cellSeed};
}

const OutsideScores* Study::outsideScores(int dataset, const CellKey& key) const {
  const auto found = std::ranges::find_if(outside, [&](const OutsideScores& scores) {
    return scores.name == key.model && scores.dataset == dataset &&
           scores.split.cutsLike(splitSpec(key.rate, key.seed));
  });
  return found == outside.end() ? nullptr : &*found;
}

std::vector<CellKey> Study::cells(int dataset) const {
  std::vector<CellKey> keys;
  std::set<CellKey> listed;
  const QStringList names = allModelNames(dataset);
  for (const int rank : allRanks()) {
    for (const int rate : allRates()) {
      for (const QString& model : names) {
        for (const int cellSeed : seeds()) {
          const CellKey key = cellKey(model, rate, rank, cellSeed);
          const bool exists = findModel(model) != nullptr || outsideScores(dataset, key) != nullptr;
          if (exists && listed.insert(key).second) keys.push_back(key);
        }
      }
    }
  }
  return keys;
}

FitRequest Study::fitRequest(std::uint64_t contentHash, const CellKey& key, TrainedOn part) const {
  FitRequest request{{key.model, key.rank, key.seed, settingsOf(key.model)},
                     contentHash,
                     task,
                     part,
                     part == TrainedOn::Split ? split : SplitKind::Random,
                     part == TrainedOn::AllData ? 0 : key.rate,
                     coldItems};
  const Model* model = findModel(key.model);
  request.tune = tune && model != nullptr && !model->settingSpecs().empty();
  if (!request.tune && key.rank != kAutoRank) return request;
  request.tuning = tuning;
  std::erase_if(request.tuning.ranges, [&](const auto& range) {
    return range.first == kRankRange ? key.rank != kAutoRank
                                     : !request.tune || !range.first.startsWith(key.model + '.');
  });
  return request;
}

CellRequest Study::cellRequest(int dataset, std::uint64_t contentHash, const CellKey& key) const {
  const OutsideScores* scores = outsideScores(dataset, key);
  return {fitRequest(contentHash, key), ks, scores != nullptr ? scores->fileHash : 0,
          scores != nullptr && scores->topLists};
}

QString modelLabel(const QString& model) {
  const Model* builtIn = findModel(model);
  return builtIn != nullptr ? builtIn->identity().label : model;
}

QString modelColour(const Study& study, const QString& model) {
  if (const Model* builtIn = findModel(model)) return builtIn->identity().colour;
  // What the built-in models leave of the palettes of Okabe and Ito, and of Paul Tol.
  constexpr std::array kColours{"#CC79A7", "#F0E442", "#117733", "#44AA99", "#AA4499", "#999933"};
  QStringList names;
  for (const OutsideScores& scores : study.outside) names.append(scores.name);
  names.removeDuplicates();
  return kColours[std::max<qsizetype>(0, names.indexOf(model)) % kColours.size()];
}

}  // namespace asnmf
