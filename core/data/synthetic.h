#pragma once

#include "core/data/dataset.h"

namespace asnmf {

// Users who each favour one or two taste groups, and items that each belong to one, with a long tail of
// popularity and activity. The defaults are the built-in sample.
struct SyntheticSpec {
  Index users = 900;
  Index items = 600;
  int groups = 12;
  double meanInteractions = 45;  // Per user.
  double noise = 0.15;           // The share of choices that ignore taste.
  bool structureless = false;    // Every user picks uniformly: there is nothing to learn.
  std::uint64_t seed = 0;
};

// Has ratings from 1 to 5, times and titles.
DatasetPtr makeSynthetic(const SyntheticSpec& spec = {});

}  // namespace asnmf
