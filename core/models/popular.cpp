#include "core/kernels/dense.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

class Popular : public FactorModel {
 public:
  Popular()
      : FactorModel(
            {.name = "popular",
             .label = "Popular",
             .description = "The same scores for everyone: each item's training count, or its mean rating.",
             .colour = "#999999",
             .usesRank = false},
            {}) {}

  double bytesNeeded(Index users, Index items, std::int64_t /*pairs*/,
                     const FitOptions& /*options*/) const override {
    return factorBytes(users, items, 1);
  }

 private:
  Factors fitResolved(const TrainingData& data, const FitOptions& /*options*/,
                      const Progress& progress) const override {
    progress.report("Training " + identity().label);
    return {rowsOf(IdKind::User, data.task, data.byUser), rowsOf(IdKind::Item, data.task, data.byItem)};
  }

  Matrix foldIn(const TrainingData& data, const Factors& /*fit*/, IdKind newcomers, const SparseMatrix& known,
                const Progress& /*progress*/) const override {
    return rowsOf(newcomers, data.task, known);
  }

  // A user is 1, and an item is its score.
  static Matrix rowsOf(IdKind kind, Task task, const SparseMatrix& known) {
    Matrix rows(known.rows(), 1);
    for (Index row = 0; row < known.rows(); ++row) {
      const SparseRow pairs = known.row(row);
      rows(row, 0) = static_cast<float>(kind == IdKind::User    ? 1
                                        : task == Task::Ranking ? pairs.size()
                                                                : average(pairs.values));
    }
    return rows;
  }
};

}  // namespace

const Model& popularModel() {
  static const Popular model;
  return model;
}

}  // namespace asnmf
