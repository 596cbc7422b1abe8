#pragma once

#include "core/parts/parts_fit.h"

namespace asnmf {

// For each row of `asked`, the nearest of the listed rows of `known`, or −1. Ties go to the lowest. When the
// two are one matrix, a row is not its own neighbour.
std::vector<Index> nearestRows(const Matrix& known, std::span<const Index> listed, const Matrix& asked,
                               const Progress& progress = {});

// A point for each row v of `weights`, such that the distance of two is a fixed multiple of ‖U(v − v′)‖.
Matrix reconstructionPoints(const PartsFit& fit, Matrix weights, const Progress& progress = {});

// Each test sample's nearest training sample. An empty cell counts as its feature's training mean.
struct Baselines {
  std::vector<Index> byPca;  // In the leading principal components of the training samples.
  std::vector<Index> byFeatures;
};

Baselines nearestByBaselines(const DataMatrix& training, const DataMatrix& test, int components,
                             const Progress& progress = {});

}  // namespace asnmf
