#include "core/base/text.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/ranked_column.h"

namespace asnmf {
namespace {

std::optional<double> secondsOf(const Document& document, int dataset, const QString& model) {
  const Study& study = document.study;
  if (study.modelOf(model) != nullptr) {
    const FitTime* time = document.results[dataset].fitTimeOf(study, model);
    return time != nullptr ? std::optional(time->seconds) : std::nullopt;
  }
  const OutsideScores* scores = study.outsideScores(dataset, {model, study.shownRate(), 0, study.seed});
  return scores != nullptr ? scores->fitSeconds : std::nullopt;
}

QString formatSeconds(double seconds) {
  return seconds < 0.1 ? formatNumber(1000 * seconds, 2) + " ms" : formatNumber(seconds, 2) + " s";
}

// The best model, and the quickest of those that cannot be told from it.
QString costSentence(const RankedColumn& ranked, const std::map<QString, double>& times,
                     const DatasetResults& results) {
  const auto best =
      std::ranges::find_if(ranked.ranking(), [&](const QString& model) { return times.contains(model); });
  if (best == ranked.ranking().end()) return "The answer comes when every model has its results.";
  QString quickest = *best;
  for (const auto& [model, seconds] : times) {
    if (ranked.test(model, *best) && !ranked.differ(model, *best) && seconds < times.at(quickest))
      quickest = model;
  }
  const QString sentence =
      QString("%1, the best%2, trains in %3.")
          .arg(results.labelOf(*best), best == ranked.ranking().begin() ? "" : " that has a time",
               formatSeconds(times.at(*best)));
  if (quickest == *best) return sentence;
  return sentence + QString(" %1 cannot be told from it, and takes %2.")
                        .arg(results.labelOf(quickest), formatSeconds(times.at(quickest)));
}

}  // namespace

Finding againstTrainingTime(const Document& document, int dataset) {
  const Study& study = document.study;
  const DatasetResults& results = document.results[dataset];
  const Column column = analysedColumn(document);
  const auto shown = ShownResults::of(document, dataset, {column});
  const RankedColumn ranked(document, dataset, column, shown.models);
  Figure figure{.name = "accuracy-by-time",
                .title = measureName(column.measure) + " against training time",
                .x = {.title = "Seconds to train (log)", .logarithmic = true},
                .y = {.title = column.label}};
  if (!study.timesFits)
    return {
        "What does the accuracy cost? A study's fits share the processor, so each model has to be timed "
        "alone.",
        figure};
  if (results.lacksFitTimes(study)) return {"The times come when every model has been fitted alone.", figure};

  std::map<QString, double> times;
  QString explanation;
  QString outsideNote;
  for (const QString& model : ranked.models()) {
    const Summary* summary = ranked.summaryOf(model);
    const std::optional<double> seconds = secondsOf(document, dataset, model);
    const bool isOutside = study.modelOf(model) == nullptr;
    if (isOutside)
      outsideNote += QString(seconds ? " The time of %1 is its author's, and was not measured here."
                                     : " %1 came without a time.")
                         .arg(model);
    if (summary == nullptr || !seconds) continue;
    times[model] = *seconds;
    figure.series.push_back({.name = results.labelOf(model) + (isOutside ? " (reported)" : ""),
                             .kind = Series::Kind::Scatter,
                             .colour = document.colourOf(model),
                             .points = {estimatePoint(*seconds, *summary)},
                             .model = model});
    if (isOutside) continue;
    explanation =
        QString(
            "A time is that of the first repeat's final fit, run alone on %1: the least of up to three runs, "
            "without tuning or scoring.")
            .arg(formatCount(results.fitTimeOf(study, model)->threads, "thread"));
  }
  shown.describe(figure, shown.repeats(), explanation + outsideNote);
  return {costSentence(ranked, times, results), figure};
}

Explanations explainTrainingTime(const Document& document) {
  return {
      {"Training time",
       "Of one fit that has the machine to itself, without tuning or scoring. The axis is logarithmic: equal "
       "steps multiply the time."},
      explainSignificance(),
      explainErrorBars(document.study)};
}

}  // namespace asnmf
