#pragma once

#include "core/running/split_names.h"
#include "core/study/document.h"

namespace asnmf {

// The paths and splits of the files that `pattern` stands for: one file, a name with {rate}, {seed} or *, or
// a folder, in which those count whose names give a split and are no exported splits. What a name leaves open
// is taken from a study that has only one such value. Its tag is never left open.
//
// Scores from one split would be tested on their own training data in another. So this throws Error when a
// split stays open, two files claim one, or no file is for a split of the study.
std::vector<OutsideScores> findScoreFiles(const Study& study, int dataset, const QString& pattern);

// One model's files for every dataset that `pattern` has any for: through {dataset}, or through a folder that
// holds one named after each dataset, as exported splits do. Any other pattern is for `dataset`, and is
// refused without one. The files and their refits' are hashed, and protected as inputs. An empty `name` is
// taken from the pattern. Throws Error.
std::vector<OutsideScores> findOutsideModel(const Document& document, const QString& name,
                                            const QString& pattern, bool topLists,
                                            std::optional<int> dataset);

}  // namespace asnmf
