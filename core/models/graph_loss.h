#pragma once

#include <array>

#include "core/models/descent.h"
#include "core/models/neighbourly_order.h"

namespace asnmf {

struct GraphSettings {
  int rank = 64;
  int layers = 3;
  bool hasLayerZero = true;        // Whether the embeddings themselves are part of the layers' mean.
  bool weighsUsersEqually = true;  // Otherwise each pair weighs the same.
  double decay = 0;
  double noise = 0;     // The length of what each layer adds to a row in training.
  double contrast = 0;  // The weight of InfoNCE between the output and layer 1.
  double temperature = 1;
};

// BPR's loss of embeddings that are propagated over the graph of users and items, summed over all pairs.
// The parameters are the users' and the items' embeddings.
class GraphLoss : public BatchLoss {
 public:
  GraphLoss(const TrainingData& data, const GraphSettings& settings, const Progress& progress);

  Parameters start(std::uint64_t key, const Progress& progress) const override;
  double addGradient(const Parameters& embeddings, Batch batch, Parameters& gradient,
                     const Progress& progress) override;
  // `inner` holds, for the users and the items, what a newcomer's row takes from each of them.
  Factors factors(const Parameters& embeddings, const Progress& progress) override;

  // How many matrices as large as the embeddings it holds.
  static constexpr int kCopies = 7;

 private:
  // Fills output_ and first_, and leaves any later layer l in layers_[l % 2]. Without a key it adds no noise.
  void propagate(const Parameters& embeddings, std::optional<std::uint64_t> key, const Progress& progress);
  void drawUnseen(std::uint64_t key, const Progress& progress);
  double addRanking(bool wantsLoss, const Progress& progress);
  void propagateBack(const Parameters& embeddings, Parameters& gradient, const Progress& progress);

  const SparseMatrix& pairsOf(int side) const { return side == 0 ? data_.byUser : data_.byItem; }
  const std::vector<std::uint64_t>& keysOf(int side) const {
    return side == 0 ? data_.userKeys : data_.itemKeys;
  }
  float shareOfALayer() const {
    return 1.0F / static_cast<float>(settings_.layers + (settings_.hasLayerZero ? 1 : 0));
  }

  const NeighbourlyOrder order_;
  const TrainingData data_;  // In that order, like every row below.
  const GraphSettings settings_;
  const std::array<SparseMatrix, 2> graph_;  // N and Nᵀ.
  std::vector<Index> itemsByKey_;            // So that draws do not depend on the rows' order.
  std::vector<float> pairWeights_;           // By user. Their mean over the pairs is 1.
  std::array<std::vector<float>, 2>
      decays_;           // By row: the decay times the weights of the triples that hold it.
  Matrix noises_;        // Rows to draw from.
  SparseMatrix slopes_;  // The loss's slope in each score of a seen or a drawn item.

  Parameters output_;
  Parameters first_;  // Layer 1.
  std::array<Parameters, 2> layers_;
  Parameters ofOutput_;  // The gradient in it. Likewise:
  Parameters ofFirst_;
};

}  // namespace asnmf
