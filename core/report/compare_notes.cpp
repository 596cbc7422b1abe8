#include "core/report/compare_notes.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/evaluation/protocols.h"
#include "core/report/compare_text.h"

namespace asnmf {
namespace {

// From these shares on, the caption is not enough.
constexpr double kNotableFallbacks = 0.1;
constexpr double kNotableUserChange = 0.25;

// What the finished cells behind some columns hold.
struct Coverage {
  std::set<Index> usersScored;
  double fallbackShare = 0;  // The largest.
  std::set<QString> modelsWithGaps;
  bool pastSharedRate = false;

  Coverage(const Document& document, int dataset, const std::vector<Column>& columns) {
    for (const Column& column : columns) {
      if (column.measure.protocol == Protocol::FullShared && column.group.rate > kSharedRate) {
        pastSharedRate = true;
        continue;
      }
      for (const CellKey& key : cellsOf(document.study, dataset, column.group)) {
        const CellResult* cell = document.results[dataset].current(key);
        if (cell == nullptr) continue;
        fallbackShare = std::max(fallbackShare, cell->fallbackShare);
        if (const auto score = cell->scores.find(column.measure); score != cell->scores.end()) {
          usersScored.insert(score->second.usersScored);
        } else {
          modelsWithGaps.insert(key.model);
        }
      }
    }
  }

  Index fewestUsers() const { return *usersScored.begin(); }
  Index mostUsers() const { return *usersScored.rbegin(); }
  QString userRange() const {
    const QString most = formatCount(mostUsers(), "user");
    return usersScored.size() == 1 ? most : formatCount(fewestUsers()) + " to " + most;
  }
  QString fallbackSentence() const {
    return QString(
               "Up to %1% of the test ratings lack a trained user or item, for which an average one stands "
               "in.")
        .arg(formatNumber(100 * fallbackShare, 2));
  }
};

}  // namespace

QString labelWithRepeats(const Document& document, int dataset, const QString& model,
                         const std::vector<Column>& columns) {
  int fewest = document.study.repeats;
  for (const Column& column : columns) {
    if (const auto summary =
            document.results[dataset].summary(document.study, model, column.group, column.measure)) {
      fewest = std::min(fewest, summary->estimate.count);
    }
  }
  // A built-in model's missing repeats are on their way, and are stamped as such.
  if (findModel(model) != nullptr || fewest == document.study.repeats)
    return document.results[dataset].labelOf(model);
  return model + (fewest == 1 ? QString(" (one run)") : QString(" (%1 repeats)").arg(fewest));
}

QString scoredSentence(const Document& document, int dataset, const std::vector<Column>& columns) {
  const Coverage coverage(document, dataset, columns);
  if (coverage.usersScored.empty()) return {};
  const QString sentence = QString("Scored: %1 of %2.")
                               .arg(coverage.userRange(), formatCount(document.results[dataset].facts.users));
  const bool isWarnedOf = coverage.fallbackShare >= kNotableFallbacks;
  return coverage.fallbackShare > 0 && !isWarnedOf ? sentence + ' ' + coverage.fallbackSentence() : sentence;
}

QString warningsFor(const Document& document, int dataset, const std::vector<Column>& columns) {
  std::set<Group> groups;
  for (const Column& column : columns) groups.insert(column.group);
  QStringList warnings{incompleteStamp(document, dataset, {groups.begin(), groups.end()})};

  const Coverage coverage(document, dataset, columns);
  if (coverage.pastSharedRate)
    warnings.append(QString("The shared test part exists up to %1% training.").arg(kSharedRate));
  for (const QString& model : coverage.modelsWithGaps) {
    warnings.append(findModel(model) != nullptr ? "Where a value is missing, no user could be scored."
                                                : QString("%1: too few rows for this protocol.").arg(model));
  }
  if (!coverage.usersScored.empty() &&
      coverage.fewestUsers() < (1 - kNotableUserChange) * coverage.mostUsers())
    warnings.append(QString("The values are over different users: %1.").arg(coverage.userRange()));
  if (coverage.fallbackShare >= kNotableFallbacks) warnings.append(coverage.fallbackSentence());
  const Index items = document.results[dataset].facts.items;
  if (columns.front().measure.protocol == Protocol::Sampled && items <= kSampledNegatives + 1) {
    warnings.append(QString("With %1, users have fewer than %2 negatives.")
                        .arg(formatCount(items, "item"))
                        .arg(kSampledNegatives));
  }
  warnings.removeDuplicates();
  return warnings.join(' ').trimmed();
}

}  // namespace asnmf
