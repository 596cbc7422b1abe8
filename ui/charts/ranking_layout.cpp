#include <algorithm>

#include "ui/charts/plot_layouts.h"
#include "ui/charts/scale.h"

namespace asnmf {
namespace {

constexpr double kColumnGap = 9;
constexpr double kTallestRankedRow = 30;
constexpr double kLongestNameShare = 0.55;

struct RankedTexts {
  TextBlock name;
  TextBlock value;
  TextBlock note;
};

}  // namespace

FigureLayout layOutRanking(const DotPlot& list, const ChartTheme& theme, const QRectF& area) {
  FigureLayout layout;
  const double rows = std::ssize(list.rows);
  const double pitch = std::min(area.height() / rows, kTallestRankedRow);
  std::vector<RankedTexts> texts;
  double nameWidth = 0;
  double valueWidth = 0;
  double noteWidth = TextBlock("−88%", theme.font()).width();  // So that the bars hold still as notes come.
  double longest = 0;
  for (const DotPlot::Row& row : list.rows) {
    QFont font = theme.font();
    font.setBold(texts.empty() && !row.note.isEmpty());
    texts.push_back(
        {{row.label, font, kLongestNameShare * area.width()}, {row.value, font}, {row.note, theme.font()}});
    const RankedTexts& added = texts.back();
    nameWidth = std::max(nameWidth, added.name.width());
    valueWidth = std::max(valueWidth, added.value.width());
    noteWidth = std::max(noteWidth, added.note.width());
    if (added.name.height() > pitch + 0.5) layout.fit = FigureLayout::Fit::TooSmall;
    if (isDrawable(row.point.y, true)) longest = std::max(longest, row.point.y);
  }
  layout.plot = QRectF(area.left() + nameWidth + kColumnGap, area.center().y() - pitch * rows / 2,
                       area.width() - nameWidth - valueWidth - noteWidth - 3 * kColumnGap, pitch * rows);
  if (layout.plot.width() < area.width() / 5) layout.fit = FigureLayout::Fit::TooSmall;

  for (std::size_t index = 0; index < list.rows.size(); ++index) {
    const DotPlot::Row& row = list.rows[index];
    const double y = layout.plot.top() + (index + 0.5) * pitch;
    const auto addEndingAt = [&](const TextBlock& text, double right, const QColor& colour) {
      layout.labels.push_back({text, QRectF({right - text.width(), y - text.height() / 2}, text.size()),
                               theme.faded(colour, row.point.stale ? 0.5 : 1), Qt::AlignRight});
    };
    addEndingAt(texts[index].name, layout.plot.left() - kColumnGap, theme.text);
    addEndingAt(texts[index].value, area.right() - noteWidth - kColumnGap, theme.text);
    addEndingAt(texts[index].note, area.right(), theme.muted());
    // The list is also a legend, so a model without a value still shows its colour.
    const double thickness = 0.64 * pitch;
    const double length = isDrawable(row.point.y, true) ? layout.plot.width() * row.point.y / longest : 0;
    const QRectF bar(layout.plot.left(), y - thickness / 2, std::max(length, 2.0), thickness);
    layout.patches.push_back({bar, theme.colourOf(row.colour, row.point.stale), 2.5});
    layout.marks.emplace_back();
    if (isDrawable(row.point.y, false))
      layout.marks.back().push_back({.point = row.point, .at = bar.center(), .bar = bar});
  }
  return layout;
}

}  // namespace asnmf
