#include "ui/charts/point_names.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ui/charts/obstacles.h"

namespace asnmf {
namespace {

constexpr double kBesidePoint = 5.5;
constexpr double kFarthestName = 70;
constexpr int kDirections = 24;
constexpr std::size_t kMostNamedPoints = 30;
// Costs, against one for each unit of distance.
constexpr double kLeaderCost = 8;
constexpr double kCrossingCost = 25;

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
      obstacles_.boxes.push_back(place->box.adjusted(-3, 0, 3, 0));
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
  const Obstacles obstacles = Obstacles::of(layout, figure);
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

}  // namespace asnmf
