#pragma once

#include "core/study/parts_study.h"

namespace asnmf {

// Computes what the store lacks, and returns the store with it: the fit as soon as its rank is known, then
// the label scores, then a survey that chose nothing. `deliver` gets the store after each step, on the
// calling thread. The matrix has its cells. Throws Error or Stopped.
ResultStore runParts(const Study& study, DatasetResults results, const Progress& progress = {},
                     const std::function<void(const ResultStore&)>& deliver = {});

struct Prediction {
  DataMatrixPtr samples;  // With the features of the study's matrix. They may have labels of their own.
  FoldedSamples folded;
  // By new sample: the nearest of the study's that has a label, and that label. Or else −1, and empty.
  std::vector<Index> nearest;
  QStringList labels;
};

// `samples` come from loadNewSamples(). It needs no cells of `matrix`.
Prediction predictSamples(const DataMatrix& matrix, const PartsFit& fit, DataMatrixPtr samples,
                          const Progress& progress = {});

}  // namespace asnmf
