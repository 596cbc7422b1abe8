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

// The items in panels, longest first. No score passes ‖user‖ ‖item‖, so a user's search ends at the first
// panel whose longest item cannot reach their list.
struct Catalogue {
  std::vector<Index> itemAt;
  std::vector<Index> placeOf;
  std::vector<double> longest;  // By panel.
  std::vector<Matrix> panels;

  Catalogue(const Matrix& items, const Progress& progress) : itemAt(items.rows()), placeOf(items.rows()) {
    std::vector<double> lengths(items.rows());
    forEachChunk(lengths.size(), 1024, progress, [&](std::size_t first, std::size_t end) {
      for (auto item = static_cast<Index>(first); item < static_cast<Index>(end); ++item) {
        const double length = lengthOf(items.row(item), items.columns());
        lengths[item] = std::isnan(length) ? 0 : length;
      }
    });
    std::iota(itemAt.begin(), itemAt.end(), 0);
    std::stable_sort(itemAt.begin(), itemAt.end(), [&](Index a, Index b) { return lengths[a] > lengths[b]; });
    panels.resize((itemAt.size() + kPanelItems - 1) / kPanelItems);
    longest.resize(panels.size());
    forEachChunk(itemAt.size(), kPanelItems, progress, [&](std::size_t first, std::size_t end) {
      longest[first / kPanelItems] = lengths[itemAt[first]];
      Matrix& panel = panels[first / kPanelItems] = Matrix(items.columns(), kPanelItems);
      for (std::size_t place = first; place < end; ++place) {
        placeOf[itemAt[place]] = static_cast<Index>(place);
        const float* row = items.row(itemAt[place]);
        for (int k = 0; k < items.columns(); ++k) panel(k, static_cast<int>(place - first)) = row[k];
      }
    });
  }
};

// A score and an item as one number that is larger for the one that ranks before.
std::uint64_t rankKey(float score, Index item) {
  const auto bits = std::bit_cast<std::uint32_t>(score + 0.0F);  // −0 becomes 0.
  const std::uint32_t ordered = bits ^ ((0 - (bits >> 31)) | 0x80000000U);
  return static_cast<std::uint64_t>(ordered) << 32 | ~static_cast<std::uint32_t>(item);
}

ScoredItem fromRankKey(std::uint64_t key) {
  const auto ordered = static_cast<std::uint32_t>(key >> 32);
  return {static_cast<Index>(~static_cast<std::uint32_t>(key)),
          std::bit_cast<float>(ordered ^ (((ordered >> 31) - 1) | 0x80000000U))};
}

// One user's best items so far.
class Search : public simd::PanelUser {
 public:
  Search(const Matrix& users, TopListRequest request, const Catalogue& catalogue, SparseRow hidden)
      : PanelUser{users.row(request.user), {}, nullptr, -std::numeric_limits<float>::infinity()},
        wanted_(std::clamp<std::ptrdiff_t>(request.length, 0, std::ssize(catalogue.itemAt))),
        // The margin covers the rounding of a float32 sum of this many products.
        reach_(lengthOf(factors, users.columns()) * (1 + 2e-7 * (users.columns() + 1))),
        open_(catalogue.panels.size(), ~std::uint64_t{0}),
        best_(wanted_ + 1, 0) {
    best_.back() = ~std::uint64_t{0};
    for (const Index item : hidden.indices) close(catalogue.placeOf[item]);
    for (std::size_t place = catalogue.itemAt.size(); place % kPanelItems != 0; ++place) close(place);
  }

  void listNonZeros(int columns) {
    for (int k = 0; k < columns; ++k) {
      if (factors[k] == 0) continue;
      columns_.push_back(k);
      values_.push_back(factors[k]);
    }
    nonZeroColumns = columns_;
    nonZeroValues = values_.data();
  }

  bool endsBefore(double longestItem) const { return wanted_ == 0 || reach_ * longestItem < threshold; }

  void offer(const Catalogue& catalogue, std::size_t panel, const float* scores, std::uint64_t reached) {
    for (reached &= open_[panel]; reached != 0; reached &= reached - 1) {
      const int lane = std::countr_zero(reached);
      const std::uint64_t key = rankKey(scores[lane], catalogue.itemAt[panel * kPanelItems + lane]);
      if (key > best_[0]) replaceWorst(key);
    }
    if (best_[0] != 0) threshold = fromRankKey(best_[0]).score;
  }

  void finish(std::vector<ScoredItem>& list) {
    best_.pop_back();
    std::sort(best_.begin(), best_.end(), std::greater<>());
    list.clear();
    for (const std::uint64_t key : best_) {
      if (key != 0) list.push_back(fromRankKey(key));
    }
  }

 private:
  void close(std::size_t place) { open_[place / kPanelItems] &= ~(std::uint64_t{1} << place % kPanelItems); }

  void replaceWorst(std::uint64_t key) {
    std::size_t hole = 0;
    for (std::size_t child = 1; child < wanted_; child = 2 * hole + 1) {
      child += best_[child + 1] < best_[child] ? 1 : 0;
      if (key < best_[child]) break;
      best_[hole] = best_[child];
      hole = child;
    }
    best_[hole] = key;
  }

  std::size_t wanted_;
  double reach_;
  std::vector<std::uint64_t> open_;  // By panel: a bit for each item that may be listed.
  // A heap of rank keys with the worst on top, 0 for a free place, and one largest key after its end.
  std::vector<std::uint64_t> best_;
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

void forEachTopList(const Matrix& users, const Matrix& items, const SparseMatrix& hidden,
                    std::span<const TopListRequest> requests,
                    const std::function<void(std::size_t request, std::span<const ScoredItem> list)>& take,
                    const Progress& progress) {
  constexpr std::size_t kUsersAPass = 96;
  const Catalogue catalogue(items, progress);
  forEachChunk(requests.size(), kUsersAPass, progress, [&](std::size_t first, std::size_t end) {
    std::vector<Search> searches;
    searches.reserve(end - first);
    for (std::size_t request = first; request < end; ++request) {
      searches.emplace_back(users, requests[request], catalogue, hidden.row(requests[request].user));
    }
    searchPanels(catalogue, items.columns(), searches, progress);
    std::vector<ScoredItem> list;
    for (std::size_t request = first; request < end; ++request) {
      progress.check();
      searches[request - first].finish(list);
      take(request, list);
    }
  });
}

}  // namespace asnmf
