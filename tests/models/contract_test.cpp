#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <cmath>

#include "core/data/synthetic.h"
#include "core/evaluation/evaluate.h"
#include "tests/models/dense_reference.h"
#include "tests/models/variants.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

// What every model promises, for each task and solver.
class ContractTest : public QObject {
  Q_OBJECT

  static bool hasIterations(const Variant& variant) {
    return std::ranges::count(variant.model->settingSpecs(), QString("iterations"), &SettingSpec::name) > 0;
  }

  static Settings fewIterations(const Variant& variant) {
    return hasIterations(variant) ? Settings{{"iterations", 4}} : Settings();
  }

  static bool sameBits(const Factors& a, const Factors& b) {
    return a.users == b.users && a.items == b.items;
  }

  static Dense scoresOf(const FittedPtr& model, const TrainingData& data) {
    return allScores(*model, data.users(), data.items());
  }

  static bool allEntries(const Dense& dense, const std::function<bool(double)>& holds) {
    return std::ranges::all_of(dense, [&](const Vector& row) { return std::ranges::all_of(row, holds); });
  }

  static bool areFinite(const Dense& scores) {
    return allEntries(scores, [](double score) { return std::isfinite(score); });
  }

  // Trains, and folds in every known row and an empty one.
  static void verifyUsable(const Variant& variant, const TrainingData& data, int rank) {
    FittedPtr model;
    QCOMPARE(errorOf([&] { model = variant.train(data, rank); }), "");
    QVERIFY(areFinite(scoresOf(model, data)));
    if (const Factors* fit = model->factors()) {
      QCOMPARE(fit->users.rows(), data.users());
      QCOMPARE(fit->items.rows(), data.items());
      for (const Matrix* factors : {&fit->users, &fit->items})
        QVERIFY(!variant.isNonNegative() || allEntries(denseOf(*factors), [](double x) { return x >= 0; }));
    }
    for (Index user = -1; user < data.users(); ++user) {
      const SparseRow known = user < 0 ? SparseRow() : data.byUser.row(user);
      QVERIFY(areFinite(allScores(*model->forNewUser(data, known), 1, data.items())));
    }
    for (Index item = -1; item < data.items(); ++item) {
      const FittedPtr forItem = model->forNewItem(data, item < 0 ? SparseRow() : data.byItem.row(item));
      QCOMPARE(forItem != nullptr, variant.model->scoresNewItems());
      QVERIFY(!forItem || areFinite(allScores(*forItem, 1, data.users())));
    }
  }

  static double scoreOn(const Variant& variant, const Dataset& dataset, const SplitSpec& spec,
                        const Measure& measure) {
    const Split split = makeSplit(dataset, spec);
    return evaluate(split, *variant.train(split.train, 12), {10}).at(measure).value;
  }

 private Q_SLOTS:
  void oddShapesGiveFiniteScores_data() { addVariantRowsWithExtensions(); }
  void oddShapesGiveFiniteScores() {
    QFETCH(Variant, variant);
    const std::map<QString, Ratings> shapes{
        {"a single interaction", {{{1, 4}}}},
        {"one user", {{{0, 1}, {1, 5}, {2, 3}}}},
        {"one item", {{{2, 1}}, {{2, 5}}, {{2, 3}}}},
        {"a user who has seen every item", {{{0, 1}, {1, 5}, {2, 3}}, {{0, 2}}, {{1, 4}, {2, 4}}}},
        {"everyone has seen everything", {{{0, 3}, {1, 3}, {2, 3}}, {{0, 3}, {1, 3}, {2, 3}}}},
        {"users and items without data", {{}, {{0, 2}, {2, 5}}, {}, {{0, 4}}}},
        {"a user whose ratings are all zero", {{{0, 0}, {1, 0}}, {{0, 4}, {2, 5}}, {{1, 3}}}},
        {"only zeros", {{{0, 0}, {1, 0}}, {{2, 0}}}},
        {"a negative scale", {{{0, -10}, {1, 9.5F}}, {{0, -3}, {2, 0}}}},
        {"large counts", {{{0, 1}, {1, 3e6}}, {{0, 2e5}, {2, 7}}}}};
    for (const auto& [name, ratings] : shapes) {
      for (const int rank : {1, 2, 40}) {
        verifyUsable(variant, variant.suited(trainingOf(variant.task, 3, ratings)), rank);
        QVERIFY2(!QTest::currentTestFailed(), qPrintable(QString("%1, rank %2").arg(name).arg(rank)));
      }
    }
  }

  void valuesThatOverflowAreFittedOrNamed_data() { addVariantRowsWithExtensions(); }
  void valuesThatOverflowAreFittedOrNamed() {
    QFETCH(Variant, variant);
    const TrainingData data =
        variant.suited(trainingOf(variant.task, 2, {{{0, 3e38F}, {1, 1}}, {{0, 2e38F}, {1, 3e38F}}}));
    FittedPtr model;
    const QString error = errorOf([&] { model = variant.train(data, 2); });
    QVERIFY2(error.isEmpty() ? areFinite(scoresOf(model, data)) : error.contains("too large"),
             qPrintable(error));
  }

  void rowsWithoutDataAreZeroAndChangeNothing_data() { addVariantRowsWithExtensions(); }
  void rowsWithoutDataAreZeroAndChangeNothing() {
    QFETCH(Variant, variant);
    const TrainingData data = variant.suited(tasteData(variant.task, 40, 30, 8));
    const FittedPtr model = variant.train(data, 3);
    const Factors* fit = model->factors();
    if (fit != nullptr && fit->isCentred()) {
      QCOMPARE(denseOf(fit->items)[0], denseOf(fit->meanItem)[0]);
      QCOMPARE(denseOf(fit->users)[0], denseOf(fit->meanUser)[0]);
    } else if (variant.model->identity().name == kBlendModel) {
      // Its scores have no natural 0.
      for (const Vector& ofUser : scoresOf(model, data)) QCOMPARE_LT(ofUser[0], std::ranges::max(ofUser));
    } else {
      const Dense scores = scoresOf(model, data);
      for (const Vector& ofUser : scores) QCOMPARE(ofUser[0], 0.0);
      QVERIFY(!variant.model->identity().relatesItems || scores[0] == Vector(data.items()));
    }

    // Ids that only the test part has must not reach the model, not even as a count.
    TrainingData wider = data;
    wider.userKeys.push_back(1);
    wider.itemKeys.push_back(2);
    wider.byUser.endRow();
    ++wider.byUser.columns;
    const FittedPtr again = variant.train(wider.with(wider.byUser), 3);
    QCOMPARE(again->settings(), model->settings());
    QCOMPARE(scoresOf(again, data), scoresOf(model, data));
  }

  void listsAndNewUsersAgreeWithTheScores_data() { addVariantRowsWithExtensions(); }
  void listsAndNewUsersAgreeWithTheScores() {
    QFETCH(Variant, variant);
    const TrainingData data = variant.suited(tasteData(variant.task, 150, 90, 12));
    const FittedPtr model =
        variant.train(data, 3, hasIterations(variant) ? Settings{{"iterations", 100}} : Settings());
    const Dense scores = scoresOf(model, data);
    // Every other item, backwards, so that ties do not go by id.
    std::vector<Index> candidates;
    for (Index item = data.items() - 1; item >= 0; item -= 2) candidates.push_back(item);
    std::vector<TopListRequest> requests(data.users());
    for (Index user = 0; user < data.users(); ++user) requests[user] = {user, user % 60};
    std::vector<std::vector<std::pair<Index, double>>> lists(requests.size());
    model->topLists({requests, data.byUser, candidates},
                    [&](std::size_t user, std::span<const ScoredItem> list) {
                      for (const auto& [item, score] : list) lists[user].emplace_back(item, score);
                    },
                    {});
    for (const auto& [user, length] : requests) {
      std::vector<std::pair<Index, double>> expected;
      for (const Index item : candidates) {
        if (!data.byUser.row(user).contains(item)) expected.emplace_back(item, scores[user][item]);
      }
      std::ranges::stable_sort(expected, std::greater(), &std::pair<Index, double>::second);
      expected.resize(std::min<std::size_t>(length, expected.size()));
      QCOMPARE(lists[user], expected);
    }

    // A new user's items have no times.
    if (variant.model->identity().needs != Needs::Pairs) return;
    // BPR's rows keep the noise of their last steps, and multiplicative updates stop short of the minimum.
    // A new user of LightGCN has no embedding of their own.
    if (QStringList{"bpr", "lightgcn"}.contains(variant.model->identity().name) ||
        variant.settings.value("solver") == "multiplicative")
      return;
    ASNMF_VERIFY_AT_MOST(
        relativeError(allScores(*model->forNewUser(data, data.byUser.row(5)), 1, data.items()), {scores[5]}),
        0.02);
  }

  void stopsMidway_data() { addVariantRowsWithExtensions(); }
  void stopsMidway() {
    QFETCH(Variant, variant);
    const TrainingData data = variant.suited(tasteData(variant.task, 40, 30, 8));
    FitOptions options = variant.options(3, fewIterations(variant));
    std::stop_source stop;
    if (!hasIterations(variant)) stop.request_stop();
    int last = 0;
    options.onIteration = [&](const Iteration& iteration) {
      last = iteration.number;
      if (last == 2) stop.request_stop();
      return true;
    };
    QVERIFY_THROWS_EXCEPTION(Stopped, variant.model->train(data, options, Progress(stop.get_token())));
    if (!hasIterations(variant)) return;
    QCOMPARE(last, 2);

    Factors snapshot;
    options.onIteration = [&](const Iteration& iteration) {
      snapshot = iteration.snapshot();
      return iteration.number < 2;
    };
    const Factors early = variant.factorModel().fit(data, options, {});
    QCOMPARE(early.iterations, 2);
    // A snapshot comes before the last stages.
    QCOMPARE(sameBits(early, snapshot), !variant.settings.contains("refit"));
    QVERIFY(areFinite(scoresOf(fittedOf(early), data)));
  }

  void bitsDependOnTheSeedButNotOnThreadsOrWatching_data() { addVariantRowsWithExtensions(); }
  void bitsDependOnTheSeedButNotOnThreadsOrWatching() {
    QFETCH(Variant, variant);
    const TrainingData data = variant.suited(tasteData(variant.task, 2500, 700, 12));
    FitOptions options = variant.options(20, fewIterations(variant));
    const auto fitOn = [&](int threads) {
      const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
      return tbb::task_arena(threads).execute([&] {
        const FittedPtr model = variant.model->train(data, options, {});
        return std::pair(scoresOf(model, data), model->settings());
      });
    };
    const auto first = fitOn(1);
    QVERIFY(fitOn(2) == first);

    // A saved study reruns from the resolved settings.
    options.settings = first.second;
    options.onIteration = [](const Iteration& iteration) {
      return iteration.snapshot().iterations > 0 &&
             (!iteration.objective || std::isfinite(iteration.objective()));
    };
    QVERIFY(fitOn(2) == first);
    options.seed = 1;
    QCOMPARE(fitOn(2) == first, !variant.model->identity().usesRank && !hasIterations(variant));
  }

  void instructionSetsAgreeToRounding_data() { addVariantRowsWithExtensions(); }
  void instructionSetsAgreeToRounding() {
    QFETCH(Variant, variant);
    const TrainingData data = variant.suited(tasteData(variant.task, 60, 40, 12));
    const Dense expected = scoresOf(variant.train(data, 20, fewIterations(variant)), data);
    onEveryInstructionSet([&] {
      ASNMF_VERIFY_AT_MOST(
          relativeError(scoresOf(variant.train(data, 20, fewIterations(variant)), data), expected), 0.005);
    });
  }

  void learnsStructureAndNothingFromNoise_data() { addVariantRowsWithExtensions(); }
  void learnsStructureAndNothingFromNoise() {
    QFETCH(Variant, variant);
    const Variant popular{&modelNamed("popular"), variant.task, {}};
    const Model::Identity& identity = variant.model->identity();
    // These data have neither trends nor repeats.
    const bool isPersonal = identity.relatesItems || identity.name == "biases";
    const SplitSpec spec{.task = variant.task,
                         .kind = identity.needs == Needs::Pairs ? SplitKind::Random : SplitKind::UserTime,
                         .seen = identity.needs == Needs::Repeats ? Seen::Allowed : Seen::Excluded};
    const DatasetPtr tastes =
        makeSynthetic({.users = 800, .items = 200, .groups = 4, .meanInteractions = 40});
    const DatasetPtr noise = makeSynthetic({.users = 800, .items = 400, .structureless = true});
    if (variant.task == Task::Ranking) {
      const Measure accuracy{Protocol::Sampled, Metric::HitRate, 10};
      ASNMF_VERIFY_AT_MOST(scoreOn(variant, *noise, spec, accuracy), 0.12);
      if (isPersonal)
        ASNMF_VERIFY_AT_MOST(scoreOn(popular, *tastes, spec, accuracy) + 0.1,
                             scoreOn(variant, *tastes, spec, accuracy));
      return;
    }
    // Uniform ratings from 1 to 5 have a standard deviation of 1.414.
    const Measure rmse{Protocol::Ratings, Metric::Rmse, 0};
    ASNMF_VERIFY_AT_MOST(1.39, scoreOn(variant, *noise, spec, rmse));
    if (isPersonal)
      ASNMF_VERIFY_AT_MOST(scoreOn(variant, *tastes, spec, rmse), scoreOn(popular, *tastes, spec, rmse));
  }

  void refusalsNameTheirCause() {
    const auto refusal = [](const QString& model, Task task, int rank, const Settings& settings) {
      return errorOf([&] {
        infoOf(task).requireServedBy(modelNamed(model));
        const Variant variant{&modelNamed(model), task, settings};
        variant.train(variant.suited(tasteData(task, 9, 9, 3)), rank);
      });
    };
    QVERIFY(refusal("bpr", Task::Ratings, 2, {}).contains("cannot predict ratings"));
    QVERIFY(refusal("ease", Task::Ratings, 2, {}).contains("cannot predict ratings"));
    QVERIFY(refusal("biases", Task::Ranking, 2, {}).contains("needs the ratings task"));
    QVERIFY(refusal("wmf", Task::Ratings, 2, {{"refit", kYes}}).contains("ranking task only"));
    for (const char* model : {"as-nmf", "wmf", "sisa"}) {
      QVERIFY(refusal(model, Task::Ranking, 2, {{"weight", 0}}).contains("weight above 0"));
      QVERIFY(refusal(model, Task::Ranking, 2, {{"lambda", -1}}).contains("lambda"));
    }
    for (const Model* model : allModels()) {
      const Model::Identity& identity = model->identity();
      const Task task = identity.tasks.front();
      QVERIFY(refusal(identity.name, task, 2, {{"depth", 3}}).contains("depth"));
      QCOMPARE(refusal(identity.name, task, 0, {}).contains("rank must be"), identity.usesRank);
    }
  }
};

ASNMF_REGISTER_TEST(ContractTest)

}  // namespace asnmf::test

#include "contract_test.moc"
#include "core/evaluation/tasks.h"
