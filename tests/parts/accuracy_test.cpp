#include <Eigen/Eigenvalues>

#include <algorithm>

#include "core/kernels/blas.h"
#include "core/parts/labels.h"
#include "core/parts/neighbours.h"
#include "tests/parts/planted.h"
#include "tests/support/test_main.h"

namespace asnmf {

class LabelsTest : public QObject {
  Q_OBJECT

  // A sample's label is its main part.
  static DataMatrix labelled(double overlap = 0.1) {
    DataMatrix data = test::planted(15, 60, 3, overlap, test::withNoise).data;
    for (Index sample = 0; sample < 60; ++sample) data.labels << QString::number(sample % 3);
    return data;
  }

  static Eigen::MatrixXd columnsFor(const DataMatrix& data) {
    Eigen::MatrixXd columns(data.featureCount(), data.sampleCount());
    for (Index sample = 0; sample < data.sampleCount(); ++sample)
      std::ranges::copy(data.cellsOf(sample), columns.col(sample).data());
    return columns;
  }

  static std::vector<Index> nearestColumns(const Eigen::MatrixXd& known, const Eigen::MatrixXd& asked) {
    std::vector<Index> nearest(asked.cols());
    for (Index j = 0; j < asked.cols(); ++j)
      (known.colwise() - asked.col(j)).colwise().squaredNorm().minCoeff(&nearest[j]);
    return nearest;
  }

 private Q_SLOTS:
  void splitsAreStratifiedAndNested() {
    DataMatrix data = labelled();
    data.labels[0] = "alone";
    data.labels[3] = "";
    const SampleSplit low = splitSamples(data, 60, 0);
    QCOMPARE(low.training.size(), 1U + 11 + 12 + 12);
    QCOMPARE(low.test.size(), 7U + 8 + 8);
    QCOMPARE(low.training.front(), 0);
    QVERIFY(std::ranges::includes(splitSamples(data, 80, 0).training, low.training));
    QVERIFY(splitSamples(data, 60, 1).training != low.training);
    QCOMPARE(splitSamples(data, 99, 0).test.size(), 3U);
    QCOMPARE(splitSamples(data, 1, 0).training.size(), 4U);
  }

  void anEmptySampleIsOnNeitherSide() {
    DataMatrix data = labelled();
    data.appendSample(std::vector<float>(15, NAN));
    data.labels << "0";
    const SampleSplit split = splitSamples(data, 60, 0);
    QCOMPARE(split.training.size() + split.test.size(), 60U);
  }

  void neighboursAgreeWithPlainAlgebra() {
    Random random(1);
    const auto cell = [&](Index feature, Index) { return 100 + random.uniform() * std::pow(0.85, feature); };
    const DataMatrix training = test::matrixOf(30, 40, cell);
    const DataMatrix asked = test::matrixOf(30, 35, cell);
    const Baselines nearest = nearestByBaselines(training, asked, 3);
    const auto turn = blasTurn();
    const Eigen::MatrixXd known = columnsFor(training);
    QCOMPARE(nearest.byFeatures, nearestColumns(known, columnsFor(asked)));
    const Eigen::MatrixXd centred = known.colwise() - known.rowwise().mean();
    const Eigen::MatrixXd axes = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(centred * centred.transpose())
                                     .eigenvectors()
                                     .rightCols(3)
                                     .transpose();
    QCOMPARE(nearest.byPca, nearestColumns(axes * known, axes * columnsFor(asked)));
  }

  void manySamplesOfFewFeaturesKeepTheirNeighboursAndTies() {
    Random random(1);
    const auto cell = [&](Index, Index) { return static_cast<double>(random.below(9)); };
    const DataMatrix training = test::matrixOf(4, 3000, cell);
    const DataMatrix asked = test::matrixOf(4, 300, cell);
    QCOMPARE(nearestByBaselines(training, asked, 2).byFeatures,
             nearestColumns(columnsFor(training), columnsFor(asked)));
  }

  void aSampleTakesTheNearestReconstruction() {
    const DataMatrix data = labelled(0.8);
    const PartsFit fit = fitParts(data, {3});
    Random random(2);
    const Matrix weights = test::plantedFactor(20, 3, 1, random);
    const auto reconstructions = [&](const Matrix& v) {
      return columnsFor(test::matrixOf(15, v.rows(), [&](Index feature, Index sample) {
        return test::rebuilt(fit.parts, v, feature, sample);
      }));
    };
    QCOMPARE(nearestLabelled(data, fit, weights),
             nearestColumns(reconstructions(fit.weights), reconstructions(weights)));
    DataMatrix unlabelled = data;
    unlabelled.labels.clear();
    QCOMPARE(nearestLabelled(unlabelled, fit, weights), std::vector<Index>(20, -1));
  }

  void clearClassesAreLabelledRightly() {
    const DataMatrix whole = labelled(0);
    DataMatrix data = test::matrixOf(15, 60, [&](Index feature, Index sample) {
      return (feature + sample) % 14 == 0 ? NAN : whole.cellsOf(sample)[feature];
    });
    data.labels = whole.labels;
    for (const Loss loss : {Loss::Squared, Loss::KullbackLeibler}) {
      const LabelScores scores = scoreLabels(data, {3, loss}, 60);
      QCOMPARE(std::pair(scores.trained, scores.tested), std::pair(36, 24));
      QVERIFY(scores.asNmf == 1 && scores.pca == 1 && scores.raw == 1);
      QCOMPARE(scores.bound.has_value(), loss == Loss::Squared);
    }
    QCOMPARE(scoreLabels(data, {15}, 10).rank, 6);
  }

  void noSampleLabelsItself() {
    DataMatrix data = labelled();
    Random random(3);
    for (QString& label : data.labels) label = QString::number(random.below(10));
    QVERIFY(validationAccuracy(data, fitParts(data, {3})) < 0.3);
  }

  void nothingIsChosenOnTestSamples() {
    const DataMatrix data = labelled();
    const std::vector<Index> tested = splitSamples(data, 60, 0).test;
    DataMatrix other = data;
    other.values.scale([&](Index sample, Index feature) {
      return std::ranges::binary_search(tested, sample) ? 1 + 9 * (feature % 2) : 1;
    });
    const SurveyOptions options{RankRange{1, 4}};
    QCOMPARE(rankForLabels(other, options, 60), rankForLabels(data, options, 60));
    const PartsBound bound = scoreLabels(data, {3}, 60).bound.value();
    const PartsBound otherBound = scoreLabels(other, {3}, 60).bound.value();
    QVERIFY(bound.inputs == otherBound.inputs && bound.certificate.ceiling == otherBound.certificate.ceiling);

    QVERIFY(bound.inputs.users == 15 && bound.inputs.items == 36 && bound.inputs.normU == std::sqrt(3));
    QVERIFY(bound.heldOutLoss < bound.certificate.at(0.05) &&
            bound.certificate.at(0.05) < 0.2 * bound.inputs.maxLoss);
    QVERIFY(otherBound.certificate.at(0.05) <= otherBound.inputs.maxLoss);
  }

  void withNothingToValidateTheLastRankIsTaken() {
    DataMatrix pairs = labelled();
    for (Index sample = 0; sample < 60; ++sample) pairs.labels[sample] = QString::number(sample / 2);
    QCOMPARE(rankForLabels(pairs, {RankRange{2, 7}}, 60), 7);
    QCOMPARE(rankForLabels(pairs, {}, 60), 15);
  }

  void accuracyNeedsLabelsToTest() {
    DataMatrix data = labelled();
    data.labels.fill("same");
    QVERIFY(!canScoreLabels(data));
    data.labels = data.samples;
    QVERIFY(test::errorOf([&] { scoreLabels(data, {2}, 60); }).contains("two samples that share one"));
  }
};

ASNMF_REGISTER_TEST(LabelsTest)

}  // namespace asnmf

#include "accuracy_test.moc"
