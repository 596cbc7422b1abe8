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

  // Every user buys postage and one staple on each of six days, and one further item.
  QString shopLog() const {
    QByteArray text = "user,item,quantity,timestamp\n";
    for (int day = 0; day < 6; ++day) {
      for (int user = 0; user < 40; ++user) {
        for (const QString& item : {QString("POST"), QString("staple%1").arg(user % 8),
                                    QString("other%1").arg((user + 3 * day) % 20)})
          text += QString("%1,%2,%3,%4\n")
                      .arg(user)
                      .arg(item)
                      .arg(1 + (user + day) % 5)
                      .arg(1'700'000'000 + 86'400 * day + user)
                      .toUtf8();
      }
    }
    return test::writeFile(folder_.filePath("shop.csv"), text);
  }

  QJsonDocument json(const QStringList& arguments) const {
    return QJsonDocument::fromJson(recommend(arguments + QStringList{"--json"}).output.toUtf8());
  }

 private Q_SLOTS:
  void theNamedModelsSettingsAreNotSaidToBeIgnored() {
    const QStringList options{"--user", "1", "--set", "item-knn.neighbours=5", "--model"};
    QVERIFY(!recommend(options + QStringList{"item-knn"}).errors.contains("do not apply"));
    QVERIFY(recommend(options + QStringList{"popular"}).errors.contains("do not apply"));
  }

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

  void aShopIsOfferedSeenItemsAndGetsListsWithReasonsAndWithoutPostage() {
    const QString path = folder_.filePath("shop-lists.csv");
    const QStringList all{"recommend", shopLog(), "--top", "30", "--all", "--exclude", "POST", "--out", path};
    const QString notes = test::runProgram(all).errors;
    QVERIFY2(notes.contains("400 of 720 events (56%) are repeats") && notes.contains("--seen allowed"),
             qPrintable(notes));
    QVERIFY(!notes.contains("counts as a like"));
    const auto ownStaples = [&] {
      return std::ranges::count_if(test::readCsvRows(path), [](const auto& row) {
        return row["item"] == QString("staple%1").arg(row["user"].toInt() % 8);
      });
    };
    QCOMPARE(ownStaples(), 0);
    QVERIFY(!test::runProgram(all + QStringList{"--seen", "allowed"}).errors.contains("are repeats"));
    QCOMPARE(ownStaples(), 40);
    QVERIFY(!test::readFile(path).contains("POST"));
    QVERIFY(!test::readCsvRows(path).front()["because_of"].isEmpty());
  }

  void theModelsThatUseTimeRecommendWithReasons() {
    for (const QString& model : QStringList{"trending", "again", "seq-ease", "seq-nmf", "blend"}) {
      const test::Outcome outcome = test::runProgram({"recommend", shopLog(), "--rank", "4", "--seen",
                                                      "allowed", "--user", "1", "--json", "--model", model});
      const QJsonArray list = QJsonDocument::fromJson(outcome.output.toUtf8()).array();
      QVERIFY2(list.size() == 10, qPrintable(outcome.errors));
      QVERIFY2(list[0]["because_of"].toString().isEmpty() == (model == "trending"), qPrintable(model));
    }
    QVERIFY(recommend({"--user", "1", "--model", "again"}).errors.contains("--seen allowed"));
    QVERIFY(recommend({"--user", "1", "--model", "seq-ease"}).exitCode == 0);
    QVERIFY(recommend({"--user", "1", "--model", "seq-ease", "--split", "random"}).exitCode > 0);
  }

  void seenItemsNeedASplitByTime() {
    const QString out = folder_.filePath("seen-splits");
    const QStringList splits{"splits", shopLog(),   "--seen", "allowed", "--rates",
                             "80",     "--repeats", "1",      "--out",   out};
    QVERIFY(test::runProgram(splits + QStringList{"--split", "random"}).errors.contains("one side only"));
    QCOMPARE(test::runProgram(splits).exitCode, 0);
    QVERIFY(test::readFile(out + "/test-rate80-seed0-time-seen.csv").contains("POST"));
  }

  void oneItemsSimilarItemsMatchTheFileForAll() {
    const QString path = folder_.filePath("similar.csv");
    for (const char* model : {"as-nmf", "ease"}) {
      const QJsonArray list =
          json({"--model", model, "--similar-to", "2", "--top", "2", "--exclude", "1"}).array();
      QCOMPARE(recommend({"--model", model, "--all-similar", "--top", "2", "--exclude", "1", "--out", path})
                   .exitCode,
               0);
      QVERIFY(test::readFile(path).startsWith("item,position,similar_item,score\n2,1,"));
      const auto rows = test::readCsvRows(path);
      for (int place = 0; place < 2; ++place) {
        QCOMPARE(rows[place]["similar_item"], list[place]["item"].toString());
        QCOMPARE(rows[place]["score"].toDouble(), list[place]["score"].toDouble());
      }
    }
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
    QTest::newRow("excluded") << QStringList{"--all", "--exclude", "postage"} << R"("postage")";
    QTest::newRow("unrelated") << QStringList{"--all-similar", "--model", "popular"} << "no similar items";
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
