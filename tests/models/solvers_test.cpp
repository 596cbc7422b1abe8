#include <cfloat>
#include <cmath>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/models/refit.h"
#include "core/models/row_solvers.h"
#include "core/models/sisa.h"
#include "core/models/training.h"
#include "tests/models/dense_reference.h"
#include "tests/models/variants.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

// The fast solvers against the dense reference.
class SolversTest : public QObject {
  Q_OBJECT

  // Within one vector, across a few, and past the widths that the kernels unroll.
  static constexpr std::array kRanks{3, 20, 70, 140};

  static Settings objectiveFor(Task task, int iterations) {
    if (task == Task::Ratings) return {{"algorithm", "plain"}, {"lambda", 0.2}, {"iterations", iterations}};
    return {{"algorithm", "plain"}, {"weight", 0.3}, {"lambda", 0.04}, {"iterations", iterations}};
  }

  // With the centred ridge or the graph, and for AS-NMF some sparsity.
  static Settings extendedObjectiveFor(const Variant& variant, int iterations) {
    Settings settings = objectiveFor(variant.task, iterations);
    settings.insert(variant.task == Task::Ratings ? Settings{{"centre", kYes}, {"lambda", 1}}
                                                  : Settings{{"graph", 0.6}});
    if (variant.isNonNegative()) settings["sparsity"] = 0.01;
    return settings;
  }

  static Variant multiplicative(Task task) {
    return {&modelNamed("as-nmf"), task, {{"solver", "multiplicative"}}};
  }

  static void watch(const Variant& variant, const TrainingData& data, int rank, const Settings& settings,
                    const std::function<void(const Iteration&)>& check) {
    FitOptions options = variant.options(rank, settings);
    options.onIteration = [&](const Iteration& iteration) {
      check(iteration);
      return !QTest::currentTestFailed();
    };
    QCOMPARE(variant.factorModel().fit(data, options, {}).iterations, settings["iterations"].toInt());
  }

 private Q_SLOTS:
  void reportedObjectiveIsTheDenseOne_data() { addVariantRows({"as-nmf", "wmf"}); }
  void reportedObjectiveIsTheDenseOne() {
    QFETCH(Variant, variant);
    const TrainingData data = tasteData(variant.task, 40, 30, 9);
    onEveryInstructionSet([&] {
      for (const int rank : kRanks) {
        watch(variant, data, rank, objectiveFor(variant.task, 2), [&](const Iteration& iteration) {
          const double expected = DenseModel(data, iteration.snapshot()).objective();
          ASNMF_VERIFY_AT_MOST(std::abs(iteration.objective() / expected - 1), 1e-5);
        });
      }
    });
  }

  void convergesToAStationaryPoint_data() { addVariantRows({"as-nmf", "wmf"}); }
  void convergesToAStationaryPoint() {
    QFETCH(Variant, variant);
    const TrainingData data = tasteData(variant.task, 24, 20, 7);
    // A multiplicative update moves an entry near 0 only very slowly.
    const bool slow = variant.settings.value("solver") == "multiplicative";
    const double tolerance = slow ? 0.015 : 0.003;
    const auto distanceAfter = [&](int rank, int iterations) {
      const Factors fit = variant.fit(data, rank, objectiveFor(variant.task, iterations));
      return DenseModel(data, fit).distanceFromStationary(variant.isNonNegative());
    };
    Settings barelyBegun = objectiveFor(variant.task, 1);
    barelyBegun["start"] = "random";
    ASNMF_VERIFY_AT_MOST(
        2 * tolerance,
        DenseModel(data, variant.fit(data, 3, barelyBegun)).distanceFromStationary(variant.isNonNegative()));
    onEveryInstructionSet([&] {
      for (const int rank : {3, 20, 70})
        ASNMF_VERIFY_AT_MOST(distanceAfter(rank, slow ? 1500 : 150), tolerance);
    });
  }

  // The problem has local minima, so both start from the fast solver's first iterate, and may still part.
  void reachesTheDenseSolversObjective_data() { addVariantRows({"as-nmf", "wmf"}); }
  void reachesTheDenseSolversObjective() {
    QFETCH(Variant, variant);
    const TrainingData data = tasteData(variant.task, 40, 30, 10);
    DenseModel dense(data, variant.fit(data, 3, objectiveFor(variant.task, 1)));
    for (int step = 0; step < 80; ++step) dense.coordinateStep(variant.isNonNegative());
    const double reached =
        DenseModel(data, variant.fit(data, 3, objectiveFor(variant.task, 800))).objective();
    ASNMF_VERIFY_AT_MOST(std::abs(reached / dense.objective() - 1), 0.01);
  }

  void theExtendedObjectiveIsReportedAndMinimised_data() { addVariantRows({"as-nmf", "wmf"}); }
  void theExtendedObjectiveIsReportedAndMinimised() {
    QFETCH(Variant, variant);
    const TrainingData data = tasteData(variant.task, 24, 20, 7);
    onEveryInstructionSet([&] {
      for (const int rank : {3, 20}) {
        double previous = std::numeric_limits<double>::infinity();
        watch(variant, data, rank, extendedObjectiveFor(variant, 10), [&](const Iteration& iteration) {
          const double expected = DenseModel(data, iteration.snapshot()).objective();
          ASNMF_VERIFY_AT_MOST(std::abs(iteration.objective() / expected - 1), 1e-4);
          // Once it has converged, rounding the factors to float may raise it.
          ASNMF_VERIFY_AT_MOST(expected, std::exchange(previous, expected) * (1 + FLT_EPSILON));
        });
      }
    });
    Factors fit = variant.fit(data, 3, extendedObjectiveFor(variant, 1500));
    const double distance = DenseModel(data, fit).distanceFromStationary(variant.isNonNegative());
    ASNMF_VERIFY_AT_MOST(distance, 0.005);
    fit.settings.insert({{"centre", kNo}, {"graph", 0}});
    ASNMF_VERIFY_AT_MOST(0.02, DenseModel(data, fit).distanceFromStationary(variant.isNonNegative()));
  }

  // The last block of columns is narrower than the others.
  void atAHighRankTheObjectiveIsReportedAndFalls() {
    const TrainingData data = tasteData(Task::Ranking, 24, 20, 7);
    for (const char* name : {"as-nmf", "wmf"}) {
      const Variant variant{&modelNamed(name), Task::Ranking, {}};
      Settings settings = extendedObjectiveFor(variant, 3);
      settings["start"] = "audiences";
      double previous = std::numeric_limits<double>::infinity();
      watch(variant, data, 790, settings, [&](const Iteration& iteration) {
        const double expected = DenseModel(data, iteration.snapshot()).objective();
        ASNMF_VERIFY_AT_MOST(std::abs(iteration.objective() / expected - 1), 1e-4);
        ASNMF_VERIFY_AT_MOST(expected, std::exchange(previous, expected));
      });
    }
  }

  void descentByBlocksReachesTheSameRows() {
    constexpr int kRank = 790;
    const TrainingData data = tasteData(Task::Ranking, 6, 60, 25);
    const std::vector<Index> users = occupiedRows(data.byUser);
    const std::vector<Index> items = occupiedRows(data.byItem);
    const Matrix fixed = randomRows(data.byItem, data.itemKeys, kRank, 1, -0.1, 0.1, {});
    const Matrix targets = randomRows(data.byUser, data.userKeys, kRank, 2, 0, 0.05, {});
    const Matrix gram = gramMatrix(fixed, items);
    const std::vector<float> extraWeights(data.byUser.entries(), 2);
    onEveryInstructionSet([&] {
      for (const float* extra : {static_cast<const float*>(nullptr), extraWeights.data()}) {
        Matrix byBlocks = targets;
        Matrix whole = targets;
        const auto stepOf = [&](Matrix& moving) {
          return HalfStep{data.byUser,
                          fixed,
                          static_cast<Index>(items.size()),
                          {.weight = 0.3, .lambda = 0.1, .sparsity = 0.001},
                          moving,
                          &targets,
                          extra};
        };
        for (int descent = 0; descent < 20; ++descent) {
          updateRows(stepOf(byBlocks), users, gram, Solver::CoordinateDescent, {});
          simd::coordinateDescent(stepOf(whole), users, gram);
        }
        QVERIFY(relativeError(denseOf(targets), denseOf(whole)) > 0.1);
        ASNMF_VERIFY_AT_MOST(relativeError(denseOf(byBlocks), denseOf(whole)), 1e-3);
      }
    });
  }

  void aNewUserMinimisesTheExtendedObjective_data() { addVariantRows({"as-nmf", "wmf"}); }
  void aNewUserMinimisesTheExtendedObjective() {
    QFETCH(Variant, variant);
    const TrainingData data = tasteData(variant.task, 30, 30, 9);
    const Factors fit = variant.fit(data, 5, extendedObjectiveFor(variant, 10));
    RowProblem problem(data.byUser.row(3), data.byItem, fit.settings);
    if (fit.isCentred()) problem.target = denseOf(fit.meanUser)[0];
    ASNMF_VERIFY_AT_MOST(
        relativeError(denseOf(foldInOne(variant.factorModel(), data, fit, IdKind::User, data.byUser.row(3))),
                      {problem.minimiser(denseOf(fit.items), variant.isNonNegative())}),
        1e-4);
  }

  // The refit's definition, with every row solved exactly.
  void theRefitLearnsEachItemFromRowsWithoutIt_data() { addVariantRows({"as-nmf", "wmf"}, {Task::Ranking}); }
  void theRefitLearnsEachItemFromRowsWithoutIt() {
    QFETCH(Variant, variant);
    const TrainingData data = tasteData(Task::Ranking, 40, 30, 9);
    const Factors fit = variant.fit(data, 3, objectiveFor(Task::Ranking, 30));
    const auto foldOf = [&](Index user, Index item) {
      return static_cast<int>(keyOf(7, data.userKeys[user], data.itemKeys[item]) % 4);
    };
    const Dense firstItems = denseOf(fit.items);
    Dense folded;
    for (Index row = 0; row < 4 * data.users(); ++row) {
      SparseMatrix history;
      for (const Index item : data.byUser.row(row / 4).indices) {
        if (foldOf(row / 4, item) != row % 4) history.append(item, 4.0F / 3);
      }
      history.endRow();
      folded.push_back(RowProblem(history.row(0), data.byItem, fit.settings)
                           .minimiser(firstItems, variant.isNonNegative()));
    }

    Dense expected{Vector(3)};
    for (Index item = 1; item < data.items(); ++item) {
      const SparseRow audience = data.byItem.row(item);
      RowProblem problem(audience, data.byUser, {{"weight", 0.9}, {"lambda", 0.04}});
      const double ridge = 4 * problem.ridge();
      problem.x.assign(folded.size(), 0);
      problem.weights.assign(folded.size(), 0.9);
      for (const Index user : audience.indices) {
        std::fill_n(&problem.weights[4 * user], 4, 0);
        problem.weights[4 * user + foldOf(user, item)] = 4;
        problem.x[4 * user + foldOf(user, item)] = 1;
      }
      problem.lambda *= ridge / problem.ridge();
      for (const double value : firstItems[item]) problem.target.push_back(value / 2);
      expected.push_back(problem.minimiser(folded, variant.isNonNegative()));
    }
    QVERIFY(relativeError(firstItems, expected) > 0.1);
    onEveryInstructionSet([&] {
      const Matrix refitted =
          refitItems(data, fit.users, fit.items, FactorisationSettings::of(fit.settings, data), 7, {});
      ASNMF_VERIFY_AT_MOST(relativeError(denseOf(refitted), expected), 0.005);
    });
  }

  void multiplicativeRuleHoldsStepForStep() {
    onEveryInstructionSet([&] {
      for (const Task task : {Task::Ranking, Task::Ratings}) {
        const TrainingData data = tasteData(task, 40, 30, 9);
        for (const int rank : kRanks) {
          std::optional<DenseModel> dense;
          watch(multiplicative(task), data, rank, objectiveFor(task, 4), [&](const Iteration& iteration) {
            const Factors fit = iteration.snapshot();
            if (dense) {
              dense->multiplicativeStep();
              ASNMF_VERIFY_AT_MOST(relativeError(denseOf(fit.items), dense->items), 1e-5);
              ASNMF_VERIFY_AT_MOST(relativeError(denseOf(fit.users), dense->users), 1e-5);
            }
            dense.emplace(data, fit);
          });
        }
      }
    });
  }

  void multiplicativeUpdatesNeverRaiseTheObjective() {
    // Equation 8, then with a ridge; classic NMF, then weighted with a ridge.
    const std::vector<std::pair<Task, Settings>> cases{{Task::Ratings, {{"lambda", 0}}},
                                                       {Task::Ratings, {{"lambda", 0.2}}},
                                                       {Task::Ranking, {{"weight", 1}, {"lambda", 0}}},
                                                       {Task::Ranking, {{"weight", 0.05}, {"lambda", 0.1}}}};
    for (auto [task, settings] : cases) {
      const TrainingData data = tasteData(task, 40, 30, 9);
      settings.insert({{"iterations", 150}, {"start", "random"}});
      Vector objectives;
      watch(multiplicative(task), data, 5, settings, [&](const Iteration& iteration) {
        objectives.push_back(DenseModel(data, iteration.snapshot()).objective());
      });
      for (std::size_t step = 1; step < objectives.size(); ++step)
        ASNMF_VERIFY_AT_MOST(objectives[step], objectives[step - 1] * (1 + 1e-7));
      ASNMF_VERIFY_AT_MOST(objectives.back(), 0.95 * objectives.front());
    }
  }

  void foldInIsTheExactMinimiser_data() { addVariantRows({"as-nmf", "wmf"}); }
  void foldInIsTheExactMinimiser() {
    QFETCH(Variant, variant);
    const TrainingData data = tasteData(variant.task, 30, 30, 9);
    // Index 0 has no training data. One entry leaves most coordinates at the bound.
    const SparseMatrix samples =
        trainingOf(variant.task, 30, {{{4, 5}}, {{0, 3}, {1, 5}, {2, 1}, {7, 0}, {9, 4}}}).byUser;
    for (const int restarts : {1, 3}) {
      const Factors fit = variant.fit(data, 5, {{"algorithm", "plain"}, {"restarts", restarts}});
      for (Index sample = 0; sample < samples.rows(); ++sample) {
        const SparseRow known = samples.row(sample);
        const Matrix user = foldInOne(variant.factorModel(), data, fit, IdKind::User, known);
        const Matrix item = foldInOne(variant.factorModel(), data, fit, IdKind::Item, known);
        // In a mean of runs, the users carry the division.
        for (int run = 0; run < restarts; ++run) {
          const Vector bestUser = RowProblem(known, data.byItem, fit.settings)
                                      .minimiser(partOf(fit.items, run, restarts), variant.isNonNegative());
          const Vector bestItem =
              RowProblem(known, data.byUser, fit.settings)
                  .minimiser(partOf(fit.users, run, restarts, restarts), variant.isNonNegative());
          ASNMF_VERIFY_AT_MOST(relativeError(partOf(user, run, restarts, restarts), {bestUser}), 1e-4);
          ASNMF_VERIFY_AT_MOST(relativeError(partOf(item, run, restarts), {bestItem}), 1e-4);
        }
      }
    }
  }

  void theRidgeExponentHoldsInTrainingAndFoldIn_data() { addVariantRows({"as-nmf", "wmf"}); }
  void theRidgeExponentHoldsInTrainingAndFoldIn() {
    QFETCH(Variant, variant);
    const TrainingData data = tasteData(variant.task, 24, 20, 7);
    Settings settings = objectiveFor(variant.task, 1500);
    settings["exponent"] = 0.8;
    Factors fit = variant.fit(data, 3, settings);
    const bool nonNegative = variant.isNonNegative();
    ASNMF_VERIFY_AT_MOST(DenseModel(data, fit).distanceFromStationary(nonNegative), 0.005);
    const SparseRow known = data.byUser.row(1);
    const Vector best =
        RowProblem(known, data.byItem, fit.settings).minimiser(denseOf(fit.items), nonNegative);
    ASNMF_VERIFY_AT_MOST(
        relativeError(denseOf(foldInOne(variant.factorModel(), data, fit, IdKind::User, known)), {best}),
        1e-4);
    fit.settings["exponent"] = 0;
    ASNMF_VERIFY_AT_MOST(0.01, DenseModel(data, fit).distanceFromStationary(nonNegative));
  }

  void sisaAveragesTheScoresOfAWmfForEachShard_data() { addVariantRows({"sisa"}); }
  void sisaAveragesTheScoresOfAWmfForEachShard() {
    QFETCH(Variant, variant);
    const TrainingData data = tasteData(variant.task, 150, 20, 9);
    const Factors fit = variant.fit(data, 3, objectiveFor(variant.task, 300));
    const Dense users = denseOf(fit.users);
    const Dense items = denseOf(fit.items);
    Dense actual(users.size(), Vector(items.size()));
    Dense expected = actual;
    for (int shard = 0; shard < kShards; ++shard) {
      const TrainingData own = data.with(
          data.byUser.filtered([&](Index user, std::int64_t) { return shardOf(data, user) == shard; }));
      QCOMPARE(own.byItem.nonEmptyRows(), data.byItem.nonEmptyRows());
      DenseModel wmf(own, fit);
      wmf.items = partOf(fit.items, shard, kShards);
      for (Index user = 0; user < data.users(); ++user) {
        const Vector folded =
            RowProblem(data.byUser.row(user), own.byItem, fit.settings).minimiser(wmf.items, false);
        wmf.users[user] = folded;
        for (Index item = 0; item < data.items(); ++item) {
          expected[user][item] += dot(folded, wmf.items[item]) / kShards;
          actual[user][item] = dot(users[user], items[item]);
        }
      }
      ASNMF_VERIFY_AT_MOST(wmf.distanceFromStationary(false), 0.003);
    }
    ASNMF_VERIFY_AT_MOST(relativeError(actual, expected), 1e-3);
    const Matrix asNewUser = foldInOne(variant.factorModel(), data, fit, IdKind::User, data.byUser.row(1));
    ASNMF_VERIFY_AT_MOST(relativeError(denseOf(asNewUser), {users[1]}), 1e-3);
  }

  void forgettingEqualsTrainingWithoutTheUser_data() { addVariantRowsWithExtensions({"sisa"}); }
  void forgettingEqualsTrainingWithoutTheUser() {
    QFETCH(Variant, variant);
    // So sparse that some users are alone in their shard, or alone in having an item.
    for (const TrainingData& data : {tasteData(variant.task, 8, 12, 3), tasteData(variant.task, 40, 90, 5)}) {
      const Factors fit =
          variant.factorModel().fit(data, {.rank = 4, .seed = 7, .settings = variant.settings}, {});
      for (Index user = 0; user < data.users(); ++user) {
        const TrainingData rest = withoutUser(data, user);
        QCOMPARE(rest.byUser.entries(), data.byUser.entries() - data.byUser.row(user).size());
        QVERIFY(rest.byUser.row(user).empty());
        const Factors retrained =
            variant.factorModel().fit(rest, {.rank = 4, .seed = 7, .settings = fit.settings}, {});
        const Factors forgotten = forgetUser(data, fit, user, 7);
        QVERIFY2(forgotten.users == retrained.users && forgotten.items == retrained.items,
                 qPrintable(QString("user %1 of %2").arg(user).arg(data.users())));
        QCOMPARE(forgotten.users == fit.users && forgotten.items == fit.items, data.byUser.row(user).empty());
      }
    }
  }
};

ASNMF_REGISTER_TEST(SolversTest)

}  // namespace asnmf::test

#include "solvers_test.moc"
