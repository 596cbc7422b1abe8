#pragma once

#include <QString>

#include <optional>

namespace asnmf {

// Estimates the rest of some work from its pace so far.
class TimeLeft {
 public:
  // "about 3 min left"; empty for short work, or before the pace is known. A new total, or a smaller `done`,
  // restarts the estimate. `now` is in seconds on any one clock.
  QString phrase(std::int64_t done, std::int64_t total, double now);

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
