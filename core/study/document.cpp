#include "core/study/document.h"

namespace asnmf {

void Document::validate() const {
  study.validate();
  if (view.dataset < 0 || view.dataset >= std::ssize(study.data)) throw Error("It has no dataset to show.");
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
  if (!sentences.isEmpty()) throw Error(sentences.join(' ') + " The other results are written.");
}

void Document::removeDataset(int dataset) {
  study.data.erase(study.data.begin() + dataset);
  results.erase(results.begin() + dataset);
  std::erase_if(study.outside, [&](const OutsideScores& scores) { return scores.dataset == dataset; });
  for (OutsideScores& scores : study.outside) scores.dataset -= scores.dataset > dataset ? 1 : 0;
  // Outside scores keep their fingerprints, which do not depend on the dataset's position.
  view.dataset = std::max(0, dataset - 1);
}

void Document::nameDatasetsApart() {
  QStringList taken;
  for (DatasetResults& entry : results) {
    const QString plain = entry.facts.name;
    for (int number = 2; !plain.isEmpty() && taken.contains(entry.facts.name); ++number)
      entry.facts.name = plain + '-' + QString::number(number);
    taken.append(entry.facts.name);
  }
}

bool Document::attach(int index, const Dataset& dataset) {
  results.resize(study.data.size());
  DatasetResults& own = results[index];
  const bool changed = !own.cells.empty() && own.facts.contentHash != dataset.contentHash;
  own.facts = DatasetFacts::of(dataset);
  nameDatasetsApart();
  alignResults();
  return changed;
}

void Document::alignResults() {
  results.resize(study.data.size());
  for (OutsideScores& scores : study.outside) {
    if (scores.contentHash == 0) scores.contentHash = results[scores.dataset].facts.contentHash;
  }
  for (int dataset = 0; dataset < std::ssize(results); ++dataset) results[dataset].alignWith(study, dataset);
}

}  // namespace asnmf
