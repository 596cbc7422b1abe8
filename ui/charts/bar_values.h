#pragma once

#include "ui/charts/figure_layout.h"

namespace asnmf {

// The values at the ends of the bars that ask for them. Each stays within its own bar's width, so none can
// cover another: horizontal if all fit so, or else rotated, and then smaller. If even that fails, none is
// shown.
class BarValues {
 public:
  BarValues(const Figure& figure, const ChartTheme& theme, double pitch);

  // What the longest takes beyond the end of its bar.
  double room() const { return room_; }
  // To a layout that has its marks. Nothing reaches above `top`.
  void addTo(FigureLayout& layout, double top) const;

 private:
  QString textOf(double value) const;
  bool tellsNeighboursApart() const;

  const Figure& figure_;
  const ChartTheme& theme_;
  std::vector<Point> points_;  // From left to right.
  int digits_ = 3;
  std::optional<int> decimals_;  // The same for all, unless their sizes call for significant digits.
  std::optional<QFont> font_;
  bool rotated_ = false;
  double gap_ = 0;
  double room_ = 0;
};

}  // namespace asnmf
