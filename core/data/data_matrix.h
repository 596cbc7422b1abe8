#pragma once

#include <QSize>
#include <QStringList>

#include <memory>

#include "core/data/sparse_matrix.h"

namespace asnmf {

// The features × samples matrix of the task Parts. Every value is finite and not negative. Immutable once
// shared.
struct DataMatrix {
  QString name;
  bool synthetic = false;
  QStringList features;
  QStringList samples;
  QStringList labels;  // Empty, or one for each sample. A sample without a label has an empty one.
  QSize shape;         // Valid where a sample is an image, whose pixels are the features, row by row.

  // Both have a row for each sample and a column for each feature. A cell that is in neither is 0.
  SparseMatrix values;   // The cells above 0.
  SparseMatrix missing;  // The empty cells, each as a 1. It may be left without rows until share().

  std::uint64_t contentHash = 0;  // Of the cells, names, labels and shape. Set by share().

  Index featureCount() const { return values.columns; }
  Index sampleCount() const { return values.rows(); }
  // Of the cells, those that are not empty.
  double knownShare() const {
    return 1 - static_cast<double>(missing.entries()) / featureCount() / sampleCount();
  }

  // Adds a row to `values` and `missing`. In these two, NaN stands for an empty cell.
  void appendSample(std::span<const float> cells);
  std::vector<float> cellsOf(Index sample) const;
  // The cells and labels of these samples, without any names.
  DataMatrix samplesAt(std::span<const Index> listed) const;
};

using DataMatrixPtr = std::shared_ptr<const DataMatrix>;

DataMatrixPtr share(DataMatrix matrix);

}  // namespace asnmf
