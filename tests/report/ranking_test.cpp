#include "core/report/compare/ranking.h"

#include "core/report/stability/bound_line.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class RankingTest : public QObject {
  Q_OBJECT

  static Document compared(const QStringList& models, Task task = Task::Ranking) {
    Document document = test::smallDocument();
    document.study.models = models;
    document.study.task = task;
    return document;
  }

  static std::vector<DotPlot::Row> rowsOf(const Document& document) {
    return rankingFigure(document, 0).dotPlot.value().rows;
  }

 private Q_SLOTS:
  void theHeadlineAndTheListGiveOneDistance() {
    for (const Task task : {Task::Ranking, Task::Ratings}) {
      const Document document = test::completed(compared({"popular", "wmf"}, task));
      const std::vector<DotPlot::Row> rows = rowsOf(document);
      QVERIFY(rows[0].model == "wmf" && rows[0].note == "best");
      QCOMPARE(rows[0].point.y < rows[1].point.y, task == Task::Ratings);
      QVERIFY(rows[1].note.startsWith(task == Task::Ratings ? "+" : "−"));
      const QString percent = rows[1].note.mid(1);
      QVERIFY(std::abs(percent.chopped(1).toDouble() -
                       100 * std::abs(rows[1].point.y / rows[0].point.y - 1)) <= 0.5);
      QCOMPARE(outcomeOf(document, 0).headline,
               QString("WMF %1 best, with Popular %2 behind")
                   .arg(task == Task::Ratings ? "predicts" : "ranks", percent));
    }
  }

  void modelsThatCannotBeToldApartTie() {
    Document document = compared({"wmf", "popular"});
    document.study.variants = {{"Twin", "wmf"}};
    document = test::completed(document);
    QCOMPARE(outcomeOf(document, 0).headline, "WMF and Twin tie for first place");
    QVERIFY(rowsOf(document)[0].note == "tie" && rowsOf(document)[1].note == "tie");

    document.results[0].tests.clear();
    QCOMPARE(outcomeOf(document, 0).headline, "WMF has the best mean");
    QVERIFY(rowsOf(document)[2].note.isEmpty());
  }

  void noWinnerIsNamedWhileAModelIsToCome() {
    Document document = test::completed(compared({"popular"}));
    document.study.models.prepend("wmf");
    document.alignResults();
    QVERIFY(outcomeOf(document, 0).headline.isEmpty());
    const std::vector<DotPlot::Row> rows = rowsOf(document);
    QVERIFY(rows[0].model == "popular" && rows[0].note.isEmpty() && rows[1].value == "–");
  }

  void aLeadIsProvisionalWhileRepeatsAreToCome() {
    Document document = test::completed(compared({"popular", "wmf"}));
    ++document.study.repeats;
    document.alignResults();
    QCOMPARE(outcomeOf(document, 0).headline, "WMF leads so far");
  }

  void aLinesLabelGivesItsRange() {
    QCOMPARE(rangeInWords({{0, 22.34}, {1, 22.31}}), "22.3");
    QCOMPARE(rangeInWords({{0, 5.69e6}, {1, 4.52e6}}), "4.5 to 5.7 million");
    QCOMPARE(rangeInWords({{0, 281'234}}), "281,000");
    QCOMPARE(rangeInWords({{0, 9e8}, {1, 1.2e9}}), "0.90 to 1.2 billion");
    QCOMPARE(rangeInWords({{0, 3e13}}), "3.00×10¹³");
  }
};

ASNMF_REGISTER_TEST(RankingTest)

}  // namespace asnmf

#include "ranking_test.moc"
