#include <numeric>

#include "core/base/random.h"
#include "core/data/synthetic.h"
#include "core/stability/churn.h"
#include "core/stability/factor_agreement.h"
#include "core/stability/item_holdout.h"
#include "core/stability/item_split.h"
#include "core/stability/rank_sweep.h"
#include "tests/support/matrices.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class MeasurementsTest : public QObject {
  Q_OBJECT

  const CellKey key_{"as-nmf", 60, 4, 0};

  ItemHoldout holdoutOf(const Study& study, const Dataset& dataset) const {
    StabilityResults results;
    measureItemHoldouts(study, dataset, {key_}, results, {});
    return results.itemHoldouts.at(key_);
  }

  static RankSweep sweepOf(const Study& study, const Dataset& dataset, int largestRank) {
    StabilityResults results;
    Trainer trainer(0);
    sweepRanks(study, dataset, largestRank, results, trainer, {});
    return results.rankSweep.value();
  }

  // The small dataset with every value of the held-out items replaced.
  DatasetPtr withHeldOutValues(float value) const {
    Dataset changed = *test::smallDataset();
    const std::vector<Index> heldOut =
        splitItems(changed.pairs, changed.items.keys(), key_.rate, key_.seed).heldOut;
    for (std::int64_t entry = 0; entry < changed.pairs.entries(); ++entry) {
      if (std::ranges::count(heldOut, changed.pairs.indices[entry]) > 0) changed.pairs.values[entry] = value;
    }
    return share(std::move(changed));
  }

  // One user, who scores the items as listed.
  static FittedPtr scoring(const std::vector<float>& scores) {
    Factors fit{Matrix(1, 1), Matrix(std::ssize(scores), 1), {}};
    fit.users(0, 0) = 1;
    for (Index item = 0; item < fit.items.rows(); ++item) fit.items(item, 0) = scores[item];
    return test::fittedOf(fit);
  }

 private Q_SLOTS:
  void aTunedSweepHasOneWeightAndGoesOnWhereItStopped() {
    Study study = test::smallDocument().study;
    study.tune = true;
    study.tuning = {.budget = 12, .ranges = {{"as-nmf.weight", {0.6, 1}}}};
    const Dataset& data = *test::smallDataset();
    Trainer trainer(0);
    StabilityResults whole;
    StabilityResults resumed;
    sweepRanks(study, data, 8, whole, trainer, {}, [&] {
      if (!resumed.rankSweep) resumed = stabilityFromJson(toJson(whole));
    });
    for (const SweptRank& swept : whole.rankSweep->ranks)
      QCOMPARE(swept.lossSettings["weight"], whole.rankSweep->ranks.front().lossSettings["weight"]);
    int measured = 0;
    sweepRanks(study, data, 8, resumed, trainer, {}, [&] { ++measured; });
    QCOMPARE(measured, 2);
    QCOMPARE(toJson(resumed), toJson(whole));
  }

  void aHoldoutIsOrderedAsItsDefinitionsRequire() {
    const ItemHoldout holdout = holdoutOf({}, *test::smallDataset());
    QCOMPARE(holdout.inputs.items, 96.0);
    QCOMPARE(holdout.heldOut.count, 64);
    QCOMPARE(holdout.ceiling(), 150.0);
    QVERIFY(holdout.heldOut.mean < holdout.certificate(0.05).value());
    QVERIFY(holdout.certificate(0.05) < holdout.certificate(0.01));
    QVERIFY(holdout.measuredBeta > 0 && holdout.measuredBeta < holdout.refitSpread);
    QVERIFY(holdout.lossSpread <= holdout.refitSpread && holdout.refitSpread <= holdout.ceiling());
  }

  void defaultsAndTuningSeeOnlyTheFittedItems() {
    Study study;
    study.task = Task::Ratings;
    for (const bool tune : {false, true}) {
      study.tune = tune;
      const ItemHoldout plain = holdoutOf(study, *test::smallDataset());
      const ItemHoldout changed = holdoutOf(study, *withHeldOutValues(1));
      QCOMPARE(plain.ceiling(), 150.0 * 5 * 5);
      QCOMPARE(changed.settings, plain.settings);
      QVERIFY(changed.inputs == plain.inputs && changed.ceiling() == plain.ceiling());
      QVERIFY(changed.heldOut.mean < plain.heldOut.mean);
    }
  }

  void valuesWithoutAScaleHaveNoCertificate() {
    Study study;
    study.task = Task::Ratings;
    const ItemHoldout holdout = holdoutOf(study, *withHeldOutValues(6));
    QVERIFY(holdout.valuesOffScale > 0 && !holdout.certificate(0.05));
  }

  void restartsMultiplyTheBoundsRank() {
    Study study;
    study.settings["as-nmf"] = {{"restarts", 3.0}, {"popularity", 0.0}};
    QCOMPARE(holdoutOf(study, *test::smallDataset()).inputs.rank, 12);
    study.settings["as-nmf"]["popularity"] = 0.1;
    QCOMPARE(holdoutOf(study, *test::smallDataset()).inputs.rank, 13);
  }

  void churnIsTheShareOfAListThatChanged() {
    // Item 0 is in training. The lists are 1 2 3 4 5 and 2 5 1 3 4.
    const SparseMatrix training{6, {0, 1}, {0}, {1}};
    const std::vector<double> churn =
        topListChurn(*scoring({9, 5, 4, 3, 2, 1}), *scoring({0, 3, 5, 2, 1, 4}), training, {1, 2, 4, 50});
    QCOMPARE(churn, (std::vector{1.0, 0.5, 0.25, 0.0}));
  }

  void churnDropsOnePercent() {
    const TrainingData all = allTrainingData(*test::smallDataset(), Task::Ranking);
    QCOMPARE(withoutOnePercent(all, 0).byUser.entries(), all.byUser.entries() - all.byUser.entries() / 100);
    QVERIFY(withoutOnePercent(all, 0).byUser != withoutOnePercent(all, 1).byUser);
  }

  void matchingIsAsGoodAsTryingEveryOrder() {
    Random random(1);
    for (int trial = 0; trial < 60; ++trial) {
      std::vector<int> order(1 + trial % 6);
      std::iota(order.begin(), order.end(), 0);
      std::vector gains(order.size(), std::vector<double>(order.size()));
      for (std::vector<double>& row : gains) std::ranges::generate(row, [&] { return random.below(5); });
      double best = 0;
      do {
        double sum = 0;
        for (std::size_t row = 0; row < order.size(); ++row) sum += gains[row][order[row]];
        best = std::max(best, sum);
      } while (std::next_permutation(order.begin(), order.end()));
      QCOMPARE(bestMatchingSum(gains), best);
    }
  }

  void agreementIgnoresOrderAndScale() {
    Matrix first(2, 2);
    Matrix second(2, 2);
    first(0, 0) = first(1, 1) = 1;
    second(0, 1) = 3;
    QCOMPARE(factorAgreement(first, second), 0.5);
    second(1, 0) = 7;
    QCOMPARE(factorAgreement(first, second), 1.0);
  }

  void theSweepFindsPlantedGroups_data() {
    QTest::addColumn<int>("groups");
    QTest::addColumn<int>("seed");
    for (const int groups : {4, 8, 16}) {
      for (int seed = 0; seed < 3; ++seed)
        QTest::addRow("%d groups, seed %d", groups, seed) << groups << seed;
    }
  }

  void theSweepFindsPlantedGroups() {
    QFETCH(int, groups);
    QFETCH(int, seed);
    Study study;
    study.seed = seed;
    const RankSweep sweep =
        sweepOf(study, *makeSynthetic({.groups = groups, .seed = static_cast<std::uint64_t>(seed)}), 64);
    const SweptRank& suggested = suggestedRank(sweep);
    qInfo("suggested %d, agreement %.2f, at rank 64 %.2f", suggested.rank, suggested.agreement,
          sweep.ranks.back().agreement);
    QVERIFY(suggested.rank >= groups / 2 && suggested.rank <= 2 * groups);
  }

  void theSweepNeverSeesTestData() {
    Study study;
    study.task = Task::Ratings;
    Dataset changed = *test::smallDataset();
    const Split split = makeSplit(changed, study.splitSpec(study.chartRate, study.seed));
    for (Index user = 0; user < changed.users.size(); ++user) {
      for (std::int64_t entry = changed.pairs.offsets[user]; entry < changed.pairs.offsets[user + 1];
           ++entry) {
        if (split.test.row(user).contains(changed.pairs.indices[entry])) changed.pairs.values[entry] = 77;
      }
    }
    QVERIFY(sweepOf(study, *share(changed), 8).ranks == sweepOf(study, *test::smallDataset(), 8).ranks);
  }

  void aTunedStudyCanBeSwept() {
    Study study = test::smallDocument().study;
    study.tune = true;
    QCOMPARE(sweepOf(study, *test::smallDataset(), 4).ranks.size(), 2U);
  }
};

ASNMF_REGISTER_TEST(MeasurementsTest)

}  // namespace asnmf

#include "measurements_test.moc"
