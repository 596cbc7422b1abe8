#include "core/evaluation/evaluate.h"
#include "core/evaluation/listed_scorer.h"
#include "core/models/model.h"
#include "tests/support/matrices.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class MetricsTest : public QObject {
  Q_OBJECT

  // Each user's list, best first, as a top list.
  static Scores scoresOf(const Split& split, const std::vector<std::vector<Index>>& lists, int k) {
    test::Ratings scores(lists.size());
    for (std::size_t user = 0; user < lists.size(); ++user) {
      for (float score = 100; const Index item : lists[user]) scores[user][item] = score--;
    }
    return evaluateScores(split, ListedScorer(split, test::sparseOf(split.train.items(), scores), true), {k});
  }

 private Q_SLOTS:
  void hitsAtTheSecondAndFourthOfFivePlaces() {
    const Split split = test::splitOf(8, {{{0, 1}}, {{1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}, {6, 1}, {7, 1}}},
                                      {{{2, 1}, {4, 1}, {7, 1}}, {}});
    const Scores scores = scoresOf(split, {{1, 2, 3, 4, 5}, {}}, 5);
    QCOMPARE(scores.at({Protocol::Full, Metric::Precision, 5}).value, 0.4);
    QCOMPARE(scores.at({Protocol::Full, Metric::Map, 5}).value, 1.0 / 3);
    QCOMPARE(scores.at({Protocol::Full, Metric::Mrr, 5}).value, 0.5);
  }

  void theListsAsAWholeAndByGroup() {
    // The training counts are 4, 2, 1, 1 and 0, so item 0 alone is the head.
    const Split split =
        test::splitOf(5, {{{0, 1}}, {{0, 1}, {1, 1}}, {{0, 1}, {1, 1}, {2, 1}}, {{0, 1}}, {{3, 1}}},
                      {{{1, 1}, {4, 1}}, {{2, 1}}, {{3, 1}}, {}, {{0, 1}}});
    const Scores scores = scoresOf(split, {{1}, {3}, {3}, {}, {1}}, 1);
    QCOMPARE(scores.at({Protocol::Full, Metric::Coverage, 1}).value, 0.4);
    // The counts 0, 0, 0, 2, 2 give (2·2 + 4·2) / (5·4).
    QCOMPARE(scores.at({Protocol::Full, Metric::Gini, 1}).value, 0.6);
    QCOMPARE(scores.at({Protocol::Full, Metric::Popularity, 1}).value, 1.5);
    QVERIFY(scores.at({Protocol::Full, Metric::Gini, 1}).byUser.empty());

    const Score& recall = scores.at({Protocol::Full, Metric::Recall, 1});
    const auto part = [&](Subset subset) {
      return std::pair(recall.of(subset).value, recall.of(subset).usersScored);
    };
    // Both users with one training item are in the first quarter.
    QCOMPARE(part(Subset::Quarter1), std::pair(0.25, 2));
    QCOMPARE(part(Subset::Quarter2).second, 0);
    QCOMPARE(part(Subset::Quarter3), std::pair(0.0, 1));
    QCOMPARE(part(Subset::Quarter4), std::pair(1.0, 1));
    QCOMPARE(part(Subset::Head), std::pair(0.0, 1));
    QCOMPARE(part(Subset::Tail), std::pair(2.0 / 3, 3));
    QCOMPARE(part(Subset::Cold), std::pair(0.0, 1));
  }

  void newUsersScoreTogetherAsEachWouldAlone() {
    for (const Task task : {Task::Ranking, Task::Ratings}) {
      const Split split = makeSplit(*test::smallDataset(), {task, SplitKind::NewUsers, 80});
      for (const Model* model : allModels()) {
        if (!model->serves(task) || model->identity().needs != Needs::Pairs) continue;
        const FittedPtr fitted = model->train(split.train, {4}, {});
        const FittedPtr together = fitted->forNewUsers(split.train, split.newHistories, {});
        for (Index user = 0; user < split.train.users(); ++user) {
          if (split.newHistories.row(user).empty()) continue;
          ScoreRequest inBatch{user, {0, 7, 50}};
          ScoreRequest alone{0, inBatch.items};
          together->score({&inBatch, 1}, {});
          fitted->forNewUser(split.train, split.newHistories.row(user))->score({&alone, 1}, {});
          for (std::size_t j = 0; j < alone.scores.size(); ++j)
            QVERIFY2(std::abs(inBatch.scores[j] - alone.scores[j]) < 1e-5,
                     qPrintable(model->identity().name));
        }
      }
    }
  }

  void aNewUsersScoreDoesNotDependOnOtherNewUsers() {
    const Split split = makeSplit(*test::smallDataset(), {Task::Ranking, SplitKind::NewUsers, 20});
    Index kept = 0;
    while (split.test.row(kept).empty()) ++kept;
    Split alone = split;
    for (SparseMatrix* part : {&alone.test, &alone.newHistories})
      *part = part->filtered([&](Index user, std::int64_t) { return user == kept; });
    const FittedPtr model = modelNamed("item-knn").train(split.train, {}, {});
    const Measure measure{Protocol::Full, Metric::Ndcg, 150};
    const float value = evaluate(split, *model, {150}).at(measure).byUser[kept];
    QVERIFY(value > 0);
    QCOMPARE(evaluate(alone, *model, {150}).at(measure).byUser[kept], value);
  }
};

ASNMF_REGISTER_TEST(MetricsTest)

}  // namespace asnmf

#include "metrics_test.moc"
