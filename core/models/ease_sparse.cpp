#include <cmath>

#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"
#include "core/models/co_occurrence.h"
#include "core/models/ease_system.h"
#include "core/models/ease_weights.h"

namespace asnmf {
namespace {

// A set of items, and each other item's summed cosine similarity to it.
class Block {
 public:
  explicit Block(const TrainingData& data) : data_(data), affinity_(data.items()), isMember_(data.items()) {}

  const std::vector<Index>& members() const { return members_; }

  // Adds the `count` most similar of `candidates`, which are in the order that settles ties.
  void addNearest(std::span<const Index> candidates, int count) {
    std::vector<ScoredItem> nearest;
    for (Index position = 0; position < std::ssize(candidates); ++position) {
      const Index item = candidates[position];
      if (!isMember_[item]) nearest.push_back({position, affinity_[item] * inverseLength(item)});
    }
    keepFirst(nearest, count, ranksBefore);

    std::vector<float> byUser(data_.users());
    for (const ScoredItem& entry : nearest) {
      const Index item = members_.emplace_back(candidates[entry.item]);
      isMember_[item] = true;
      for (const Index user : data_.byItem.row(item).indices) byUser[user] += inverseLength(item);
    }
    for (Index user = 0; user < data_.users(); ++user) {
      if (byUser[user] == 0) continue;
      for (const Index item : data_.byUser.row(user).indices) affinity_[item] += byUser[user];
    }
  }

  bool contains(Index item) const { return isMember_[item]; }

 private:
  float inverseLength(Index item) const {
    return 1 / std::sqrt(static_cast<float>(data_.byItem.row(item).size()));
  }

  const TrainingData& data_;
  std::vector<float> affinity_;
  std::vector<bool> isMember_;
  std::vector<Index> members_;
};

}  // namespace

void forEachBlock(const TrainingData& data, const EaseBlocks& blocks, const QString& activity,
                  const Progress& progress, const TakeBlock& take) {
  std::vector<Index> byPopularity = occupiedRows(data.byItem);
  std::ranges::stable_sort(byPopularity, std::greater(),
                           [&](Index item) { return data.byItem.row(item).size(); });
  std::vector<Index> waiting = byPopularity;

  while (!waiting.empty()) {
    progress.report(activity, std::ssize(byPopularity) - std::ssize(waiting), std::ssize(byPopularity));
    // It grows from the most popular waiting item, doubling each time.
    Block block(data);
    for (int size = 0; size < blocks.estimated; size = std::max(1, 2 * size)) {
      progress.check();
      block.addNearest(waiting, std::clamp(size, 1, blocks.estimated - size));
    }
    const std::vector<Index> estimated = block.members();
    std::erase_if(waiting, [&](Index item) { return block.contains(item); });
    block.addNearest(byPopularity, blocks.size - static_cast<int>(estimated.size()));

    std::vector<Index> members = block.members();
    std::ranges::sort(members);
    take(estimated, members);
  }
}

std::shared_ptr<const ItemWeights> sparseEaseWeights(const TrainingData& data, double lambda,
                                                     const EaseBlocks& blocks, const Progress& progress) {
  std::vector<std::vector<ScoredItem>> columns(data.items());
  const auto estimate = [&](std::span<const Index> estimated, std::span<const Index> members) {
    const Matrix inverse = inverseGram(data.byItem, members, lambda, progress);
    forEachChunk(estimated.size(), 32, progress, [&](std::size_t first, std::size_t end) {
      std::vector<ScoredItem> column;
      for (const Index item : estimated.subspan(first, end - first)) {
        const auto own = static_cast<Index>(std::ranges::lower_bound(members, item) - members.begin());
        column.clear();
        for (Index other = 0; other < inverse.rows(); ++other) {
          if (other != own) column.push_back({members[other], -inverse(own, other) / inverse(own, own)});
        }
        keepFirst(column, blocks.kept, [](const ScoredItem& a, const ScoredItem& b) {
          return ranksBefore({a.item, std::abs(a.score)}, {b.item, std::abs(b.score)});
        });
        columns[item] = column;
      }
    });
  };
  forEachBlock(data, blocks, "Training EASE", progress, estimate);
  return sparseItemWeights(matrixOfRows(std::move(columns)).transposed());
}

}  // namespace asnmf
