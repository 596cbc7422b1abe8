#include <cfloat>
#include <cmath>

#include "tests/models/bpr_reference.h"
#include "tests/models/variants.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

// The fast BPR against the plain one, epoch by epoch.
class BprTest : public QObject {
  Q_OBJECT

  // A row takes up to a thousand steps here, and each rounds it to float. Another triple or rule would move
  // it by a share of the step size, which is hundreds of times more.
  static constexpr double kRounding = 1000 * FLT_EPSILON;

  // Returns how often the plain fit shortened a row.
  static int compareFits(const TrainingData& data, int rank, const Settings& chosen) {
    const FactorModel& bpr = factorModelNamed("bpr");
    FitOptions options{.rank = rank, .seed = 5, .settings = chosen};
    PlainBpr plain(data, rank, options.seed, bpr.resolve(data, rank, chosen));
    const auto compare = [&](const Iteration& epoch) {
      const Factors fast = epoch.snapshot();
      ASNMF_VERIFY_AT_MOST(relativeError(denseOf(fast.users), plain.users), kRounding);
      ASNMF_VERIFY_AT_MOST(relativeError(denseOf(fast.items), plain.items), kRounding);
      PlainBpr atFast = plain;
      atFast.users = denseOf(fast.users);
      atFast.items = denseOf(fast.items);
      ASNMF_VERIFY_AT_MOST(std::abs(atFast.objective() / plain.objective() - 1), kRounding);
    };
    options.onIteration = [&](const Iteration& epoch) {
      plain.runEpoch(epoch.number);
      compare(epoch);
      return !QTest::currentTestFailed();
    };
    const Factors fit = bpr.fit(data, options, {});
    [&] { QCOMPARE(fit.iterations, chosen["iterations"].toInt()); }();
    return plain.shortenings;
  }

 private Q_SLOTS:
  void everyEpochIsThePlainOne() {
    const TrainingData data = tasteData(Task::Ranking, 60, 80, 15);
    onEveryInstructionSet([&] {
      // Within one vector, across a few, and past the widths that the kernel unrolls.
      for (const int rank : {1, 3, 20, 70, 140}) compareFits(data, rank, {{"iterations", 10}});
    });
  }

  // User a has the first a of 20 items, so the histories have every length from none to all. With few unseen
  // items, a batch also draws one of them several times.
  void historiesOfEveryLengthAreSampledAlike() {
    Ratings staircase(21);
    for (Index user = 0; user <= 20; ++user) {
      for (Index item = 0; item < user; ++item) staircase[user][item] = 1;
    }
    const TrainingData data = trainingOf(Task::Ranking, 22, staircase);
    onEveryInstructionSet([&] { compareFits(data, 5, {{"iterations", 10}, {"step", 0.1}}); });
  }

  void aLargeStepShortensRowsAlike() {
    const TrainingData data = tasteData(Task::Ranking, 20, 200, 30);
    onEveryInstructionSet([&] {
      QCOMPARE_GE(compareFits(data, 20, {{"iterations", 2}, {"step", 1}, {"decay", 0.001}}), 5);
    });
  }
};

ASNMF_REGISTER_TEST(BprTest)

}  // namespace asnmf::test

#include "bpr_test.moc"
