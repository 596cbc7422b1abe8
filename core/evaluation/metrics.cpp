#include "core/evaluation/metrics.h"

#include <algorithm>

namespace asnmf {

const std::vector<MetricInfo>& allMetrics() {
  static const std::vector<MetricInfo> metrics = [] {
    std::vector<MetricInfo> all = standardMetrics();
    for (std::size_t index = 0; index < all.size(); ++index) all[index].value = static_cast<Metric>(index);
    return all;
  }();
  return metrics;
}

std::vector<Metric> metricsOf(Protocol protocol) {
  std::vector<Metric> metrics;
  for (const MetricInfo& metric : allMetrics()) {
    if (std::ranges::count(metric.protocols, protocol) > 0) metrics.push_back(metric.value);
  }
  return metrics;
}

bool coversAllMetrics(const Scores& scores) {
  for (const MetricInfo& metric : allMetrics()) {
    for (const Protocol protocol : metric.protocols) {
      const auto any = scores.lower_bound({protocol, Metric{}, 0});
      if (any == scores.end() || any->first.protocol != protocol) continue;
      if (!scores.contains({protocol, metric.value, any->first.k})) return false;
    }
  }
  return true;
}

}  // namespace asnmf
