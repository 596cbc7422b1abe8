#include "core/report/stability/stability_figures.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"

namespace asnmf {
namespace {

constexpr const char* kMeasuredColour = "#009E73";

// A line of one of quantitiesOf().
struct QuantityLine {
  QString quantity;
  QString colour;
  Series::Stroke stroke = Series::Stroke::Solid;
  bool showValues = false;
  QString label = {};  // In place of the quantity's own.
};

QString holdoutSubtitle(const Document& document, int dataset, HoldoutAxis axis) {
  const Study& study = document.study;
  const QString held =
      axis == HoldoutAxis::Rate ? rankPhrase(study) : QString("%1% of the items fitted").arg(study.chartRate);
  return QString("%1, %2, %3AS-NMF, %4, seed %5")
      .arg(datasetLabel(document.results[dataset].facts), nameOf(study.task), study.tune ? "tuned " : "",
           held, QString::number(study.seed));
}

QString holdoutStamp(const Document& document, int dataset, HoldoutAxis axis) {
  const int measured = countHoldouts(document, dataset, axis);
  const auto wanted = std::ssize(holdoutsAlong(document.study, axis));
  if (measured == 0 || measured == wanted) return {};
  return QString("Partial: %1 of %2 %3 measured.")
      .arg(measured)
      .arg(wanted)
      .arg(axis == HoldoutAxis::Rate ? "rates" : "ranks");
}

// Completes a figure whose name and title lack only the axis.
Figure alongAxis(Figure figure, const Document& document, int dataset, HoldoutAxis axis,
                 const std::vector<QuantityLine>& lines) {
  const bool byRate = axis == HoldoutAxis::Rate;
  figure.name += byRate ? "-by-rate" : "-by-rank";
  figure.title += byRate ? ", by training rate" : ", by rank";
  figure.subtitle = holdoutSubtitle(document, dataset, axis);
  figure.stamp = holdoutStamp(document, dataset, axis);
  figure.caption = figure.title + ": " + figure.subtitle + ". " + figure.caption +
                   preprocessingNote(document.results[dataset].facts);
  figure.x = {.title = byRate ? "Share of the items fitted" : "Rank r", .logarithmic = !byRate};
  for (const QuantityLine& line : lines) {
    figure.series.push_back({.kind = Series::Kind::Line,
                             .colour = line.colour,
                             .stroke = line.stroke,
                             .showMarkers = line.stroke != Series::Stroke::Dotted,
                             .showValues = line.showValues});
  }
  for (const CellKey& key : holdoutsAlong(document.study, axis)) {
    const double x = byRate ? figure.x.categories.size() : key.rank;
    if (byRate) figure.x.categories.append(QString::number(key.rate) + '%');
    const ItemHoldout* holdout = holdoutAt(document, dataset, key);
    if (holdout == nullptr) continue;
    for (const HoldoutQuantity& quantity :
         quantitiesOf(document.study, *holdout, document.view.whatIf.delta)) {
      const auto line = std::ranges::find(lines, QString(quantity.name), &QuantityLine::quantity);
      if (line == lines.end() || !quantity.value) continue;
      Series& series = figure.series[line - lines.begin()];
      series.name = line->label.isEmpty() ? quantity.label : line->label;
      series.points.push_back({.x = x, .y = *quantity.value});
    }
  }
  std::erase_if(figure.series, [](const Series& series) { return series.points.empty(); });
  // A line of one point has no length.
  for (Series& series : figure.series) series.showMarkers = series.showMarkers || series.points.size() == 1;
  return figure;
}

// Of all quantities, unless some are `wanted`.
Table tableOfQuantities(const Document& document, int dataset, HoldoutAxis axis, const QString& name,
                        const QStringList& wanted) {
  const bool byRate = axis == HoldoutAxis::Rate;
  const double delta = document.view.whatIf.delta;
  Table table{
      .name = "table-" + name + (byRate ? "-by-rate" : "-by-rank"),
      .title = "Stability with items held out: " + holdoutSubtitle(document, dataset, axis),
      .note = QString("δ = %1.").arg(formatExact(delta)) + preprocessingNote(document.results[dataset].facts),
      .columns = {"Quantity"}};
  table.stamp = holdoutStamp(document, dataset, axis);
  for (const CellKey& key : holdoutsAlong(document.study, axis)) {
    const ItemHoldout* holdout = holdoutAt(document, dataset, key);
    if (holdout == nullptr) continue;
    table.columns.append(byRate ? QString("%1% fitted").arg(key.rate) : QString("Rank %1").arg(key.rank));
    for (std::size_t row = 0;
         const HoldoutQuantity& quantity : quantitiesOf(document.study, *holdout, delta)) {
      if (!wanted.isEmpty() && !wanted.contains(quantity.name)) continue;
      if (row == table.rows.size()) table.rows.push_back({{quantity.label}});
      table.rows[row++].push_back(
          {quantity.value ? formatNumber(*quantity.value) : QString(), quantity.value});
    }
  }
  std::erase_if(table.rows, [](const std::vector<TableCell>& row) {
    return std::ranges::none_of(row, [](const TableCell& cell) { return cell.number.has_value(); });
  });
  return table;
}

}  // namespace

const ItemHoldout* holdoutAt(const Document& document, int dataset, const CellKey& key) {
  const DatasetResults& results = document.results[dataset];
  return results.holdout(document.study, key);
}

const ItemHoldout* holdoutAtSliders(const Document& document, int dataset) {
  return holdoutAt(document, dataset, shownHoldout(document.study));
}

int countHoldouts(const Document& document, int dataset, HoldoutAxis axis) {
  return static_cast<int>(std::ranges::count_if(holdoutsAlong(document.study, axis), [&](const CellKey& key) {
    return holdoutAt(document, dataset, key) != nullptr;
  }));
}

std::vector<HoldoutQuantity> quantitiesOf(const Study& study, const ItemHoldout& holdout, double delta) {
  using Value = std::optional<double>;
  const Bounds bounds = holdout.bounds(delta);
  const LossCertificate* certificate = holdout.certificateFor(study);
  const Value ceiling = certificate != nullptr ? certificate->ceiling : Value();
  const std::optional<Replacements>& replaced = holdout.replacements;
  return {{"train_loss", "Training loss", holdout.inputs.risk},
          {"heldout_loss", "Held-out loss", holdout.heldOut.mean},
          {"certificate", "Certificate", certificate != nullptr ? certificate->at(delta) : Value(), ceiling},
          {"certificate_bernstein", "Certificate (empirical Bernstein)", holdout.bernsteinCertificate(delta),
           holdout.bernstein ? holdout.bernstein->ceiling : Value()},
          {"loss_spread", "Loss spread", holdout.lossSpread},
          {"beta_certified", "Certified β (ceiling)", ceiling},
          {"beta_fixed", "β, Theorem 3", bounds.betaFixed},
          {"bound_fixed", "Theorem 4 (U fixed)", bounds.boundFixed, holdout.inputs.maxLoss},
          {"beta_measured", "Measured β", replaced ? replaced->measuredBeta : Value()},
          {"refit_spread", "Refit spread", replaced ? replaced->refitSpread : Value()},
          {"beta_updated", "β, Theorem 5", bounds.betaUpdated},
          {"bound_updated", "Theorem 6 (U updated)", bounds.boundUpdated, holdout.inputs.maxLoss}};
}

Figure certificateFigure(const Document& document, int dataset, HoldoutAxis axis) {
  const QString colour = document.colourOf(document.study.boundedModel());
  const QString confidence = confidencePercent(document.view.whatIf.delta);
  return alongAxis(
      {.name = "certificate",
       .title = "Certified loss of a new item",
       .caption =
           QString("An item's loss is the weighted squared error of its best non-negative reconstruction. "
                   "Each certificate bounds its expectation with %1 confidence, if items are independent "
                   "draws. The fewer items are held out, the looser it is.")
               .arg(confidence),
       .y = {.title = "Mean loss of an item", .includeLow = 0}},
      document, dataset, axis,
      {{"certificate_bernstein", kFixedBasisColour, Series::Stroke::Solid, true},
       {"certificate", colour, Series::Stroke::Solid, true, QString("Certificate (%1)").arg(confidence)},
       {"heldout_loss", {}},
       {"train_loss", kMeasuredColour, Series::Stroke::Dashed}});
}

Figure lossFigure(const Document& document, int dataset, HoldoutAxis axis) {
  return alongAxis(
      {.name = "loss",
       .title = "Bounds on the expected loss",
       .caption =
           "Whole items are held out, as the paper's theory assumes. No loss can exceed the ceiling, so a "
           "bound above it says nothing.",
       .y = {.title =
                 QString("Loss of an item, δ = %1 (log scale)").arg(formatExact(document.view.whatIf.delta)),
             .logarithmic = true}},
      document, dataset, axis,
      {{"bound_updated", kUpdatedBasisColour},
       {"bound_fixed", kFixedBasisColour},
       {"beta_certified", {}, Series::Stroke::Dotted, false, "Ceiling"},
       {"certificate_bernstein", kMeasuredColour},
       {"certificate", document.colourOf(document.study.boundedModel())},
       {"heldout_loss", {}, Series::Stroke::Dashed}});
}

Figure betaFigure(const Document& document, int dataset, HoldoutAxis axis) {
  return alongAxis(
      {.name = "beta",
       .title = "Bounds on a difference in loss",
       .caption =
           "The loss spread is the largest minus the smallest loss of an item. Theorem 3 claims to bound "
           "it, and the certified β does. The refit spread, which Theorem 5 claims to bound, also covers "
           "the refits with one item replaced. Measured β is the largest change of any item's loss in "
           "those refits: a lower estimate, and no guarantee.",
       .y = {.title = "Difference in loss (log scale)", .logarithmic = true}},
      document, dataset, axis,
      {{"beta_updated", kUpdatedBasisColour},
       {"beta_fixed", kFixedBasisColour},
       {"beta_certified", document.colourOf(document.study.boundedModel()), Series::Stroke::Solid, true,
        "Certified β"},
       {"refit_spread", {}, Series::Stroke::Dashed},
       // It often lies on the refit spread, which markers would hide.
       {"loss_spread", kFixedBasisColour, Series::Stroke::Dotted},
       {"beta_measured", kMeasuredColour}});
}

Table holdoutTable(const Document& document, int dataset, HoldoutAxis axis) {
  return tableOfQuantities(document, dataset, axis, "stability", {});
}

Table certificateTable(const Document& document, int dataset, HoldoutAxis axis) {
  return tableOfQuantities(
      document, dataset, axis, "certificate",
      {"train_loss", "heldout_loss", "certificate", "certificate_bernstein", "beta_certified"});
}

}  // namespace asnmf
