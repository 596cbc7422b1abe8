#include "ui/charts/figure_file.h"

#include <QApplication>
#include <QDir>
#include <QPalette>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QXmlStreamReader>

#include "tests/support/latex.h"
#include "tests/support/test_main.h"
#include "tests/ui_charts/sample_figures.h"
#include "ui/charts/font_families.h"

namespace asnmf {

class FigureFileTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  QString written(const Figure& figure, const ExportStyle& style, const QString& name) {
    writeFigure(figure, style, folder_.filePath(name));
    return folder_.filePath(name);
  }

 private Q_SLOTS:
  void filesMeasureWhatWasAskedFor_data() {
    QTest::addColumn<double>("width");
    QTest::addColumn<double>("height");
    QTest::newRow("two columns") << 160.0 << 90.0;
    QTest::newRow("one column, upright") << 85.0 << 120.3;
    QTest::newRow("nearly A4") << 210.4 << 297.4;
  }

  void filesMeasureWhatWasAskedFor() {
    QFETCH(double, width);
    QFETCH(double, height);
    const ExportStyle style{.widthMm = width, .heightMm = height, .dpi = 127};
    const QImage image(written(test::barFigure(), style, "size.png"));
    QCOMPARE(image.size(), QSizeF(width * 5, height * 5).toSize());
    QCOMPARE(image.dotsPerMeterX(), 5000);
    QVERIFY(test::readFile(written(test::barFigure(), style, "size.svg"))
                .contains(QString("<svg width=\"%1mm\" height=\"%2mm\"").arg(width).arg(height).toUtf8()));
    const QString info = test::outputOf("pdfinfo", {written(test::barFigure(), style, "size.pdf")});
    const auto size = QRegularExpression(R"(Page size: +([\d.]+) x ([\d.]+))").match(info);
    QVERIFY2(size.hasMatch() && !info.contains("Error"), qPrintable(info));
    QVERIFY(std::abs(size.captured(1).toDouble() * 25.4 / 72 - width) < 0.001);
    QVERIFY(std::abs(size.captured(2).toDouble() * 25.4 / 72 - height) < 0.001);
  }

  void vectorFilesHoldNoBitmap() {
    for (const Figure& figure : {test::whatIfFigure(), test::lineFigure(), test::heatMapFigure()}) {
      QVERIFY(test::isAllVectors(written(figure, {.hatched = true}, "vectors.pdf")));
      const QByteArray svg = toSvg(figure, {.hatched = true});
      QVERIFY(svg.contains("<text") && !svg.contains("<image") && !svg.contains("<pattern"));
    }
  }

  void namesStayTextInPdfAndSvg() {
    Figure figure = test::barFigure(test::kHostileNames);
    figure.title = "</title> & first\x01line";
    figure.stamp = "What-if: ‖U‖ = 8, β <i>";
    const QStringList labels = test::kHostileNames + QStringList{"</title> & first line", figure.stamp, "80%",
                                                                 figure.y.title, "2.75×10⁷"};
    const QString pdf = test::textOfPdf(written(figure, {}, "names.pdf")).simplified();
    QXmlStreamReader reader(toSvg(figure, {}));
    QString svg;
    while (!reader.atEnd()) {
      if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
        svg += reader.readElementText();
    }
    QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
    for (const QString& label : labels) {
      QVERIFY2(pdf.contains(label), qPrintable(label + " in " + pdf));
      QVERIFY2(svg.contains(label), qPrintable(label));
    }
  }

  void theChosenFontIsEmbedded() {
    const ExportStyle style{.fontFamily = "DejaVu Serif"};
    const QString fonts = test::outputOf("pdffonts", {written(test::barFigure(), style, "font.pdf")});
    QVERIFY2(fonts.contains(QRegularExpression("DejaVuSerif .* yes ")) && !fonts.contains("DejaVuSans"),
             qPrintable(fonts));
    QVERIFY(toSvg(test::barFigure(), style).contains("font-family=\"DejaVu Serif"));
  }

  void aMissingFontIsRefusedOrReplaced() {
    ExportStyle style{.fontFamily = "No Such Face"};
    const QString message = test::errorOf([&] { checkExportStyle(style); });
    QVERIFY2(message.contains("No Such Face is not installed") && message.contains("DejaVu Sans"),
             qPrintable(message));
    QVERIFY(fallBackToUsualFont(style).contains("No Such Face"));
    QCOMPARE(style, ExportStyle());
    style.fontFamily = "dejavu serif";
    QCOMPARE(fallBackToUsualFont(style), "");
  }

  void theTexFileGoesIntoAPaperAsItIs() {
    if (QStandardPaths::findExecutable("pdflatex").isEmpty()) QSKIP("pdflatex is not installed");
    Figure figure = test::barFigure();
    figure.caption = "50% of a_b & #1.";
    for (const QString name : {"plain", "v1.2 a_b & 50% #é~$^{x"}) {
      for (const double width : {85.0, 160.0, 254.0}) {
        const QTemporaryDir paper;
        figure.name = name;
        const QByteArray latex =
            test::readFile(writeFigureFiles(figure, {width, 80, 50}, paper.path()).last());
        QCOMPARE(latex.contains("\\begin{figure*}"), width > 85);
        QCOMPARE(latex.contains("\\label{fig:plain}"), name == "plain");
        const QString log = test::compilePaper(paper.path(), "twocolumn", latex);
        QVERIFY2(test::fitsThePage(log), qPrintable(log.right(900)));
        const QString text = test::textOfPdf(paper.filePath("paper.pdf")).simplified();
        QVERIFY2(text.contains("Popular") && text.contains("Figure 1: Accuracy") && text.contains("#1."),
                 qPrintable(text));
      }
    }
  }

  void paperIsWhiteUnderADarkPalette() {
    const QImage light = toImage(test::barFigure(), {.dpi = 72});
    const auto restore =
        qScopeGuard([palette = QApplication::palette()] { QApplication::setPalette(palette); });
    QApplication::setPalette(QPalette(QColor(40, 40, 40)));
    QCOMPARE(toImage(test::barFigure(), {.dpi = 72}), light);
    QCOMPARE(light.pixelColor(0, 0), QColor(Qt::white));
  }

  void badRequestsNameTheirCause() {
    const auto messageFor = [&](const ExportStyle& style, const QString& name = "bad.png") {
      return test::errorOf([&] { written(test::whatIfFigure(), style, name); });
    };
    QVERIFY(messageFor({.widthMm = 0}).contains("width must be from 30"));
    QVERIFY(messageFor({.heightMm = NAN}).contains("height"));
    QVERIFY(messageFor({.dpi = -3}).contains("resolution"));
    QVERIFY(messageFor({.fontPoints = 500}).contains("font size"));
    QVERIFY(messageFor({.widthMm = 1200, .heightMm = 1200, .dpi = 2400}).contains("too large"));
    QVERIFY(messageFor({.widthMm = 30, .heightMm = 30}).contains("too small"));
    QVERIFY(messageFor({}, "bad.bmp").contains(".png, .svg, .pdf, .csv or .tex"));
    QVERIFY(messageFor({}, "missing/bad.pdf").contains("Cannot write"));
    QVERIFY(QDir(folder_.path()).entryList({"bad*"}).isEmpty());
  }

  void aFailedWriteLeavesTheOldFilesWhole() {
    const QStringList paths = writeFigureFiles(test::lineFigure(), {.dpi = 72}, folder_.filePath("full"));
    QCOMPARE(paths.size(), 5);
    for (const QString& path : paths) {
      const QByteArray old = test::readFile(path);
      const QString message = test::errorOf(
          [&] { test::withFileSizeLimit(200, [&] { writeFigure(test::barFigure(), {.dpi = 72}, path); }); });
      QVERIFY2(message.contains("Cannot write"), qPrintable(path));
      QCOMPARE(test::readFile(path), old);
    }
    QCOMPARE(QDir(folder_.filePath("full")).entryList(QDir::Files | QDir::Hidden).size(), 5);
  }
};

ASNMF_REGISTER_TEST(FigureFileTest)

}  // namespace asnmf

#include "figure_file_test.moc"
