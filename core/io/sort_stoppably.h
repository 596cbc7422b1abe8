#pragma once

#include <algorithm>

#include "core/base/progress.h"

namespace asnmf {

// std::sort, which throws Stopped when asked to.
template <class Iterator, class Less>
void sortStoppably(Iterator first, Iterator last, Less less, const Progress& progress) {
  constexpr std::ptrdiff_t kQuick = 50'000;
  if (last - first <= kQuick) return std::sort(first, last, less);
  std::sort(first, last, [&](const auto& a, const auto& b) {
    progress.check();
    return less(a, b);
  });
}

}  // namespace asnmf
