#include "core/stability/item_holdout.h"
#include "tests/support/test_main.h"

namespace asnmf {

class StabilityRealDataTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { ASNMF_REQUIRE_REAL_DATA(); }

  void theCertificateIsTightOnMovieLens() {
    const DatasetPtr dataset = loadDataset({test::realData("ml-100k/u.data")}, {});
    const CellKey key{"as-nmf", 60, 32, 0};
    StabilityResults results;
    measureItemHoldouts(Study(), *dataset, {key}, results, {});
    const ItemHoldout& holdout = results.itemHoldouts.at(key);
    const double ratio = holdout.certificate(kDefaultDelta).value() / holdout.heldOut.mean;
    QCOMPARE(holdout.ceiling(), 943.0);
    QVERIFY2(ratio > 1 && ratio <= 1.9, qPrintable(QString::number(ratio)));
    QVERIFY(holdout.bounds(kDefaultDelta).boundFixed > 1e6);
  }
};

ASNMF_REGISTER_TEST(StabilityRealDataTest)

}  // namespace asnmf

#include "real_data_test.moc"
