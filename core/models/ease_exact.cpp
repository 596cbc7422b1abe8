#include "core/kernels/decompositions.h"
#include "core/kernels/dense.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/parallel.h"
#include "core/kernels/score_kernels.h"
#include "core/models/ease_weights.h"

namespace asnmf {
namespace {

using simd::kPanelItems;

// B without forming it. With K = XXᵀ + λI and x_j an item's column, Woodbury's identity gives
// λP = I − XᵀK⁻¹X, so that B_ij = x_iᵀK⁻¹x_j / λP_jj off the diagonal.
class WeightsThroughUsers : public ItemWeights {
 public:
  WeightsThroughUsers(const TrainingData& data, double lambda, const Progress& progress)
      : lambda_(static_cast<float>(lambda)), audiences_(data.byItem), scales_(data.items()) {
    const std::vector<Index> users = occupiedRows(data.byUser);
    positions_ = positionsAmong(users, data.users());
    inverse_ = inverseGram(data.byUser, users, lambda, progress);
    for (Index& user : audiences_.indices) user = positions_[user];
    forEachIndex(scales_.size(), 64, progress, [&](Index item) {
      double explained = 0;
      for (const Index user : audiences_.row(item).indices) explained += sumOver(item, inverse_.row(user));
      scales_[item] = static_cast<float>(1 / (1 - explained));
    });
  }

  std::size_t bytes() const override { return inverse_.bytes() + audiences_.bytes(); }
  int historiesACall() const override { return kPanelItems; }

  void addScores(std::span<const History> histories, Matrix& scores) const override {
    // Column j is K⁻¹X times history j. For a trained user a that is e_a − λK⁻¹e_a, with no product.
    const auto isNew = [&](const History& history) {
      return !history.trainedUser || positions_[*history.trainedUser] < 0;
    };
    // Each column of a panel costs as much as one alone, but the panel reads K⁻¹ only once.
    const bool solvesTogether = std::ranges::count_if(histories, isNew) > kPanelItems / 8;
    Matrix userWeights = solvesTogether ? solveForAll(histories) : Matrix(inverse_.rows(), kPanelItems);
    for (int j = 0; j < std::ssize(histories); ++j) {
      if (!isNew(histories[j])) {
        const Index position = positions_[*histories[j].trainedUser];
        for (Index user = 0; user < inverse_.rows(); ++user)
          userWeights(user, j) = -lambda_ * inverse_(position, user);
        userWeights(position, j) += 1;
        continue;
      }
      if (solvesTogether) continue;
      const Matrix solved = solveFor(histories[j].items.indices);
      for (Index user = 0; user < inverse_.rows(); ++user) userWeights(user, j) = solved(0, user);
    }

    // A cache line of items at a time, since the sums come by item and the scores go by history.
    Matrix sums(Matrix::kRowMultiple, kPanelItems);
    for (Index first = 0; first < audiences_.rows(); first += sums.rows()) {
      const Index count = std::min(sums.rows(), audiences_.rows() - first);
      std::fill(sums.row(0), sums.row(count), 0.0F);
      for (Index k = 0; k < count; ++k) simd::addProduct(audiences_.row(first + k), userWeights, sums.row(k));
      for (int j = 0; j < std::ssize(histories); ++j) {
        for (Index k = 0; k < count; ++k) scores(j, first + k) += sums(k, j) * scales_[first + k];
      }
    }
    // The formula gave the diagonal 1 / λP_jj − 1.
    for (int j = 0; j < std::ssize(histories); ++j) {
      for (const Index item : histories[j].items.indices) scores(j, item) -= scales_[item] - 1;
    }
  }

  std::vector<float> weightsTowards(Index item, std::span<const Index> history) const override {
    const Matrix solved = solveFor({&item, 1});
    std::vector<float> weights;
    for (const Index from : history)
      weights.push_back(from == item ? 0 : static_cast<float>(sumOver(from, solved.row(0))) * scales_[item]);
    return weights;
  }

 private:
  double sumOver(Index item, const float* byUser) const {
    double sum = 0;
    for (const Index user : audiences_.row(item).indices) sum += byUser[user];
    return sum;
  }

  // The sum of these items' columns of X.
  std::vector<float> overlapsWith(std::span<const Index> items) const {
    std::vector<float> overlaps(inverse_.rows());
    for (const Index item : items) {
      for (const Index user : audiences_.row(item).indices) overlaps[user] += 1;
    }
    return overlaps;
  }

  // K⁻¹ times that, as one row.
  Matrix solveFor(std::span<const Index> items) const {
    SparseMatrix overlaps;
    for (Index user = 0; const float overlap : overlapsWith(items)) {
      if (overlap > 0) overlaps.append(user, overlap);
      ++user;
    }
    overlaps.endRow();
    return product(overlaps, inverse_);
  }

  // The same in the same bits, with a column for each history.
  Matrix solveForAll(std::span<const History> histories) const {
    Matrix overlaps(inverse_.rows(), kPanelItems);
    for (int j = 0; j < std::ssize(histories); ++j) {
      for (Index user = 0; const float overlap : overlapsWith(histories[j].items.indices))
        overlaps(user++, j) = overlap;
    }
    const std::vector<Index> users = indicesBelow(inverse_.rows());
    Matrix solved(inverse_.rows(), kPanelItems);
    // A run of the overlaps stays cached for every row.
    constexpr std::size_t kRun = 512;
    for (std::size_t first = 0; first < users.size(); first += kRun) {
      const auto run = std::span(users).subspan(first, std::min(kRun, users.size() - first));
      for (const Index user : users)
        simd::addProduct({run, {inverse_.row(user) + first, run.size()}}, overlaps, solved.row(user));
    }
    return solved;
  }

  const float lambda_;
  std::vector<Index> positions_;  // By user: the row of inverse_, or −1.
  SparseMatrix audiences_;        // Items × those rows.
  Matrix inverse_;                // K⁻¹
  std::vector<float> scales_;     // 1 / λP_jj
};

}  // namespace

Matrix inverseGram(const SparseMatrix& ones, std::span<const Index> rows, double lambda,
                   const Progress& progress) {
  SparseMatrix listed;
  listed.columns = ones.columns;
  for (const Index row : rows) {
    for (const Index column : ones.row(row).indices) listed.append(column, 1);
    listed.endRow();
  }
  const SparseMatrix byColumn = listed.transposed();

  Matrix gram(listed.rows(), listed.rows());
  forEachIndex(rows.size(), 16, progress, [&](Index row) {
    float* counts = gram.row(row);
    for (const Index column : listed.row(row).indices) {
      // Each column holds `row` itself, which ends the lower triangle.
      for (const Index* other = byColumn.row(column).indices.data(); *other < row; ++other)
        counts[*other] += 1;
    }
    counts[row] = static_cast<float>(listed.row(row).size() + lambda);
  });
  if (!invertPositiveDefinite(gram, progress))
    throw Error("EASE's λ is too small for these data: the matrix cannot be inverted.");
  return gram;
}

std::shared_ptr<const ItemWeights> exactEaseWeights(const TrainingData& data, double lambda,
                                                    const Progress& progress) {
  if (data.byUser.nonEmptyRows() < data.byItem.nonEmptyRows())
    return std::make_shared<const WeightsThroughUsers>(data, lambda, progress);
  const std::vector<Index> trained = occupiedRows(data.byItem);
  const Matrix inverse = inverseGram(data.byItem, trained, lambda, progress);
  const auto fill = [&](Index first, Index end, Matrix& panel) {
    std::array<float, kPanelItems> scales{};
    for (Index to = first; to < end; ++to) scales[to - first] = -1 / inverse(to, to);
    for (Index from = 0; from < inverse.rows(); ++from) {
      for (Index to = first; to < end; ++to)
        panel(from, to - first) = from == to ? 0 : inverse(from, to) * scales[to - first];
    }
  };
  return denseItemWeights(trained, data.items(), fill, progress);
}

}  // namespace asnmf
