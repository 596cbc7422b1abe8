#include "core/study/study.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "core/base/files.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/study/names.h"

namespace asnmf {
namespace {

std::vector<int> sortedWith(const std::vector<int>& values, int extra) {
  std::set<int> all(values.begin(), values.end());
  all.insert(extra);
  return {all.begin(), all.end()};
}

QString originalName(const Study& study, const QString& name) {
  const auto variant = std::ranges::find(study.variants, name, &Variant::name);
  return variant == study.variants.end() ? name : variant->model;
}

// The length of the lists that a command is asked for. Full-shared and churn pass over some of a list's
// items.
int commandListLength(const Study& study) {
  int longest = std::max(50, study.tuning.measureFor(study.task).k);
  for (const int k : study.ks) longest = std::max(longest, k);
  return 2 * longest;
}

// With those of the model's settings under another model's name.
std::map<QString, Range> renamedRanges(const std::map<QString, Range>& ranges, const QString& model,
                                       const QString& newName) {
  std::map<QString, Range> renamed;
  for (const auto& [name, range] : ranges)
    renamed[name.section('.', 0, -2) == model ? newName + name.mid(model.size()) : name] = range;
  return renamed;
}

}  // namespace

QString refitPathOf(const QString& path, Refit refit) {
  static const QRegularExpression suffix(R"((\.[A-Za-z]\w*)?(\.gz)?$)");
  return QString(path).insert(suffix.match(path).capturedStart(),
                              refit == Refit::Reduced ? "-refit" : "-reseed");
}

QStringList OutsideScores::paths() const {
  QStringList all{path};
  for (const auto& entry : refitHashes) all << refitPath(entry.first);
  return all;
}

std::uint64_t OutsideScores::filesKey() const {
  std::uint64_t key = keyOf(purpose("score files"), fileHash, topLists);
  for (const auto& [refit, hash] : refitHashes) key = keyOf(key, refit, hash);
  return key;
}

void OutsideScores::rehash() {
  fileHash = hashOfFile(path, fileHash);
  for (const Refit refit : kRefits) {
    if (const std::uint64_t hash = hashOfFile(refitPath(refit)); hash != 0) refitHashes[refit] = hash;
  }
  for (const QString& input : paths()) protectInput(input);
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
  // A weight or ridge that suits one task does not suit the other.
  const auto isOutdated = [&](const QString& name, const QString& setting) {
    const Model& model = requireModel(name);
    const SettingSpec& spec = specOrRank(model, setting);
    return model.identity().tasks.size() > 1 &&
           (spec.kind == SettingSpec::Kind::Real || !spec.appliesTo(task));
  };
  // A variant's name stands for its settings, and would be a wrong label without them.
  for (const Variant& variant : std::vector(variants)) {
    if (std::ranges::any_of(settingsOf(variant.name).keys(),
                            [&](const QString& setting) { return isOutdated(variant.name, setting); }))
      removeVariant(variant.name);
  }
  for (auto& [name, chosen] : settings) {
    for (const QString& setting : chosen.keys()) {
      if (isOutdated(name, setting)) chosen.remove(setting);
    }
  }
  std::erase_if(sweeps, [&](const Sweep& sweep) { return isOutdated(sweep.model, sweep.setting); });
}

bool Study::computes(const Measure& measure) const {
  if (std::ranges::count(infoOf(measure.metric).protocols, measure.protocol) == 0) return false;
  if (!infoOf(task).ranksItems)
    return infoOf(task).nearest(measure.protocol) == measure.protocol && measure.k == 0;
  if (onlyProtocol && (measure.protocol == Protocol::Sampled) != (onlyProtocol == Protocol::Sampled))
    return false;
  return std::ranges::count(ks, measure.k) > 0 &&
         (measure.protocol != Protocol::FullShared || sharesTest(split));
}

bool Study::sizesValidation() const {
  const auto lacksFile = [](const DataSource& source) { return source.validationPath.isEmpty(); };
  return usesRate(split) || (split == SplitKind::Given && std::ranges::any_of(data, lacksFile));
}

const Command* Study::commandOf(const QString& name) const {
  const auto command = std::ranges::find(commands, originalName(*this, name), &Command::name);
  return command == commands.end() ? nullptr : &*command;
}

bool Study::mayRun(const QString& name) const {
  const Command* command = commandOf(name);
  return command == nullptr || command->isAllowed();
}

bool Study::leavesUntuned(const QString& name) const {
  const auto isOwn = [&](const auto& range) { return range.first.section('.', 0, -2) == name; };
  return tune && std::ranges::count(commands, name, &Command::name) > 0 &&
         std::ranges::none_of(tuning.ranges, isOwn);
}

void Study::setCommand(const Command& command) {
  const auto old = std::ranges::find(commands, command.name, &Command::name);
  (old == commands.end() ? commands.emplace_back() : *old) = command;
  const auto isGone = [&](const QString& model, const QString& setting) {
    return originalName(*this, model) == command.name && setting != kRankSetting &&
           !command.settings.contains(setting);
  };
  for (auto& [model, chosen] : settings) {
    for (const QString& setting : chosen.keys()) {
      if (isGone(model, setting)) chosen.remove(setting);
    }
  }
  std::erase_if(sweeps, [&](const Sweep& sweep) { return isGone(sweep.model, sweep.setting); });
  std::erase_if(tuning.ranges, [&](const auto& range) {
    return isGone(range.first.section('.', 0, -2), range.first.section('.', -1));
  });
}

void Study::declareSetting(const QString& name, const QString& setting) {
  for (Command& command : commands) {
    if (command.name == originalName(*this, name)) command.declare(setting);
  }
}

std::vector<const Model*> Study::knownModels() const {
  std::vector<const Model*> known = allModels();
  for (const Command& command : commands) known.push_back(modelOf(command.name));
  return known;
}

const Model& Study::originalModel(const QString& name) const {
  return originalName(*this, name) == name ? requireModel(name) : modelNamed(name);
}

const Model* Study::modelOf(const QString& name) const {
  const Command* command = commandOf(name);
  return command != nullptr ? &command->model(commandListLength(*this))
                            : findModel(originalName(*this, name));
}

const Model& Study::requireModel(const QString& name) const {
  const Model* model = modelOf(name);
  return model != nullptr ? *model : modelNamed(name);
}

QString Study::boundedModel() const {
  for (const Model* model : allModels()) {
    if (model->identity().hasBounds && model->serves(task)) return model->identity().name;
  }
  return {};
}

void Study::renameVariant(const QString& name, const QString& newName) {
  for (Variant& variant : variants) {
    if (variant.name == name) variant.name = newName;
    if (variant.model == name) variant.model = newName;
  }
  for (Command& command : commands) {
    if (command.name == name) command.name = newName;
  }
  tuning.ranges = renamedRanges(tuning.ranges, name, newName);
  for (Sweep& sweep : sweeps) {
    if (sweep.model == name) sweep.model = newName;
  }
  if (auto chosen = settings.extract(name)) settings[newName] = chosen.mapped();
}

void Study::removeVariant(const QString& name) {
  for (const Variant& variant : std::vector(variants)) {
    if (variant.model == name) removeVariant(variant.name);
  }
  std::erase_if(commands, [&](const Command& command) { return command.name == name; });
  std::erase_if(tuning.ranges, [&](const auto& range) { return range.first.section('.', 0, -2) == name; });
  std::erase_if(variants, [&](const Variant& variant) { return variant.name == name; });
  std::erase_if(sweeps, [&](const Sweep& sweep) { return sweep.model == name; });
  settings.erase(name);
}

void Study::setSweep(const Sweep& sweep) {
  std::erase_if(sweeps,
                [&](const Sweep& old) { return old.model == sweep.model && old.setting == sweep.setting; });
  if (!sweep.values.isEmpty()) sweeps.push_back(sweep);
}

std::vector<Sweep> Study::allSweeps() const {
  std::vector<Sweep> all;
  for (const QString& model : builtInModels()) {
    bool sweepsRank = false;
    for (const Sweep& sweep : sweeps) {
      if (sweep.model != model) continue;
      all.push_back(sweep);
      sweepsRank = sweepsRank || sweep.setting == kRankSetting;
    }
    QVariantList ranksRun;
    for (const int rank : allRanks()) {
      if (cellKey(model, 0, rank, 0).rank == rank) ranksRun.append(static_cast<double>(rank));
    }
    if (!sweepsRank && ranksRun.size() > 1) all.push_back({model, kRankSetting, ranksRun});
  }
  return all;
}

CellKey Study::sweptKey(const Sweep& sweep, const QVariant& value, int cellSeed) const {
  if (sweep.setting == kRankSetting) return {sweep.model, shownRate(), value.toInt(), cellSeed};
  CellKey key = cellKey(sweep.model, shownRate(), chartRank, cellSeed);
  key.sweptSetting = sweep.setting;
  key.sweptValue = settingText(value);
  return key;
}

QString Study::whyUnsuited(const Model& model) const {
  if (!model.serves(task)) return model.identity().label + ' ' + infoOf(task).unserved;
  return model.unmetNeed(infoOf(split).usesTimes, seen);
}

void Study::requireSuited(const Model& model) const {
  if (!suits(model)) throw Error(whyUnsuited(model));
}

QStringList Study::builtInModels() const {
  QStringList names;
  for (const Model* model : knownModels()) {
    if (!suits(*model)) continue;
    const QString& name = model->identity().name;
    if (models.contains(name) || model->identity().isCommand) names.append(name);
    for (const Variant& variant : variants) {
      if (variant.model == name) names.append(variant.name);
    }
  }
  return names;
}

QStringList Study::allModelNames(int dataset) const {
  QStringList names = builtInModels();
  for (const OutsideScores& scores : outside) {
    const bool applies = scores.dataset == dataset && scores.split.task == task;
    if (applies && !names.contains(scores.name)) names.append(scores.name);
  }
  return names;
}

Settings Study::settingsOf(const QString& model) const {
  const auto found = settings.find(model);
  return found == settings.end() ? Settings() : found->second;
}

SplitSpec Study::splitSpec(int rate, int cellSeed) const {
  return {task,      split,        usesRate(split) ? rate : 0, static_cast<std::uint64_t>(cellSeed),
          coldItems, seenInSplit()};
}

CellKey Study::cellKey(const QString& model, int rate, int rank, int cellSeed) const {
  const auto variant = std::ranges::find(variants, model, &Variant::name);
  if (variant != variants.end() && variant->rank > 0) return {model, rate, variant->rank, cellSeed};
  const Model* builtIn = modelOf(model);
  return {model, rate, builtIn != nullptr && builtIn->identity().usesRank ? rank : 0, cellSeed};
}

const OutsideScores* Study::outsideScores(int dataset, const CellKey& key) const {
  const OutsideScores* ofOtherKind = nullptr;
  bool hasOwnKind = false;
  for (const OutsideScores& scores : outside) {
    if (scores.name != key.model || scores.dataset != dataset || scores.split.task != task) continue;
    if (scores.split.cutsLike(splitSpec(key.rate, key.seed))) return &scores;
    hasOwnKind = hasOwnKind || (scores.split.kind == split && scores.split.seen == seenInSplit());
    if (ofOtherKind == nullptr) ofOtherKind = &scores;
  }
  // Such a model keeps one cell, whose failure says which split its scores are for.
  return !hasOwnKind && key.rate == shownRate() && key.seed == seed ? ofOtherKind : nullptr;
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
          const bool exists = modelOf(model) != nullptr || outsideScores(dataset, key) != nullptr;
          if (exists && listed.insert(key).second) keys.push_back(key);
        }
      }
    }
  }
  return keys;
}

std::vector<CellKey> Study::cellsAndSweeps(int dataset) const {
  std::vector<CellKey> keys = cells(dataset);
  std::set<CellKey> listed(keys.begin(), keys.end());
  for (const Sweep& sweep : allSweeps()) {
    for (const QVariant& value : sweep.values) {
      for (const int cellSeed : seeds()) {
        if (const CellKey key = sweptKey(sweep, value, cellSeed); listed.insert(key).second)
          keys.push_back(key);
      }
    }
  }
  return keys;
}

FitRequest Study::fitRequest(DataHashes hashes, const CellKey& key, TrainedOn part) const {
  FitRequest request{{key.model, key.rank, key.seed, settingsOf(key.model)},
                     hashes.content,
                     task,
                     part,
                     part == TrainedOn::Items ? SplitKind::Random : split,
                     part == TrainedOn::AllData ? 0 : key.rate,
                     coldItems};
  if (part == TrainedOn::AllData || infoOf(request.split).usesTimes) request.seen = seen;
  if (infoOf(request.split).usesTimes) request.eventsHash = hashes.events;
  const Model* model = modelOf(key.model);
  if (model == nullptr) return request;
  request.model = model->identity().name;
  if (!key.sweptSetting.isEmpty())
    request.settings[key.sweptSetting] = parseSetting(model->settingNamed(key.sweptSetting), key.sweptValue);
  if (model->settingSpecs().empty() && !model->identity().usesRank) return request;
  if (part == TrainedOn::Split && sizesValidation()) request.validationPercent = validationPercent;
  Tuning own = tuning;
  std::erase_if(own.ranges, [&](const auto& range) {
    return range.first == kRankRange ? key.rank != kAutoRank
                                     : !tune || range.first.section('.', 0, -2) != request.model;
  });
  request.tune = tune;
  if (const Command* command = commandOf(key.model)) {
    request.model = kCommandModel;
    request.command = {keyOf(command->key(), commandListLength(*this)), model};
    // Only a range gives a search anything to try.
    request.tune = own.ranges.size() > own.ranges.count(kRankRange);
    own.ranges = renamedRanges(own.ranges, command->name, kCommandModel);
  }
  if (request.tune || key.rank == kAutoRank) request.tuning = own;
  return request;
}

CellRequest Study::cellRequest(int dataset, DataHashes hashes, const CellKey& key) const {
  const OutsideScores* scores = outsideScores(dataset, key);
  return {fitRequest(hashes, key), ks, scores != nullptr ? scores->fileHash : 0,
          scores != nullptr && scores->topLists, infoOf(task).ranksItems ? onlyProtocol : std::nullopt};
}

QString modelLabel(const QString& model) {
  const Model* builtIn = findModel(model);
  if (builtIn != nullptr) return builtIn->identity().label;
  const auto isNamesake = [&](const Model* other) { return other->identity().label == model; };
  return std::ranges::any_of(allModels(), isNamesake) ? model + " (outside)" : model;
}

const SettingSpec& rankSpec() {
  static const SettingSpec rank{kRankSetting, "Rank", "The number of factors.", SettingSpec::Kind::Integer, 1,
                                100'000};
  return rank;
}

const SettingSpec& specOrRank(const Model& model, QAnyStringView setting) {
  if (setting != kRankSetting) return model.settingNamed(setting);
  if (!model.identity().usesRank) throw Error(QString("%1 has no rank.").arg(model.identity().label));
  return rankSpec();
}

}  // namespace asnmf
