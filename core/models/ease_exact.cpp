#include <map>

#include "core/kernels/dense.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/parallel.h"
#include "core/kernels/score_kernels.h"
#include "core/models/ease_system.h"
#include "core/models/ease_weights.h"

namespace asnmf {
namespace {

using simd::kPanelItems;

// L⁻¹b for sparse vectors b, each of which becomes a row of both matrices.
class ForwardSolves {
 public:
  explicit ForwardSolves(const EaseSystem& system) : system_(system), sums_(system.inverse.rows()) {}

  SparseMatrix eliminated;
  SparseMatrix core;  // By row of the core.

  // b is 1 at these items.
  void addItems(std::span<const Index> items) {
    for (const Index item : items) {
      if (system_.itemPositions[item] >= 0) add(system_.itemPositions[item], 1);
    }
    endRow();
  }

  // For the items, b = 1 at a user has the same solution as b = 1 at that user's items.
  void addHistory(const ItemWeights::History& history) {
    const Index position = history.trainedUser ? system_.userPositions[*history.trainedUser] : -1;
    if (position < 0) return addItems(history.items.indices);
    add(position, 1);
    endRow();
  }

 private:
  void add(Index position, float value) {
    const Index row = position - system_.eliminated();
    if (row < 0) {
      pending_[position] += value;
      return;
    }
    if (sums_[row] == 0) touched_.push_back(row);
    sums_[row] += value;
  }

  void endRow() {
    // It adds only to later positions, which the loop then reaches.
    for (const auto& [position, value] : pending_) {
      eliminated.append(position, value);
      const SparseRow later = system_.multipliers.row(position);
      for (Index j = 0; j < later.size(); ++j) add(later.indices[j], later.values[j] * value);
    }
    std::ranges::sort(touched_);
    for (const Index row : touched_) {
      if (sums_[row] != 0) core.append(row, std::exchange(sums_[row], 0.0F));
    }
    eliminated.endRow();
    core.endRow();
    pending_.clear();
    touched_.clear();
  }

  const EaseSystem& system_;
  std::map<Index, float> pending_;
  std::vector<float> sums_;
  std::vector<Index> touched_;
};

// B without forming it: a history x scores item j as x_j − (Px)_j / P_jj.
class ExactWeights : public ItemWeights {
 public:
  ExactWeights(EaseSystem system, const Progress& progress)
      : system_(std::move(system)), scales_(system_.itemPositions.size()) {
    for (Index item = 0; item < std::ssize(scales_); ++item) {
      if (system_.itemPositions[item] >= 0) trained_.push_back(item);
    }
    forEachChunk(trained_.size(), 64, progress, [&](std::size_t first, std::size_t end) {
      ForwardSolves solves(system_);
      for (Index row = 0; const Index item : std::span(trained_).subspan(first, end - first)) {
        solves.addItems({&item, 1});
        scales_[item] = static_cast<float>(-1 / diagonalFrom(solves, row++));
      }
    });
  }

  std::size_t bytes() const override { return system_.inverse.bytes() + system_.multipliers.bytes(); }
  int historiesACall() const override { return system_.eliminated() > 0 ? kPanelItems : 256; }

  void addScores(std::span<const History> histories, Matrix& scores) const override {
    ForwardSolves solves(system_);
    for (const History& history : histories) solves.addHistory(history);
    Matrix core(solves.core.rows(), system_.inverse.columns());
    simd::addProducts(solves.core, system_.inverse, core);

    if (system_.eliminated() > 0) {
      addByNode(solveBackwards(solves.eliminated, core), core.rows(), scores);
    } else {
      for (Index j = 0; j < core.rows(); ++j) {
        const float* solved = core.row(j);
        float* out = scores.row(j);
        for (const Index item : trained_) out[item] += *solved++ * scales_[item];
      }
    }
    for (Index j = 0; j < core.rows(); ++j) {
      for (const Index item : histories[j].items.indices) scores(j, item) += scales_[item] != 0 ? 1 : 0;
    }
  }

  std::vector<float> weightsTowards(Index item, std::span<const Index> history) const override {
    ForwardSolves solves(system_);
    solves.addItems({&item, 1});
    Matrix solved(1, system_.inverse.columns());
    simd::addProduct(solves.core.row(0), system_.inverse, solved.row(0));
    std::vector<float> weights;
    for (Index row = 1; const Index from : history) {
      solves.addItems({&from, 1});
      const SparseRow core = solves.core.row(row);
      double entry = overEliminated(solves.eliminated.row(row++), solves.eliminated.row(0));
      for (Index j = 0; j < core.size(); ++j) entry += core.values[j] * solved(0, core.indices[j]);
      weights.push_back(from == item ? 0 : static_cast<float>(entry) * scales_[item]);
    }
    return weights;
  }

 private:
  // aᵀD⁻¹b
  double overEliminated(SparseRow a, SparseRow b) const {
    double sum = 0;
    for (Index j = 0; j < a.size(); ++j)
      sum +=
          static_cast<double>(a.values[j]) * b.find(a.indices[j]).value_or(0) / system_.pivots[a.indices[j]];
    return sum;
  }

  double diagonalFrom(const ForwardSolves& solves, Index row) const {
    const SparseRow core = solves.core.row(row);
    double sum = overEliminated(solves.eliminated.row(row), solves.eliminated.row(row));
    for (Index j = 0; j < core.size(); ++j) {
      const float* inverse = system_.inverse.row(core.indices[j]);
      double before = 0;
      for (Index k = 0; k < j; ++k) before += core.values[k] * inverse[core.indices[k]];
      sum += core.values[j] * (2 * before + static_cast<double>(core.values[j]) * inverse[core.indices[j]]);
    }
    return sum;
  }

  // A row for each node, and a column for each history.
  Matrix solveBackwards(const SparseMatrix& forward, const Matrix& core) const {
    Matrix solved(system_.nodes(), core.rows());
    for (int k = 0; k < core.columns(); ++k) {
      float* out = solved.row(system_.eliminated() + k);
      for (Index j = 0; j < core.rows(); ++j) out[j] = core(j, k);
    }
    for (Index j = 0; j < forward.rows(); ++j) {
      const SparseRow row = forward.row(j);
      for (Index k = 0; k < row.size(); ++k)
        solved(row.indices[k], j) = row.values[k] / system_.pivots[row.indices[k]];
    }
    for (Index node = system_.eliminated() - 1; node >= 0; --node)
      simd::addProduct(system_.multipliers.row(node), solved, solved.row(node));
    return solved;
  }

  // A cache line of items at a time, since the sums come by item and the scores go by history.
  void addByNode(const Matrix& solved, Index histories, Matrix& scores) const {
    constexpr std::size_t kLine = Matrix::kRowMultiple;
    std::array<const float*, kLine> rows{};
    for (std::size_t first = 0; first < trained_.size(); first += kLine) {
      const auto items = std::span(trained_).subspan(first, std::min(kLine, trained_.size() - first));
      for (std::size_t k = 0; k < items.size(); ++k) rows[k] = solved.row(system_.itemPositions[items[k]]);
      for (Index j = 0; j < histories; ++j) {
        float* out = scores.row(j);
        for (std::size_t k = 0; k < items.size(); ++k) out[items[k]] += rows[k][j] * scales_[items[k]];
      }
    }
  }

  const EaseSystem system_;
  std::vector<Index> trained_;
  std::vector<float> scales_;  // −1 / P_jj, or 0 for an item without data.
};

}  // namespace

std::shared_ptr<const ItemWeights> exactEaseWeights(const TrainingData& data, double lambda,
                                                    const Progress& progress) {
  return std::make_shared<const ExactWeights>(EaseSystem::of(data, lambda, progress), progress);
}

}  // namespace asnmf
