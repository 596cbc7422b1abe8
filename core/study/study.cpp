#include "core/study/study.h"

#include <QJsonDocument>

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "core/base/random.h"
#include "core/base/text.h"

namespace asnmf {
namespace {

std::vector<int> sortedWith(const std::vector<int>& values, int extra) {
  std::set<int> all(values.begin(), values.end());
  all.insert(extra);
  return {all.begin(), all.end()};
}

std::uint64_t hashOf(const QByteArray& bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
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
    parseSetting(settingNamed(model, setting.key()), setting.value().toString());
  }
}

void validateOutsideName(const QString& name) {
  if (name.trimmed().isEmpty()) throw Error("An outside model needs a name.");
  for (const Model* model : allModels()) {
    if (name.compare(model->identity().name, Qt::CaseInsensitive) != 0) continue;
    throw Error(QString("\"%1\" is the name of a built-in model. Give yours another.").arg(name));
  }
}

}  // namespace

void Study::validate() const {
  requireWithin(rates, 1, 99, "A training rate, in percent,");
  requireWithin({chartRate}, 1, 99, "A training rate, in percent,");
  requireWithin(ranks, 1, std::numeric_limits<int>::max(), "A rank");
  requireWithin({chartRank}, 1, std::numeric_limits<int>::max(), "A rank");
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
  if (ranks.size() == 1) ranks = {rank};
  chartRank = rank;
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
  return {task, split, usesRate(split) ? rate : 0, static_cast<std::uint64_t>(cellSeed)};
}

CellKey Study::cellKey(const QString& model, int rate, int rank, int cellSeed) {
  const Model* builtIn = findModel(model);
  return {model, rate, builtIn != nullptr && builtIn->identity().usesRank ? rank : 0, cellSeed};
}

const OutsideScores* Study::outsideScores(int dataset, const CellKey& key) const {
  const auto found = std::ranges::find_if(outside, [&](const OutsideScores& scores) {
    return scores.name == key.model && scores.dataset == dataset &&
           scores.split == splitSpec(key.rate, key.seed);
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

std::uint64_t Study::fitFingerprint(std::uint64_t contentHash, const CellKey& key) const {
  const QByteArray chosen = QJsonDocument::fromVariant(settingsOf(key.model)).toJson(QJsonDocument::Compact);
  return keyOf(purpose("fit"), contentHash, task, split, hashOf(key.model.toUtf8()), key.rate, key.rank,
               key.seed, tune, hashOf(chosen));
}

std::uint64_t Study::cellFingerprint(int dataset, std::uint64_t contentHash, const CellKey& key) const {
  std::uint64_t fingerprint = keyOf(purpose("cell"), fitFingerprint(contentHash, key));
  for (const int k : ks) fingerprint = keyOf(fingerprint, k);
  if (const OutsideScores* scores = outsideScores(dataset, key)) {
    fingerprint = keyOf(fingerprint, hashOf(scores->path.toUtf8()), scores->topLists);
  }
  return fingerprint;
}

const SettingSpec& settingNamed(const Model& model, const QString& name) {
  QStringList known;
  for (const SettingSpec& spec : model.settingSpecs()) {
    if (spec.name == name) return spec;
    known.append(spec.name);
  }
  throw Error(QString("%1 has no setting called \"%2\". It has %3.")
                  .arg(model.identity().name, name, known.isEmpty() ? "none" : joinWithAnd(known)));
}

QString modelLabel(const QString& model) {
  const Model* builtIn = findModel(model);
  return builtIn != nullptr ? builtIn->identity().label : model;
}

QString modelColour(const Study& study, const QString& model) {
  if (const Model* builtIn = findModel(model)) return builtIn->identity().colour;
  // The rest of Okabe–Ito, then two of Paul Tol's muted colours.
  constexpr std::array kColours{"#CC79A7", "#56B4E9", "#F0E442", "#332288", "#882255"};
  QStringList names;
  for (const OutsideScores& scores : study.outside) names.append(scores.name);
  names.removeDuplicates();
  return kColours[std::max<qsizetype>(0, names.indexOf(model)) % kColours.size()];
}

}  // namespace asnmf
