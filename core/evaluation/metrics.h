#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "core/data/sparse_matrix.h"

namespace asnmf {

// Ratings is the one protocol of the ratings task: predict each test value.
enum class Protocol { Sampled, Full, FullShared, Ratings };

// A position in allMetrics(). A metric needs an enumerator only if other code refers to it.
enum class Metric { HitRate, Ndcg, Recall, Rmse, Mae, Precision, Map, Mrr, Coverage, Gini, Popularity };

// The head of one user's list, as far as K.
struct RankedList {
  std::span<const int> hits;  // The positions, from 0 and ascending, that hold a test item.
  int length;                 // K, or all the candidates where there are fewer.
  Index relevant;             // The user's test items.
  int k;
};

// One metric. It sets exactly one of the four formulas, and the protocols do the rest.
struct MetricInfo {
  Metric value = {};                // Set by allMetrics().
  const char* name;                 // In files and on the command line; never changes.
  const char* label;                // For people.
  const char* fullName = nullptr;   // Where the label is short for one.
  const char* gist;                 // What it tells, in one line for a newcomer.
  const char* definition;           // Follows "NDCG@K is".
  std::vector<Protocol> protocols;  // In the order of Protocol.

  // Sampled, Full and FullShared: one user's value, from 0 to 1, and 0 without a hit. The sampled protocol
  // makes a list for each test item.
  double (*ofList)(const RankedList&) = nullptr;
  // Full: one item's value, from how many of the users have it in training. A user's value is the mean over
  // their top K.
  double (*ofItem)(Index trainingCount, Index users) = nullptr;
  // Full: the value of all lists together, from how often each item of the catalogue is listed.
  double (*ofListings)(std::vector<Index> timesListed) = nullptr;
  // Ratings: the loss of one prediction. The value is the mean over all test ratings, or the root of that.
  double (*ofError)(double error) = nullptr;
  bool takesRoot = false;

  bool lowerIsBetter = false;
  std::optional<int> decimals = {};  // In tables, where the usual number does not suit its scale.

  bool hasK() const { return ofError == nullptr; }
  bool isPerUser() const { return ofListings == nullptr; }
  // Whether it compares a model's answers with the test part.
  bool isAccuracy() const { return ofList != nullptr || ofError != nullptr; }
};

// The table that allMetrics() numbers and keeps.
std::vector<MetricInfo> standardMetrics();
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

// Users by the length of their history, in quarters, and test items by their training count.
enum class Subset { Quarter1, Quarter2, Quarter3, Quarter4, Head, Tail, Cold };
inline constexpr int kQuarters = 4;
inline constexpr int kSubsets = 7;

struct SubsetScore {
  double value = 0;
  Index usersScored = 0;  // 0 where the subset is empty.
  // Of `value`, from the sampling of users. None for a single user, or a value of all lists together.
  std::optional<double> standardError = {};
};

struct Score {
  double value = 0;
  Index usersScored = 0;
  // By user, NaN for one who is not scored. It feeds the paired tests and is not saved in a study.
  std::vector<float> byUser = {};
  std::vector<SubsetScore> bySubset = {};  // In the order of Subset, or empty.
  // For a rating error, whose `byUser` holds shares of the pooled one: each user's own. Not saved either.
  std::vector<float> ownErrors = {};
  std::optional<double> standardError = {};  // As in SubsetScore.

  static Score from(const SubsetScore& all) {
    return {all.value, all.usersScored, {}, {}, {}, all.standardError};
  }
  // Without a subset, of everybody.
  SubsetScore of(std::optional<Subset> subset) const {
    if (!subset) return {value, usersScored, standardError};
    const auto position = static_cast<std::size_t>(*subset);
    return position < bySubset.size() ? bySubset[position] : SubsetScore();
  }
};

using Scores = std::map<Measure, Score>;

// Whether each protocol that occurs has all of its metrics. One that was added since they were saved is
// missing.
bool coversAllMetrics(const Scores& scores);

}  // namespace asnmf
