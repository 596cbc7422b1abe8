#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QColorDialog>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTableView>
#include <QTemporaryDir>

#include "core/report/common/figure_edits.h"
#include "core/report/compare/comparison.h"
#include "tests/support/pdf_tools.h"
#include "tests/support/sample_tables.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/support/widgets.h"
#include "tests/ui_charts/layout_faults.h"
#include "tests/ui_charts/many_models.h"
#include "tests/ui_charts/product_figures.h"
#include "tests/ui_charts/sample_figures.h"
#include "ui/export/export_dialog.h"
#include "ui/export/export_preferences.h"
#include "ui/export/figure_view.h"
#include "ui/report/report_pdf.h"
#include "ui/report/slide.h"
#include "ui/tables/table_view.h"

namespace asnmf {

using test::named;

class ExportTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  static void saveAs(const QWidget& dialog, const QString& format, const QString& path) {
    named<QComboBox>(dialog, "Format")->setCurrentText(format);
    named<QPushButton>(dialog, "Save")->click();
    auto* chooser = dialog.findChildren<QFileDialog*>().last();
    chooser->findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog*>(chooser)->accept();
  }

  static void startWith(const ExportStyle& style) {
    View view;
    view.style = style;
    ExportPreferences::instance().choose(view);
  }

  static Table scoreTable(int rows, int scores) {
    Table table{.title = "Scores of <b>x", .columns = {"Model"}};
    for (int column = 0; column < scores; ++column) table.columns << QString("NDCG@%1").arg(column);
    for (int row = 0; row < rows; ++row) {
      table.rows.push_back({{.text = test::kHostileNames[row % test::kHostileNames.size()]}});
      for (int column = 0; column < scores; ++column)
        table.rows.back().push_back({.text = QString("%1.%2 ± 0.004").arg(row).arg(column), .number = 0});
    }
    return table;
  }

  static std::vector<ExportChoice> choiceOf(const Figure& figure) { return {{figure.title, figure}}; }

 private Q_SLOTS:
  void cleanup() { ExportPreferences::instance().follow({}); }

  void theDialogSavesWhatWasChosen() {
    ExportDialog dialog(choiceOf(test::barFigure()));
    dialog.show();
    QTest::keyClick(named<QComboBox>(dialog, "Size preset"), Qt::Key_Up);
    named<QDoubleSpinBox>(dialog, "Height")->setValue(70);
    QTest::keyClicks(named<QLineEdit>(dialog, "Title"), " <b>x");
    saveAs(dialog, "SVG", folder_.filePath("chosen"));
    const QByteArray svg = test::readFile(folder_.filePath("chosen.svg"));
    QVERIFY(svg.contains("width=\"85mm\" height=\"70mm\"") && svg.contains("&lt;b&gt;x"));
  }

  void anAcceptedDialogIsOneEditThatChartsOnScreenShow() {
    const ExportPreferences& preferences = ExportPreferences::instance();
    const QSignalSpy choices(&preferences, &ExportPreferences::chosen);
    FigureView view;
    view.setFigure(test::groupsFigure(12));
    const QImage before = view.grab().toImage();
    ExportDialog dialog(choiceOf(view.figure()));
    dialog.show();
    QVERIFY(dialog.width() <= 1240 && dialog.height() <= 660);
    for (const auto& [name, text] : {std::pair("X axis title", " (n)"), {"Y axis title", "!"}}) {
      QTest::keyClick(named<QLineEdit>(dialog, name), Qt::Key_End);
      QTest::keyClicks(named<QLineEdit>(dialog, name), text);
    }
    named<QCheckBox>(dialog, "Value labels")->click();
    named<QCheckBox>(dialog, "Headings")->click();
    named<QComboBox>(dialog, "Font")->setCurrentText("DejaVu Serif");
    named<QPushButton>(dialog, "Move down")->click();
    named<QPushButton>(dialog, "Colour")->click();
    dialog.findChild<QColorDialog*>()->setCurrentColor(QColor("#abcdef"));
    dialog.findChild<QColorDialog*>()->accept();
    QCOMPARE(choices.size(), 0);
    QCOMPARE(view.grab().toImage(), before);
    named<QPushButton>(dialog, "Keep edits")->click();
    QCOMPARE(choices.size(), 1);
    QVERIFY(view.grab().toImage() != before);
    QCOMPARE(preferences.edits().style,
             ExportStyle({.valueLabels = true, .fontFamily = "DejaVu Serif", .headings = false}));
    const Figure figure = edited(view.figure(), preferences.edits());
    QCOMPARE(figure.x.title + figure.y.title, "Training items (n)NDCG@10!");
    QCOMPARE(figure.series[1].model + figure.series[1].colour, "AS-NMF#ABCDEF");

    ExportDialog again(choiceOf(view.figure()));
    named<QPushButton>(again, "Reset titles")->click();
    again.accept();
    QVERIFY(preferences.edits().xTitles.isEmpty() && preferences.edits().yTitles.isEmpty());
  }

  void cancellingKeepsOnlyWhatWasSaved() {
    ExportDialog dialog(choiceOf(test::barFigure()));
    dialog.show();
    named<QDoubleSpinBox>(dialog, "Height")->setValue(70);
    saveAs(dialog, "LaTeX and PDF", folder_.filePath("mine"));
    QVERIFY(test::readFile(folder_.filePath("mine.tex")).contains("{mine.pdf}"));
    QVERIFY(test::readFile(folder_.filePath("mine.pdf")).startsWith("%PDF"));
    named<QDoubleSpinBox>(dialog, "Height")->setValue(99);
    named<QPushButton>(dialog, "Discard edits")->click();
    QCOMPARE(ExportPreferences::instance().edits().style.heightMm, 70);
  }

  void modelsThatAFigureLacksKeepTheirPlaces() {
    Document document = test::smallDocument();
    document.study.models = {"as-nmf", "wmf", "popular"};
    document.alignResults();
    document.view.colours["popular"] = "#111111";
    ExportPreferences& preferences = ExportPreferences::instance();
    preferences.follow(document);
    Figure figure = rateFigure(document, 0);
    std::erase_if(figure.series, [](const Series& series) { return series.model == "wmf"; });
    ExportDialog dialog(choiceOf(figure));
    named<QPushButton>(dialog, "Move down")->click();
    dialog.accept();
    QCOMPARE(preferences.edits().order, QStringList({"popular", "wmf", "as-nmf"}));

    FigureDraft draft(edited(figure, preferences.edits()));
    draft.resetColoursAndOrder();
    QCOMPARE(draft.edits(), View());
    QCOMPARE(modelsOf(draft.figure()), QStringList({"as-nmf", "popular"}));
    QCOMPARE(draft.figure().series[1].colour, Document().colourOf("popular"));
  }

  void aStudyFromAnotherMachineKeepsItsFontAndStillExports() {
    startWith({.fontFamily = "No Such Face"});
    ExportDialog dialog(choiceOf(test::barFigure()));
    QVERIFY(named<QPushButton>(dialog, "Save")->isEnabled());
    QVERIFY(named<QLabel>(dialog, "Remarks")->text().contains("No Such Face is not installed"));
    dialog.accept();
    QCOMPARE(ExportPreferences::instance().edits().style.fontFamily, "No Such Face");
  }

  void theDialogAsksBeforeReplacingAndSaysWhenItCannotWrite() {
    ExportDialog dialog(choiceOf(test::barFigure()));
    dialog.show();
    const QString path = test::writeFile(folder_.filePath("old.pdf"), "old");
    saveAs(dialog, "PDF", folder_.filePath("old"));
    auto* question = dialog.findChild<QMessageBox*>();
    QVERIFY(question != nullptr);
    QCOMPARE(test::readFile(path), "old");
    question->button(QMessageBox::Yes)->click();
    QVERIFY(test::readFile(path).startsWith("%PDF"));

    saveAs(dialog, "PDF", folder_.filePath("missing/new.pdf"));
    QVERIFY(dialog.findChildren<QMessageBox*>().last()->text().startsWith("Cannot write"));
  }

  void aColumnGrowsUntilEveryNameOfAHeatMapFits() {
    Figure figure = test::heatMapFigure(24, 8);
    figure.heatMap->rowLabels[3] = QString("A title that goes on. ").repeated(5);
    ExportDialog dialog(choiceOf(figure));
    QTest::keyClick(named<QComboBox>(dialog, "Size preset"), Qt::Key_Up);
    dialog.accept();
    const ExportStyle style = ExportPreferences::instance().edits().style;
    QCOMPARE(style.widthMm, 85);
    QCOMPARE(printedFigure(figure, style).textSize(), 7);
    QCOMPARE(test::layoutFaults(figure, style), "");
  }

  void aSizeThatCannotHoldTheFigureIsNotSaved() {
    startWith({.widthMm = 30, .heightMm = 30});
    const ExportDialog dialog(choiceOf(test::whatIfFigure()));
    QVERIFY(!named<QPushButton>(dialog, "Save")->isEnabled());
    named<QComboBox>(dialog, "Format")->setCurrentText("Numbers as CSV");
    QVERIFY(named<QPushButton>(dialog, "Save")->isEnabled());
  }

  void aSlideSaysOnceWhatItsChartsShare() {
    Document document = test::smallDocument();
    document.study.models = {"as-nmf", "wmf", "popular"};
    document.view.whatIf.normX = 120;
    document = test::completed(document);
    document.view.titles[kFigure(document, 0).name] = "Mine <b>x";
    const Figure left = rateFigure(document, 0);
    const Sheet slide = edited(slideOf(document, 0), document.view);
    const QString path = folder_.filePath("slide.pdf");
    writeFigure(slide, slideStyle({}), path);
    QVERIFY(test::isAllVectors(path));
    const QString text = test::textOfPdf(path).simplified();
    QVERIFY(!left.stamp.isEmpty());
    for (const QString& once : {left.title, left.subtitle, left.stamp, QString("Mine <b>x"),
                                QString("Popular"), slide.figure.title})
      QVERIFY2(text.count(once) == 1, qPrintable(once + " in " + text));
    QCOMPARE(toImage(slide, slideStyle({})).size(), QSize(2560, 1440));

    const PrintedSheet printed = printedSheet(slide, slideStyle({}));
    QCOMPARE(printed.parts[0].drawing.textSize(), printed.parts[1].drawing.textSize());
    QCOMPARE(printed.parts[0].corner.y(), printed.parts[1].corner.y());
  }

  void aTableElidesLongTextAndReportsItsCurrentRow() {
    Table table = scoreTable(3, 2);
    table.rows[0][0].text = QString("A very long title ").repeated(20);
    table.columns[0] = "Top items";
    TableView view;
    view.setFixedSize(420, 200);
    view.setTable(table);
    view.show();
    QVERIFY(QTest::qWaitForWindowExposed(&view));
    auto* grid = view.findChild<QTableView*>();
    QTRY_COMPARE(grid->horizontalScrollBar()->maximum(), 0);
    QCOMPARE(grid->model()->headerData(0, Qt::Horizontal).toString(), "Top items");
    QCOMPARE_LT(grid->horizontalHeader()->height(), 2 * grid->fontMetrics().height());

    const QSignalSpy changes(&view, &TableView::currentRowChanged);
    view.setCurrentRow(1);
    QTest::keyClick(grid, Qt::Key_Down);
    QCOMPARE(changes.last().first(), 2);
    view.setCurrentRow(2);
    view.copy();
    QCOMPARE(QApplication::clipboard()->text(), "'=1+1\t2.0 ± 0.004\t2.1 ± 0.004");
  }

  void aReportKeepsEveryCellOfLongAndWideTables() {
    const std::vector<Table> tables{scoreTable(70, 2), scoreTable(3, 14)};
    const QString path = folder_.filePath("report.pdf");
    writeReport({"On <b>x",
                 "%1",
                 {Heading{"a_b & 50%"}, Paragraph{QString("β and ‖U‖ <i>matter. ").repeated(40)}, tables[0],
                  test::whatIfFigure(), tables[1]}},
                path);
    QVERIFY(test::isAllVectors(path));
    const QString text = test::textOfPdf(path).simplified();
    QCOMPARE(text.count("<i>matter."), 40);
    for (const char* words : {"On <b>x", "Table 2. Scores of <b>x", "(continued)", "Figure 1.", "What-if"})
      QVERIFY2(text.contains(words), words);
    for (const Table& table : tables) {
      for (const auto& row : table.rows) {
        for (const TableCell& cell : row) QVERIFY2(text.contains(cell.text), qPrintable(cell.text));
      }
    }
  }

  void aReportShowsSpansAndHangsItsReferences() {
    const QString path = folder_.filePath("spans.pdf");
    const QString entry = "First " + QString("middle ").repeated(25);
    Table table = test::mainTable(4, 3, 6);
    writeReport({"Title", "", {table, Heading{"References"}, References{{entry, "Second."}}}}, path);
    const QString text = test::outputOf("pdftotext", {"-layout", path, "-"});
    for (const ColumnSpan& span : table.spans) QCOMPARE(text.count(span.label), 1);
    QVERIFY2(text.contains(QRegularExpression("\nFirst middle.*\n +middle.*\n+Second.")), qPrintable(text));
  }

  void textFillsThePageBeforeAFigureThatMustWait() {
    const QString path = folder_.filePath("floats.pdf");
    writeReport({"Title",
                 "",
                 {Paragraph{QString("Line\n").repeated(42)}, test::barFigure(), Paragraph{"Filler"},
                  Heading{"Next"}, Paragraph{"Later"}}},
                path);
    const QStringList pages = test::textOfPdf(path).split('\f');
    QVERIFY(pages[0].contains("Filler") && !pages[0].contains("Next"));
    QVERIFY(pages[1].simplified().contains(QRegularExpression("Figure 1.*Next Later")));
  }

  void everyFigureOfTheProgramIsLegibleInOneColumn() {
    Document document = test::smallDocument();
    document.study.rates = {60, 70, 80, 90};
    document.study.ks = {10, 20, 30, 50};
    document.view.whatIf.normX = 120;
    const std::vector<Figure> figures = test::productFigures(document, test::smallDataset(), 8);
    QVERIFY(figures.size() >= 20);
    for (const Figure& figure : figures) {
      for (const ExportStyle& style : {ExportStyle{85, 75, 300, 7, true}, ExportStyle{}}) {
        QCOMPARE(test::layoutFaults(figure, style), "");
        QVERIFY2(printedFigure(figure, style).textSize() >= 6, qPrintable(figure.name));
      }
    }
  }
};

ASNMF_REGISTER_TEST(ExportTest)

}  // namespace asnmf

#include "export_test.moc"
