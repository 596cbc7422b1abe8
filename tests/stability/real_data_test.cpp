#include "core/running/runner.h"
#include "core/stability/item_holdout.h"
#include "tests/support/test_main.h"

namespace asnmf {

class StabilityRealDataTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { ASNMF_REQUIRE_REAL_DATA(); }

  void theCertificateIsTightOnMovieLens() {
    for (const char* file : {"ml-100k/u.data", "ml-1m/ratings.dat"}) {
      const DatasetPtr dataset = loadDataset({test::realData(file)}, {});
      for (const auto& [rate, limit] : {std::pair{60, 1.12}, {90, 1.25}}) {
        const CellKey key{"as-nmf", rate, 32, 0};
        DatasetResults results{DatasetFacts::of(*dataset)};
        measureItemHoldouts(Study(), *dataset, {key}, HoldoutDepth::Certificate, results, {});
        const ItemHoldout& holdout = *results.holdout(Study(), key);
        const double ratio = holdout.certificate.value().at(kDefaultDelta) / holdout.heldOut.mean;
        QVERIFY2(ratio > 1 && ratio <= limit, qPrintable(QString::number(ratio)));
        QVERIFY(holdout.lossSpread < holdout.certificate->ceiling);
        QVERIFY(holdout.bounds(kDefaultDelta).boundFixed > 1e6);
      }
    }
  }

  void certifiedAccuracyIsTightOnMovieLens() {
    Study study;
    study.split = SplitKind::NewUsers;
    study.models = QStringList{"as-nmf"};
    study.rates = {80};
    study.repeats = 1;
    Trainer trainer(0);
    const DatasetResults results =
        runStudy(study, 0, *loadDataset({test::realData("ml-1m/ratings.dat")}, {}), {}, trainer, {});
    const CellResult& cell = *results.current({"as-nmf", 80, 64, 0});
    const Measure ndcg{Protocol::Full, Metric::Ndcg, 10};
    const double ratio =
        certifiedAccuracy(cell.histograms.at(ndcg), kDefaultDelta) / cell.scores.at(ndcg).value;
    QVERIFY2(ratio < 1 && ratio >= 0.92, qPrintable(QString::number(ratio)));
  }
};

ASNMF_REGISTER_TEST(StabilityRealDataTest)

}  // namespace asnmf

#include "real_data_test.moc"
