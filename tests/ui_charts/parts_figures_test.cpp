#include "core/report/parts/parts_figures.h"

#include <QTest>

#include <cmath>

#include "core/base/random.h"
#include "core/data/dataset.h"
#include "core/figures/figure_data.h"
#include "core/report/parts/parts_findings.h"
#include "tests/support/test_main.h"
#include "tests/ui_charts/layout_faults.h"

namespace asnmf {

class PartsFiguresTest : public QObject {
  Q_OBJECT

  static QStringList numbered(const QString& pattern, int count) {
    QStringList names;
    for (int number = 1; number <= count; ++number) names << pattern.arg(number);
    return names;
  }

  static QStringList mutationTypes(const QString& pattern) {
    QStringList names;
    for (const char* change : {"C>A", "C>G", "C>T", "T>A", "T>C", "T>G"})
      names << numbered(pattern.arg(change), 16);
    return names;
  }

  // With a made-up fit, since the figures only read one.
  static Document fitted(const QStringList& features, int samples, int rank, QSize shape = {}) {
    Random random(1);
    DataMatrix matrix;
    matrix.name = "made";
    matrix.features = features;
    matrix.samples = numbered("sample %1", samples);
    matrix.shape = shape;
    FittedParts fit;
    fit.parts = Matrix(static_cast<Index>(features.size()), rank);
    fit.weights = Matrix(samples, rank);
    fit.losses.assign(samples, 1);
    fit.error = 0.0003;
    for (Matrix* factor : {&fit.parts, &fit.weights}) {
      for (int cell = 0; cell < factor->rows() * rank; ++cell)
        (*factor)(cell / rank, cell % rank) = static_cast<float>(std::pow(random.uniform(), 4));
    }
    for (int sample = 0; sample < samples; ++sample) {
      matrix.appendSample(std::vector<float>(features.size(), 1));
      matrix.labels << (sample % 3 == 0 ? "few" : "<b>many");
    }
    Dataset dataset;
    dataset.name = matrix.name;
    dataset.matrix = share(std::move(matrix));
    Document document{partsStudy({"made"}), {}, {}};
    document.study.showRank(rank);
    document.attach(0, dataset);
    fit.request = PartsResults(document.study, document.results[0]).fitRequest();
    document.results[0].store.record(fit);
    return document;
  }

  static Document surveyed(const RankSurvey& survey) {
    Document document = fitted(numbered("f%1", 8), 6, 2);
    const PartsRequest request = PartsResults(document.study, document.results[0]).surveyRequest;
    document.results[0].store.record(PartsSurvey{survey, true, request, {}});
    return document;
  }

 private Q_SLOTS:
  void theKindOfTileSuitsTheFeaturesAndNoTextCollides_data() {
    QTest::addColumn<QStringList>("features");
    QTest::addColumn<int>("rank");
    QTest::addColumn<Tiles::Kind>("kind");
    QTest::addColumn<int>("groups");
    QTest::newRow("2 images") << numbered("p%1", 20) << 2 << Tiles::Kind::Images << 0;
    QTest::newRow("100 images") << numbered("p%1", 20) << 100 << Tiles::Kind::Images << 0;
    QTest::newRow("mutations") << mutationTypes("%1 A%2") << 15 << Tiles::Kind::Profiles << 6;
    QTest::newRow("in brackets") << mutationTypes("A[%1]%2") << 2 << Tiles::Kind::Profiles << 6;
    QTest::newRow("genes") << numbered("gene_%1_with_a_name_that_goes_on_and_on_and_on", 500) << 20
                           << Tiles::Kind::TopFeatures << 0;
  }

  void theKindOfTileSuitsTheFeaturesAndNoTextCollides() {
    QFETCH(QStringList, features);
    QFETCH(int, rank);
    QFETCH(Tiles::Kind, kind);
    QFETCH(int, groups);
    const Document document = fitted(features, 4, rank, kind == Tiles::Kind::Images ? QSize(4, 5) : QSize());
    for (const Figure& figure : {partsFigure(document), sumFigure(document)}) {
      QCOMPARE(figure.tiles.value().kind, kind);
      QCOMPARE(std::ssize(figure.tiles.value().groups), groups);
      QCOMPARE(test::layoutFaults(figure, {}), "");
    }
  }

  void anImageKeepsItsShapeAndSharpPixels() {
    const Figure figure{
        .tiles =
            Tiles{.width = 3, .features = numbered("p%1", 6), .tiles = {{"Part 1", {0, 4, 1, 4, NAN, 0}}}}};
    const QRectF box = printedFigure(figure, test::kLarge).layout().tiles.front();
    QCOMPARE(box.width() / box.height(), 1.5);
    const QImage image = toImage(figure, test::kLarge);
    const QPointF corner = box.topLeft() + QPointF(box.width() / 3, box.height() / 2);
    QCOMPARE(test::colourAt(image, corner + QPointF(-1, -1)), QColor(Qt::black));
    QCOMPARE(test::colourAt(image, corner + QPointF(1, -1)), QColor(Qt::white));
    QVERIFY(test::colourAt(image, corner + QPointF(1, 1)).saturation() > 0);
    QCOMPARE(test::colourAt(image, box.topRight() + QPointF(-1, 1)), QColor(64, 64, 64));
    QCOMPARE(toCsv(figure), "feature,Part 1\np1,0\np2,4\np3,1\np4,4\np5,\np6,0\n");
  }

  void largeTilesGoIntoAPdfWithoutLoss() {
    const QByteArray pdf = toPdf(partsFigure(fitted(numbered("p%1", 400), 4, 2, {20, 20})), {});
    QVERIFY(pdf.contains("/Subtype /Image") && !pdf.contains("/DCTDecode"));
  }

  void theTermsAddUpToTheRebuiltSample() {
    const Document document = fitted(numbered("p%1", 20), 4, 9, {4, 5});
    const Figure figure = sumFigure(document);
    const std::vector<Tiles::Tile>& tiles = figure.tiles.value().tiles;
    QCOMPARE(tiles.back().name, "4 others");
    QVERIFY(tiles[2].note.chopped(1).toInt() > tiles[6].note.chopped(1).toInt());
    QVERIFY(sumFinding(document).headline.contains(" is " + tiles[2].note + ' ' + tiles[2].name.toLower()));
    for (int pixel = 0; pixel < 20; ++pixel) {
      float sum = 0;
      for (const Tiles::Tile& term : std::span(tiles).subspan(2)) sum += term.values[pixel];
      QCOMPARE(sum, tiles[1].values[pixel]);
    }
  }

  void theHeatMapGroupsByLabelAndAveragesWhatItCannotShow() {
    for (const int samples : {9, 3000}) {
      const Figure figure = weightsFigure(fitted(numbered("f%1", 3), samples, 2));
      const HeatMap& map = figure.heatMap.value();
      const int few = std::min(samples / 3, 334);
      QCOMPARE(map.groups,
               std::vector<ColumnSpan>({{"few", 0, few}, {"<b>many", few, std::min(2 * few, 667)}}));
      const qsizetype count = map.columnLabels.size();
      for (int column = 0; column < count; ++column)
        QVERIFY(std::abs(map.values[column] + map.values[count + column] - 1) < 1e-5);
      QCOMPARE(figure.caption.contains("mean of up to 3"), samples > 9);
      QVERIFY(test::textOf(printedFigure(figure, {}).layout()).contains("few <b>many"));
    }
  }

  void aNearlyExactFitIsNotCalledExact() {
    QCOMPARE(partsFinding(fitted(numbered("f%1", 8), 6, 2)).headline,
             "2 parts rebuild the data with a relative error of under 0.1%");
  }

  void theSurveyNamesItsRankOrSaysThatNoneIsStable() {
    const Document stable = surveyed({{2, {1, 0.9}}, {3, {1, 0.9, 0.2}}});
    QCOMPARE(rankFinding(stable).headline, "Rank 2 is the largest stable rank from 2 to 3");
    QCOMPARE(surveyFigure(stable).series.back().name, "Chosen: rank 2");
    QCOMPARE(partsFigure(stable).tiles.value().tiles.back().note, "0.90");
    QCOMPARE(test::layoutFaults(surveyFigure(stable), {}), "");
    const Document unstable = surveyed({{2, {0.8, 0.7}}, {3, {1, 0.9, 0.2}}});
    QCOMPARE(rankFinding(unstable).headline, "No rank from 2 to 3 is stable");
    QCOMPARE(surveyFigure(unstable).series.back().name, "Mean stability");
    QCOMPARE(rankFinding(surveyed({{2, {1, 0.9}, 0, true, 0.1}, {3, {1, 0.9, 0.2}, 0, true, 0.95}})).headline,
             "Rank 3 suits the labels, with 95.0% right in validation, but is not stable");
  }
};

ASNMF_REGISTER_TEST(PartsFiguresTest)

}  // namespace asnmf

#include "parts_figures_test.moc"
