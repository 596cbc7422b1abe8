#pragma once

#include <QTest>

#include "core/models/factor_model.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/matrices.h"

namespace asnmf::test {

// A model with one of its solvers, on one task.
struct Variant {
  const Model* model = nullptr;
  Task task = Task::Ranking;
  Settings settings;

  bool isNonNegative() const { return model->identity().nonNegative; }
  // `more` is laid over `settings`.
  FitOptions options(int rank, const Settings& more = {}) const;
  FittedPtr train(const TrainingData& data, int rank, const Settings& more = {}) const {
    return model->train(data, options(rank, more), {});
  }
  // With times and the rule on seen items, where the model needs them.
  TrainingData suited(const TrainingData& data) const;
  // These two are for a model with factors.
  const FactorModel& factorModel() const { return factorModelNamed(model->identity().name); }
  Factors fit(const TrainingData& data, int rank, const Settings& more = {}) const {
    return factorModel().fit(data, options(rank, more), {});
  }
};

// The row of one new user or item.
inline Matrix foldInOne(const FactorModel& model, const TrainingData& data, const Factors& fit,
                        IdKind newcomer, SparseRow known) {
  return model.foldIn(data, fit, newcomer,
                      SparseMatrix::ofRow(known, newcomer == IdKind::User ? data.items() : data.users()), {});
}

// Adds the column "variant", and a row for each of these tasks and each solver of the named models, or of
// all.
void addVariantRows(const QStringList& names = {},
                    const std::vector<Task>& tasks = {Task::Ranking, Task::Ratings});

// Those, and further rows with the settings that no default turns on by itself.
void addVariantRowsWithExtensions(const QStringList& names = {});

// Every user's score of every item.
std::vector<std::vector<double>> allScores(const Scorer& model, Index users, Index items);

// Each pair gets one event at one of a few moments, so that some share theirs.
TrainingData withTimes(TrainingData data, Seen seen = Seen::Excluded);

// Synthetic, with three taste groups. User 0 and item 0 have no entries.
TrainingData tasteData(Task task, Index users, Index items, double meanInteractions);

// What keeps a network small and its training short.
Settings quickSettings(const Model& model);

}  // namespace asnmf::test

Q_DECLARE_METATYPE(asnmf::test::Variant)

// Prints both numbers when it fails. NaN fails.
#define ASNMF_VERIFY_AT_MOST(value, limit) QCOMPARE_LE(static_cast<double>(value), static_cast<double>(limit))
