#include "core/evaluation/protocols.h"

#include <set>

#include "core/base/random.h"
#include "core/data/synthetic.h"
#include "core/evaluation/evaluate.h"
#include "core/evaluation/listed_scorer.h"
#include "core/evaluation/test_coverage.h"
#include "core/models/model.h"
#include "tests/support/matrices.h"
#include "tests/support/test_main.h"

namespace asnmf {

class ProtocolsTest : public QObject {
  Q_OBJECT

  // With one more user, who has no test data and keeps every item from being cold.
  static Split warmSplitOf(Index items, test::Ratings train, test::Ratings test) {
    train.emplace_back();
    test.emplace_back();
    for (Index item = 0; item < items; ++item) train.back().insert(train.back().end(), {item, 1});
    return test::splitOf(items, train, test);
  }

  // Every user gets the same scores.
  static FittedPtr fitOf(Index users, Index items, const std::function<double(Index)>& score) {
    std::vector<float> scores(items);
    for (Index item = 0; item < items; ++item) scores[item] = static_cast<float>(score(item));
    return test::scoringAlike(users, scores);
  }

  static FittedPtr byId(Index users, Index items) {
    return fitOf(users, items, [](Index item) { return -item; });
  }

  static bool near(double value, double expected) { return std::abs(value - expected) < 1e-7; }

 private Q_SLOTS:
  void fullMetricsMatchWorkedValues() {
    // Item 0 is hidden, so items 2 and 4 stand at positions 2 and 4.
    const Split split = warmSplitOf(10, {{{0, 1}}}, {{{2, 1}, {4, 1}, {9, 1}}});
    const Scores scores = evaluate(split, *byId(2, 10), {1, 2, 5, 1000});
    QVERIFY(near(scores.at({Protocol::Full, Metric::Ndcg, 5}).value, 0.4981893));
    QVERIFY(near(scores.at({Protocol::Full, Metric::Ndcg, 2}).value, 0.3868528));
    QCOMPARE(scores.at({Protocol::Full, Metric::Recall, 5}).value, 2.0 / 3);
    QCOMPARE(scores.at({Protocol::Full, Metric::Recall, 1000}).value, 1.0);
    QCOMPARE(scores.at({Protocol::Full, Metric::HitRate, 1}).value, 0.0);
    QCOMPARE(scores.at({Protocol::Full, Metric::HitRate, 2}).value, 1.0);
  }

  void sampledMetricsAverageWithinAUserFirst() {
    // All untouched items are negatives here. The first user's test items have 1, 2 and 6 ahead; the second's
    // none.
    const Split split = warmSplitOf(10, {{{0, 1}}, {{5, 1}}}, {{{2, 1}, {4, 1}, {9, 1}}, {{0, 1}}});
    const Scores scores = evaluate(split, *byId(3, 10), {3});
    QCOMPARE(scores.at({Protocol::Sampled, Metric::HitRate, 3}).value, (2.0 / 3 + 1) / 2);
    QCOMPARE(scores.at({Protocol::Sampled, Metric::Ndcg, 3}).value, ((1 / std::log2(3.0) + 0.5) / 3 + 1) / 2);
  }

  void fullSharedHidesTheOtherTestItems() {
    Split split = warmSplitOf(10, {{{0, 1}}}, {{{1, 1}, {2, 1}, {4, 1}}});
    split.sharedTest = test::sparseOf(10, {{{4, 1}}, {}});
    // The candidates start 3, 4.
    const Scores scores = evaluate(split, *byId(2, 10), {1, 2});
    QCOMPARE(scores.at({Protocol::FullShared, Metric::HitRate, 1}).value, 0.0);
    QCOMPARE(scores.at({Protocol::FullShared, Metric::Ndcg, 2}).value, 1 / std::log2(3.0));
  }

  void onlyUsersWithBothPartsAreScored() {
    const Split split = test::splitOf(4, {{{0, 1}}, {}, {{1, 1}}}, {{{1, 1}}, {{2, 1}}, {}});
    for (const auto& [measure, score] : evaluate(split, *byId(3, 4), {2})) QCOMPARE(score.usersScored, 1);
    for (const Task task : {Task::Ranking, Task::Ratings}) {
      Split nobody = test::splitOf(4, {{{0, 1}}, {}}, {{}, {{2, 1}}}, task);
      QVERIFY(test::errorOf([&] { evaluate(nobody, *byId(2, 4), {2}); }).contains("No user has both"));
      nobody.spec.kind = SplitKind::Given;
      QVERIFY(test::errorOf([&] { evaluate(nobody, *byId(2, 4), {2}); }).contains("same user ids"));
    }
  }

  void anItemWithoutTrainingDataIsNoHitAndNoNegative() {
    // Items 0 and 5 are cold, and the model happens to put item 0 first.
    Split split = test::splitOf(6, {{{1, 1}}, {{2, 1}, {3, 1}, {4, 1}}}, {{{0, 1}, {2, 1}}, {}});
    QCOMPARE(NegativeSampler(split).draw(0), (std::vector<Index>{3, 4}));
    QCOMPARE(checkTestCoverage(split).untrainedShare, 0.5);
    const Measure sampled{Protocol::Sampled, Metric::HitRate, 2};
    const Measure full{Protocol::Full, Metric::Recall, 2};
    for (const Measure& measure : {sampled, full})
      QCOMPARE(evaluate(split, *byId(2, 6), {2}).at(measure).value, 0.5);

    split.spec.coldItems = ColdItems::Scored;
    QCOMPARE(NegativeSampler(split).draw(0), (std::vector<Index>{3, 4, 5}));
    for (const Measure& measure : {sampled, full})
      QCOMPARE(evaluate(split, *byId(2, 6), {2}).at(measure).value, 1.0);
  }

  void aTestThatCanShowNothingIsRefused() {
    for (const Task task : {Task::Ranking, Task::Ratings}) {
      const Split otherIds = test::splitOf(4, {{{0, 1}}, {{1, 1}}}, {{{2, 1}}, {{3, 1}}}, task);
      QVERIFY(test::errorOf([&] { checkTestCoverage(otherIds); }).contains("No test item is in training"));
    }
    Split dense = test::splitOf(2, {{{0, 1}}, {{1, 1}}}, {{{1, 1}}, {{0, 1}}});
    QVERIFY(test::errorOf([&] { checkTestCoverage(dense); }).contains("ratings task"));
    dense.train.task = Task::Ratings;
    QCOMPARE(checkTestCoverage(dense).untrainedShare, 0.0);
  }

  void chanceIsATenthAndTiesGetNothing() {
    const DatasetPtr data = makeSynthetic({.users = 2000, .items = 3000, .structureless = true});
    const Split split = makeSplit(*data, {});
    const Measure accuracy{Protocol::Sampled, Metric::HitRate, 10};
    const FittedPtr random = fitOf(2000, 3000, [](Index item) { return Random(keyOf(item)).uniform(); });
    QVERIFY(std::abs(evaluate(split, *random, {10}).at(accuracy).value - 0.1) < 0.01);
    QCOMPARE(evaluate(split, *fitOf(2000, 3000, [](Index) { return 1; }), {10}).at(accuracy).value, 0.0);
  }

  void negativesAreDistinctUntouchedUniformAndTheSameAtEveryRate() {
    const DatasetPtr data =
        makeSynthetic({.users = 1000, .items = 220, .meanInteractions = 20, .structureless = true});
    const Split low = makeSplit(*data, {.rate = 60});
    const Split high = makeSplit(*data, {.rate = 90});
    std::vector<int> draws(220);
    for (Index user = 0; user < 1000; ++user) {
      const std::vector<Index> negatives = NegativeSampler(low).draw(user);
      QCOMPARE(std::set(negatives.begin(), negatives.end()).size(), 99U);
      QVERIFY(negatives == NegativeSampler(high).draw(user));
      for (const Index item : negatives) {
        QVERIFY(!data->pairs.row(user).contains(item));
        ++draws.at(item);
      }
    }
    // 450 are expected, with a standard deviation of 16.
    QVERIFY(std::ranges::min(draws) > 380 && std::ranges::max(draws) < 520);
  }

  // EASE hands over its scores while it makes the lists, and WMF is asked for them.
  void theSampledProtocolIsTheSameAloneAndBesideFullRanking() {
    const Split split = makeSplit(*makeSynthetic({.users = 300, .items = 200}), {});
    for (const char* name : {"ease", "wmf"}) {
      const FittedPtr model = modelNamed(name).train(split.train, {.rank = 4}, {});
      const Scores both = evaluate(split, *model, {5}, {});
      const Scores alone = evaluate(split, *model, {5}, {}, Protocol::Sampled);
      QVERIFY(!alone.empty());
      for (const auto& [measure, score] : alone) QCOMPARE(both.at(measure).value, score.value);
    }
  }

  void ratingsAreClippedAndFallBackOnMeans() {
    const Split split = test::splitOf(3, {{{0, -2}}, {{0, 2}, {1, 4}}, {}},
                                      {{{1, 3}}, {{2, 1}}, {{0, 2}, {2, 2}}}, Task::Ratings);
    // Predicted: 4 (clipped), 3 (the user's mean), 0 (the item's mean) and 4/3 (the overall mean).
    const Scores scores = evaluate(split, *fitOf(3, 3, [](Index) { return 100; }), {10});
    QVERIFY(std::abs(scores.at({Protocol::Ratings, Metric::Mae, 0}).value - (1 + 2 + 2 + 2.0 / 3) / 4) <
            1e-6);
    QVERIFY(std::abs(scores.at({Protocol::Ratings, Metric::Rmse, 0}).value -
                     std::sqrt((1 + 4 + 4 + 4.0 / 9) / 4)) < 1e-6);
  }

  void usersValuesAverageToTheReportedError() {
    // Everything is predicted as 1. One user has errors 2, 2 and 2, and the other an error of 0.
    const Split split = test::splitOf(4, {{{0, 1}}, {{1, 5}, {2, 5}, {3, 5}}, {{0, 2}}},
                                      {{{1, 3}, {2, 3}, {3, 3}}, {{0, 1}}, {}}, Task::Ratings);
    const Scores scores = evaluate(split, *fitOf(3, 4, [](Index) { return 1; }), {10});
    for (const auto& [metric, value, spread] :
         {std::tuple{Metric::Mae, 1.5, 0.75}, {Metric::Rmse, std::sqrt(3.0), std::sqrt(3.0) / 4}}) {
      const Score& score = scores.at({Protocol::Ratings, metric, 0});
      QCOMPARE(score.value, value);
      QCOMPARE(score.byUser[0], static_cast<float>(value + spread));
      QCOMPARE(score.byUser[1], static_cast<float>(value - spread));
      QVERIFY(std::isnan(score.byUser[2]));
    }
  }

  void aPartialTableIsNoRankingUnlessDeclared() {
    const Split split = warmSplitOf(6, {{{0, 1}}}, {{{2, 1}}});
    const SparseMatrix two = test::sparseOf(6, {{{1, 0.9F}, {2, 0.5F}}});
    QVERIFY(evaluateScores(split, ListedScorer(split, two, false), {2, 3}).empty());
    const Scores asTop = evaluateScores(split, ListedScorer(split, two, true), {2, 3});
    QCOMPARE(asTop.at({Protocol::Full, Metric::HitRate, 2}).value, 1.0);
    QVERIFY(!asTop.contains({Protocol::Full, Metric::HitRate, 3}));
    QVERIFY(!asTop.contains({Protocol::Sampled, Metric::HitRate, 2}));
  }
};

ASNMF_REGISTER_TEST(ProtocolsTest)

}  // namespace asnmf

#include "protocols_test.moc"
