#include <QTemporaryDir>

#include <cmath>

#include "core/data/validation_split.h"
#include "core/io/sources/data_source.h"
#include "tests/support/matrices.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class PerUserSplitTest : public QObject {
  Q_OBJECT

  const Dataset& data_ = *test::smallDataset();

  Split splitOf(SplitKind kind, int rate, std::uint64_t seed = 0) const {
    return makeSplit(data_, {Task::Ratings, kind, rate, seed});
  }

 private Q_SLOTS:
  void eachUserKeepsTheirRoundedShare_data() {
    QTest::addColumn<int>("pairs");
    QTest::addColumn<int>("rate");
    QTest::addColumn<int>("trained");
    QTest::newRow("one pair trains") << 1 << 10 << 1;
    QTest::newRow("at least one") << 4 << 10 << 1;
    QTest::newRow("never all") << 2 << 90 << 1;
    QTest::newRow("a half goes up") << 5 << 50 << 3;
    QTest::newRow("down") << 9 << 80 << 7;
    QTest::newRow("up") << 7 << 80 << 6;
  }
  void eachUserKeepsTheirRoundedShare() {
    QFETCH(int, pairs);
    QFETCH(int, rate);
    QFETCH(int, trained);
    const QTemporaryDir folder;
    QByteArrayList lines{"other,i0,3,1", "other,i1,3,2"};
    for (int item = 0; item < pairs; ++item)
      lines << QString("a,i%1,4,%2").arg(item).arg(100 - item).toUtf8();
    const DatasetPtr dataset = loadDataset({test::writeRatings(folder.filePath("r.csv"), lines)});
    for (const SplitKind kind : {SplitKind::UserRandom, SplitKind::UserTime}) {
      const Split split = makeSplit(*dataset, {Task::Ranking, kind, rate});
      QCOMPARE(split.train.byUser.row(0).size(), trained);
      QCOMPARE(split.test.row(0).size(), pairs - trained);
    }
  }

  void byTimeValidationLiesBetweenTrainingAndTest() {
    const Split split = splitOf(SplitKind::UserTime, 90);
    const Split validation = makeValidationSplit(data_, split.train, split.spec, 10);
    for (Index user = 0; user < data_.users.size(); ++user) {
      const Index pairs = data_.pairs.row(user).size();
      if (pairs < 3) continue;
      QVERIFY(std::abs(validation.test.row(user).size() - 0.1 * pairs) <= 1);
      QVERIFY(test::timesOf(data_, validation.train.byUser, user).back() <=
              test::timesOf(data_, validation.test, user).front());
      QVERIFY(test::timesOf(data_, validation.test, user).back() <=
              test::timesOf(data_, split.test, user).front());
    }
  }

  void aHigherRateHoldsTheLowerAndSharesItsLastTenth() {
    const Split low = splitOf(SplitKind::UserRandom, 60);
    const Split high = splitOf(SplitKind::UserRandom, 90);
    QVERIFY(test::isPartOf(low.train.byUser, high.train.byUser));
    QCOMPARE(low.sharedTest, high.test);
    QVERIFY(splitOf(SplitKind::UserRandom, 90, 1).test != high.test);
  }

  void theValidationPartHasTheSizeThatWasAskedFor() {
    for (const SplitKind kind : {SplitKind::Random, SplitKind::Time}) {
      const Split split = splitOf(kind, 80);
      const Split validation = makeValidationSplit(data_, split.train, split.spec, 25);
      QVERIFY(std::abs(validation.test.entries() - data_.pairs.entries() / 4) <= 1);
      QCOMPARE(validation.train.byUser.entries() + validation.test.entries(), split.train.byUser.entries());
    }
  }

  void newUsersAreNeverTrainedOn() {
    const Split split = splitOf(SplitKind::NewUsers, 80);
    const Split validation = makeValidationSplit(data_, split.train, split.spec, 20);
    QCOMPARE(split.train.byUser.nonEmptyRows(), 120);
    QCOMPARE(split.newHistories.nonEmptyRows(), 30);
    QCOMPARE(validation.train.byUser.nonEmptyRows(), 90);
    QCOMPARE(validation.newHistories.nonEmptyRows(), 30);
    for (Index user = 0; user < data_.users.size(); ++user) {
      const Index pairs = data_.pairs.row(user).size();
      const Index known = split.newHistories.row(user).size();
      QCOMPARE(split.train.byUser.row(user).size(), known > 0 ? 0 : pairs);
      QCOMPARE(split.test.row(user).size(), known > 0 ? pairs - known : 0);
      QVERIFY(known == 0 ||
              (std::abs(known - 0.8 * pairs) <= 0.8 && validation.newHistories.row(user).empty()));
    }
  }

  void aValidationFileIsAPartOfTraining() {
    const QTemporaryDir folder;
    const auto file = [&](const char* name, const QByteArrayList& lines) {
      return test::writeRatings(folder.filePath(name), lines);
    };
    const DataSource source{file("train.csv", {"a,x,1,1", "a,y,2,1", "b,x,3,1"}),
                            file("test.csv", {"a,z,4,1", "b,y,5,1"}),
                            {},
                            file("valid.csv", {"a,y,2,1", "b,z,5,1"})};
    const DatasetPtr dataset = loadDataset(source);
    QCOMPARE(dataset->summary.repeatsMerged, 0);
    const Split split = makeSplit(*dataset, {Task::Ratings, SplitKind::Given});
    QCOMPARE(split.train.byUser.entries(), 4);
    QCOMPARE(split.test.values, (std::vector<float>{4, 5}));
    const Split validation = makeValidationSplit(*dataset, split.train, split.spec);
    QCOMPARE(validation.test.values, (std::vector<float>{2, 5}));
    QCOMPARE(validation.train.byUser.values, (std::vector<float>{1, 3}));
  }
};

ASNMF_REGISTER_TEST(PerUserSplitTest)

}  // namespace asnmf

#include "per_user_split_test.moc"
