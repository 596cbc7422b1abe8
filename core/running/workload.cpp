#include "core/running/workload.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace asnmf {

int Workload::add(const QString& kind, double guess) {
  const std::scoped_lock lock(mutex_);
  steps_.push_back({kind, guess});
  return static_cast<int>(steps_.size()) - 1;
}

Progress Workload::begin(int number) {
  const std::scoped_lock lock(mutex_);
  advanceClock();
  running_.insert(running_.begin(), number);
  return Progress(progress_.stopToken(), [this, number](const Progress::State& state) {
    const std::scoped_lock reporting(mutex_);
    advanceClock();
    Step& step = steps_[number];
    const double left = state.secondsLeft.value_or(0);
    const double share = !state.secondsLeft ? std::max(step.share, state.share())
                         : left > 0         ? step.seconds / (step.seconds + left)
                                            : 0;
    if (std::exchange(step.share, share) != share) step.secondsAtShare = step.seconds;
    announce(number, state.activity);
  });
}

double Workload::end(int number) {
  const std::scoped_lock lock(mutex_);
  advanceClock();
  std::erase(running_, number);
  steps_[number].share = 1;
  return steps_[number].seconds;
}

void Workload::advanceClock() {
  const double before = std::exchange(now_, clock_ ? clock_() : stopwatch_.seconds());
  for (const int number : running_) steps_[number].seconds += (now_ - before) / std::ssize(running_);
  if (!running_.empty()) unannounced_ += now_ - before;
}

void Workload::announce(int number, const QString& activity) {
  constexpr double kLeastInterval = 0.05;
  if (std::exchange(steps_[number].activity, activity) != activity) {
    std::erase(running_, number);
    running_.push_back(number);
  } else if (unannounced_ < kLeastInterval) {
    return;
  }
  const auto [left, isKnown] = estimate();
  // The rest of the bar is spread over the time left, so a new estimate changes its pace and never turns it
  // back.
  if (left > 0) {
    done_ += (1 - done_) * unannounced_ / (unannounced_ + left);
    unannounced_ = 0;
  }
  progress_.report(Progress::State::at(steps_[running_.back()].activity, done_, isKnown ? left : 0));
}

std::pair<double, bool> Workload::estimate() const {
  // The start of a step says little about the rest.
  constexpr double kLeastSteps = 0.05;
  struct Pace {
    double steps = 0;  // Done, with those in part.
    double guess = 0;
    double seconds = 0;
  };
  std::map<QString, Pace> paces;
  std::map<QString, double> longest;
  Pace& overall = paces[{}];
  for (const Step& step : steps_) {
    longest[step.kind] = std::max(longest[step.kind], step.seconds);
    if (step.share == 0) continue;
    for (Pace* pace : std::set{&overall, &paces[step.kind]})
      *pace = {pace->steps + step.share, pace->guess + step.share * step.guess, pace->seconds + step.seconds};
  }
  if (overall.guess == 0) return {0, false};

  double left = 0;
  double guessed = 0;
  for (const Step& step : steps_) {
    if (step.share == 1) continue;
    const Pace& own = paces[step.kind];
    const bool isMeasured = own.steps >= kLeastSteps && own.guess > 0;
    const double cost = isMeasured
                            ? step.guess * own.seconds / own.guess
                            : std::max(step.guess * overall.seconds / overall.guess, longest[step.kind]);
    // The further a step is, the more its own pace counts.
    const double expected =
        step.share > 0 ? (1 - step.share) * (step.seconds + (1 - step.share) * cost) : cost - step.seconds;
    // After a long silence, nobody knows.
    const double rest = std::max(expected, (step.seconds - step.secondsAtShare) / 2);
    left += rest;
    if (!isMeasured || rest > expected) guessed += rest;
  }
  return {left, guessed <= left / 2};
}

}  // namespace asnmf
