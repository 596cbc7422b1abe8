#include "core/evaluation/statistics.h"

#include <cmath>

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
