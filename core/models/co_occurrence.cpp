#include "core/models/co_occurrence.h"

#include <tbb/enumerable_thread_specific.h>

#include <cmath>

#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

// One row of XᵀWX at a time.
class CoOccurrences {
 public:
  CoOccurrences(const TrainingData& data, std::span<const float> userWeights)
      : data_(data), userWeights_(userWeights), sums_(data.items()) {}

  std::vector<ScoredItem>& of(Index item) {
    const std::span<const Index> users = data_.byItem.row(item).indices;
    std::int64_t steps = 0;
    float* sums = sums_.data();
    for (std::size_t position = 0; position < users.size(); ++position) {
      if (position + 2 < users.size())
        __builtin_prefetch(data_.byUser.row(users[position + 2]).indices.data());
      const float weight = userWeights_[users[position]];
      const std::span<const Index> history = data_.byUser.row(users[position]).indices;
#pragma GCC unroll 4
      for (const Index other : history) sums[other] += weight;
      steps += std::ssize(history);
    }
    sums_[item] = 0;

    // The sums are collected, and cleared, along whichever way is shorter.
    row_.resize(std::min<std::int64_t>(steps, data_.items()) + 1);
    std::size_t found = 0;
    const auto collect = [&](Index other) {
      row_[found] = {other, sums_[other]};
      found += std::exchange(sums_[other], 0.0F) != 0 ? 1 : 0;
    };
    if (steps > data_.items()) {
      for (Index other = 0; other < data_.items(); ++other) collect(other);
    } else {
      for (const Index user : users) std::ranges::for_each(data_.byUser.row(user).indices, collect);
    }
    row_.resize(found);
    return row_;
  }

 private:
  const TrainingData& data_;
  const std::span<const float> userWeights_;
  std::vector<float> sums_;
  std::vector<ScoredItem> row_;
};

}  // namespace

SparseMatrix nearestItems(const TrainingData& data, std::span<const float> userWeights,
                          const Similarity& similarity, int count, const Progress& progress) {
  std::vector<std::vector<ScoredItem>> rows(data.items());
  tbb::enumerable_thread_specific<CoOccurrences> counters([&] { return CoOccurrences(data, userWeights); });
  forEachIndex(rows.size(), 16, progress, [&](Index item) {
    std::vector<ScoredItem>& candidates = counters.local().of(item);
    similarity(item, candidates);
    BestItems best(std::min<std::size_t>(count, candidates.size()));
    for (const auto& [other, score] : candidates) best.offer(other, score);
    rows[item] = best.finish();
    std::ranges::sort(rows[item], {}, &ScoredItem::item);
  });
  return matrixOfRows(std::move(rows));
}

SparseMatrix nearestByCosine(const TrainingData& data, double shrink, int count, const Progress& progress) {
  std::vector<float> lengths(data.items());
  for (Index item = 0; item < data.items(); ++item)
    lengths[item] = static_cast<float>(std::sqrt(data.byItem.row(item).size()));
  const auto cosine = [&, added = static_cast<float>(shrink)](Index item, std::span<ScoredItem> candidates) {
    for (ScoredItem& other : candidates) other.score /= lengths[item] * lengths[other.item] + added;
  };
  return nearestItems(data, std::vector<float>(data.users(), 1), cosine, count, progress);
}

SparseMatrix matrixOfRows(std::vector<std::vector<ScoredItem>> rows) {
  SparseMatrix matrix;
  matrix.columns = static_cast<Index>(rows.size());
  std::size_t entries = 0;
  for (const std::vector<ScoredItem>& row : rows) entries += row.size();
  matrix.indices.reserve(entries);
  matrix.values.reserve(entries);
  for (std::vector<ScoredItem>& row : rows) {
    for (const auto& [item, weight] : std::exchange(row, {})) matrix.append(item, weight);
    matrix.endRow();
  }
  return matrix;
}

double neighbourBytes(Index items, std::int64_t pairs, double neighbours) {
  // The rows and their transpose, and the fit's copy of the histories.
  return sizeof(ScoredItem) *
         (2.0 * items * std::min<double>(neighbours, items) + static_cast<double>(pairs));
}

}  // namespace asnmf
