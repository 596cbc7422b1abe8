#include "core/models/sisa.h"

#include <deque>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/models/training.h"
#include "core/models/weighted_model.h"

namespace asnmf {
namespace {

// A mean of scores is the shards' columns side by side, with the users carrying the division.
constexpr float kShardShare = 1.0F / kShards;

SparseMatrix entriesOfShard(const TrainingData& data, int shard) {
  std::vector<bool> member(data.users());
  for (Index user = 0; user < data.users(); ++user) member[user] = shardOf(data, user) == shard;
  return data.byUser.filtered([&](Index user, std::int64_t) { return member[user]; });
}

Matrix meanRow(const Matrix& factors, const SparseMatrix& trained) {
  const std::vector<Index> rows = occupiedRows(trained);
  std::vector<double> sums(factors.columns());
  for (const Index row : rows) {
    for (int k = 0; k < factors.columns(); ++k) sums[k] += factors(row, k);
  }
  Matrix mean(1, factors.columns());
  if (rows.empty()) return mean;
  for (int k = 0; k < factors.columns(); ++k) {
    mean(0, k) = static_cast<float>(sums[k] / static_cast<double>(rows.size()));
  }
  return mean;
}

// A shard that knows nothing of a user or item would predict a rating of 0, and drag the mean down. It
// answers for its average user or item instead.
void standInForUnknown(Matrix& factors, const SparseMatrix& known, const SparseMatrix& own,
                       const SparseMatrix& all) {
  const Matrix mean = meanRow(factors, own);
  for (Index row = 0; row < factors.rows(); ++row) {
    if (known.row(row).empty() && !all.row(row).empty()) {
      std::copy_n(mean.row(0), factors.columns(), factors.row(row));
    }
  }
}

// A WMF of one shard's users. Nothing in it depends on any other user.
class Shard {
 public:
  Shard(const TrainingData& all, int number, int rank, std::uint64_t seed, const Settings& settings,
        const Progress& progress)
      : all_(all),
        own_(all.with(entriesOfShard(all, number))),
        firstColumn_(number * rank),
        objective_(objectiveOf(settings, own_)),
        run_(own_, rank, keyOf(seed, purpose("shard"), number), settings, Solver::ConjugateGradient,
             progress) {}
  Shard(const Shard&) = delete;

  void iterate(const Progress& progress) { run_.iterate(progress); }
  double objective(const Progress& progress) const { return run_.objective(progress); }

  // Folds every user's history into the shard, and writes the shard's columns.
  void writeTo(Fit& fit, const Progress& progress) const {
    const SparseMatrix known = all_.byUser.filtered(
        [&](Index, std::int64_t entry) { return !own_.byItem.row(all_.byUser.indices[entry]).empty(); });
    Matrix items = run_.items();
    Matrix users = foldInRows(items, occupiedRows(own_.byItem), known, objective_, progress);
    if (all_.task == Task::Ratings) {
      standInForUnknown(users, known, own_.byUser, all_.byUser);
      standInForUnknown(items, own_.byItem, own_.byItem, all_.byItem);
    }
    setColumns(fit.users, firstColumn_, users, kShardShare, progress);
    setColumns(fit.items, firstColumn_, items, 1, progress);
  }

 private:
  const TrainingData& all_;
  const TrainingData own_;
  const int firstColumn_;
  const Objective objective_;
  Factorisation run_;
};

class Shards : public Training {
 public:
  Shards(const TrainingData& data, const FitOptions& options, const Settings& settings,
         const Progress& progress)
      : data_(data), rank_(options.rank) {
    for (int number = 0; number < kShards; ++number) {
      shards_.emplace_back(data, number, rank_, options.seed, settings, progress);
    }
  }

  void iterate(int /*number*/, const Progress& progress) override {
    for (Shard& shard : shards_) shard.iterate(progress);
  }

  Fit factors(const Progress& progress) const override {
    Fit fit;
    fit.users = Matrix(data_.users(), kShards * rank_);
    progress.check();
    fit.items = Matrix(data_.items(), kShards * rank_);
    for (const Shard& shard : shards_) shard.writeTo(fit, progress);
    return fit;
  }

  double objective(const Progress& progress) const override {
    double sum = 0;
    for (const Shard& shard : shards_) sum += shard.objective(progress);
    return sum;
  }

 private:
  const TrainingData& data_;
  const int rank_;
  std::deque<Shard> shards_;
};

class Sisa : public Model {
 public:
  const Identity& identity() const override {
    static const Identity identity{
        "sisa", "SISA",
        "Users are dealt to five shards that each train a WMF, and scores are the mean over the shards, so "
        "that forgetting a user retrains only one.",
        "#009E73"};
    return identity;
  }

  const std::vector<SettingSpec>& settingSpecs() const override {
    static const std::vector<SettingSpec> specs{
        weightSpec(), lambdaSpec(), exponentSpec(),
        iterationsSpec("Passes over the items and the users of each shard."), startSpec()};
    return specs;
  }

  Settings resolve(const TrainingData& data, int /*rank*/, const Settings& chosen) const override {
    // Averaging the shards removes noise too, so each needs less ridge than a single model.
    return resolveWeighted(*this, data, chosen, {.ranking = 0.28, .ratings = 0.23}, {{"iterations", 10}});
  }

  QStringList tunedSettings(Task task) const override { return tunedWeightedSettings(task); }

  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override {
    // The shards, the Fit, and one shard's copies while users are folded in; then the shards' entries both
    // ways, and the entries that one shard knows, which double while they grow.
    return (2 * kShards + 2) * factorBytes(users, items, options.rank) +
           4.0 * static_cast<double>(pairs) * (sizeof(Index) + sizeof(float)) +
           Factorisation::workingBytes(users, items, 0, options.rank);
  }

  Fit fit(const TrainingData& data, const FitOptions& options, const Progress& progress) const override {
    requireTrainable(*this, data, options);
    const Settings settings = resolve(data, options.rank, options.settings);
    return Shards(data, options, settings, progress).run(*this, settings, options, progress);
  }

  Matrix foldInUser(const TrainingData& data, const Fit& fit, SparseRow known) const override {
    const int rank = fit.items.columns() / kShards;
    Matrix row(1, fit.items.columns());
    for (int shard = 0; shard < kShards; ++shard) {
      const TrainingData own = data.with(entriesOfShard(data, shard));
      if (needsStandIn(data, known, own.byItem)) {
        setColumns(row, shard * rank, meanRow(columnsOf(fit.users, shard * rank, rank), own.byUser));
      } else {
        const Matrix items = columnsOf(fit.items, shard * rank, rank);
        setColumns(row, shard * rank,
                   foldInRow(items, own.byItem, known, objectiveOf(fit.settings, own), false), kShardShare);
      }
    }
    return row;
  }

  Matrix foldInItem(const TrainingData& data, const Fit& fit, SparseRow known) const override {
    const int rank = fit.users.columns() / kShards;
    Matrix row(1, fit.users.columns());
    for (int shard = 0; shard < kShards; ++shard) {
      const TrainingData own = data.with(entriesOfShard(data, shard));
      if (needsStandIn(data, known, own.byUser)) {
        setColumns(row, shard * rank, meanRow(columnsOf(fit.items, shard * rank, rank), own.byItem));
      } else {
        const Matrix users = columnsOf(fit.users, shard * rank, rank, kShards);
        setColumns(row, shard * rank,
                   foldInRow(users, own.byUser, known, objectiveOf(fit.settings, own), false));
      }
    }
    return row;
  }

 private:
  static bool needsStandIn(const TrainingData& data, SparseRow known, const SparseMatrix& trained) {
    return data.task == Task::Ratings && !known.empty() && trainedEntries(known, trained).entries() == 0;
  }
};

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

Fit forgetUser(const TrainingData& data, const Fit& fit, Index user, std::uint64_t seed,
               const Progress& progress) {
  const TrainingData remaining = withoutUser(data, user);
  Shard shard(remaining, shardOf(data, user), fit.users.columns() / kShards, seed, fit.settings, progress);
  for (int done = 0; done < fit.iterations; ++done) {
    progress.report("Retraining one shard", done, fit.iterations);
    shard.iterate(progress);
  }
  Fit result = fit;
  shard.writeTo(result, progress);
  // The other shards hold the user's folded-in history, and stand-ins for items that only the user had.
  std::fill_n(result.users.row(user), result.users.columns(), 0.0F);
  for (const Index item : data.byUser.row(user).indices) {
    if (remaining.byItem.row(item).empty()) std::fill_n(result.items.row(item), result.items.columns(), 0.0F);
  }
  return result;
}

}  // namespace asnmf
