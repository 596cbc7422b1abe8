#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

#include "tests/support/command.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class RecommendTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));

  test::Outcome recommend(const QStringList& arguments) const {
    return test::runProgram(QStringList{"recommend", data_, "--rank", "4"} + arguments);
  }

  QJsonDocument json(const QStringList& arguments) const {
    return QJsonDocument::fromJson(recommend(arguments + QStringList{"--json"}).output.toUtf8());
  }

 private Q_SLOTS:
  void oneUsersJsonMatchesTheFileForEverybody() {
    const QJsonArray list = json({"--user", "2", "--top", "3"}).array();
    QCOMPARE(list.size(), 3);
    const QString path = folder_.filePath("all.csv");
    QVERIFY(recommend({"--all", "--top", "3", "--out", path}).errors.contains("trained on all of ratings"));
    const auto rows = test::readCsvRows(path);
    QCOMPARE(rows.size(), 450);
    for (int place = 0; place < 3; ++place) {
      QCOMPARE(rows[3 + place]["user"], "2");
      QCOMPARE(rows[3 + place]["item"], list[place]["item"].toString());
      QCOMPARE(rows[3 + place]["score"].toDouble(), list[place]["score"].toDouble());
    }
    QCOMPARE(json({"--all", "--top", "3"}).array().size(), 450);
  }

  void newUsersAndItemsAreFoldedIn() {
    const QJsonArray liked = json({"--liked", "2,6", "--liked", "10"}).array();
    QCOMPARE(liked.size(), 10);
    for (const QJsonValue entry : liked) QCOMPARE(entry["item"].toString().toInt() % 4, 2);
    const QJsonDocument item = json({"--item-rated-by", "1=5,2=1,3=4,4=2,5=5,6=1"});
    QVERIFY(item["loss"].toDouble() > 0);
    QCOMPARE(item["max_loss"].toDouble(), 72.0);
    QCOMPARE(item["users"].toArray().size(), 10);
  }

  void ratedLeavesTheRankingSettingsOfAStudyBehind() {
    const QString out = folder_.filePath("ranking");
    QCOMPARE(test::runProgram({"run", data_, "--models", "popular", "--rank", "4", "--rates", "80",
                               "--repeats", "1", "--set", "as-nmf.lambda=500", "--out", out})
                 .exitCode,
             0);
    const QStringList implied{"recommend", out + "/study.asnmf", "--rated", "1=5,2=1", "--json", "--model",
                              "as-nmf"};
    const test::Outcome stated = test::runProgram(implied + QStringList{"--task", "ratings"});
    QCOMPARE(stated.exitCode, 0);
    QCOMPARE(test::runProgram(implied).output, stated.output);
  }

  void aStudyGivesItsOwnModelAndSplit() {
    const QString out = folder_.filePath("neighbours");
    QCOMPARE(test::runProgram({"run", data_, "--models", "item-knn,popular", "--split", "leave-last",
                               "--repeats", "1", "--out", out})
                 .exitCode,
             0);
    const QStringList list{"recommend", out + "/study.asnmf", "--user", "1"};
    QVERIFY(test::runProgram(list).errors.contains("\nItem-kNN"));
    const QStringList best{"--model", "best", "--rank", "4", "--tune-budget", "1"};
    QVERIFY(test::runProgram(list + best).errors.contains("from a leave-last split"));
    const QStringList ofData = QStringList{"recommend", data_, "--user", "1"} + best;
    QVERIFY(test::runProgram(ofData).errors.contains("from a time split"));
    QVERIFY(
        test::runProgram(ofData + QStringList{"--split", "random"}).errors.contains("from a random split"));
  }

  void badInputIsRefused_data() {
    QTest::addColumn<QStringList>("arguments");
    QTest::addColumn<QString>("cause");
    QTest::newRow("user") << QStringList{"--user", "007"} << R"("007". Near match: "7")";
    QTest::newRow("one item of several") << QStringList{"--liked", "1,nothing"} << R"("nothing")";
    QTest::newRow("filtered") << QStringList{"--min-user-interactions", "20", "--item-liked-by",
                                             "1,2,3,4,5,6"}
                              << "minimum interactions removed the user";
    QTest::newRow("no question") << QStringList{} << "--user";
    QTest::newRow("two questions") << QStringList{"--user", "1", "--all"} << "different lists";
    QTest::newRow("model") << QStringList{"--rated", "1=5", "--model", "bpr"} << "only ranks";
    QTest::newRow("overwriting") << QStringList{"--all", "--out", data_} << "is an input";
  }

  void badInputIsRefused() {
    QFETCH(QStringList, arguments);
    QFETCH(QString, cause);
    const test::Outcome outcome = recommend(arguments);
    QVERIFY2(outcome.exitCode > 0 && outcome.errors.contains(cause), qPrintable(outcome.errors));
    QVERIFY(outcome.output.isEmpty());
  }
};

ASNMF_REGISTER_TEST(RecommendTest)

}  // namespace asnmf

#include "recommend_test.moc"
