#include "core/kernels/scoring.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/kernels/catalogue.h"
#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"
#include "core/kernels/rounded_search.h"
#include "core/kernels/score_kernels.h"

namespace asnmf {
namespace {

using simd::kPanelItems;

// One user's best items so far.
class Search : public simd::PanelUser {
 public:
  Search(const Matrix& users, TopListRequest request, const Catalogue& catalogue, SparseRow hidden)
      : PanelUser{users.row(request.user), {}, nullptr, -std::numeric_limits<float>::infinity()},
        best(lengthWithin(request, catalogue.candidates)),
        reach_(lengthOf(factors, users.columns()) * (1 + roundingShare(users.columns()))),
        open_(catalogue.openPlaces(hidden)) {
    threshold = best.threshold();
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
  double reach_;
  std::vector<std::uint64_t> open_;

  std::vector<Index> columns_;
  std::vector<float> values_;
};

void searchPanels(const Catalogue& catalogue, const std::vector<Matrix>& panels, int columns, bool sparse,
                  std::vector<Search>& searches, const Progress& progress) {
  std::vector<Search*> live;
  for (Search& search : searches) {
    if (sparse) search.listNonZeros(columns);
    live.push_back(&search);
  }

  Matrix scores(static_cast<Index>(live.size()) + simd::kSpareScoreRows, kPanelItems);
  std::vector<std::uint64_t> reached(live.size());
  std::vector<const simd::PanelUser*> users;
  for (std::size_t panel = 0; panel < panels.size() && !live.empty(); ++panel) {
    progress.check();
    std::erase_if(live, [&](const Search* search) { return search->endsBefore(catalogue.longest[panel]); });
    users.assign(live.begin(), live.end());
    if (sparse) {
      simd::scoreSparsePanel(users, panels[panel].row(0), scores, reached.data());
    } else {
      simd::scoreDensePanel(users, panels[panel].row(0), columns, scores, reached.data());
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
  const std::span<const TopListRequest> requests = query.requests;
  const Catalogue catalogue(items, query, progress);
  // Rounding doubles the speed of a dense row, which a row that is mostly zeros has anyway.
  std::vector<Index> listed;
  for (const TopListRequest& request : requests) listed.push_back(request.user);
  const double zeros = shareOfZeros(users, listed);
  if (zeros < 0.7 && roundingPays(users, items, catalogue, requests))
    return searchRounded(users, items, catalogue, query, take, progress);

  std::vector<Matrix> panels(catalogue.longest.size());
  catalogue.forEachItem(items, progress, [&](std::size_t panel, int lane, const float* row) {
    if (lane == 0) panels[panel] = Matrix(items.columns(), kPanelItems);
    for (int k = 0; k < items.columns(); ++k) panels[panel](k, lane) = row[k];
  });
  forEachChunk(requests.size(), kUsersAPass, progress, [&](std::size_t first, std::size_t end) {
    std::vector<Search> searches;
    searches.reserve(end - first);
    for (std::size_t request = first; request < end; ++request) {
      searches.emplace_back(users, requests[request], catalogue, query.hidden.row(requests[request].user));
    }
    searchPanels(catalogue, panels, items.columns(), zeros > 0.5, searches, progress);
    for (std::size_t request = first; request < end; ++request) {
      progress.check();
      handOver(searches[request - first].best, catalogue.candidates, request, take);
    }
  });
}

}  // namespace asnmf
