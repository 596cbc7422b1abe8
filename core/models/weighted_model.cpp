#include "core/models/weighted_model.h"

#include <deque>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/models/refit.h"
#include "core/models/row_solvers.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

Matrix meanOfTrained(const Matrix& factors, const SparseMatrix& trained) {
  std::vector<float> weights(factors.rows());
  for (const Index row : occupiedRows(trained)) weights[row] = 1;
  return weightedMeanRow(factors, weights);
}

template <class Predicate>
void copyToRows(const Matrix& source, Matrix& factors, const Predicate& isWanted) {
  for (Index row = 0; row < factors.rows(); ++row) {
    if (isWanted(row)) std::copy_n(source.row(0), factors.columns(), factors.row(row));
  }
}

double popularityOf(const Settings& settings) {
  return settings.value(kPopularitySetting, 0).toDouble();
}

float popularityEntry(const Settings& settings, Index itemCount, double users) {
  return static_cast<float>(popularityOf(settings) * itemCount / users);
}

void writePopularityFactor(const TrainingData& data, Factors& fit) {
  if (popularityOf(fit.settings) == 0) return;
  const int last = fit.users.columns() - 1;
  const double users = Shape::of(data).users;
  for (Index user = 0; user < data.users(); ++user)
    fit.users(user, last) = data.byUser.row(user).empty() ? 0 : 1;
  for (Index item = 0; item < data.items(); ++item)
    fit.items(item, last) = popularityEntry(fit.settings, data.byItem.row(item).size(), users);
}

}  // namespace

class WeightedModel::Block {
 public:
  Block(const WeightedModel& model, const TrainingData& all, int number, const FitOptions& options,
        const Progress& progress)
      : all_(all),
        shard_(model.shard(all, number)),
        own_(shard_ ? *shard_ : all),
        settings_(FactorisationSettings::of(options.settings, own_)),
        firstColumn_(number * options.rank),
        share_(1.0F / model.blocks(options.settings)),
        run_(own_, options.rank, keyOf(options.seed, shard_ ? purpose("shard") : purpose("restart"), number),
             settings_,
             *options.stage(keyOf(purpose("graph"), settings_.graph > 0, shard_ ? number : -1),
                            [&] { return itemGraph(own_, settings_.graph, progress); }),
             progress) {}
  Block(const Block&) = delete;

  void iterate(const Progress& progress) { run_.iterate(progress); }
  // Shards divide the objective between them, and restarts each have all of it.
  double objective(const Progress& progress) const {
    return run_.objective(progress) * (shard_ ? 1 : share_);
  }
  bool isCentred() const { return settings_.centre; }

  void writeTo(Factors& fit, const Progress& progress) const {
    if (!shard_ && !isCentred()) return write(fit, run_.users(), run_.items(), progress);

    // A shard scores every user, from those of their items that it knows.
    const SparseMatrix known = trainedEntries(all_.byUser, own_.byItem);
    Matrix users = shard_ ? foldInAll(known, progress) : run_.users();
    Matrix items = run_.items();
    if (all_.task == Task::Ratings) {
      // A row of zeros would predict a rating of 0, so the mean row stands in for one that the block cannot
      // fit.
      const Matrix meanUser = isCentred() ? run_.meanUser() : meanOfTrained(users, own_.byUser);
      const Matrix meanItem = isCentred() ? run_.meanItem() : meanOfTrained(items, own_.byItem);
      copyToRows(meanUser, users, [&](Index user) {
        return known.row(user).empty() && (isCentred() || !all_.byUser.row(user).empty());
      });
      copyToRows(meanItem, items, [&](Index item) {
        return own_.byItem.row(item).empty() && (isCentred() || !all_.byItem.row(item).empty());
      });
      if (isCentred()) {
        setColumns(fit.meanUser, firstColumn_, meanUser, share_);
        setColumns(fit.meanItem, firstColumn_, meanItem);
      }
    }
    write(fit, users, items, progress);
  }

 private:
  void write(Factors& fit, const Matrix& users, const Matrix& items, const Progress& progress) const {
    setColumns(fit.users, firstColumn_, users, share_, progress);
    setColumns(fit.items, firstColumn_, items, 1, progress);
  }

  Matrix foldInAll(const SparseMatrix& known, const Progress& progress) const {
    Matrix users(all_.users(), run_.users().columns());
    const Matrix mean = run_.meanUser();
    if (isCentred()) copyToRows(mean, users, [](Index) { return true; });
    const std::vector<Index> items = occupiedRows(own_.byItem);
    solveRows({known, run_.items(), static_cast<Index>(items.size()), settings_.objective, users,
               isCentred() ? &mean : nullptr},
              items, false, progress);
    return users;
  }

  const TrainingData& all_;
  const std::optional<TrainingData> shard_;
  const TrainingData& own_;
  const FactorisationSettings settings_;
  const int firstColumn_;
  const float share_;
  Factorisation run_;
};

// The blocks advance together, so that a snapshot is their mean at one iteration.
Factors WeightedModel::iterateBlocks(const TrainingData& data, const FitOptions& options,
                                     const Progress& progress) const {
  std::deque<Block> all;
  for (int number = 0; number < blocks(options.settings); ++number)
    all.emplace_back(*this, data, number, options, progress);
  const auto iterate = [&](int /*number*/) {
    for (Block& block : all) block.iterate(progress);
  };
  const auto factors = [&] {
    const int columns = blocks(options.settings) * options.rank;
    Factors fit{Matrix(data.users(), columns), Matrix(data.items(), columns)};
    if (all.front().isCentred()) fit.meanUser = fit.meanItem = Matrix(1, columns);
    for (const Block& block : all) block.writeTo(fit, progress);
    return fit;
  };
  const auto objective = [&] {
    double sum = 0;
    for (const Block& block : all) sum += block.objective(progress);
    return sum;
  };
  return Training{iterate, factors, objective}.run(*this, options, progress);
}

// The factors give scores of up to about 1. From a weight of 3 on, an item that a third of the users have
// gets as much for that alone; from 100 on, the factors do little more than break ties.
QString WeightedModel::qualifier(const Settings& resolved) const {
  const double weight = popularityOf(resolved);
  return weight >= 100 ? kLikePopular : weight >= 3 ? "with popularity" : "";
}

double WeightedModel::bytesNeeded(Index users, Index items, std::int64_t pairs,
                                  const FitOptions& options) const {
  // The blocks, the factors that are copied from them, and a copy for each later stage.
  const bool mayRefit = options.settings.value("refit", isExtended(options.settings) ? kYes : kNo) == kYes;
  return (mayRefit ? 4 : 2) * blocks(options.settings) * factorBytes(users, items, options.rank) +
         Factorisation::workingBytes(users, items, pairs, options.rank) +
         (mayRefit ? refitBytes(users, items, pairs, options.rank) : 0);
}

Factors WeightedModel::fitResolved(const TrainingData& data, const FitOptions& options,
                                   const Progress& progress) const {
  const FactorisationSettings settings = FactorisationSettings::of(options.settings, data);

  Settings beforeLastStages = options.settings;
  beforeLastStages.remove("refit");
  beforeLastStages.remove("popularity");
  const std::uint64_t key = keyOf(keyOfText(identity().name.toStdString()), options.rank, options.seed,
                                  keyOfSettings(beforeLastStages));
  const auto iterated = [&] {
    return options.stage(keyOf(purpose("iterated"), key),
                         [&] { return iterateBlocks(data, options, progress); });
  };
  const auto refitted = [&] {
    Factors fit = *iterated();
    fit.firstItems = fit.items;
    fit.settings["popularity"] = 0;  // That column comes later.
    for (int number = 0; number < blocks(fit.settings); ++number)
      refitBlock(data, number, options.seed, fit, progress);
    requireFinite(*this, fit, progress);
    return fit;
  };

  Factors fit = *(settings.refit ? options.stage(keyOf(purpose("refitted"), key), refitted) : iterated());
  fit.settings = options.settings;
  if (settings.popularity == 0) return fit;
  for (Matrix* factors : {&fit.users, &fit.items}) {
    Matrix wider(factors->rows(), factors->columns() + 1);
    setColumns(wider, 0, *factors, 1, progress);
    *factors = std::move(wider);
  }
  writePopularityFactor(data, fit);
  return fit;
}

int WeightedModel::rankOf(const Factors& fit) const {
  return (fit.items.columns() - (popularityOf(fit.settings) > 0 ? 1 : 0)) / blocks(fit.settings);
}

void WeightedModel::refitBlock(const TrainingData& data, int number, std::uint64_t seed, Factors& fit,
                               const Progress& progress) const {
  progress.report("Refitting the items of " + identity().label);
  const int rank = rankOf(fit);
  const std::optional<TrainingData> ofShard = shard(data, number);
  const TrainingData& own = ofShard ? *ofShard : data;
  const Matrix users = columnsOf(fit.users, number * rank, rank, blocks(fit.settings));
  const Matrix items = columnsOf(fit.items, number * rank, rank);
  setColumns(fit.firstItems, number * rank, items, 1, progress);
  const std::uint64_t key = keyOf(seed, purpose("refit"), number);
  setColumns(fit.items, number * rank,
             refitItems(own, users, items, FactorisationSettings::of(fit.settings, own), key, progress), 1,
             progress);
}

void WeightedModel::retrainBlock(const TrainingData& data, int number, std::uint64_t seed, Factors& fit,
                                 const Progress& progress) const {
  Block block(*this, data, number, {rankOf(fit), seed, fit.settings}, progress);
  for (int done = 0; done < fit.iterations; ++done) {
    progress.report("Retraining one shard", done, fit.iterations);
    block.iterate(progress);
  }
  block.writeTo(fit, progress);
  if (fit.firstItems.rows() > 0) refitBlock(data, number, seed, fit, progress);
  writePopularityFactor(data, fit);
}

Matrix WeightedModel::foldIn(const TrainingData& data, const Factors& fit, IdKind newcomers,
                             const SparseMatrix& known, const Progress& progress) const {
  const bool isUser = newcomers == IdKind::User;
  const int rank = rankOf(fit);
  const int count = blocks(fit.settings);
  // What the newcomer's side and the fixed side carry of the mean's division.
  const float ownScale = isUser ? 1.0F / count : 1;
  const float fixedScale = isUser ? 1 : count;
  Matrix rows(known.rows(), fit.items.columns());
  for (int number = 0; number < count; ++number) {
    const int first = number * rank;
    const std::optional<TrainingData> ofShard = shard(data, number);
    const TrainingData& own = ofShard ? *ofShard : data;
    const SparseMatrix& trained = isUser ? own.byItem : own.byUser;

    const Matrix fixed = columnsOf(isUser ? fit.itemsForFoldIn() : fit.users, first, rank, fixedScale);
    const Matrix target = columnsOf(isUser ? fit.meanUser : fit.meanItem, first, rank, 1 / ownScale);
    setColumns(
        rows, first,
        foldInRows(fixed, trained, known, FactorisationSettings::of(fit.settings, own), target, progress),
        ownScale);
    if (!ofShard || data.task != Task::Ratings || fit.isCentred()) continue;

    // A shard that knows nothing of a newcomer's ratings would otherwise add a rating of 0 to the mean.
    const Matrix mean = meanOfTrained(columnsOf(isUser ? fit.users : fit.items, first, rank),
                                      isUser ? own.byUser : own.byItem);
    const SparseMatrix usable = trainedEntries(known, trained);
    for (Index row = 0; row < known.rows(); ++row) {
      if (!known.row(row).empty() && usable.row(row).empty())
        std::copy_n(mean.row(0), rank, rows.row(row) + first);
    }
  }
  for (Index row = 0; row < known.rows() && popularityOf(fit.settings) > 0; ++row)
    rows(row, count * rank) =
        isUser ? 1 : popularityEntry(fit.settings, known.row(row).size(), Shape::of(data).users);
  return rows;
}

}  // namespace asnmf
