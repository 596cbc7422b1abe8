#include <algorithm>
#include <array>
#include <cmath>

#include "core/evaluation/metrics.h"

namespace asnmf {
namespace {

// The gain of a hit that has `ahead` items before it.
double discount(int ahead) {
  static const auto first = [] {
    std::array<double, 128> values{};
    for (std::size_t position = 0; position < values.size(); ++position)
      values[position] = 1 / std::log2(position + 2.0);
    return values;
  }();
  return ahead < std::ssize(first) ? first[ahead] : 1 / std::log2(ahead + 2.0);
}

double ndcgOf(const RankedList& list) {
  if (list.hits.empty()) return 0;
  double gain = 0;
  double idealGain = 0;
  for (const int ahead : list.hits) gain += discount(ahead);
  for (int ahead = 0; ahead < std::min(list.length, list.relevant); ++ahead) idealGain += discount(ahead);
  return gain / idealGain;
}

double averagePrecisionOf(const RankedList& list) {
  double sum = 0;
  for (int found = 1; const int ahead : list.hits) sum += found++ / (ahead + 1.0);
  return sum / std::min(list.k, list.relevant);
}

double coverageOf(std::vector<Index> timesListed) {
  return 1 -
         static_cast<double>(std::ranges::count(timesListed, 0)) / static_cast<double>(timesListed.size());
}

// Σ (2i − n − 1) c_i / (n Σ c_i), with the counts c ascending and i from 1.
double giniOf(std::vector<Index> timesListed) {
  std::ranges::sort(timesListed);
  const auto items = static_cast<double>(timesListed.size());
  double weighted = 0;
  double total = 0;
  for (double position = 1; const Index count : timesListed) {
    weighted += (2 * position++ - items - 1) * count;
    total += count;
  }
  return total > 0 ? weighted / (items * total) : 0;
}

}  // namespace

// Add new ones at the end: a metric's position orders the output files, and is part of the keys that saved
// studies hold.
std::vector<MetricInfo> standardMetrics() {
  return {
      {.name = "hr",
       .label = "HR",
       .fullName = "Hit rate",
       .gist = "How often a list holds a right item",
       .definition = "1 if the top K hold a test item",
       .protocols = {Protocol::Sampled, Protocol::Full, Protocol::FullShared},
       .ofList = [](const RankedList& list) { return list.hits.empty() ? 0.0 : 1.0; }},
      {.name = "ndcg",
       .label = "NDCG",
       .fullName = "Normalised discounted cumulative gain",
       .gist = "How near the top of a list the right items stand",
       .definition = "the sum of 1 / log₂(position + 1) over the hits, as a share of the best possible",
       .protocols = {Protocol::Sampled, Protocol::Full, Protocol::FullShared},
       .ofList = ndcgOf},
      {.name = "recall",
       .label = "Recall",
       .gist = "How many of a user's test items the list finds",
       .definition = "the share of a user's test items that are in the top K",
       .protocols = {Protocol::Full, Protocol::FullShared},
       .ofList = [](const RankedList& list) { return 1.0 * list.hits.size() / list.relevant; }},
      {.name = "rmse",
       .label = "RMSE",
       .fullName = "Root mean squared error",
       .gist = "A rating's error, where big ones count more",
       .definition = "the root of the mean squared error",
       .protocols = {Protocol::Ratings},
       .ofError = [](double error) { return error * error; },
       .takesRoot = true,
       .lowerIsBetter = true},
      {.name = "mae",
       .label = "MAE",
       .fullName = "Mean absolute error",
       .gist = "The average error of a predicted rating",
       .definition = "the mean absolute error",
       .protocols = {Protocol::Ratings},
       .ofError = [](double error) { return std::abs(error); },
       .lowerIsBetter = true},
      {.name = "precision",
       .label = "Precision",
       .gist = "How much of a list is right",
       .definition = "the hits divided by K",
       .protocols = {Protocol::Full, Protocol::FullShared},
       .ofList = [](const RankedList& list) { return 1.0 * list.hits.size() / list.k; }},
      {.name = "map",
       .label = "MAP",
       .fullName = "Mean average precision",
       .gist = "How many right items a list holds, and how early",
       .definition =
           "the sum of the precisions at the hits, divided by the lesser of K and the number of test items",
       .protocols = {Protocol::Full, Protocol::FullShared},
       .ofList = averagePrecisionOf},
      {.name = "mrr",
       .label = "MRR",
       .fullName = "Mean reciprocal rank",
       .gist = "How early a list's first right item comes",
       .definition = "1 / the position of the first hit, or 0",
       .protocols = {Protocol::Full, Protocol::FullShared},
       .ofList =
           [](const RankedList& list) { return list.hits.empty() ? 0 : 1 / (list.hits.front() + 1.0); }},
      {.name = "coverage",
       .label = "Coverage",
       .gist = "How much of the catalogue is ever listed",
       .definition = "the share of the catalogue that is in any scored user's top K",
       .protocols = {Protocol::Full},
       .ofListings = coverageOf},
      {.name = "gini",
       .label = "Gini",
       .gist = "How unevenly the lists spread over the items",
       .definition = "the Gini index of how often each item of the catalogue is in a top K",
       .protocols = {Protocol::Full},
       .ofListings = giniOf,
       .lowerIsBetter = true},
      {.name = "popularity",
       .label = "Popularity",
       .gist = "How popular the listed items are",
       .definition = "the mean training count of the items in a user's top K",
       .protocols = {Protocol::Full},
       .ofItem = [](Index trainingCount, Index) -> double { return trainingCount; },
       .lowerIsBetter = true,
       .decimals = 1}};
}

}  // namespace asnmf
