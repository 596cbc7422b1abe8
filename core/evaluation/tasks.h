#pragma once

#include "core/data/split.h"
#include "core/evaluation/metrics.h"
#include "core/models/model.h"

namespace asnmf {

// What the models are asked to do: how that is scored, and the words for it.
struct TaskInfo {
  Task value = {};    // Set by allTasks().
  const char* name;   // In files and on the command line; never changes.
  const char* label;  // In the window.

  // Every metric at each K, under each of its protocols or the one that is named.
  Scores (*score)(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                  std::optional<Protocol> only, const Progress& progress);
  std::vector<Protocol> protocols;  // Those that the user can choose between.
  // What settings are chosen by unless the user says otherwise. The best model is named by its metric.
  Measure leading;
  std::map<Protocol, std::vector<Metric>> tableMetrics;  // The main table's usual columns.
  // Whether it judges top lists: then its measures have a K, and there are negatives and a rule on cold
  // items.
  bool ranksItems = false;

  QString pair;      // What one entry of the matrix is called.
  QString quality;   // What its measures tell: "accuracy" or "error".
  QString unserved;  // Follows the label of a model that does not serve it.
  QString method;    // These two are sentences for the methods section.
  QString scoring;
  QString scoredUser;  // Follows "A user is scored who has".
  QString untrained;   // Follows "Up to 5% of the test".

  QString pairs() const { return pair + 's'; }
  // The protocol itself where the task has it, and otherwise the leading one.
  Protocol nearest(Protocol protocol) const;
  // Throws Error when the model does not serve it.
  void requireServedBy(const Model& model) const;
};

const std::vector<TaskInfo>& allTasks();

inline const TaskInfo& infoOf(Task task) {
  return allTasks()[static_cast<std::size_t>(task)];
}

}  // namespace asnmf
