#include "core/data/row_rules.h"

#include <algorithm>

namespace asnmf {

float RowRules::valueOf(std::span<const Event> events) const {
  if (events.size() == 1 || merge == Merge::Latest) return events.back().value;
  if (merge == Merge::Max) return std::ranges::max(events, {}, &Event::value).value;
  double sum = 0;
  for (const Event& event : events) sum += event.value;
  return static_cast<float>(merge == Merge::Mean ? sum / static_cast<double>(events.size()) : sum);
}

bool RowRules::isInteraction(std::span<const Event> events) const {
  const float value = valueOf(events);
  // Rows that cancel out, as a purchase and its return do, are no rating of 0.
  return isInteraction(value) &&
         (minValue || value != 0 || std::ranges::min(events, {}, &Event::value).value == 0);
}

}  // namespace asnmf
