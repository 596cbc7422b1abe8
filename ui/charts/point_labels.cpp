#include "ui/charts/point_labels.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/figures/figure_data.h"
#include "ui/charts/plot_layouts.h"
#include "ui/charts/scale.h"

namespace asnmf {
namespace {

constexpr std::size_t kMostLabelledPoints = 100;
constexpr double kBesidePoint = 5.5;
constexpr double kFarthestName = 70;
constexpr int kDirections = 24;
constexpr std::size_t kMostNamedPoints = 30;
// Costs, against one for each unit of distance.
constexpr double kLeaderCost = 8;
constexpr double kCrossingCost = 25;

bool passesThrough(const QLineF& line, const QRectF& box) {
  return line.intersects({box.topLeft(), box.bottomRight()}) == QLineF::BoundedIntersection ||
         line.intersects({box.bottomLeft(), box.topRight()}) == QLineF::BoundedIntersection;
}

QRectF markerBox(const Mark& mark) {
  constexpr double kReach = 3.6;
  return {mark.at - QPointF(kReach, kReach), QSizeF(2 * kReach, 2 * kReach)};
}

// The marker with its error bar.
QRectF footprint(const Mark& mark) {
  if (!mark.interval) return markerBox(mark);
  return markerBox(mark) |
         QRectF(mark.interval->p2(), mark.interval->p1()).normalized().adjusted(-2, 0, 2, 0);
}

// What a label inside the plot must keep clear of.
struct Obstacles {
  std::vector<QRectF> boxes;  // Never covered.
  std::vector<QLineF> lines;  // Covered only for want of a better place.

  // The layout's marks, and the labels that it has so far.
  Obstacles(const FigureLayout& layout, const Figure& figure) {
    for (const Label& label : layout.labels) boxes.push_back(label.box);
    for (std::size_t index = 0; index < figure.series.size(); ++index) {
      const Series& series = figure.series[index];
      const Mark* previous = nullptr;
      for (const Mark& mark : layout.marks[index]) {
        if (isBars(series)) boxes.push_back(mark.bar);
        if (series.showMarkers && series.stroke != Series::Stroke::Faint) boxes.push_back(footprint(mark));
        if (series.kind == Series::Kind::Line && previous != nullptr && !mark.afterGap &&
            series.stroke != Series::Stroke::Faint)
          lines.emplace_back(previous->at, mark.at);
        previous = &mark;
      }
    }
  }

  void addLabel(const QRectF& box) { boxes.push_back(box.adjusted(-3, 0, 3, 0)); }
  bool blocks(const QRectF& box) const {
    return std::ranges::any_of(boxes, [&](const QRectF& other) { return other.intersects(box); });
  }
  bool crosses(const QRectF& box) const {
    return std::ranges::any_of(lines, [&](const QLineF& line) { return passesThrough(line, box); });
  }
};

struct NamedPoint {
  TextBlock name;
  const Mark* mark;
  QColor colour;
};

struct NamePlace {
  QRectF box;
  std::optional<QLineF> leader;
  double cost = 0;
};

QPointF nearestIn(const QRectF& box, QPointF to) {
  return {std::clamp(to.x(), box.left(), box.right()), std::clamp(to.y(), box.top(), box.bottom())};
}

class NamePlacer {
 public:
  NamePlacer(const std::vector<NamedPoint>& points, Obstacles obstacles, const QRectF& bounds)
      : points_(points), obstacles_(std::move(obstacles)), bounds_(bounds) {}

  // In the points' order, up to the first that finds no place.
  std::vector<NamePlace> placeAll() {
    for (const NamedPoint& point : points_) {
      const std::optional<NamePlace> place = bestPlace(point);
      if (!place) break;
      placed_.push_back(*place);
      obstacles_.addLabel(place->box);
    }
    return placed_;
  }

 private:
  std::optional<NamePlace> bestPlace(const NamedPoint& point) const {
    std::optional<NamePlace> best;
    for (int ring = 0; kBesidePoint + 4 * ring < (best ? best->cost : kFarthestName); ++ring) {
      for (int direction = 0; direction < kDirections; ++direction) {
        const auto place =
            placeAt(point, kBesidePoint + 4 * ring, 2 * std::numbers::pi * direction / kDirections);
        if (place && (!best || place->cost < best->cost - 1e-6)) best = place;
      }
    }
    return best;
  }

  std::optional<NamePlace> placeAt(const NamedPoint& point, double distance, double angle) const {
    const QPointF at = point.mark->at;
    const QPointF outwards(std::cos(angle), -std::sin(angle));
    // The box faces its point with a side in the four main directions, and a corner between them.
    const auto half = [](double share, double length) {
      return std::clamp(2 * share, -1.0, 1.0) * length / 2;
    };
    NamePlace place{QRectF({}, point.name.size()), {}, distance + 2 * std::abs(outwards.y())};
    place.box.moveCenter(
        at + distance * outwards +
        QPointF(half(outwards.x(), place.box.width()), half(outwards.y(), place.box.height())));
    const auto coversLeader = [&](const NamePlace& other) {
      return other.leader && passesThrough(*other.leader, place.box);
    };
    if (!bounds_.contains(place.box) || obstacles_.blocks(place.box) ||
        std::ranges::any_of(placed_, coversLeader))
      return {};
    if (obstacles_.crosses(place.box)) place.cost += kCrossingCost;
    const auto couldBeMeant = [&](const NamedPoint& other) {
      return &other != &point &&
             QLineF(other.mark->at, nearestIn(place.box, other.mark->at)).length() < distance + 3;
    };
    const bool doubtful = std::ranges::any_of(points_, couldBeMeant);
    if (distance == kBesidePoint) return doubtful ? std::nullopt : std::optional(place);

    const QLineF leader(at + 4 * outwards, at + (distance - 1) * outwards);
    place.leader = leader;
    place.cost += kLeaderCost;
    for (const NamePlace& other : placed_) {
      if (passesThrough(leader, other.box)) return {};
      if (other.leader && leader.intersects(*other.leader) == QLineF::BoundedIntersection)
        place.cost += kCrossingCost;
    }
    for (const NamedPoint& other : points_) {
      if (&other != &point && passesThrough(leader, markerBox(*other.mark))) place.cost += kCrossingCost;
    }
    return place;
  }

  const std::vector<NamedPoint>& points_;
  Obstacles obstacles_;
  QRectF bounds_;
  std::vector<NamePlace> placed_;
};

// For a value, best first.
std::vector<QRectF> placesFor(const Mark& mark, QSizeF size, const QRectF& bounds) {
  const QRectF around = footprint(mark).adjusted(-0.1, -0.1, 0.1, 0.1);
  const double centred =
      std::max(bounds.left(), std::min(mark.at.x() - size.width() / 2, bounds.right() - size.width()));
  const double above = around.top() - size.height();
  // A label stays straight above or below its point if it can: set aside, it may seem to be a neighbour's.
  std::vector<QRectF> places;
  for (const double away : {0, 3, 6}) places.emplace_back(QPointF(centred, above - away), size);
  for (const double away : {0, 3, 6}) places.emplace_back(QPointF(centred, around.bottom() + away), size);
  const double level = mark.at.y() - size.height() / 2;
  places.emplace_back(QPointF(around.right() + 2, level), size);
  places.emplace_back(QPointF(around.left() - 2 - size.width(), level), size);
  return places;
}

// For a line's label, best first: above and below its end, and then a little further off.
std::vector<QRectF> placesAlong(const std::vector<Mark>& marks, QSizeF size, const QRectF& bounds) {
  const double end = marks.back().at.x() + (marks.size() == 1 ? size.width() / 2 : kBesidePoint);
  const double start = std::max(std::min(end, bounds.right()) - size.width(), bounds.left());
  QRectF course;
  for (const Mark& mark : marks) course |= markerBox(mark).adjusted(0, -0.1, 0, 0.1);
  std::vector<QRectF> places;
  for (const double away : {0, 3, 6, 9}) {
    places.emplace_back(QPointF(start, course.top() - size.height() - away), size);
    places.emplace_back(QPointF(start, course.bottom() + away), size);
  }
  return places;
}

// The first place that is free and crosses no line, or else the first that is free.
std::optional<QRectF> bestOf(std::vector<QRectF> places, const Obstacles& obstacles, const QRectF& bounds) {
  std::erase_if(places, [&](const QRectF& box) {
    return !bounds.adjusted(-0.1, 0, 0.1, 0).contains(box) || obstacles.blocks(box);
  });
  if (places.empty()) return {};
  const auto clear = std::ranges::find_if(places, [&](const QRectF& box) { return !obstacles.crosses(box); });
  return clear == places.end() ? places.front() : *clear;
}

// A value above this mark would be read as that of a dotted line, which shows none of its own.
bool liesJustBelowDottedLine(const Mark& mark, double height, const Figure& figure,
                             const FigureLayout& layout) {
  for (std::size_t index = 0; index < figure.series.size(); ++index) {
    if (figure.series[index].stroke != Series::Stroke::Dotted) continue;
    for (const Mark& other : layout.marks[index]) {
      const double gap = mark.at.y() - other.at.y();
      if (other.point.x == mark.point.x && gap > 0 && gap < 1.5 * height) return true;
    }
  }
  return false;
}

}  // namespace

bool namesItsPoints(const Figure& figure) {
  return figure.series.size() <= kMostNamedPoints && std::ranges::any_of(figure.series, &Series::inLegend) &&
         std::ranges::all_of(figure.series, [](const Series& series) {
           return !series.inLegend || (series.kind == Series::Kind::Scatter && series.points.size() <= 1);
         });
}

bool addPointNames(FigureLayout& layout, const Figure& figure, const ChartTheme& theme) {
  std::vector<NamedPoint> points;
  for (std::size_t index = 0; index < figure.series.size(); ++index) {
    const Series& series = figure.series[index];
    if (!series.inLegend || series.name.trimmed().isEmpty() || layout.marks[index].empty()) continue;
    const Mark& mark = layout.marks[index].front();
    const QColor colour = blend(theme.colourOf(series), theme.text, 0.45);
    points.push_back({TextBlock::balanced(series.name, theme.font(), layout.plot.width() / 2), &mark,
                      theme.faded(colour, mark.point.stale ? 0.5 : 1)});
  }
  const Obstacles obstacles(layout, figure);
  for (std::size_t attempt = 0; attempt <= 2 * points.size(); ++attempt) {
    const std::vector<NamePlace> places =
        NamePlacer(points, obstacles, layout.plot.adjusted(1.5, -5, 0, -1)).placeAll();
    if (places.size() < points.size()) {
      // The name that found no place is placed first in the next attempt.
      const auto unplaced = points.begin() + std::ssize(places);
      std::rotate(points.begin(), unplaced, unplaced + 1);
      continue;
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      layout.labels.push_back({.text = points[i].name,
                               .box = places[i].box,
                               .colour = points[i].colour,
                               .backing = theme.background});
      if (const auto& leader = places[i].leader) layout.axes.push_back({*leader, theme.axis()});
    }
    return true;
  }
  return false;
}

void addLineLabels(FigureLayout& layout, const Figure& figure, const ChartTheme& theme) {
  if (std::ranges::none_of(figure.series, isLabelled)) return;
  Obstacles obstacles(layout, figure);
  const QRectF bounds = (layout.band.isNull() ? layout.plot : layout.band).adjusted(1.5, -5, -1.5, 11);
  for (std::size_t index = 0; index < figure.series.size(); ++index) {
    const Series& series = figure.series[index];
    const std::vector<Mark>& marks = layout.marks[index];
    if (!isLabelled(series) || marks.empty()) continue;
    const TextBlock text(series.label, theme.font(), bounds.width() - 3);
    const std::optional<QRectF> box = bestOf(placesAlong(marks, text.size(), bounds), obstacles, bounds);
    if (!box) {
      layout.fit = std::max(layout.fit, FigureLayout::Fit::LabelsLeftOut);
      continue;
    }
    const QColor colour = blend(theme.colourOf(series), theme.text, 0.25);
    layout.labels.push_back(
        {.text = text,
         .box = *box,
         .colour = theme.faded(colour, marks.back().point.stale ? 0.5 : 1),
         .backing = layout.band.contains(box->center()) ? theme.tint() : theme.background});
    obstacles.addLabel(*box);
  }
}

void addValueLabels(FigureLayout& layout, const Figure& figure, const ChartTheme& theme) {
  if (std::ranges::none_of(figure.series, &Series::showValues)) return;
  Obstacles obstacles(layout, figure);
  const QRectF bounds = layout.plot.adjusted(1.5, -5, -1.5, 0);
  for (std::size_t index = 0; index < figure.series.size(); ++index) {
    const Series& series = figure.series[index];
    if (!series.showValues || isBars(series) || layout.marks[index].size() > kMostLabelledPoints) continue;
    for (const Mark& mark : layout.marks[index]) {
      const TextBlock text(formatValue(mark.point.y), theme.font());
      std::vector<QRectF> places = placesFor(mark, text.size(), bounds);
      if (liesJustBelowDottedLine(mark, text.height(), figure, layout))
        std::erase_if(places, [&](const QRectF& box) { return box.top() < mark.at.y(); });
      const std::optional<QRectF> box = bestOf(places, obstacles, bounds);
      if (!box) continue;
      const QColor colour = blend(theme.colourOf(series), theme.text, 0.3);
      layout.labels.push_back({.text = text,
                               .box = *box,
                               .colour = theme.faded(colour, mark.point.stale ? 0.5 : 1),
                               .backing = theme.background});
      obstacles.addLabel(*box);
    }
  }
}

}  // namespace asnmf
