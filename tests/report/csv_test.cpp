#include "core/base/csv.h"

#include <rapidcheck.h>

#include "core/figures/figure_data.h"
#include "tests/support/test_main.h"

namespace asnmf {

class CsvTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void writesTextAsText_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("cell");
    const QList<QPair<QString, QString>> cases = {{"Misérables", "Misérables"},
                                                  {"a,b", "\"a,b\""},
                                                  {"say \"x\"", "\"say \"\"x\"\"\""},
                                                  {"a\nb", "\"a\nb\""},
                                                  {"=1+1", "'=1+1"},
                                                  {" =1+1", "' =1+1"},
                                                  {"+44", "'+44"},
                                                  {"@home", "'@home"},
                                                  {"-5", "-5"},
                                                  {"-5.25", "-5.25"},
                                                  {"-5+1", "'-5+1"},
                                                  {"'tis", "'tis"},
                                                  {"'=1", "''=1"}};
    for (const auto& [text, cell] : cases) QTest::newRow(qPrintable(text)) << text << cell;
  }

  void writesTextAsText() {
    QFETCH(QString, text);
    QFETCH(QString, cell);
    QCOMPARE(CsvWriter({"id"}).text(text).endRow().bytes(), "id\n" + cell.toUtf8() + '\n');
  }

  void numbersAreExactAndAbsentOnesEmpty() {
    CsvWriter csv({"a", "b", "c", "d"});
    csv.number(0.1 + 0.2).number({}).integer(-9'007'199'254'740'993).integer({}).endRow();
    QCOMPARE(csv.bytes(), "a,b,c,d\n0.30000000000000004,,-9007199254740993,\n");
  }

  void restoringUndoesNeutralising() {
    QVERIFY(rc::check([] {
      const auto characters = rc::gen::elementOf(std::string("'''=+-@5. \t\nx"));
      const QString text =
          QString::fromStdString(*rc::gen::resize(5, rc::gen::container<std::string>(characters)));
      RC_ASSERT(restoreCsvText(neutraliseFormula(text)) == text);
      RC_ASSERT(!neutraliseFormula(text).trimmed().startsWith('='));
    }));
  }

  void figureNumbersCarryTheirAxesAndStamp() {
    const Figure figure{
        .subtitle = "rank 8",
        .stamp = "What-if",
        .x = {.title = "Rate", .categories = {"60%", "70%"}},
        .y = {.title = "HR"},
        .rightY = {.title = "Bound"},
        .series = {{.name = "=1+1", .points = {{.x = 1, .y = 0.5, .low = 0.25, .high = 0.75, .stale = true}}},
                   {.name = "line", .kind = Series::Kind::Line, .onRightAxis = true, .points = {{0, 12}}}}};
    QCOMPARE(toCsv(figure),
             "series,x,y,low,high,x_axis,y_axis,conditions,out_of_date,stamp\n"
             "'=1+1,70%,0.5,0.25,0.75,Rate,HR,rank 8,yes,What-if\n"
             "line,60%,12,,,Rate,Bound,rank 8,no,What-if\n");
  }

  void heatMapNumbersGoRowByRow() {
    const Figure figure{.heatMap = HeatMap{{"a", "b"}, {"x", "y"}, "w", {1, 2, 3, 4}}};
    QCOMPARE(toCsv(figure),
             "row,column,value,quantity,conditions,stamp\na,x,1,w,,\na,y,2,w,,\nb,x,3,w,,\nb,y,4,w,,\n");
  }
};

ASNMF_REGISTER_TEST(CsvTest)

}  // namespace asnmf

#include "csv_test.moc"
