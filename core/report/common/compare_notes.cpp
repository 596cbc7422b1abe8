#include "core/report/common/compare_notes.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/base/text.h"
#include "core/evaluation/protocols.h"

namespace asnmf {
namespace {

// From these shares on, the caption is not enough.
constexpr double kNotableShare = 0.1;
constexpr double kNotableUserChange = 0.25;
constexpr Index kFewestTellingUsers = 10;

// What the finished cells behind some columns hold.
struct Coverage {
  std::set<Index> usersScored;
  const Study& study;
  TestCoverage worst;
  std::set<QString> modelsWithGaps;
  bool pastSharedRate = false;

  Coverage(const Document& document, int dataset, const std::vector<Column>& columns)
      : study(document.study) {
    for (const Column& column : columns) {
      if (column.measure.protocol == Protocol::FullShared && column.group.rate > kSharedRate) {
        pastSharedRate = true;
        continue;
      }
      const std::vector<int> seeds =
          document.results[dataset].sharedSeeds(study, dataset, column.group, column.measure);
      for (const CellKey& key : cellsOf(study, dataset, column.group)) {
        const CellResult* cell = document.results[dataset].current(key);
        if (cell == nullptr || (!seeds.empty() && std::ranges::count(seeds, key.seed) == 0)) continue;
        worst.untrainedShare = std::max(worst.untrainedShare, cell->coverage.untrainedShare);
        if (column.measure.protocol == Protocol::Sampled)
          worst.fewNegativesShare = std::max(worst.fewNegativesShare, cell->coverage.fewNegativesShare);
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
  QString untrainedSentence() const {
    const TaskInfo& task = infoOf(study.task);
    return QString("Up to %1% of the test %2%3.")
        .arg(formatNumber(100 * worst.untrainedShare, 2), task.untrained,
             task.ranksItems && study.coldItems == ColdItems::Missed ? ", and count as misses" : "");
  }
};

// Says where a column is not what the study's repeats and tests would suggest.
QStringList comparisonWarnings(const Document& document, int dataset, const Column& column) {
  const Study& study = document.study;
  const DatasetResults& results = document.results[dataset];
  const std::vector<int> seeds = results.sharedSeeds(study, dataset, column.group, column.measure);
  const QString where = study.allRates().size() > 1 ? QString(" at %1%").arg(column.group.rate) : QString();
  if (seeds.empty()) return {QString("The models share no repeat%1, so they are not compared.").arg(where)};
  QStringList warnings;
  if (std::ssize(seeds) < study.repeats) {
    warnings << QString("All models%1 are shown on the %2 of %3 that they share.")
                    .arg(where, formatCount(std::ssize(seeds), "repeat"))
                    .arg(study.repeats);
  }
  const auto tests = results.tests.find(column.group);
  if (tests == results.tests.end()) return warnings;
  const QStringList models = study.allModelNames(dataset);
  for (const QString& model : models) {
    if (models.size() < 2 || (study.modelOf(model) != nullptr && study.commandOf(model) == nullptr)) continue;
    const CellResult* cell =
        results.current(study.cellKey(model, column.group.rate, column.group.rank, seeds.front()));
    const auto involves = [&](const Comparison& test) { return test.first == model || test.second == model; };
    if (cell != nullptr && !cell->hasUserScores() &&
        std::ranges::none_of(tests->second.comparisons, involves))
      warnings << QString("%1 has no paired tests, since its scores could not be read again.").arg(model);
  }
  return warnings;
}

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
  if (document.study.modelOf(model) != nullptr || fewest == document.study.repeats)
    return document.results[dataset].labelOf(model);
  return modelLabel(model) + (fewest == 1 ? QString(" (one run)") : QString(" (%1 repeats)").arg(fewest));
}

// Who was scored, on what, and how the data were prepared.
QString scoredSentence(const Document& document, int dataset, const std::vector<Column>& columns) {
  const Coverage coverage(document, dataset, columns);
  if (coverage.usersScored.empty()) return {};
  QString sentence = QString("Scored: %1 of %2.")
                         .arg(coverage.userRange(), formatCount(document.results[dataset].facts.users));
  const double untrained = coverage.worst.untrainedShare;
  if (untrained > 0 && untrained < kNotableShare) sentence += ' ' + coverage.untrainedSentence();
  if (infoOf(document.study.task).ranksItems && document.study.coldItems == ColdItems::Scored)
    sentence += ' ' + coldItemsSentence(ColdItems::Scored);
  return sentence + preprocessingNote(document.results[dataset].facts);
}

QString warningsFor(const Document& document, int dataset, const std::vector<Column>& columns) {
  std::set<Group> groups;
  for (const Column& column : columns) groups.insert(column.group);
  QStringList warnings{incompleteStamp(document, dataset, {groups.begin(), groups.end()})};

  const Coverage coverage(document, dataset, columns);
  if (coverage.pastSharedRate)
    warnings.append(QString("The shared test part exists up to %1% training.").arg(kSharedRate));
  for (const QString& model : coverage.modelsWithGaps) {
    warnings.append(
        document.results[dataset].lacksNewerMetrics() ? kPredatesMetrics
        : document.study.commandOf(model) != nullptr
            ? QString("%1: its top lists are too short for this protocol, which needs its factors.")
                  .arg(model)
        : document.study.modelOf(model) != nullptr
            ? "Where a value is missing, no user could be scored."
            : QString("%1: too few rows for this protocol.").arg(model));
  }
  if (!coverage.usersScored.empty() && coverage.mostUsers() < kFewestTellingUsers)
    warnings.append(QString("Only %1 could be scored.").arg(coverage.userRange()));
  // New users are a random sample at every rate.
  if (!coverage.usersScored.empty() && document.study.split != SplitKind::NewUsers &&
      coverage.fewestUsers() < (1 - kNotableUserChange) * coverage.mostUsers())
    warnings.append(QString("The values are over different users: %1.").arg(coverage.userRange()));
  if (coverage.worst.untrainedShare >= kNotableShare) warnings.append(coverage.untrainedSentence());
  for (const Column& column : columns) warnings += comparisonWarnings(document, dataset, column);
  const Index items = document.results[dataset].facts.items;
  if (columns.front().measure.protocol == Protocol::Sampled && items <= kSampledNegatives + 1) {
    warnings.append(QString("With %1, users have fewer than %2 negatives.")
                        .arg(formatCount(items, "item"))
                        .arg(kSampledNegatives));
  } else if (coverage.worst.fewNegativesShare >= kNotableShare) {
    warnings.append(QString("Up to %1% of the users have fewer than %2 negatives.")
                        .arg(qRound(100 * coverage.worst.fewNegativesShare))
                        .arg(kSampledNegatives));
  }
  warnings.removeDuplicates();
  return warnings.join(' ').trimmed();
}

// Each dataset's text, led by its name where there are several.
QString byDataset(const ShownResults& shown,
                  QString (*textOf)(const Document&, int, const std::vector<Column>&)) {
  QStringList texts;
  for (const int dataset : shown.datasets) {
    const QString text = textOf(shown.document, dataset, shown.columns);
    if (!text.isEmpty())
      texts << (shown.datasets.size() > 1 ? datasetLabel(shown.document.results[dataset].facts) + " – " + text
                                          : text);
  }
  return texts.join(' ');
}

QString withNotes(const ShownResults& shown, const QString& text) {
  return (text.trimmed() + ' ' + byDataset(shown, scoredSentence)).trimmed() +
         modelNotes(shown.document, shown.models);
}

}  // namespace

std::optional<Summary> comparedSummary(const Document& document, int dataset, const QString& model,
                                       const Column& column) {
  const DatasetResults& results = document.results[dataset];
  return results.summary(document.study, model, column.group, column.measure,
                         results.sharedSeeds(document.study, dataset, column.group, column.measure));
}

ShownResults ShownResults::of(const Document& document, int dataset, std::vector<Column> columns) {
  return {document, {dataset}, std::move(columns), document.shownModels(dataset)};
}

ShownResults ShownResults::of(const Document& document, std::vector<Column> columns) {
  std::vector<int> datasets(document.results.size());
  std::iota(datasets.begin(), datasets.end(), 0);
  return {document, datasets, std::move(columns), document.shownModels()};
}

QString ShownResults::labelOf(const QString& model) const {
  const QString plain = modelLabel(model);
  QStringList labels;
  QStringList qualifiers;
  for (const int dataset : datasets) {
    labels << labelWithRepeats(document, dataset, model, columns);
    // What stands in its brackets.
    if (labels.last() != plain)
      qualifiers << datasetLabel(document.results[dataset].facts) + ": " +
                        labels.last().mid(plain.size() + 2).chopped(1);
  }
  return labels.count(labels.first()) == labels.size() ? labels.first()
                                                       : plain + " (" + qualifiers.join("; ") + ')';
}

Series ShownResults::seriesOf(const QString& model, Series::Kind kind) const {
  return {.name = labelOf(model), .kind = kind, .colour = document.colourOf(model), .model = model};
}

QString ShownResults::repeats(bool withInterval) const {
  std::set<int> counts;
  // An interval over users needs a value for each, which Coverage lacks, as do the results of asnmf 1.3.
  bool hasInterval = !hasOneTestPart(document.study.split);
  for (const int dataset : datasets) {
    for (const Column& column : columns) {
      counts.insert(static_cast<int>(document.results[dataset]
                                         .sharedSeeds(document.study, dataset, column.group, column.measure)
                                         .size()));
      hasInterval = hasInterval || std::ranges::any_of(models, [&](const QString& model) {
                      return comparedSummary(document, dataset, model, column)
                          .value_or(Summary())
                          .estimate.margin.has_value();
                    });
    }
  }
  // Models that share none are shown on their own.
  if (counts.erase(0) > 0 || counts.empty()) counts.insert(document.study.repeats);
  return repeatsPhrase(document.study, *counts.begin(), *counts.rbegin(), withInterval && hasInterval);
}

QString ShownResults::warnings() const {
  return byDataset(*this, warningsFor);
}

void ShownResults::describe(Figure& figure, const QString& repeatsText, const QString& explanation,
                            Varied varied) const {
  figure.subtitle = QString("%1, %2, %3")
                        .arg(datasetLabel(document.results[datasets.front()].facts),
                             conditionsOf(document.study, models, varied), repeatsText);
  figure.stamp = warnings();
  figure.caption = withNotes(*this, QString("%1: %2. %3").arg(figure.title, figure.subtitle, explanation));
}

void ShownResults::describe(Table& table, const QString& legend, bool withInterval) const {
  table.stamp = warnings();
  table.note = withNotes(*this, capitalised(repeats(withInterval)) + "; " + legend);
}

}  // namespace asnmf
