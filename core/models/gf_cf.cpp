#include <cmath>

#include "core/base/random.h"
#include "core/kernels/decompositions.h"
#include "core/kernels/dense.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/eigen_view.h"
#include "core/kernels/gradient_kernels.h"
#include "core/models/item_weights.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

constexpr int kUsualVectors = 256;

// What every setting up to a number of vectors shares.
struct Spectrum {
  SparseMatrix byUser;  // N
  SparseMatrix byItem;  // Nᵀ
  Matrix vectors;       // V: N's leading right singular vectors, one a column.

  std::size_t bytes() const { return byUser.bytes() + byItem.bytes() + vectors.bytes(); }
};

// Subspace iteration on NᵀN − shift, where the shift follows half of the least eigenvalue (Feng et al. 2024).
Spectrum spectrumOf(const TrainingData& data, int count, const Progress& progress) {
  constexpr int kRounds = 12;
  // Squared, as the Gram matrix has it. Smaller directions are rounding noise, and become 0.
  constexpr float kNegligible = 1e-5F;
  Spectrum spectrum{normalisedRows(data.byUser, data.byItem), normalisedRows(data.byItem, data.byUser), {}};
  const std::vector<Index> items = occupiedRows(data.byItem);
  const int width = std::min(count + count / 4, static_cast<int>(items.size()));
  Matrix basis = randomRows(data.byItem, data.itemKeys, width, purpose("spectrum"), -1, 1, progress);
  float shift = 0;
  for (int round = 0; round < kRounds && width > 0; ++round) {
    Matrix next = product(spectrum.byItem, product(spectrum.byUser, basis, progress), progress);
    viewOf(next) -= shift * viewOf(basis);
    const Matrix squares = orthonormalise(next, items, kNegligible, progress);
    basis = std::move(next);
    // The random start is not of length 1.
    if (round > 0) shift = (shift + std::sqrt(squares(0, width - 1))) / 2;
  }
  spectrum.vectors = columnsOf(basis, 0, std::min(count, width));
  return spectrum;
}

// B = NᵀN + weight · D^−½ V Vᵀ D^½, which is never formed.
class FilterWeights : public ItemWeights {
 public:
  FilterWeights(std::shared_ptr<const Spectrum> spectrum, int vectors, double weight)
      : spectrum_(std::move(spectrum)),
        used_(weight > 0 ? std::min(vectors, spectrum_->vectors.columns()) : 0),
        weight_(static_cast<float>(weight)) {}

  std::size_t bytes() const override { return spectrum_->bytes(); }
  int historiesACall() const override { return 64; }

  // Each history is a column, so that one pass over the graph serves them all.
  void addScores(std::span<const History> histories, Matrix& scores) const override {
    const auto count = static_cast<int>(histories.size());
    Matrix reached(spectrum_->byUser.rows(), count);
    Matrix spectra(used_, count);
    for (int column = 0; column < count; ++column) {
      for (const Index item : histories[column].items.indices) {
        const SparseRow audience = spectrum_->byItem.row(item);
        if (audience.empty()) continue;
        for (Index j = 0; j < audience.size(); ++j)
          reached(audience.indices[j], column) += audience.values[j];
        const float scale = weight_ / rootOfCount(item);
        for (int k = 0; k < used_; ++k) spectra(k, column) += scale * spectrum_->vectors(item, k);
      }
    }
    // A block of items at a time fills whole cache lines of the scores.
    constexpr Index kBlock = 3 * Matrix::kRowMultiple;
    const std::vector<Index> items = wantedBy(histories);
    Matrix sums(kBlock, count);
    for (std::size_t first = 0; first < items.size(); first += kBlock) {
      const auto block = std::span(items).subspan(first, std::min<std::size_t>(kBlock, items.size() - first));
      simd::productOfRows(spectrum_->vectors, block, spectra, sums);
      for (Index j = 0; j < std::ssize(block); ++j) {
        viewOf(sums).row(j) *= rootOfCount(block[j]);
        simd::addRowProduct(spectrum_->byItem, block[j], reached, sums.row(j));
      }
      for (int column = 0; column < count; ++column) {
        float* const row = scores.row(column);
        for (Index j = 0; j < std::ssize(block); ++j) row[block[j]] += sums(j, column);
      }
    }
  }

  std::vector<float> weightsTowards(Index item, std::span<const Index> history) const override {
    const SparseRow audience = spectrum_->byItem.row(item);
    const auto vectors = viewOf(spectrum_->vectors).leftCols(used_);
    std::vector<float> weights;
    for (const Index from : history) {
      const SparseRow others = spectrum_->byItem.row(from);
      float& weight = weights.emplace_back(0);
      if (others.empty()) continue;
      weight = weight_ * vectors.row(from).dot(vectors.row(item)) * rootOfCount(item) / rootOfCount(from);
      for (Index j = 0; j < others.size(); ++j)
        weight += others.values[j] * audience.find(others.indices[j]).value_or(0);
    }
    return weights;
  }

 private:
  std::vector<Index> wantedBy(std::span<const History> histories) const {
    std::vector<Index> items = indicesBelow(spectrum_->byItem.rows());
    std::vector<bool> isWanted(items.size());
    for (const History& history : histories) {
      if (history.wanted.empty()) return items;
      for (const Index item : history.wanted) isWanted[item] = true;
    }
    std::erase_if(items, [&](Index item) { return !isWanted[item]; });
    return items;
  }

  float rootOfCount(Index item) const {
    return std::sqrt(static_cast<float>(spectrum_->byItem.row(item).size()));
  }

  const std::shared_ptr<const Spectrum> spectrum_;
  const int used_;  // Of the columns of V.
  const float weight_;
};

class GfCf : public Model {
 public:
  GfCf()
      : Model(
            {.name = "gf-cf",
             .label = "GF-CF",
             .gist = "A graph filter. It spreads a user's items to those of similar people, and adds the "
                     "broad patterns of the whole network. It needs no training.",
             .description = "A user's items are passed through the normalised graph of items, plus an ideal "
                            "low-pass filter from that graph's leading singular vectors.",
             .colour = "#B5BD2B",
             .tasks = {Task::Ranking},
             .usesRank = false,
             .inDefaultStudy = false},
            {integerSetting("vectors", "Singular vectors",
                            "How many the low-pass filter keeps. The default is 256, with a quick check on "
                            "validation data unless the data are large.",
                            1, 4096),
             realSetting("alpha", "Filter weight α",
                         "The weight of the low-pass filter. The default is 0.3, with the same check.", 0,
                         100)}) {}

  std::vector<SearchAxis> searchAxes(const TrainingData& data, int /*rank*/,
                                     const Settings& /*chosen*/) const override {
    const bool isChecked = !isLargeAndDense(data);
    return {{.setting = "vectors", .isChecked = isChecked}, {.setting = "alpha", .isChecked = isChecked}};
  }

  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override {
    const double width = std::min<double>(items, 1.25 * vectorsFor(options.settings));
    return factorBytes(users + items, items, width) + 20 * width * width * sizeof(float) +
           24 * static_cast<double>(pairs);
  }

 private:
  // How many are computed.
  static int vectorsFor(const Settings& settings) {
    return std::max(kUsualVectors, settings.value("vectors").toInt());
  }

  Settings defaults(const TrainingData& /*data*/, int /*rank*/, const Settings& /*chosen*/) const override {
    return {{"vectors", kUsualVectors}, {"alpha", 0.3}};
  }

  FittedPtr trainOwn(const TrainingData& data, const FitOptions& options,
                     const Progress& progress) const override {
    const Settings settings = resolve(data, options.rank, options.settings);
    progress.report("Training " + identity().label);
    const int computed = vectorsFor(settings);
    auto spectrum = options.stage(keyOf(purpose("spectrum"), computed),
                                  [&] { return spectrumOf(data, computed, progress); });
    return fittedWeights(std::make_shared<const FilterWeights>(
                             std::move(spectrum), settings["vectors"].toInt(), numberIn(settings, "alpha")),
                         settings, data.byUser);
  }
};

}  // namespace

const Model& gfCfModel() {
  static const GfCf model;
  return model;
}

}  // namespace asnmf
