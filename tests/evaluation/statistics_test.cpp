#include "core/evaluation/statistics.h"

#include <cmath>
#include <random>

#include "tests/support/test_main.h"

namespace asnmf {

class StatisticsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void intervalUsesStudentsT() {
    // t(0.975, 2) = 4.302653, and the standard error is 1/√3.
    const Estimate estimate = estimateMean({1, 2, 3});
    QCOMPARE(estimate.mean, 2.0);
    QVERIFY(std::abs(*estimate.margin - 4.302653 / std::sqrt(3)) < 1e-6);
    QVERIFY(!estimateMean({5}).margin);
  }

  // A population whose mean is known. Every repeat scores one sample of its users, with a seed that moves
  // them all.
  void theIntervalOfOneTestPartCoversThePopulationsMean() {
    constexpr int kStudies = 2000;
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    for (const auto& [repeats, ofSeed] : {std::pair{1, 0.0}, {3, 0.0}, {3, 0.002}, {3, 0.02}, {10, 0.05}}) {
      int covered = 0;
      int coveredByRepeats = 0;
      for (int study = 0; study < kStudies; ++study) {
        // Like NDCG: most users have no hit. The mean is 0.3 · 0.5.
        std::vector<double> users(200);
        for (double& user : users) user = random() % 10 < 3 ? static_cast<double>(random() % 1001) / 1000 : 0;
        std::vector<SubsetScore> scores;
        for (int repeat = 0; repeat < repeats; ++repeat) {
          const double shift = ofSeed * normal(random);
          UserMean mean;
          for (const double user : users) mean.add(user + shift);
          scores.push_back(mean.score());
        }
        const auto covers = [](const Estimate& estimate) {
          return std::abs(estimate.mean - 0.15) <= estimate.margin.value_or(0);
        };
        covered += covers(estimateOverRepeats(scores, true)) ? 1 : 0;
        coveredByRepeats += covers(estimateOverRepeats(scores, false)) ? 1 : 0;
      }
      qInfo("%d repeats, seeds move by %g: %d of %d covered; by the repeats alone %d", repeats, ofSeed,
            covered, kStudies, coveredByRepeats);
      QVERIFY(covered > 0.93 * kStudies && covered < 0.97 * kStudies);
    }
    QVERIFY(!estimateOverRepeats({{0.1, 200}, {0.2, 200}}, true).margin);
  }

  void aUserWithManyRatingsIsStillOneDraw() {
    UserMean mean;
    mean.add(1, 1);
    mean.add(9, 3);
    // The residuals are 1 − 2.5 and 9 − 7.5, so the variance is 2 · 4.5 / 4².
    QCOMPARE(mean.score().value, 2.5);
    QCOMPARE(mean.score().standardError.value_or(0), 0.75);
  }

  void pairedTestMatchesTheClosedForm() {
    // With two degrees of freedom, p = 1 − t/√(2 + t²); here t = 2√3.
    QCOMPARE(pairedTTest({1, 2, 3}), 1 - std::sqrt(12.0 / 14));
    QCOMPARE(pairedTTest({-1, -2, -3}), pairedTTest({1, 2, 3}));
    QCOMPARE(pairedTTest({0, 0, 0}), 1.0);
    QCOMPARE(pairedTTest({4}), 1.0);
  }

  void holmStepsDownAndStaysMonotone() {
    const std::vector<double> adjusted = holmAdjusted({0.04, 0.01, 0.03, 0.8});
    const std::vector<double> expected{0.09, 0.04, 0.09, 0.8};
    for (std::size_t j = 0; j < expected.size(); ++j) QCOMPARE(adjusted[j], expected[j]);
  }
};

ASNMF_REGISTER_TEST(StatisticsTest)

}  // namespace asnmf

#include "statistics_test.moc"
