#pragma once

#include <functional>
#include <span>

#include "core/base/progress.h"
#include "core/kernels/matrix.h"

namespace asnmf {

struct ScoredItem {
  Index item;
  float score;
};

// Higher scores first; ties go by id.
inline bool ranksBefore(const ScoredItem& a, const ScoredItem& b) {
  return a.score != b.score ? a.score > b.score : a.item < b.item;
}

// scores[j] = users.row(user) · items.row(wanted[j]), in the same bits as forEachTopList gives.
void scoreItems(const Matrix& users, Index user, const Matrix& items, std::span<const Index> wanted,
                std::span<float> scores);

struct TopListRequest {
  Index user;  // A row of `users` and of `hidden`.
  int length;
};

// Finds each requested user's best items outside their row of `hidden`, best first, and hands them to `take`
// with the request's position. `take` is called from several threads at once.
void forEachTopList(const Matrix& users, const Matrix& items, const SparseMatrix& hidden,
                    std::span<const TopListRequest> requests,
                    const std::function<void(std::size_t request, std::span<const ScoredItem> list)>& take,
                    const Progress& progress = {});

}  // namespace asnmf
