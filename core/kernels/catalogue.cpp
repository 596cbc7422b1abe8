#include "core/kernels/catalogue.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/kernels/dense.h"

namespace asnmf {

using simd::kPanelItems;

double lengthOf(const float* row, int columns) {
  // Several sums do not wait for each other. A row's padding is 0.
  std::array<double, 4> sums{};
  for (int k = 0; k < columns; k += 4) {
    for (int lane = 0; lane < 4; ++lane) sums[lane] += static_cast<double>(row[k + lane]) * row[k + lane];
  }
  return std::sqrt(sums[0] + sums[1] + sums[2] + sums[3]);
}

std::vector<Index> candidatesOf(const TopListQuery& query, Index items) {
  if (!query.candidates.empty()) return {query.candidates.begin(), query.candidates.end()};
  return indicesBelow(items);
}

void handOver(BestItems& best, const std::vector<Index>& candidates, std::size_t request,
              const TakeList& take) {
  std::vector<ScoredItem> list = best.finish();
  for (ScoredItem& entry : list) entry.item = candidates[entry.item];
  take(request, list);
}

std::size_t lengthWithin(TopListRequest request, const std::vector<Index>& candidates) {
  return std::clamp<std::ptrdiff_t>(request.length, 0, std::ssize(candidates));
}

Catalogue::Catalogue(const Matrix& items, const TopListQuery& query, const Progress& progress)
    : candidates(candidatesOf(query, items.rows())),
      candidateAt(indicesBelow(static_cast<Index>(candidates.size()))),
      placeOf(items.rows(), -1) {
  std::vector<double> lengths(candidates.size());
  forEachIndex(lengths.size(), 1024, progress, [&](std::size_t position) {
    const double length = lengthOf(items.row(candidates[position]), items.columns());
    lengths[position] = std::isnan(length) ? INFINITY : length;
  });
  std::ranges::stable_sort(candidateAt, [&](Index a, Index b) { return lengths[a] > lengths[b]; });
  for (Index place = 0; place < std::ssize(candidateAt); ++place) {
    placeOf[candidates[candidateAt[place]]] = place;
    if (place % kPanelItems == 0) longest.push_back(lengths[candidateAt[place]]);
  }
}

std::vector<std::uint64_t> Catalogue::openPlaces(SparseRow hidden) const {
  std::vector<std::uint64_t> open(longest.size(), ~std::uint64_t{0});
  if (!open.empty()) open.back() >>= open.size() * kPanelItems - candidates.size();
  for (const Index item : hidden.indices) {
    if (const Index place = placeOf[item]; place >= 0)
      open[place / kPanelItems] &= ~(std::uint64_t{1} << place % kPanelItems);
  }
  return open;
}

}  // namespace asnmf
