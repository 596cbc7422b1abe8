#include "core/study/borrowing.h"

#include <algorithm>

#include "core/base/version.h"

namespace asnmf {
namespace {

// Of two results of one request, the deeper holds all that the other does.
int depthOf(const Result& result) {
  if (const auto* cell = std::get_if<CellResult>(&result)) return cell->hasUserScores() ? 1 : 0;
  if (const auto* holdout = std::get_if<ItemHoldout>(&result)) return holdout->replacements ? 1 : 0;
  if (const auto* survey = std::get_if<PartsSurvey>(&result)) return survey->isComplete ? 1 : 0;
  const auto* sweep = std::get_if<RankSweep>(&result);
  return sweep != nullptr ? static_cast<int>(sweep->ranks.size()) : 0;
}

QStringList optionsBetween(const CellRequest& first, const CellRequest& second) {
  const FitRequest& a = first.fit;
  const FitRequest& b = second.fit;
  const std::pair<bool, const char*> options[]{
      {a.tune != b.tune, "--tune"},
      {a.tune == b.tune && a.tuning != b.tuning, "the options of tuning"},
      {a.contentHash != b.contentHash || (a.split == b.split && a.eventsHash != b.eventsHash),
       "the data or their import options"},
      {a.task != b.task, "--task"},
      {a.split != b.split, "--split"},
      {a.command != b.command, "--command or its script"},
      {a.rate != b.rate, "--rates"},
      {a.rank != b.rank, "--rank"},
      {a.seed != b.seed, "--seed or --repeats"},
      {a.settings != b.settings, "--set, --variant or --sweep"},
      {a.validationPercent != b.validationPercent, "--validation"},
      {a.coldItems != b.coldItems, "--cold-items"},
      {a.seen != b.seen, "--seen"},
      {first.ks != second.ks, "--k"},
      {first.onlyProtocol != second.onlyProtocol, "--protocols"},
      {first.fileHash != second.fileHash || first.topLists != second.topLists, "the score files"}};
  QStringList differing;
  for (const auto& [differs, option] : options) {
    if (differs) differing << option;
  }
  return differing;
}

}  // namespace

void Borrowing::offer(const ResultPtr& result) {
  // Times are to be of this machine.
  if (std::holds_alternative<FitTime>(*result)) return;
  const ResultStore::Key key = ResultStore::keyOfResult(*result);
  for (const ResultPtr& held : {own_.at(key), offered_.at(key)}) {
    if (held && depthOf(*held) >= depthOf(*result)) return;
  }
  // A fit that the document has is repeated with its settings, and any other gets today's defaults.
  QString wanted = programVersion();
  if (const auto cell = own_.find<CellResult>(key.first)) wanted = cell->resolution.version;
  if (const ResultPtr own = own_.at(key)) wanted = resolvedBy(*own);
  const auto* cell = std::get_if<CellResult>(result.get());
  if (cell != nullptr && cell->origin.version != programVersion()) return;
  if (resolvedBy(*result) == wanted || std::holds_alternative<PairTests>(*result)) offered_.put(result);
}

int Borrowing::take() {
  Document withAll = document_;
  withAll.addResults(offered_);
  const ResultStore wanted = withAll.resultsInUse();
  offered_.removeIf([&](const Result& result) { return !wanted.at(ResultStore::keyOfResult(result)); });
  document_.addResults(offered_);
  return static_cast<int>(offered_.all().size() - offered_.all<PairTests>().size());
}

QStringList optionsThatDiffer(const CellResult& unused, const Document& document) {
  std::optional<QStringList> fewest;
  for (int index = 0; index < std::ssize(document.results); ++index) {
    for (const CellKey& key : document.study.cellsAndSweeps(index)) {
      const CellRequest asked = document.study.cellRequest(index, document.results[index].facts, key);
      if (asked.fit.model != unused.request.fit.model) continue;
      const QStringList options = optionsBetween(asked, unused.request);
      if (!fewest || options.size() < fewest->size()) fewest = options;
    }
  }
  if (!fewest && unused.request.fit.command.key != 0) return {"--command"};
  if (!fewest) return {findModel(unused.request.fit.model) != nullptr ? "--models" : "--outside"};
  return fewest->isEmpty() ? QStringList{"the settings of a saved study"} : *fewest;
}

bool holdsAllOf(const ResultStore& later, const ResultStore& earlier) {
  return std::ranges::all_of(earlier.all(), [&](const ResultPtr& result) {
    const ResultPtr held = later.at(ResultStore::keyOfResult(*result));
    if (!held || resolvedBy(*held) != resolvedBy(*result)) return false;
    const auto* cell = std::get_if<CellResult>(result.get());
    if (cell == nullptr) return depthOf(*held) >= depthOf(*result);
    const auto isSame = [](const auto& a, const auto& b) {
      return a.first == b.first && a.second.value == b.second.value;
    };
    return std::ranges::equal(cell->scores, std::get<CellResult>(*held).scores, isSame);
  });
}

}  // namespace asnmf
