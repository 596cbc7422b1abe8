#pragma once

#include <QStringList>

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

namespace asnmf {

inline constexpr std::int64_t kNoTime = std::numeric_limits<std::int64_t>::min();

// Whether one moment holds so many of a file's rows, as a day does where there are only dates, that cutting
// it would turn a test of what comes next into one of completing baskets.
constexpr bool isCrowdedMoment(std::int64_t rowsOfMoment, std::int64_t rows) {
  return rowsOfMoment > 1 && 1000 * rowsOfMoment > rows;
}

// One row of a pair. A pair's events are kept in ascending order.
struct Event {
  std::int64_t time = kNoTime;   // Unix milliseconds.
  std::int32_t nanoseconds = 0;  // To add to it.
  float value = 1;

  auto operator<=>(const Event&) const = default;
};

enum class Merge { Mean, Sum, Max, Latest };

// How rows become pairs. The import applies it to all the rows, and a split by time to each side.
struct RowRules {
  Merge merge = Merge::Mean;
  QStringList keep = {};  // The row filters, which the import has applied.
  std::optional<double> minValue = {};
  int minPerUser = 0;  // Interactions.
  int minPerItem = 0;
  bool zeroIsNoInteraction = false;  // Rather than the lowest rating.

  bool hasMinimums() const { return minPerUser > 0 || minPerItem > 0; }
  // Of equally late values the largest is the latest. A sum may overflow.
  float valueOf(std::span<const Event> events) const;
  bool isInteraction(std::span<const Event> events) const;
  bool isInteraction(float value) const {
    if (minValue) return value >= static_cast<float>(*minValue);
    return value > 0 || (value == 0 && !zeroIsNoInteraction);
  }
};

}  // namespace asnmf
