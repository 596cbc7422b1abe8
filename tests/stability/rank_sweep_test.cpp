#include "core/stability/rank_sweep.h"

#include "core/base/random.h"
#include "core/data/synthetic.h"
#include "core/data/validation_split.h"
#include "core/evaluation/evaluate.h"
#include "core/evaluation/statistics.h"
#include "core/models/factor_model.h"
#include "core/study_file/saved_fields.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

// What "The rank sweep" in docs/tuning.md says.
class RankSweepTest : public QObject {
  Q_OBJECT

  static RankSweep sweepOf(const Study& study, const Dataset& dataset, int largestRank) {
    DatasetResults results{DatasetFacts::of(dataset)};
    Trainer trainer(0);
    sweepRanks(study, dataset, largestRank, results, trainer, {});
    return *results.rankSweep(study);
  }

  static std::vector<int> ranksOf(const RankSweep& sweep) {
    std::vector<int> ranks;
    ranks.reserve(sweep.ranks.size());
    for (const SweptRank& swept : sweep.ranks) ranks.push_back(swept.rank);
    return ranks;
  }

  // With a new value for each of the pairs in `part`.
  static DatasetPtr withValues(Dataset data, const SparseMatrix& part, float value) {
    for (Index user = 0; user < data.users.size(); ++user) {
      for (std::int64_t entry = data.pairs.offsets[user]; entry < data.pairs.offsets[user + 1]; ++entry) {
        if (part.row(user).contains(data.pairs.indices[entry])) data.pairs.values[entry] = value;
      }
    }
    return share(std::move(data));
  }

 private Q_SLOTS:
  void theRanksDoubleUpToTheLimitOrTheShorterSide() {
    QCOMPARE(ranksOf(sweepOf({}, *test::smallDataset(), 12)), (std::vector{2, 4, 8}));
    const DatasetPtr narrow = makeSynthetic({.users = 150, .items = 20, .groups = 2, .meanInteractions = 8});
    QCOMPARE(ranksOf(sweepOf({}, *narrow, 128)), (std::vector{2, 4, 8, 16}));
  }

  void aScoreIsTheMeanOfThreeRestartsAndItsMarginIsPairedOverUsers() {
    for (const auto& [task, measure] : {std::pair{Task::Ranking, Measure{Protocol::Full, Metric::Ndcg, 20}},
                                        {Task::Ratings, Measure{Protocol::Ratings, Metric::Rmse, 0}}}) {
      Study study;
      study.task = task;
      const RankSweep sweep = sweepOf(study, *test::smallDataset(), 8);
      QVERIFY(sweep.measure == measure);

      const Split split = makeSplit(*test::smallDataset(), study.splitSpec(study.chartRate, 0));
      const Split validation = makeValidationSplit(split.train, keyOf(0, purpose("sweep")));
      std::map<int, std::vector<double>> byUser;
      for (const SweptRank& swept : sweep.ranks) {
        double mean = 0;
        for (int restart = 0; restart < 3; ++restart) {
          const std::uint64_t seed = restart == 0 ? 0 : keyOf(0, purpose("sweep"), restart);
          const FittedPtr fit =
              modelNamed("as-nmf").train(validation.train, {swept.rank, seed, swept.settings}, {});
          Score score = validationScore(validation, *fit, measure);
          mean += score.value / 3;
          std::erase_if(score.byUser, [](float value) { return std::isnan(value); });
          byUser[swept.rank].resize(score.byUser.size());
          for (std::size_t user = 0; user < score.byUser.size(); ++user)
            byUser[swept.rank][user] += score.byUser[user] / 3.0;
        }
        QCOMPARE(swept.score, mean);
      }
      for (const SweptRank& swept : sweep.ranks) {
        std::vector<double> differences = byUser[swept.rank];
        for (std::size_t user = 0; user < differences.size(); ++user)
          differences[user] -= byUser[bestRank(sweep).rank][user];
        QCOMPARE(swept.margin, estimateMean(differences).margin.value());
      }
    }
  }

  void theSuggestionIsTheSmallestRankThatCannotBeToldFromTheBest() {
    RankSweep sweep;
    sweep.measure = {Protocol::Full, Metric::Ndcg, 20};
    // Loss and agreement would point to other ranks.
    sweep.ranks = {{.rank = 2, .score = 0.20, .margin = 0.09, .heldOutLoss = 9, .agreement = 1},
                   {.rank = 4, .score = 0.27, .margin = 0.04, .heldOutLoss = 8, .agreement = 0.1},
                   {.rank = 8, .score = 0.28, .margin = 0.01, .heldOutLoss = 7, .agreement = 0.5},
                   {.rank = 16, .score = 0.30, .margin = 0, .heldOutLoss = 1, .agreement = 0.5}};
    QCOMPARE(bestRank(sweep).rank, 16);
    QCOMPARE(smallestRankLikeBest(sweep).rank, 4);
    sweep.ranks[1].margin = 0.02;
    QCOMPARE(smallestRankLikeBest(sweep).rank, 16);

    sweep.measure = {Protocol::Ratings, Metric::Rmse, 0};
    for (SweptRank& swept : sweep.ranks) swept.score = 1 - swept.score;
    QCOMPARE(smallestRankLikeBest(sweep).rank, 16);
  }

  void theSuggestionIsTheNumberOfPlantedGroups_data() {
    QTest::addColumn<int>("groups");
    QTest::addColumn<int>("seed");
    // With 16 groups, ranks 16 and 32 score so alike that rounding could decide between them.
    for (const int groups : {4, 8}) {
      for (int seed = 0; seed < 3; ++seed)
        QTest::addRow("%d groups, seed %d", groups, seed) << groups << seed;
    }
  }

  void theSuggestionIsTheNumberOfPlantedGroups() {
    QFETCH(int, groups);
    QFETCH(int, seed);
    Study study;
    study.seed = seed;
    const DatasetPtr data = makeSynthetic({.groups = groups, .seed = static_cast<std::uint64_t>(seed)});
    const RankSweep sweep = sweepOf(study, *data, 4 * groups);
    const SweptRank& suggested = smallestRankLikeBest(sweep);
    QCOMPARE(suggested.rank, groups);

    // Restarts find the planted factors again, and disagree on surplus ones.
    QCOMPARE_GT(suggested.agreement, 0.95);
    QCOMPARE_LT(sweep.ranks.back().agreement, 0.9);
    // The losses have no minimum at the planted rank. Their gap grows beyond it.
    const auto gapOf = [](const SweptRank& swept) { return swept.heldOutLoss - swept.trainLoss; };
    QCOMPARE_LT(sweep.ranks.back().trainLoss, suggested.trainLoss);
    QCOMPARE_LT(sweep.ranks.back().heldOutLoss, suggested.heldOutLoss);
    QCOMPARE_GT(gapOf(sweep.ranks.back()), gapOf(suggested));
  }

  void sixteenGroupsAreFoundWithinAFactorOfTwo() {
    for (int seed = 0; seed < 3; ++seed) {
      Study study;
      study.seed = seed;
      const DatasetPtr data = makeSynthetic({.groups = 16, .seed = static_cast<std::uint64_t>(seed)});
      const RankSweep sweep = sweepOf(study, *data, 64);
      QCOMPARE_GE(smallestRankLikeBest(sweep).rank, 8);
      QCOMPARE_LE(smallestRankLikeBest(sweep).rank, 32);
    }
  }

  void itSeesTheTrainingPartAndNeverTheTestPart() {
    Study study;
    study.task = Task::Ratings;
    const Dataset& data = *test::smallDataset();
    const Split split = makeSplit(data, study.splitSpec(study.chartRate, study.seed));
    const RankSweep sweep = sweepOf(study, data, 8);
    QVERIFY(sweepOf(study, *withValues(data, split.test, 77), 8).ranks == sweep.ranks);
    QVERIFY(sweepOf(study, *withValues(data, split.train.byUser, 3), 8).ranks != sweep.ranks);
  }

  void aTunedSweepHasOneWeightAndGoesOnWhereItStopped() {
    Study study = test::smallDocument().study;
    study.tune = true;
    study.tuning = {.budget = 12, .ranges = {{"as-nmf.weight", {0.6, 1}}}};
    const Dataset& data = *test::smallDataset();
    Trainer trainer(0);
    DatasetResults whole{DatasetFacts::of(data)};
    DatasetResults resumed;
    sweepRanks(study, data, 8, whole, trainer, {}, [&] {
      if (resumed.rankSweep(study) == nullptr) resumed = test::reopened({study, {}, {whole}}).results[0];
    });
    for (const SweptRank& swept : whole.rankSweep(study)->ranks)
      QCOMPARE(swept.lossSettings["weight"], whole.rankSweep(study)->ranks.front().lossSettings["weight"]);
    int measured = 0;
    sweepRanks(study, data, 8, resumed, trainer, {}, [&] { ++measured; });
    QCOMPARE(measured, 2);
    QCOMPARE(test::savedMeasurements(resumed), test::savedMeasurements(whole));
  }
};

ASNMF_REGISTER_TEST(RankSweepTest)

}  // namespace asnmf

#include "rank_sweep_test.moc"
