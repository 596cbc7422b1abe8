#pragma once

#include "core/study/document.h"

namespace asnmf {

// The cells of all datasets start in the order of this: every bar before any error bar, and in both the
// users' commands last, since one may hang.
std::pair<bool, bool> roundOf(const CellKey& key, const Study& study);

// Whether a split takes so much memory that few should be held at once.
bool isLargeToRun(const Dataset& dataset);

// Sorts a dataset's cells into the order in which they are started: by round and repeat, and then what is on
// screen first and the slow models last. Large data finish one split before the next.
void sortForRunning(std::vector<CellKey>& keys, const Study& study, const Dataset& dataset);

// One of several processes that share a study's cells.
struct StudyPart {
  int number = 1;  // From 1.
  int count = 1;

  // "2/4". Throws Error.
  static StudyPart parse(const QString& text);
};

// By dataset. The parts' cells are all of the study's, each once. Every part gets as nearly as possible the
// same number of each model's, so that they take about as long.
std::vector<std::vector<CellKey>> cellsOfPart(const Study& study, StudyPart part);

}  // namespace asnmf
