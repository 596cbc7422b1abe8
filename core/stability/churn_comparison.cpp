#include "core/stability/churn_comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace asnmf {
namespace {

// Over the repeats in which a user has a list; NaN for one who never has. Empty if a repeat has no users'
// values.
std::vector<float> meansByUser(const std::map<int, const ListChurn*>& bySeed) {
  std::vector<double> sums;
  std::vector<int> counts;
  for (const auto& [seed, churn] : bySeed) {
    const std::vector<float> shares = churn->pairedUsers();
    if (shares.empty() || (!sums.empty() && sums.size() != shares.size())) return {};
    sums.resize(shares.size());
    counts.resize(shares.size());
    for (std::size_t user = 0; user < shares.size(); ++user) {
      if (std::isnan(shares[user])) continue;
      sums[user] += shares[user];
      ++counts[user];
    }
  }
  std::vector<float> means(sums.size(), NAN);
  for (std::size_t user = 0; user < sums.size(); ++user) {
    if (counts[user] > 0) means[user] = static_cast<float>(sums[user] / counts[user]);
  }
  return means;
}

}  // namespace

ChurnComparison::ChurnComparison(const Study& study, int dataset, const DatasetResults& results,
                                 const Group& group, Refit refit, int k)
    : hasOneTestPart_(hasOneTestPart(study.split)), seeds_(study.seeds()) {
  for (const CellKey& key : cellsOf(study, dataset, group)) {
    const Churn* churn = results.churn(study, dataset, key);
    if (churn == nullptr || churn->at(refit, k) == nullptr) continue;
    bySeed_[key.model][key.seed] = churn->at(refit, k);
    if (!models_.contains(key.model)) models_ << key.model;
  }
  for (const auto& entry : bySeed_)
    std::erase_if(seeds_, [&](int seed) { return !entry.second.contains(seed); });
  for (auto& entry : bySeed_)
    std::erase_if(entry.second, [&](const auto& run) { return std::ranges::count(seeds_, run.first) == 0; });
}

std::optional<Estimate> ChurnComparison::estimate(const QString& model) const {
  if (seeds_.empty() || !bySeed_.contains(model)) return std::nullopt;
  std::vector<SubsetScore> repeats;
  for (const auto& [seed, churn] : bySeed_.at(model)) {
    UserMean paired;
    for (const float share : hasOneTestPart_ ? churn->pairedUsers() : std::vector<float>()) {
      if (!std::isnan(share)) paired.add(share);
    }
    const SubsetScore sample = paired.score();
    repeats.push_back({churn->mean, churn->users, sample.standardError});
    // The paired users are a sample of those whom the mean is over.
    if (auto& error = repeats.back().standardError)
      *error *= std::sqrt(1.0 * sample.usersScored / churn->users);
  }
  return estimateOverRepeats(repeats, hasOneTestPart_);
}

Index ChurnComparison::users(const QString& model) const {
  if (!estimate(model)) return 0;
  Index fewest = std::numeric_limits<Index>::max();
  for (const auto& [seed, churn] : bySeed_.at(model)) fewest = std::min(fewest, churn->users);
  return fewest;
}

GroupTests ChurnComparison::tests() const {
  std::vector<std::vector<float>> means;
  for (const QString& model : models_) means.push_back(meansByUser(bySeed_.at(model)));
  GroupTests tests;

  for (int a = 0; a < models_.size(); ++a) {
    for (int b = a + 1; b < models_.size(); ++b) {
      if (means[a].size() != means[b].size()) continue;
      const std::vector<double> differences = pairedDifferences(means[a], means[b]);
      if (!differences.empty())
        tests.comparisons.push_back(Comparison::of({}, models_[a], models_[b], differences));
    }
  }
  applyHolmCorrection(tests.comparisons);
  return tests;
}

}  // namespace asnmf
