#include "core/study/document.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

#include "core/base/file_stem.h"
#include "core/base/text.h"

namespace asnmf {

void Document::validate() const {
  study.validate();
  if (view.dataset < 0 || view.dataset >= std::ssize(study.data)) throw Error("It has no dataset to show.");
  if (view.table.decimals < 1 || view.table.decimals > kMostDecimals)
    throw Error(QString("A table has 1 to %1 decimals.").arg(kMostDecimals));
  static const QRegularExpression colour(QRegularExpression::anchoredPattern("#[0-9A-Fa-f]{6}"));
  for (const QString& chosen : view.colours) {
    if (!colour.match(chosen).hasMatch())
      throw Error(QString("\"%1\" is no colour of the form #RRGGBB.").arg(chosen));
  }
  if (!(view.whatIf.delta > 0 && view.whatIf.delta < 1)) throw Error("δ must be above 0 and below 1.");
  for (const std::optional<double> norm : {view.whatIf.normX, view.whatIf.normU}) {
    if (norm && !(*norm > 0 && *norm <= 1e30)) throw Error("R and ‖U‖ must be above 0 and at most 1e30.");
  }
}

void Document::requireNoFailure() const {
  QStringList sentences;
  for (const DatasetResults& entry : results) {
    for (const QString& sentence : entry.failureSentences())
      sentences << (results.size() > 1 ? entry.facts.name + ": " + sentence : sentence);
  }
  if (sentences.isEmpty()) return;
  // What a command printed takes lines of its own.
  const char between = sentences.filter("\n").isEmpty() ? ' ' : '\n';
  throw Error(sentences.join(between) + between + "The other results are written.");
}

QString Document::mixedOrigins() const {
  std::map<QString, int> counts;
  for (const DatasetResults& entry : results) {
    for (const auto& [key, cell] : entry.cells) {
      const auto& [version, instructionSet] = cell.result->origin;
      if (!cell.stale)
        ++counts["asnmf " + version + (instructionSet.isEmpty() ? QString() : " with " + instructionSet)];
    }
  }
  if (counts.size() < 2) return {};
  QStringList parts;
  for (const auto& [origin, count] : counts) parts << formatCount(count) + " from " + origin;
  return QString("The results are mixed: %1. They may differ by rounding from those of one machine.")
      .arg(joinWithAnd(parts));
}

void Document::removeDataset(int dataset) {
  const ResultStore all = store();
  study.data.erase(study.data.begin() + dataset);
  results.erase(results.begin() + dataset);
  for (DatasetResults& remaining : results) remaining.store.merge(all);
  std::erase_if(study.outside, [&](const OutsideScores& scores) { return scores.dataset == dataset; });
  for (OutsideScores& scores : study.outside) scores.dataset -= scores.dataset > dataset ? 1 : 0;
  // Outside scores keep their fingerprints, which do not depend on the dataset's position.
  view.dataset = std::max(0, dataset - 1);
}

QStringList Document::shownModels(int dataset) const {
  const QStringList own = study.allModelNames(dataset);
  QStringList models = shownModels();
  models.removeIf([&](const QString& model) { return !own.contains(model); });
  return models;
}

QStringList Document::shownModels() const {
  QStringList all;
  for (int dataset = 0; dataset < std::ssize(study.data); ++dataset) all += study.allModelNames(dataset);
  QStringList models = view.order + all;
  models.removeDuplicates();
  models.removeIf([&](const QString& model) { return !all.contains(model); });
  return models;
}

QString Document::focus() const {
  return shownModels().contains(view.focus) ? view.focus : onlyOwnModel();
}

QString Document::onlyOwnModel() const {
  QStringList models = shownModels();
  models.removeIf([&](const QString& model) {
    return study.modelOf(model) != nullptr && std::ranges::count(study.commands, model, &Command::name) == 0;
  });
  return models.size() == 1 ? models.front() : QString();
}

QString Document::colourOf(const QString& model) const {
  if (view.colours.contains(model)) return view.colours[model];
  if (const Model* builtIn = findModel(model)) return builtIn->identity().colour;
  // What the built-in models leave of the palettes of Okabe and Ito and of Paul Tol, and three more. All show
  // on a dark page. Variants take them from the other end, so that adding one kind of model does not recolour
  // the other.
  constexpr std::array kColours{"#CC79A7", "#F0E442", "#117733", "#44AA99", "#AA4499",
                                "#999933", "#B5394B", "#7B8CDE", "#A3D65A"};
  const auto variant = std::ranges::find(study.variants, model, &Variant::name);
  if (variant != study.variants.end())
    return kColours[kColours.size() - 1 - (variant - study.variants.begin()) % kColours.size()];
  QStringList names;
  for (const OutsideScores& scores : study.outside) names.append(scores.name);
  for (const Command& command : study.commands) names.append(command.name);
  names.removeDuplicates();
  return kColours[std::max<qsizetype>(0, names.indexOf(model)) % kColours.size()];
}

void Document::nameDatasets() {
  QStringList taken;
  for (std::size_t index = 0; index < results.size(); ++index) {
    DatasetResults& entry = results[index];
    const QString plain = entry.facts.name =
        study.data[index].name.isEmpty() ? entry.facts.ownName : study.data[index].name;
    for (int number = 2; !plain.isEmpty() && taken.contains(fileStem(entry.facts.name), Qt::CaseInsensitive);
         ++number)
      entry.facts.name = plain + '-' + QString::number(number);
    taken.append(fileStem(entry.facts.name));
  }
}

QString Document::attach(int index, const Dataset& dataset) {
  results.resize(study.data.size());
  const DatasetFacts before = std::exchange(results[index].facts, DatasetFacts::of(dataset));
  alignResults();
  if (study.findsParts() && before.contentHash != 0 && before.contentHash != dataset.contentHash)
    return "The data have changed since the parts were found, so those are out of date.";
  const auto stale =
      std::ranges::find_if(results[index].cells, [](const auto& entry) { return entry.second.stale; });
  if (stale == results[index].cells.end()) return {};
  const FitRequest& old = stale->second.result->request.fit;
  const bool timesDiffer = infoOf(study.split).usesTimes && before.eventsHash != dataset.eventsHash;
  if (timesDiffer && old.contentHash == dataset.contentHash &&
      stale->second.result->resolution.version.isEmpty())
    return "These results are out of date: the split by time of asnmf 1.3 or earlier could use rows from "
           "after its cut.";
  if (before.contentHash == dataset.contentHash && !timesDiffer) return {};
  return "The data have changed since these results were computed, so they are out of date.";
}

void Document::alignResults() {
  results.resize(study.data.size());
  nameDatasets();
  for (OutsideScores& scores : study.outside) {
    if (scores.contentHash == 0)
      scores.contentHash = DataHashes(results[scores.dataset].facts).ofSplit(scores.split.kind);
  }
  const ResultStore all = store();
  for (int dataset = 0; dataset < std::ssize(results); ++dataset) {
    results[dataset].store.merge(all);
    results[dataset].alignWith(study, dataset);
  }
}

ResultStore Document::store() const {
  ResultStore all;
  for (const DatasetResults& entry : results) all.merge(entry.store);
  return all;
}

ResultStore Document::resultsInUse() const {
  ResultStore used;
  for (int dataset = 0; dataset < std::ssize(results); ++dataset)
    used.merge(results[dataset].inUse(study, dataset));
  return used;
}

void Document::addResults(const ResultStore& added) {
  for (DatasetResults& entry : results) entry.store.merge(added);
  alignResults();
}

void Document::trimStore() {
  ResultStore all = store();
  all.trim(resultsInUse());
  for (DatasetResults& entry : results) entry.store = all;
}

}  // namespace asnmf
