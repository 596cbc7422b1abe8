#include "core/models/refit.h"

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/models/row_solvers.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

constexpr int kFolds = 4;
// The first fit's w times this is the weight of a missing pair in each fold's row.
constexpr double kWeightFactor = 3;
// The share of its first row that an item's ridge pulls towards.
constexpr float kTargetShare = 0.5F;

}  // namespace

Matrix refitItems(const TrainingData& data, const Matrix& users, const Matrix& items,
                  const FactorisationSettings& settings, std::uint64_t key, const Progress& progress) {
  const auto foldOf = [&](Index user, Index item) {
    return static_cast<int>(keyOf(key, data.userKeys[user], data.itemKeys[item]) % kFolds);
  };

  // Row user · kFolds + fold is the user without that fold. Scaling makes up for the missing pairs.
  SparseMatrix histories;
  histories.columns = data.items();
  Matrix folded(data.users() * kFolds, users.columns());
  for (Index user = 0; user < data.users(); ++user) {
    progress.check();
    for (int fold = 0; fold < kFolds; ++fold) {
      for (const Index item : data.byUser.row(user).indices) {
        if (foldOf(user, item) != fold) histories.append(item, kFolds / (kFolds - 1.0F));
      }
      histories.endRow();
      const Index row = user * kFolds + fold;
      if (!histories.row(row).empty()) std::copy_n(users.row(user), users.columns(), folded.row(row));
    }
  }
  const std::vector<Index> trainedItems = occupiedRows(data.byItem);
  solveRows({histories, items, static_cast<Index>(trainedItems.size()), settings.objective, folded},
            trainedItems, settings.isNonNegative(), progress);

  // A left-out pair has the target 1 and stands for all the folds. A pair that the row was built from has no
  // weight.
  Objective objective = settings.objective;
  objective.weight *= kWeightFactor;

  SparseMatrix audiences;
  audiences.columns = folded.rows();
  for (Index item = 0; item < data.items(); ++item) {
    progress.check();
    for (const Index user : data.byItem.row(item).indices) {
      const int leftOut = foldOf(user, item);
      for (int fold = 0; fold < kFolds; ++fold)
        audiences.append(user * kFolds + fold, fold == leftOut ? kFolds : 0);
    }
    audiences.endRow();
  }
  std::vector<float> extraWeights = audiences.values;
  for (float& weight : extraWeights) weight -= static_cast<float>(objective.weight);

  const Matrix targets = columnsOf(items, 0, items.columns(), kTargetShare);
  Matrix refitted = targets;
  solveRows({audiences, folded, kFolds * data.byUser.nonEmptyRows(), objective, refitted, &targets,
             extraWeights.data()},
            occupiedRows(histories), settings.isNonNegative(), progress);
  return refitted;
}

double refitBytes(Index users, Index items, std::int64_t pairs, int rank) {
  // The folds' rows and the items' targets, each with a rotated copy; then the entries both ways, while they
  // grow.
  return 2 * (kFolds * factorBytes(users, 0, rank) + 2 * factorBytes(0, items, rank)) +
         32.0 * kFolds * static_cast<double>(pairs);
}

}  // namespace asnmf
