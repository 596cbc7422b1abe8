#include "core/running/refits.h"

#include <algorithm>

#include "core/base/random.h"

namespace asnmf {

TrainingData withoutOnePercent(const TrainingData& training, std::uint64_t seed) {
  const SparseMatrix& pairs = training.byUser;
  const auto placeOf = [&, key = keyOf(seed, purpose("churn"))](Index user, std::int64_t entry) {
    return keyOf(key, training.userKeys[user], training.itemKeys[pairs.indices[entry]]);
  };
  std::vector<std::uint64_t> places;
  places.reserve(pairs.entries());
  for (Index user = 0; user < pairs.rows(); ++user) {
    for (std::int64_t entry = pairs.offsets[user]; entry < pairs.offsets[user + 1]; ++entry)
      places.push_back(placeOf(user, entry));
  }
  const auto firstKept =
      places.begin() + std::min(pairs.entries() - 1, std::max<std::int64_t>(1, pairs.entries() / 100));
  std::nth_element(places.begin(), firstKept, places.end());
  return training.with(
      pairs.filtered([&](Index user, std::int64_t entry) { return placeOf(user, entry) >= *firstKept; }));
}

void withRefit(Refit refit, const Split& split, const FitRequest& request, const Resolution& resolved,
               const Progress& progress, const std::function<void(const Split&, const FittedModel&)>& use) {
  const auto train = [&](const Split& on, std::uint64_t seed) {
    const MemoryReservation memory(bytesToTrain(request.fixedAt(resolved.rank, resolved.settings), on.train),
                                   progress);
    use(on, *request.definition().train(on.train, {std::max(1, resolved.rank), seed, resolved.settings},
                                        progress));
  };
  if (refit == Refit::Reseeded) return train(split, keyOf(request.seed, purpose("second seed")));
  train({split.spec, withoutOnePercent(split.train, request.seed), split.test, split.sharedTest,
         split.newHistories},
        request.seed);
}

}  // namespace asnmf
