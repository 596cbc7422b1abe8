#include <tbb/global_control.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/bounds/factor_agreement.h"
#include "core/kernels/dense.h"
#include "core/parts/factoriser.h"
#include "tests/parts/planted.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/test_main.h"

namespace asnmf {

using PlainRows = std::vector<std::vector<double>>;

PlainRows plainRowsOf(const Matrix& matrix) {
  PlainRows rows;
  for (Index row = 0; row < matrix.rows(); ++row)
    rows.emplace_back(matrix.row(row), matrix.row(row) + matrix.columns());
  return rows;
}

// The textbook updates in double, over the cells that are not empty.
struct PlainNmf {
  Loss loss;
  PlainRows parts;
  PlainRows weights;
  PlainRows bySample = {};
  PlainRows byFeature = {};

  PlainNmf(const DataMatrix& data, Loss kind, const Matrix& u, const Matrix& v)
      : loss(kind), parts(plainRowsOf(u)), weights(plainRowsOf(v)), byFeature(data.featureCount()) {
    for (Index sample = 0; sample < data.sampleCount(); ++sample) {
      const std::vector<float> cells = data.cellsOf(sample);
      bySample.emplace_back(cells.begin(), cells.end());
      for (Index feature = 0; feature < data.featureCount(); ++feature)
        byFeature[feature].push_back(cells[feature]);
    }
  }

  static double dot(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.data(), a.data() + a.size(), b.data(), 0.0);
  }

  void update(const PlainRows& cells, const PlainRows& fixed, PlainRows& moving) const {
    for (std::size_t row = 0; row < moving.size(); ++row) {
      for (std::size_t k = 0; k < moving[row].size(); ++k) {
        double above = 0;
        double below = 1e-30;
        for (std::size_t j = 0; j < fixed.size(); ++j) {
          const double x = cells[row][j];
          if (std::isnan(x)) continue;
          const double y = dot(moving[row], fixed[j]);
          above += fixed[j][k] * (loss == Loss::Squared ? x - y : x / (y + 1e-30));
          below += fixed[j][k] * (loss == Loss::Squared ? fixed[j][k] : 1);
        }
        double& value = moving[row][k];
        value = loss == Loss::Squared ? std::max(0.0, value + above / below) : value * above / below;
      }
    }
  }

  void iterate(int times, bool movesParts = true) {
    for (int time = 0; time < times; ++time) {
      update(bySample, parts, weights);
      if (movesParts) update(byFeature, weights, parts);
    }
  }

  double lossOf(Index sample) const {
    double sum = 0;
    for (std::size_t feature = 0; feature < parts.size(); ++feature) {
      const double x = bySample[sample][feature];
      const double y = dot(parts[feature], weights[sample]);
      if (!std::isnan(x))
        sum += loss == Loss::Squared ? (x - y) * (x - y) : (x > 0 ? x * std::log(x / y) : 0) - x + y;
    }
    return sum;
  }

  double total() const {
    double sum = 0;
    for (Index sample = 0; sample < std::ssize(weights); ++sample) sum += lossOf(sample);
    return sum;
  }
};

double sumOf(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

bool isNear(double value, double expected, double share) {
  return std::abs(value - expected) <= share * expected;
}

class PartsFitTest : public QObject {
  Q_OBJECT

  static constexpr std::array kLosses{Loss::Squared, Loss::KullbackLeibler};

  static void addForms() {
    QTest::addColumn<Loss>("loss");
    QTest::addColumn<bool>("sparse");
    QTest::addColumn<bool>("masked");
    for (const Loss loss : kLosses) {
      for (int form = 0; form < 4; ++form) {
        QTest::addRow("%s, %s%s", loss == Loss::Squared ? "squared" : "kl",
                      form % 2 == 1 ? "sparse" : "dense", form >= 2 ? ", masked" : "")
            << loss << (form % 2 == 1) << (form >= 2);
      }
    }
  }

  // In the form of the current row.
  static test::Planted plantedForm(Index features = 27, Index samples = 21) {
    QFETCH(bool, sparse);
    QFETCH(bool, masked);
    test::Planted made =
        test::planted(features, samples, sparse ? 6 : 3, sparse ? 0 : 0.5, [&](double mean, Random& random) {
          return masked && random.uniform() < (sparse ? 0.03 : 0.15) ? NAN
                                                                     : test::withNoise(40 * mean, random);
        });
    if (Factoriser::isDense(made.data) == sparse)
      QTest::qFail("The matrix has the other form.", __FILE__, __LINE__);
    return made;
  }

 private Q_SLOTS:
  void agreesWithThePlainReference_data() { addForms(); }
  void agreesWithThePlainReference() {
    QFETCH(Loss, loss);
    const test::Planted made = plantedForm();
    const int rank = made.parts.columns();
    Random random(1);
    PlainNmf reference(made.data, loss, made.parts,
                       test::plantedFactor(made.data.sampleCount(), rank, 1, random));
    for (auto& row : reference.parts) std::ranges::replace(row, 0.0, 1e-3);
    reference.iterate(loss == Loss::Squared ? 100 : 800);
    test::onEveryInstructionSet([&] {
      const PartsFit fit = fitParts(made.data, {rank, loss});
      const PlainNmf measured(made.data, loss, fit.parts, fit.weights);
      for (Index sample = 0; sample < made.data.sampleCount(); ++sample)
        QVERIFY(std::abs(fit.losses[sample] - measured.lossOf(sample)) < 1e-3 * measured.total());
      QVERIFY2(isNear(measured.total(), reference.total(), 0.02),
               qPrintable(QString("%1 %2").arg(measured.total()).arg(reference.total())));
      QVERIFY(factorAgreement(fit.parts, made.parts) > 0.97);
    });
  }

  void foldingInAgreesWithThePlainReference_data() { addForms(); }
  void foldingInAgreesWithThePlainReference() {
    QFETCH(Loss, loss);
    const test::Planted made = plantedForm();
    const PartsFit fit{loss, made.parts, {}, {}, {}};
    Random random(1);
    PlainNmf reference(made.data, loss, fit.parts,
                       test::plantedFactor(made.data.sampleCount(), fit.rank(), 1, random));
    reference.iterate(600, false);
    const FoldedSamples folded = foldIn(fit, made.data);
    for (Index sample = 0; sample < made.data.sampleCount(); ++sample) {
      QVERIFY(std::abs(folded.losses[sample] - reference.lossOf(sample)) < 1e-3 * reference.total());
      for (int k = 0; k < fit.rank(); ++k)
        QVERIFY(std::abs(folded.weights(sample, k) - reference.weights[sample][k]) < 0.2);
    }
  }

  void theLossNeverRises_data() { addForms(); }
  void theLossNeverRises() {
    QFETCH(Loss, loss);
    const test::Planted made = plantedForm();
    const Factoriser cells(made.data, {});
    Random random(2);
    PartFactors start;
    start.parts = test::plantedFactor(cells.features(), 17, 1, random);
    start.weights = test::plantedFactor(cells.samples(), 17, 1, random);
    const auto lossOf = [&](const PartFactors& factors) {
      return PlainNmf(made.data, loss, columnsOf(factors.parts, 0, 17, static_cast<float>(cells.unit())),
                      factors.weights)
          .total();
    };
    const double first = lossOf(start);
    double withMomentum = first;
    double without = first;
    PartFactors stepped = start;
    for (int iterations = 1; iterations <= 25; ++iterations) {
      const double next = lossOf(cells.descend(start, {loss, 0, iterations}));
      QVERIFY(next <= withMomentum * (1 + 1e-5));
      withMomentum = next;
      // A descent's first step has no momentum, and must gain by itself.
      stepped = cells.descend(std::move(stepped), {loss, 0, 1});
      QVERIFY(lossOf(stepped) < without);
      without = lossOf(stepped);
    }
    QVERIFY(withMomentum < 0.01 * first);
  }

  void anExactSparseFitHasItsTrueError() {
    const DataMatrix data = test::planted(60, 50, 6, 0, [](double mean, Random&) { return mean; }).data;
    QVERIFY(!Factoriser::isDense(data));
    const PartsFit fit = fitParts(data, {6});
    const double squares = std::inner_product(data.values.values.begin(), data.values.values.end(),
                                              data.values.values.begin(), 0.0);
    const double plain = std::sqrt(PlainNmf(data, fit.loss, fit.parts, fit.weights).total() / squares);
    QVERIFY2(std::abs(fit.error - plain) < 2e-7, qPrintable(QString("%1 %2").arg(fit.error).arg(plain)));
  }

  void threadsChangeNoBit_data() { addForms(); }
  void threadsChangeNoBit() {
    QFETCH(Loss, loss);
    const test::Planted made = plantedForm(700, 420);
    const auto descentOn = [&](int threads) {
      const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
      Random random(3);
      PartFactors start;
      start.parts = test::plantedFactor(700, 18, 1, random);
      start.weights = test::plantedFactor(420, 18, 1, random);
      return Factoriser(made.data, {}).descend(start, {loss, 0, 4});
    };
    const PartFactors alone = descentOn(1);
    const PartFactors together = descentOn(4);
    QVERIFY(alone.parts == together.parts && alone.weights == together.weights &&
            alone.loss == together.loss);
  }

  void partsComeHeaviestFirstAndSumToOne() {
    const DataMatrix data = test::planted(20, 30, 4, 0.3, test::withNoise).data;
    const PartsFit fit = fitParts(data, {4});
    QVERIFY(std::ranges::is_sorted(fit.shares, std::greater<>()));
    QVERIFY(isNear(sumOf(fit.shares), 1, 1e-9));
    const Matrix sums = columnSums(fit.parts);
    for (int k = 0; k < 4; ++k) QVERIFY(isNear(sums(0, k), 1, 1e-5));
    const double squares = std::inner_product(data.values.values.begin(), data.values.values.end(),
                                              data.values.values.begin(), 0.0);
    QVERIFY(isNear(fit.error, std::sqrt(sumOf(fit.losses) / squares), 1e-5));
  }

  void veryManyFeaturesAreSearchedInBins() {
    const test::Planted made = test::planted(1601, 12, 3, 0.4, test::withNoise);
    for (const Loss loss : kLosses)
      QVERIFY(factorAgreement(fitParts(made.data, {3, loss}).parts, made.parts) > 0.98);
  }

  void hugeSamplesHideNoRarePart() {
    Random random(4);
    const Matrix parts = test::plantedFactor(30, 5, 0.2, random);
    Matrix weights = test::plantedFactor(40, 5, 0.3, random);
    for (Index sample = 0; sample < 40; ++sample) {
      if (sample != 4 && sample != 9) weights(sample, 4) = 0;
      if (sample % 10 == 0) weights(sample, 0) *= 1000;
    }
    const DataMatrix data = test::matrixOf(30, 40, [&](Index feature, Index sample) {
      return test::poisson(50 * test::rebuilt(parts, weights, feature, sample), random);
    });
    QVERIFY(factorAgreement(fitParts(data, {5, Loss::KullbackLeibler}).parts, parts) > 0.97);
  }

  void theScaleOfTheDataChangesNoPart() {
    const DataMatrix data = test::planted(12, 10, 2, 0.5, test::withNoise).data;
    for (const Loss loss : kLosses) {
      const PartsFit fit = fitParts(data, {2, loss});
      for (const double scale : {0x1p100, 0x1p-100}) {
        DataMatrix scaled = data;
        scaled.values.scale([scale](Index, Index) { return scale; });
        const PartsFit other = fitParts(scaled, {2, loss});
        QVERIFY(other.parts == fit.parts);
        QCOMPARE(other.error, fit.error);
        QVERIFY(isNear(sumOf(foldIn(other, scaled).losses), sumOf(other.losses), 0.01));
      }
    }
  }

  void degenerateMatricesAreFitted() {
    const auto withGaps = [](double gap) {
      return test::matrixOf(6, 7, [gap](Index feature, Index sample) {
        return feature == 2 || sample == 3 ? gap : (feature + 1.0) * (sample + 1);
      });
    };
    for (const Loss loss : kLosses) {
      for (const double gap : {0.0, std::nan("")}) {
        const PartsFit fit = fitParts(withGaps(gap), {3, loss});
        QVERIFY(fit.error < 2e-3 && isFinite(fit.parts));
        for (int k = 0; k < 3; ++k) QVERIFY(fit.parts(2, k) == 0 && fit.weights(3, k) == 0);
        QVERIFY(isFinite(foldIn(fit, withGaps(gap)).weights));
      }
      const PartsFit one =
          fitParts(test::matrixOf(4, 1, [](Index feature, Index) { return feature; }), {1, loss});
      QVERIFY(isNear(one.weights(0, 0), 6, 1e-4) && isNear(one.parts(3, 0), 0.5, 1e-4));
      QVERIFY(fitParts(test::matrixOf(5, 5, [](Index, Index) { return 7; }), {5, loss}).error < 2e-3);
      QCOMPARE(foldIn(one, test::matrixOf(4, 1, [](Index, Index) { return 0; })).weights(0, 0), 0.0F);
      // No part has the first feature.
      QVERIFY(std::isfinite(foldIn(one, test::matrixOf(4, 1, [](Index, Index) { return 1; })).losses[0]));
    }
  }

  void whatCannotBeFittedIsRefused() {
    const auto filled = [](double value) {
      return test::matrixOf(4, 3, [value](Index, Index) { return value; });
    };
    QCOMPARE(test::errorOf([&] { fitParts(filled(1), {4}); }),
             "The rank must lie between 1 and 3, since the matrix has 4 features and 3 samples.");
    QVERIFY(test::errorOf([&] { fitParts(filled(0), {1}); }).contains("no value above 0"));
    QVERIFY(test::errorOf([&] { fitParts(filled(3e38), {1}); }).contains("too large"));
    DataMatrix vast;
    vast.values = SparseMatrix::withoutEntries(999'999, 1'000'000);
    vast.values.append(0, 1);
    vast.values.endRow();
    QVERIFY(test::errorOf([&] { fitParts(vast, {500'000}); }).contains("of memory"));

    std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Stopped, fitParts(filled(1), {1}, Progress(stop.get_token())));
  }

  void onlyCountsGetTheirLoss() {
    const auto lossOf = [](const std::function<double(double, Random&)>& observe) {
      return defaultLoss(test::planted(30, 30, 3, 0.3, observe).data);
    };
    const auto count = [](double mean, Random& random) { return test::poisson(20 * mean, random); };
    QCOMPARE(lossOf(count), Loss::KullbackLeibler);
    QCOMPARE(lossOf(test::withNoise), Loss::Squared);
    QCOMPARE(lossOf([](double, Random& random) { return random.below(256); }), Loss::Squared);
    QCOMPARE(lossOf([](double mean, Random&) { return mean > 1 ? 39 : 1; }), Loss::Squared);
    const auto deep = [&](double mean, Random& random) { return count(10 * mean + 1, random); };
    const auto clipped = [&](double mean, Random& random) {
      return std::max(20.0, count(10 * mean, random));
    };
    QCOMPARE(lossOf(deep), Loss::KullbackLeibler);
    QCOMPARE(lossOf(clipped), Loss::Squared);
    DataMatrix images = test::planted(30, 30, 3, 0.3, count).data;
    images.shape = {6, 5};
    QCOMPARE(defaultLoss(images), Loss::Squared);
  }
};

ASNMF_REGISTER_TEST(PartsFitTest)

}  // namespace asnmf

#include "fit_test.moc"
