#include "core/stability/certificate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace asnmf {

LossSample summariseLosses(std::span<const double> losses) {
  const auto count = static_cast<Index>(losses.size());
  const double mean = std::accumulate(losses.begin(), losses.end(), 0.0) / count;
  double squares = 0;
  for (const double loss : losses) squares += (loss - mean) * (loss - mean);
  return {count, mean, squares / std::max(1, count - 1), *std::max_element(losses.begin(), losses.end())};
}

double certifiedLoss(const LossSample& sample, double ceiling, double delta) {
  if (sample.count < 2) return ceiling;
  const double confidence = std::log(2 / delta);
  return std::min(ceiling, sample.mean + std::sqrt(2 * sample.variance * confidence / sample.count) +
                               7 * ceiling * confidence / (3.0 * (sample.count - 1)));
}

}  // namespace asnmf
