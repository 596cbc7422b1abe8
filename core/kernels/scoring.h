#pragma once

#include <functional>
#include <span>

#include "core/base/progress.h"
#include "core/kernels/best_items.h"
#include "core/kernels/matrix.h"

namespace asnmf {

// scores[j] = users.row(user) · items.row(wanted[j]), in the same bits as forEachTopList gives.
void scoreItems(const Matrix& users, Index user, const Matrix& items, std::span<const Index> wanted,
                std::span<float> scores);

struct TopListRequest {
  Index user;
  int length;
};

// Gets a user's score of every item. It is called from several threads at once.
using TakeScores = std::function<void(Index user, const float* scores)>;

struct TopListQuery {
  std::span<const TopListRequest> requests;
  const SparseMatrix& hidden;  // Users × items: what each user's list leaves out.
  // The items that may be listed, in the order that settles ties. Without any: every item, by id.
  std::span<const Index> candidates = {};
  // Only a model that finds every score anyway calls it, and so spares the caller a second pass.
  TakeScores takeScores = {};
};

// Gets a request's position and its list, best first. It is called from several threads at once.
using TakeList = std::function<void(std::size_t request, std::span<const ScoredItem> list)>;

// For scores that are products of factors.
void forEachTopList(const Matrix& users, const Matrix& items, const TopListQuery& query, const TakeList& take,
                    const Progress& progress = {});

}  // namespace asnmf
