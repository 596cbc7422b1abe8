#pragma once

#include <functional>
#include <limits>

#include "core/kernels/part_updates.h"
#include "core/parts/parts_fit.h"

namespace asnmf {

// X / unit ≈ parts · weightsᵀ, in any order and scale.
struct PartFactors {
  Matrix parts;
  Matrix weights;
  double loss = 0;
};

struct DescentOptions {
  Loss loss = Loss::Squared;
  double tolerance = 0;  // It stops when five iterations gain less than this share of the loss.
  int mostIterations = 0;
  bool movesParts = true;
  bool startsWithParts = false;              // For a start whose weights are better than its parts.
  std::function<void(double)> observe = {};  // Gets the error of each iterate that is kept.
};

// One row, of at least kLeastEntry.
Matrix columnSums(const Matrix& factor);

// Those that are above 0 or empty.
double listedCells(const DataMatrix& data);

double totalOf(const DataMatrix& data, Index sample);

// The power of two nearest to the mean of the values. Dividing by it keeps any data within float32.
double unitOfValues(const SparseMatrix& values);

// Calls visit(feature, value · scale or kEmptyCell) for a sample's cells that are not 0, in their order.
template <class Visit>
void forEachCell(const DataMatrix& data, Index sample, double scale, const Visit& visit) {
  const SparseRow row = data.values.row(sample);
  const std::span<const Index> empty = data.missing.row(sample).indices;
  auto next = empty.begin();
  for (Index entry = 0; entry < row.size(); ++entry) {
    for (; next != empty.end() && *next < row.indices[entry]; ++next) visit(*next, kEmptyCell);
    visit(row.indices[entry], static_cast<float>(row.values[entry] * scale));
  }
  for (; next != empty.end(); ++next) visit(*next, kEmptyCell);
}

// What a search may change about the data, since the same parts or weights still fit.
struct Simplification {
  double largestTotal = std::numeric_limits<double>::infinity();  // A sample beyond it is scaled down to it.
  Index binWidth = 1;  // So many features in a row are summed. Only for dense data without empty cells.
};

// A matrix in the form that the kernels read, and the descent on it. Safe to use from any thread.
class Factoriser {
 public:
  Factoriser(const DataMatrix& data, Simplification simplification, const Progress& progress = {});
  static bool isDense(const DataMatrix& data);
  // What one needs with a descent under way.
  static double bytesFor(const DataMatrix& data, int rank);

  double unit() const { return unit_; }
  double knownShare() const { return knownShare_; }
  Index features() const { return static_cast<Index>(featureTotals_.size()); }
  Index samples() const { return static_cast<Index>(sampleTotals_.size()); }
  // The multiplications of one pass over the cells.
  double workAt(int rank) const { return rank * visitedCells_; }
  std::vector<float> cellsOf(Index sample) const;
  // PartsFit::error, from a loss of X / unit.
  double errorOf(double sum, Loss loss) const;

  // Scales each row so that it rebuilds its total. One without values then starts and stays at 0.
  PartFactors matchedToTotals(PartFactors factors, bool movesParts = true) const;
  // Sets to 0 what is only a floor, and the rows without values, of which empty cells would leave anything.
  void clearIdleEntries(PartFactors& factors) const;
  // Alternates between the factors with momentum. An iterate is kept only if it lowers the loss. After two
  // that do not, it goes on from the last kept one without momentum, which cannot raise the loss.
  PartFactors descend(PartFactors trial, const DescentOptions& options, const Progress& progress = {}) const;
  // By sample, in the data's own unit.
  std::vector<double> lossesOf(const PartFactors& factors, Loss loss, const Progress& progress = {}) const;

 private:
  void fillPanels(const DataMatrix& data, const std::vector<double>& scales, Index binWidth,
                  const Progress& progress);
  void update(const CellRows& cells, const Matrix& fixed, Loss loss, bool rebuilds, Matrix& moving,
              float momentum, Matrix& lastUpdate, double* losses, const Progress& progress) const;

  double unit_;
  double knownShare_;
  double visitedCells_;
  double total_ = 0;
  double squares_ = 0;
  std::vector<double> sampleTotals_;
  std::vector<double> featureTotals_;
  CellRows bySample_;
  CellRows byFeature_;
};

}  // namespace asnmf
