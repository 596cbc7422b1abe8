#pragma once

#include <QJsonObject>

#include "core/study/study.h"

namespace asnmf {

// All that was measured about one dataset's stability and rank.
struct StabilityResults {
  bool operator==(const StabilityResults&) const = default;
};

// As stored in a study. stabilityFromJson throws Error.
inline QJsonObject toJson(const StabilityResults&) {
  return {};
}
inline StabilityResults stabilityFromJson(const QJsonObject&) {
  return {};
}

}  // namespace asnmf
