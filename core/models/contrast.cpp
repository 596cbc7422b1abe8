#include "core/models/contrast.h"

#include <cmath>
#include <numeric>

#include "core/base/random.h"
#include "core/kernels/products.h"

namespace asnmf {
namespace {

// Some rows of a view, at length 1.
struct Directions {
  Directions(Contrast::View of, std::span<const Index> listed)
      : view(of), rows(listed), units(viewOf(of.rows)(listed, Eigen::seqN(0, of.rows.columns()))) {
    inverseLengths = units.rowwise().norm().cwiseMax(1e-12F).cwiseInverse();
    units.array().colwise() *= inverseLengths.array();
  }

  // From the gradient in the units, of which only the part across each of them acts.
  void addGradient(const RowMajor& ofUnits) {
    for (Index j = 0; j < std::ssize(rows); ++j) {
      viewOf(view.gradient).row(rows[j]) +=
          inverseLengths[j] * (ofUnits.row(j) - ofUnits.row(j).dot(units.row(j)) * units.row(j));
    }
  }

  Contrast::View view;
  std::span<const Index> rows;
  RowMajor units;
  Eigen::VectorXf inverseLengths;
};

}  // namespace

Contrast::Contrast(const SparseMatrix& pairs, const std::vector<std::uint64_t>& idKeys, std::uint64_t key) {
  constexpr double kPairsABatch = 2048;
  // A row with the mean number of pairs is drawn with about this chance, and never with less than the
  // authors'.
  constexpr double kChance = 0.75;
  const auto entries = static_cast<double>(pairs.entries());
  const double draws = std::max(kPairsABatch, kChance * pairs.nonEmptyRows());
  for (Index row = 0; row < pairs.rows(); ++row) {
    if (pairs.row(row).empty()) continue;
    const double share = pairs.row(row).size() / entries;
    const double inBatch = -std::expm1(-kPairsABatch * share);
    const double chance = std::min(1.0, draws * share);
    rowsABatch_ += inBatch;
    Random random(keyOf(key, idKeys[row]));
    if (random.uniform() < chance)
      drawn_.push_back({random.next(), row, static_cast<float>(inBatch / chance)});
  }
  std::ranges::sort(drawn_, {}, &Drawn::order);
}

double Contrast::addGradient(View own, View other, double weight, double temperature,
                             const Progress& progress) const {
  constexpr std::size_t kLargestBlock = 256;
  std::vector<double> losses((drawn_.size() + kLargestBlock - 1) / kLargestBlock);
  forEachIndex(losses.size(), 1, progress, [&](std::size_t block) {
    const std::size_t first = block * drawn_.size() / losses.size();
    const std::size_t end = (block + 1) * drawn_.size() / losses.size();
    losses[block] = addBlock(std::span(drawn_).subspan(first, end - first), own, other, weight / rowsABatch_,
                             static_cast<float>(temperature));
  });
  return std::accumulate(losses.begin(), losses.end(), 0.0);
}

double Contrast::addBlock(std::span<const Drawn> block, View own, View other, double weight,
                          float temperature) const {
  const auto size = static_cast<Index>(block.size());
  std::vector<Index> rows;
  double total = 0;
  for (const Drawn& drawn : block) {
    rows.push_back(drawn.row);
    total += drawn.weight;
  }
  // Each rival stands for its share of a whole batch.
  Matrix offsets(1, size);
  std::fill_n(offsets.row(0), offsets.stride(), -INFINITY);
  for (Index j = 0; j < size; ++j)
    offsets(0, j) = static_cast<float>(std::log(block[j].weight * rowsABatch_ / total));

  Directions anchors(own, rows);
  Directions rivals(other, rows);
  const auto turn = blasTurn();
  Matrix slopes(size, size);
  viewOf(slopes).noalias() = anchors.units * rivals.units.transpose() / temperature;
  double loss = 0;
  for (Index j = 0; j < size; ++j) {
    const auto ofRow = static_cast<float>(weight * block[j].weight);
    const float logit = std::exchange(slopes(j, j), -INFINITY);
    float ofOwn = logit;
    loss += ofRow *
            (simd::softmax(slopes.row(j), offsets.row(0), slopes.stride(), {&ofOwn, 1}, ofRow / temperature) -
             logit);
    slopes(j, j) = ofOwn - ofRow / temperature;
  }
  anchors.addGradient(viewOf(slopes) * rivals.units);
  rivals.addGradient(viewOf(slopes).transpose() * anchors.units);
  return loss;
}

}  // namespace asnmf
