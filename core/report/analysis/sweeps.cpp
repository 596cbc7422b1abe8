#include <set>

#include "core/base/text.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/estimates.h"

namespace asnmf {
namespace {

// Where a sweep's values lie along the x axis.
class SweepAxis {
 public:
  SweepAxis(const SettingSpec& spec, const std::vector<Sweep>& sweeps) : axis_{.title = spec.label} {
    std::set<double> numbers;
    for (const Sweep& sweep : sweeps) {
      for (const QVariant& value : sweep.values) {
        if (spec.kind == SettingSpec::Kind::Choice)
          axis_.categories << value.toString();
        else
          numbers.insert(value.toDouble());
      }
    }
    axis_.categories.removeDuplicates();
    if (numbers.empty()) return;
    axis_.wholeNumbers = spec.kind == SettingSpec::Kind::Integer;
    // Values that span a factor of 8 were stepped by factors. A 0 among them has no logarithm, so they are
    // then spaced evenly.
    const auto positive = numbers.upper_bound(0);
    if (positive == numbers.end() || *numbers.rbegin() < 8 * *positive) return;
    axis_.logarithmic = positive == numbers.begin();
    if (axis_.logarithmic) {
      axis_.title += " (log)";
    } else {
      for (const double number : numbers) axis_.categories << formatExact(number);
    }
  }

  const Axis& axis() const { return axis_; }
  double placeOf(const QVariant& value) const {
    return axis_.categories.isEmpty() ? value.toDouble()
                                      : static_cast<double>(axis_.categories.indexOf(settingText(value)));
  }

 private:
  Axis axis_;
};

struct SweptPoint {
  QString model;
  QVariant value;
  double score = 0;
  bool isAtAnEnd = false;
};

// A model without a rank is the same at every rank.
void addLevelLines(Figure& figure, const Document& document, int dataset) {
  std::set<double> places;
  for (const Series& series : figure.series) {
    for (const Point& point : series.points) places.insert(point.x);
  }
  const Column column = analysedColumn(document);
  for (const QString& model : document.shownModels(dataset)) {
    const auto summary = comparedSummary(document, dataset, model, column);
    if (places.empty() || !summary || document.study.cellKey(model, 0, 1, 0).rank != 0) continue;
    Series line{.name = labelWithRepeats(document, dataset, model, {column}),
                .kind = Series::Kind::Line,
                .colour = document.colourOf(model),
                .stroke = Series::Stroke::Dashed,
                .showMarkers = false,
                .model = model};
    for (const double x : {*places.begin(), *places.rbegin()})
      line.points.push_back({.x = x, .y = summary->estimate.mean, .stale = summary->stale});
    figure.series.push_back(line);
  }
}

QString sweepSentence(const std::vector<SweptPoint>& points, const QString& setting, const Measure& measure) {
  const auto isBetterPoint = [&](const SweptPoint& first, const SweptPoint& second) {
    return isBetter(measure.metric, first.score, second.score);
  };
  const SweptPoint best = *std::ranges::min_element(points, isBetterPoint);
  std::vector<SweptPoint> own = points;
  std::erase_if(own, [&](const SweptPoint& point) { return point.model != best.model; });
  const SweptPoint worst = *std::ranges::max_element(own, isBetterPoint);
  if (worst.score == best.score)
    return QString("%1 has the same %2 at every %3.")
        .arg(modelLabel(best.model), metricLabel(measure), setting);
  return QString("The best %1 is %2, for %3 at %4 = %5%6. Its worst is %7, at %8.")
      .arg(metricLabel(measure), formatNumber(best.score), modelLabel(best.model), setting,
           settingText(best.value), best.isAtAnEnd ? ", an end of the sweep" : "", formatNumber(worst.score),
           settingText(worst.value));
}

}  // namespace

QStringList sweptSettings(const Study& study) {
  QStringList settings;
  for (const Sweep& sweep : study.allSweeps()) settings << sweep.setting;
  settings.removeDuplicates();
  return settings;
}

Finding sweepOf(const Document& document, int dataset, const QString& setting) {
  const Study& study = document.study;
  const DatasetResults& results = document.results[dataset];
  const QStringList order = document.shownModels(dataset);
  std::vector<Sweep> sweeps = study.allSweeps();
  std::erase_if(sweeps, [&](const Sweep& sweep) { return sweep.setting != setting; });
  std::ranges::sort(sweeps, {}, [&](const Sweep& sweep) { return order.indexOf(sweep.model); });
  if (sweeps.empty()) return {"Nothing is swept.", {.name = "sweep-" + setting}};

  const SettingSpec& spec = specOrRank(*study.modelOf(sweeps.front().model), setting);
  const SweepAxis axis(spec, sweeps);
  const Column column = analysedColumn(document);
  const bool isRank = setting == kRankSetting;
  Figure figure{
      .name = "sweep-" + setting,
      .title = QString("%1 against %2")
                   .arg(metricLabel(column.measure), spec.label.left(1).toLower() + spec.label.mid(1)),
      .x = axis.axis(),
      .y = {.title = column.label}};
  std::vector<SweptPoint> points;
  QStringList models;
  int missing = 0;
  int failed = 0;
  for (const Sweep& sweep : sweeps) {
    models << sweep.model;
    Series& line = figure.series.emplace_back(Series{.name = results.labelOf(sweep.model),
                                                     .kind = Series::Kind::Line,
                                                     .colour = document.colourOf(sweep.model),
                                                     .model = sweep.model});
    for (const QVariant& value : sweep.values) {
      std::vector<CellKey> keys;
      for (const int seed : study.seeds()) {
        const CellKey& key = keys.emplace_back(study.sweptKey(sweep, value, seed));
        if (results.current(key) == nullptr) ++(results.failures.contains(key) ? failed : missing);
      }
      const auto summary = results.summaryOver(keys, column.measure);
      if (!summary) continue;
      line.points.push_back(estimatePoint(axis.placeOf(value), summary->estimate, summary->stale));
      const bool isAtAnEnd = spec.kind != SettingSpec::Kind::Choice &&
                             (value == sweep.values.front() || value == sweep.values.back());
      points.push_back({sweep.model, value, summary->estimate.mean, isAtAnEnd});
    }
  }
  if (isRank) addLevelLines(figure, document, dataset);

  figure.subtitle =
      QString("%1, %2").arg(datasetLabel(results.facts),
                            isRank ? shownConditions(study).section(", ", 0, -2) : shownConditions(study));
  figure.caption =
      QString(
          "%1: %2. Points: %3, on the test part. The other settings "
          "were %4 at each value.%5 %6")
          .arg(figure.title, figure.subtitle, repeatsPhrase(study),
               study.tune ? "tuned again" : "derived again",
               std::ssize(figure.series) > models.size() ? " Dashed lines are models without a rank." : "",
               scoredSentence(document, dataset, {column}))
          .trimmed() +
      fixedSettingsNote(study, models);
  if (missing > 0)
    figure.stamp = QString("Partial: %1 missing or out of date. ").arg(formatCount(missing, "run"));
  if (failed > 0) figure.stamp += formatCount(failed, "run") + " failed.";
  figure.stamp = figure.stamp.trimmed();
  return {missing > 0 || points.empty() ? "The answer comes when every point has its results."
                                        : sweepSentence(points, setting, column.measure),
          figure};
}

}  // namespace asnmf
