#include "core/bounds/bounds.h"

#include "tests/support/test_main.h"

namespace asnmf {

class PaperBoundsTest : public QObject {
  Q_OBJECT

  static bool agrees(double value, double expected) { return std::abs(value / expected - 1) < 1e-9; }

 private Q_SLOTS:
  void matchWorkedValues() {
    const Bounds small = paperBounds(
        {.normX = 2, .rank = 4, .normU = 2, .users = 100, .items = 50, .maxLoss = 4, .risk = 0.5});
    QCOMPARE(small.betaFixed, 96.0);
    QCOMPARE(small.betaUpdated, 336.0);
    QVERIFY(agrees(small.boundFixed, 1758.777975));
    QVERIFY(agrees(small.boundUpdated, 6152.742093));

    const Bounds large = paperBounds(
        {.normX = 24, .rank = 32, .normU = 5.5, .users = 943, .items = 1682, .maxLoss = 576, .risk = 16});
    QVERIFY(agrees(large.betaFixed, 27154.03759));
    QVERIFY(agrees(large.betaUpdated, 254149.8286));
    QVERIFY(agrees(large.boundFixed, 2753112.257));
    QVERIFY(agrees(large.boundUpdated, 25767640.35));
  }

  void inputsCountOnlyWhatHasTrainingData() {
    // Item 0 is (1, missing, 5, 1); item 1 and user 4 have no data, and the third factor is dead.
    Dataset ids;
    ids.users = IdTable::numbered(5);
    ids.items = IdTable::numbered(3);
    const SparseMatrix pairs{3, {0, 1, 2, 3, 4, 4}, {0, 2, 0, 0}, {1, 2, 5, 1}};
    Factors fit{Matrix(5, 3), Matrix(3, 3), {{"weight", 0.0}}};
    const float basis[4][2]{{1, 0}, {1, 1}, {0, 2}, {3, 1}};
    for (Index user = 0; user < 4; ++user) std::copy_n(basis[user], 2, fit.users.row(user));

    const BoundInputs inputs = measureBoundInputs(TrainingData::from(ids, Task::Ratings, pairs), fit);
    QCOMPARE(inputs.users, 4.0);
    QCOMPARE(inputs.items, 2.0);
    QCOMPARE(inputs.maxLoss, 27.0);
    QCOMPARE(inputs.normX, std::sqrt(27.0));
    QCOMPARE(inputs.normU, std::sqrt(2.0));
    QVERIFY(std::abs(inputs.risk - 2.8 / 2) < 1e-5);
  }

  void aWhatIfNormBringsItsCeiling() {
    const BoundInputs measured{.normX = 2, .rank = 4, .normU = 2, .users = 100, .items = 50, .maxLoss = 4};
    QCOMPARE((WhatIf{.normX = 3, .normU = {}}.appliedTo(measured).maxLoss), 9.0);
    QVERIFY(WhatIf().appliedTo(measured) == measured);
    QCOMPARE(rescaledToRank(measured, 2, 8).rank, 16);
    QCOMPARE(rescaledToRank(measured, 2, 8).normU, 4.0);
  }
};

ASNMF_REGISTER_TEST(PaperBoundsTest)

}  // namespace asnmf

#include "bounds_test.moc"
