#include "core/kernels/scoring.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/kernels/parallel.h"
#include "core/kernels/score_kernels.h"

namespace asnmf {
namespace {

using simd::kPanelItems;

double lengthOf(const float* row, int columns) {
  double sum = 0;
  for (int k = 0; k < columns; ++k) sum += static_cast<double>(row[k]) * row[k];
  return std::sqrt(sum);
}

std::vector<Index> candidatesOf(const TopListQuery& query, Index items) {
  if (!query.candidates.empty()) return {query.candidates.begin(), query.candidates.end()};
  std::vector<Index> all(items);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// `best` holds positions among the candidates.
void handOver(BestItems& best, const std::vector<Index>& candidates, std::size_t request,
              const TakeList& take) {
  std::vector<ScoredItem> list;
  best.finish(list);
  for (ScoredItem& entry : list) entry.item = candidates[entry.item];
  take(request, list);
}

std::size_t lengthWithin(TopListRequest request, const std::vector<Index>& candidates) {
  return std::clamp<std::ptrdiff_t>(request.length, 0, std::ssize(candidates));
}

// The candidates in panels, longest first. No score passes ‖user‖ ‖item‖, so a user's search ends at the
// first panel whose longest item cannot reach their list.
struct Catalogue {
  std::vector<Index> candidates;
  std::vector<Index> candidateAt;  // By place in the panels.
  std::vector<Index> placeOf;      // By item; −1 for one that is no candidate.
  std::vector<double> longest;     // By panel.
  std::vector<Matrix> panels;

  Catalogue(const Matrix& items, const TopListQuery& query, const Progress& progress)
      : candidates(candidatesOf(query, items.rows())),
        candidateAt(candidates.size()),
        placeOf(items.rows(), -1) {
    std::vector<double> lengths(candidates.size());
    forEachChunk(lengths.size(), 1024, progress, [&](std::size_t first, std::size_t end) {
      for (std::size_t position = first; position < end; ++position) {
        const double length = lengthOf(items.row(candidates[position]), items.columns());
        lengths[position] = std::isnan(length) ? 0 : length;
      }
    });
    std::iota(candidateAt.begin(), candidateAt.end(), 0);
    std::ranges::stable_sort(candidateAt, [&](Index a, Index b) { return lengths[a] > lengths[b]; });

    panels.resize((candidates.size() + kPanelItems - 1) / kPanelItems);
    longest.resize(panels.size());
    forEachChunk(candidates.size(), kPanelItems, progress, [&](std::size_t first, std::size_t end) {
      longest[first / kPanelItems] = lengths[candidateAt[first]];
      Matrix& panel = panels[first / kPanelItems] = Matrix(items.columns(), kPanelItems);
      for (std::size_t place = first; place < end; ++place) {
        const Index item = candidates[candidateAt[place]];
        placeOf[item] = static_cast<Index>(place);
        const float* row = items.row(item);
        for (int k = 0; k < items.columns(); ++k) panel(k, static_cast<int>(place - first)) = row[k];
      }
    });
  }
};

// One user's best items so far.
class Search : public simd::PanelUser {
 public:
  Search(const Matrix& users, TopListRequest request, const Catalogue& catalogue, SparseRow hidden)
      : PanelUser{users.row(request.user), {}, nullptr, -std::numeric_limits<float>::infinity()},
        best(lengthWithin(request, catalogue.candidates)),
        // The margin covers the rounding of a float32 sum of this many products.
        reach_(lengthOf(factors, users.columns()) * (1 + 2e-7 * (users.columns() + 1))),
        open_(catalogue.panels.size(), ~std::uint64_t{0}) {
    threshold = best.threshold();
    for (const Index item : hidden.indices) {
      if (catalogue.placeOf[item] >= 0) close(catalogue.placeOf[item]);
    }
    for (std::size_t place = catalogue.candidates.size(); place % kPanelItems != 0; ++place) close(place);
  }

  BestItems best;

  void listNonZeros(int columns) {
    for (int k = 0; k < columns; ++k) {
      if (factors[k] == 0) continue;
      columns_.push_back(k);
      values_.push_back(factors[k]);
    }
    nonZeroColumns = columns_;
    nonZeroValues = values_.data();
  }

  bool endsBefore(double longestItem) const { return reach_ * longestItem < threshold; }

  void offer(const Catalogue& catalogue, std::size_t panel, const float* scores, std::uint64_t reached) {
    for (reached &= open_[panel]; reached != 0; reached &= reached - 1) {
      const int lane = std::countr_zero(reached);
      best.offer(catalogue.candidateAt[panel * kPanelItems + lane], scores[lane]);
    }
    threshold = best.threshold();
  }

 private:
  void close(std::size_t place) { open_[place / kPanelItems] &= ~(std::uint64_t{1} << place % kPanelItems); }

  double reach_;
  std::vector<std::uint64_t> open_;  // By panel: a bit for each item that may be listed.

  std::vector<Index> columns_;
  std::vector<float> values_;
};

void searchPanels(const Catalogue& catalogue, int columns, std::vector<Search>& searches,
                  const Progress& progress) {
  std::ptrdiff_t zeros = 0;
  for (const Search& search : searches) zeros += std::count(search.factors, search.factors + columns, 0.0F);
  const bool sparse = 2 * zeros > columns * std::ssize(searches);
  std::vector<Search*> live;
  for (Search& search : searches) {
    if (sparse) search.listNonZeros(columns);
    live.push_back(&search);
  }

  Matrix scores(static_cast<Index>(live.size()) + simd::kSpareScoreRows, kPanelItems);
  std::vector<std::uint64_t> reached(live.size());
  std::vector<const simd::PanelUser*> users;
  for (std::size_t panel = 0; panel < catalogue.panels.size() && !live.empty(); ++panel) {
    progress.check();
    std::erase_if(live, [&](const Search* search) { return search->endsBefore(catalogue.longest[panel]); });
    users.assign(live.begin(), live.end());
    if (sparse) {
      simd::scoreSparsePanel(users, catalogue.panels[panel].row(0), scores, reached.data());
    } else {
      simd::scoreDensePanel(users, catalogue.panels[panel].row(0), columns, scores, reached.data());
    }
    for (Index j = 0; j < std::ssize(live); ++j) {
      if (reached[j] != 0) live[j]->offer(catalogue, panel, scores.row(j), reached[j]);
    }
  }
}

}  // namespace

void scoreItems(const Matrix& users, Index user, const Matrix& items, std::span<const Index> wanted,
                std::span<float> scores) {
  simd::scoreListed(users.row(user), items, wanted, scores.data());
}

void forEachTopList(const Matrix& users, const Matrix& items, const TopListQuery& query, const TakeList& take,
                    const Progress& progress) {
  constexpr std::size_t kUsersAPass = 96;
  const std::span<const TopListRequest> requests = query.requests;
  const Catalogue catalogue(items, query, progress);
  forEachChunk(requests.size(), kUsersAPass, progress, [&](std::size_t first, std::size_t end) {
    std::vector<Search> searches;
    searches.reserve(end - first);
    for (std::size_t request = first; request < end; ++request) {
      searches.emplace_back(users, requests[request], catalogue, query.hidden.row(requests[request].user));
    }
    searchPanels(catalogue, items.columns(), searches, progress);
    for (std::size_t request = first; request < end; ++request) {
      progress.check();
      handOver(searches[request - first].best, catalogue.candidates, request, take);
    }
  });
}

RowRanker::RowRanker(const TopListQuery& query, Index items)
    : query_(query),
      candidates_(candidatesOf(query, items)),
      positionOf_((items + kPanelItems - 1) / kPanelItems * kPanelItems, -1) {
  for (Index position = 0; const Index item : candidates_) positionOf_[item] = position++;
}

void RowRanker::rank(std::size_t request, float* scores, const TakeList& take) const {
  // NaN reaches no threshold.
  for (const Index item : query_.hidden.row(query_.requests[request].user).indices) scores[item] = NAN;
  BestItems best(lengthWithin(query_.requests[request], candidates_));
  for (std::size_t first = 0; first < positionOf_.size(); first += kPanelItems) {
    for (auto reached = simd::scoresReaching(scores + first, best.threshold()); reached != 0;
         reached &= reached - 1) {
      const std::size_t item = first + std::countr_zero(reached);
      if (positionOf_[item] >= 0) best.offer(positionOf_[item], scores[item]);
    }
  }
  handOver(best, candidates_, request, take);
}

}  // namespace asnmf
