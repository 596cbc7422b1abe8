#include <numeric>

#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

constexpr double kLargestOffsetRidge = 1e6;

// Ratings as the mean plus a user's and an item's offset, by alternating ridge regressions.
class Offsets {
 public:
  struct Side {
    const SparseMatrix& rows;
    double ridge;
    std::vector<double> offsets = std::vector<double>(rows.rows());
    double freedom = 0;  // The effective number of offsets.
  };

  double mean;
  Side users;
  Side items;

  Offsets(const TrainingData& data, double userRidge, double itemRidge)
      : mean(average(data.byUser.values)), users{data.byUser, userRidge}, items{data.byItem, itemRidge} {}

  void iterate() {
    solve(items, users);
    solve(users, items);
  }

  // A ridge is the variance of the noise over that of the offsets. These are MacKay's updates towards the
  // variances under which the data are likeliest.
  void estimateRidges() {
    double errors = 0;
    for (Index user = 0; user < users.rows.rows(); ++user) {
      const SparseRow row = users.rows.row(user);
      for (Index j = 0; j < row.size(); ++j)
        errors += std::pow(row.values[j] - mean - users.offsets[user] - items.offsets[row.indices[j]], 2);
    }
    const double noise =
        errors / std::max(1.0, static_cast<double>(users.rows.entries()) - users.freedom - items.freedom);
    for (Side* side : {&users, &items}) {
      const double squares =
          std::inner_product(side->offsets.begin(), side->offsets.end(), side->offsets.begin(), 0.0);
      side->ridge = squares > 0 ? std::clamp(noise * side->freedom / squares, 0.1, kLargestOffsetRidge)
                                : kLargestOffsetRidge;
    }
  }

 private:
  void solve(Side& side, const Side& other) const {
    side.freedom = 0;
    for (Index index = 0; index < side.rows.rows(); ++index) {
      const SparseRow row = side.rows.row(index);
      if (row.empty()) continue;
      double residual = 0;
      for (Index j = 0; j < row.size(); ++j) residual += row.values[j] - mean - other.offsets[row.indices[j]];
      side.offsets[index] = residual / (row.size() + side.ridge);
      side.freedom += row.size() / (row.size() + side.ridge);
    }
  }
};

SettingSpec ridgeSetting(const QString& name, const QString& label) {
  return realSetting(name, label,
                     "An offset is shrunk as if it had this many more ratings without any. The default is "
                     "the variance of the noise over that of the offsets.",
                     0, kLargestOffsetRidge);
}

// A user is (1, offset), and an item is (mean + offset, 1).
class Biases : public FactorModel {
 public:
  Biases()
      : FactorModel({.name = "biases",
                     .label = "Biases",
                     .gist = "Starts from the average rating, and adjusts it for how generous the user is "
                             "and how well liked the item is.",
                     .description = "The mean rating plus a user's and an item's offset, each shrunk by a "
                                    "ridge that is estimated from the training data.",
                     .colour = "#DDCC77",
                     .tasks = {Task::Ratings},
                     .usesRank = false,
                     .relatesItems = false},
                    {ridgeSetting("user-ridge", "User ridge"), ridgeSetting("item-ridge", "Item ridge")},
                    {{"item-ridge"}, {"user-ridge"}}) {}

  Settings defaults(const TrainingData& data, int /*rank*/, const Settings& chosen) const override {
    Offsets offsets(data, 5, 5);
    const bool isGiven = chosen.contains("user-ridge") && chosen.contains("item-ridge");
    for (int round = 0; round < kRounds && !isGiven; ++round) {
      offsets.iterate();
      offsets.estimateRidges();
    }
    return {{"user-ridge", offsets.users.ridge}, {"item-ridge", offsets.items.ridge}};
  }

  double bytesNeeded(Index users, Index items, std::int64_t /*pairs*/,
                     const FitOptions& /*options*/) const override {
    return 2 * factorBytes(users, items, 2);
  }

  Factors fitResolved(const TrainingData& data, const FitOptions& options,
                      const Progress& progress) const override {
    Factors fit{Matrix(data.users(), 2), Matrix(data.items(), 2)};
    Offsets offsets(data, numberIn(options.settings, "user-ridge"), numberIn(options.settings, "item-ridge"));
    for (int round = 0; round < kRounds; ++round) {
      progress.report("Training " + identity().label, round, kRounds);
      offsets.iterate();
    }
    for (Index user = 0; user < data.users(); ++user) setRow(fit.users, user, 1, offsets.users.offsets[user]);
    for (Index item = 0; item < data.items(); ++item)
      setRow(fit.items, item, offsets.mean + offsets.items.offsets[item], 1);
    setRow(fit.meanUser = Matrix(1, 2), 0, 1, 0);
    setRow(fit.meanItem = Matrix(1, 2), 0, offsets.mean, 1);
    requireFinite(*this, fit, progress);
    return fit;
  }

  Matrix foldIn(const TrainingData& /*data*/, const Factors& fit, IdKind newcomers, const SparseMatrix& known,
                const Progress& progress) const override {
    const bool areUsers = newcomers == IdKind::User;
    const Matrix& mean = areUsers ? fit.meanUser : fit.meanItem;
    const double ridge = numberIn(fit.settings, areUsers ? "user-ridge" : "item-ridge");
    Matrix rows(known.rows(), 2);
    forEachIndex(known.rows(), 64, progress, [&](Index row) {
      setRow(rows, row, mean(0, 0), mean(0, 1));
      const SparseRow rated = known.row(row);
      if (rated.empty()) return;
      std::vector<float> expected(rated.size());
      scoreItems(mean, 0, areUsers ? fit.items : fit.users, rated.indices, expected);
      double residual = 0;
      for (Index j = 0; j < rated.size(); ++j) residual += rated.values[j] - expected[j];
      rows(row, areUsers ? 1 : 0) += static_cast<float>(residual / (rated.size() + ridge));
    });
    return rows;
  }

 private:
  static constexpr int kRounds = 20;

  static void setRow(Matrix& factors, Index row, double first, double second) {
    factors(row, 0) = static_cast<float>(first);
    factors(row, 1) = static_cast<float>(second);
  }
};

}  // namespace

const Model& biasesModel() {
  static const Biases model;
  return model;
}

}  // namespace asnmf
