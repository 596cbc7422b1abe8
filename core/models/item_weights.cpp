#include "core/models/item_weights.h"

#include <tbb/enumerable_thread_specific.h>

#include <bit>
#include <cmath>

#include "core/kernels/catalogue.h"
#include "core/kernels/dense.h"
#include "core/kernels/dense_kernels.h"

namespace asnmf {
namespace {

using simd::kPanelItems;

// B in panels of columns, each of which stays cached for many histories.
class DenseWeights : public ItemWeights {
 public:
  DenseWeights(std::vector<Index> trained, Index items, const FillPanel& fill, const Progress& progress)
      : trained_(std::move(trained)),
        positions_(positionsAmong(trained_, items)),
        panels_((trained_.size() + kPanelItems - 1) / kPanelItems) {
    forEachChunk(trained_.size(), kPanelItems, progress, [&](Index first, Index end) {
      fill(first, end,
           panels_[first / kPanelItems] = Matrix(static_cast<Index>(trained_.size()), kPanelItems));
    });
  }

  std::size_t bytes() const override {
    return panels_.size() * trained_.size() * kPanelItems * sizeof(float);
  }
  int historiesACall() const override { return 256; }

  void addScores(std::span<const History> histories, Matrix& scores) const override {
    SparseMatrix rows;
    for (const History& history : histories) {
      for (Index j = 0; j < history.items.size(); ++j) {
        const Index from = positions_[history.items.indices[j]];
        if (from >= 0) rows.append(from, history.items.values[j]);
      }
      rows.endRow();
    }
    Matrix sums(1, kPanelItems);
    for (std::size_t first = 0; first < trained_.size(); first += kPanelItems) {
      const std::size_t count = std::min<std::size_t>(kPanelItems, trained_.size() - first);
      for (Index row = 0; row < rows.rows(); ++row) {
        std::fill_n(sums.row(0), kPanelItems, 0.0F);
        simd::addProduct(rows.row(row), panels_[first / kPanelItems], sums.row(0));
        for (std::size_t j = 0; j < count; ++j) scores(row, trained_[first + j]) += sums.row(0)[j];
      }
    }
  }

  std::vector<float> weightsTowards(Index item, std::span<const Index> history) const override {
    const Index to = positions_[item];
    std::vector<float> weights;
    for (const Index from : history)
      weights.push_back(
          to < 0 || positions_[from] < 0 ? 0 : panels_[to / kPanelItems](positions_[from], to % kPanelItems));
    return weights;
  }

 private:
  const std::vector<Index> trained_;
  const std::vector<Index> positions_;
  std::vector<Matrix> panels_;
};

class SparseWeights : public ItemWeights {
 public:
  explicit SparseWeights(SparseMatrix rows) : rows_(std::move(rows)) {}

  std::size_t bytes() const override { return rows_.bytes(); }
  int historiesACall() const override { return 1; }

  void addScores(std::span<const History> histories, Matrix& scores) const override {
    for (Index position = 0; position < std::ssize(histories); ++position) {
      float* sums = scores.row(position);
      const SparseRow history = histories[position].items;
      for (Index i = 0; i < history.size(); ++i) {
        const SparseRow row = rows_.row(history.indices[i]);
        const float weight = history.values[i];
        for (Index j = 0; j < row.size(); ++j) sums[row.indices[j]] += weight * row.values[j];
      }
    }
  }

  std::vector<float> weightsTowards(Index item, std::span<const Index> history) const override {
    std::vector<float> weights;
    for (const Index from : history) weights.push_back(rows_.row(from).find(item).value_or(0));
    return weights;
  }

 private:
  const SparseMatrix rows_;
};

class FittedWeights : public FittedModel {
 public:
  FittedWeights(std::shared_ptr<const ItemWeights> weights, Settings settings, SparseMatrix histories,
                bool areTrained)
      : weights_(std::move(weights)),
        settings_(std::move(settings)),
        histories_(std::move(histories)),
        areTrained_(areTrained) {}

  const Settings& settings() const override { return settings_; }
  std::size_t bytes() const override { return weights_->bytes() + histories_.bytes(); }

  void score(std::span<ScoreRequest> requests, const Progress& progress) const override {
    forEachRow(requests, progress, [&](std::size_t position, const float* scores) {
      ScoreRequest& request = requests[position];
      request.scores.clear();
      for (const Index item : request.items) request.scores.push_back(scores[item]);
    });
  }

  void topLists(const TopListQuery& query, const TakeList& take, const Progress& progress) const override {
    const std::vector<Index> candidates = candidatesOf(query, histories_.columns);
    const std::vector<Index> positionOf = positionsAmong(candidates, width());
    forEachRow(query.requests, progress, [&](std::size_t request, float* scores) {
      if (query.takeScores) query.takeScores(query.requests[request].user, scores);
      // NaN reaches no threshold.
      for (const Index item : query.hidden.row(query.requests[request].user).indices) scores[item] = NAN;
      BestItems best(lengthWithin(query.requests[request], candidates));
      for (std::size_t first = 0; first < positionOf.size(); first += kPanelItems) {
        for (auto reached = simd::scoresReaching(scores + first, best.threshold()); reached != 0;
             reached &= reached - 1) {
          const std::size_t item = first + std::countr_zero(reached);
          if (positionOf[item] >= 0) best.offer(positionOf[item], scores[item]);
        }
      }
      handOver(best, candidates, request, take);
    });
  }

  FittedPtr forNewUsers(const TrainingData& data, const SparseMatrix& histories,
                        const Progress& /*progress*/) const override {
    SparseMatrix ones = histories;
    ones.columns = data.items();
    std::ranges::fill(ones.values, 1.0F);
    return std::make_shared<const FittedWeights>(weights_, settings_, std::move(ones), false);
  }

  Matrix partsFromHistory(const TrainingData& /*data*/, Index user, SparseRow history,
                          std::span<const Index> items) const override {
    Matrix parts(static_cast<Index>(items.size()), history.size());
    for (Index j = 0; j < parts.rows(); ++j)
      std::ranges::copy(weights_->weightsTowards(items[j], history.indices), parts.row(j));
    for (Index i = 0; i < history.size(); ++i) {
      const float weight = histories_.row(user).find(history.indices[i]).value_or(0);
      for (Index j = 0; j < parts.rows(); ++j) parts(j, i) *= weight;
    }
    return parts;
  }

 private:
  // Of a row of scores: whole panels.
  int width() const { return (histories_.columns + kPanelItems - 1) / kPanelItems * kPanelItems; }

  // Calls take(position, every item's score) for each request.
  template <class Requests, class Take>
  void forEachRow(const Requests& requests, const Progress& progress, const Take& take) const {
    const auto together = std::min<std::size_t>(weights_->historiesACall(), requests.size());
    if (together == 0) return;
    tbb::enumerable_thread_specific<Matrix> scratch(static_cast<Index>(together), width());
    forEachChunk(requests.size(), together, progress, [&](std::size_t first, std::size_t end) {
      std::vector<ItemWeights::History> histories;
      for (const auto& request : requests.subspan(first, end - first)) {
        histories.push_back(
            {histories_.row(request.user), areTrained_ ? std::optional(request.user) : std::nullopt});
        if constexpr (requires { request.items; }) histories.back().wanted = request.items;
      }
      Matrix& scores = scratch.local();
      std::fill(scores.row(0), scores.row(static_cast<Index>(histories.size())), 0.0F);
      weights_->addScores(histories, scores);
      for (std::size_t position = first; position < end; ++position)
        take(position, scores.row(static_cast<Index>(position - first)));
    });
  }

  const std::shared_ptr<const ItemWeights> weights_;
  const Settings settings_;
  const SparseMatrix histories_;
  const bool areTrained_;
};

}  // namespace

std::shared_ptr<const ItemWeights> sparseItemWeights(SparseMatrix rows) {
  return std::make_shared<const SparseWeights>(std::move(rows));
}

std::shared_ptr<const ItemWeights> denseItemWeights(std::vector<Index> trained, Index items,
                                                    const FillPanel& fill, const Progress& progress) {
  return std::make_shared<const DenseWeights>(std::move(trained), items, fill, progress);
}

FittedPtr fittedWeights(std::shared_ptr<const ItemWeights> weights, Settings settings,
                        SparseMatrix histories) {
  return std::make_shared<const FittedWeights>(std::move(weights), std::move(settings), std::move(histories),
                                               false);
}

FittedPtr ItemWeightsModel::trainOwn(const TrainingData& data, const FitOptions& options,
                                     const Progress& progress) const {
  const Settings settings = resolve(data, options.rank, options.settings);
  progress.report("Training " + identity().label);
  return std::make_shared<const FittedWeights>(weights(data, settings, progress), settings, data.byUser,
                                               true);
}

}  // namespace asnmf
