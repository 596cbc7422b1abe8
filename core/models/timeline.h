#pragma once

#include <compare>

#include "core/base/progress.h"
#include "core/data/training_data.h"

namespace asnmf {

// Each user's visits in the order of time. A visit is the items of one moment, such as a basket; they have no
// order among themselves.
struct Timeline {
  struct Moment {
    std::int64_t time = 0;
    std::int32_t nanoseconds = 0;

    auto operator<=>(const Moment&) const = default;
  };

  static constexpr double kBytesAnEvent = 48;  // At most, with a number or two for each visit.

  SparseMatrix visits;               // Visits × items, all ones.
  std::vector<Moment> moments;       // By visit.
  std::vector<Index> firstVisit{0};  // User u has the visits [firstVisit[u], firstVisit[u + 1]).

  // Of the pairs in data.byUser, without the rows that are no interaction, such as a return.
  Timeline(const TrainingData& data, const Progress& progress);

  Index users() const { return static_cast<Index>(firstVisit.size()) - 1; }
  std::size_t bytes() const { return visits.bytes() + moments.size() * sizeof(Moment); }

  // Users × items: the sum of weights[visit] over the user's visits that hold the item.
  SparseMatrix summedByUser(std::span<const float> weights, const Progress& progress) const;
};

}  // namespace asnmf
