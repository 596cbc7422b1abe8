#include "ui/window/slider_panel.h"

#include <bit>
#include <cmath>

#include "core/base/text.h"
#include "ui/widgets/controls.h"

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
          "The number of factors. The bound follows at once, and the models retrain when you pause.")),
      autoRank_(described(new QCheckBox("Auto"), "Automatic rank",
                          "Chooses each model's rank, up to 2,048, on a validation part inside each split. "
                          "The box then shows AS-NMF's, and the table \"Settings used\" every model's.")),
      rate_(new ValueSlider(
          "Trainin&g rate", "Training rate",
          "The share of the data used for training in the K chart. The rate chart gains a group for it.")),
      normX_(
          new ValueSlider("Column norm R", "R",
                          "The largest norm of an item's column in the training data; the triangle marks the "
                          "measured value. Moving it is a what-if: only the line changes, with M = R².")),
      normU_(new ValueSlider(
          "Basis norm ‖&U‖", "Norm of U",
          "The Frobenius norm of the basis with unit columns, which is √r unless a factor has died; the "
          "triangle marks the measured value. Moving it is a what-if: only the line changes.")),
      reset_(described(new QPushButton("Measured ↺"), "Return to measured values",
                       "Returns R and ‖U‖ to the values measured on the data.")),
      bound_(new QWidget) {
  rank_->setStops(rankStops(), 0);
  rank_->addOption(autoRank_);
  rate_->setStops(rateStops(), 0);
  rate_->setSuffix(" %");

  layOut(bound_, inColumn({inRow({{headingLabel("Bound"), 1}, reset_}), normX_, normU_}, 4), {0, 4, 0, 0});
  layOut(this, inColumn({rank_, rate_, bound_}, 4));

  connect(rank_, &ValueSlider::moved, this, [this](double rank) {
    workspace_.editStudy([&](Study& study) { study.showRank(static_cast<int>(rank)); });
  });
  connect(autoRank_, &QCheckBox::clicked, this, [this](bool isAuto) {
    workspace_.editStudy([&](Study& study) { study.showRank(isAuto ? kAutoRank : lastRank_); });
  });
  connect(rate_, &ValueSlider::moved, this, [this](double rate) {
    workspace_.editStudy([&](Study& study) { study.chartRate = static_cast<int>(rate); });
  });
  connectNorm(normX_, &WhatIf::normX, &BoundInputs::normX);
  connectNorm(normU_, &WhatIf::normU, &BoundInputs::normU);
  holdLineDuringDrag(rank_, BoundControl::Rank);
  holdLineDuringDrag(normX_, BoundControl::NormX);
  holdLineDuringDrag(normU_, BoundControl::NormU);
  connect(reset_, &QPushButton::clicked, this, [this] {
    workspace_.editView([](View& view) { view.whatIf.normX = view.whatIf.normU = std::nullopt; });
  });
  connect(&workspace, &Workspace::changed, this, &SliderPanel::refresh);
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
  if (!study.choosesRank()) lastRank_ = study.chartRank;
  const auto fitted = workspace_.results().boundInputs(study, workspace_.document().shownGroup());
  rank_->setValue(study.choosesRank() && fitted ? fitted->rank : lastRank_);
  rank_->setReadOnly(study.choosesRank());
  autoRank_->setChecked(study.choosesRank());
  rate_->setValue(study.chartRate);
  rank_->setEnabled(workspace_.hasAllData());
  rate_->setEnabled(workspace_.hasAllData() && usesRate(study.split));
  const std::optional<BoundInputs> inputs = measuredInputs();
  showNorm(normX_, inputs ? std::optional(inputs->normX) : std::nullopt, whatIf.normX);
  showNorm(normU_, inputs ? std::optional(inputs->normU) : std::nullopt, whatIf.normU);
  bound_->setVisible(study.hasBounds() && isPaperLine(workspace_.view().line));
  reset_->setEnabled(whatIf.departsFromData());
}

}  // namespace asnmf
