#pragma once

#include <array>
#include <string_view>

namespace asnmf {

// Unix milliseconds when read day first, month first and year first; NaN where that reading is impossible.
// A date that leaves no doubt, such as 2024-01-31 or 31 Jan 2024, gives the same three times.
using DateReadings = std::array<double, 3>;

// A date with an optional time of day. Without an offset it is taken as UTC.
DateReadings readDate(std::string_view field);

bool isDate(std::string_view field);
// A date, or a number large enough to be a Unix time.
bool looksLikeTime(std::string_view field);

// A spreadsheet's count of days from 30 December 1899, as Unix milliseconds.
double fromSerialDate(double days);

}  // namespace asnmf
