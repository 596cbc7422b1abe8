#include "core/models/sisa.h"

#include "core/base/random.h"
#include "core/models/training.h"
#include "core/models/weighted_model.h"

namespace asnmf {
namespace {

// Averaging the shards removes noise too, so each needs less ridge than a single model.
constexpr RidgeRule kShardRidge{.ranking = 0.28, .ratings = 0.23, .centred = 7};

// Nothing in a shard's WMF depends on any user of another.
class Sisa : public WeightedModel {
 public:
  Sisa()
      : WeightedModel({"sisa", "SISA",
                       "Sharded, isolated, sliced and aggregated training. It averages five small models "
                       "that each learn from a fifth of the users, so that one "
                       "user can be forgotten quickly.",
                       "Users are dealt to five shards that each train a WMF, and scores are the mean over "
                       "the shards, so that forgetting a user retrains only one.",
                       "#009E73"},
                      factorisationSpecs({"extended", "plain"},
                                         "Passes over the items and the users of each shard.", {}),
                      kShardRidge) {}

  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override {
    // One shard's copies while users are folded in; then the shards' entries both ways, and the entries that
    // one shard knows, which double while they grow.
    return WeightedModel::bytesNeeded(users, items, pairs / kShards, options) +
           2 * factorBytes(users, items, options.rank) +
           4.0 * static_cast<double>(pairs) * (sizeof(Index) + sizeof(float));
  }

 private:
  int blocks(const Settings& /*settings*/) const override { return kShards; }

  std::optional<TrainingData> shard(const TrainingData& data, int number) const override {
    std::vector<bool> member(data.users());
    for (Index user = 0; user < data.users(); ++user) member[user] = shardOf(data, user) == number;
    return data.with(data.byUser.filtered([&](Index user, std::int64_t) { return member[user]; }));
  }
};

// What a fit holds for a user or an item without training data.
void clearRow(Matrix& factors, Index row, const Matrix& mean) {
  for (int k = 0; k < factors.columns(); ++k) factors(row, k) = mean.rows() > 0 ? mean(0, k) : 0;
}

}  // namespace

const Model& sisaModel() {
  static const Sisa model;
  return model;
}

int shardOf(const TrainingData& data, Index user) {
  return static_cast<int>(keyOf(purpose("shard of user"), data.userKeys[user]) % kShards);
}

TrainingData withoutUser(const TrainingData& data, Index user) {
  return data.with(data.byUser.filtered([user](Index row, std::int64_t) { return row != user; }));
}

Factors forgetUser(const TrainingData& data, const Factors& fit, Index user, std::uint64_t seed,
                   const Progress& progress) {
  const TrainingData remaining = withoutUser(data, user);
  Factors result = fit;
  static_cast<const Sisa&>(sisaModel()).retrainBlock(remaining, shardOf(data, user), seed, result, progress);

  // The other shards hold the user's folded-in history, and stand-ins for items that only the user had.
  clearRow(result.users, user, result.meanUser);
  for (const Index item : data.byUser.row(user).indices) {
    if (remaining.byItem.row(item).empty()) clearRow(result.items, item, result.meanItem);
  }
  return result;
}

}  // namespace asnmf
