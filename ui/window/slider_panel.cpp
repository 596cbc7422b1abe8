#include "ui/window/slider_panel.h"

#include <QCheckBox>

#include <bit>
#include <cmath>

#include "core/base/text.h"
#include "core/report/parts/parts_figures.h"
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

// Every rank that a survey usually has, and then round ones, as far as the matrix allows.
std::vector<double> partsStops(const DataMatrix& matrix) {
  constexpr int kMostParts = 200;
  const int largest = std::min(largestRank(matrix), kMostParts);
  std::vector<double> stops;
  for (int rank = 1; rank < largest; rank += rank < 20 ? 1 : rank < 40 ? 2 : rank < 100 ? 5 : 25)
    stops.push_back(rank);
  stops.push_back(largest);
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

SliderPanel::SliderPanel(Workspace& workspace, bool ofParts)
    : workspace_(workspace),
      ofParts_(ofParts),
      rank_(new ValueSlider(
          "&Rank r", "Rank",
          ofParts
              ? "The number of parts. They are found anew as it moves."
              : "The number of factors. The bound follows at once, and the models retrain when you pause.",
          ofParts ? "How many parts to find" : "How many hidden tastes a model learns")),
      rate_(new ValueSlider("Trainin&g rate", "Training rate",
                            ofParts ? "The other samples are the test. The chart gains a group."
                                    : "The rest is the test. The list and the right chart follow it, and the "
                                      "left chart gains a group.",
                            "The share of the data to learn from")),
      normX_(new ValueSlider(
          "Column norm R", "R",
          "The largest norm of a column of the training data; the tick marks the "
          "measured value. Moving it changes only the paper's bound, with M = R².",
          ofParts ? "The size of the largest sample" : "The size of the largest item's data")),
      normU_(new ValueSlider(
          "Basis norm ‖&U‖", "Norm of U",
          "The Frobenius norm of the basis with unit columns, which is √r unless a factor has died; the "
          "tick marks the measured value. Moving it changes only the paper's bound.",
          ofParts ? "The size of the parts" : "The size of AS-NMF's factors")),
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
  if (ofParts) {
    layOut(this, inColumn({inColumn({rank_, makeAutoRankBox()}, kTight), rate_, bound_}, kGap + kTight));
  } else {
    auto* curve = new RankCurve(workspace, [this](int rank) { return rank_->placeOf(rank); });
    layOut(this, inColumn({rate_, inColumn({rank_, curve}, 0), bound_}, kGap + kTight));
  }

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

QWidget* SliderPanel::makeAutoRankBox() {
  auto* box = described(
      new QCheckBox("&Choose the rank for me"), "Choose the rank",
      "Surveys the ranks, and takes the largest stable one. With labels, validation accuracy decides.");
  connect(box, &QCheckBox::clicked, this, [this](bool isOn) {
    workspace_.editStudy([&](Study& study) {
      study.showRank(isOn ? kAutoRank : static_cast<int>(rank_->value()));
      study.parts.surveys = isOn || PartsResults(study, workspace_.results()).survey;
    });
  });
  connect(&workspace_, &Workspace::changed, box, [this, box] {
    box->setChecked(workspace_.study().choosesRank());
    box->setEnabled(workspace_.hasAllData());
  });
  return box;
}

void SliderPanel::setLineInView(bool isInView) {
  lineIsInView_ = isInView;
  refresh();
}

void SliderPanel::connectNorm(ValueSlider* slider, std::optional<double> WhatIf::*whatIf,
                              double BoundInputs::*input) {
  connect(slider, &ValueSlider::moved, this, [this, whatIf, input](double value) {
    const auto found = measured();
    const bool isMeasured = found && found->inputs.*input == value;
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

std::optional<DatasetResults::MeasuredInputs> SliderPanel::measured() const {
  const Study& study = workspace_.study();
  return ofParts_ ? boundInputsOf({study, workspace_.results()}, study.chartRate)
                  : workspace_.results().boundInputs(study, workspace_.document().shownGroup());
}

void SliderPanel::refresh() {
  if (workspace_.isEmpty() || workspace_.study().findsParts() != ofParts_) return;
  const Study& study = workspace_.study();
  const WhatIf& whatIf = workspace_.view().whatIf;
  const auto fitted = measured();
  int rank = study.choosesRank() && fitted ? fitted->rank : study.chartRank;
  bool hasBounds = study.hasBounds();
  if (ofParts_) {
    const PartsResults parts(study, workspace_.results());
    rank_->setStops(partsStops(*parts.matrix), 0);
    rank = parts.rank;
    hasBounds = parts.loss == Loss::Squared;
  }
  if (rank > 0) rank_->setValue(rank);
  rank_->setSuffix(!study.choosesRank() ? "" : rank <= 0 && ofParts_ ? " (choosing)" : " (auto)");
  rate_->setValue(study.chartRate);
  rank_->setEnabled(workspace_.hasAllData());
  rate_->setEnabled(workspace_.hasAllData());
  rate_->setVisible(ofParts_ ? lineIsInView_ : usesRate(study.split));
  showNorm(normX_, fitted ? std::optional(fitted->inputs.normX) : std::nullopt, whatIf.normX);
  showNorm(normU_, fitted ? std::optional(fitted->inputs.normU) : std::nullopt, whatIf.normU);
  bound_->setVisible(lineIsInView_ && hasBounds && isPaperLine(workspace_.view().line));
  reset_->setVisible(whatIf.departsFromData());
}

}  // namespace asnmf
