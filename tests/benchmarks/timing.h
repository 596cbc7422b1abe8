#pragma once

#include "core/base/stopwatch.h"

namespace asnmf {

// The benchmarks all run on this many threads and, unless told otherwise, at this rank.
inline constexpr int kBenchmarkThreads = 2;
inline constexpr int kBenchmarkRank = 64;

template <class Work>
double secondsFor(const Work& work) {
  const Stopwatch stopwatch;
  work();
  return stopwatch.seconds();
}

}  // namespace asnmf
