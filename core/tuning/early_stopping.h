#pragma once

#include "core/tuning/tuning.h"

namespace asnmf {

struct Peak {
  Score score;
  int iterations = 0;
  std::vector<CurvePoint> curve = {};
};

// Trains a factor model on the validation split's training part, for at most the "iterations" of the
// resolved `options`, and scores it at rising numbers of them until the score no longer gains. It runs at
// least `leastShare` of them.
Peak trainToPeak(const Model& model, const Split& validation, FitOptions options, double leastShare,
                 const Measure& measure, const Progress& progress);

}  // namespace asnmf
