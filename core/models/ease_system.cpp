#include "core/models/ease_system.h"

#include <queue>

#include "core/kernels/decompositions.h"
#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

void invertCore(Matrix& core, Index positiveRows, const Progress& progress) {
  if (!invertQuasiDefinite(core, positiveRows, progress))
    throw Error("EASE's λ is too small for these data: the matrix cannot be inverted.");
}

EaseSystem withItemsAsCore(const TrainingData& data, double lambda, const Progress& progress) {
  const std::vector<Index> items = occupiedRows(data.byItem);
  Matrix inverse = inverseGram(data.byItem, items, lambda, progress);
  return {
      positionsAmong(items, data.items()), std::vector<Index>(data.users(), -1), {}, {}, std::move(inverse)};
}

// The core is then −(XXᵀ + λI) / λ.
EaseSystem withUsersAsCore(const TrainingData& data, double lambda, const Progress& progress) {
  const std::vector<Index> items = occupiedRows(data.byItem);
  const std::vector<Index> users = occupiedRows(data.byUser);
  const auto pivot = static_cast<float>(lambda);
  EaseSystem system;
  system.itemPositions = positionsAmong(items, data.items());
  system.userPositions = positionsAmong(users, data.users());
  for (const Index user : users) system.userPositions[user] += static_cast<Index>(items.size());
  for (const Index item : items) {
    for (const Index user : data.byItem.row(item).indices)
      system.multipliers.append(system.userPositions[user], -1 / pivot);
    system.multipliers.endRow();
  }
  system.pivots.assign(items.size(), pivot);
  system.inverse = inverseGram(data.byUser, users, lambda, progress);
  Matrix scales(1, system.inverse.columns());
  std::fill_n(scales.row(0), scales.columns(), -pivot);
  scaleColumns(system.inverse, scales, progress);
  return system;
}

// Eliminates the node with the fewest neighbours, for as long as that costs less than its place in the core.
// The items are the nodes from 0, and the users follow them.
class Elimination {
 public:
  Elimination(const TrainingData& data, double lambda, Index side, const Progress& progress)
      : data_(data),
        lambda_(static_cast<float>(lambda)),
        isLeft_(data.items() + data.users()),
        inColumns_(isLeft_.size()) {
    // A node's neighbours are counted again only when its turn comes.
    std::priority_queue<std::pair<Index, Index>, std::vector<std::pair<Index, Index>>, std::greater<>>
        waiting;
    for (Index node = 0; node < std::ssize(isLeft_); ++node) {
      if (neighboursOf(node).empty()) continue;
      isLeft_[node] = 1;
      waiting.emplace(neighboursOf(node).size(), node);
    }
    constexpr Index kCoreNodesANeighbour = 20;
    std::vector<float> sums(isLeft_.size());
    while (!waiting.empty() &&
           waiting.top().first * kCoreNodesANeighbour <= std::min<Index>(side, std::ssize(waiting))) {
      progress.check();
      const auto [known, node] = waiting.top();
      waiting.pop();
      std::vector<Entry> column;
      sums[node] = diagonalOf(node);
      forEachTerm(node, [&](Index other, float term) {
        if (sums[other] == 0) column.push_back({other, 0});
        sums[other] += term;
      });
      const float pivot = std::exchange(sums[node], 0.0F);
      for (Entry& entry : column) entry.value = std::exchange(sums[entry.index], 0.0F);
      std::erase_if(column, [](const Entry& entry) { return entry.value == 0; });
      if (std::ssize(column) > known + known / 4) {
        waiting.emplace(column.size(), node);
        continue;
      }
      isLeft_[node] = 0;
      for (const auto& [other, value] : column)
        inColumns_[other].push_back({static_cast<Index>(columns_.size()), value});
      columns_.push_back({node, pivot, std::move(column)});
    }
  }

  Index coreSize() const { return static_cast<Index>(std::ranges::count(isLeft_, 1)); }

  EaseSystem finish(const Progress& progress) const {
    std::vector<Index> order;
    std::vector<const Column*> kept;
    std::vector<bool> isNeeded(isLeft_.size());
    for (const Column& column : columns_) {
      if (!isItem(column.node) && !isNeeded[column.node]) continue;
      for (const Entry& entry : column.entries) isNeeded[entry.index] = true;
      order.push_back(column.node);
      kept.push_back(&column);
    }
    const auto eliminated = static_cast<Index>(kept.size());
    for (Index node = 0; node < std::ssize(isLeft_); ++node) {
      if (isLeft_[node] != 0) order.push_back(node);
    }
    const std::vector<Index> positions = positionsAmong(order, static_cast<Index>(isLeft_.size()));

    EaseSystem system;
    system.itemPositions.assign(positions.begin(), positions.begin() + data_.items());
    system.userPositions.assign(positions.begin() + data_.items(), positions.end());
    for (const Column* column : kept) {
      std::vector<Entry> entries = column->entries;
      std::ranges::sort(entries, {}, [&](const Entry& entry) { return positions[entry.index]; });
      for (const auto& [node, value] : entries)
        system.multipliers.append(positions[node], -value / column->pivot);
      system.multipliers.endRow();
      system.pivots.push_back(column->pivot);
    }

    const std::span<const Index> core = std::span(order).subspan(eliminated);
    system.inverse = Matrix(coreSize(), coreSize());
    forEachIndex(core.size(), 16, progress, [&](Index row) {
      float* sums = system.inverse.row(row);
      sums[row] = diagonalOf(core[row]);
      forEachTerm(core[row], [&](Index other, float term) { sums[positions[other] - eliminated] += term; });
    });
    invertCore(system.inverse,
               static_cast<Index>(std::ranges::count_if(core, [&](Index node) { return isItem(node); })),
               progress);
    return system;
  }

 private:
  struct Entry {
    Index index;
    float value;
  };

  // Of the matrix that was left when its node was eliminated.
  struct Column {
    Index node;
    float pivot;
    std::vector<Entry> entries;
  };

  bool isItem(Index node) const { return node < data_.items(); }
  float diagonalOf(Index node) const { return isItem(node) ? lambda_ : -1; }
  SparseRow neighboursOf(Index node) const {
    return isItem(node) ? data_.byItem.row(node) : data_.byUser.row(node - data_.items());
  }

  // With diagonalOf(), these terms add up to the node's row of the matrix that is left.
  template <class Add>
  void forEachTerm(Index node, const Add& add) const {
    const Index first = isItem(node) ? data_.items() : 0;
    for (const Index neighbour : neighboursOf(node).indices) {
      if (isLeft_[first + neighbour] != 0) add(first + neighbour, 1.0F);
    }
    for (const auto& [number, own] : inColumns_[node]) {
      const float factor = -own / columns_[number].pivot;
      for (const auto& [other, value] : columns_[number].entries) {
        if (isLeft_[other] != 0) add(other, factor * value);
      }
    }
  }

  const TrainingData& data_;
  const float lambda_;
  std::vector<std::uint8_t> isLeft_;
  std::vector<Column> columns_;
  std::vector<std::vector<Entry>> inColumns_;  // By node: the columns that hold it.
};

}  // namespace

EaseSystem EaseSystem::of(const TrainingData& data, double lambda, const Progress& progress) {
  const Shape shape = Shape::of(data);
  const double side = std::min(shape.users, shape.items);
  // With more pairs, too few nodes of the shorter side would go.
  if (100 * shape.pairs <= side * side) {
    const Elimination elimination(data, lambda, static_cast<Index>(side), progress);
    if (elimination.coreSize() < 0.85 * side) return elimination.finish(progress);
  }
  return (shape.users < shape.items ? withUsersAsCore : withItemsAsCore)(data, lambda, progress);
}

Matrix inverseGram(const SparseMatrix& ones, std::span<const Index> rows, double lambda,
                   const Progress& progress) {
  SparseMatrix listed;
  listed.columns = ones.columns;
  for (const Index row : rows) {
    for (const Index column : ones.row(row).indices) listed.append(column, 1);
    listed.endRow();
  }
  const SparseMatrix byColumn = listed.transposed();

  Matrix gram(listed.rows(), listed.rows());
  forEachIndex(rows.size(), 16, progress, [&](Index row) {
    float* counts = gram.row(row);
    for (const Index column : listed.row(row).indices) {
      // Each column holds `row` itself, which ends the lower triangle.
      for (const Index* other = byColumn.row(column).indices.data(); *other < row; ++other)
        counts[*other] += 1;
    }
    counts[row] = static_cast<float>(listed.row(row).size() + lambda);
  });
  invertCore(gram, gram.rows(), progress);
  return gram;
}

}  // namespace asnmf
