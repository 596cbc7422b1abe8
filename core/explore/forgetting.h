#pragma once

#include "core/explore/recommender.h"
#include "core/figures/figure.h"
#include "core/figures/table.h"

namespace asnmf {

inline constexpr const char* kForgettingModel = "sisa";

struct ForgottenUser {
  Index user = 0;
  Index pairs = 0;
  int shard = 0;
  double shardSeconds = 0;
  double retrainSeconds = 0;
  bool identical = false;  // Whether both ways gave the same factors, bit for bit.
};

// A SISA model and the users that it has forgotten so far, the latest first.
struct Forgetting {
  Recommender sisa;
  std::vector<ForgottenUser> forgotten = {};
};

// Retrains the user's shard, and for comparison the whole model with the same settings. Throws Error when the
// model holds nothing of the user, or nothing else.
Forgetting forgetAndCompare(const Forgetting& before, Index user, const Progress& progress = {});

Table forgettingTable(const Forgetting& forgetting);
// These two give both times for the latest user, if there is one.
Figure forgettingFigure(const Forgetting& forgetting);
QString forgettingSentence(const Forgetting& forgetting);

}  // namespace asnmf
