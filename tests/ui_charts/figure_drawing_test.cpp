#include "ui/charts/figure_drawing.h"

#include "tests/support/test_main.h"
#include "tests/ui_charts/layout_faults.h"
#include "tests/ui_charts/sample_figures.h"
#include "ui/charts/figure_file.h"

namespace asnmf {

using test::colourAt;
using test::kLarge;

class FigureDrawingTest : public QObject {
  Q_OBJECT

  static double heightOfLabel(const FigureLayout& layout, const QString& text) {
    const Label* label = test::labelOf(layout, text);
    return label != nullptr ? label->box.center().y() : NAN;
  }

 private Q_SLOTS:
  void nothingIsCutOffOrOverlaps_data() {
    QTest::addColumn<Figure>("figure");
    Figure wordy = test::whatIfFigure();
    wordy.title += " of a dataset with a name that goes on for rather a long time";
    wordy.y.title = "Accuracy, read as the sampled hit rate at 10";
    wordy.rightY.title = "Generalisation bound of AS-NMF (Theorem 6)";
    wordy.x.categories = {"MovieLens-100k", "MovieLens-1M", "Yelp2018", "online_retail_transactions"};
    QTest::newRow("bars") << test::barFigure();
    QTest::newRow("what-if") << test::whatIfFigure();
    QTest::newRow("wordy") << wordy;
    QTest::newRow("hostile") << test::barFigure(test::kHostileNames + test::kHostileNames);
    QTest::newRow("lines") << test::lineFigure();
    QTest::newRow("heat map") << test::heatMapFigure();
    QTest::newRow("empty") << Figure{.title = "Nothing yet"};
  }

  void nothingIsCutOffOrOverlaps() {
    QFETCH(Figure, figure);
    for (const ExportStyle& style : {ExportStyle{85, 75, 300, 7}, ExportStyle{85, 48, 300, 8}, ExportStyle{},
                                     ExportStyle{254, 142.9, 300, 14, true}}) {
      QCOMPARE(test::layoutFaults(figure, style), "");
    }
  }

  void barsReachTheirValuesOnTheLabelledAxis() {
    Figure figure = test::barFigure();
    for (Series& series : figure.series) {
      for (Point& point : series.points) point.low = point.high = {};
    }
    figure.series[1].points[2].stale = true;
    const FigureLayout layout = printedFigure(figure, kLarge).layout();
    const QImage image = toImage(figure, kLarge);
    const double zero = heightOfLabel(layout, "0");
    const double perUnit = (heightOfLabel(layout, "0.8") - zero) / 0.8;
    for (int series = 0; series < 5; ++series) {
      for (const Mark& mark : layout.marks[series]) {
        const double top = zero + mark.point.y * perUnit;
        const QColor colour = ChartTheme().colourOf(figure.series[series], mark.point.stale);
        QCOMPARE(colour == QColor(figure.series[series].colour), !mark.point.stale);
        QCOMPARE(colourAt(image, {mark.bar.left() + 0.5, top + 0.5}), colour);
        QCOMPARE(colourAt(image, {mark.bar.right() - 0.5, zero - 1}), colour);
        QVERIFY(colourAt(image, {mark.at.x(), top - 0.5}) != colour);
      }
    }
  }

  void aLowerBoundIsMarkedOnItsBarAtItsValue() {
    Figure figure = test::barFigure();
    figure.lowerBoundName = "Certified";
    figure.series[1].points[2].lowerBound = 0.4;
    const FigureLayout layout = printedFigure(figure, kLarge).layout();
    const QImage image = toImage(figure, kLarge);
    const double height = heightOfLabel(layout, "0.4");
    QCOMPARE(colourAt(image, {layout.marks[1][2].at.x(), height}), QColor(Qt::white));
    QCOMPARE(colourAt(image, {layout.marks[1][1].at.x(), height}), QColor(figure.series[1].colour));
    QVERIFY(!std::isnan(heightOfLabel(layout, "Certified")));
    QCOMPARE(test::layoutFaults(figure, {85, 75, 300, 7}), "");
  }

  void aValueStaysOnItsOwnSideOfADottedLine() {
    Figure figure = test::barFigure();
    figure.rightY.includeLow = 1;
    Series dotted = figure.series.back();
    dotted.stroke = Series::Stroke::Dotted;
    dotted.showMarkers = dotted.showValues = false;
    for (Point& point : dotted.points) point.y = 90;
    for (Point& point : figure.series.back().points) point.y = 22.5;
    figure.rightY.includeHigh = 1e9;
    figure.series.push_back(dotted);
    const FigureLayout layout = printedFigure(figure, kLarge).layout();
    QVERIFY(heightOfLabel(layout, "22.5") > layout.marks[5][0].at.y());
  }

  void aBarAloneInItsCategoryIsCentred() {
    const Figure figure{
        .x = {.categories = {"a", "b"}},
        .series = {{.colour = "#FF0000", .points = {{0, 1}}}, {.colour = "#0000FF", .points = {{1, -1}}}}};
    const FigureLayout layout = printedFigure(figure, kLarge).layout();
    const QImage image = toImage(figure, kLarge);
    const double quarter = layout.plot.width() / 4;
    QCOMPARE(colourAt(image, {layout.plot.left() + quarter, layout.baseline - 9}), QColor(Qt::red));
    QCOMPARE(colourAt(image, {layout.plot.right() - quarter, layout.baseline + 9}), QColor(Qt::blue));
  }

  void theLineStaysAboveTheBarsAndItsAxisHoldsStill() {
    Figure figure = test::whatIfFigure();
    const FigureLayout before = printedFigure(figure, {}).layout();
    for (Point& point : figure.series[5].points) point.y = 1e4;
    const FigureLayout after = printedFigure(figure, {}).layout();
    QCOMPARE(after.marks[6][0].at, before.marks[6][0].at);
    QCOMPARE(after.marks[5][0].at.y(), heightOfLabel(after, "10⁴"));
    QVERIFY(after.marks[5][0].at.y() < heightOfLabel(after, "1.0"));
  }

  void valuesThatALogAxisCannotShowBreakTheLineAndAreCounted() {
    const Figure figure{
        .y = {.logarithmic = true, .includeLow = 0, .includeHigh = INFINITY},
        .series = {
            {.kind = Series::Kind::Line,
             .colour = "#FF0000",
             .points = {{0, 30}, {1, 30}, {2, 0}, {3, NAN}, {4, INFINITY}, {5, 30, -1, 90}, {6, 30}}}}};
    const FigureLayout layout = printedFigure(figure, kLarge).layout();
    const QImage image = toImage(figure, kLarge);
    const std::vector<Mark>& marks = layout.marks[0];
    QCOMPARE(marks.size(), 4U);
    QCOMPARE(colourAt(image, (marks[0].at + marks[1].at) / 2), QColor(Qt::red));
    QCOMPARE(colourAt(image, (marks[1].at + marks[2].at) / 2), QColor(Qt::white));
    QCOMPARE(colourAt(image, (marks[2].at + marks[3].at) / 2), QColor(Qt::red));
    QVERIFY(test::textOf(layout).contains("Not drawn: 3 values"));
  }

  void staleValuesAreExplainedOnPaper() {
    Figure figure = test::barFigure();
    QVERIFY(!test::textOf(printedFigure(figure, {}).layout()).contains("out of date"));
    figure.series[0].points[0].stale = true;
    QVERIFY(test::textOf(printedFigure(figure, {}).layout()).contains("out of date"));
  }

  void withoutATitleOnlyTheStampHeadsTheFigure() {
    Figure figure = test::whatIfFigure();
    figure.title.clear();
    const QString text = test::textOf(printedFigure(figure, {}).layout());
    QVERIFY(!text.contains("Made-up data") && text.contains("What-if"));
  }

  void withoutHeadingsOnlyTheStampHeadsTheFigure() {
    const QString text = test::textOf(printedFigure(test::whatIfFigure(), {.headings = false}).layout());
    QVERIFY(!text.contains("Accuracy by") && !text.contains("Made-up data") && text.contains("What-if"));
  }

  void oddDataGiveFiniteGeometry() {
    const std::vector<std::vector<Point>> oddPoints = {
        {{0, 0}}, {{NAN, NAN}}, {{-7, 1}, {99, 1}}, {{0, -1e300}, {1, 1e300}}, {{0, 5e-324, NAN, INFINITY}}};
    for (const std::vector<Point>& points : oddPoints) {
      for (int variant = 0; variant < 12; ++variant) {
        const bool logarithmic = variant % 2 == 1;
        const Figure figure{
            .x = {.logarithmic = logarithmic, .categories = QStringList(variant / 6 * 2, "same")},
            .y = {.logarithmic = logarithmic},
            .series = {
                {.kind = static_cast<Series::Kind>(variant / 2 % 3), .showValues = true, .points = points}}};
        const QByteArray svg = toSvg(figure, {});
        QVERIFY(!svg.contains("nan") && !svg.contains("inf\"") && !svg.contains("inf,"));
      }
    }
    const Figure ragged{.heatMap = HeatMap{{"a", "b"}, {"x", "y"}, "", {NAN, 0, 0}}};
    QVERIFY(!toSvg(ragged, {}).contains("nan"));
  }
};

ASNMF_REGISTER_TEST(FigureDrawingTest)

}  // namespace asnmf

#include "figure_drawing_test.moc"
