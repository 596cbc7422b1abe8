#include "core/base/time_left.h"

#include <algorithm>
#include <cmath>

namespace asnmf {

QString TimeLeft::describe(const Progress::State& state, double now) {
  constexpr double kLeastSeconds = 3;
  const auto& [activity, done, total, ownEstimate] = state;
  if (total != total_ || done < latest_.done) {
    total_ = total;
    first_ = latest_ = {done, now};
  }
  if (done > latest_.done) latest_ = {done, now};
  if (latest_.done == first_.done || done >= total || now - first_.time < kLeastSeconds) return activity;

  const double pace = (latest_.time - first_.time) / static_cast<double>(done - first_.done);
  // The time spent on the current step is deducted, up to one step's worth.
  const double seconds =
      ownEstimate.value_or(pace * static_cast<double>(total - done) - std::min(pace, now - latest_.time));
  if (seconds < kLeastSeconds) return activity;
  if (seconds < 55) return activity + QString(" (about %1 s left)").arg(5 * std::ceil(seconds / 5));
  if (seconds < 90 * 60) return activity + QString(" (about %1 min left)").arg(std::round(seconds / 60));
  return activity + QString(" (about %1 h left)").arg(std::round(seconds / 360) / 10);
}

}  // namespace asnmf
