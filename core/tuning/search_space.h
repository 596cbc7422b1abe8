#pragma once

#include "core/tuning/rank_ladder.h"

namespace asnmf {

// The ranks and settings that a search may try for one request.
class SearchSpace {
 public:
  struct Point {
    int rank = 0;
    // By axis: a position among its values, or the power of 2 by which its default is multiplied.
    std::vector<double> positions;
    bool fallsBack = false;
    bool isRough = false;  // Whether it takes the model's shortcuts.
  };

  SearchSpace(const ModelRequest& request, const TrainingData& training);

  const std::vector<SearchAxis>& axes() const { return axes_; }
  // Ascending. Only one, unless the rank is to be chosen.
  const std::vector<int>& ranks() const { return ranks_; }

  // Whether each trial chooses its own iterations.
  bool stopsEarly() const { return stopsAfterShare_ > 0; }
  double stopsAfterShare() const { return stopsAfterShare_; }
  bool hasSettingsToChoose() const { return stopsEarly() || !axes_.empty(); }
  // Whether the model has kFallbackSetting, and the user has left it open.
  bool mayFallBack() const;

  // The defaults.
  Point origin(int rank) const { return {rank, origin_}; }
  // Nothing beyond an end of the axis. An axis with values moves by one, whatever the size of `step`.
  std::optional<Point> moved(Point point, std::size_t axis, double step) const;
  // Wide apart along the first two axes, and otherwise like `centre`.
  std::vector<Point> coarseGrid(const Point& centre) const;
  // The same fit, trusted least: it then ranks like Popular. Nothing where the search has no such choice.
  std::optional<Point> mostCautious(Point point) const;
  // Resolved on the training data.
  Settings settingsAt(const Point& point) const;
  // What a rough trial there changes: never a setting that the user has fixed or given a range, and of those
  // that are searched only the iterations.
  Settings shortcutsAt(Point point) const;

 private:
  void addAxis(SearchAxis axis, const Settings& defaults);
  Settings shortcutsFrom(int rank, const Settings& settings) const;
  std::optional<Range> userRange(const QString& setting) const;

  const ModelRequest& request_;
  const Model& model_;
  const TrainingData& training_;
  std::vector<SearchAxis> axes_;
  std::vector<double> origin_;
  std::vector<int> ranks_;
  double stopsAfterShare_ = 0;
};

}  // namespace asnmf
