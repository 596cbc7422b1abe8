#include <QJsonArray>

#include "core/report/data/dataset_summary.h"
#include "tests/support/reading.h"

namespace asnmf {

class PreprocessingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void rowsAreKeptByAnyColumns() {
    const QByteArray content =
        "user,item,rating,city\n1,a,4.0,Rome\n1,b,5.0,\"Paris,TX\"\n2,a,4.0,Oslo\n2,b,3.0,\n";
    QCOMPARE(test::outcomeOf(content, "keep=city=Rome,\"Paris,TX\""), "1/a=4 1/b=5");
    QCOMPARE(test::outcomeOf(content, "keep=city=Rome keep=4=\"\""), "1/a=4 2/b=3");
    QCOMPARE(test::outcomeOf(content, "keep=rating=4 keep=user=2"), "2/a=4");
    QVERIFY(test::outcomeOf(content, "keep=city=rome").contains("which holds \"Rome\" (1)"));
    QVERIFY(test::outcomeOf(content, "keep=town=Rome").contains("no column \"town\""));
    QVERIFY(test::outcomeOf(content, "keep=city=Rome keep=user=2").contains("passes every filter"));
    QVERIFY(test::outcomeOf(content, "keep=city").contains("takes a column and its values"));
    QCOMPARE(test::outcomeOf("user,A,B,city\n1,4,,Rome\n2,,3,Oslo\n", "layout=users-by-items keep=city=Oslo"),
             "2/B=3");
  }

  void optionsAreStoredOnlyWhenSet() {
    QCOMPARE(toJson(ImportOptions{}), QJsonObject());
    const ImportOptions options = test::optionsOf("keep=a=1,\"x,y\" keep=b=2 time-from-order=true");
    QCOMPARE(toJson(options),
             (QJsonObject{{"keep", QJsonArray{"a=1,\"x,y\"", "b=2"}}, {"time-from-order", true}}));
    QVERIFY(importOptionsFromJson(toJson(options)) == options);
  }

  void theOrderOfTheFileCanBeItsTime() {
    const DatasetPtr data = test::loadBytes("1 9 7 8\n2 7\n", "time-from-order=true");
    QCOMPARE(data->times, (std::vector<std::int64_t>{2, 3, 1, 4}));
    QCOMPARE(timeRange(*data), QStringList());
    QCOMPARE(data->preprocessing,
             QStringList{"The order of the entries in the file was taken as their order in time."});
    QCOMPARE(test::outcomeOf("1,a,5\n1,a,3\n", "time-from-order=true merge=latest"), "1/a=3");
  }

  void aCleanFileHasNothingToSay() {
    const DatasetPtr data = test::loadBytes("user,item,rating,note\n1,a,4,x\n2,a,5,y\n");
    QCOMPARE(data->preprocessing + data->warnings, QStringList());
  }

  void everyStepIsStatedWithItsCounts() {
    const DatasetPtr data = test::loadBytes(
        "user,item,rating,shop\n1,a,5,x\n1,a,3,x\n1,b,4,x\n1,c,2,x\n2,c,5,x\n2,d,99,x\n2,e,0,x\n,a,4,x\n3,a,?"
        ",x\n4,a,5,y\n",
        "keep=shop=x missing=99 zeros=unrated skip-bad-rows=true min-value=4 min-user-interactions=2");
    const QString minimum =
        "Users with fewer than 2 interactions were removed until none was left (1 user, 0 items "
        "and 1 pair).";
    const QStringList losses{"1 of 9 rows has no user or item id and was dropped.",
                             "1 of 9 rows is malformed and was dropped."};
    QCOMPARE(data->preprocessing,
             (QStringList{"Only rows in which \"shop\" is \"x\" were kept (9 of 10).", losses[0], losses[1],
                          "Cells that hold 99 were read as missing, which left out 1 value.",
                          "A value of 0 was read as not rated, which left out 1 value.",
                          "1 row repeated a pair and was merged into it, with the mean as its value.",
                          "For ranking, values of at least 4 count (3 of 4 pairs).", minimum}));
    QCOMPARE(data->warnings, losses);
    QCOMPARE(densityOf(DatasetFacts::of(*data)), 2.0 / 3);
  }

  void aSmallLossIsNoWarning() {
    const DatasetPtr data = test::loadBytes("user,item\n,a\n" + QByteArray("1,a\n").repeated(99));
    QCOMPARE(data->preprocessing.at(0), "1 of 100 rows has no user or item id and was dropped.");
    QCOMPARE(data->warnings, QStringList());
    QCOMPARE(data->contentHash, test::loadBytes("user,item\n1,a\n")->contentHash);
  }
};

ASNMF_REGISTER_TEST(PreprocessingTest)

}  // namespace asnmf

#include "preprocessing_test.moc"
