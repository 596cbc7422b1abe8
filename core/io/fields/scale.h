#pragma once

#include <span>
#include <vector>

namespace asnmf {

// The values that lie apart from the scale of the others, as -1 and 99 do among stars, in ascending order.
// Files write them for "not rated". Amounts have no scale, and -1 among them is a return.
std::vector<double> valuesApartFromScale(std::span<const double> values, bool areAmounts);

}  // namespace asnmf
