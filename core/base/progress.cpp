#include "core/base/progress.h"

#include <algorithm>
#include <atomic>
#include <memory>

namespace asnmf {

Progress::State Progress::State::at(const QString& text, double doneShare, std::optional<double> left) {
  constexpr std::int64_t kWhole = 1'000'000;
  return {text, static_cast<std::int64_t>(doneShare * kWhole), kWhole, left};
}

double Progress::State::share() const {
  return total > 0 ? static_cast<double>(std::min(done, total)) / static_cast<double>(total) : 0;
}

Progress Progress::part(double from, double to, std::function<QString(const QString&)> reword) const {
  const auto reached = std::make_shared<std::atomic<double>>(from);
  return Progress(stop_, [whole = *this, from, to, reached, wording = std::move(reword)](const State& state) {
    *reached = std::max(reached->load(), from + (to - from) * state.share());
    whole.report(State::at(wording ? wording(state.activity) : state.activity, *reached));
  });
}

}  // namespace asnmf
