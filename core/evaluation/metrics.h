#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "core/data/sparse_matrix.h"

namespace asnmf {

// Ratings is the one protocol of the ratings task: predict each test value.
enum class Protocol { Sampled, Full, FullShared, Ratings };
enum class Metric { HitRate, Ndcg, Recall, Rmse, Mae };

constexpr bool lowerIsBetter(Metric metric) {
  return metric == Metric::Rmse || metric == Metric::Mae;
}

struct Measure {
  Protocol protocol = Protocol::Sampled;
  Metric metric = Metric::HitRate;
  int k = 0;  // 0 where it does not apply.

  bool operator==(const Measure&) const = default;
  bool operator<(const Measure& other) const {
    return std::tie(protocol, metric, k) < std::tie(other.protocol, other.metric, other.k);
  }
};

struct Score {
  double value = 0;
  Index usersScored = 0;
  // By user, NaN for one who is not scored. It feeds the paired tests and is not saved in a study.
  std::vector<float> byUser = {};
};

using Scores = std::map<Measure, Score>;

}  // namespace asnmf
