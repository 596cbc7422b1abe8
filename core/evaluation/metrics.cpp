#include "core/evaluation/metrics.h"

#include <algorithm>
#include <cmath>

namespace asnmf {
namespace {

double hitRateOf(const RankedList& list) {
  return list.hits.empty() ? 0 : 1;
}

double ndcgOf(const RankedList& list) {
  if (list.hits.empty()) return 0;
  double gain = 0;
  double idealGain = 0;
  for (const int ahead : list.hits) gain += discount(ahead);
  for (int ahead = 0; ahead < std::min(list.length, list.relevant); ++ahead) idealGain += discount(ahead);
  return gain / idealGain;
}

double recallOf(const RankedList& list) {
  return static_cast<double>(list.hits.size()) / list.relevant;
}

}  // namespace

double discount(int ahead) {
  static const auto first = [] {
    std::array<double, 128> values{};
    for (std::size_t position = 0; position < values.size(); ++position)
      values[position] = 1 / std::log2(position + 2.0);
    return values;
  }();
  return ahead < std::ssize(first) ? first[ahead] : 1 / std::log2(ahead + 2.0);
}

const std::vector<MetricInfo>& allMetrics() {
  using enum Protocol;
  static const std::vector<MetricInfo> metrics{
      {Metric::HitRate, "hr", "HR", {Sampled, Full, FullShared}, hitRateOf},
      {Metric::Ndcg, "ndcg", "NDCG", {Sampled, Full, FullShared}, ndcgOf},
      {Metric::Recall, "recall", "Recall", {Full, FullShared}, recallOf},
      {Metric::Rmse, "rmse", "RMSE", {Ratings}, nullptr, true},
      {Metric::Mae, "mae", "MAE", {Ratings}, nullptr, true}};
  return metrics;
}

std::vector<Metric> metricsOf(Protocol protocol) {
  std::vector<Metric> metrics;
  for (const MetricInfo& metric : allMetrics()) {
    if (std::ranges::count(metric.protocols, protocol) > 0) metrics.push_back(metric.value);
  }
  return metrics;
}

}  // namespace asnmf
