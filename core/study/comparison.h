#pragma once

#include <QString>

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

// Two models' tests in every measure, whatever the models are called and whichever others stand beside them.
struct PairTests {
  static constexpr const char* kKind = "paired tests";

  std::uint64_t cellsKey = 0;  // Of all that they depend on.
  std::vector<Comparison> comparisons = {};
};

struct GroupTests {
  std::uint64_t fingerprint = 0;
  std::vector<Comparison> comparisons;
  std::vector<std::uint64_t> pairKeys = {};  // Of the PairTests that they are made of.

  // With `model` first, whichever way round it was tested.
  std::optional<Comparison> between(const QString& model, const QString& other, const Measure& measure) const;
};

}  // namespace asnmf
