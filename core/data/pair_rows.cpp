#include "core/data/pair_rows.h"

#include <algorithm>

namespace asnmf {
namespace {

// Unix seconds, or a position in the file.
void writeTime(CsvWriter& csv, const Dataset& dataset, const Event& event) {
  if (event.time == kNoTime) {
    csv.number(std::nullopt);
  } else if (event.nanoseconds == 0) {
    csv.number(static_cast<double>(event.time) / (dataset.timesAreOrder ? 1 : 1000));
  } else {
    // It may have more digits than a double.
    const std::int64_t nanoseconds = event.time % 1000 * 1'000'000 + event.nanoseconds + 1'000'000'000;
    csv.text(QString("%1.%2")
                 .arg(event.time / 1000 - 1 + nanoseconds / 1'000'000'000)
                 .arg(nanoseconds % 1'000'000'000, 9, 10, QChar('0')));
  }
}

}  // namespace

QStringList PairRows::header() const {
  const QStringList columns{"user", "item", "value"};
  return DatasetPtr(dataset_)->times.empty() ? columns : columns + QStringList{"time"};
}

void PairRows::write(CsvWriter& csv, const SparseMatrix& part, const Events& events, Task task,
                     const std::function<void(Index, Index)>& writeIds, const Progress& progress) const {
  const DatasetPtr held(dataset_);
  const Dataset& dataset = *held;
  const bool hasTimes = !dataset.times.empty();
  const auto writeRow = [&](Index user, Index item, std::span<const Event> rows) {
    if (!part.row(user).contains(item)) return;
    writeIds(user, item);
    csv.number(usesValues(task) ? shortestDouble(dataset.rules.valueOf(rows)) : 1);
    // A click has its own time, and not that of the showing before it.
    const auto first = std::ranges::find_if(
        rows, [&](const Event& row) { return usesValues(task) || dataset.rules.isInteraction(row.value); });
    if (hasTimes) writeTime(csv, dataset, first != rows.end() ? *first : rows.back());
    csv.endRow();
  };
  // All the data have pairs without events where some rows have no time.
  std::int64_t timed = 0;
  events.forEachPair(
      [&](Index user, Index item, std::span<const Event>) { timed += part.row(user).contains(item) ? 1 : 0; },
      progress);
  if (timed == part.entries()) return events.forEachPair(writeRow, progress);
  for (Index user = 0; user < part.rows(); ++user) {
    progress.check();
    for (auto entry = dataset.pairs.offsets[user]; entry < dataset.pairs.offsets[user + 1]; ++entry) {
      const Event pair{hasTimes ? dataset.times[entry] : kNoTime, 0, dataset.pairs.values[entry]};
      writeRow(user, dataset.pairs.indices[entry], {&pair, 1});
    }
  }
}

}  // namespace asnmf
