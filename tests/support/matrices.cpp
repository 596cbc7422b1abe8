#include "tests/support/matrices.h"

namespace asnmf::test {

SparseMatrix sparseOf(Index columns, const Ratings& rows) {
  SparseMatrix matrix;
  matrix.columns = columns;
  for (const auto& row : rows) {
    for (const auto& [column, value] : row) matrix.append(column, value);
    matrix.endRow();
  }
  return matrix;
}

FittedPtr fittedOf(Factors factors) {
  return factorModelNamed("wmf").fitted(std::move(factors));
}

TrainingData trainingOf(Task task, Index items, const Ratings& rows) {
  Dataset ids;
  ids.users = IdTable::numbered(static_cast<Index>(rows.size()));
  ids.items = IdTable::numbered(items);
  return TrainingData::from(ids, task, sparseOf(items, rows));
}

}  // namespace asnmf::test
