#include "core/data/split.h"

#include "core/data/synthetic.h"
#include "core/data/validation_split.h"
#include "tests/support/matrices.h"
#include "tests/support/test_main.h"

namespace asnmf {

class SplitTest : public QObject {
  Q_OBJECT

  const DatasetPtr data_ = makeSynthetic({.users = 80, .items = 60, .groups = 4, .meanInteractions = 12});

 private Q_SLOTS:
  void higherRatesContainLowerOnesAndShareTheLastTenth() {
    const Split low = makeSplit(*data_, {.rate = 60});
    const Split high = makeSplit(*data_, {.rate = 90});
    QCOMPARE(low.train.byUser.entries(), data_->pairs.entries() * 60 / 100);
    QCOMPARE(low.train.byUser.entries() + low.test.entries(), data_->pairs.entries());
    QVERIFY(test::isPartOf(low.train.byUser, high.train.byUser));
    QVERIFY(low.sharedTest == high.test);
    QCOMPARE(makeSplit(*data_, {.rate = 95}).sharedTest.rows(), 0);
  }

  void anotherSeedGivesAnotherSplit() {
    QVERIFY(makeSplit(*data_, {}).test != makeSplit(*data_, {.seed = 1}).test);
  }

  void timeSplitTrainsOnThePast() {
    const Split split = makeSplit(*data_, {.kind = SplitKind::Time});
    QCOMPARE_LE(test::timesOf(*data_, split.train.byUser).back(), test::timesOf(*data_, split.test).front());
  }

  void leaveLastTestsEachUsersLatest() {
    const Split split = makeSplit(*data_, {.kind = SplitKind::LeaveLast});
    for (Index user = 0; user < 80; ++user) {
      QCOMPARE(split.test.row(user).size(), 1);
      QCOMPARE_LE(test::timesOf(*data_, split.train.byUser, user).back(),
                  test::timesOf(*data_, split.test, user).front());
    }
  }

  void validationComesFromTrainingAlone() {
    const Split split = makeSplit(*data_, {});
    const Split validation = makeValidationSplit(split.train, 0);
    QVERIFY(test::isPartOf(validation.test, split.train.byUser));
    QCOMPARE(validation.train.byUser.entries() + validation.test.entries(), split.train.byUser.entries());
    QVERIFY(std::abs(10.0 * validation.test.entries() / split.train.byUser.entries() - 1) < 0.3);
  }

  void negativeScalesAreShiftedUpForTrainingOnly() {
    Dataset signedData = *data_;
    for (float& value : signedData.pairs.values) value -= 3;
    const Split split = makeSplit(signedData, {.task = Task::Ratings});
    QCOMPARE(split.train.offset(), -2.0F);
    QCOMPARE(std::ranges::min(split.train.byUser.values), 0.0F);
    QVERIFY(std::ranges::min(split.test.values) < 0);
  }

  void aTestFileWithNothingNewIsNamed() {
    Dataset given = *data_;
    given.inTestFile.assign(given.pairs.entries(), 0);
    const auto refusal = [&] { return test::errorOf([&] { makeSplit(given, {.kind = SplitKind::Given}); }); };
    QVERIFY(refusal().contains("also in the training file"));
    given.inTestFile[0] = 1;
    QCOMPARE(refusal(), "");
    given.isInteraction[0] = 0;
    QVERIFY(refusal().contains("counts as an interaction"));
  }

  void missingIngredientsAreNamed() {
    Dataset bare = *data_;
    bare.times.clear();
    bare.hasValues = false;
    QVERIFY(test::errorOf([&] { makeSplit(bare, {.kind = SplitKind::Time}); }).contains("no times"));
    QVERIFY(test::errorOf([&] { makeSplit(bare, {.kind = SplitKind::Given}); }).contains("--test"));
    QVERIFY(test::errorOf([&] { makeSplit(bare, {.task = Task::Ratings}); }).contains("no values"));
  }
};

ASNMF_REGISTER_TEST(SplitTest)

}  // namespace asnmf

#include "split_test.moc"
