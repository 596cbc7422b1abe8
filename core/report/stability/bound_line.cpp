#include "core/report/stability/bound_line.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/report/stability/stability_figures.h"

namespace asnmf {
namespace {

bool isBeta(LineKind line) {
  return line == LineKind::BetaFixed || line == LineKind::BetaUpdated;
}

bool holdsUFixed(LineKind line) {
  return line != LineKind::BetaUpdated && line != LineKind::BoundUpdated;
}

QString theoremOf(LineKind line) {
  return QString("Theorem %1").arg((holdsUFixed(line) ? 3 : 5) + (isBeta(line) ? 0 : 1));
}

double betaOfLine(LineKind line, const BoundInputs& inputs) {
  return lineValue(holdsUFixed(line) ? LineKind::BetaFixed : LineKind::BetaUpdated, inputs);
}

// The measured difference of two losses that the line's β claims to bound, if it is above that β.
std::optional<double> contradictingSpread(const Document& document, int dataset, LineKind line,
                                          const BoundInputs& inputs) {
  const ItemHoldout* holdout = holdoutAtSliders(document, dataset);
  if (holdout == nullptr) return std::nullopt;
  const double spread =
      !holdsUFixed(line) && holdout->replacements ? holdout->replacements->refitSpread : holdout->lossSpread;
  return betaOfLine(line, inputs) < spread ? std::optional(spread) : std::nullopt;
}

QString verdictOf(const Document& document, int dataset, LineKind line, const BoundInputs& measured) {
  const bool isWhatIf = document.view.whatIf.departsFromData();
  const BoundInputs inputs = document.view.whatIf.appliedTo(measured);
  const double value = lineValue(line, inputs);
  const bool isVacuous = value >= measured.maxLoss && measured.maxLoss > 0;
  const QString opening =
      QString("%1%2 gives %3").arg(isWhatIf ? "What if: " : "", theoremOf(line), formatNumber(value));
  if (const auto spread = contradictingSpread(document, dataset, line, inputs)) {
    return QString(
               "%1, which %2 the trivial bound of %3. The data contradict it: β is %4, yet two losses differ "
               "by %5.")
        .arg(opening, isVacuous ? "is still above" : "beats", formatNumber(measured.maxLoss),
             formatNumber(betaOfLine(line, inputs)), formatNumber(*spread));
  }
  if (!isVacuous) {
    return QString("%1, which beats the trivial bound of %2%3.")
        .arg(opening, formatNumber(measured.maxLoss), isWhatIf ? " but does not describe these data" : "");
  }
  return QString("%1, which says nothing: no training loss can exceed %2.")
      .arg(opening, formatNumber(measured.maxLoss));
}

BoundPoints boundPoints(const Document& document, int dataset, const std::vector<Group>& groups) {
  BoundPoints points;
  for (const Group& group : groups)
    points.push_back(document.results[dataset].boundInputs(document.study, group));
  return points;
}

// The range of the axis: from a decade below the lowest what-if bound, which leaves room for the
// certificate's labels, to the highest bound that moving one slider gives.
std::pair<double, double> reachOfSliders(const BoundPoints& points, double delta) {
  std::vector<double> values;
  for (const auto& found : points) {
    if (!found) continue;
    const BoundInputs measured = WhatIf{{}, {}, delta}.appliedTo(found->inputs);
    values.insert(values.end(),
                  {(measured.risk > 0 ? measured.risk : measured.maxLoss) / 10,
                   kLargestWhatIf * paperBounds(measured).boundFixed,
                   paperBounds(rescaledToRank(measured, found->rank, kLargestAutoRank)).boundFixed});
  }
  // In whole decades, with a margin for the sliders' rounding and for M = R².
  return {std::pow(10, std::floor(std::log10(std::ranges::min(values)))),
          std::pow(10, std::ceil(std::log10(1.1 * std::ranges::max(values))))};
}

}  // namespace

QString whatIfStamp(const Document& document, int dataset) {
  const WhatIf& whatIf = document.view.whatIf;
  if (!whatIf.departsFromData()) return {};
  QStringList values;
  if (whatIf.normX) values.append(QString("R = %1").arg(formatNumber(*whatIf.normX)));
  if (whatIf.normU) values.append(QString("‖U‖ = %1").arg(formatNumber(*whatIf.normU)));
  const auto found = document.results[dataset].boundInputs(document.study, document.shownGroup());
  const bool isContradicted =
      found && contradictingSpread(document, dataset, document.view.line, whatIf.appliedTo(found->inputs));
  return QString("What-if%1: %2.")
      .arg(isContradicted ? " that the data contradict" : " line", values.join(", "));
}

QString rangeInWords(const std::vector<Point>& points) {
  const auto [lowest, highest] = std::ranges::minmax(points, {}, &Point::y);
  const bool inMillions = highest.y >= 1e6 && highest.y < 1e9;
  const bool inBillions = highest.y >= 1e9 && highest.y < 1e12;
  const auto textOf = [&](double value) {
    if (inMillions || inBillions) return formatNumber(value / (inMillions ? 1e6 : 1e9), 2);
    return value >= 1e3 && value < 1e6 ? formatCount(std::llround(roundToDigits(value, 3)))
                                       : formatNumber(value);
  };
  QStringList ends{textOf(lowest.y), textOf(highest.y)};
  ends.removeDuplicates();
  return ends.join(" to ") + (inMillions ? " million" : inBillions ? " billion" : "");
}

double lineValue(LineKind line, const BoundInputs& inputs) {
  const Bounds bounds = paperBounds(inputs);
  if (isBeta(line)) return holdsUFixed(line) ? bounds.betaFixed : bounds.betaUpdated;
  return holdsUFixed(line) ? bounds.boundFixed : bounds.boundUpdated;
}

QString formulaOf(LineKind line, const BoundInputs& inputs) {
  const QString normX = formatNumber(inputs.normX);
  const QString users = formatCount(std::llround(inputs.users));
  const QString items = formatCount(std::llround(inputs.items));
  const QString rank = QString::number(inputs.rank);
  const bool fixed = holdsUFixed(line);
  const QString beta = formatNumber(betaOfLine(line, inputs));
  const QString moreSymbols = fixed ? "" : " + R√m + r√m";
  const QString moreNumbers = fixed ? "" : QString(" + %1·√%2 + %3·√%2").arg(normX, users, rank);
  QString formula = QString("β = R (√(mr) + r%1) ‖U‖ = %2 · (√(%3 · %4) + %4%5) · %6 = %7")
                        .arg(moreSymbols, normX, users, rank, moreNumbers, formatNumber(inputs.normU), beta);
  if (isBeta(line)) return formula;
  return formula +
         QString(
             "\nbound = risk + β + (2nβ + M) √(ln(1/δ) / (2n)) = %1 + %2 + (2 · %3 · %2 + %4) √(ln(1/%5) / "
             "(2 · %3)) = %6")
             .arg(formatNumber(inputs.risk), beta, items, formatNumber(inputs.maxLoss),
                  formatExact(inputs.delta), formatNumber(lineValue(line, inputs)));
}

void addBoundLine(Figure& figure, const Document& document, int dataset, const std::vector<Group>& groups) {
  const BoundPoints points = boundPoints(document, dataset, groups);
  addBoundLine(figure, document.view.line, document.view.whatIf, points, "an item");
  if (std::ranges::any_of(points, [](const auto& found) { return found.has_value(); }))
    figure.stamp = (whatIfStamp(document, dataset) + ' ' + figure.stamp).trimmed();
}

void addBoundLine(Figure& figure, LineKind kind, const WhatIf& whatIf, const BoundPoints& points,
                  const QString& aSample) {
  const QString quantity = isBeta(kind) ? "β" : "bound";
  QStringList qualifiers{theoremOf(kind)};
  if (!isBeta(kind) && whatIf.delta != kDefaultDelta) qualifiers.append("δ = " + formatExact(whatIf.delta));
  Series shown{
      .name = QString("%1 %2 (%3)")
                  .arg(whatIf.departsFromData() ? "What-if" : "AS-NMF", quantity, qualifiers.join(", ")),
      .kind = Series::Kind::Line,
      .stroke = whatIf.departsFromData() ? Series::Stroke::Dashed : Series::Stroke::Solid,
      .onRightAxis = true,
      .showValues = true};
  Series measured{.name = "as measured",
                  .kind = Series::Kind::Line,
                  .stroke = Series::Stroke::Faint,
                  .onRightAxis = true,
                  .showMarkers = points.size() == 1,
                  .inLegend = kind != LineKind::BoundAndCertificate};
  Series trivial{.name = "Trivial: R²",
                 .kind = Series::Kind::Line,
                 .stroke = Series::Stroke::Dotted,
                 .onRightAxis = true,
                 .showMarkers = points.size() == 1};  // A line of one point has no length.
  for (double position = 0; const auto& found : points) {
    if (found) {
      const BoundInputs asMeasured = WhatIf{{}, {}, whatIf.delta}.appliedTo(found->inputs);
      shown.points.push_back(
          {.x = position, .y = lineValue(kind, whatIf.appliedTo(found->inputs)), .stale = found->stale});
      measured.points.push_back({.x = position, .y = lineValue(kind, asMeasured), .stale = found->stale});
      trivial.points.push_back({.x = position, .y = found->inputs.maxLoss, .stale = found->stale});
    }
    ++position;
  }
  if (shown.points.empty()) return;
  shown.label = (whatIf.departsFromData() ? "What-if " + quantity
                 : isBeta(kind)           ? QString("The paper's β for AS-NMF")
                                          : QString("The paper's bound on AS-NMF's loss")) +
                ": " + rangeInWords(shown.points);
  if (kind == LineKind::BoundAndCertificate) figure.series.push_back(trivial);
  if (whatIf.departsFromData()) figure.series.push_back(measured);
  figure.series.push_back(shown);
  figure.rightY = {.title = isBeta(kind)                            ? "β (log scale)"
                            : kind == LineKind::BoundAndCertificate ? "Loss (log)"
                                                                    : "Loss bound (log)",
                   .logarithmic = true};
  figure.caption +=
      QString(
          " The %1 of %2 is for AS-NMF's first repeat, on the logarithmic right axis: it is about %3's "
          "squared reconstruction loss, not about accuracy.")
          .arg(quantity, theoremOf(kind), aSample);
  if (whatIf.departsFromData())
    figure.caption += " The faint line has the measured values. A what-if R brings M = R² with it.";
  if (kind != LineKind::BoundAndCertificate) return;
  std::tie(figure.rightY.includeLow, figure.rightY.includeHigh) = reachOfSliders(points, whatIf.delta);
  figure.caption += QString(" No training %1's loss can exceed R², so a bound above that says nothing.")
                        .arg(aSample.section(' ', 1));
}

std::optional<std::pair<double, double>> lineRange(const Document& document, BoundControl control,
                                                   double from, double to) {
  if (!isPaperLine(document.view.line)) return std::nullopt;
  std::vector<double> values;
  for (const Group& group : rateGroups(document.study)) {
    const auto found = document.results[document.view.dataset].boundInputs(document.study, group);
    if (!found) continue;
    values.push_back(
        lineValue(document.view.line, WhatIf{{}, {}, document.view.whatIf.delta}.appliedTo(found->inputs)));
    for (const double end : {from, to}) {
      WhatIf whatIf = document.view.whatIf;
      if (control == BoundControl::NormX) whatIf.normX = end;
      if (control == BoundControl::NormU) whatIf.normU = end;
      const int rank = control == BoundControl::Rank ? static_cast<int>(end) : found->rank;
      const BoundInputs measured = rescaledToRank(found->inputs, found->rank, rank);
      values.push_back(lineValue(document.view.line, measured));
      values.push_back(lineValue(document.view.line, whatIf.appliedTo(measured)));
    }
  }
  if (values.empty()) return std::nullopt;
  if (document.view.line == LineKind::BoundAndCertificate) {
    const auto [low, high] = reachOfSliders(
        boundPoints(document, document.view.dataset, rateGroups(document.study)), document.view.whatIf.delta);
    values.insert(values.end(), {low, high});
  }
  return std::pair(std::ranges::min(values), std::ranges::max(values));
}

QString boundInPlainWords(const Document& document, int dataset) {
  const View& view = document.view;
  if (!document.study.hasBounds())
    return view.line == LineKind::BoundAndCertificate
               ? ""
               : "This line is about AS-NMF, which is not among the models.";
  const auto found = document.results[dataset].boundInputs(document.study, document.shownGroup());
  if (!found) return {};
  if (view.line != LineKind::BoundAndCertificate) return explainBound(document, dataset).sentence;
  const BoundInputs inputs = view.whatIf.appliedTo(found->inputs);
  const bool isVacuous = lineValue(view.line, inputs) >= found->inputs.maxLoss;
  if (view.whatIf.departsFromData()) {
    const QString trivial = formatNumber(found->inputs.maxLoss);
    return "The dashed line is the paper's bound for made-up values; the faint one has the measured "
           "values. " +
           (contradictingSpread(document, dataset, view.line, inputs)
                ? QString("The data contradict this what-if.")
            : isVacuous ? QString("Above %1, the most that a training loss can be, a bound says nothing.")
                              .arg(trivial)
                        : QString("Below %1 it would say something, but not about these data.").arg(trivial));
  }
  const ItemHoldout* holdout = holdoutAtSliders(document, dataset);
  const bool isCertified = holdout != nullptr && holdout->certificateFor(document.study) != nullptr;
  return QString("The lines are upper limits on AS-NMF's loss, its error in rebuilding a new item's data. ") +
         (isVacuous ? "The paper's bound is too large to say anything here. " : "") +
         (isCertified ? QString("The certified limit holds with %1 confidence, and the measured loss is %2.")
                            .arg(confidencePercent(view.whatIf.delta), formatNumber(holdout->heldOut.mean))
                      : whyNoCertificate(document, dataset));
}

BoundExplanation explainBound(const Document& document, int dataset) {
  if (document.view.line == LineKind::Certificate)
    return {certificateVerdict(document, dataset).sentence, certificateFormula(document, dataset)};
  const LineKind line = isPaperLine(document.view.line) ? document.view.line : LineKind::BoundFixed;
  if (!document.study.hasBounds()) {
    return {"The paper's bound is measured on AS-NMF, which is not among the models.", {}};
  }
  const auto found = document.results[dataset].boundInputs(document.study, document.shownGroup());
  if (!found) return {"The bound follows when AS-NMF has been trained.", {}};
  BoundExplanation explanation{(found->stale ? "Estimate until AS-NMF is retrained: " : "") +
                                   verdictOf(document, dataset, line, found->inputs),
                               formulaOf(line, document.view.whatIf.appliedTo(found->inputs))};
  if (line != LineKind::BoundAndCertificate) return explanation;
  const ItemHoldout* holdout = holdoutAtSliders(document, dataset);
  const LossCertificate* certificate = holdout != nullptr ? holdout->certificateFor(document.study) : nullptr;
  if (certificate != nullptr) explanation.formula += '\n' + certificateFormula(document, dataset);
  if (found->stale || document.view.whatIf.departsFromData()) return explanation;
  explanation.sentence +=
      ' ' + (certificate == nullptr ? whyNoCertificate(document, dataset)
                                    : QString("The certificate is %1.")
                                          .arg(formatNumber(certificate->at(document.view.whatIf.delta))));
  return explanation;
}

}  // namespace asnmf
