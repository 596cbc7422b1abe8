#pragma once

#include <QString>

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>

#include "core/base/error.h"

namespace asnmf {

// Progress reporting and cancellation for long work. Safe to use from any thread; the default one is
// silent and never stops.
class Progress {
 public:
  struct State {
    QString activity = {};
    std::int64_t done = 0;
    std::int64_t total = 0;  // 0 when the amount of work is unknown.
    // From work whose pace does not tell; 0 while it cannot tell either.
    std::optional<double> secondsLeft = {};

    static State at(const QString& text, double doneShare, std::optional<double> left = {});
    double share() const;
  };
  using Listener = std::function<void(const State&)>;

  Progress() = default;
  explicit Progress(std::stop_token stop, Listener listener = {})
      : stop_(std::move(stop)), listener_(std::move(listener)) {}

  // Throws Stopped. Cheap: call it at least every few tens of milliseconds.
  void check() const {
    if (stop_.stop_requested()) throw Stopped();
  }

  void report(const QString& activity, std::int64_t done = 0, std::int64_t total = 0) const {
    report(State{activity, done, total});
  }
  void report(const State& state) const {
    check();
    if (listener_) listener_(state);
  }

  // For a step that goes from one share of this work to another. `reword` makes this work's activity of the
  // step's.
  Progress part(double from, double to, std::function<QString(const QString&)> reword = {}) const;

  // For a step whose caller does the reporting.
  Progress silent() const { return Progress(stop_); }

  const std::stop_token& stopToken() const { return stop_; }

 private:
  std::stop_token stop_;
  Listener listener_;
};

}  // namespace asnmf
