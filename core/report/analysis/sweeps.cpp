#include <cmath>
#include <set>

#include "core/base/text.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/figure_edits.h"
#include "core/report/common/ranked_column.h"

namespace asnmf {
namespace {

// Where a sweep's values lie along the x axis.
class SweepAxis {
 public:
  SweepAxis(const SettingSpec& spec, const std::vector<Sweep>& sweeps) : axis_{.title = spec.label} {
    const bool hasText = std::ranges::any_of(
        sweeps, [](const Sweep& sweep) { return std::ranges::any_of(sweep.values, isText); });
    std::set<double> numbers;
    for (const Sweep& sweep : sweeps) {
      for (const QVariant& value : sweep.values) {
        if (hasText)
          axis_.categories << settingText(value);
        else
          numbers.insert(value.toDouble());
      }
    }
    axis_.categories.removeDuplicates();
    if (numbers.empty()) return;
    axis_.wholeNumbers =
        spec.kind == SettingSpec::Kind::Integer ||
        (spec.kind == SettingSpec::Kind::Any &&
         std::ranges::all_of(numbers, [](double number) { return number == std::round(number); }));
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
  QString label;  // It says what was fitted at this value.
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
  const auto shown = ShownResults::of(document, dataset, {column});
  for (const QString& model : shown.models) {
    const auto summary = comparedSummary(document, dataset, model, column);
    if (places.empty() || !summary || document.study.cellKey(model, 0, 1, 0).rank != 0) continue;
    Series line = shown.seriesOf(model, Series::Kind::Line);
    line.stroke = Series::Stroke::Dashed;
    line.showMarkers = false;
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
    return QString("%1 has the same %2 at every %3.").arg(best.label, measureName(measure), setting);
  return QString("%1 has its best mean at %2 = %3%4. Its %5 is %6 there, and at worst %7, at %8.")
      .arg(best.label, setting, settingText(best.value), best.isAtAnEnd ? ", an end of the sweep" : "",
           measureName(measure), formatNumber(best.score), formatNumber(worst.score),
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
                   .arg(measureName(column.measure), spec.label.left(1).toLower() + spec.label.mid(1)),
      .x = axis.axis(),
      .y = {.title = column.label}};
  std::vector<SweptPoint> points;
  int missing = 0;
  int failed = 0;
  for (const Sweep& sweep : sweeps) {
    const Model& model = *study.modelOf(sweep.model);
    std::vector<Settings> fits;
    Series& line = figure.series.emplace_back(Series{.name = modelLabel(sweep.model),
                                                     .kind = Series::Kind::Line,
                                                     .colour = document.colourOf(sweep.model),
                                                     .model = sweep.model});
    for (const QVariant& value : sweep.values) {
      std::vector<CellKey> keys;
      std::vector<Settings> fitsHere;
      for (const int seed : study.seeds()) {
        const CellKey& key = keys.emplace_back(study.sweptKey(sweep, value, seed));
        const CellResult* cell = results.current(key);
        if (cell == nullptr) ++(results.failures.contains(key) ? failed : missing);
        if (cell != nullptr) fitsHere.push_back(cell->resolution.settings);
      }
      fits.insert(fits.end(), fitsHere.begin(), fitsHere.end());
      const auto summary = results.summaryOver(keys, column.measure);
      if (!summary) continue;
      line.points.push_back(estimatePoint(axis.placeOf(value), *summary));
      const bool isAtAnEnd =
          !isText(value) && (value == sweep.values.front() || value == sweep.values.back());
      points.push_back(
          {sweep.model, line.name + model.qualifierOf(fitsHere), value, summary->estimate.mean, isAtAnEnd});
    }
    line.name += model.qualifierOf(fits);
  }
  if (isRank) addLevelLines(figure, document, dataset);

  ShownResults{document, {dataset}, {column}, modelsOf(figure)}.describe(
      figure, repeatsPhrase(study),
      QString("The points are on the test part. The other settings were %1 again at each value.%2")
          .arg(study.tune ? "tuned" : "derived",
               figure.series.size() > sweeps.size() ? " Dashed lines are models without a rank." : ""),
      isRank ? Varied::Rank : Varied::Nothing);
  figure.stamp = missing > 0
                     ? QString("Partial: %1 missing or out of date. ").arg(formatCount(missing, "run"))
                     : QString();
  if (failed > 0) figure.stamp += formatCount(failed, "run") + " failed.";
  figure.stamp = figure.stamp.trimmed();
  return {missing > 0 || points.empty() ? "The answer comes when every point has its results."
                                        : sweepSentence(points, setting, column.measure),
          figure};
}

Explanations explainSweep(const Document& document) {
  return {
      {"Sweep",
       "A model is trained again at each value of one setting. A flat line means that the setting hardly "
       "matters. A dashed line is a model without a rank."},
      {"Not for choosing",
       "These scores are on test data, so the best of them flatters its value. Tuning and the curve under "
       "the rank slider choose on validation data."},
      explainErrorBars(document.study)};
}

}  // namespace asnmf
