#include <tbb/global_control.h>

#include "core/parts/rank_survey.h"
#include "tests/parts/planted.h"
#include "tests/support/test_main.h"

namespace asnmf {

class RankSurveyTest : public QObject {
  Q_OBJECT

  static RankSurvey surveyOf(const DataMatrix& data, int first, int last) {
    return surveyRanks(data, {RankRange{first, last}, defaultLoss(data)});
  }

  static SurveyedRank surveyed(int rank, double stability, std::optional<double> accuracy = {}) {
    return {.rank = rank, .stabilities = {stability}, .accuracy = accuracy};
  }

 private Q_SLOTS:
  void findsThePlantedRank() {
    const auto counts = [](double depth) {
      return [depth](double mean, Random& random) { return test::poisson(depth * mean, random); };
    };
    QCOMPARE(stableRank(surveyOf(test::planted(24, 32, 4, 0.3, counts(30)).data, 3, 6)), 4);
    QCOMPARE(stableRank(surveyOf(test::planted(48, 64, 5, 0.02, counts(3)).data, 4, 6)), 5);
    QCOMPARE(stableRank(surveyOf(test::planted(20, 40, 3, 0.5, test::withNoise).data, 1, 5)), 3);
    QCOMPARE(stableRank(surveyOf(
                 test::planted(20, 40, 5, 0.3, [](double mean, Random&) { return mean; }).data, 4, 7)),
             5);
  }

  void noiseHasNoStableRank() {
    Random random(1);
    const RankSurvey narrow =
        surveyRanks(test::matrixOf(6, 100, [&](Index, Index) { return random.uniform(); }), {});
    QCOMPARE(stableRank(narrow), std::nullopt);
    // There each feature is a part, in every resample.
    QCOMPARE(narrow.back().rank, 6);
    QVERIFY(narrow.back().meanStability() > kStableMean && !narrow.back().beatsNoise);
    QCOMPARE(stableRank(surveyOf(
                 test::matrixOf(30, 30, [&](Index, Index) { return test::poisson(2, random); }), 2, 4)),
             std::nullopt);
  }

  void aSurveyIsTheSameOnAnyThreadsAndWhenResumed() {
    const DataMatrix data = test::planted(12, 20, 3, 0.3, test::withNoise).data;
    const SurveyOptions options{RankRange{2, 4}};
    std::vector<RankSurvey> delivered;
    const RankSurvey whole =
        surveyRanks(data, options, {}, [&](const RankSurvey& known) { delivered.push_back(known); });
    QCOMPARE(delivered.size(), 3U);
    QCOMPARE(whole[1].error, fitParts(data, {3}).error);
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
    QVERIFY(surveyRanks(data, options, {}, {}, delivered.front()) == whole);
  }

  void theRanksFitTheMatrixAndPassTheChoice() {
    const DataMatrix data = test::matrixOf(24, 30, [](Index, Index) { return 1; });
    QCOMPARE(nextRank(data, {}, {}), 2);
    QCOMPARE(nextRank(data, {}, {surveyed(17, 1), surveyed(20, 0)}), 0);
    QCOMPARE(nextRank(data, {}, {surveyed(18, 1), surveyed(20, 0)}), 21);
    QCOMPARE(nextRank(data, {}, {surveyed(24, 1)}), 0);
    QCOMPARE(nextRank(data, {RankRange{2, 20}}, {surveyed(20, 1)}), 0);
    const RankSurvey ofOne =
        surveyRanks(test::matrixOf(5, 1, [](Index feature, Index) { return feature + 0.5; }), {});
    QCOMPARE(ofOne.size(), 1U);
    QCOMPARE(chosenRank(ofOne), 1);
  }

  void aResampleMayLoseEveryValue() {
    const DataMatrix data =
        test::matrixOf(3, 3, [](Index feature, Index sample) { return feature + sample == 0 ? 1 : 0; });
    for (const Loss loss : {Loss::Squared, Loss::KullbackLeibler}) {
      for (const SurveyedRank& rank : surveyRanks(data, {.loss = loss}))
        QVERIFY(std::isfinite(rank.meanStability()) && !rank.isStable());
    }
  }

  void theChoiceGoesByAccuracyAndThenStability() {
    QCOMPARE(chosenRank({surveyed(2, 0.99), surveyed(3, 0.5), surveyed(4, 0.91), surveyed(5, 0.89)}), 4);
    QCOMPARE(chosenRank({surveyed(2, 0.6), surveyed(3, 0.8), surveyed(4, 0.7)}), 3);
    QCOMPARE(chosenRank({surveyed(2, 1, 0.8), surveyed(3, 0, 0.9), surveyed(4, 0, 0.9)}), 3);
    QCOMPARE(chosenRank({surveyed(2, 1, 0.8), surveyed(3, 0, 0.9), surveyed(4, 1, 0.895)}), 4);
  }
};

ASNMF_REGISTER_TEST(RankSurveyTest)

}  // namespace asnmf

#include "survey_test.moc"
