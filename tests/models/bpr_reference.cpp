#include "tests/models/bpr_reference.h"

#include <cmath>
#include <map>

#include "core/base/random.h"

namespace asnmf::test {
namespace {

constexpr std::size_t kBprBatch = 8;
constexpr double kBprLimit = 3;  // Of step · ‖u‖².

// Uniform within ±1/√rank. A row without data is 0.
Dense bprStart(const SparseMatrix& rows, const std::vector<std::uint64_t>& ids, int rank, std::uint64_t key) {
  Dense start(rows.rows(), Vector(rank));
  for (Index row = 0; row < rows.rows(); ++row) {
    if (rows.row(row).empty()) continue;
    Random random(keyOf(key, ids[row]));
    for (double& entry : start[row]) entry = (2 * random.uniform() - 1) / std::sqrt(rank);
  }
  return start;
}

}  // namespace

PlainBpr::PlainBpr(const TrainingData& data, int rank, std::uint64_t seed, const Settings& settings)
    : users(bprStart(data.byUser, data.userKeys, rank, keyOf(seed, purpose("bpr users")))),
      items(bprStart(data.byItem, data.itemKeys, rank, keyOf(seed, purpose("bpr items")))),
      data_(data),
      seed_(seed),
      firstStep_(settings["step"].toDouble()),
      decay_(settings["decay"].toDouble()),
      epochs_(settings["iterations"].toInt()) {}

void PlainBpr::runEpoch(int epoch) {
  const double step = firstStep_ * (epochs_ - epoch + 0.5) / epochs_;
  std::map<std::uint64_t, Index> usersByKey;
  for (Index user = 0; user < data_.users(); ++user)
    usersByKey[keyOf(seed_, purpose("bpr epoch"), epoch, data_.userKeys[user])] = user;
  for (const auto& [key, user] : usersByKey) {
    const std::vector<Pair> pairs = drawPairs(user, key);
    for (std::size_t first = 0; first < pairs.size(); first += kBprBatch)
      stepOnBatch(users[user], std::span(pairs).subspan(first, std::min(kBprBatch, pairs.size() - first)),
                  step);
  }
}

double PlainBpr::objective() const {
  double total = 0;
  for (Index user = 0; user < data_.users(); ++user) {
    const Vector& u = users[user];
    for (const Pair pair : drawPairs(user, keyOf(seed_, purpose("bpr objective"), data_.userKeys[user]))) {
      const Vector& seen = items[pair.seen];
      const Vector& unseen = items[pair.unseen];
      total += std::log1p(std::exp(-margin(u, pair))) +
               decay_ * (dot(u, u) + dot(seen, seen) + dot(unseen, unseen)) / 2;
    }
  }
  return total;
}

std::vector<PlainBpr::Pair> PlainBpr::drawPairs(Index user, std::uint64_t key) const {
  const SparseRow history = data_.byUser.row(user);
  std::vector<Index> pool;
  for (Index item = 0; item < data_.items(); ++item) {
    if (!data_.byItem.row(item).empty()) pool.push_back(item);
  }
  const auto isSeen = [&](Index item) { return history.contains(item); };
  // Every unseen item is equally likely either way; the product does this to save draws.
  if (2 * history.indices.size() > pool.size()) std::erase_if(pool, isSeen);
  if (pool.empty()) return {};

  Random random(key);
  const auto below = [&](std::size_t bound) { return (random.next() >> 32) * bound >> 32; };
  std::vector<Pair> pairs;
  for (const Index item : history.indices) {  // Fisher and Yates' shuffle.
    pairs.push_back({item});
    std::swap(pairs.back(), pairs[below(pairs.size())]);
  }
  for (Pair& pair : pairs) {
    do pair.unseen = pool[below(pool.size())];
    while (isSeen(pair.unseen));
  }
  return pairs;
}

double PlainBpr::margin(const Vector& user, Pair pair) const {
  return dot(user, items[pair.seen]) - dot(user, items[pair.unseen]);
}

// The margins, and the user's row in the items' gradients, are those from before the batch.
void PlainBpr::stepOnBatch(Vector& user, std::span<const Pair> batch, double step) {
  const Vector before = user;
  const double keep = 1 - step * decay_;
  Vector slopes;  // Of ln σ at each margin.
  for (const Pair pair : batch) slopes.push_back(1 / (1 + std::exp(margin(before, pair))));

  for (double& entry : user) entry *= std::pow(keep, batch.size());
  for (std::size_t j = 0; j < batch.size(); ++j) {
    Vector& seen = items[batch[j].seen];
    Vector& unseen = items[batch[j].unseen];
    for (std::size_t k = 0; k < user.size(); ++k) {
      user[k] += step * slopes[j] * (seen[k] - unseen[k]);
      seen[k] = keep * seen[k] + step * slopes[j] * before[k];
      unseen[k] = keep * unseen[k] - step * slopes[j] * before[k];
    }
  }

  const double excess = step * dot(user, user) / kBprLimit;
  if (excess <= 1) return;
  for (double& entry : user) entry /= std::sqrt(excess);
  ++shortenings;
}

}  // namespace asnmf::test
