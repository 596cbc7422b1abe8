#include <algorithm>
#include <cmath>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/kernels/pairwise.h"
#include "core/models/bpr_fold_in.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

// Pairs each of a user's items, in random order, with a random item that the user has not seen.
class PairSampler {
 public:
  explicit PairSampler(const TrainingData& data)
      : data_(data), items_(occupiedRows(data.byItem)), isSeen_(data.items()) {}

  std::vector<Index> seen;
  std::vector<Index> unseen;

  void draw(Index user, std::uint64_t key) {
    const std::span<const Index> history = data_.byUser.row(user).indices;
    const std::size_t count = history.size() < items_.size() ? history.size() : 0;
    seen.resize(count);
    unseen.resize(count);
    // Drawing again after each seen item would take long for a user who has seen most of them.
    const bool listUnseen = 2 * count > items_.size();
    if (listUnseen) {
      complement_.clear();
      std::set_difference(items_.begin(), items_.end(), history.begin(), history.end(),
                          std::back_inserter(complement_));
    }
    const std::span<const Index> pool = listUnseen ? complement_ : items_;
    Random random(key);
    // Locals, since a store through a byte pointer would make the compiler read every member again.
    Index* const positives = seen.data();
    Index* const negatives = unseen.data();
    std::uint8_t* const isSeen = isSeen_.data();
    for (std::size_t j = 0; j < count; ++j) {
      isSeen[history[j]] = 1;
      const std::size_t place = below(j + 1, random);
      positives[j] = positives[place];
      positives[place] = history[j];
    }
    // A seen item is overwritten by the next draw. A branch on it would often be mispredicted.
    for (std::size_t j = 0; j < count;) {
      const Index item = pool[below(pool.size(), random)];
      negatives[j] = item;
      j += 1 - isSeen[item];
    }
    for (const Index item : history) isSeen[item] = 0;
  }

 private:
  static std::size_t below(std::size_t bound, Random& random) { return (random.next() >> 32) * bound >> 32; }

  const TrainingData& data_;
  const std::vector<Index> items_;
  std::vector<Index> complement_;
  std::vector<std::uint8_t> isSeen_;
};

// An epoch visits the users in random order, and each of a user's interactions once. It runs on one thread,
// so that it can be repeated exactly.
class Epochs {
 public:
  Epochs(const TrainingData& data, const FitOptions& options, const Progress& progress)
      : data_(data),
        seed_(options.seed),
        step_(numberIn(options.settings, "step")),
        decay_(numberIn(options.settings, "decay")),
        epochs_(static_cast<int>(numberIn(options.settings, "iterations"))),
        inUse_(occupiedRows(data.byUser)),
        samplers_{PairSampler(data), PairSampler(data)},
        users_(randomRows(data.byUser, data.userKeys, options.rank, keyOf(seed_, purpose("bpr users")),
                          -startSize(options.rank), startSize(options.rank), progress)),
        items_(randomRows(data.byItem, data.itemKeys, options.rank, keyOf(seed_, purpose("bpr items")),
                          -startSize(options.rank), startSize(options.rank), progress)) {}

  void run(int number, const Progress& progress) {
    // Large steps cover ground, and small ones then remove the noise that they leave.
    const auto step = static_cast<float>(step_ * (epochs_ - number + 0.5) / epochs_);
    std::vector<std::pair<std::uint64_t, Index>> order;
    order.reserve(inUse_.size());
    for (const Index user : inUse_) {
      order.emplace_back(keyOf(seed_, purpose("bpr epoch"), number, data_.userKeys[user]), user);
    }
    std::sort(order.begin(), order.end());
    // A user's pairs are drawn one user ahead, so that their first rows can be on their way from memory.
    PairSampler* drawn = &samplers_[0];
    PairSampler* next = &samplers_[1];
    for (std::size_t position = 0; position <= order.size(); ++position) {
      progress.check();
      if (position + 2 < order.size()) __builtin_prefetch(&data_.byUser.offsets[order[position + 2].second]);
      if (position + 1 < order.size())
        __builtin_prefetch(data_.byUser.row(order[position + 1].second).indices.data());
      if (position < order.size()) {
        next->draw(order[position].second, order[position].first);
        simd::prefetchFirstSteps(users_.row(order[position].second), items_, next->seen, next->unseen);
      }
      if (position > 0)
        simd::pairwiseSteps(users_.row(order[position - 1].second), items_, drawn->seen, drawn->unseen, step,
                            static_cast<float>(decay_));
      std::swap(drawn, next);
    }
  }

  Factors factors() const { return {users_, items_}; }

 private:
  static double startSize(int rank) { return 1 / std::sqrt(rank); }

  const TrainingData& data_;
  const std::uint64_t seed_;
  const double step_;
  const double decay_;
  const int epochs_;
  const std::vector<Index> inUse_;
  std::array<PairSampler, 2> samplers_;
  Matrix users_;
  Matrix items_;
};

class Bpr : public FactorModel {
 public:
  Bpr()
      : FactorModel({.name = "bpr",
                     .label = "BPR",
                     .gist = "Bayesian personalised ranking. It learns hidden tastes by practising one "
                             "question: which of two items did this user choose?",
                     .description = "Bayesian personalised ranking: stochastic gradient steps that score a "
                                    "seen item above a random unseen one.",
                     .colour = "#E69F00",
                     .tasks = {Task::Ranking},
                     .isSlow = true},
                    {realSetting("decay", "Weight decay",
                                 "The penalty on the squared length of the three rows in each step. The "
                                 "default falls as users and items have more interactions.",
                                 0, 1),
                     realSetting("step", "Step size",
                                 "The learning rate at the start. It falls evenly to 0 over the epochs. The "
                                 "default is larger for sparser data.",
                                 0.0001, 1),
                     iterationsSpec("Epochs: each pairs every interaction with one unseen item. The default "
                                    "is larger when items have few interactions.")},
                    {{"decay"}, {"step"}, {"iterations"}}) {}

  Settings defaults(const TrainingData& data, int /*rank*/, const Settings& /*chosen*/) const override {
    const Shape shape = Shape::of(data);
    const double noiseEdge = (std::sqrt(shape.users) + std::sqrt(shape.items)) / std::sqrt(shape.pairs);
    // The constants were chosen on validation parts. In dense data more pairs stay misranked, so each step is
    // noisier.
    return {{"decay", 0.16 * std::pow(shape.density(), 0.25) * noiseEdge},
            {"step", std::min(0.4, 0.04 / std::sqrt(shape.density()))},
            {"iterations", std::min(120.0, 40 + 600 * shape.items / shape.pairs)}};
  }

  double bytesNeeded(Index users, Index items, std::int64_t /*pairs*/,
                     const FitOptions& options) const override {
    // The factors, the Factors that is copied from them, and the sampler's lists.
    return 2 * factorBytes(users, items, options.rank) + 20 * (static_cast<double>(users) + items);
  }

  Factors fitResolved(const TrainingData& data, const FitOptions& options,
                      const Progress& progress) const override {
    Epochs epochs(data, options, progress);
    const Training training{[&](int number) { epochs.run(number, progress); },
                            [&] { return epochs.factors(); }};
    return training.run(*this, options, progress);
  }

  Matrix foldIn(const TrainingData& data, const Factors& fit, IdKind newcomers, const SparseMatrix& known,
                const Progress& progress) const override {
    return foldInBpr(data, fit, newcomers, known, progress);
  }
};

}  // namespace

const Model& bprModel() {
  static const Bpr model;
  return model;
}

}  // namespace asnmf
