#pragma once

#include "core/models/model.h"

// What Seq-EASE and Seq-NMF share. Both regress T on S, which have a row for each event: T marks its item,
// and S weighs the user's items before it and beside it. A history is scored from a like row q.
namespace asnmf {

// All that such a regression needs of the data. Both are items × items.
struct Transitions {
  SparseMatrix gram;   // SᵀS
  SparseMatrix cross;  // SᵀT

  std::size_t bytes() const { return gram.bytes() + cross.bytes(); }
};

// The `options` of these hold every setting.
std::shared_ptr<const Transitions> transitionsOf(const TrainingData& data, const FitOptions& options,
                                                 const Progress& progress);
// Users × items: each user's q.
SparseMatrix queriesOf(const TrainingData& data, const FitOptions& options, const Progress& progress);
// Equal for fits that differ only in q.
std::uint64_t keyWithoutQuery(const FitOptions& options);

// The settings of S, q and the ridge, followed by the model's `own`.
std::vector<SettingSpec> transitionSpecs(const std::vector<SettingSpec>& own);
Settings transitionDefaults(const TrainingData& data);
// The quick check tries those of q, which cost no fit, and with `checksFits` the others too.
std::vector<SearchAxis> transitionAxes(bool checksFits);
QStringList transitionDepartures(const Settings& resolved);
// The peak memory of transitionsOf().
double transitionBytes(Index users, Index items, std::int64_t pairs, const Settings& settings);

}  // namespace asnmf
