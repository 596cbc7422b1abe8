#include "tests/ui_charts/many_models.h"

#include <QPainter>
#include <QRegularExpression>

#include "core/figures/figure_data.h"
#include "tests/support/test_main.h"
#include "tests/ui_charts/layout_faults.h"
#include "ui/charts/symbols.h"

namespace asnmf {

using test::labelOf;

class ManyModelsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyKindIsLegibleOnPaper() {
    for (const int models : {9, 12}) {
      for (const Figure& figure : test::manyModelFigures(models)) {
        for (const ExportStyle& style : {ExportStyle{.valueLabels = true}, ExportStyle{85, 60, 300, 7},
                                         ExportStyle{85, 60, 300, 7, true, true, {}, false}}) {
          QCOMPARE(test::layoutFaults(figure, style), "");
          QVERIFY2(printedFigure(figure, style).textSize() >= 6, qPrintable(figure.name));
        }
      }
    }
  }

  void dotsStandAtTheirValuesBesideALineAtZero() {
    Figure figure = test::differencesFigure(12);
    std::vector<DotPlot::Row>& rows = figure.dotPlot->rows;
    rows.erase(rows.begin(), rows.begin() + 5);  // All that are left lie well above 0.
    rows[1].filled = false;
    rows[2].point.stale = true;
    const FigureDrawing drawing = printedFigure(figure, test::kLarge);
    const FigureLayout& layout = drawing.layout();
    const QImage image = toImage(figure, test::kLarge);
    QVERIFY(labelOf(layout, "0") != nullptr && labelOf(layout, "0.020") != nullptr);
    const double zero = labelOf(layout, "0")->box.center().x();
    const double perUnit = (labelOf(layout, "0.020")->box.center().x() - zero) / 0.02;
    const auto colourAt = [&](std::size_t row, double value) {
      return test::colourAt(image,
                            {zero + value * perUnit, labelOf(layout, rows[row].label)->box.center().y()});
    };
    QCOMPARE(colourAt(0, rows[0].point.y), QColor(rows[0].colour));
    QCOMPARE(colourAt(1, rows[1].point.y), QColor(Qt::white));
    QCOMPARE(colourAt(1, *rows[1].point.high - 0.001), QColor(rows[1].colour));
    QCOMPARE(colourAt(2, rows[2].point.y), ChartTheme().colourOf(rows[2].colour, true));
    QCOMPARE(colourAt(0, 0), ChartTheme().muted());
    QVERIFY(test::textOf(layout).contains("out of date"));
    const auto spot = drawing.spotAt(layout.marks[0][0].at);
    QVERIFY(spot && spot->description.startsWith("RP3β\n") &&
            spot->description.endsWith("0.01300\nInterval: 0.008000 to 0.01800\nSignificant\np < 0.001"));
  }

  void aDotPlotGivesItsNumbers() {
    Figure figure{.x = {.title = "Gain"}, .dotPlot = DotPlot{{}, "sure", "unsure"}};
    QVERIFY(!hasData(figure));
    figure.dotPlot->rows = {{"=a", "a", "", {0, -0.5, -1, 0.25, true}, false, "p = 1"},
                            {"b", "b", "", {0, NAN}}};
    QVERIFY(hasData(figure));
    QCOMPARE(toCsv(figure).split('\n')[1], "'=a,-0.5,-1,0.25,unsure,p = 1,Gain,,yes,");
    QVERIFY(!toSvg(figure, {}).contains("nan"));
  }

  void anAxisOfWholeNumbersHasNoOtherTicks() {
    for (const bool logarithmic : {false, true}) {
      const Axis axis{.logarithmic = logarithmic, .wholeNumbers = true};
      const Figure figure{
          .x = axis, .y = axis, .series = {{.kind = Series::Kind::Line, .points = {{1, 0.8}, {2, 2.5}}}}};
      const QString text = test::textOf(printedFigure(figure, {}).layout());
      QVERIFY2(text.contains('2') && !text.contains(QRegularExpression("[^0-9 ]")), qPrintable(text));
    }
  }

  void aSweepIsLabelledWithTheValuesTried() {
    const Figure figure = test::sweepFigure(9, {.logarithmic = true}, {0.003, 0.03, 0.25, 1});
    QVERIFY(test::textOf(printedFigure(figure, {}).layout()).contains("0.003 0.03 0.25 1"));
  }

  void pointsAreNamedWhereTheyStand() {
    const Figure figure = test::timeFigure(12);
    for (const ExportStyle& style : {ExportStyle{}, ExportStyle{85, 60, 300, 7}}) {
      const FigureLayout layout = printedFigure(figure, style).layout();
      QVERIFY(layout.legendKeys.empty());
      for (const QString& name : test::kModelNames) {
        for (const std::vector<Mark>& marks : layout.marks)
          QVERIFY2(!labelOf(layout, name)->box.adjusted(-3, -3, 3, 3).contains(marks[0].at),
                   qPrintable(name));
      }
      const QRectF alone = labelOf(layout, "Popular")->box;
      QVERIFY(alone.adjusted(-7, -7, 7, 7).contains(layout.marks[7][0].at));
    }
  }

  void noTwoSeriesLookAlikeEvenInOneColour() {
    Figure figure = test::timeFigure(12);
    for (Series& series : figure.series) series.colour = "#000000";
    const ChartTheme theme;
    QList<QImage> markers;
    for (qsizetype series = 0; series < 12; ++series) {
      QImage image(40, 40, QImage::Format_RGB32);
      image.fill(Qt::white);
      QPainter painter(&image);
      painter.scale(4, 4);
      Symbols(figure, theme).drawMarker(painter, series, {5, 5}, false);
      painter.end();
      QVERIFY(!markers.contains(image));
      markers << image;
    }
  }

  void barValuesTellNeighboursApartAndTurnWhenNarrow() {
    Figure pair{.x = {.categories = {"a"}},
                .series = {{.points = {{0, 0.44912}}}, {.points = {{0, -0.0123}}}}};
    QVERIFY(labelOf(printedFigure(pair, {}).layout(), "0.449") == nullptr);
    const FigureLayout apart = printedFigure(pair, {.valueLabels = true}).layout();
    QVERIFY(labelOf(apart, "0.449") != nullptr && !labelOf(apart, "0.449")->rotated);
    QVERIFY(labelOf(apart, "−0.012")->box.top() > apart.marks[1][0].bar.bottom());
    pair.series[1].points[0].y = 0.44934;
    QVERIFY(test::textOf(printedFigure(pair, {.valueLabels = true}).layout()).contains("0.4491 0.4493"));

    const Figure crowded = test::groupsFigure(12);
    const FigureLayout layout = printedFigure(crowded, {.valueLabels = true}).layout();
    QCOMPARE(std::ranges::count_if(layout.labels, &Label::rotated), 48 + 1);  // And the axis title.
    QVERIFY(!layout.valuesLeftOut);
    QVERIFY(printedFigure(crowded, {85, 60, 300, 7, false, true}).layout().valuesLeftOut);
  }
};

ASNMF_REGISTER_TEST(ManyModelsTest)

}  // namespace asnmf

#include "many_models_test.moc"
