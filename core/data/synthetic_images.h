#pragma once

#include "core/data/data_matrix.h"

namespace asnmf {

// Labelled drawings of nine animals' faces. Each is the sum of a head, eyes, a mouth and an ornament, of
// which there are three kinds each: 12 planted parts.
DataMatrixPtr syntheticImages();

}  // namespace asnmf
