#include "core/data/training_data.h"

#include <algorithm>
#include <functional>

#include "core/base/error.h"

namespace asnmf {

TrainingData TrainingData::from(const Dataset& dataset, Task task, SparseMatrix pairs, Events events,
                                Seen seen) {
  TrainingData frame;
  frame.events = std::move(events);
  frame.task = task;
  frame.seen = seen;
  frame.rows = PairRows(dataset);
  frame.userKeys = dataset.users.keys();
  frame.itemKeys = dataset.items.keys();
  if (usesValues(task) && pairs.entries() > 0) {
    const auto [low, high] = std::minmax_element(pairs.values.begin(), pairs.values.end());
    frame.lowest = *low;
    frame.highest = *high;
  }
  for (float& value : pairs.values) value = usesValues(task) ? value - frame.offset() : 1;
  return frame.with(std::move(pairs));
}

TrainingData TrainingData::with(SparseMatrix entries) const {
  SparseMatrix transposed = entries.transposed();
  SparseMatrix empty = SparseMatrix::withoutEntries(entries.rows(), entries.columns);
  return {task,
          std::move(entries),
          std::move(transposed),
          userKeys,
          itemKeys,
          lowest,
          highest,
          events,
          seen,
          std::move(empty),
          rows};
}

TrainingData allTrainingData(const Dataset& dataset, Task task, Seen seen) {
  requireTask(dataset, task);
  const auto counts = [&](Index, std::int64_t entry) { return dataset.counts(task, entry); };
  return TrainingData::from(dataset, task, dataset.pairs.filtered(counts), Events(dataset), seen);
}

void requireTask(const Dataset& dataset, Task task) {
  if (!usesValues(task)) {
    if (dataset.interactions() > 0) return;
    throw Error(
        QString("%1 has no interactions: every value is negative, a 0 that says no, or below the minimum.")
            .arg(dataset.name));
  }
  if (!dataset.hasValues) {
    throw Error(QString("%1 has no values, so it has no ratings to predict. Use the ranking task.")
                    .arg(dataset.name));
  }
  if (!dataset.ratingsProblem.isEmpty()) throw ImportQuestion(dataset.ratingsProblem);
  const std::vector<float>& values = dataset.pairs.values;
  if (!values.empty() && std::ranges::adjacent_find(values, std::not_equal_to()) == values.end())
    throw Error(QString("Every value of %1 is %2, so it has no ratings to predict. Use the ranking task.")
                    .arg(dataset.name, QString::number(values.front())));
}

}  // namespace asnmf
