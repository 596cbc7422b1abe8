#pragma once

#include "core/data/dataset.h"
#include "core/data/split_kinds.h"

namespace asnmf {

// Some of a dataset's rows with their times, before repeats are merged and the minimums applied. It shares
// the memory of the dataset, which must still exist when it is read, and gives no way to the other rows.
class Events {
 public:
  Events() = default;
  // Every row that has a time.
  explicit Events(const Dataset& dataset);

  bool isEmpty() const { return holds_.empty(); }
  RowRules rules() const { return isEmpty() ? RowRules() : DatasetPtr(dataset_)->rules; }

  // By user and then item, with the dataset's indices.
  using TakePair = std::function<void(Index user, Index item, std::span<const Event>)>;
  void forEachPair(const TakePair& take, const Progress& progress = {}) const;
  // Users × items: the pairs that count for the task, from these rows alone.
  SparseMatrix merged(Task task, const Progress& progress) const;

  // Cuts them in the order of time. A share is one of the rows that count for the task.
  PairParts cut(SplitKind kind, Task task, std::uint64_t seed, std::span<const Share> cuts,
                const Progress& progress) const;
  // Those in the parts from `first` to `last` of a cut.
  Events within(const PairParts& parts, std::uint8_t first, std::uint8_t last) const;

 private:
  std::weak_ptr<const Dataset> dataset_;  // Weak, so that a cached split does not keep closed data in memory.
  std::vector<bool> holds_;               // Parallel to dataset_->rows().
};

}  // namespace asnmf
