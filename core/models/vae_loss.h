#pragma once

#include "core/models/descent.h"

namespace asnmf {

struct VaeSettings {
  int hidden = 600;
  int latent = 200;
  double dropout = 0.5;
  double beta = 0.2;
  int batch = 1000;    // Users.
  int sampled = 3000;  // About so many items stand for the catalogue in a batch's softmax.
};

// Mult-VAE's negative lower bound, summed over a batch of users: the multinomial loss of their items, plus β
// times the divergence of their codes from a standard normal. The parameters are the four layers.
class VaeLoss : public BatchLoss {
 public:
  VaeLoss(const TrainingData& data, const VaeSettings& settings);

  Parameters start(std::uint64_t key, const Progress& progress) const override;
  int batchesAnEpoch() const override;
  double addGradient(const Parameters& layers, Batch batch, Parameters& gradient,
                     const Progress& progress) override;
  // The users are the last hidden layer, and the items the output layer. `inner` holds the other three.
  Factors factors(const Parameters& layers, const Progress& progress) override;

  // The last hidden layer for each of these histories, without dropout or noise.
  static Matrix encode(const Parameters& layers, const SparseMatrix& histories, const Progress& progress);

 private:
  double addLikelihood(const Matrix& output, const Matrix& decoded, SparseMatrix seen, std::uint64_t key,
                       Matrix& ofOutput, Matrix& ofDecoded, const Progress& progress) const;

  const TrainingData& data_;
  const VaeSettings settings_;
  const std::vector<Index> users_;
  std::vector<double> chances_;  // By item: of being sampled.
};

}  // namespace asnmf
