#pragma once

#include "core/study/study.h"

namespace asnmf {

// What people type to describe a study, in the window or on the command line. These throw Error.

// Separated by commas or spaces.
QStringList parseWords(const QString& list);
// "60, 70,80": ascending and without repeats. `what` is for the message.
std::vector<int> parseWholeNumbers(const QString& text, const QString& what);

int parseWhole(const QString& text, const QString& what);
double parseReal(const QString& text, const QString& what);

// "wmf.iterations=10"
void applySetting(Study& study, const QString& assignment);

// "No graph=as-nmf". The variant starts from the settings that its model has in the study.
void addVariant(Study& study, const QString& assignment);
// NAME=COMMAND, to be run in the working folder. The user has typed it, and so allows it.
void addCommand(Study& study, const QString& assignment);

// "0.01, 0.1,1" for one setting of a model: numbers ascending, and without repeats.
Sweep parseSweep(const Study& study, const QString& model, const QString& setting, const QString& values);
// "wmf.lambda=0.01,0.1,1", or "rank=16,32" for every model that has one.
void applySweep(Study& study, const QString& assignment);

// "recall@10,sampled:hr@10". A metric without a K stands for each of the study's.
std::vector<Measure> parseMeasures(const Study& study, const QString& text);

// "sampled:hr@10", or "rmse". Without a protocol, ranking metrics are of the full one.
Measure parseMeasure(const QString& text);
// "0.01,0.5". `what` is for the message.
Range parseRange(const QString& text, const QString& what);
// "wmf.lambda=0.01,0.5" or "rank=16,256"
void applyRange(Study& study, const QString& assignment);

}  // namespace asnmf
