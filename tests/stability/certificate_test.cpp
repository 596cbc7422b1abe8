#include "core/bounds/certificate.h"

#include <numeric>

#include "core/base/random.h"
#include "core/bounds/bounds.h"
#include "core/bounds/item_split.h"
#include "core/data/synthetic.h"
#include "core/models/factor_model.h"
#include "core/models/sample_loss.h"
#include "tests/support/test_main.h"

namespace asnmf {

class CertificateTest : public QObject {
  Q_OBJECT

  static constexpr int kSimulations = 1000;

  static constexpr double kCeiling = 100;

  using Losses = std::vector<double>;
  // Of the expected loss, from training losses, held-out losses and δ.
  using UpperBound = std::function<double(const Losses&, const Losses&, double)>;

  static double lossBound(const Losses& training, const Losses& heldOut, double delta) {
    return LossCertificate::of(kCeiling, training, heldOut).at(delta);
  }

  // With 1 − loss / ceiling as the metric.
  static double accuracyBound(const Losses& /*training*/, const Losses& heldOut, double delta) {
    Score score;
    for (const double loss : heldOut) score.byUser.push_back(static_cast<float>(1 - loss / kCeiling));
    return kCeiling * (1 - certifiedAccuracy(histogramsOf({{Measure(), score}}).at(Measure()), delta));
  }

  // Draws from a finite population, whose mean is the expected loss, and counts the simulations in which the
  // bound lies below it.
  static int countFailures(const UpperBound& bound, const Losses& population, int count, double delta) {
    const double expected = summariseLosses(population).mean;
    int failures = 0;
    for (int seed = 0; seed < kSimulations; ++seed) {
      Random random(keyOf(seed, count));
      std::array samples{Losses(count), Losses(count)};
      for (Losses& losses : samples)
        std::ranges::generate(losses, [&] { return population[random.below(std::ssize(population))]; });
      failures += bound(samples[0], samples[1], delta) < expected ? 1 : 0;
    }
    return failures;
  }

  // One loss in `rarity` is the ceiling, and the others are small.
  static Losses spikes(int rarity) {
    Losses population(rarity, 1);
    population[0] = kCeiling;
    return population;
  }

  // The losses of 3,000 items under a basis that was fitted on 300 others. No loss can pass 100.
  static Losses lossesOfUnseenItems() {
    const TrainingData all = allTrainingData(
        *makeSynthetic({.users = 100, .items = 3400, .groups = 4, .meanInteractions = 600}), Task::Ranking);
    const ItemSplit split = splitItems(all.byUser, all.itemKeys, 10, 0);
    const Factors fit =
        factorModelNamed("as-nmf").fit(all.with(keepItems(all.byUser, split.fitted)), {.rank = 4}, {});
    return valuesAt(sampleLosses(fit, all.byItem), split.heldOut);
  }

  static Losses zeroToNine() {
    Losses losses(100);
    for (int position = 0; position < 100; ++position) losses[position] = position % 10;
    return losses;
  }

  // Over every column in which each entry is missing or one of `values`.
  static double largestLoss(const Factors& fit, const std::vector<float>& values) {
    const int choices = static_cast<int>(values.size()) + 1;
    SparseMatrix columns;
    columns.columns = fit.users.rows();
    for (int column = 0; column < std::pow(choices, fit.users.rows()); ++column) {
      for (int user = 0, digits = column; user < fit.users.rows(); ++user, digits /= choices) {
        if (digits % choices > 0) columns.append(user, values[digits % choices - 1]);
      }
      columns.endRow();
    }
    return std::ranges::max(sampleLosses(fit, columns));
  }

  // A third of its entries are 0, so some users and factors are too.
  static Factors randomBasis(Random& random, int users, double weight) {
    Factors fit{Matrix(users, 1 + random.below(4)), {}, {{"weight", weight}}};
    for (Index user = 0; user < users; ++user) {
      for (int k = 0; k < fit.users.columns(); ++k)
        fit.users(user, k) = static_cast<float>(std::max(0, random.below(300) - 100)) / 50;
    }
    return fit;
  }

 private Q_SLOTS:
  void theCeilingMatchesTheWorkedValues() {
    Factors fit{Matrix(4, 2), {}, {{"weight", 0.25}}};
    for (int entry = 0; const float value : {1, 0, 1, 1, 0, 2, 3, 1}) {
      fit.users(entry / 2, entry % 2) = value;
      ++entry;
    }
    const LossCeiling ceiling = lossCeiling(fit, {1, 1});
    QVERIFY(std::abs(ceiling.coefficients[0] - 0.1866667) < 1e-7);
    QVERIFY(std::abs(ceiling.coefficients[1] - 0.32) < 1e-7);
    QVERIFY(std::abs(ceiling.value - 1.2280889) < 1e-7);
    QVERIFY(std::abs(largestLoss(fit, {1}) - 1.0384615) < 1e-7);
  }

  void noColumnPassesTheCeiling() {
    Random random(1);
    double closest = 0;
    for (int trial = 0; trial < 400; ++trial) {
      const Factors ranking = randomBasis(random, 2 + trial % 9, random.below(101) / 100.0);
      const double ceiling = lossCeiling(ranking, {1, 1}).value;
      const double largest = largestLoss(ranking, {1});
      QVERIFY2(largest <= ceiling + 1e-5, qPrintable(QString::number(trial)));
      QVERIFY(ceiling <= ranking.users.rows() + 1e-5);
      closest = std::max(closest, ceiling > 0.1 ? largest / ceiling : 0);

      const Factors ratings = randomBasis(random, 2 + trial % 4, 0);
      const auto low = static_cast<float>(random.below(7) - 3);
      QVERIFY(largestLoss(ratings, {low, low + 1, low + 4}) <=
              lossCeiling(ratings, {low, low + 4}).value + 1e-4);
    }
    QVERIFY(closest > 0.99);
  }

  void bettingMatchesTheWorkedValues() {
    std::vector<CountedValue> headroom;
    for (const double loss : zeroToNine()) headroom.push_back({1 - loss / 16});
    QVERIFY(std::abs(16 * (1 - lowerBoundByBetting(headroom, std::array{0.5}, 0.05)) - 5.3367106) < 1e-7);
    QVERIFY(std::abs(16 * (1 - lowerBoundByBetting(headroom, kMixedBets, 0.05)) - 5.4091578) < 1e-7);
    const std::vector<CountedValue> metrics{{0, 50}, {0.25, 50}, {0.5, 50}, {1, 50}};
    QVERIFY(std::abs(lowerBoundByBetting(metrics, kMixedBets, 0.05) - 0.3593847) < 1e-7);
    QCOMPARE(lowerBoundByBetting(std::array{CountedValue{0, 500}}, kMixedBets, 0.05), 0.0);
  }

  void theBetFollowsTheTrainingLosses() {
    const LossCertificate certificate = LossCertificate::of(16, zeroToNine(), Losses(400, 3));
    QVERIFY(std::abs(certificate.bet(0.05) - 11.5 * std::sqrt(2 * std::log(20) / (400 * 825.0 / 99))) <
            1e-12);
    QCOMPARE(LossCertificate::of(16, Losses(9, 2), zeroToNine()).bet(0.05), 0.99);
  }

  void aHistogramOnlyLowersTheBoundAndBarely() {
    Random random(2);
    for (int trial = 0; trial < 40; ++trial) {
      Score score;
      std::vector<CountedValue> exact;
      for (int user = 0; user < 500; ++user) {
        score.byUser.push_back(static_cast<float>(std::pow(random.below(1001) / 1000.0, 1 + trial)));
        exact.push_back({score.byUser.back()});
      }
      score.byUser.push_back(NAN);
      const double lost = lowerBoundByBetting(exact, kMixedBets, 0.05) -
                          certifiedAccuracy(histogramsOf({{Measure(), score}}).at(Measure()), 0.05);
      QVERIFY2(lost >= 0 && lost < 1e-4, qPrintable(QString::number(lost)));
    }
  }

  void bernsteinMatchesTheWorkedValue() {
    QVERIFY(std::abs(bernsteinBound(summariseLosses(zeroToNine()), 16, 0.05) - 6.6751929) < 1e-7);
    QCOMPARE(bernsteinBound(summariseLosses(std::vector{1.0}), 16, 0.05), 16.0);
    QCOMPARE(bernsteinBound(summariseLosses(std::vector{1.0, 2.0, 3.0}), 16, 0.05), 16.0);
  }

  void eachFailsNoMoreOftenThanDeltaAllows() {
    Losses uniform(101);
    std::iota(uniform.begin(), uniform.end(), 0);
    const std::array populations{uniform, spikes(2), spikes(60), lossesOfUnseenItems()};
    for (const auto& [name, bound] :
         {std::pair<const char*, UpperBound>{"loss", lossBound}, {"accuracy", accuracyBound}}) {
      for (const double delta : {0.05, 0.5}) {
        int most = 0;
        for (const Losses& population : populations) {
          for (const int count : {100, 1000})
            most = std::max(most, countFailures(bound, population, count, delta));
        }
        qInfo("%s, δ = %.2f: at most %d of %d failed", name, delta, most, kSimulations);
        // A bound that was always the ceiling would never fail.
        QVERIFY(most > 0 && most <= delta * kSimulations);
      }
    }
  }

  void wrongVariantsFailTooOften() {
    const UpperBound ceilingFromTheSample = [](const Losses& training, const Losses& heldOut, double delta) {
      return LossCertificate::of(std::ranges::max(heldOut), training, heldOut).at(delta);
    };
    const UpperBound normalInterval = [](const Losses&, const Losses& heldOut, double) {
      const LossSample sample = summariseLosses(heldOut);
      return sample.mean + 1.645 * std::sqrt(sample.variance / sample.count);
    };
    const UpperBound usersCountedTenTimes = [](const Losses& training, const Losses& heldOut, double delta) {
      Losses repeated;
      for (const double loss : heldOut) repeated.insert(repeated.end(), 10, loss);
      return accuracyBound(training, repeated, delta);
    };
    for (const UpperBound& wrong : {ceilingFromTheSample, normalInterval, usersCountedTenTimes}) {
      const int failures = countFailures(wrong, spikes(60), 100, 0.05);
      qInfo("%d of %d failed", failures, kSimulations);
      QVERIFY(failures > 0.05 * kSimulations);
    }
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
