#pragma once

#include <QString>

#include <map>

#include "core/evaluation/metrics.h"

namespace asnmf {

// A paired t test over users between two models.
struct Comparison {
  Measure measure;
  QString first;
  QString second;
  double difference = 0;  // First minus second, the mean over users.
  Index users = 0;
  double pValue = 1;
  double adjustedPValue = 1;          // By Holm's correction over all pairs of models in this measure.
  std::optional<double> margin = {};  // Half the 95% interval of the difference.

  // From each user's difference, of which there is at least one. The p-value is not adjusted yet.
  static Comparison of(const Measure& measure, const QString& first, const QString& second,
                       const std::vector<double>& differences);
  bool isSignificant() const;
};

// Sets the adjusted p-values of one family of tests.
void applyHolmCorrection(std::vector<Comparison>& family);

using ModelPair = std::pair<QString, QString>;

struct GroupTests {
  std::uint64_t fingerprint = 0;
  std::vector<Comparison> comparisons;
  // Of all that each pair's tests depend on, before Holm's correction.
  std::map<ModelPair, std::uint64_t> pairKeys = {};

  // With `model` first, whichever way round it was tested.
  std::optional<Comparison> between(const QString& model, const QString& other, const Measure& measure) const;
};

}  // namespace asnmf
