#pragma once

#include "core/base/csv.h"
#include "core/data/events.h"

namespace asnmf {

// Writes some of a dataset's pairs for another program. It gives no way to the other pairs. The dataset must
// still exist when it is used.
class PairRows {
 public:
  PairRows() = default;
  explicit PairRows(const Dataset& dataset) : dataset_(dataset.weak_from_this()) {}

  QString userId(Index user) const { return DatasetPtr(dataset_)->users.text(user); }
  QString itemId(Index item) const { return DatasetPtr(dataset_)->items.text(item); }

  // user, item, value and, where the data have times, time.
  QStringList header() const;
  // A row for each pair of `part`, whose first two cells `writeIds` writes. Values come from `events` if
  // there are any, and else from the dataset, since training ratings are shifted.
  void write(CsvWriter& csv, const SparseMatrix& part, const Events& events, Task task,
             const std::function<void(Index user, Index item)>& writeIds, const Progress& progress) const;

 private:
  std::weak_ptr<const Dataset> dataset_;
};

}  // namespace asnmf
