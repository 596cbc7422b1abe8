#pragma once

#include "tests/models/dense_reference.h"

namespace asnmf::test {

// BPR as docs/models.md states it, one triple at a time and in double. It shares only the random number
// generator with the product, and so draws the same triples.
class PlainBpr {
 public:
  // At its random start. `settings` are resolved ones.
  PlainBpr(const TrainingData& data, int rank, std::uint64_t seed, const Settings& settings);

  // They count from 1.
  void runEpoch(int epoch);
  // The loss over one fixed draw of triples.
  double objective() const;

  Dense users;
  Dense items;
  int shortenings = 0;  // How often a user's row passed its limit.

 private:
  struct Pair {
    Index seen = 0;
    Index unseen = 0;
  };

  std::vector<Pair> drawPairs(Index user, std::uint64_t key) const;
  double margin(const Vector& user, Pair pair) const;
  void stepOnBatch(Vector& user, std::span<const Pair> batch, double step);

  const TrainingData& data_;
  std::uint64_t seed_;
  double firstStep_;
  double decay_;
  int epochs_;
};

}  // namespace asnmf::test
