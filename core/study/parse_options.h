#pragma once

#include "core/study/study.h"

namespace asnmf {

// What people type to describe a study, in the window or on the command line. These throw Error.

// "60, 70,80": ascending and without repeats. `what` is for the message.
std::vector<int> parseWholeNumbers(const QString& text, const QString& what);

// "wmf.iterations=10"
void applySetting(Study& study, const QString& assignment);

// "sampled:hr@10", or "rmse". Without a protocol, ranking metrics are of the full one.
Measure parseMeasure(const QString& text);
// "0.01,0.5". `what` is for the message.
Range parseRange(const QString& text, const QString& what);
// "wmf.lambda=0.01,0.5" or "rank=16,256"
void applyRange(Study& study, const QString& assignment);

// "Name=scores-{rate}-{seed}.csv": an entry for each file that findScoreFiles() finds.
void addOutsideModel(Study& study, const QString& assignment, bool topLists);

}  // namespace asnmf
