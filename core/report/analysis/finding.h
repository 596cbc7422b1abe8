#pragma once

#include "core/figures/figure.h"
#include "core/report/common/compare_notes.h"

namespace asnmf {

// A chart, and its answer in plain words. The sentence says what is missing while the chart has no data.
struct Finding {
  QString sentence;
  Figure figure;
};

// The analysed measure at the rate and rank of the sliders.
Column analysedColumn(const Document& document);

// Gives a chart of that column its subtitle, stamp and caption, which holds `explanation`.
void describeAnalysis(Figure& figure, const Document& document, int dataset, const QString& explanation,
                      const QStringList& models);

// "4.2%", or from twice as much on "a factor of 3.1"
QString formatGain(double percent);

}  // namespace asnmf
