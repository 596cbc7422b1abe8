#include "core/data/split.h"
#include "tests/support/reading.h"

namespace asnmf {

class EventsTest : public QObject {
  Q_OBJECT

  // As "ann/a=4 | ann/b=2": the training part, and the test part.
  static QString partsOf(const QByteArray& rows, const SplitSpec& spec, const QString& options = {}) {
    const DatasetPtr data = test::loadBytes("user,item,rating,timestamp\n" + rows, options);
    const Split split = makeSplit(*data, spec);
    QStringList words;
    for (const SparseMatrix* part : {&split.train.byUser, &split.test}) {
      for (Index user = 0; user < part->rows(); ++user) {
        for (auto entry = part->offsets[user]; entry < part->offsets[user + 1]; ++entry) {
          words << data->users.text(user) + '/' + data->items.text(part->indices[entry]) +
                       (usesValues(spec.task) ? '=' + QString::number(part->values[entry]) : QString());
        }
      }
      if (part != &split.test) words << "|";
    }
    return words.join(' ');
  }

 private Q_SLOTS:
  void aCrowdedMomentGoesWholeToTheNearerSide() {
    const QByteArray rows =
        "u,a,1,1\nu,b,1,2\nu,c,1,2\nu,d,1,2\nu,e,1,2\nu,f,1,2\nu,g,1,3\nu,h,1,3\nu,i,1,3\nu,j,1,3\n";
    const auto at = [&](int rate) {
      return partsOf(rows, {Task::Ranking, SplitKind::Time, rate}).remove("u/");
    };
    QCOMPARE(at(30), "a | b c d e f g h i j");
    for (const int rate : {40, 60, 70, 90}) QCOMPARE(at(rate), "a b c d e f | g h i j");
    const auto hashOf = [](const QByteArray& some) {
      return test::loadBytes("user,item,rating,timestamp\n" + some)->eventsHash;
    };
    QVERIFY(hashOf(rows) != 0 && hashOf("u,a,1,1\nu,b,1,2\n") == 0);
    QVERIFY(test::errorOf([] {
              partsOf("u,a,1,7\nu,b,1,7\nv,a,1,7\n", {Task::Ranking, SplitKind::LeaveLast});
            }).contains("the same time"));
  }

  void eachSideIsMergedByItself() {
    QCOMPARE(partsOf("u,a,1,1\nu,a,2,2\nu,b,3,3\nu,a,5,4\nu,c,2,5\nu,c,4,6\n",
                     {Task::Ratings, SplitKind::Time, 50}),
             "u/a=1.5 u/b=3 | u/c=3");
  }

  void aPairThatWasShownEarlyAndClickedLateIsATestPair() {
    QCOMPARE(partsOf("u,a,0,1\nu,b,1,2\nu,a,1,3\n", {.kind = SplitKind::Time, .rate = 50}), "u/b | u/a");
  }

  void aSeenPairIsATestPairWhereThatIsAllowed() {
    const QByteArray rows = "u,a,1,1\nu,b,1,2\nu,c,1,3\nu,a,1,4\n";
    QCOMPARE(partsOf(rows, {.kind = SplitKind::Time, .rate = 50}), "u/a u/b | u/c");
    QCOMPARE(partsOf(rows, {.kind = SplitKind::Time, .rate = 50, .seen = Seen::Allowed}),
             "u/a u/b | u/a u/c");
    QCOMPARE(partsOf(rows, {.kind = SplitKind::LeaveLast, .seen = Seen::Allowed}), "u/a u/b u/c | u/a");
  }

  void aRowThatIsListedTwiceIsNotParted() {
    QCOMPARE(partsOf("u,a,1,1\nu,b,1,2\nu,b,1,2\n", {.kind = SplitKind::LeaveLast}), "u/a | u/b");
  }

  void theMinimumsCountTheTrainingPartAlone() {
    QCOMPARE(partsOf("u,a,1,1\nu,b,1,2\nv,a,1,3\nv,b,1,4\nv,c,1,5\nu,c,1,6\n",
                     {.kind = SplitKind::Time, .rate = 50}, "min-user-interactions=2"),
             "u/a u/b | u/c");
  }

  void timesKeepTheirFullPrecision_data() {
    QTest::addColumn<QByteArray>("start");
    QTest::newRow("microseconds") << QByteArray("1700000000000");
    QTest::newRow("nanoseconds") << QByteArray("1700000000000499");
    QTest::newRow("nanoseconds before a millisecond") << QByteArray("1700000000000999");
    QTest::newRow("a fraction of seconds") << QByteArray("1700000000.123456");
    QTest::newRow("a date") << QByteArray("2024-01-31 09:30:00.000000");
    QTest::newRow("a compact date") << QByteArray("20240131T093000.123");
  }

  void timesKeepTheirFullPrecision() {
    QFETCH(QByteArray, start);
    QByteArray rows;
    QStringList latest;
    for (int user = 1; user <= 9; ++user) {
      for (int item = 0; item < 8; ++item)
        rows +=
            QString("%1,%2,1,%3%4\n").arg(user).arg(item).arg(start).arg(496 + (item + user) % 8).toUtf8();
      latest << QString("%1/%2").arg(user).arg((15 - user) % 8);
    }
    QCOMPARE(partsOf(rows, {.kind = SplitKind::LeaveLast}).section("| ", 1), latest.join(' '));
  }

  void datesWithoutSeparatorsAreRead() {
    for (const char* time : {"2024013109", "202401310900", "20240131090000", "20240131090000000",
                             "20240131T090000Z", "20240131 09:00:00", "20240131_0900"}) {
      QCOMPARE(test::loadBytes(QByteArray("user,item,time\nu,a,") + time)->times,
               std::vector<std::int64_t>{1'706'691'600'000});
    }
  }

  void theEventsHashCoversWhatTheContentHashDoesNot() {
    const auto load = [](const char* rows, const char* options = "") {
      return test::loadBytes(QByteArray("user,item,time\nu,a,1\nu,b,2\n") + rows, options);
    };
    QCOMPARE(load("")->eventsHash, 0U);
    QCOMPARE(load("u,a,3\n")->contentHash, load("")->contentHash);
    QVERIFY(load("u,a,3\n")->eventsHash != load("u,a,4\n")->eventsHash);
    QCOMPARE(load("u,a,3\nu,a,4\n")->eventsHash, load("u,a,4\nu,a,3\n")->eventsHash);
    QVERIFY(load("", "min-user-interactions=2")->eventsHash !=
            load("", "min-user-interactions=1")->eventsHash);
  }
};

ASNMF_REGISTER_TEST(EventsTest)

}  // namespace asnmf

#include "events_test.moc"
