#pragma once

#include <array>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "core/data/sparse_matrix.h"

namespace asnmf {

// Ratings is the one protocol of the ratings task: predict each test value.
enum class Protocol { Sampled, Full, FullShared, Ratings };

// In the order of allMetrics().
enum class Metric { HitRate, Ndcg, Recall, Rmse, Mae };

// The head of one user's list, as far as K.
struct RankedList {
  std::span<const int> hits;  // The positions, from 0 and ascending, that hold a test item.
  int length;                 // K, or all the candidates where there are fewer.
  Index relevant;             // The user's test items.
};

// The gain of a hit that has `ahead` items before it.
double discount(int ahead);

struct MetricInfo {
  Metric value;
  const char* name;   // In files and on the command line; never changes.
  const char* label;  // For people.
  std::vector<Protocol> protocols;
  // Its value for one user of a ranking protocol. The sampled one makes a list for each test item.
  double (*ofList)(const RankedList&) = nullptr;
  bool lowerIsBetter = false;
};

const std::vector<MetricInfo>& allMetrics();
std::vector<Metric> metricsOf(Protocol protocol);

inline const MetricInfo& infoOf(Metric metric) {
  return allMetrics()[static_cast<std::size_t>(metric)];
}

inline bool lowerIsBetter(Metric metric) {
  return infoOf(metric).lowerIsBetter;
}

inline bool isBetter(Metric metric, double value, double than) {
  return lowerIsBetter(metric) ? value < than : value > than;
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
