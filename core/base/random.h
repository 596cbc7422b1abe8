#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>

namespace asnmf {

// The SplitMix64 finaliser: a bijection in which every output bit depends on every input bit.
constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31);
}

inline constexpr std::uint64_t kGoldenGamma = 0x9e3779b97f4a7c15ULL;

// One key from several, in order. All randomness is keyed this way, by seed, purpose and id, so that it
// depends on neither row order nor thread.
template <class... Parts>
constexpr std::uint64_t keyOf(Parts... parts) {
  std::uint64_t key = 0;
  ((key = mix(key + kGoldenGamma + static_cast<std::uint64_t>(parts))), ...);
  return key;
}

constexpr std::uint64_t keyOfText(std::string_view text) {
  std::uint64_t key = 0;
  for (const char letter : text) key = keyOf(key, letter);
  return key;
}

// A constant that keeps the random streams of different purposes apart: keyOf(seed, purpose("split"), id).
consteval std::uint64_t purpose(const char* name) {
  return keyOfText(name);
}

// SplitMix64. Unlike the standard distributions it gives the same draws with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t key) : state_(key) {}

  std::uint64_t next() { return mix(state_ += kGoldenGamma); }
  // In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  // Standard normal, by Box and Muller's method.
  float normal() {
    const float radius = std::sqrt(-2 * std::log(static_cast<float>(1 - uniform())));
    return radius * std::cos(static_cast<float>(2 * std::numbers::pi * uniform()));
  }
  // In [0, bound).
  std::int32_t below(std::int32_t bound) { return static_cast<std::int32_t>(uniform() * bound); }

 private:
  std::uint64_t state_;
};

}  // namespace asnmf
