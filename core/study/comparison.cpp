#include "core/study/comparison.h"

#include "core/evaluation/statistics.h"

namespace asnmf {

Comparison Comparison::of(const Measure& measure, const QString& first, const QString& second,
                          const std::vector<double>& differences) {
  const Estimate estimate = estimateMean(differences);
  return {measure, first,          second, estimate.mean, estimate.count, pairedTTest(differences),
          1,       estimate.margin};
}

bool Comparison::isSignificant() const {
  return adjustedPValue < kSignificanceLevel;
}

void applyHolmCorrection(std::vector<Comparison>& family) {
  std::vector<double> pValues;
  pValues.reserve(family.size());
  for (const Comparison& test : family) pValues.push_back(test.pValue);
  for (std::size_t position = 0; const double adjusted : holmAdjusted(pValues))
    family[position++].adjustedPValue = adjusted;
}

std::optional<Comparison> GroupTests::between(const QString& model, const QString& other,
                                              const Measure& measure) const {
  for (const Comparison& listed : comparisons) {
    if (listed.measure != measure) continue;
    Comparison test = listed;
    if (test.second == model) {
      std::swap(test.first, test.second);
      test.difference = -test.difference;
    }
    if (test.first == model && test.second == other) return test;
  }
  return std::nullopt;
}

}  // namespace asnmf
