#pragma once

#include "core/models/model.h"

// Starting points that follow the data smoothly: a small change in the data makes a small change in them.
namespace asnmf {

// Starts each factor as the audience of a few items, in a column of the given length. Every item gets a
// random weight with so heavy a tail that a few dominate, popular ones most often. Factors that differ from
// the outset settle sooner than near copies of each other, which magnify every accident as they part.
Matrix anchoredUsers(const TrainingData& data, int rank, std::uint64_t key, double length,
                     const Progress& progress);

// Starts each factor as the audience of one item, of length 1. Items are drawn without replacement, popular
// ones most often. Such factors are sparse from the outset, and need no product of the size of rank³.
Matrix audiencesOfItems(const TrainingData& data, int rank, std::uint64_t key, const Progress& progress);

void raiseToFloor(Matrix& factors, std::span<const Index> rows, float floor, const Progress& progress);

// Rotates signed factors, which changes no score, until little of them is negative, and then raises what is
// below `floor` to it. The search begins at the rotation that brings `users` nearest to `guide`.
void makeNonNegative(const TrainingData& data, Matrix& users, Matrix& items, const Matrix& guide, float floor,
                     const Progress& progress);

}  // namespace asnmf
