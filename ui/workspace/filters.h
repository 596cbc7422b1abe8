#pragma once

#include "core/io/sources/data_source.h"

namespace asnmf {

// The rating threshold and the k-core filter: the import options that a study's datasets usually share.
struct Filters {
  std::optional<double> minValue = {};
  int perUser = 0;
  int perItem = 0;

  static Filters of(const DataSource& source) {
    return {source.import.minValue, source.import.minUserInteractions, source.import.minItemInteractions};
  }

  DataSource appliedTo(DataSource source) const {
    source.import.minValue = minValue;
    source.import.minUserInteractions = perUser;
    source.import.minItemInteractions = perItem;
    return source;
  }

  bool operator==(const Filters&) const = default;
};

inline bool takesThreshold(const Dataset& dataset) {
  return dataset.hasValues && !dataset.synthetic;
}

}  // namespace asnmf
