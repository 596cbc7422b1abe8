#include "ui/window/slider_panel.h"

#include <bit>
#include <cmath>

#include "core/base/text.h"
#include "ui/widgets/controls.h"
#include "ui/window/rank_curve.h"

namespace asnmf {
namespace {

constexpr int kStopsPerDecade = 50;

int stopsOver(double factor) {
  return static_cast<int>(std::lround(kStopsPerDecade * std::log10(factor)));
}

// 1 to 8, then four stops a doubling: few and round ranks, so that a drag often returns to a cached fit.
std::vector<double> rankStops() {
  std::vector<double> stops;
  for (int rank = 1; rank <= kLargestAutoRank;
       rank += std::max(1, static_cast<int>(std::bit_floor(static_cast<unsigned>(rank))) / 4)) {
    stops.push_back(rank);
  }
  return stops;
}

std::vector<double> rateStops() {
  std::vector<double> stops;
  for (int rate = 10; rate <= 90; rate += 5) stops.push_back(rate);
  return stops;
}

void showNorm(ValueSlider* slider, std::optional<double> measured, std::optional<double> whatIf) {
  if (!measured || *measured <= 0) {
    slider->setEnabled(false);
    return;
  }
  slider->setEnabled(true);
  const int measuredStop = stopsOver(1 / kSmallestWhatIf);
  if (!slider->isDragged()) {
    std::vector<double> stops;
    for (int stop = 0; stop <= measuredStop + stopsOver(kLargestWhatIf); ++stop) {
      const double value =
          *measured * std::pow(10.0, static_cast<double>(stop - measuredStop) / kStopsPerDecade);
      stops.push_back(stop == measuredStop ? *measured : roundToDigits(value, 3));
    }
    // Enough decimals for two digits at the low end.
    slider->setStops(stops, std::clamp(4 - static_cast<int>(std::floor(std::log10(*measured))), 1, 8));
  }
  slider->setMarkedStop(measuredStop);
  slider->setValue(whatIf.value_or(*measured));
}

}  // namespace

SliderPanel::SliderPanel(Workspace& workspace)
    : workspace_(workspace),
      rank_(new ValueSlider(
          "&Rank r", "Rank",
          "The number of factors. The bound follows at once, and the models retrain when you pause.",
          "How many hidden tastes a model learns")),
      rate_(new ValueSlider(
          "Trainin&g rate", "Training rate",
          "The rest is the test. The list and the right chart follow it, and the left chart gains a group.",
          "The share of the data to learn from")),
      normX_(new ValueSlider("Column norm R", "R",
                             "The largest norm of an item's column in the training data; the tick marks the "
                             "measured value. Moving it changes only the paper's bound, with M = R².",
                             "The size of the largest item's data")),
      normU_(new ValueSlider(
          "Basis norm ‖&U‖", "Norm of U",
          "The Frobenius norm of the basis with unit columns, which is √r unless a factor has died; the "
          "tick marks the measured value. Moving it changes only the paper's bound.",
          "The size of AS-NMF's factors")),
      reset_(linkButton("Reset", "Returns R and ‖U‖ to the values measured on the data.",
                        [this] {
                          workspace_.editView(
                              [](View& view) { view.whatIf.normX = view.whatIf.normU = std::nullopt; });
                        })),
      bound_(new QWidget) {
  rank_->setStops(rankStops(), 0);
  rate_->setStops(rateStops(), 0);
  rate_->setSuffix("%");
  QSizePolicy keepsItsPlace = reset_->sizePolicy();
  keepsItsPlace.setRetainSizeWhenHidden(true);
  reset_->setSizePolicy(keepsItsPlace);

  QLayout* whatIf = inColumn(
      {inRow({{headingLabel("What if…"), 1}, reset_}), noteLabel("These move only the paper's bound.")}, 0);
  layOut(bound_, inColumn({hairline(), whatIf, normX_, normU_}, kGap + kTight));
  auto* curve = new RankCurve(workspace, [this](int rank) { return rank_->placeOf(rank); });
  layOut(this, inColumn({rate_, inColumn({rank_, curve}, 0), bound_}, kGap + kTight));

  connect(rank_, &ValueSlider::moved, this, [this](double rank) {
    workspace_.editStudy([&](Study& study) { study.showRank(static_cast<int>(rank)); });
  });
  connect(rate_, &ValueSlider::moved, this, [this](double rate) {
    workspace_.editStudy([&](Study& study) { study.chartRate = static_cast<int>(rate); });
  });
  connectNorm(normX_, &WhatIf::normX, &BoundInputs::normX);
  connectNorm(normU_, &WhatIf::normU, &BoundInputs::normU);
  holdLineDuringDrag(rank_, BoundControl::Rank);
  holdLineDuringDrag(normX_, BoundControl::NormX);
  holdLineDuringDrag(normU_, BoundControl::NormU);
  connect(&workspace, &Workspace::changed, this, &SliderPanel::refresh);
}

void SliderPanel::setLineInView(bool isInView) {
  lineIsInView_ = isInView;
  refresh();
}

void SliderPanel::connectNorm(ValueSlider* slider, std::optional<double> WhatIf::*whatIf,
                              double BoundInputs::*measured) {
  connect(slider, &ValueSlider::moved, this, [this, whatIf, measured](double value) {
    const std::optional<BoundInputs> inputs = measuredInputs();
    const bool isMeasured = inputs && (*inputs).*measured == value;
    workspace_.editView(
        [&](View& view) { view.whatIf.*whatIf = isMeasured ? std::nullopt : std::optional(value); });
  });
}

void SliderPanel::holdLineDuringDrag(ValueSlider* slider, BoundControl control) {
  connect(slider, &ValueSlider::dragChanged, this, [this, slider, control] {
    Q_EMIT lineRangeHeld(slider->isDragged()
                             ? lineRange(workspace_.document(), control, slider->lowest(), slider->highest())
                             : std::nullopt);
  });
}

std::optional<BoundInputs> SliderPanel::measuredInputs() const {
  const auto found = workspace_.results().boundInputs(workspace_.study(), workspace_.document().shownGroup());
  return found ? std::optional(found->inputs) : std::nullopt;
}

void SliderPanel::refresh() {
  if (workspace_.isEmpty()) return;
  const Study& study = workspace_.study();
  const WhatIf& whatIf = workspace_.view().whatIf;
  const auto fitted = workspace_.results().boundInputs(study, workspace_.document().shownGroup());
  if (!study.choosesRank() || fitted) rank_->setValue(study.choosesRank() ? fitted->rank : study.chartRank);
  rank_->setSuffix(study.choosesRank() ? " (auto)" : "");
  rate_->setValue(study.chartRate);
  rank_->setEnabled(workspace_.hasAllData());
  rate_->setEnabled(workspace_.hasAllData());
  rate_->setVisible(usesRate(study.split));
  const std::optional<BoundInputs> inputs = measuredInputs();
  showNorm(normX_, inputs ? std::optional(inputs->normX) : std::nullopt, whatIf.normX);
  showNorm(normU_, inputs ? std::optional(inputs->normU) : std::nullopt, whatIf.normU);
  bound_->setVisible(lineIsInView_ && study.hasBounds() && isPaperLine(workspace_.view().line));
  reset_->setVisible(whatIf.departsFromData());
}

}  // namespace asnmf
