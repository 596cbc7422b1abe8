#pragma once

#include <QPushButton>

#include "core/report/stability/bound_line.h"
#include "ui/widgets/value_slider.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// The sliders for rank, training rate, R and ‖U‖. One panel serves the recommenders, and another Parts.
class SliderPanel : public QWidget {
  Q_OBJECT

 public:
  SliderPanel(Workspace& workspace, bool ofParts);

  // Whether the page in view draws the line that R and ‖U‖ move.
  void setLineInView(bool isInView);

 Q_SIGNALS:
  // During a drag, the range that the line can reach; nothing once the drag ends.
  void lineRangeHeld(const std::optional<std::pair<double, double>>& range);

 private:
  QWidget* makeAutoRankBox();
  void connectNorm(ValueSlider* slider, std::optional<double> WhatIf::*whatIf, double BoundInputs::*input);
  void holdLineDuringDrag(ValueSlider* slider, BoundControl control);
  std::optional<DatasetResults::MeasuredInputs> measured() const;
  void refresh();

  Workspace& workspace_;
  bool ofParts_;
  ValueSlider* rank_;
  ValueSlider* rate_;
  ValueSlider* normX_;
  ValueSlider* normU_;
  QPushButton* reset_;
  QWidget* bound_;
  bool lineIsInView_ = true;
};

}  // namespace asnmf
