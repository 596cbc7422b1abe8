#include "core/report/data/dataset_summary.h"

#include <QDateTime>
#include <QTimeZone>

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"

namespace asnmf {
namespace {

TableCell datasetCountCell(std::int64_t count) {
  return {.text = formatCount(count), .number = static_cast<double>(count)};
}

}  // namespace

double densityOf(const DatasetFacts& facts) {
  return static_cast<double>(facts.interactions) / facts.users / facts.items;
}

Table datasetTable(const std::vector<DatasetFacts>& datasets) {
  Table table{.name = "table-datasets",
              .title = "The data",
              .note =
                  "Pairs are counted after merging repeats; interactions are the pairs that count for "
                  "ranking. Density is interactions over users × items.",
              .columns = {"Dataset", "Users", "Items", "Pairs", "Interactions", "Density (%)"}};
  for (const DatasetFacts& facts : datasets) {
    const double percent = 100 * densityOf(facts);
    const QString which = datasets.size() > 1 ? ' ' + datasetLabel(facts) + " –" : QString();
    DatasetFacts unwarned = facts;
    unwarned.preprocessing.removeIf([&](const QString& step) { return facts.warnings.contains(step); });
    if (!unwarned.preprocessing.isEmpty()) table.note += which + preprocessingWithCounts(unwarned);
    if (!facts.warnings.isEmpty())
      table.stamp = (table.stamp + which + ' ' + facts.warnings.join(' ')).trimmed();
    table.rows.push_back({{datasetLabel(facts)},
                          datasetCountCell(facts.users),
                          datasetCountCell(facts.items),
                          datasetCountCell(facts.pairs),
                          datasetCountCell(facts.interactions),
                          {formatNumber(percent), percent}});
  }
  return table;
}

QStringList importNotes(const Dataset& dataset, const OptionWording& wording) {
  QStringList notes = dataset.summary.notes;
  for (const Question& assumption : dataset.summary.assumptions) notes << assumption.text(wording);
  notes.removeIf([&](const QString& note) { return dataset.warnings.contains(note); });
  return notes;
}

Table importTable(const Dataset& dataset, const OptionWording& wording) {
  const ImportSummary& summary = dataset.summary;
  Table table{.name = "import", .title = "What was merged or set aside", .columns = {"Step", "Count"}};
  const auto add = [&](const QString& step, std::int64_t count, bool always = false) {
    if (count != 0 || always) table.rows.push_back({{step}, datasetCountCell(count)});
  };
  const std::int64_t pairs = dataset.pairs.entries();
  const std::int64_t accounted = pairs + summary.rowsFiltered + summary.rowsWithoutId + summary.rowsSkipped +
                                 summary.repeatsMerged + summary.testPairsInTraining + summary.pairsFiltered;
  const std::int64_t read = std::max(summary.rowsRead, accounted);
  add("Entries read", read, true);
  add("Left out by the row filter", summary.rowsFiltered);
  add("Without a user or item id", summary.rowsWithoutId, true);
  add("Skipped as bad rows", summary.rowsSkipped);
  add("Marked as missing or not rated", read - accounted);
  add("Repeats merged", summary.repeatsMerged, true);
  add("Test pairs dropped as also in training", summary.testPairsInTraining, !dataset.inTestFile.empty());
  add("Removed by the minimum interactions", summary.pairsFiltered);
  table.rulesAbove = {static_cast<int>(table.rows.size())};
  add("Pairs kept", pairs, true);
  add("Of those, no interaction", pairs - dataset.interactions(), true);
  add("Of those, in the test file", std::ranges::count(dataset.inTestFile, 1));
  QStringList sentences = importNotes(dataset, wording);
  if (!summary.format.isEmpty()) sentences.prepend(QString("Read as %1.").arg(summary.format));
  table.note = sentences.join(' ');
  return table;
}

ValueRange valueRange(const Dataset& dataset) {
  const std::vector<float>& values = dataset.pairs.values;
  ValueRange range{values.front(), values.front()};
  for (const float value : values) {
    range.least = std::min(range.least, value);
    range.most = std::max(range.most, value);
    range.mean += value;
  }
  range.mean /= static_cast<double>(values.size());
  return range;
}

QStringList timeRange(const Dataset& dataset) {
  if (dataset.timesAreOrder) return {};
  std::int64_t first = std::numeric_limits<std::int64_t>::max();
  std::int64_t last = kNoTime;
  for (const std::int64_t time : dataset.times) {
    if (time != kNoTime) first = std::min(first, time);
    last = std::max(last, time);
  }
  return last == kNoTime ? QStringList() : QStringList{formatTime(first), formatTime(last)};
}

std::vector<Index> userActivity(const Dataset& dataset) {
  std::vector<Index> counts;
  counts.reserve(dataset.users.size());
  const auto flags = dataset.isInteraction.begin();
  for (Index user = 0; user < dataset.users.size(); ++user) {
    counts.push_back(static_cast<Index>(
        std::count(flags + dataset.pairs.offsets[user], flags + dataset.pairs.offsets[user + 1], 1)));
  }
  return counts;
}

QString activitySentence(const Dataset& dataset) {
  std::vector<Index> activity = userActivity(dataset);
  const auto median = activity.begin() + std::ssize(activity) / 2;
  std::ranges::nth_element(activity, median);
  return QString("A typical user has %1 of the %2")
      .arg(formatCount(*median), formatCount(dataset.items.size(), "item"));
}

HistoryWarning historyWarning(const Dataset& dataset) {
  constexpr int kFewUsers = 30;
  constexpr int kUsualMinimum = 5;
  const std::vector<Index> activity = userActivity(dataset);
  const auto usersWith = [&](int least) {
    return std::ranges::count_if(activity, [&](Index count) { return count >= least; });
  };
  const auto scorable = usersWith(2);
  if (scorable >= kFewUsers && scorable * 2 >= std::ssize(activity)) return {};
  HistoryWarning warning{
      QString("A user needs two interactions to be scored, one to train on and one to test. That holds for "
              "%1 of %2, so results will rest on few of them.")
          .arg(formatCount(scorable), formatCount(std::ssize(activity), "user"))};
  if (scorable == std::ssize(activity)) {
    warning.text =
        QString("With only %1 to score, results will be uncertain.").arg(formatCount(scorable, "user"));
  } else if (scorable == 0) {
    warning.text =
        "No user can be scored: that needs two interactions, one to train on and one to test. Check that the "
        "right column was taken as the user.";
  } else {
    warning.minimumPerUser = usersWith(kUsualMinimum) >= 100 ? kUsualMinimum : 2;
  }
  return warning;
}

QString repeatsSentence(const Dataset& dataset) {
  constexpr double kNotableShare = 0.05;
  if (dataset.summary.repeatsMerged == 0) return {};
  std::int64_t repeats = dataset.summary.repeatsMerged;
  std::int64_t events = repeats + dataset.pairs.entries() + dataset.summary.pairsFiltered;
  if (!dataset.times.empty()) {
    // A return is no repeat, and neither is a second line of one order.
    repeats = events = 0;
    Events(dataset).forEachPair([&](Index, Index, std::span<const Event> rows) {
      const Event* last = nullptr;
      for (const Event& row : rows) {
        if (!dataset.rules.isInteraction(row.value) ||
            (last != nullptr && last->time == row.time && last->nanoseconds == row.nanoseconds))
          continue;
        ++events;
        repeats += std::exchange(last, &row) != nullptr ? 1 : 0;
      }
    });
  }
  if (repeats == 0 || repeats < kNotableShare * events) return {};
  return QString("%1 of %2 (%3%) are repeats: the user had that item before.")
      .arg(formatCount(repeats), formatCount(events, "event"), formatNumber(100.0 * repeats / events, 2));
}

QString formatTime(std::int64_t unixMilliseconds) {
  return QDateTime::fromMSecsSinceEpoch(unixMilliseconds, QTimeZone::utc()).toString("yyyy-MM-dd HH:mm:ss");
}

}  // namespace asnmf
