#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace asnmf {

inline constexpr double kMsPerDay = 86'400'000;

// Unix milliseconds when read day first, month first and year first; NaN where that reading is impossible.
// A date that leaves no doubt, such as 2024-01-31 or 31 Jan 2024, gives the same three times.
using DateReadings = std::array<double, 3>;

// Where these three are given `nanoseconds`, they set it to what the nearest whole millisecond leaves of the
// time.

// A date with an optional time of day, also as 20240131T093000. Without an offset it is taken as UTC.
DateReadings readDate(std::string_view field, std::int32_t* nanoseconds = nullptr);
// Milliseconds past midnight, from 23:00, 11:00 PM or a spreadsheet's fraction of a day; otherwise NaN.
double readClock(std::string_view field, std::int32_t* nanoseconds = nullptr);
// A number, as unixMilliseconds() takes it; otherwise NaN.
double readUnixTime(std::string_view field, std::int32_t* nanoseconds);

// Seconds up to the year 5138; larger numbers are milliseconds, microseconds or nanoseconds.
inline double unixMilliseconds(double number) {
  const double size = std::abs(number);
  return size < 1e11   ? number * 1e3
         : size < 1e14 ? number
         : size < 1e17 ? number / 1e3
         : size < 1e20 ? number / 1e6
                       : NAN;
}

// These two reread what was taken for a Unix time: as a spreadsheet's day, or as 20240131 with an optional
// hour and minute. They give NaN if it is none.
double asSerialDate(double milliseconds);
double asCompactDate(double milliseconds);

bool isDate(std::string_view field);
inline bool isClock(std::string_view field) {
  return field.find(':') != field.npos && !std::isnan(readClock(field));
}
// In 1973. Smaller numbers are more likely ids or counts.
inline constexpr double kLeastUnixTime = 1e8;
// A date, or a number large enough to be a Unix time.
bool looksLikeTime(std::string_view field);

// Whether a spreadsheet's count of days lies between 1970 and 2099.
inline bool isSerialDate(double days) {
  return days >= 25'569 && days < 73'051;
}

// A spreadsheet's count of days from 30 December 1899, as Unix milliseconds.
double fromSerialDate(double days);

}  // namespace asnmf
