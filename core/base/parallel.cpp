#include "core/base/parallel.h"

#include <QScopedValueRollback>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

namespace asnmf {
namespace {

thread_local int shareOfTask = 0;  // 0 outside a task.

}  // namespace

int threadShare() {
  const auto threads = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return shareOfTask > 0 ? shareOfTask : static_cast<int>(threads);
}

void forEachConcurrently(int count, const std::function<void(int)>& task, int concurrency) {
  const auto threads = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const int workers = std::min({count, static_cast<int>(threads), concurrency > 0 ? concurrency : count});
  const int share = std::max(1, threadShare() / std::max(1, workers));
  std::atomic<int> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  tbb::parallel_for(0, workers, [&](int) {
    const QScopedValueRollback sharing(shareOfTask, share);
    for (int index = next++; index < count && !failed; index = next++) {
      // An exception must not reach oneTBB: it would silently cut short the loops inside the other tasks.
      try {
        tbb::this_task_arena::isolate([&] { task(index); });
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace asnmf
