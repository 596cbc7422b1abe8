#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "core/base/progress.h"
#include "core/base/stopwatch.h"

namespace asnmf {

// The progress and the time left of work whose steps differ in cost and may run at once. What a step costs is
// learnt from those of its kind that have run, or have said how far they are. Safe to use from any thread.
class Workload {
 public:
  // `clock` is for tests, and gives seconds.
  explicit Workload(Progress progress, std::function<double()> clock = {})
      : progress_(std::move(progress)), clock_(std::move(clock)) {}

  // Returns the step's number. `guess` is its cost, in any one unit. A step without a kind is taken to be as
  // far from its guess as all others are.
  int add(const QString& kind, double guess);
  // The step is to report to the result.
  Progress begin(int number);
  // Returns its share of the wall clock: steps that run at once divide the time evenly.
  double end(int number);

 private:
  struct Step {
    QString kind;
    double guess = 0;
    double share = 0;  // That is done; 0 while it has not said.
    double seconds = 0;
    double secondsAtShare = 0;  // When `share` last changed.
    QString activity = {};
  };
  void advanceClock();
  void announce(int number, const QString& activity);
  // The seconds left, and whether most of them are measured rather than guessed.
  std::pair<double, bool> estimate() const;

  const Progress progress_;
  const std::function<double()> clock_;
  const Stopwatch stopwatch_;
  std::mutex mutex_;
  std::vector<Step> steps_;
  std::vector<int> running_;  // The last has the newest activity.
  double now_ = 0;
  double unannounced_ = 0;  // Seconds of work that `done_` does not yet hold.
  double done_ = 0;
};

}  // namespace asnmf
