#include <QPolygonF>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "ui/charts/axis_layout.h"
#include "ui/charts/plot_layouts.h"

namespace asnmf {
namespace {

using Tile = Tiles::Tile;

constexpr double kTileLine = 1.25 * kTextUnits;
constexpr double kTileTextGap = 6;
constexpr qsizetype kMostProfileBars = 400;
constexpr std::size_t kMostTopFeatures = 15;
// The first is for features without groups, and the empty one is that of text.
constexpr std::array kGroupColours{"#0072B2", "", "#D55E00", "#999999", "#009E73", "#CC79A7", "#E69F00"};

float topOf(const Tile& tile) {
  if (tile.top > 0) return tile.top;
  float top = 0;
  for (const float value : tile.values) top = std::fmax(top, value);
  return top > 0 ? top : 1;
}

struct TopFeature {
  QString name;
  QString share;  // Of the tile's total.
  float value;
};

std::vector<TopFeature> topFeaturesOf(const Tiles& grid, const Tile& tile) {
  std::vector<std::pair<float, int>> negated;
  double total = 0;
  for (int feature = 0; feature < std::ssize(tile.values); ++feature) {
    if (tile.values[feature] > 0) total -= negated.emplace_back(-tile.values[feature], feature).first;
  }
  std::vector<std::pair<float, int>> largest(std::min(kMostTopFeatures, negated.size()));
  std::partial_sort_copy(negated.begin(), negated.end(), largest.begin(), largest.end());
  std::vector<TopFeature> top;
  top.reserve(largest.size());
  for (const auto& [value, feature] : largest)
    top.push_back({grid.features[feature], formatNumber(-100 * value / total, 2) + '%', -value});
  return top;
}

void addTileText(FigureLayout& layout, const TextBlock& text, QPointF corner, const QColor& colour) {
  layout.labels.push_back({text, QRectF(corner, text.size()), colour});
}

// From black to white in any theme, as the images were. A missing pixel is amber.
QImage imageOf(const Tile& tile, int width) {
  QImage image(width, static_cast<int>(tile.values.size()) / width, QImage::Format_RGB32);
  const float top = topOf(tile);
  auto* pixel = reinterpret_cast<QRgb*>(image.bits());
  for (const float value : tile.values) {
    const int grey = std::isnan(value) ? 0 : qRound(255 * std::min(value / top, 1.0F));
    *pixel++ = std::isnan(value) ? 0xFFE69F00 : qRgb(grey, grey, grey);
  }
  return image;
}

// Where features outnumber the bars, a bar shows the largest of its own.
void addProfile(FigureLayout& layout, const Tiles& grid, const Tile& tile, const ChartTheme& theme,
                const QRectF& box) {
  const qsizetype features = grid.features.size();
  const qsizetype bars = std::min(features, kMostProfileBars);
  const double pitch = box.width() / bars;
  const double width = pitch < 2.5 ? 1.3 * pitch : 0.76 * pitch;  // Thin bars overlap, or they would shimmer.
  const float top = topOf(tile);
  layout.patches.push_back({box, theme.tint()});
  for (qsizetype bar = 0, group = 0; bar < bars; ++bar) {
    const qsizetype first = bar * features / bars;
    while (group + 1 < std::ssize(grid.groups) && grid.groups[group + 1].first <= first) ++group;
    const float value =
        std::accumulate(tile.values.begin() + first, tile.values.begin() + (bar + 1) * features / bars, 0.0F,
                        [](float a, float b) { return std::fmax(a, b); });
    const double height = box.height() * std::min(value / top, 1.0F);
    if (height < 0.05) continue;
    layout.patches.push_back(
        {{box.left() + (bar + 0.5) * pitch - width / 2, box.bottom() - height, width, height},
         theme.colourOf(kGroupColours[group % kGroupColours.size()])});
  }
  layout.axes.push_back({{box.bottomLeft(), box.bottomRight()}, theme.axis()});
}

// Each name stands on its bar.
void addTopFeatures(FigureLayout& layout, const std::vector<TopFeature>& top, const ChartTheme& theme,
                    const QRectF& box) {
  for (double y = box.top(); const TopFeature& feature : top) {
    if (y + kTileLine > box.bottom() + 0.01) return;
    layout.patches.push_back(
        {{box.left(), y + 0.5, box.width() * feature.value / top.front().value, kTileLine - 1},
         theme.faded(theme.colourOf(kGroupColours.front()), theme.isDark() ? 0.5 : 0.22)});
    const TextBlock name = TextBlock::elided(feature.name, theme.font(), box.width() - 4);
    const TextBlock share(feature.share, theme.font());
    addTileText(layout, name, {box.left() + 2, y}, theme.text);
    if (name.width() + share.width() + kTileTextGap + 4 <= box.width())
      addTileText(layout, share, {box.right() - 2 - share.width(), y}, theme.muted());
    y += kTileLine;
  }
}

// The boxes of the tiles, each with a line above it for its name.
std::vector<QRectF> placeTiles(const Tiles& grid, const QRectF& area) {
  const bool isImage = grid.kind == Tiles::Kind::Images;
  const bool isProfile = grid.kind == Tiles::Kind::Profiles;
  const int count = static_cast<int>(grid.tiles.size());
  const double aspect = isImage ? 1.0 * grid.width * grid.width / grid.features.size() : isProfile ? 7 : 1.5;
  const double signRoom = grid.tiles.back().sign.isEmpty() ? 0 : 2 * kTextUnits;
  const QSizeF gap(std::max(signRoom, isImage ? 6.0 : 12.0), kTileLine + (isImage ? 3 : 6));
  const QRectF room = area.adjusted(signRoom, kTileLine, 0, isProfile ? -kTileLine - 2 : 0);
  const auto rowsWith = [count](int columns) { return (count + columns - 1) / columns; };
  const auto cellWith = [&](int columns) {
    return QSizeF((room.width() + gap.width()) / columns,
                  (room.height() + gap.height()) / rowsWith(columns)) -
           gap;
  };
  const auto widthWith = [&](int columns) {
    return std::min(cellWith(columns).width(), aspect * cellWith(columns).height());
  };
  int columns = 1;
  for (int more = 2; more <= count; ++more) columns = widthWith(more) > widthWith(columns) ? more : columns;
  QSizeF size = isImage ? QSizeF(1, 1 / aspect) * widthWith(columns) : cellWith(columns);
  if (!isImage) size.setHeight(std::min(size.height(), kMostTopFeatures * kTileLine));
  const QSizeF pitch = size + gap;
  const QPointF corner =
      room.center() -
      QPointF(columns * pitch.width() - gap.width(), rowsWith(columns) * pitch.height() - gap.height()) / 2;
  std::vector<QRectF> boxes;
  boxes.reserve(count);
  for (int index = 0; index < count; ++index) {
    const auto [row, column] = std::div(index, columns);
    boxes.emplace_back(corner + QPointF(column * pitch.width(), row * pitch.height()), size);
  }
  return boxes;
}

// Names, notes and signs. Between a profile's name and note stand as many of its top features as fit.
void addTileHeadings(FigureLayout& layout, const Tiles& grid, const ChartTheme& theme) {
  const QFont bold = scalableFont(theme.family, kTextUnits, true);
  const double width = layout.tiles.front().width();
  const auto allFit = [&](QString Tile::*name) {
    return std::ranges::all_of(grid.tiles, [&](const Tile& tile) {
      return TextBlock(tile.*name, bold).width() + TextBlock(tile.note, theme.font()).width() +
                 kTileTextGap <=
             width;
    });
  };
  const auto shown = allFit(&Tile::name) ? &Tile::name : &Tile::shortName;
  const bool hasNotes = allFit(shown);
  if (!hasNotes) layout.fit = FigureLayout::Fit::LabelsLeftOut;
  for (std::size_t index = 0; index < grid.tiles.size(); ++index) {
    const Tile& tile = grid.tiles[index];
    const QRectF& box = layout.tiles[index];
    const double y = box.top() - kTileLine;
    const TextBlock name = TextBlock::elided(tile.*shown, bold, width + 3);
    const TextBlock note(hasNotes ? tile.note : QString(), theme.font());
    const TextBlock sign(tile.sign, theme.titleFont());
    addTileText(layout, name, {box.left(), y}, theme.text);
    addTileText(layout, note, {box.right() - 2 - note.width(), y}, theme.muted());
    // Beside a list, a sign would seem to belong to one of its rows.
    const double signY = grid.kind == Tiles::Kind::TopFeatures ? y + name.height() / 2 : box.center().y();
    addTileText(layout, sign, {box.left() - kTextUnits - sign.width() / 2, signY - sign.height() / 2},
                theme.text);
    if (grid.kind != Tiles::Kind::Profiles) continue;
    QStringList top;
    for (const TopFeature& feature : topFeaturesOf(grid, tile)) {
      const QString entry = feature.name.simplified() + ' ' + feature.share;
      const TextBlock longer((top + QStringList{entry}).join(",  "), theme.font());
      if (top.size() == 4 || name.width() + longer.width() + note.width() + 3 * kTileTextGap > width) break;
      top << entry;
    }
    addTileText(layout, {top.join(",  "), theme.font()}, {box.left() + name.width() + 1.5 * kTileTextGap, y},
                theme.muted());
  }
}

}  // namespace

FigureLayout layOutTiles(const Tiles& grid, const ChartTheme& theme, const QRectF& area) {
  FigureLayout layout;
  layout.plot = area;
  layout.tiles = placeTiles(grid, area);
  addTileHeadings(layout, grid, theme);
  const QSizeF size = layout.tiles.front().size();
  const bool isList = grid.kind == Tiles::Kind::TopFeatures;
  if (size.height() < (isList ? 3 : 1) * kTileLine) layout.fit = FigureLayout::Fit::LabelsLeftOut;
  if (std::max(size.width(), size.height()) < kTileLine || size.height() < (isList ? kTileLine : 0.1))
    layout.fit = FigureLayout::Fit::TooSmall;
  const int features = static_cast<int>(grid.features.size());
  const std::vector<ColumnSpan> ends{{grid.features.first(), 0}, {grid.features.last(), features - 1}};
  for (std::size_t index = 0; index < grid.tiles.size(); ++index) {
    const Tile& tile = grid.tiles[index];
    const QRectF box = layout.tiles[index];
    if (grid.kind == Tiles::Kind::Images) {
      layout.rasters.push_back({box, imageOf(tile, grid.width)});
      // Or white pixels at its edge would join the page.
      const QPolygonF frame(box);
      for (int side = 0; side < 4; ++side)
        layout.axes.push_back({{frame[side], frame[side + 1]}, theme.axis()});
    } else if (isList) {
      addTopFeatures(layout, topFeaturesOf(grid, tile), theme, box);
    } else {
      addProfile(layout, grid, tile, theme, box);
      const bool isLowest = std::ranges::none_of(layout.tiles, [&](const QRectF& other) {
        return other.left() == box.left() && other.top() > box.top();
      });
      if (isLowest) addSpanLabels(layout, theme, grid.groups.empty() ? ends : grid.groups, features, box, 0);
    }
  }
  return layout;
}

}  // namespace asnmf
