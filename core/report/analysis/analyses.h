#pragma once

#include "core/report/common/compare_notes.h"
#include "core/report/common/glossary.h"

namespace asnmf {

// A chart, and its answer in plain words. The sentence says what is missing while the chart has no data.
struct Finding {
  QString sentence;
  Figure figure;
};

// Each Finding shows the analysed measure at the rate and rank of the sliders.
inline Column analysedColumn(const Document& document) {
  const Measure measure = analysedMeasure(document);
  return {measureLabel(measure), document.shownGroup(), measure};
}

// Each model's paired difference from the focus, or without one from the best model.
Finding differencesFromFocus(const Document& document, int dataset);
// Why models whose error bars overlap can still differ.
QString pairingExplanation();

Finding byUserActivity(const Document& document, int dataset);
Finding byItemPopularity(const Document& document, int dataset);

// It needs Study::timesFits.
Finding againstTrainingTime(const Document& document, int dataset);

// Of the models that stop on validation data, in the first repeat.
Finding learningCurves(const Document& document, int dataset);

// Each setting that the study sweeps, once. kRankSetting may be one.
QStringList sweptSettings(const Study& study);
// One line for each model whose setting is swept.
Finding sweepOf(const Document& document, int dataset, const QString& setting);

// The terms of each of these, but for its measure.
Explanations explainDifferences(const Document& document);
Explanations explainUserActivity(const Document& document);
Explanations explainItemPopularity(const Document& document);
Explanations explainTrainingTime(const Document& document);
Explanations explainLearningCurves(const Document& document);
Explanations explainSweep(const Document& document);

// Which model is best by full NDCG, or by RMSE, at the rate and rank of the sliders: by how much, and which
// cannot be told from it. Empty until every model has its results.
QString bestModelVerdict(const Document& document, int dataset);
// One for each dataset that has one, led by its name where there are several.
QStringList bestModelVerdicts(const Document& document);

// The user's choice, as far as the study has it. Otherwise full Recall and NDCG at its first two K, or both
// errors.
std::vector<Measure> tableMeasures(const Document& document);

// A row for each model and a column for each dataset and measure, at the rate and rank of the sliders. The
// marks and the gain row are about the focus, or without one about the best of each column.
Table mainTable(const Document& document);

// The same columns for each model that has variants, and those, which are tested against it. It has no rows
// without a variant.
Table ablationTable(const Document& document);

}  // namespace asnmf
