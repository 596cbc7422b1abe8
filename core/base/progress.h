#pragma once

#include <QString>

#include <cstdint>
#include <functional>
#include <stop_token>

#include "core/base/error.h"

namespace asnmf {

// Progress reporting and cancellation for long work. Safe to use from any thread; the default one is
// silent and never stops.
class Progress {
 public:
  // `total` is 0 when the amount of work is unknown.
  using Listener = std::function<void(const QString& activity, std::int64_t done, std::int64_t total)>;

  Progress() = default;
  explicit Progress(std::stop_token stop, Listener listener = {})
      : stop_(std::move(stop)), listener_(std::move(listener)) {}

  // Throws Stopped. Cheap: call it at least every few tens of milliseconds.
  void check() const {
    if (stop_.stop_requested()) throw Stopped();
  }

  void report(const QString& activity, std::int64_t done = 0, std::int64_t total = 0) const {
    check();
    if (listener_) listener_(activity, done, total);
  }

  // For a step whose caller does the reporting.
  Progress silent() const { return Progress(stop_); }

  const std::stop_token& stopToken() const { return stop_; }

 private:
  std::stop_token stop_;
  Listener listener_;
};

}  // namespace asnmf
