#include "core/models/row_solvers.h"

#include <tbb/enumerable_thread_specific.h>

#include "core/kernels/decompositions.h"
#include "core/kernels/dense.h"
#include "core/kernels/exact_solver.h"
#include "core/kernels/gradient_kernels.h"
#include "core/kernels/parallel.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

// Cuts the listed rows into runs of about equal work, so that long rows delay neither Stop nor a thread.
template <class Work>
void forEachRunOfRows(const SparseMatrix& entries, std::span<const Index> rows, const Progress& progress,
                      const Work& work) {
  constexpr std::int64_t kEntriesARun = 6000;
  constexpr std::int64_t kEntriesARowCosts = 30;
  std::vector<std::span<const Index>> runs;
  std::size_t first = 0;
  std::int64_t cost = 0;
  for (std::size_t end = 1; end <= rows.size(); ++end) {
    cost += entries.row(rows[end - 1]).size() + kEntriesARowCosts;
    if (cost < kEntriesARun && end < rows.size()) continue;
    runs.push_back(rows.subspan(first, end - first));
    first = end;
    cost = 0;
  }
  forEachChunk(runs.size(), 1, progress, [&](std::size_t run, std::size_t) { work(runs[run]); });
}

// Coordinate descent's two sweeps, each a block of columns at a time for all the rows.
void descendByBlocks(const HalfStep& step, std::span<const Index> rows, const Matrix& gram,
                     const Progress& progress) {
  constexpr int kBlockColumns = 64;
  const int rank = step.moving.columns();
  std::vector<NonZeros> moving(step.moving.rows());
  SparseMatrix errors = step.entries;
  forEachIndex(rows.size(), 64, progress, [&](std::size_t position) {
    const Index index = rows[position];
    const float* u = step.moving.row(index);
    auto& [columns, values] = moving[index];
    columns.resize(std::count_if(u, u + rank, [](float value) { return value > 0; }));
    // Without a branch, which would often be mispredicted.
    for (std::size_t k = 0, found = 0; found<columns.size(); found += u[k++]> 0 ? 1 : 0)
      columns[found] = static_cast<Index>(k);
    for (const Index k : columns) values.push_back(u[k]);

    const SparseRow row = step.entries.row(index);
    simd::scoreRow(errors, index, step.moving, step.fixed);
    float* own = &errors.values[errors.offsets[index]];
    const float* extra = step.extraWeightsOf(index);
    for (Index j = 0; j < row.size(); ++j)
      own[j] = own[j] * (extra != nullptr ? extra[j] : static_cast<float>(1 - step.objective.weight)) -
               row.values[j];
  });

  std::vector<Matrix> fixed((rank + kBlockColumns - 1) / kBlockColumns);
  for (const bool admits : {false, true}) {
    for (int first = 0; first < rank; first += kBlockColumns) {
      const int count = std::min(kBlockColumns, rank - first);
      if (!admits) fixed[first / kBlockColumns] = columnsOf(step.fixed, first, count);
      const Matrix strip = columnsOf(gram, first, count);
      const ColumnBlock block{first,  fixed[first / kBlockColumns], strip, admits,
                              moving, errors.values.data()};
      forEachRunOfRows(step.entries, rows, progress,
                       [&](std::span<const Index> run) { simd::descendInBlock(step, run, block); });
    }
  }

  forEachIndex(rows.size(), 256, progress, [&](std::size_t position) {
    float* u = step.moving.row(rows[position]);
    std::fill_n(u, rank, 0.0F);
    const auto& [columns, values] = moving[rows[position]];
    for (std::size_t j = 0; j < columns.size(); ++j) u[columns[j]] = values[j];
  });
}

}  // namespace

void updateRows(const HalfStep& step, std::span<const Index> rows, const Matrix& gram, Solver solver,
                const Progress& progress) {
  constexpr int kGradientSteps = 2;
  // Beyond this rank, waiting for the Gram matrix's rows costs more than the blocks do.
  constexpr int kLargestCachedGram = 768;
  if (solver == Solver::CoordinateDescent && step.objective.weight > 0 && gram.rows() > kLargestCachedGram)
    return descendByBlocks(step, rows, gram, progress);
  forEachRunOfRows(step.entries, rows, progress, [&](std::span<const Index> run) {
    switch (solver) {
      case Solver::ConjugateGradient:
        return simd::conjugateGradient(step, run, gram, kGradientSteps, 0);
      case Solver::CoordinateDescent:
        return simd::coordinateDescent(step, run, gram);
      case Solver::Multiplicative:
        return simd::multiplicativeUpdate(step, run, gram);
    }
  });
}

void solveRows(const HalfStep& step, std::span<const Index> inUse, bool nonNegative,
               const Progress& progress) {
  // The rows start near their minimum, and further descents were found to change no top list.
  constexpr int kDescents = 2;
  constexpr int kMostSteps = 50;
  constexpr float kTolerance = 1e-4F;
  const std::vector<Index> rows = occupiedRows(step.entries);
  const Matrix gram = gramMatrix(step.fixed, inUse, progress);
  if (nonNegative) {
    for (int descent = 0; descent < kDescents; ++descent)
      updateRows(step, rows, gram, Solver::CoordinateDescent, progress);
    return;
  }

  const Eigenbasis basis = eigenbasisOf(gram);
  Matrix fixed = step.fixed;
  multiplyRows(fixed, inUse, basis.vectors, progress);
  multiplyRows(step.moving, rows, basis.vectors, progress);
  Matrix targets = step.targets != nullptr ? *step.targets : Matrix();
  const std::vector<Index> first{0};
  if (step.targets != nullptr)
    multiplyRows(targets, targets.rows() == 1 ? first : rows, basis.vectors, progress);
  const HalfStep rotated{step.entries,     fixed,       step.fixedInUse,
                         step.objective,   step.moving, step.targets != nullptr ? &targets : nullptr,
                         step.extraWeights};
  forEachChunk(rows.size(), 16, progress, [&](std::size_t top, std::size_t end) {
    simd::conjugateGradient(rotated, {&rows[top], end - top}, basis.values, kMostSteps, kTolerance);
  });
  multiplyRows(step.moving, rows, transposed(basis.vectors), progress);
}

Matrix foldInRows(const Matrix& fixed, const SparseMatrix& trained, const SparseMatrix& known,
                  const FactorisationSettings& settings, const Matrix& target, const Progress& progress) {
  const std::vector<Index> inUse = occupiedRows(trained);
  const SparseMatrix entries = trainedEntries(known, trained);
  Matrix rows(known.rows(), fixed.columns());
  const Objective& objective = settings.objective;
  const HalfStep step{entries,   fixed, static_cast<Index>(inUse.size()),
                      objective, rows,  target.rows() > 0 ? &target : nullptr};
  const Matrix gram = objective.weight > 0 ? gramMatrix(fixed, inUse, progress) : Matrix();
  tbb::enumerable_thread_specific<ExactSolver> solvers(
      [&] { return ExactSolver(fixed, gram, objective.weight); });
  forEachChunk(known.rows(), 4, progress, [&](std::size_t first, std::size_t end) {
    ExactSolver& solver = solvers.local();
    std::vector<float> linearTerm(fixed.columns());
    for (auto row = static_cast<Index>(first); row < static_cast<Index>(end); ++row) {
      const SparseRow x = entries.row(row);
      if (x.empty()) {
        if (target.rows() > 0) std::copy_n(target.row(0), rows.columns(), rows.row(row));
        continue;
      }
      step.findLinearTerm(row, linearTerm);
      solver.setLinearTerm(linearTerm);
      const double ridge = objective.ridge(x.size(), step.fixedInUse);
      const auto solution =
          settings.isNonNegative() ? solver.solveNonNegative(x, ridge) : solver.solve(x, ridge);
      std::ranges::copy(solution.coefficients, rows.row(row));
    }
  });
  return rows;
}

}  // namespace asnmf
