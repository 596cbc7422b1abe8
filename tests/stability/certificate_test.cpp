#include "core/stability/certificate.h"

#include <numeric>

#include "core/base/random.h"
#include "core/data/synthetic.h"
#include "core/models/factor_model.h"
#include "core/models/sample_loss.h"
#include "core/stability/item_split.h"
#include "tests/support/test_main.h"

namespace asnmf {

class CertificateTest : public QObject {
  Q_OBJECT

  static constexpr int kSimulations = 1000;

  // Draws `count` losses from a finite population, whose mean is the expected loss, and counts the
  // simulations in which the certificate lies below it. Without a ceiling the sample's largest loss stands in
  // for one.
  static int countFailures(const std::vector<double>& population, int count, std::optional<double> ceiling,
                           double delta) {
    const double expected = summariseLosses(population).mean;
    int failures = 0;
    for (int seed = 0; seed < kSimulations; ++seed) {
      Random random(keyOf(seed, count));
      std::vector<double> losses(count);
      for (double& loss : losses) loss = population[random.below(std::ssize(population))];
      const LossSample sample = summariseLosses(losses);
      failures += certifiedLoss(sample, ceiling.value_or(sample.largest), delta) < expected ? 1 : 0;
    }
    return failures;
  }

  // One loss in `rarity` is 100, and the others are 0.
  static std::vector<double> spikes(int rarity) {
    std::vector<double> population(rarity);
    population[0] = 100;
    return population;
  }

  // The losses of 3,000 items under a basis that was fitted on 300 others. No loss can pass 100.
  static std::vector<double> lossesOfUnseenItems() {
    const TrainingData all = allTrainingData(
        *makeSynthetic({.users = 100, .items = 3400, .groups = 4, .meanInteractions = 600}), Task::Ranking);
    const ItemSplit split = splitItems(all.byUser, all.itemKeys, 10, 0);
    const Factors fit =
        factorModelNamed("as-nmf").fit(all.with(keepItems(all.byUser, split.fitted)), {.rank = 4}, {});
    return valuesAt(sampleLosses(fit, all.byItem), split.heldOut);
  }

 private Q_SLOTS:
  void matchesTheWorkedValue() {
    std::vector<double> losses;
    losses.reserve(100);
    for (int position = 0; position < 100; ++position) losses.push_back(position % 10);
    QVERIFY(std::abs(certifiedLoss(summariseLosses(losses), 16, 0.05) - 6.6751929) < 1e-7);
  }

  void isTheCeilingForTooFewLosses() {
    QCOMPARE(certifiedLoss(summariseLosses(std::vector{1.0}), 16, 0.05), 16.0);
    QCOMPARE(certifiedLoss(summariseLosses(std::vector{1.0, 2.0, 3.0}), 16, 0.05), 16.0);
  }

  void failsNoMoreOftenThanDeltaAllows() {
    std::vector<double> uniform(101);
    std::iota(uniform.begin(), uniform.end(), 0);
    int total = 0;
    for (const std::vector<double>& population : {uniform, spikes(2), spikes(60), lossesOfUnseenItems()}) {
      for (const int count : {100, 2000}) {
        for (const double delta : {0.05, 0.5}) {
          const int failures = countFailures(population, count, 100, delta);
          qInfo("mean %.2f, %d losses, δ = %.2f: %d of %d failed", summariseLosses(population).mean, count,
                delta, failures, kSimulations);
          QVERIFY(failures <= delta * kSimulations);
          total += failures;
        }
      }
    }
    // A certificate that was always the ceiling would never fail.
    QVERIFY(total > 0);
  }

  void aCeilingTakenFromTheSampleFailsTooOften() {
    const int failures = countFailures(spikes(60), 100, std::nullopt, 0.05);
    qInfo("%d of %d failed", failures, kSimulations);
    QVERIFY(failures > 0.05 * kSimulations);
  }

  void theorem3HasACounterExample() {
    Factors fit{Matrix(2, 1), {}, {{"weight", 0.0}}};
    fit.users(0, 0) = 1;
    const SparseMatrix samples{2, {0, 2, 4}, {0, 1, 0, 1}, {10, 0, 0, 10}};
    const std::vector<double> losses = sampleLosses(fit, samples);
    const double beta = paperBounds({.normX = 10, .rank = 1, .normU = 1, .users = 2, .items = 2}).betaFixed;
    QVERIFY(std::abs(losses[1] - losses[0] - 100) < 1e-4);
    QVERIFY(std::abs(beta - 24.142136) < 1e-6);
    QVERIFY(losses[1] - losses[0] > beta);
  }

  void theorem2FailsUnderMasking() {
    Factors fit{Matrix(2, 1), {}, {{"weight", 0.0}}};
    fit.users(0, 0) = 0.6F;
    fit.users(1, 0) = 0.8F;
    // ‖x‖ = 3 and U has length 1, yet v = 5.
    const SparseMatrix sample{2, {0, 1}, {0}, {3}};
    QVERIFY(std::abs(sampleLoss(fit, sample.row(0)).coefficients[0] - 5) < 1e-5);
  }
};

ASNMF_REGISTER_TEST(CertificateTest)

}  // namespace asnmf

#include "certificate_test.moc"
