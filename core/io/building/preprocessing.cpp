#include "core/io/building/preprocessing.h"

#include <algorithm>

#include "core/base/text.h"

namespace asnmf {
namespace {

// Losing this share of the rows can change a result, so it is a warning too.
constexpr double kNotableLoss = 0.05;

QString wasOrWere(std::int64_t count) {
  return count == 1 ? "was" : "were";
}

// `one` and `several` say what is wrong, as in "has no id" and "have no id".
void describeLoss(Dataset& dataset, std::int64_t lost, std::int64_t total, const QString& noun,
                  const QString& one, const QString& several) {
  if (lost == 0) return;
  const QString sentence =
      QString("%1 of %2 %3 and %4 dropped.")
          .arg(formatCount(lost), formatCount(total, noun), lost == 1 ? one : several, wasOrWere(lost));
  dataset.preprocessing << sentence;
  if (static_cast<double>(lost) >= kNotableLoss * static_cast<double>(total)) dataset.warnings << sentence;
}

QString howMerged(const Dataset& dataset, Merge merge) {
  if (!dataset.hasValues) return {};
  return QString(", with the %1 as its value")
      .arg(std::array{"mean", "sum", "largest", "latest"}[static_cast<int>(merge)]);
}

void describeInteractions(Dataset& dataset, const ImportOptions& options) {
  const std::int64_t pairs = dataset.pairs.entries();
  const std::int64_t interactions = dataset.interactions();
  if (!options.minValue && interactions == pairs) return;
  bool zerosCount = false;
  for (std::int64_t entry = 0; entry < pairs && !zerosCount; ++entry)
    zerosCount = dataset.pairs.values[entry] == 0 && dataset.isInteraction[entry] != 0;
  const QString rule = options.minValue ? "of at least " + formatExact(*options.minValue)
                       : zerosCount     ? "of at least 0"
                                        : "above 0";
  dataset.preprocessing << QString("For ranking, values %1 count (%2 of %3 pairs).")
                               .arg(rule, formatCount(interactions), formatCount(pairs));
}

}  // namespace

void describePreprocessing(Dataset& dataset, const ImportOptions& options) {
  const ImportSummary& summary = dataset.summary;
  QStringList& steps = dataset.preprocessing;
  const std::int64_t rows = summary.rowsRead - summary.rowsFiltered;
  describeLoss(dataset, summary.rowsWithoutId, rows, "row", "has no user or item id",
               "have no user or item id");
  describeLoss(dataset, summary.rowsSkipped, rows, "row", "is malformed", "are malformed");
  if (!missingMarkers(options).isEmpty()) {
    steps << QString("Cells that hold %1 were read as missing%2.")
                 .arg(options.missing.split(',').join(" or "),
                      summary.valuesMissing > 0
                          ? ", which left out " + formatCount(summary.valuesMissing, "value")
                          : QString());
  }
  if (summary.zerosUnrated > 0)
    steps << QString("A value of 0 was read as not rated, which left out %1.")
                 .arg(formatCount(summary.zerosUnrated, "value"));
  if (summary.repeatsMerged > 0) {
    steps << QString("%1 repeated a pair and %2 merged into it%3.")
                 .arg(formatCount(summary.repeatsMerged, "row"), wasOrWere(summary.repeatsMerged),
                      howMerged(dataset, options.merge));
  }
  describeLoss(dataset, summary.testPairsInTraining,
               summary.testPairsInTraining + std::ranges::count(dataset.inTestFile, 1), "test pair",
               "is also in training", "are also in training");
  if (dataset.timesAreOrder)
    steps << "The order of the entries in the file was taken as their order in time.";
  describeInteractions(dataset, options);
}

void describeMinimums(Dataset& dataset, const ImportOptions& options, Index usersBefore, Index itemsBefore) {
  QStringList removed;
  for (const auto& [who, least] :
       {std::pair("users", options.minUserInteractions), {"items", options.minItemInteractions}}) {
    if (least > 0) removed << QString("%1 with fewer than %2").arg(who, formatCount(least, "interaction"));
  }
  if (removed.isEmpty()) return;
  removed[0][0] = removed[0][0].toUpper();
  const bool isCore = options.minUserInteractions == options.minItemInteractions;
  dataset.preprocessing << QString(isCore ? "A %1-core filter was applied (%2, %3 and %4 removed)."
                                          : "%1 were removed until none was left (%2, %3 and %4).")
                               .arg(isCore ? QString::number(options.minUserInteractions)
                                           : removed.join(" and "),
                                    formatCount(usersBefore - dataset.users.size(), "user"),
                                    formatCount(itemsBefore - dataset.items.size(), "item"),
                                    formatCount(dataset.summary.pairsFiltered, "pair"));
}

}  // namespace asnmf
