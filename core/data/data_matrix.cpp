#include "core/data/data_matrix.h"

#include <xxhash.h>

#include <cmath>
#include <limits>

#include "core/base/random.h"

namespace asnmf {

void DataMatrix::appendSample(std::span<const float> cells) {
  values.columns = missing.columns = static_cast<Index>(cells.size());
  for (Index feature = 0; feature < values.columns; ++feature) {
    if (cells[feature] > 0) values.append(feature, cells[feature]);
    if (std::isnan(cells[feature])) missing.append(feature, 1);
  }
  values.endRow();
  missing.endRow();
}

std::vector<float> DataMatrix::cellsOf(Index sample) const {
  std::vector<float> cells(featureCount());
  const SparseRow row = values.row(sample);
  for (Index entry = 0; entry < row.size(); ++entry) cells[row.indices[entry]] = row.values[entry];
  for (const Index feature : missing.row(sample).indices)
    cells[feature] = std::numeric_limits<float>::quiet_NaN();
  return cells;
}

DataMatrix DataMatrix::samplesAt(std::span<const Index> listed) const {
  const auto rowsOf = [listed](const SparseMatrix& all) {
    SparseMatrix rows = SparseMatrix::withoutEntries(0, all.columns);
    rows.indices.reserve(all.indices.size());
    rows.values.reserve(all.values.size());
    for (const Index sample : listed) {
      const SparseRow row = all.row(sample);
      rows.indices.insert(rows.indices.end(), row.indices.begin(), row.indices.end());
      rows.values.insert(rows.values.end(), row.values.begin(), row.values.end());
      rows.endRow();
    }
    return rows;
  };
  DataMatrix some;
  some.values = rowsOf(values);
  some.missing = rowsOf(missing);
  for (const Index sample : listed) some.labels << labels.value(sample);
  return some;
}

DataMatrixPtr share(DataMatrix matrix) {
  if (matrix.missing.entries() == 0)
    matrix.missing = SparseMatrix::withoutEntries(matrix.sampleCount(), matrix.featureCount());
  std::uint64_t hash = keyOf(matrix.featureCount(), matrix.shape.width(), matrix.shape.height());
  const auto add = [&hash](const auto& array) {
    hash = XXH3_64bits_withSeed(array.data(), array.size() * sizeof(array[0]), hash);
  };
  for (const SparseMatrix* cells : {&matrix.values, &matrix.missing}) {
    add(cells->offsets);
    add(cells->indices);
    add(cells->values);
  }
  for (const QStringList* names : {&matrix.features, &matrix.samples, &matrix.labels})
    add(names->join(QChar(0)).toUtf8());
  matrix.contentHash = hash;
  return std::make_shared<const DataMatrix>(std::move(matrix));
}

}  // namespace asnmf
