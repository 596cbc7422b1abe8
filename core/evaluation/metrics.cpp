#include "core/evaluation/metrics.h"

#include <algorithm>
#include <cmath>

namespace asnmf {

// Add new ones at the end: a metric's position orders the output files, and is part of the keys that saved
// studies hold.
#define ASNMF_METRICS                                                                                    \
  hitRateMetric, ndcgMetric, recallMetric, rmseMetric, maeMetric, precisionMetric, mapMetric, mrrMetric, \
      coverageMetric, giniMetric, popularityMetric
using DefineMetric = MetricInfo();
DefineMetric ASNMF_METRICS;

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
  static const std::vector<MetricInfo> metrics = [] {
    std::vector<MetricInfo> all;
    for (DefineMetric* define : {ASNMF_METRICS}) {
      all.push_back(define());
      all.back().value = static_cast<Metric>(all.size() - 1);
    }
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
