#pragma once

#include <functional>

namespace asnmf {

// Runs task(0) to task(count − 1), started in that order and at most `concurrency` at a time (0: one per
// thread). Meant for whole fits, which may have parallel loops of their own. After a failure no new task
// starts, the running ones finish, and the first failure is rethrown.
void forEachConcurrently(int count, const std::function<void(int)>& task, int concurrency = 0);

// The threads that the calling task may use while the others beside it use as many. At least 1.
int threadShare();

}  // namespace asnmf
