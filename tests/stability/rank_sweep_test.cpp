#include "core/stability/rank_sweep.h"

#include "core/data/synthetic.h"
#include "core/evaluation/statistics.h"
#include "core/report/stability/rank_figures.h"
#include "core/study_file/saved_fields.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

// What "The rank" in docs/tuning.md says.
class RankSweepTest : public QObject {
  Q_OBJECT

  static RankSweep sweepOf(const Study& study, const Dataset& dataset, int largestRank) {
    DatasetResults results{DatasetFacts::of(dataset)};
    Trainer trainer(0);
    sweepRanks(study, dataset, largestRank, results, trainer, {});
    return *results.rankSweep(study);
  }

  static ValidationCurve tracedCurve(const Study& study, const Dataset& dataset, int rank) {
    DatasetResults results{DatasetFacts::of(dataset)};
    Trainer trainer(0);
    traceCurve(study, dataset, rank, results, trainer, {});
    return *curveOf(study, results);
  }

  static std::vector<int> ranksOf(const auto& rungs) {
    std::vector<int> ranks;
    ranks.reserve(rungs.size());
    for (const Rung& rung : rungs) ranks.push_back(rung.rank);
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
    QCOMPARE(ranksOf(sweepOf({}, *test::smallDataset(), 12).ranks), (std::vector{2, 4, 8}));
    const DatasetPtr narrow = makeSynthetic({.users = 150, .items = 20, .groups = 2, .meanInteractions = 8});
    QCOMPARE(ranksOf(sweepOf({}, *narrow, 128).ranks), (std::vector{2, 4, 8, 16}));
  }

  void aScoreIsWhatAFitOfThatRankGetsOnValidationAndItsMarginIsPairedOverUsers() {
    const Dataset& data = *test::smallDataset();
    for (const auto& [task, tune] :
         {std::pair{Task::Ranking, false}, {Task::Ratings, false}, {Task::Ranking, true}}) {
      Study study;
      study.task = task;
      study.tune = tune;
      study.tuning.budget = 4;
      const RankSweep sweep = sweepOf(study, data, 8);
      QVERIFY(sweep.measure == infoOf(task).leading);

      Trainer trainer(0);
      const auto choiceAt = [&](int rank) {
        const FitRequest request = study.fitRequest(data, {"as-nmf", study.chartRate, rank, 0});
        const auto training = trainer.data(data, request, {});
        return chooseSettings(request, *training, validationSplit(data, *training, request), {});
      };
      const Score best = choiceAt(sweep.best().rank).score;
      for (const SweptRank& swept : sweep.ranks) {
        const Choice choice = choiceAt(swept.rank);
        QCOMPARE(swept.score, choice.score.value);
        QCOMPARE(swept.settings, choice.resolution.settings);
        QCOMPARE(swept.margin,
                 estimateMean(pairedDifferences(choice.score.byUser, best.byUser)).margin.value());
      }
    }
  }

  void theCurveHasTheSweepsScoresAndEndsWithTheGainsUnlessTheSliderIsHigher() {
    const DatasetPtr data = makeSynthetic({.users = 400, .items = 300, .groups = 4});
    Study study;
    study.settings["as-nmf"] = {{"algorithm", "plain"}};
    DatasetResults results{DatasetFacts::of(*data)};
    Trainer trainer(0);
    std::vector<int> reaches;
    const auto note = [&] { reaches.push_back(curveOf(study, results)->reach); };
    traceCurve(study, *data, 8, results, trainer, {}, note);
    const auto curve = curveOf(study, results);
    QCOMPARE(ranksOf(curve->rungs), (std::vector{2, 4, 8, 16, 32, 64, 128}));
    QCOMPARE(reaches, (std::vector{0, 0, 0, 0, 0, 0, 0, 128}));
    for (std::size_t rung = 0; const SweptRank& swept : sweepOf(study, *data, 8).ranks)
      QCOMPARE(swept.score, curve->rungs[rung++].score);

    results = test::reopened({test::smallDocument().study, {}, {results}}).results[0];
    reaches.clear();
    traceCurve(study, *data, 160, results, trainer, {}, note);
    QCOMPARE(reaches, (std::vector{0, 256}));
    QVERIFY(std::ranges::equal(curve->rungs, std::span(curveOf(study, results)->rungs).first(7)));
  }

  void theAutomaticRankTakesItsTrialsFromTheCurveAndChoosesAsWithoutIt() {
    const Dataset& data = *test::smallDataset();
    const Study study;
    DatasetResults results{DatasetFacts::of(data)};
    Trainer trainer(100'000'000);
    traceCurve(study, data, 64, results, trainer, {});
    const FitRequest request = study.fitRequest(data, {"as-nmf", study.chartRate, kAutoRank, 0});
    const Resolution resolution = trainer.fit(data, request, nullptr, {})->resolution;
    QCOMPARE(toJson(resolution), toJson(Trainer(0).fit(data, request, nullptr, {})->resolution));

    Cache trials(100'000'000);
    const auto training = trainer.data(data, request, {});
    const Split validation = validationSplit(data, *training, request);
    RankLadder ladder(sweepRequest(study, data), training, validation, {&trials});
    for (const Rung& rung : curveOf(study, results)->rungs) ladder.climbTo(rung.rank, {}, {});
    const std::size_t remembered = trials.bytes();
    chooseSettings(request, *training, validation, {}, {&trials});
    QVERIFY(remembered > 0 && trials.bytes() == remembered);
  }

  void theSuggestionIsTheSmallestRankThatCannotBeToldFromTheBest() {
    std::vector<Rung> rungs{{2, 0.20, 0.09}, {4, 0.27, 0.04}, {8, 0.28, 0.01}, {16, 0.30, 0}};
    const Measure ndcg = infoOf(Task::Ranking).leading;
    QCOMPARE(bestRung(rungs, ndcg).rank, 16);
    QCOMPARE(lowestLikeBest(rungs, ndcg).rank, 4);
    rungs[1].margin = 0.02;
    QCOMPARE(lowestLikeBest(rungs, ndcg).rank, 16);

    for (Rung& rung : rungs) rung.score = 1 - rung.score;
    QCOMPARE(lowestLikeBest(rungs, infoOf(Task::Ratings).leading).rank, 16);
  }

  void theAdviceNamesOnlyWhatWasMeasuredAndIsSure() {
    const auto advice = [](Task task, const std::vector<Rung>& rungs, int rank, int reach = 256) {
      const RankAdvice given = adviceOn({{}, infoOf(task).leading, rungs, reach}, rank);
      return given.sentence.mid(QString("In validation, AS-NMF").size()) + QString::number(given.betterRank);
    };
    const std::vector<Rung> rising{{32, 0.1}, {64, 0.2}, {128, 0.298}, {256, 0.3}};
    QCOMPARE(advice(Task::Ranking, rising, 64), " gains 49% from rank 64 to 128.128");
    QCOMPARE(advice(Task::Ranking, rising, 112), " gains 49% from rank 64 to 128.128");
    QCOMPARE(advice(Task::Ranking, rising, 1, 0), " gains 198% from rank 32 to 128.128");
    QCOMPARE(advice(Task::Ranking, rising, 256), " gains little above rank 128.0");
    QCOMPARE(advice(Task::Ranking, rising, 256, 0), "0");
    QCOMPARE(advice(Task::Ranking, {{64, 0.2}, {128, 0.3}}, 128),
             " does best at rank 128, the highest tried.0");
    QCOMPARE(advice(Task::Ranking, {{64, 0.2}, {128, 0.3}}, 64, 0),
             " gains 50% from rank 64 to 128, the highest so far.128");
    QCOMPARE(advice(Task::Ranking, {{8, 0.3}, {64, 0.2}}, 64), " gains 50% from rank 64 down to 8.8");
    QCOMPARE(advice(Task::Ranking, {{64, 0.2, 0.15}, {128, 0.3}}, 64), " has no sure gain above rank 64.0");
    QCOMPARE(advice(Task::Ratings, {{2, 1.0}, {4, 0.99}, {8, 0.989}}, 2),
             "'s error falls 1.0% from rank 2 to 4.4");
    QCOMPARE(advice(Task::Ratings, {{2, 0.9}, {4, 1.0}}, 2), "'s error falls little above rank 2.0");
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
    const SweptRank& suggested = sweep.suggested();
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
      QCOMPARE_GE(sweep.suggested().rank, 8);
      QCOMPARE_LE(sweep.suggested().rank, 32);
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
    QVERIFY(tracedCurve(study, *withValues(data, split.test, 77), 8).rungs ==
            tracedCurve(study, data, 8).rungs);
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
