#pragma once

#include "core/report/common/compare_notes.h"

namespace asnmf {

// A chart, and its answer in plain words. The sentence says what is missing while the chart has no data.
struct Finding {
  QString sentence;
  Figure figure;
};

// All of these show the analysed measure at the rate and rank of the sliders.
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

// Each setting that the study sweeps, once. kRankSetting may be one.
QStringList sweptSettings(const Study& study);
// One line for each model whose setting is swept.
Finding sweepOf(const Document& document, int dataset, const QString& setting);

}  // namespace asnmf
