#pragma once

#include <deque>

#include "core/tuning/early_stopping.h"
#include "core/tuning/search_space.h"

namespace asnmf {

// The fits and validation scores of one search. No point is tried twice.
class Trials {
 public:
  using Point = SearchSpace::Point;

  struct Scored {
    Point point;
    std::size_t trial = 0;
    Score score;
  };

  // `workLeft` estimates what follows the present trial, in the units of workOf().
  Trials(const ModelRequest& request, const SearchSpace& space, const TrainingData& training,
         const Split& validation, const Progress& progress, TrialMemory memory,
         std::function<double()> workLeft);

  // Nothing when it would take more than `limit` fits in all. Another last stage takes none.
  std::optional<Scored> scoreOf(const Point& point, int limit);
  int fits() const { return static_cast<int>(fitted_.size()); }
  // `unchecked` is the best before the check against Popular.
  Choice choose(const Scored& chosen, const Scored& unchecked);

  // A fit's time, roughly, where one at the first rank takes 1.
  static double workOf(int rank, bool isRough);

 private:
  struct Outcome {
    Peak peak;  // Only its score, unless the trial stops early.
    double seconds = 0;

    std::size_t bytes() const { return sizeof(*this) + peak.score.byUser.size() * sizeof(float); }
  };

  Progress progressOf(const Point& point, bool isNewFit);
  Outcome validated(int rank, Settings settings, const Progress& progress);

  const ModelRequest& request_;
  const Model& model_;
  const SearchSpace& space_;
  const Split& validation_;
  const Progress& progress_;
  const TrialMemory memory_;
  const std::function<double()> workLeft_;
  const Measure measure_;
  const std::vector<Split> folds_;
  std::deque<Cache> stages_;  // For the validation part, and then for each further fold.

  std::vector<std::pair<int, Settings>> fitted_;
  std::vector<Trial> trials_;
  std::vector<Peak> peaks_;  // Parallel to trials_.
  double longestSeconds_ = 0;
  double workDone_ = 0;
};

}  // namespace asnmf
