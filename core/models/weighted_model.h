#pragma once

#include "core/models/factor_model.h"
#include "core/models/factorisation.h"

namespace asnmf {

// A model that is the mean of one or more factorisations, called blocks: restarts, or SISA's shards. Their
// columns lie side by side, with the users carrying the division, and any popularity factor comes last.
class WeightedModel : public FactorModel {
 public:
  WeightedModel(Identity identity, std::vector<SettingSpec> settings, RidgeRule ridge = {})
      : FactorModel(std::move(identity), std::move(settings)), ridge_(ridge) {}

  // These four are defined with the settings, in factorisation_settings.cpp.
  Settings defaults(const TrainingData& data, int rank, const Settings& chosen) const override;
  std::vector<SearchAxis> searchAxes(const TrainingData& data, int rank,
                                     const Settings& chosen) const override;
  Settings shortcuts(const TrainingData& data, int rank, const Settings& resolved) const final;
  QStringList departures(const Settings& resolved) const final;

  QString qualifier(const Settings& resolved) const final;
  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override;
  Matrix foldIn(const TrainingData& data, const Factors& fit, IdKind newcomers, const SparseMatrix& known,
                const Progress& progress) const final;

  // Trains one block of `fit` again on `data`, and brings the popularity factor up to date.
  void retrainBlock(const TrainingData& data, int number, std::uint64_t seed, Factors& fit,
                    const Progress& progress) const;

 protected:
  virtual int blocks(const Settings& settings) const { return settings.value("restarts", 1).toInt(); }
  // What a block trains on, where that is not all of `data`.
  virtual std::optional<TrainingData> shard(const TrainingData& /*data*/, int /*number*/) const { return {}; }

 private:
  class Block;

  Factors fitResolved(const TrainingData& data, const FitOptions& options,
                      const Progress& progress) const final;
  Factors iterateBlocks(const TrainingData& data, const FitOptions& options, const Progress& progress) const;

  int rankOf(const Factors& fit) const;
  void refitBlock(const TrainingData& data, int number, std::uint64_t seed, Factors& fit,
                  const Progress& progress) const;

  RidgeRule ridge_;
};

}  // namespace asnmf
