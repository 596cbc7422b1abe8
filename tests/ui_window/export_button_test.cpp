#include <QClipboard>
#include <QListWidget>
#include <QTemporaryDir>

#include "tests/support/pdf_tools.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"
#include "ui/export/export_dialog.h"

namespace asnmf {

using test::WindowDriver;

class ExportButtonTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  QString data_;

  static QStringList choices() {
    const auto* list = test::named<QListWidget>(*WindowDriver::dialog<ExportDialog>(), "What to export");
    QStringList texts;
    for (int row = 0; row < list->count(); ++row) {
      if (list->item(row)->flags().testFlag(Qt::ItemIsEnabled)) texts << list->item(row)->text();
    }
    return texts;
  }

  static void choose(const WindowDriver& ui, const QString& text) {
    auto* list = ui.named<QListWidget>("What to export");
    list->setCurrentItem(list->findItems(text, Qt::MatchExactly).value(0));
  }

 private Q_SLOTS:
  void initTestCase() { data_ = test::writeRatings(folder_.filePath("ratings.csv")); }

  void onCompareTheSlideComesFirstAndTheFoldedTableIsOffered() {
    WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.click("Export");
    QCOMPARE(choices().first(), "Both charts on one slide");
    QVERIFY(choices().contains(ui.rateFigure().title) && choices().contains(ui.kFigure().title));
    QCOMPARE(choices().last(4), QStringList({"Main results", "Report", "Everything", "Splits"}));
    ui.click("Copy");
    QCOMPARE(QApplication::clipboard()->image().size(), QSize(2560, 1440));
    ui.click("Save");
    WindowDriver::chooseFile(folder_.filePath("slide"));
    const QString slide = test::textOfPdf(folder_.filePath("slide.pdf")).simplified();
    for (const QString& text : {ui.rateFigure().title, ui.kFigure().title, ui.kFigure().subtitle})
      QVERIFY2(slide.contains(text), qPrintable(text));

    choose(ui, "Main results");
    ui.choose("Format", "LaTeX");
    ui.click("Save");
    WindowDriver::chooseFile(folder_.filePath("main"));
    QVERIFY(test::readFile(folder_.filePath("main.tex")).contains("\\label{tab:table-main}"));
  }

  void theChoicesFollowThePageAndTheResults() {
    WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.chooseMenuItem("Export…");
    choose(ui, "Main results");
    ui.workspace.editStudy([](Study& study) { study.models << "item-knn"; });
    QVERIFY(ui.settle());
    ui.click("Copy");
    QVERIFY(QApplication::clipboard()->text().contains(ui.workspace.results().labelOf("item-knn")));
    ui.click("Close");

    ui.showPage("Data");
    QVERIFY(ui.settle());
    ui.click("Export");
    QVERIFY(!choices().contains("Both charts on one slide") && !choices().contains("Main results"));
    QVERIFY(choices().contains(ui.window.findChild<TableView*>("data-size")->table().title));
  }

  void everythingIsSortedIntoANewFolder() {
    const QString mine = test::writeFile(folder_.filePath("ratings-results/report.pdf"), "mine");
    WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.click("Export");
    choose(ui, "Everything");
    ui.click("Save");
    WindowDriver::chooseFile(folder_.path());
    QVERIFY(ui.settle());
    QCOMPARE(test::readFile(mine), "mine");
    const QDir written(folder_.filePath("ratings-results-2"));
    QCOMPARE(written.entryList(QDir::AllEntries | QDir::NoDotAndDotDot),
             QStringList({"data", "figures", "references.bib", "report.pdf", "study.asnmf", "tables"}));
    for (const char* name : {"data/results.csv", "figures/both-charts.pdf", "figures/accuracy-by-rate.svg",
                             "tables/table-main.tex"})
      QVERIFY2(written.exists(name), name);
  }
};

ASNMF_REGISTER_TEST(ExportButtonTest)

}  // namespace asnmf

#include "export_button_test.moc"
