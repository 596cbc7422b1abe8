#include <cmath>

#include "core/kernels/decompositions.h"
#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"
#include "core/kernels/score_kernels.h"
#include "core/models/co_occurrence.h"
#include "core/models/ease_weights.h"
#include "core/models/training.h"
#include "core/models/transitions.h"

namespace asnmf {
namespace {

// Up to this many items the whole inverse takes a few seconds, so that a quick check can afford several.
constexpr double kLargestExactCatalogue = 5000;
// Beyond this many, the blocks of a quick check's eight fits would take over half a minute.
constexpr double kLargestCheckedCatalogue = 10'000;

// Smaller than EASE's. On validation parts, larger ones gained at most 1%.
constexpr EaseBlocks kSequenceBlocks{.estimated = 256, .size = 768, .kept = 400};

// Gets some items, and a matrix with a row for every item and their rows of B as its columns.
using TakeRows = std::function<void(std::span<const Index> items, const Matrix& weights)>;

// The rows of B = (SᵀS + λI)⁻¹SᵀT for the `estimated` items, where S has only the columns of `members`.
void regressOn(std::span<const Index> estimated, std::span<const Index> members,
               const Transitions& transitions, double lambda, const Progress& progress,
               const TakeRows& take) {
  const std::vector<Index> positions = positionsAmong(members, transitions.gram.rows());
  Matrix inverse(static_cast<Index>(members.size()), static_cast<int>(members.size()));
  forEachIndex(members.size(), 64, progress, [&](Index row) {
    const SparseRow sums = transitions.gram.row(members[row]);
    for (Index j = 0; j < sums.size() && sums.indices[j] <= members[row]; ++j) {
      if (const Index column = positions[sums.indices[j]]; column >= 0) inverse(row, column) = sums.values[j];
    }
    inverse(row, row) += static_cast<float>(lambda);
  });
  if (!invertPositiveDefinite(inverse, progress))
    throw Error("Seq-EASE's λ is too small for these data: the matrix cannot be inverted.");

  SparseMatrix byTarget =
      transitions.cross.filtered([&](Index from, std::int64_t) { return positions[from] >= 0; }).transposed();
  for (Index& from : byTarget.indices) from = positions[from];
  // So few columns of the inverse stay cached for every target.
  forEachChunk(estimated.size(), simd::kPanelItems, progress, [&](std::size_t first, std::size_t end) {
    const std::span<const Index> items = estimated.subspan(first, end - first);
    Matrix columns(inverse.rows(), static_cast<int>(items.size()));
    for (Index row = 0; row < inverse.rows(); ++row) {
      for (int j = 0; j < columns.columns(); ++j) columns(row, j) = inverse(row, positions[items[j]]);
    }
    take(items, product(byTarget, columns, progress));
  });
}

std::shared_ptr<const ItemWeights> exactSequenceWeights(const TrainingData& data,
                                                        const Transitions& transitions, double lambda,
                                                        const Progress& progress) {
  const std::vector<Index> trained = occupiedRows(data.byItem);
  const std::vector<Index> positions = positionsAmong(trained, data.items());
  Matrix towards(static_cast<Index>(trained.size()), static_cast<int>(trained.size()));  // Bᵀ
  regressOn(trained, trained, transitions, lambda, progress,
            [&](std::span<const Index> items, const Matrix& weights) {
              for (Index to = 0; to < towards.rows(); ++to)
                std::copy_n(weights.row(trained[to]), items.size(),
                            towards.row(to) + positions[items.front()]);
            });
  const auto fill = [&](Index first, Index end, Matrix& panel) {
    for (Index from = 0; from < panel.rows(); ++from) {
      for (Index to = first; to < end; ++to) panel(from, to - first) = towards(to, from);
    }
  };
  return denseItemWeights(trained, data.items(), fill, progress);
}

// An item's row of B comes from the regression on its block alone, and keeps its largest weights.
std::shared_ptr<const ItemWeights> sparseSequenceWeights(const TrainingData& data,
                                                         const Transitions& transitions, double lambda,
                                                         const Progress& progress) {
  std::vector<std::vector<ScoredItem>> rows(data.items());
  const auto keepLargest = [&](std::span<const Index> items, const Matrix& weights) {
    std::vector<BestItems> largest(items.size(), BestItems(kSequenceBlocks.kept));
    std::vector<float> least(items.size());
    for (Index to = 0; to < weights.rows(); ++to) {
      for (int j = 0; j < weights.columns(); ++j) {
        if (std::abs(weights(to, j)) <= least[j]) continue;
        largest[j].offer(to, std::abs(weights(to, j)));
        least[j] = std::max(0.0F, largest[j].threshold());
      }
    }
    for (int j = 0; j < weights.columns(); ++j) {
      std::vector<ScoredItem>& row = rows[items[j]] = largest[j].finish();
      std::ranges::sort(row, {}, &ScoredItem::item);
      for (ScoredItem& entry : row) entry.score = weights(entry.item, j);
    }
  };
  forEachBlock(data, kSequenceBlocks, "Training Seq-EASE", progress,
               [&](std::span<const Index> estimated, std::span<const Index> members) {
                 regressOn(estimated, members, transitions, lambda, progress, keepLargest);
               });
  return sparseItemWeights(matrixOfRows(std::move(rows)));
}

class SeqEase : public Model {
 public:
  SeqEase()
      : Model(
            {.name = "seq-ease",
             .label = "Seq-EASE",
             .gist = "Learns which items tend to follow which, and suggests what usually comes after the "
                     "user's latest ones.",
             .description =
                 "Each event is predicted from the user's latest items by ridge regression, in closed form.",
             .colour = "#6A3DB8",
             .tasks = {Task::Ranking},
             .usesRank = false,
             .isSlow = true,
             .needs = Needs::Times},
            transitionSpecs({choiceSetting("inverse", "Inverse",
                                           "Exact inverts the whole matrix. Sparse inverts blocks of related "
                                           "items, and is the default when there are more than 5,000 items.",
                                           {"exact", "sparse"})})) {}

  std::vector<SearchAxis> searchAxes(const TrainingData& data, int /*rank*/,
                                     const Settings& /*chosen*/) const override {
    return transitionAxes(!isLargeAndDense(data) && Shape::of(data).items <= kLargestCheckedCatalogue);
  }

  QStringList departures(const Settings& resolved) const override {
    QStringList phrases = transitionDepartures(resolved);
    if (isSparse(resolved)) phrases << "a sparse approximation from blocks of related items";
    return phrases;
  }

  QString qualifier(const Settings& resolved) const override { return isSparse(resolved) ? "sparse" : ""; }

  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override {
    // A part of the data may have few enough items for the exact inverse.
    const double side = options.settings.value("inverse") == "exact"
                            ? items
                            : std::min<double>(items, kLargestExactCatalogue);
    return transitionBytes(users, items, pairs, options.settings) + 2 * side * side * sizeof(float) +
           neighbourBytes(items, pairs, kSequenceBlocks.kept);
  }

 private:
  static bool isSparse(const Settings& settings) { return settings.value("inverse") == "sparse"; }

  Settings defaults(const TrainingData& data, int /*rank*/, const Settings& /*chosen*/) const override {
    Settings settings = transitionDefaults(data);
    settings["inverse"] = Shape::of(data).items <= kLargestExactCatalogue ? "exact" : "sparse";
    return settings;
  }

  FittedPtr trainOwn(const TrainingData& data, const FitOptions& options,
                     const Progress& progress) const override {
    struct Stage {
      std::shared_ptr<const ItemWeights> weights;
      std::size_t bytes() const { return weights->bytes(); }
    };
    FitOptions resolved = options;
    resolved.settings = resolve(data, options.rank, options.settings);
    progress.report("Training " + identity().label);
    const auto stage = resolved.stage(keyWithoutQuery(resolved), [&] {
      const auto regress = isSparse(resolved.settings) ? sparseSequenceWeights : exactSequenceWeights;
      return Stage{regress(data, *transitionsOf(data, resolved, progress),
                           numberIn(resolved.settings, "lambda"), progress)};
    });
    return fittedWeights(stage->weights, resolved.settings, queriesOf(data, resolved, progress));
  }
};

}  // namespace

const Model& seqEaseModel() {
  static const SeqEase model;
  return model;
}

}  // namespace asnmf
