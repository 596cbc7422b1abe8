#include "core/report/bound_line.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/report/compare_text.h"

namespace asnmf {
namespace {

bool isBeta(LineKind line) {
  return line == LineKind::BetaFixed || line == LineKind::BetaUpdated;
}

bool holdsUFixed(LineKind line) {
  return line == LineKind::BetaFixed || line == LineKind::BoundFixed;
}

QString theoremOf(LineKind line) {
  return QString("Theorem %1").arg((holdsUFixed(line) ? 3 : 5) + (isBeta(line) ? 0 : 1));
}

QString whatIfStamp(const WhatIf& whatIf) {
  QStringList values;
  if (whatIf.normX) values.append(QString("R = %1, M = R²").arg(formatNumber(*whatIf.normX)));
  if (whatIf.normU) values.append(QString("‖U‖ = %1").arg(formatNumber(*whatIf.normU)));
  return QString("What-if line: %1. The faint line is measured.").arg(values.join(", "));
}

QString verdictOf(LineKind line, const BoundInputs& inputs, const BoundInputs& measured, bool isWhatIf) {
  const double value = lineValue(line, inputs);
  const QString claim = isBeta(line) ? "says that two items' losses differ by at most"
                                     : "bounds the expected loss of an item by";
  const QString opening =
      QString("%1%2 %3 %4")
          .arg(isWhatIf ? "With these what-if values, " : "", theoremOf(line), claim, formatNumber(value));
  const QString ceiling = formatNumber(measured.maxLoss);
  if (value >= measured.maxLoss && measured.maxLoss > 0) {
    return QString("%1: about %2 times the %3 that no training item's loss can pass, so it says nothing.")
        .arg(opening, formatNumber(roundToDigits(value / measured.maxLoss, 2), 2), ceiling);
  }
  return QString("%1. That is below the largest possible loss of a training item, %2%3.")
      .arg(opening, ceiling, isWhatIf ? ", but it does not describe these data" : "");
}

}  // namespace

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
  const QString beta = formatNumber(lineValue(fixed ? LineKind::BetaFixed : LineKind::BetaUpdated, inputs));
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
  const LineKind kind = document.view.line;
  const WhatIf& whatIf = document.view.whatIf;
  const QString quantity = isBeta(kind) ? "β" : "bound";
  QStringList qualifiers{theoremOf(kind)};
  if (!isBeta(kind) && whatIf.delta != kDefaultDelta) qualifiers.append("δ = " + formatExact(whatIf.delta));
  if (whatIf.departsFromData()) qualifiers.append("what-if");
  Series shown{.name = QString("AS-NMF %1 (%2)").arg(quantity, qualifiers.join(", ")),
               .kind = Series::Kind::Line,
               .stroke = whatIf.departsFromData() ? Series::Stroke::Dashed : Series::Stroke::Solid,
               .onRightAxis = true,
               .showValues = true};
  Series measured{.name = "as measured",
                  .kind = Series::Kind::Line,
                  .stroke = Series::Stroke::Faint,
                  .onRightAxis = true};
  for (double position = 0; const Group& group : groups) {
    if (const auto found = document.results[dataset].boundInputs(document.study, group)) {
      const BoundInputs asMeasured = WhatIf{{}, {}, whatIf.delta}.appliedTo(found->inputs);
      shown.points.push_back(
          {.x = position, .y = lineValue(kind, whatIf.appliedTo(found->inputs)), .stale = found->stale});
      measured.points.push_back({.x = position, .y = lineValue(kind, asMeasured), .stale = found->stale});
    }
    ++position;
  }
  if (shown.points.empty()) return;
  if (whatIf.departsFromData()) {
    figure.series.push_back(measured);
    figure.stamp = (whatIfStamp(whatIf) + ' ' + figure.stamp).trimmed();
  }
  figure.series.push_back(shown);
  figure.rightY = {.title = isBeta(kind) ? "β (log scale)" : "Loss bound (log)", .logarithmic = true};
  figure.caption +=
      QString(
          " The line is the %1 of %2 for AS-NMF's first repeat, on its own logarithmic axis: it is about "
          "an item's squared reconstruction loss, not about accuracy.")
          .arg(quantity, theoremOf(kind));
}

std::optional<std::pair<double, double>> lineRange(const Document& document, BoundControl control,
                                                   double from, double to) {
  if (!isPaperLine(document.view.line)) return std::nullopt;
  std::vector<double> values;
  for (const Group& group : rateGroups(document.study)) {
    const auto found = document.results[document.view.dataset].boundInputs(document.study, group);
    if (!found) continue;
    values.push_back(lineValue(document.view.line, found->inputs));
    for (const double end : {from, to}) {
      WhatIf whatIf = document.view.whatIf;
      if (control == BoundControl::NormX) whatIf.normX = end;
      if (control == BoundControl::NormU) whatIf.normU = end;
      const int rank = control == BoundControl::Rank ? static_cast<int>(end) : group.rank;
      const BoundInputs measured = rescaledToRank(found->inputs, group.rank, rank);
      values.push_back(lineValue(document.view.line, measured));
      values.push_back(lineValue(document.view.line, whatIf.appliedTo(measured)));
    }
  }
  if (values.empty()) return std::nullopt;
  return std::pair(std::ranges::min(values), std::ranges::max(values));
}

BoundExplanation explainBound(const Document& document, int dataset) {
  const LineKind line = isPaperLine(document.view.line) ? document.view.line : LineKind::BoundFixed;
  if (!document.study.models.contains(kBoundedModel)) {
    return {"The paper's bound is measured on AS-NMF, which is not among the models.", {}};
  }
  const auto found = document.results[dataset].boundInputs(document.study, document.shownGroup());
  if (!found) return {"The bound follows when AS-NMF has been trained.", {}};
  const BoundInputs inputs = document.view.whatIf.appliedTo(found->inputs);
  return {(found->stale ? "Estimate until AS-NMF is retrained: " : "") +
              verdictOf(line, inputs, found->inputs, document.view.whatIf.departsFromData()),
          formulaOf(line, inputs)};
}

}  // namespace asnmf
