#include <cmath>
#include <limits>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/exact_solver.h"
#include "core/kernels/parallel.h"
#include "core/models/training.h"
#include "core/models/transitions.h"

namespace asnmf {
namespace {

SparseMatrix withoutZeros(const Matrix& factors) {
  SparseMatrix sparse;
  sparse.columns = factors.columns();
  for (Index row = 0; row < factors.rows(); ++row) {
    for (int k = 0; k < factors.columns(); ++k) {
      if (factors(row, k) != 0) sparse.append(k, factors(row, k));
    }
    sparse.endRow();
  }
  return sparse;
}

// Lowers scale · xQxᵀ + 2 x·linear over x ≥ 0, one coordinate after another, and keeps `mapped` equal to xQ.
void descendRow(float* x, float* mapped, const float* linear, const Matrix& q, float scale) {
  constexpr int kSweeps = 2;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (Index k = 0; k < q.rows(); ++k) {
      const float slope = scale * mapped[k] + linear[k];
      if (x[k] == 0 && slope >= 0) continue;
      // A factor that the other side has lost changes nothing.
      const float change = q(k, k) > 0 ? std::max(-x[k], -slope / (scale * q(k, k))) : 0;
      x[k] += change;
      simd::addProduct({{&k, 1}, {&change, 1}}, q, mapped);
    }
  }
}

// With A = SᵀS + λI and C = SᵀT, the objective is tr(HWᵀAWHᵀ) − 2 tr(HWᵀC) and a constant. Each step is an
// exact minimisation over one entry, so it never rises.
class SequenceFactors {
 public:
  SequenceFactors(const TrainingData& data, const FitOptions& options, const Progress& progress)
      : progress_(progress),
        transitions_(transitionsOf(data, options, progress)),
        byTarget_(transitions_->cross.transposed()),
        lambda_(static_cast<float>(numberIn(options.settings, "lambda"))),
        before_(data.items(), options.rank),
        after_(data.items(), options.rank) {
    // Each factor starts as what leads to one item, drawn with a strong preference for popular ones.
    std::vector<ScoredItem> drawn;
    for (const Index item : occupiedRows(byTarget_)) {
      const double chance =
          Random(keyOf(options.seed, purpose("sequence start"), data.itemKeys[item])).uniform();
      drawn.push_back(
          {item, static_cast<float>(std::log1p(-chance) / std::pow(data.byItem.row(item).size(), 2))});
    }
    std::ranges::sort(drawn, ranksBefore);
    for (int k = 0; k < options.rank && k < std::ssize(drawn); ++k) {
      const SparseRow sources = byTarget_.row(drawn[k].item);
      for (Index j = 0; j < sources.size(); ++j)
        before_(sources.indices[j], k) = std::max(0.0F, sources.values[j]) / diagonalOf(sources.indices[j]);
    }
    updateAfter();
  }

  const Matrix& before() const { return before_; }
  const Matrix& after() const { return after_; }

  void iterate() {
    updateBefore();
    updateAfter();
  }

 private:
  float diagonalOf(Index item) const { return transitions_->gram.row(item).find(item).value_or(0) + lambda_; }

  // left · factors. At a high rank nearly all of their entries are 0.
  Matrix times(const SparseMatrix& left, const Matrix& factors, const SparseMatrix& sparse) const {
    constexpr int kDenseSpeedUp = 25;
    if (kDenseSpeedUp * sparse.entries() > std::int64_t{factors.rows()} * factors.columns())
      return product(left, factors, progress_);
    Matrix sums(left.rows(), factors.columns());
    forEachIndex(left.rows(), 64, progress_, [&](Index row) {
      const SparseRow terms = left.row(row);
      float* out = sums.row(row);
      for (Index j = 0; j < terms.size(); ++j) {
        const SparseRow added = sparse.row(terms.indices[j]);
        const float factor = terms.values[j];
        for (Index k = 0; k < added.size(); ++k) out[added.indices[k]] += factor * added.values[k];
      }
    });
    return sums;
  }

  // H's rows do not depend on each other.
  void updateAfter() {
    const SparseMatrix w = withoutZeros(before_);
    Matrix aw = times(transitions_->gram, before_, w);
    for (Index item = 0; item < w.rows(); ++item)
      simd::addProduct({{&item, 1}, {&lambda_, 1}}, before_, aw.row(item));
    const Matrix q = product(w.transposed(), aw, progress_);
    Matrix linear = times(byTarget_, before_, w);
    Matrix mapped = product(withoutZeros(after_), q, progress_);
    forEachIndex(after_.rows(), 32, progress_, [&](Index item) {
      negate(linear.row(item));
      descendRow(after_.row(item), mapped.row(item), linear.row(item), q, 1);
    });
  }

  // W's rows do, through A, so they move one after another. What a run of rows needs of all the others is
  // summed in parallel first.
  void updateBefore() {
    constexpr Index kRun = 64;
    const SparseMatrix h = withoutZeros(after_);
    const Matrix q = product(h.transposed(), after_, progress_);
    Matrix linear = times(transitions_->cross, after_, h);
    Matrix mapped = product(withoutZeros(before_), q, progress_);
    const auto addOthers = [&](Index item, Index first, Index end) {
      const SparseRow row = transitions_->gram.row(item);
      const auto from = std::ranges::lower_bound(row.indices, first) - row.indices.begin();
      const auto count = std::ranges::lower_bound(row.indices, end) - row.indices.begin() - from;
      simd::addProduct({row.indices.subspan(from, count), row.values.subspan(from, count)}, mapped,
                       linear.row(item));
    };
    const std::vector<Index> items = occupiedRows(transitions_->gram);
    for (std::size_t start = 0; start < items.size(); start += kRun) {
      const auto run = std::span(items).subspan(start, std::min<std::size_t>(kRun, items.size() - start));
      forEachIndex(run.size(), 4, progress_, [&](std::size_t position) {
        negate(linear.row(run[position]));
        addOthers(run[position], 0, run.front());
        addOthers(run[position], run.back() + 1, before_.rows());
      });
      for (const Index item : run) {
        addOthers(item, run.front(), item);
        addOthers(item, item + 1, run.back() + 1);
        descendRow(before_.row(item), mapped.row(item), linear.row(item), q, diagonalOf(item));
      }
    }
  }

  void negate(float* row) const { std::transform(row, row + before_.columns(), row, std::negate()); }

  const Progress& progress_;
  const std::shared_ptr<const Transitions> transitions_;
  const SparseMatrix byTarget_;  // Cᵀ
  const float lambda_;
  Matrix before_;  // W
  Matrix after_;   // H
};

class SeqNmf : public FactorModel {
 public:
  SeqNmf()
      : FactorModel(
            {.name = "seq-nmf",
             .label = "Seq-NMF",
             .gist = "Finds a few patterns of the form “after these items come those”, and follows the ones "
                     "that fit the user's latest items.",
             .description = "Each event is predicted from the user's latest items through non-negative "
                            "factors, each of which says: after these items come those.",
             .colour = "#F4A582",
             .tasks = {Task::Ranking},
             .isSlow = true,
             .nonNegative = true,
             .needs = Needs::Times},
            transitionSpecs({iterationsSpec("Passes over both factors.")})) {}

  std::vector<SearchAxis> searchAxes(const TrainingData& data, int /*rank*/,
                                     const Settings& /*chosen*/) const override {
    // With more, the eight fits of a quick check would take minutes at a high rank.
    constexpr std::int64_t kMostCheckedPairs = 150'000;
    return transitionAxes(data.byUser.entries() <= kMostCheckedPairs);
  }

  QStringList departures(const Settings& resolved) const override { return transitionDepartures(resolved); }

  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override {
    return transitionBytes(users, items, pairs, options.settings) +
           2 * factorBytes(users, 4 * items, options.rank) + factorBytes(options.rank, 0, options.rank);
  }

  // A new user's items count as one visit. A new item is taken to be what its users had next.
  Matrix foldIn(const TrainingData& data, const Factors& fit, IdKind newcomers, const SparseMatrix& known,
                const Progress& progress) const override {
    if (newcomers == IdKind::User) return product(known, fit.firstItems, progress);
    const Matrix gram = gramMatrix(fit.users, occupiedRows(data.byUser), progress);
    double ridge = std::numeric_limits<float>::min();
    for (int k = 0; k < gram.rows(); ++k) ridge += 0.1 * gram(k, k) / gram.rows();
    ExactSolver solver(fit.users, gram, 1);
    Matrix rows(known.rows(), gram.rows());
    for (Index row = 0; row < known.rows(); ++row)
      std::ranges::copy(solver.solveNonNegative(known.row(row), ridge).coefficients, rows.row(row));
    return rows;
  }

 private:
  Settings defaults(const TrainingData& data, int /*rank*/, const Settings& /*chosen*/) const override {
    Settings settings = transitionDefaults(data);
    settings["iterations"] = 10;
    return settings;
  }

  Factors fitResolved(const TrainingData& data, const FitOptions& options,
                      const Progress& progress) const override {
    SparseMatrix queries = queriesOf(data, options, progress);
    Factors fit = *options.stage(keyWithoutQuery(options), [&] {
      SequenceFactors state(data, options, progress);
      const auto factors = [&] {
        return Factors{.users = product(queries, state.before(), progress),
                       .items = state.after(),
                       .firstItems = state.before()};
      };
      return Training{[&](int) { state.iterate(); }, factors}.run(*this, options, progress);
    });
    // The stage may have been made with another q.
    fit.users = product(queries, fit.firstItems, progress);
    fit.historyWeights = std::move(queries);
    return fit;
  }
};

}  // namespace

const Model& seqNmfModel() {
  static const SeqNmf model;
  return model;
}

}  // namespace asnmf
