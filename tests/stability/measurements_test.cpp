#include <numeric>

#include "core/base/random.h"
#include "core/bounds/factor_agreement.h"
#include "core/bounds/item_split.h"
#include "core/data/synthetic.h"
#include "core/models/factor_model.h"
#include "core/models/sample_loss.h"
#include "core/running/refits.h"
#include "core/stability/churn.h"
#include "core/stability/item_holdout.h"
#include "core/study_file/saved_fields.h"
#include "tests/support/matrices.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class MeasurementsTest : public QObject {
  Q_OBJECT

  const CellKey key_{"as-nmf", 60, 4, 0};

  ItemHoldout holdoutOf(const Study& study, const Dataset& dataset) const {
    DatasetResults results{DatasetFacts::of(dataset)};
    measureItemHoldouts(study, dataset, {key_}, HoldoutDepth::Replacements, results, {});
    return *results.holdout(study, key_);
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

 private Q_SLOTS:

  void aHoldoutIsOrderedAsItsDefinitionsRequire() {
    const ItemHoldout holdout = holdoutOf({}, *test::smallDataset());
    QCOMPARE(holdout.inputs.items, 96.0);
    QCOMPARE(holdout.heldOut.count, 64);
    const LossCertificate& certificate = holdout.certificate.value();
    const Replacements& replaced = holdout.replacements.value();
    QVERIFY(holdout.heldOut.mean < certificate.at(0.05) && certificate.at(0.05) < certificate.at(0.01));
    QVERIFY(replaced.measuredBeta > 0 && replaced.measuredBeta < replaced.refitSpread);
    QVERIFY(holdout.lossSpread <= replaced.refitSpread);
    QVERIFY(holdout.lossSpread < certificate.ceiling && certificate.ceiling < 150);
  }

  void defaultsAndTuningSeeOnlyTheFittedItems() {
    Study study;
    study.task = Task::Ratings;
    study.ratingScale = {1, 5};
    for (const bool tune : {false, true}) {
      study.tune = tune;
      const ItemHoldout plain = holdoutOf(study, *test::smallDataset());
      const ItemHoldout changed = holdoutOf(study, *withHeldOutValues(1));
      QCOMPARE(changed.resolution.settings, plain.resolution.settings);
      QVERIFY(changed.inputs == plain.inputs);
      QVERIFY(changed.certificate.value().ceiling == plain.certificate.value().ceiling);
      QVERIFY(changed.certificate->bet(0.05) == plain.certificate->bet(0.05));
      QVERIFY(changed.heldOut.mean < plain.heldOut.mean);
    }
  }

  void ratingsHaveACertificateOnlyOnADeclaredScale() {
    Study study;
    study.task = Task::Ratings;
    QVERIFY(!holdoutOf(study, *test::smallDataset()).certificate);
    study.ratingScale = {1, 5};
    for (const float outside : {6.0F, 0.5F}) {
      const ItemHoldout holdout = holdoutOf(study, *withHeldOutValues(outside));
      QVERIFY(holdout.valuesOffScale > 0 && !holdout.certificate);
    }
    const ItemHoldout holdout = holdoutOf(study, *test::smallDataset());
    QVERIFY(holdout.certificateFor(study) != nullptr);
    study.ratingScale = {0, 10};
    QVERIFY(holdout.certificateFor(study) == nullptr);
    QVERIFY(holdoutOf(study, *test::smallDataset()).certificate.value().ceiling >
            holdout.certificate->ceiling);
  }

  void theCeilingHoldsForEveryObjective_data() {
    QTest::addColumn<Settings>("settings");
    QTest::addColumn<float>("lowest");  // NaN for ranking.
    QTest::newRow("restarts") << Settings{{"restarts", 3.0}} << NAN;
    QTest::newRow("popularity") << Settings{{"popularity", 3.0}} << NAN;
    QTest::newRow("refit") << Settings{{"refit", "yes"}} << NAN;
    QTest::newRow("paper") << Settings{{"algorithm", "paper"}} << NAN;
    QTest::newRow("sparse") << Settings{{"sparsity", 0.01}, {"weight", 1.0}} << NAN;
    QTest::newRow("centred") << Settings{{"restarts", 2.0}} << 1.0F;
    QTest::newRow("not centred") << Settings{{"centre", "no"}} << 1.0F;
    QTest::newRow("shifted") << Settings() << -2.0F;
  }

  // Against every column of the scale's ends over 12 users, of whom the last has no training data.
  void theCeilingHoldsForEveryObjective() {
    QFETCH(Settings, settings);
    QFETCH(float, lowest);
    const bool isRanking = std::isnan(lowest);
    Dataset data = *makeSynthetic({.users = 12, .items = 60, .groups = 2, .meanInteractions = 20});
    for (float& value : data.pairs.values) value += isRanking ? 0 : lowest - 1;
    const TrainingData training =
        TrainingData::from(data, isRanking ? Task::Ranking : Task::Ratings,
                           data.pairs.filtered([](Index user, std::int64_t) { return user < 11; }));
    const Factors fit = factorModelNamed("as-nmf").fit(training, {3, 0, settings}, {});
    const float low = isRanking ? 1 : lowest - training.offset();
    const float high = isRanking ? 1 : low + 4;
    SparseMatrix columns;
    columns.columns = 12;
    for (int column = 0; column < 1 << 12; ++column) {
      for (int user = 0; user < 12; ++user) {
        const bool isHigh = (column >> user) % 2 == 1;
        if (isHigh || !isRanking) columns.append(user, isHigh ? high : low);
      }
      columns.endRow();
    }
    const double largest = std::ranges::max(sampleLosses(fit, columns));
    const double ceiling = lossCeiling(fit, {low, high}).value;
    QVERIFY2(largest <= ceiling + 1e-4 && ceiling < 3 * largest,
             qPrintable(QString("%1, %2").arg(largest).arg(ceiling)));
  }

  void aShiftedScaleIsShiftedForTheCeilingToo() {
    Study study;
    study.task = Task::Ratings;
    const auto certificateFrom = [&](float lowest) {
      Dataset moved = *test::smallDataset();
      for (float& value : moved.pairs.values) value += lowest - 1;
      study.ratingScale = {lowest, lowest + 4};
      return holdoutOf(study, *share(moved)).certificate.value();
    };
    QVERIFY(certificateFrom(-2) == certificateFrom(-10));
  }

  void theLineFitsOnceARateAndGoingBackFitsNothing() {
    const Dataset& data = *test::smallDataset();
    Study study = test::smallDocument().study;
    const Study first = study;
    DatasetResults results{DatasetFacts::of(data)};
    int measured = 0;
    const auto countFor = [&](const Study& wanted) {
      measured = 0;
      measureLineHoldouts(wanted, data, results, {}, [&] { ++measured; });
      return measured;
    };
    QCOMPARE(countFor(first), 2);
    QVERIFY(!results.holdout(first, key_)->replacements);
    QVERIFY(results.holdout(first, key_)->certificate == holdoutOf(first, data).certificate);
    study.settings["as-nmf"]["iterations"] = 2.0;
    QCOMPARE(countFor(study), 2);
    results = test::reopened({study, {}, {results}}).results[0];
    QCOMPARE(countFor(first), 0);
    study.task = Task::Ratings;
    QCOMPARE(countFor(study), 0);
  }

  void aLineThatCannotBeMeasuredSaysWhyAndIsNotTriedAgain() {
    Study study = test::smallDocument().study;
    study.rates = {1};
    study.chartRate = 1;
    const DatasetPtr few = makeSynthetic({.users = 30, .items = 40, .groups = 2, .meanInteractions = 10});
    DatasetResults results{DatasetFacts::of(*few)};
    measureLineHoldouts(study, *few, results, {});
    QVERIFY(results.holdoutFailure(study, shownHoldout(study))->message.contains("too few items"));
    QVERIFY(lineHoldoutsLacking(study, results).empty());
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
    const auto churn =
        churnByUser(*test::scoringAlike(1, {9, 5, 4, 3, 2, 1}), *test::scoringAlike(1, {0, 3, 5, 2, 1, 4}),
                    training, training, {}, {1, 2, 4, 50});
    QCOMPARE(churn, (std::vector<std::vector<double>>{{1.0}, {0.5}, {0.25}, {0.0}}));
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
};

ASNMF_REGISTER_TEST(MeasurementsTest)

}  // namespace asnmf

#include "core/bounds/certificate.h"
#include "measurements_test.moc"
