#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/fields/large_vector.h"

namespace asnmf {

// A column whose cells can be read by N conventions, such as two decimal marks. The convention is chosen from
// the whole column, so the order of the lines makes no difference.
template <std::size_t N>
class Readings {
 public:
  // A cell's value by each convention; NaN where that convention cannot read it.
  using Values = std::array<double, N>;

  struct Doubt {
    std::size_t position;
    Values values;
    std::int64_t line;
    std::string text;
  };

  void reserve(std::size_t cells) { reserveLarge(values_, cells); }
  void addCertain(double value) { values_.push_back(value); }

  // Adds nothing, and gives false, when no convention reads the cell.
  bool add(const Values& values, std::int64_t line, std::string_view text) {
    const auto first = std::ranges::find_if_not(values, [](double value) { return std::isnan(value); });
    if (first == values.end()) return false;
    bool doubtful = false;
    for (std::size_t convention = 0; convention < N; ++convention) {
      ruledOut_[convention] = ruledOut_[convention] || std::isnan(values[convention]);
      doubtful = doubtful || (!std::isnan(values[convention]) && values[convention] != *first);
    }
    if (doubtful) doubts_.push_back({values_.size(), values, line, std::string(text)});
    values_.push_back(*first);
    return true;
  }

  void append(Readings&& later) {
    for (Doubt& doubt : later.doubts_) doubts_.emplace_back(std::move(doubt)).position += values_.size();
    appendLarge(values_, later.values_);
    std::ranges::transform(ruledOut_, later.ruledOut_, ruledOut_.begin(), std::logical_or());
  }

  bool lastIsCertain() const { return doubts_.empty() || doubts_.back().position + 1 < values_.size(); }

  void ruleOut(std::size_t convention) { ruledOut_[convention] = true; }
  const std::array<bool, N>& ruledOut() const { return ruledOut_; }
  // Where this column leaves a doubt, another one that was written the same way may settle it.
  void follow(const std::array<bool, N>& ruledOutThere) {
    std::array<bool, N> both{};
    std::ranges::transform(ruledOut_, ruledOutThere, both.begin(), std::logical_or());
    if (std::ranges::count(both, true) < static_cast<std::ptrdiff_t>(N)) ruledOut_ = both;
  }

  // Reads each doubtful cell by the conventions that suit every cell, or by all of them when none does.
  // Gives a cell on which those still differ, or null.
  const Doubt* settle() {
    if (std::ranges::count(ruledOut_, true) == N) ruledOut_ = {};
    for (const Doubt& doubt : doubts_) {
      bool read = false;
      for (std::size_t convention = 0; convention < N; ++convention) {
        if (ruledOut_[convention] || std::isnan(doubt.values[convention])) continue;
        if (read && values_[doubt.position] != doubt.values[convention]) return &doubt;
        values_[doubt.position] = doubt.values[convention];
        read = true;
      }
    }
    return nullptr;
  }

  std::vector<double>& values() { return values_; }

 private:
  std::vector<double> values_;
  std::vector<Doubt> doubts_;
  std::array<bool, N> ruledOut_{};
};

}  // namespace asnmf
