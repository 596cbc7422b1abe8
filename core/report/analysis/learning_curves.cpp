#include "core/base/text.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"

namespace asnmf {

Finding learningCurves(const Document& document, int dataset) {
  constexpr double kStillRising = 0.003;
  const Study& study = document.study;
  const DatasetResults& results = document.results[dataset];
  Figure figure{.name = "learning-curves",
                .title = "Learning curves",
                .x = {.title = "Epoch (log)", .logarithmic = true}};
  QStringList models;
  QStringList peaks;
  QStringList stillRising;
  for (const QString& model : document.shownModels()) {
    const CellResult* cell =
        study.modelOf(model) != nullptr ? results.current(study.shownCell(model)) : nullptr;
    if (cell == nullptr || cell->resolution.curve.empty()) continue;
    const auto& [measure, curve] = std::tie(cell->resolution.measure, cell->resolution.curve);
    Series line{.name = results.labelOf(model),
                .kind = Series::Kind::Line,
                .colour = document.colourOf(model),
                .showMarkers = false,
                .model = model};
    CurvePoint peak = curve.front();
    for (const CurvePoint& point : curve) {
      line.points.push_back({static_cast<double>(point.iterations), point.score});
      if (isBetter(measure.metric, point.score, peak.score)) peak = point;
    }
    Series mark = line;
    mark.name += ", best";
    mark.kind = Series::Kind::Scatter;
    mark.showMarkers = true;
    mark.inLegend = false;
    mark.points = {{static_cast<double>(peak.iterations), peak.score}};
    models << model;
    peaks << QString("%1 after %2").arg(line.name, formatCount(peak.iterations, "epoch"));
    if (peak.score >
            (1 + kStillRising) * curve[curve.size() - std::min<std::size_t>(2, curve.size())].score &&
        peak.iterations == curve.back().iterations)
      stillRising << line.name;
    figure.series.insert(figure.series.end(), {line, mark});
    figure.y.title = "Validation " + measureLabel(measure);
  }
  if (models.isEmpty())
    return {"The curves come with these models' results, unless you fix their iterations.", figure};
  figure.subtitle =
      QString("%1, %2, seed %3")
          .arg(datasetLabel(results.facts), conditionsOf(study, models), QString::number(study.seed));
  figure.caption =
      figure.title + " on " + figure.subtitle +
      ". Each model is scored on the validation part while it trains on the rest of the training "
      "part. Its best epoch is marked. An epoch's work differs between models.";
  QString sentence = QString("The validation score is best for %1.").arg(joinWithAnd(peaks));
  if (!stillRising.isEmpty())
    sentence += QString(" It was still rising at the limit of epochs for %1.").arg(joinWithAnd(stillRising));
  return {sentence, figure};
}

Explanations explainLearningCurves(const Document& /*document*/) {
  return {
      {"Epoch", "One pass over the training data."},
      {"Validation score",
       "On pairs that are held back from the training part. They are fewer than the test pairs, so the "
       "score differs from the bars'."},
      {"Best epoch",
       "Later the model learns its training data by heart. It is trained again for this many epochs on the "
       "whole training part, and only then tested."}};
}

}  // namespace asnmf
