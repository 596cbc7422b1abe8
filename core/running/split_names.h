#pragma once

#include <optional>

#include "core/data/split.h"

namespace asnmf {

// What a file's name says of the split that it belongs to, as in scores-rate80-seed0-time-min4.csv.
struct SplitName {
  std::optional<int> rate = {};
  std::optional<int> seed = {};
  QString tag = {};  // The kind of split, "seen" and the filters; empty for a plain random or given split.

  static SplitName of(const SplitSpec& spec, const RowRules& rules);
  static SplitName inFile(const QString& path);

  // "rate80-seed0-time-min4"
  QString stem() const;
  // "--split time --min-value 4 --rates 80 --seed 0"
  QString options() const;
};

// Says that the scores in `path` are for the split `theirs`, and how to go on.
QString otherSplitMessage(const QString& path, const SplitName& theirs, const SplitName& ours);

}  // namespace asnmf
