#include "core/report/stability/stability_explorer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/stability_figures.h"

namespace asnmf {
namespace {

constexpr int kCurveSteps = 60;

struct BoundTerm {
  const char* name;
  double value;
};

LineKind betaOf(LineKind theorem) {
  return theorem == LineKind::BoundFixed ? LineKind::BetaFixed : LineKind::BetaUpdated;
}

// They add up to the bound.
std::array<BoundTerm, 4> termsOf(const BoundInputs& inputs, LineKind theorem) {
  const double beta = lineValue(betaOf(theorem), inputs);
  const double confidence = confidenceFactor(inputs);
  return {{{"2nβ √(ln(1/δ)/2n)", 2 * inputs.items * beta * confidence},
           {"β", beta},
           {"M √(ln(1/δ)/2n)", inputs.maxLoss * confidence},
           {"risk", inputs.risk}}};
}

std::optional<double> spreadOf(const ItemHoldout* holdout, LineKind theorem) {
  if (holdout == nullptr) return std::nullopt;
  if (theorem == LineKind::BoundFixed) return holdout->lossSpread;
  return holdout->replacements ? std::optional(holdout->replacements->refitSpread) : std::nullopt;
}

class Explorer {
 public:
  Explorer(const Document& document, int dataset, const DatasetResults::MeasuredInputs& found,
           BoundInput varied, LineKind theorem)
      : whatIf_(document.view.whatIf),
        rank_(found.rank),
        measured_(found.inputs),
        present_(whatIf_.appliedTo(measured_)),
        stale_(found.stale),
        spread_(spreadOf(holdoutAtSliders(document, dataset), theorem)),
        varied_(varied),
        theorem_(theorem) {}

  Figure curves(Figure figure) const {
    for (const auto& [theorem, colour] : {std::pair{LineKind::BoundUpdated, kUpdatedBasisColour},
                                          {LineKind::BoundFixed, kFixedBasisColour}}) {
      const auto bound = [kind = theorem](const BoundInputs& inputs) { return lineValue(kind, inputs); };
      figure.series.push_back(
          curve(theorem == LineKind::BoundFixed ? "Theorem 4 (U fixed)" : "Theorem 6 (U updated)", colour,
                Series::Stroke::Solid, bound));
      figure.series.push_back(presentPoint(figure.series.back(), bound(present_)));
    }
    figure.series.push_back(curve("M = R²", {}, Series::Stroke::Dotted,
                                  [](const BoundInputs& inputs) { return inputs.maxLoss; }));
    return figure;
  }

  Figure terms(Figure figure) const {
    const QString colour = theorem_ == LineKind::BoundFixed ? kFixedBasisColour : kUpdatedBasisColour;
    const auto present = termsOf(present_, theorem_);
    // The terms with β take the theorem's colour.
    for (std::size_t term = 0; term < present.size(); ++term) {
      figure.series.push_back(
          curve(present[term].name, term < 2 ? colour : QString(),
                term % 2 == 0 ? Series::Stroke::Solid : Series::Stroke::Dashed,
                [&](const BoundInputs& inputs) { return termsOf(inputs, theorem_)[term].value; }));
      figure.series.push_back(presentPoint(figure.series.back(), present[term].value));
    }
    // It was measured at one rank and one number of items.
    if (spread_ && varied_ != BoundInput::Rank && varied_ != BoundInput::Items) {
      figure.series.push_back(curve("measured " + spreadName(),
                                    modelNamed(Study().boundedModel()).identity().colour,
                                    Series::Stroke::Dotted, [this](const BoundInputs&) { return spread(); }));
    }
    return figure;
  }

  QString theoremName() const { return theorem_ == LineKind::BoundFixed ? "Theorem 4" : "Theorem 6"; }

  QString presentValues() const {
    return QString("R = %1, r = %2, ‖U‖ = %3, m = %4, n = %5, δ = %6")
        .arg(formatNumber(present_.normX), QString::number(present_.rank), formatNumber(present_.normU),
             formatCount(std::llround(present_.users)), formatCount(std::llround(present_.items)),
             formatExact(present_.delta))
        .replace(" = ", "\u00A0=\u00A0");
  }

  QString formula() const { return formulaOf(theorem_, present_); }

  QString dominantTerm() const {
    const double bound = lineValue(theorem_, present_);
    const BoundTerm largest = std::ranges::max(termsOf(present_, theorem_), {}, &BoundTerm::value);
    if (bound <= 0) return QString("%1 gives 0, because every value is 0.").arg(theoremName());
    QString text = QString("Largest term: at the marked values %1 gives %2, of which %3% is the term %4.")
                       .arg(theoremName(), formatNumber(bound),
                            QString::number(100 * largest.value / bound, 'f', 1), largest.name);
    if (largest.value == termsOf(present_, theorem_).front().value)
      text += " β does not shrink with n, so that term grows as √n: more items make the bound worse.";
    return text;
  }

  QString checkAgainstData() const {
    const double beta = lineValue(betaOf(theorem_), present_);
    QStringList sentences;
    if (!spread_) {
      sentences.append(
          QString(
              "Not checked against the data: β is %1. To check it, measure the %2 that it claims to bound.")
              .arg(formatNumber(beta), spreadName()));
    } else if (beta < spread()) {
      sentences.append(
          QString(
              "The data contradict %1: β would be %2, below the measured %3 of %4 that it claims to bound.")
              .arg(whatIf_.departsFromData() ? "these what-if values" : "the theorem at these values",
                   formatNumber(beta), spreadName(), formatNumber(spread())));
    } else {
      sentences.append(
          QString("Against the data: β is %1, which covers the %2 of %3 measured with items held out.")
              .arg(formatNumber(beta), spreadName(), formatNumber(spread())));
    }
    if (present_.normX < measured_.normX) {
      sentences.append(
          QString("R must bound every item's norm, and one has %1.").arg(formatNumber(measured_.normX)));
    }
    return sentences.join(' ');
  }

 private:
  double spread() const { return spread_.value(); }
  QString spreadName() const { return theorem_ == LineKind::BoundFixed ? "loss spread" : "refit spread"; }

  // The present value of the varied input, and the ends of its axis.
  std::array<double, 3> span() const {
    switch (varied_) {
      case BoundInput::NormX:
        return {present_.normX, measured_.normX * kSmallestWhatIf, measured_.normX * kLargestWhatIf};
      case BoundInput::Rank:
        return {static_cast<double>(rank_), 1, std::max(512.0, 2.0 * rank_)};
      case BoundInput::NormU:
        return {present_.normU, measured_.normU * kSmallestWhatIf, measured_.normU * kLargestWhatIf};
      case BoundInput::Delta:
        return {present_.delta, 1e-4, 0.5};
      case BoundInput::Items:
        break;
    }
    return {present_.items, 10, 1e6};
  }

  // As if the input's own control were moved there: R brings M with it, and r a ‖U‖ that is not fixed.
  BoundInputs inputsAt(double x) const {
    WhatIf whatIf = whatIf_;
    BoundInputs inputs = measured_;
    if (varied_ == BoundInput::NormX) whatIf.normX = x;
    if (varied_ == BoundInput::NormU) whatIf.normU = x;
    if (varied_ == BoundInput::Delta) whatIf.delta = x;
    if (varied_ == BoundInput::Items) inputs.items = x;
    if (varied_ == BoundInput::Rank) inputs = rescaledToRank(inputs, rank_, static_cast<int>(x));
    return whatIf.appliedTo(inputs);
  }

  Series curve(const QString& name, const QString& colour, Series::Stroke stroke,
               const std::function<double(const BoundInputs&)>& value) const {
    const auto [present, from, to] = span();
    const double low = std::min(from, present);
    const double high = std::max(to, present);
    std::set<double> places{present};
    for (int step = 0; step <= kCurveSteps && low > 0; ++step) {
      const double x = low * std::pow(high / low, static_cast<double>(step) / kCurveSteps);
      places.insert(varied_ == BoundInput::Rank || varied_ == BoundInput::Items ? std::round(x) : x);
    }
    Series line{
        .name = name, .kind = Series::Kind::Line, .colour = colour, .stroke = stroke, .showMarkers = false};
    for (const double x : places) line.points.push_back({.x = x, .y = value(inputsAt(x)), .stale = stale_});
    return line;
  }

  Series presentPoint(const Series& line, double value) const {
    return {.name = line.name + ", present value",
            .kind = Series::Kind::Scatter,
            .colour = line.colour,
            .showValues = true,
            .inLegend = false,
            .points = {{.x = span().front(), .y = value, .stale = stale_}}};
  }

  const WhatIf whatIf_;
  const int rank_;
  const BoundInputs measured_;
  const BoundInputs present_;
  const bool stale_;
  const std::optional<double> spread_;
  const BoundInput varied_;
  const LineKind theorem_;
};

}  // namespace

QString boundInputLabel(BoundInput input) {
  constexpr std::array kLabels{"Column norm R", "Rank r", "Basis norm ‖U‖", "Failure chance δ", "Items n"};
  return kLabels[static_cast<std::size_t>(input)];
}

BoundExploration exploreBound(const Document& document, int dataset, BoundInput varied, LineKind theorem) {
  const QString symbol = boundInputLabel(varied).section(' ', -1);
  constexpr std::array kStems{"norm-x", "rank", "norm-u", "delta", "items"};
  Figure curves{.name = QString("bound-over-") + kStems[static_cast<std::size_t>(varied)],
                .title = "The paper's bounds over " + symbol,
                .x = {.title = boundInputLabel(varied) + " (log scale)", .logarithmic = true},
                .y = {.title = "Bound on the loss (log scale)", .logarithmic = true}};
  const auto found = document.results[dataset].boundInputs(document.study, document.shownGroup());
  if (!found) return {curves, {.title = "The bound's terms"}, {}};

  const Explorer explorer(document, dataset, *found, varied, theorem);
  curves.subtitle = QString("%1, AS-NMF; marked: %2")
                        .arg(datasetLabel(document.results[dataset].facts), explorer.presentValues());
  QStringList stamps;
  if (document.view.whatIf.departsFromData()) stamps.append("What-if values, not measured ones.");
  if (found->stale) stamps.append("An estimate until AS-NMF is retrained.");
  curves.stamp = stamps.join(' ');
  Figure terms = curves;
  terms.name = QString("terms-of-%1-over-%2").arg(nameOf(theorem), kStems[static_cast<std::size_t>(varied)]);
  terms.title = QString("The terms of %1 over %2").arg(explorer.theoremName(), symbol);
  terms.y.title = "Term of the bound (log scale)";
  return {explorer.curves(curves),
          explorer.terms(terms),
          {explorer.dominantTerm(), explorer.checkAgainstData(), explorer.formula()}};
}

}  // namespace asnmf
