#include "ui/charts/bar_values.h"

#include <algorithm>
#include <cmath>

#include "core/figures/figure_data.h"
#include "ui/charts/scale.h"

namespace asnmf {
namespace {

constexpr int kMostValueDigits = 5;
constexpr int kSmallestHorizontalValue = 8;  // Font sizes.
constexpr int kSmallestRotatedValue = 7;
constexpr double kValueGap = 2;
constexpr double kRotatedValueGap = 3.5;  // Any closer, and an error bar reads as the number's sign.

bool showsBarValues(const Series& series) {
  return isBars(series) && series.showValues;
}

}  // namespace

BarValues::BarValues(const Figure& figure, const ChartTheme& theme, double pitch)
    : figure_(figure), theme_(theme) {
  Extent sizes;
  for (const Series& series : figure.series) {
    for (const Point& point : series.points) {
      if (!showsBarValues(series) || !std::isfinite(point.x) || !isDrawable(point.y, figure.y.logarithmic))
        continue;
      points_.push_back(point);
      sizes.add(std::abs(point.y));
    }
  }
  if (points_.empty()) return;
  std::ranges::stable_sort(points_, {}, &Point::x);
  if (!figure.y.logarithmic && !sizes.wholeNumbers && sizes.high >= 0.001 && sizes.high < 1000)
    decimals_ = digits_ - 1 - static_cast<int>(std::floor(std::log10(sizes.high)));
  for (; digits_ < kMostValueDigits && !tellsNeighboursApart(); ++digits_) {
    if (decimals_) ++*decimals_;
  }

  double widthPerSize = 0;
  for (const Point& point : points_)
    widthPerSize = std::max(widthPerSize, TextBlock(textOf(point.y), theme.font()).width() / kTextUnits);
  const double heightPerSize = TextBlock::number("0", theme.font()).height() / kTextUnits;
  const auto largestWithin = [](double room, double perSize) {
    return static_cast<int>(std::min<double>(kTextUnits - 1, room / perSize));
  };
  int size = largestWithin(pitch - kValueGap, widthPerSize);
  rotated_ = size < kSmallestHorizontalValue;
  if (rotated_) size = largestWithin(pitch, heightPerSize);
  if (size < kSmallestRotatedValue) return;
  font_ = scalableFont(theme.family, size);
  gap_ = rotated_ ? kRotatedValueGap : kValueGap;
  room_ = size * (rotated_ ? widthPerSize : heightPerSize) + gap_ + 0.5;
}

QString BarValues::textOf(double value) const {
  return decimals_ ? withMinusSign(QString::number(value, 'f', *decimals_)) : formatValue(value, digits_);
}

bool BarValues::tellsNeighboursApart() const {
  const auto lookAlike = [this](const Point& left, const Point& right) {
    return left.y != right.y && textOf(left.y) == textOf(right.y);
  };
  return std::ranges::adjacent_find(points_, lookAlike) == points_.end();
}

void BarValues::addTo(FigureLayout& layout, double top) const {
  layout.valuesLeftOut = !points_.empty() && !font_;
  if (!font_) return;
  for (std::size_t index = 0; index < figure_.series.size(); ++index) {
    if (!showsBarValues(figure_.series[index])) continue;
    for (const Mark& mark : layout.marks[index]) {
      const TextBlock text = TextBlock::number(textOf(mark.point.y), *font_);
      const QLineF reach = mark.interval.value_or(QLineF(mark.at, mark.at));
      QRectF box({}, rotated_ ? text.size().transposed() : text.size());
      box.moveCenter(mark.at);
      if (mark.point.y < 0) {
        box.moveTop(std::max(mark.at.y(), reach.y1()) + gap_);
      } else {
        box.moveBottom(std::min(mark.at.y(), reach.y2()) - gap_);
      }
      if (box.top() < top || box.bottom() > layout.plot.bottom()) {
        layout.valuesLeftOut = true;
        continue;
      }
      layout.labels.push_back(
          {text, box, theme_.faded(theme_.text, mark.point.stale ? 0.5 : 1), Qt::AlignLeft, rotated_});
    }
  }
}

}  // namespace asnmf
