#include "core/models/neighbourly_order.h"

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"

namespace asnmf {

// Random numbers, each replaced again and again by its neighbours' mean, soon agree within a community.
NeighbourlyOrder::NeighbourlyOrder(const TrainingData& data, const Progress& progress)
    : counts_{data.users(), data.items()}, rows_{occupiedRows(data.byUser), occupiedRows(data.byItem)} {
  constexpr int kPasses = 40;
  std::array<std::vector<double>, 2> places{std::vector<double>(data.users()), {}};
  for (const std::uint64_t key : data.itemKeys) places[1].push_back(Random(key).uniform());
  for (int pass = 0; pass < kPasses; ++pass) {
    const int side = pass % 2;
    forEachIndex(rows_[side].size(), 1024, progress, [&](std::size_t position) {
      const Index row = rows_[side][position];
      const SparseRow neighbours = (side == 0 ? data.byUser : data.byItem).row(row);
      double sum = 0;
      for (const Index other : neighbours.indices) sum += places[1 - side][other];
      places[side][row] = sum / neighbours.size();
    });
  }
  for (const int side : {0, 1})
    std::ranges::stable_sort(rows_[side], {}, [&](Index row) { return places[side][row]; });
}

TrainingData NeighbourlyOrder::arranged(const TrainingData& data) const {
  TrainingData result;
  const std::vector<Index> positions = positionsAmong(rows_[0], data.users());
  SparseMatrix byItem = SparseMatrix::withoutEntries(0, static_cast<Index>(rows_[0].size()));
  for (const Index item : rows_[1]) {
    for (const Index user : data.byItem.row(item).indices) byItem.append(positions[user], 1);
    byItem.endRow();
    result.itemKeys.push_back(data.itemKeys[item]);
  }
  for (const Index user : rows_[0]) result.userKeys.push_back(data.userKeys[user]);
  // Transposing sorts each row.
  result.byUser = byItem.transposed();
  result.byItem = result.byUser.transposed();
  return result;
}

Matrix NeighbourlyOrder::restored(int side, const Matrix& rows) const {
  Matrix result(counts_[side], rows.columns());
  for (Index position = 0; position < rows.rows(); ++position)
    std::copy_n(rows.row(position), rows.stride(), result.row(rows_[side][position]));
  return result;
}

}  // namespace asnmf
