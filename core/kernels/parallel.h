#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "core/base/progress.h"

namespace asnmf {

// Calls work(first, end) for each run of `chunk` positions below `count`. The runs do not depend on the
// number of threads. Isolation stops a waiting thread from taking up another whole fit meanwhile.
template <class Work>
void forEachChunk(std::size_t count, std::size_t chunk, const Progress& progress, const Work& work) {
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        std::size_t{0}, (count + chunk - 1) / chunk,
        [&](std::size_t number) {
          progress.check();
          work(number * chunk, std::min(count, (number + 1) * chunk));
        },
        tbb::simple_partitioner());
  });
}

// The same for work(position), where the positions of a run have nothing to share.
template <class Work>
void forEachIndex(std::size_t count, std::size_t chunk, const Progress& progress, const Work& work) {
  forEachChunk(count, chunk, progress, [&](std::size_t first, std::size_t end) {
    for (; first < end; ++first) work(first);
  });
}

}  // namespace asnmf
