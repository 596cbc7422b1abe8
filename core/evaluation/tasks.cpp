#include "core/evaluation/tasks.h"

#include <algorithm>

#include "core/base/error.h"

namespace asnmf {

// In the order of Task.
#define ASNMF_TASKS rankingTask, ratingsTask
using DefineTask = TaskInfo();
DefineTask ASNMF_TASKS;

const std::vector<TaskInfo>& allTasks() {
  static const std::vector<TaskInfo> tasks = [] {
    std::vector<TaskInfo> all;
    for (DefineTask* define : {ASNMF_TASKS}) {
      all.push_back(define());
      all.back().value = static_cast<Task>(all.size() - 1);
    }
    return all;
  }();
  return tasks;
}

Protocol TaskInfo::nearest(Protocol protocol) const {
  return std::ranges::count(protocols, protocol) > 0 ? protocol : leading.protocol;
}

void TaskInfo::requireServedBy(const Model& model) const {
  if (!model.serves(value)) throw Error(model.identity().label + ' ' + unserved);
}

}  // namespace asnmf
