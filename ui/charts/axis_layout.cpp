#include "ui/charts/axis_layout.h"

#include <algorithm>
#include <cmath>

namespace asnmf {
namespace {

constexpr double kTickLength = 3;
constexpr double kLabelGap = 3;
// Beyond this many names, leaving some out is expected, and smaller text would not help.
constexpr qsizetype kNamesWorthKeeping = 48;

double tickLengthOf(const Tick& tick) {
  return tick.label.isEmpty() ? kTickLength * 0.55 : kTickLength;
}

double addCentredBelow(FigureLayout& layout, const ChartTheme& theme, const TextBlock& text, double x,
                       double y) {
  layout.labels.push_back(
      {text, QRectF({x - text.width() / 2, y}, text.size()), theme.text, Qt::AlignHCenter});
  return y + text.height();
}

// Empty unless every name fits its slot in three lines of whole words.
std::vector<SpacedName> horizontalNames(const ChartTheme& theme, const QStringList& names, double slot) {
  std::vector<SpacedName> horizontal;
  for (const QString& name : names) {
    const TextBlock text(name, theme.font(), slot - kLabelGap);
    if (text.splitsWords() || text.lineCount() > 3 || text.width() > slot - kLabelGap) return {};
    horizontal.push_back({text, (std::ssize(horizontal) + 0.5) * slot});
  }
  return horizontal;
}

// A run of numbers reads well with gaps in it, and better horizontal than rotated.
std::vector<SpacedName> spacedNumbers(const ChartTheme& theme, const QStringList& names, double slot) {
  constexpr qsizetype kFewestNumbers = 16;
  double widest = 0;
  for (const QString& name : names) {
    bool isNumber = false;
    name.toDouble(&isNumber);
    if (!isNumber || names.size() < kFewestNumbers) return {};
    widest = std::max(widest, TextBlock(name, theme.font()).width());
  }
  std::vector<SpacedName> numbers;
  const auto stride = static_cast<qsizetype>(std::ceil((widest + 2 * kLabelGap) / slot));
  for (qsizetype i = 0; i < names.size(); i += stride) {
    numbers.push_back({{names[i], theme.font()}, (i + 0.5) * slot});
  }
  return numbers;
}

}  // namespace

void addValueAxis(FigureLayout& layout, const ChartTheme& theme, const QString& title, const Scale& scale,
                  double x, Qt::Alignment side, const QRectF& area) {
  const double outwards = side == Qt::AlignLeft ? -1 : 1;
  layout.axes.push_back({{x, scale.start, x, scale.end}, theme.axis()});
  double widest = 0;
  for (const Tick& tick : scale.ticks) {
    const double y = scale.position(tick.value);
    layout.axes.push_back({{x, y, x + outwards * tickLengthOf(tick), y}, theme.axis()});
    if (tick.label.isEmpty()) continue;
    // Exponents are small, so they get the larger font.
    const TextBlock text(tick.label, scale.logarithmic ? theme.largeFont() : theme.font());
    const double near = x + outwards * (kTickLength + kLabelGap);
    const QPointF corner(outwards < 0 ? near - text.width() : near, y - text.height() / 2);
    layout.labels.push_back({text, QRectF(corner, text.size()), theme.text});
    widest = std::max(widest, text.width());
  }
  addRotatedTitle(layout, theme, title, scale, x + outwards * (kTickLength + kLabelGap + widest), side, area);
}

void addRotatedTitle(FigureLayout& layout, const ChartTheme& theme, const QString& title, const Scale& scale,
                     double x, Qt::Alignment side, const QRectF& area) {
  double length = std::min(std::abs(scale.end - scale.start) + 40, area.height());
  TextBlock text(title, theme.font(), length);
  while ((text.lineCount() > 2 || text.splitsWords()) && length < area.height()) {
    length = std::min(length * 1.15, area.height());
    text = TextBlock(title, theme.font(), length);
  }
  text = TextBlock::balanced(title, theme.font(), length);
  const double centred = (scale.start + scale.end - text.width()) / 2;
  const double top = std::max(area.top(), std::min(centred, area.bottom() - text.width()));
  const double left = side == Qt::AlignLeft ? x - kLabelGap - text.height() : x + kLabelGap;
  layout.labels.push_back(
      {text, QRectF({left, top}, text.size().transposed()), theme.text, Qt::AlignHCenter, true});
}

std::vector<SpacedName> stackNames(FigureLayout& layout, const ChartTheme& theme, const QStringList& names,
                                   double length, double maxWidth) {
  const double slot = length / names.size();
  const double lineHeight = TextBlock("", theme.font()).lineHeight();
  auto stride = static_cast<qsizetype>(std::ceil(lineHeight / slot));
  std::vector<SpacedName> stacked;
  for (qsizetype i = 0; i < names.size(); i += stride) {
    const SpacedName name{{names[i], theme.font(), maxWidth}, (i + 0.5) * slot};
    if (!stacked.empty() && (name.text.height() + stacked.back().text.height()) / 2 > stride * slot + 1e-6) {
      // Start again with a longer stride, which the loop adds back to reach 0.
      ++stride;
      i = -stride;
      stacked.clear();
    } else {
      stacked.push_back(name);
    }
  }
  if (stride > 1 && names.size() <= kNamesWorthKeeping) layout.fit = FigureLayout::Fit::LabelsLeftOut;
  return stacked;
}

double addRowNames(FigureLayout& layout, const ChartTheme& theme, const std::vector<SpacedName>& names,
                   Qt::Alignment side) {
  const QRectF& plot = layout.plot;
  const bool left = side == Qt::AlignLeft;
  double edge = plot.left();
  for (const auto& [text, centre] : names) {
    const QPointF corner(left ? plot.left() - kLabelGap - text.width() : plot.right() + 2 * kLabelGap,
                         plot.top() + centre - text.height() / 2);
    layout.labels.push_back({text, QRectF(corner, text.size()), left ? theme.text : theme.muted(),
                             left ? Qt::AlignRight : Qt::AlignLeft});
    edge = std::min(edge, corner.x());
  }
  return edge;
}

bool labelsAreApart(const Scale& scale, const ChartTheme& theme) {
  double edge = -std::numeric_limits<double>::infinity();
  for (const Tick& tick : scale.ticks) {
    if (tick.label.isEmpty()) continue;
    const double half = TextBlock(tick.label, theme.font()).width() / 2 + kLabelGap;
    if (scale.position(tick.value) - half < edge) return false;
    edge = scale.position(tick.value) + half;
  }
  return true;
}

Scale horizontalScale(const Extent& extent, const ChartTheme& theme, const QRectF& plot) {
  const double inset = std::min(14.0, plot.width() / 8);
  Scale scale;
  for (int spacing = 36; spacing < 400; spacing += spacing / 3) {
    scale = Scale::covering(extent, plot.left() + inset, plot.right() - inset, spacing, Scale::Ends::OnData);
    if (labelsAreApart(scale, theme)) break;
  }
  return scale;
}

double addCategoryLabels(FigureLayout& layout, const ChartTheme& theme, const QStringList& categories,
                         const QRectF& area) {
  const QRectF& plot = layout.plot;
  const double slot = plot.width() / categories.size();
  const double top = plot.bottom() + kLabelGap;
  double bottom = top;
  std::vector<SpacedName> names = horizontalNames(theme, categories, slot);
  if (names.empty()) names = spacedNumbers(theme, categories, slot);
  for (const SpacedName& name : names) {
    bottom = std::max(bottom, addCentredBelow(layout, theme, name.text, plot.left() + name.centre, top));
  }
  if (!names.empty()) return bottom;
  for (const SpacedName& name : stackNames(layout, theme, categories, plot.width(), area.height() * 0.4)) {
    const QRectF box({plot.left() + name.centre - name.text.height() / 2, top},
                     name.text.size().transposed());
    layout.labels.push_back({name.text, box, theme.text, Qt::AlignRight, true});
    bottom = std::max(bottom, box.bottom());
  }
  return bottom;
}

double addSpanLabels(FigureLayout& layout, const ChartTheme& theme, const std::vector<ColumnSpan>& spans,
                     qsizetype columns, const QRectF& box, double mostHeight) {
  const double slot = box.width() / columns;
  const bool rotated = mostHeight > 2 * kTextUnits && std::ranges::any_of(spans, [&](const ColumnSpan& span) {
                         return TextBlock(span.label, theme.font()).width() + kLabelGap > span.count * slot;
                       });
  double bottom = box.bottom();
  double edge = -std::numeric_limits<double>::infinity();
  for (const ColumnSpan& span : spans) {
    const TextBlock text = TextBlock::elided(span.label, theme.font(), rotated ? mostHeight : box.width());
    const QSizeF size = rotated ? text.size().transposed() : text.size();
    const double centred = box.left() + (span.first + span.count / 2.0) * slot - size.width() / 2;
    const QRectF place(
        {std::max(box.left(), std::min(centred, box.right() - size.width())), box.bottom() + kLabelGap / 2},
        size);
    if (place.left() < edge) continue;
    layout.labels.push_back({text, place, theme.text, Qt::AlignLeft, rotated});
    edge = place.right() + (rotated ? 0 : kLabelGap);
    bottom = std::max(bottom, place.bottom());
  }
  return bottom;
}

double addBottomTicks(FigureLayout& layout, const ChartTheme& theme, const Scale& scale) {
  const double y = layout.plot.bottom();
  double bottom = y;
  for (const Tick& tick : scale.ticks) {
    const double x = scale.position(tick.value);
    layout.axes.push_back({{x, y, x, y + tickLengthOf(tick)}, theme.axis()});
    const TextBlock text(tick.label, theme.font());
    bottom = std::max(bottom, addCentredBelow(layout, theme, text, x, y + kTickLength + 1));
  }
  return bottom;
}

void addBottomTitle(FigureLayout& layout, const ChartTheme& theme, const QString& title, double y,
                    const QRectF& area) {
  const TextBlock text = TextBlock::balanced(title, theme.font(), area.width());
  const double half = text.width() / 2;
  addCentredBelow(layout, theme, text,
                  std::max(area.left() + half, std::min(layout.plot.center().x(), area.right() - half)),
                  y + 1);
}

}  // namespace asnmf
