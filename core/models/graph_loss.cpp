#include "core/models/graph_loss.h"

#include <cmath>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/pairwise.h"
#include "core/kernels/products.h"
#include "core/models/contrast.h"

namespace asnmf {
namespace {

constexpr Index kRowsAChunk = 256;

// out += scale · row, for Matrix rows.
void addRowTimes(float scale, const Matrix& matrix, Index row, float* out) {
  simd::addProduct({{&row, 1}, {&scale, 1}}, matrix, out);
}

// Even draws from the unit cube, at this length. Rows pick from them, which is far quicker than drawing anew.
Matrix noiseRows(int rank, double length) {
  Matrix rows(1024, rank);
  Random random(purpose("graph noise"));
  for (Index row = 0; row < rows.rows(); ++row) {
    for (int k = 0; k < rank; ++k) rows(row, k) = static_cast<float>(1 - random.uniform());
    viewOf(rows).row(row) *= static_cast<float>(length) / viewOf(rows).row(row).norm();
  }
  return rows;
}

// −ln σ(seen − unseen) for each seen item, averaged over the unseen ones. Comparing all with all costs little
// beside fetching their rows, and leaves less noise. Replaces the scores by the slopes of `weight` times
// that.
class PairwiseLoss {
 public:
  static constexpr int kMostItems = 64;

  explicit PairwiseLoss(bool wantsLoss) : wantsLoss_(wantsLoss) {}

  double operator()(std::span<float> seen, std::span<float> unseen, float weight) {
    const auto count = static_cast<int>(seen.size());
    const int stride = (count + Matrix::kRowMultiple - 1) / Matrix::kRowMultiple * Matrix::kRowMultiple;
    float* const seenOdds = scratch_.row(0);
    float* const unseenOdds = scratch_.row(1);
    float* const ofUnseen = scratch_.row(2);
    for (const auto& [scores, odds] : {std::pair(seen, seenOdds), std::pair(unseen, unseenOdds)}) {
      std::ranges::copy(scores, odds);
      simd::exponentiate(odds, stride);
      std::fill(odds + count, odds + stride, 0.0F);
    }
    std::fill_n(ofUnseen, stride, 0.0F);
    const float share = weight / static_cast<float>(count);
    double loss = 0;
    for (int j = 0; j < count; ++j) {
      seen[j] = -share * simd::addPairwiseGradients(seenOdds[j], unseenOdds, stride, ofUnseen);
      for (int other = 0; other < count && wantsLoss_; ++other)
        loss += share * std::log1p(static_cast<double>(unseenOdds[other]) / seenOdds[j]);
    }
    for (int j = 0; j < count; ++j) unseen[j] = share * ofUnseen[j];
    return loss;
  }

 private:
  const bool wantsLoss_;
  Matrix scratch_{3, kMostItems};
};

}  // namespace

GraphLoss::GraphLoss(const TrainingData& data, const GraphSettings& settings, const Progress& progress)
    : order_(data, progress),
      data_(order_.arranged(data)),
      settings_(settings),
      graph_{normalisedRows(data_.byUser, data_.byItem), normalisedRows(data_.byItem, data_.byUser)},
      itemsByKey_(indicesBelow(data_.items())),
      pairWeights_(data_.users()),
      noises_(noiseRows(settings.rank, settings.noise)),
      slopes_(SparseMatrix::withoutEntries(0, data_.items())),
      output_{Matrix(data_.users(), settings.rank), Matrix(data_.items(), settings.rank)},
      first_(output_),
      layers_{output_, output_},
      ofOutput_(output_),
      ofFirst_(output_) {
  const Shape shape = Shape::of(data_);
  std::ranges::sort(itemsByKey_, {}, [&](Index item) { return data_.itemKeys[item]; });
  decays_ = {std::vector<float>(data_.users()), std::vector<float>(data_.items())};
  for (const Index item : itemsByKey_)
    decays_[1][item] = static_cast<float>(settings.decay * shape.pairs / shape.items);
  for (Index user = 0; user < data_.users(); ++user) {
    const std::span<const Index> seen = data_.byUser.row(user).indices;
    const auto count = static_cast<double>(seen.size());
    if (seen.size() < itemsByKey_.size()) {
      pairWeights_[user] =
          settings.weighsUsersEqually ? static_cast<float>(shape.pairs / shape.users / count) : 1;
      decays_[0][user] = static_cast<float>(settings.decay * count * pairWeights_[user]);
      for (const Index item : seen)
        decays_[1][item] += static_cast<float>(settings.decay * pairWeights_[user]);
      // Room for as many drawn items.
      for (int copy = 0; copy < 2; ++copy)
        slopes_.indices.insert(slopes_.indices.end(), seen.begin(), seen.end());
    }
    slopes_.endRow();
  }
  slopes_.values.resize(slopes_.indices.size());
}

Parameters GraphLoss::start(std::uint64_t key, const Progress& progress) const {
  constexpr double kSize = 0.017;  // A deviation of 0.01.
  Parameters embeddings;
  for (const int side : {0, 1}) {
    embeddings.push_back(
        randomRows(pairsOf(side), keysOf(side), settings_.rank, keyOf(key, side), -kSize, kSize, progress));
  }
  return embeddings;
}

void GraphLoss::propagate(const Parameters& embeddings, std::optional<std::uint64_t> key,
                          const Progress& progress) {
  const Parameters* below = &embeddings;
  for (int layer = 1; layer <= settings_.layers; ++layer) {
    Parameters& next = layer == 1 ? first_ : layers_[layer % 2];
    for (const int side : {0, 1}) {
      const int stride = next[side].stride();
      forEachIndex(next[side].rows(), kRowsAChunk, progress, [&](Index row) {
        float* const out = output_[side].row(row);
        if (layer == 1) std::fill_n(out, stride, 0.0F);
        if (layer == 1 && settings_.hasLayerZero) addRowTimes(shareOfALayer(), embeddings[side], row, out);
        float* const spread = next[side].row(row);
        std::fill_n(spread, stride, 0.0F);
        simd::addRowProduct(graph_[side], row, (*below)[1 - side], spread);
        if (key && settings_.noise > 0) {
          const auto drawn =
              static_cast<Index>(keyOf(*key + layer, side, keysOf(side)[row]) % noises_.rows());
          simd::addAwayFromZero(spread, noises_.row(drawn), stride);
        }
        addRowTimes(shareOfALayer(), next[side], row, out);
      });
    }
    below = &next;
  }
}

void GraphLoss::drawUnseen(std::uint64_t key, const Progress& progress) {
  forEachChunk(data_.users(), kRowsAChunk, progress, [&](Index firstUser, Index endUser) {
    std::vector<std::uint8_t> isSeen(data_.items());
    for (Index user = firstUser; user < endUser; ++user) {
      const SparseRow row = slopes_.row(user);
      const std::size_t count = row.size() / 2;
      const std::span<Index> drawn(slopes_.indices.data() + slopes_.offsets[user] + count, count);
      Random random(keyOf(key, data_.userKeys[user]));
      for (const Index item : row.indices.first(count)) isSeen[item] = 1;
      for (std::size_t j = 0; j < count; j += 1 - isSeen[drawn[j]])
        drawn[j] = itemsByKey_[random.below(static_cast<Index>(itemsByKey_.size()))];
      for (const Index item : row.indices.first(count)) isSeen[item] = 0;
    }
  });
}

double GraphLoss::addRanking(bool wantsLoss, const Progress& progress) {
  std::vector<double> losses(data_.users());
  forEachChunk(data_.users(), kRowsAChunk, progress, [&](Index firstUser, Index endUser) {
    PairwiseLoss pairwise(wantsLoss);
    for (Index user = firstUser; user < endUser; ++user) {
      const SparseRow row = slopes_.row(user);
      const std::size_t count = row.size() / 2;
      const std::span<float> scores(slopes_.values.data() + slopes_.offsets[user], 2 * count);
      simd::scoreRow(slopes_, user, output_[0], output_[1]);
      const std::size_t groups = (count + PairwiseLoss::kMostItems - 1) / PairwiseLoss::kMostItems;
      for (std::size_t group = 0; group < groups; ++group) {
        const std::size_t first = group * count / groups;
        const std::size_t size = (group + 1) * count / groups - first;
        losses[user] +=
            pairwise(scores.subspan(first, size), scores.subspan(count + first, size), pairWeights_[user]);
      }
      simd::addProduct(row, output_[1], ofOutput_[0].row(user));
    }
  });
  addTransposedProduct(slopes_, output_[0], ofOutput_[1], progress);
  return std::accumulate(losses.begin(), losses.end(), 0.0);
}

// The graph is symmetric and the noise has no slope, so the gradient spreads as the embeddings do. It leaves
// ofOutput_ and ofFirst_ at 0.
void GraphLoss::propagateBack(const Parameters& embeddings, Parameters& gradient, const Progress& progress) {
  // In units of a layer's share, so that the last layer's gradient is ofOutput_ itself.
  const float share = shareOfALayer();
  const Parameters* above = &ofOutput_;
  for (int layer = settings_.layers - 1; layer >= 0; --layer) {
    Parameters& next = layers_[layer % 2];
    for (const int side : {0, 1}) {
      forEachIndex(next[side].rows(), kRowsAChunk, progress, [&](Index row) {
        float* const sum = next[side].row(row);
        std::fill_n(sum, next[side].stride(), 0.0F);
        if (layer > 0 || settings_.hasLayerZero) addRowTimes(1, ofOutput_[side], row, sum);
        if (layer == 1 && settings_.contrast > 0) addRowTimes(1 / share, ofFirst_[side], row, sum);
        simd::addRowProduct(graph_[side], row, (*above)[1 - side], sum);
        if (layer > 0) return;
        addRowTimes(share, next[side], row, gradient[side].row(row));
        addRowTimes(decays_[side][row], embeddings[side], row, gradient[side].row(row));
      });
    }
    above = &next;
  }
  for (const int side : {0, 1}) {
    forEachIndex(ofOutput_[side].rows(), kRowsAChunk, progress, [&](Index row) {
      std::fill_n(ofOutput_[side].row(row), ofOutput_[side].stride(), 0.0F);
      if (settings_.contrast > 0) std::fill_n(ofFirst_[side].row(row), ofFirst_[side].stride(), 0.0F);
    });
  }
}

double GraphLoss::addGradient(const Parameters& embeddings, Batch batch, Parameters& gradient,
                              const Progress& progress) {
  const std::uint64_t key = batch.epochKey;
  propagate(embeddings, keyOf(key, purpose("noise")), progress);
  drawUnseen(keyOf(key, purpose("unseen")), progress);
  double loss = addRanking(batch.wantsLoss, progress);
  for (int side = 0; side < 2 && settings_.contrast > 0; ++side) {
    // With one layer, that is the output.
    Matrix& ofFirst = (settings_.layers == 1 ? ofOutput_ : ofFirst_)[side];
    const Contrast contrast(pairsOf(side), keysOf(side), keyOf(key, purpose("contrast"), side));
    loss +=
        contrast.addGradient({output_[side], ofOutput_[side]}, {first_[side], ofFirst},
                             settings_.contrast * Shape::of(data_).pairs, settings_.temperature, progress);
  }
  propagateBack(embeddings, gradient, progress);
  for (int side = 0; side < 2 && batch.wantsLoss; ++side) {
    for (const double squares : columnSquares(embeddings[side], decays_[side], progress)) loss += squares / 2;
  }
  return loss;
}

Factors GraphLoss::factors(const Parameters& embeddings, const Progress& progress) {
  propagate(embeddings, std::nullopt, progress);
  Factors fit{order_.restored(0, output_[0]), order_.restored(1, output_[1])};
  // The sum of every layer but the last, whose next propagation is a row without its own embedding.
  const Parameters& last = settings_.layers == 1 ? first_ : layers_[settings_.layers % 2];
  for (const int side : {0, 1}) {
    Matrix& passed = output_[side];
    viewOf(passed) -= shareOfALayer() * viewOf(last[side]);
    if (!settings_.hasLayerZero) viewOf(passed) += shareOfALayer() * viewOf(embeddings[side]);
    fit.inner.push_back(order_.restored(side, passed));
  }
  return fit;
}

}  // namespace asnmf
