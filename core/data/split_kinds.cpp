#include "core/data/split_kinds.h"

namespace asnmf {

// Add new ones at the end: a split's position is part of the keys that saved studies hold.
#define ASNMF_SPLITS \
  randomSplit, leaveLastSplit, timeSplit, givenSplit, userRandomSplit, userTimeSplit, newUsersSplit
using DefineSplit = SplitInfo();
DefineSplit ASNMF_SPLITS;

const std::vector<SplitInfo>& allSplits() {
  static const std::vector<SplitInfo> splits = [] {
    std::vector<SplitInfo> all;
    for (DefineSplit* define : {ASNMF_SPLITS}) {
      all.push_back(define());
      all.back().value = static_cast<SplitKind>(all.size() - 1);
    }
    return all;
  }();
  return splits;
}

}  // namespace asnmf
