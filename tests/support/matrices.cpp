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

Split splitOf(Index items, const Ratings& train, const Ratings& test, Task task) {
  return {{task}, trainingOf(task, items, train), sparseOf(items, test), {}};
}

FittedPtr scoringAlike(Index users, const std::vector<float>& scores) {
  Factors fit{Matrix(users, 1), Matrix(static_cast<Index>(scores.size()), 1), {}};
  for (Index user = 0; user < users; ++user) fit.users(user, 0) = 1;
  for (Index item = 0; item < fit.items.rows(); ++item) fit.items(item, 0) = scores[item];
  return fittedOf(fit);
}

bool isPartOf(const SparseMatrix& part, const SparseMatrix& whole) {
  return part == part.filtered([&](Index user, std::int64_t entry) {
    return whole.row(user).contains(part.indices[entry]);
  });
}

std::vector<std::int64_t> timesOf(const Dataset& dataset, const SparseMatrix& part,
                                  std::optional<Index> user) {
  const SparseMatrix& pairs = dataset.pairs;
  std::vector<std::int64_t> times;
  for (Index row = user.value_or(0); row <= user.value_or(pairs.rows() - 1); ++row) {
    for (std::int64_t entry = pairs.offsets[row]; entry < pairs.offsets[row + 1]; ++entry) {
      if (part.row(row).contains(pairs.indices[entry])) times.push_back(dataset.times[entry]);
    }
  }
  std::ranges::sort(times);
  return times;
}

}  // namespace asnmf::test
