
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

  Factors fit(const TrainingData& data, const FitOptions& options, const Progress& progress) const override {
    progress.report("Training " + identity().label);
    Factors fit{Matrix(data.users(), 1), Matrix(data.items(), 1),
                resolve(data, options.rank, options.settings)};
    for (Index user = 0; user < data.users(); ++user) fit.users(user, 0) = 1;
    for (Index item = 0; item < data.items(); ++item) {
      fit.items(item, 0) = scoreOf(data.task, data.byItem.row(item));
    }
    return fit;
  }

  Matrix foldInUser(const TrainingData& /*data*/, const Factors& /*fit*/,
                    SparseRow /*known*/) const override {
    return single(1);
  }

  Matrix foldInItem(const TrainingData& data, const Factors& /*fit*/, SparseRow known) const override {
    return single(scoreOf(data.task, known));
  }

 private:
  static float scoreOf(Task task, SparseRow item) {
    return static_cast<float>(task == Task::Ranking ? item.size() : average(item.values));
  }

  static Matrix single(float value) {
    Matrix row(1, 1);
    row(0, 0) = value;
    return row;
  }
};

}  // namespace

const Model& popularModel() {
  static const Popular model;
  return model;
}

}  // namespace asnmf
