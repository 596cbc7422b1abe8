#include "core/running/runner.h"
#include "core/study/parse_options.h"
#include "core/study_file/saved_fields.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class VariantsTest : public QObject {
  Q_OBJECT

  const Measure ndcg_{Protocol::Full, Metric::Ndcg, 10};

  static Document oneRate(const QStringList& models) {
    Document document = test::smallDocument();
    document.study.models = models;
    document.study.rates = {80};
    return document;
  }

  double valueOf(const Document& document, const CellKey& key) const {
    return document.results[0].current(key)->scores.at(ndcg_).value;
  }

 private Q_SLOTS:
  void aVariantAndASweptPointAreTheModelWithThatSetting() {
    Document plain = oneRate({"wmf"});
    applySetting(plain.study, "wmf.lambda=0.5");
    plain = test::completed(plain);

    Document both = oneRate({"wmf"});
    addVariant(both.study, "λ=0.5=wmf");
    applySetting(both.study, "λ=0.5.lambda=0.5");
    addVariant(both.study, "small=wmf");
    applySetting(both.study, "small.rank=2");
    applySweep(both.study, "wmf.lambda=0.5,0.01");
    applySweep(both.study, "wmf.rank=2,3");
    both = test::reopened(test::completed(both));
    QVERIFY(both.results[0].isComplete(both.study, 0));

    const double expected = valueOf(plain, {"wmf", 80, 4, 1});
    QCOMPARE(valueOf(both, {"λ=0.5", 80, 4, 1}), expected);
    QCOMPARE(valueOf(both, {"wmf", 80, 4, 1, "lambda", "0.5"}), expected);
    QVERIFY(valueOf(both, {"wmf", 80, 4, 1}) != expected);
    QCOMPARE(valueOf(both, {"small", 80, 2, 1}), valueOf(both, {"wmf", 80, 2, 1}));
    QVERIFY(both.results[0].tests.at({80, 4}).between("small", "λ=0.5", ndcg_));

    both.study.renameVariant("λ=0.5", "strong");
    both.alignResults();
    QVERIFY(both.results[0].isComplete(both.study, 0));
    QVERIFY(both.results[0].tests.at({80, 4}).between("strong", "wmf", ndcg_));
  }

  void whatCannotRunIsRefused_data() {
    QTest::addColumn<QString>("variant");
    QTest::addColumn<QString>("sweep");
    QTest::addColumn<QString>("cause");
    QTest::newRow("a built-in name") << "bpr=wmf"
                                     << ""
                                     << "already";
    QTest::newRow("a built-in label") << "BPR=wmf"
                                      << ""
                                      << "already";
    QTest::newRow("no model") << "x=y"
                              << ""
                              << "no model";
    QTest::newRow("one value") << ""
                               << "wmf.lambda=1,1"
                               << "two values";
    QTest::newRow("out of range") << ""
                                  << "wmf.iterations=0,5"
                                  << "iterations";
    QTest::newRow("not run") << ""
                             << "bpr.rank=2,4"
                             << "not among";
    QTest::newRow("no rank") << "e=ease"
                             << "e.rank=2,4"
                             << "no rank";
  }
  void whatCannotRunIsRefused() {
    QFETCH(QString, variant);
    QFETCH(QString, sweep);
    QFETCH(QString, cause);
    Study study = oneRate({"wmf"}).study;
    const QString message = test::errorOf([&] {
      if (!variant.isEmpty()) addVariant(study, variant);
      if (!sweep.isEmpty()) applySweep(study, sweep);
      study.validate();
    });
    QVERIFY2(message.contains(cause), qPrintable(message));
  }

  void anotherTaskDropsAVariantThatWouldLoseItsMeaning() {
    Study study = oneRate({"wmf"}).study;
    for (const char* variant : {"No graph=wmf", "Short=wmf"}) addVariant(study, variant);
    for (const char* setting : {"No graph.graph=0", "Short.iterations=2"}) applySetting(study, setting);
    study.changeTask(Task::Ratings);
    QCOMPARE(study.builtInModels(), (QStringList{"wmf", "Short"}));
  }

  void goingBackTrainsNothingEvenAfterSaving() {
    const Document first = test::completed(oneRate({"as-nmf", "wmf", "popular"}));
    Document later = first;
    later.study.showRank(3);
    later.study.models.removeAll("popular");
    later.study.split = SplitKind::UserRandom;
    later = test::reopened(test::completed(later));

    later.study = first.study;
    later.alignResults();
    QVERIFY(later.results[0].isComplete(later.study, 0));
    QCOMPARE(test::savedCells(later.results[0]), test::savedCells(first.results[0]));
    QCOMPARE(test::savedTests(later.results[0]), test::savedTests(first.results[0]));
  }

  void droppingAModelCorrectsTheSavedTestsAgain() {
    Document fewer = test::reopened(test::completed(oneRate({"as-nmf", "wmf", "bpr", "popular"})));
    fewer.study.models.removeAll("bpr");
    fewer.alignResults();
    QCOMPARE(test::savedTests(fewer.results[0]),
             test::savedTests(test::completed(oneRate(fewer.study.models)).results[0]));
  }

  void fitsAreTimedOnlyWhenAskedAndAgainWhenTheyChange() {
    Document document = test::completed(oneRate({"wmf", "popular"}));
    QVERIFY(document.results[0].store.all<FitTime>().empty());
    document.study.timesFits = true;
    QVERIFY(!document.results[0].isComplete(document.study, 0));
    document = test::reopened(test::completed(document));
    QVERIFY(document.results[0].fitTimeOf(document.study, "wmf")->seconds > 0);
    applySetting(document.study, "wmf.iterations=2");
    QVERIFY(document.results[0].lacksFitTimes(document.study));
  }
};

ASNMF_REGISTER_TEST(VariantsTest)

}  // namespace asnmf

#include "variants_test.moc"
