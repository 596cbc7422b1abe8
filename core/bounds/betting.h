#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace asnmf {

// For a sample whose mean and variance are not known in advance.
inline constexpr std::array kMixedBets{0.99,     1.0 / 2,  1.0 / 4,   1.0 / 8,  1.0 / 16,
                                       1.0 / 32, 1.0 / 64, 1.0 / 128, 1.0 / 256};

struct CountedValue {
  double value = 0;
  double count = 1;
};

// A lower bound on the mean that holds with probability 1 − δ, when the sample is of independent draws y
// within [0, 1] and the bets b within [0, 1) were fixed without them (Waudby-Smith and Ramdas,
// arXiv:2010.09686). It is the μ at which
//
//     wealth(μ) = mean over the bets of Π (1 − b + b y / μ)
//
// is 1/δ, or else 0. The wealth falls as μ rises and has expectation 1 at the true mean, so by Markov's
// inequality it reaches 1/δ there with probability at most δ.
double lowerBoundByBetting(std::span<const CountedValue> sample, std::span<const double> bets, double delta);

// A sample within [0, 1], in a form that is small enough to save and serves for any δ. Each value is shared
// between the grid points on either side so that its mean is kept. The logarithm of the wealth is concave in
// y, so that can only lower the bound. The grid sin²(πi / 2N) is finest near 0 and 1, where variances are
// small.
struct UnitHistogram {
  static constexpr std::int64_t kPartsOfAValue = 100'000;

  std::vector<std::int64_t> parts;  // At each of the N + 1 grid points.

  // NaN stands for no value.
  static UnitHistogram of(std::span<const double> values, int intervals);
  std::vector<CountedValue> sample() const;

  bool operator==(const UnitHistogram&) const = default;
};

}  // namespace asnmf
