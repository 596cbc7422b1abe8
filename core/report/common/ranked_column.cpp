#include "core/report/common/ranked_column.h"

#include <algorithm>
#include <cmath>

namespace asnmf {

RankedColumn::RankedColumn(const Document& document, int dataset, Column column, QStringList models)
    : study_(document.study),
      results_(document.results[dataset]),
      column_(std::move(column)),
      models_(std::move(models)) {
  const std::vector<int> seeds = results_.sharedSeeds(study_, dataset, column_.group, column_.measure);
  const QStringList present = study_.allModelNames(dataset);
  bool isDecided = !seeds.empty();
  for (const QString& model : models_) {
    if (!present.contains(model)) continue;
    const auto summary = results_.summary(study_, model, column_.group, column_.measure, seeds);
    if (!summary) {
      // A command's top lists allow only some measures.
      const bool lacksMeasure = study_.commandOf(model) != nullptr &&
                                results_.current(study_.cellKey(model, column_.group.rate, column_.group.rank,
                                                                study_.seed)) != nullptr;
      isDecided = isDecided && (study_.modelOf(model) == nullptr || hasFailed(model) || lacksMeasure);
      continue;
    }
    isDecided = isDecided && !summary->stale && summary->estimate.count == std::ssize(seeds);
    summaries_[model] = *summary;
    ranking_ << model;
  }
  if (!isDecided) ranking_.clear();
  std::ranges::stable_sort(ranking_, [&](const QString& first, const QString& second) {
    return isBetter(column_.measure.metric, summaries_[first].estimate.mean,
                    summaries_[second].estimate.mean);
  });
}

bool RankedColumn::hasFailed(const QString& model) const {
  return std::ranges::any_of(study_.seeds(), [&](int seed) {
    return results_.failures.contains(study_.cellKey(model, column_.group.rate, column_.group.rank, seed));
  });
}

const Summary* RankedColumn::summaryOf(const QString& model) const {
  const auto found = summaries_.find(model);
  return found == summaries_.end() ? nullptr : &found->second;
}

QString RankedColumn::bestBeside(const QString& model) const {
  return ranking_.value(ranking_.value(0) == model ? 1 : 0);
}

std::optional<double> RankedColumn::gain(const QString& model, const QString& other) const {
  if (!ranking_.contains(model) || !ranking_.contains(other) || summaryOf(other)->estimate.mean == 0)
    return std::nullopt;
  const double change = 100 * (summaryOf(model)->estimate.mean / summaryOf(other)->estimate.mean - 1);
  return lowerIsBetter(column_.measure.metric) ? -change : change;
}

std::optional<Comparison> RankedColumn::test(const QString& model, const QString& other) const {
  const auto tests = results_.tests.find(column_.group);
  if (ranking_.isEmpty() || tests == results_.tests.end()) return std::nullopt;
  return tests->second.between(model, other, column_.measure);
}

bool RankedColumn::differ(const QString& model, const QString& other) const {
  const std::optional<Comparison> found = test(model, other);
  return found && found->isSignificant();
}

int RankedColumn::decimalsFor(int wanted) const {
  const bool areSmall =
      std::ranges::all_of(summaries_, [](const auto& entry) { return entry.second.estimate.mean < 0.1; });
  return areSmall ? std::max(wanted, 4) : wanted;
}

TableCell RankedColumn::cellOf(const QString& model, int decimals) const {
  const Summary* summary = summaryOf(model);
  if (summary == nullptr) return {.text = hasFailed(model) ? "failed" : "–"};
  return estimateCell(summary->estimate, infoOf(column_.measure.metric).decimals.value_or(decimals),
                      summary->stale);
}

Point estimatePoint(double x, const Summary& summary) {
  const Estimate& estimate = summary.estimate;
  Point point{.x = x, .y = estimate.mean, .stale = summary.stale};
  if (estimate.margin) {
    // No metric is negative, and the wide interval of two repeats would squash the chart.
    point.low = std::max(0.0, estimate.mean - *estimate.margin);
    point.high = estimate.mean + *estimate.margin;
    if (summary.isShare) point.high = std::min(1.0, *point.high);
  }
  return point;
}

TableCell estimateCell(const Estimate& estimate, int decimals, bool stale) {
  QString text = QString::number(estimate.mean, 'f', decimals);
  if (estimate.margin) {
    // A small interval is rounded up rather than shown as none.
    const double smallest = *estimate.margin > 0 ? std::pow(10.0, -decimals) : 0;
    text += " ± " + QString::number(std::max(*estimate.margin, smallest), 'f', decimals);
  }
  return {.text = text, .number = estimate.mean, .margin = estimate.margin, .stale = stale};
}

TableCell gainCell(std::optional<double> percent) {
  if (!percent) return {.text = "–"};
  return {.text = (*percent < 0 ? "−" : "+") + QString::number(std::abs(*percent), 'f', 2),
          .number = percent};
}

QString testPhrase() {
  return QString("paired t test over users, Holm-corrected p < %1").arg(kSignificanceLevel);
}

}  // namespace asnmf
