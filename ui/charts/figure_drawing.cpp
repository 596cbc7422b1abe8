#include "ui/charts/figure_drawing.h"

#include <QPaintEngine>
#include <QPainter>

#include <algorithm>
#include <cmath>

#include "core/figures/figure_data.h"
#include "ui/charts/series_chart.h"

namespace asnmf {
namespace {

constexpr double kRuleWidth = 0.8;
constexpr double kShrinkStep = 0.95;
constexpr double kMostShrinkingForNames = 0.7;

// On a screen, horizontal and vertical lines are moved onto whole pixels, where they are sharp.
void drawRules(QPainter& painter, const std::vector<Rule>& rules) {
  const QTransform toPixels = painter.deviceTransform();
  const bool sharpen = painter.device()->devType() == QInternal::Pixmap;
  const int pixels = std::max(1, static_cast<int>(kRuleWidth * toPixels.m11()));
  const auto snapped = [&](QPointF point) {
    const QPointF half(pixels % 2 * 0.5, pixels % 2 * 0.5);
    return toPixels.inverted().map((toPixels.map(point) - half).toPoint() + half);
  };
  for (const Rule& rule : rules) {
    painter.setPen(QPen(rule.colour, sharpen ? pixels / toPixels.m11() : kRuleWidth));
    painter.drawLine(sharpen ? QLineF(snapped(rule.line.p1()), snapped(rule.line.p2())) : rule.line);
  }
}

// Each reaches under those that follow, since viewers show hairlines between boxes that only touch.
void drawPixelsAsBoxes(QPainter& painter, const Raster& raster) {
  const QSizeF size(raster.box.width() / raster.image.width(), raster.box.height() / raster.image.height());
  for (int y = 0; y < raster.image.height(); ++y) {
    for (int x = 0; x < raster.image.width(); ++x) {
      const QRectF box(raster.box.topLeft() + QPointF(x * size.width(), y * size.height()), 1.5 * size);
      painter.fillRect(box & raster.box, raster.image.pixelColor(x, y));
    }
  }
}

// Viewers blur an image that they enlarge, so each pixel is first made a block of about the size it will
// have.
void drawRaster(QPainter& painter, const Raster& raster) {
  constexpr double kPrintedDotsPerUnit = 4;
  constexpr int kMostBoxes = 256;
  const bool hasPixels = painter.paintEngine()->type() == QPaintEngine::Raster;
  if (!hasPixels && raster.image.width() * raster.image.height() <= kMostBoxes)
    return drawPixelsAsBoxes(painter, raster);
  const QTransform toPixels = painter.deviceTransform();
  const QRectF exact = toPixels.mapRect(raster.box);
  const QRect pixels(exact.topLeft().toPoint(), exact.bottomRight().toPoint() - QPoint(1, 1));
  const QSizeF wanted = hasPixels ? pixels.size() : raster.box.size() * kPrintedDotsPerUnit;
  if (wanted.isEmpty()) return;
  const auto inBlocks = [](int count, double dots) {
    return count * static_cast<int>(std::ceil(dots / count));
  };
  const QImage& image = raster.image;
  const QImage blocks =
      image.convertToFormat(QImage::Format_RGB32)
          .scaled(inBlocks(image.width(), wanted.width()), inBlocks(image.height(), wanted.height()));
  if (!hasPixels) return painter.drawImage(raster.box, blocks);
  painter.drawImage(toPixels.inverted().mapRect(QRectF(pixels)),
                    blocks.scaled(pixels.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
}

// `cap` reaches from an end of the interval to one tip of its cap.
void drawInterval(QPainter& painter, const Mark& mark, const QColor& colour, double width, QPointF cap) {
  if (!mark.interval) return;
  painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::FlatCap));
  painter.drawLine(*mark.interval);
  painter.drawLine(mark.interval->p2() - cap, mark.interval->p2() + cap);
  if (mark.lowEndShown) painter.drawLine(mark.interval->p1() - cap, mark.interval->p1() + cap);
}

void drawMarks(QPainter& painter, const Figure& figure, const ChartTheme& theme, const FigureLayout& layout,
               const Symbols& symbols) {
  for (qsizetype index = 0; index < std::ssize(layout.marks); ++index) {
    const Series& series = figure.series[index];
    const std::vector<Mark>& marks = layout.marks[index];
    const qsizetype stride = symbols.markerStride(index);
    for (qsizetype i = 0; i < std::ssize(marks); ++i) {
      const Mark& mark = marks[i];
      if (isBars(series)) {
        symbols.drawHatching(painter, index, mark.bar, mark.point.stale);
        // A thin bar would vanish behind a line of full width.
        drawInterval(painter, mark, theme.faded(theme.text, mark.point.stale ? 0.35 : 0.9),
                     std::clamp(mark.bar.width() / 8, 0.5, 0.9), {std::min(3.0, mark.bar.width() / 4), 0});
        if (mark.lowerBoundY)
          symbols.drawLowerBound(painter, {mark.at.x(), *mark.lowerBoundY}, 0.9 * mark.bar.width());
        continue;
      }
      drawInterval(painter, mark, theme.colourOf(series, mark.point.stale), 0.9, {2.5, 0});
      const bool alone = mark.afterGap && (i + 1 == std::ssize(marks) || marks[i + 1].afterGap);
      if (alone || (stride > 0 && i % stride == 0))
        symbols.drawMarker(painter, index, mark.at, mark.point.stale);
    }
  }
}

void drawDots(QPainter& painter, const DotPlot& plot, const ChartTheme& theme, const FigureLayout& layout,
              const Symbols& symbols) {
  for (std::size_t index = 0; index < layout.marks.size(); ++index) {
    const DotPlot::Row& row = plot.rows[index];
    const QColor colour = theme.colourOf(row.colour, row.point.stale);
    for (const Mark& mark : layout.marks[index]) {
      drawInterval(painter, mark, colour, 1.3, {0, 2.5});
      symbols.drawDot(painter, mark.at, colour, row.filled);
    }
  }
}

void drawLabel(QPainter& painter, const Label& label) {
  painter.setPen(label.colour);
  if (!label.rotated) return label.text.draw(painter, label.box.topLeft(), label.alignment);
  painter.save();
  painter.translate(label.box.bottomLeft());
  painter.rotate(-90);
  label.text.draw(painter, {}, label.alignment);
  painter.restore();
}

}  // namespace

FigureDrawing::FigureDrawing(Figure figure, ChartTheme theme, const Options& options)
    : figure_(std::move(figure)), theme_(std::move(theme)) {
  const auto layOut = [&](double size) {
    scale_ = size / kTextUnits;
    const double margin = options.margin / scale_;
    const QRectF area = QRectF({}, options.size / scale_).adjusted(margin, margin, -margin, -margin);
    layout_ = (options.isFrame ? layOutFrame : layOutFigure)(figure_, theme_, area);
  };
  layOut(options.textSize);
  while (!fits() && textSize() > options.smallestTextSize + 1e-6) {
    layOut(std::max(textSize() * kShrinkStep, options.smallestTextSize));
  }
  // Somewhat smaller text is better than missing names, but only if it brings them all back.
  const double fitting = textSize();
  const double least = std::max(options.smallestTextSize, options.textSize * kMostShrinkingForNames);
  while (layout_.fit == FigureLayout::Fit::LabelsLeftOut && textSize() * kShrinkStep >= least) {
    layOut(textSize() * kShrinkStep);
  }
  if (layout_.fit != FigureLayout::Fit::Good && textSize() < fitting) layOut(fitting);

  if (hasData(figure_) || options.isFrame) return;
  const TextBlock text(options.placeholder, theme_.largeFont(), layout_.plot.width() * 0.85);
  QRectF box({}, text.size());
  box.moveCenter(layout_.plot.center());
  layout_.labels.push_back({text, box, theme_.muted(), Qt::AlignHCenter});
}

void FigureDrawing::paint(QPainter& painter) const {
  painter.save();
  painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing |
                         QPainter::LosslessImageRendering);
  painter.scale(scale_, scale_);
  for (const Raster& raster : layout_.rasters) drawRaster(painter, raster);
  painter.setPen(Qt::NoPen);
  for (const Patch& patch : layout_.patches) {
    painter.setBrush(patch.colour);
    patch.radius > 0 ? painter.drawRoundedRect(patch.box, patch.radius, patch.radius)
                     : painter.fillRect(patch.box, patch.colour);
  }
  painter.setBrush(Qt::NoBrush);
  drawRules(painter, layout_.grid);
  const Symbols symbols(figure_, theme_);
  if (!layout_.marks.empty() && !figure_.dotPlot) drawBarsAndLines(painter, figure_, layout_, symbols);
  for (const Label& label : layout_.labels) {
    if (label.backing.isValid()) painter.fillRect(label.box.adjusted(-1, 1.5, 1, -1.5), label.backing);
  }
  drawRules(painter, layout_.axes);
  if (!figure_.dotPlot) {
    drawMarks(painter, figure_, theme_, layout_, symbols);
  } else if (!figure_.dotPlot->isRanking) {
    drawDots(painter, *figure_.dotPlot, theme_, layout_, symbols);
  }
  for (const LegendKey& key : layout_.legendKeys) symbols.drawLegendKey(painter, key.series, key.box);
  for (const Label& label : layout_.labels) drawLabel(painter, label);
  painter.restore();
}

}  // namespace asnmf
