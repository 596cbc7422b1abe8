#pragma once

#include <tbb/parallel_sort.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "core/base/progress.h"

namespace asnmf {

// A sort on all threads, which throws Stopped when asked to.
template <class Iterator, class Less>
void sortStoppably(Iterator first, Iterator last, Less less, const Progress& progress) {
  constexpr std::ptrdiff_t kMostSerial = 50'000;
  if (last - first <= kMostSerial) return std::sort(first, last, less);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_sort(first, last, [&](const auto& a, const auto& b) {
      progress.check();
      return less(a, b);
    });
  });
}

}  // namespace asnmf
