#pragma once

#include <QDir>

#include "core/models/model.h"

namespace asnmf {

// A job's users and items, each at its number. Only those with training data have one, so that neither the
// numbers nor the counts tell of the test part.
struct Numbering {
  std::vector<Index> users;
  std::vector<Index> items;

  static Numbering of(const TrainingData& data);
  int listLength(int wanted) const { return std::min(wanted, static_cast<int>(items.size())); }
};

// What a program wrote, by the dataset's indices: factors, or else lists.
struct JobAnswer {
  Factors factors = {};
  std::vector<std::vector<ScoredItem>> lists = {};  // By user, best first.
};

// job.json, train.csv, users.csv and items.csv. `options` hold the resolved settings.
void writeJob(const QDir& folder, const TrainingData& data, const FitOptions& options, int top, int threads,
              const Progress& progress);

// U.csv and V.csv, or top.csv. Throws Error, naming the first fault.
JobAnswer readAnswer(const QDir& folder, const TrainingData& data, int top, const Progress& progress);

}  // namespace asnmf
