#pragma once

#include "core/base/progress.h"

namespace asnmf {

// Estimates the rest of some work from its pace so far, unless the work has an estimate of its own.
class TimeLeft {
 public:
  // The activity, followed by "(about 3 min left)" unless the work is short or its pace is unknown. A new
  // total, or a smaller `done`, restarts the estimate. `now` is in seconds on any one clock.
  QString describe(const Progress::State& state, double now);

 private:
  struct Reading {
    std::int64_t done = 0;
    double time = 0;
  };
  std::int64_t total_ = 0;
  Reading first_;
  Reading latest_;  // When `done` last rose.
};

}  // namespace asnmf
