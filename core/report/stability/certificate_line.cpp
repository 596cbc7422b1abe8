#include "core/base/text.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/stability_figures.h"

namespace asnmf {
namespace {

std::optional<Point> certificatePoint(const Document& document, int dataset, const CellKey& key, double x) {
  const Study& study = document.study;
  const DatasetResults& results = document.results[dataset];
  const ItemHoldout* holdout = holdoutAt(document, dataset, key);
  const bool stale = holdout == nullptr;
  if (stale) {
    // The latest of the nearest rank stands in.
    for (const ItemHoldout* measured : results.store.all<ItemHoldout>()) {
      const FitRequest& other = measured->request;
      if (other.rate != key.rate || other.seed != key.seed || other.contentHash != results.facts.contentHash)
        continue;
      if (holdout == nullptr || std::abs(other.rank - key.rank) <= std::abs(holdout->request.rank - key.rank))
        holdout = measured;
    }
  }
  const LossCertificate* certificate = holdout != nullptr ? holdout->certificateFor(study) : nullptr;
  if (certificate == nullptr) return std::nullopt;
  return Point{.x = x, .y = certificate->at(document.view.whatIf.delta), .stale = stale};
}

}  // namespace

Series certificateSeries(const std::vector<Point>& points, double delta, const QString& colour) {
  return {.name = "AS-NMF certificate" +
                  (delta == kDefaultDelta ? QString() : " (δ = " + formatExact(delta) + ')'),
          .kind = Series::Kind::Line,
          .colour = colour,
          .onRightAxis = true,
          .showValues = true,
          .points = points,
          .label = "Certified limit on AS-NMF's loss: " + rangeInWords(points)};
}

void addCertificateLine(Figure& figure, const Document& document, int dataset,
                        const std::vector<Group>& groups) {
  const Study& study = document.study;
  const double delta = document.view.whatIf.delta;
  std::vector<Point> points;
  for (int position = 0; position < std::ssize(groups) && study.hasBounds(); ++position) {
    if (const auto point =
            certificatePoint(document, dataset, lineHoldout(study, groups[position].rate), position))
      points.push_back(*point);
  }
  if (points.empty()) {
    if (document.view.line == LineKind::Certificate)
      figure.stamp = (figure.stamp + ' ' + whyNoCertificate(document, dataset)).trimmed();
    return;
  }
  figure.series.push_back(certificateSeries(points, delta, document.colourOf(study.boundedModel())));
  figure.rightY = {.title = "Loss bound", .includeLow = 0};
  figure.caption +=
      QString(
          " The certificate bounds AS-NMF's expected reconstruction loss on a new item, with %1 confidence "
          "at each point. It belongs to a separate fit on %2 of the items, not to the bars' fits.")
          .arg(confidencePercent(delta),
               usesRate(study.split) ? "the training rate's share" : QString("%1%").arg(study.chartRate));
}

QString certificateFormula(const Document& document, int dataset) {
  const ItemHoldout* holdout = holdoutAtSliders(document, dataset);
  const LossCertificate* certificate = holdout != nullptr ? holdout->certificateFor(document.study) : nullptr;
  if (certificate == nullptr) return {};
  const double delta = document.view.whatIf.delta;
  return QString(
             "certificate = the μ at which Π (1 − b + b (C − L) / (C − μ)) = 1/%1, over the losses L of %2, "
             "with the ceiling C = %3 and the bet b = %4: μ = %5")
      .arg(formatExact(delta), formatCount(holdout->heldOut.count, "held-out item"),
           formatNumber(certificate->ceiling), formatNumber(certificate->bet(delta)),
           formatNumber(certificate->at(delta)));
}

}  // namespace asnmf
