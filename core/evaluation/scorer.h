#pragma once

#include "core/kernels/scoring.h"
#include "core/models/model.h"

namespace asnmf {

// What evaluation needs from a model, so that built-in and outside models pass through the same protocols.
class Scorer {
 public:
  using TakeList = std::function<void(std::size_t request, std::span<const ScoredItem> list)>;

  virtual ~Scorer() = default;

  // Ranking scores, or predicted ratings in the file's units. NaN where the model has none.
  virtual void score(Index user, std::span<const Index> items, std::span<float> scores) const = 0;

  // As forEachTopList. A list is cut short where the model does not say how it goes on.
  virtual void topLists(std::span<const TopListRequest> requests, const TakeList& take,
                        const Progress& progress) const = 0;
};

}  // namespace asnmf
