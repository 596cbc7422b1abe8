#include <QListWidget>
#include <QTemporaryDir>

#include "core/report/analysis/analyses.h"
#include "core/study_file/study_file.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"
#include "ui/report/study_folder.h"

namespace asnmf {

class TabsTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));

  static const Figure& chart(const test::WindowDriver& ui, const QString& name) {
    return ui.window.findChild<FigureView*>(name)->figure();
  }

 private Q_SLOTS:
  void theTableOptionsAreOneStepThatTrainsNothing() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.click("EASE");
    QVERIFY(ui.settle());
    ui.click("Full table");
    ui.click("Table options");
    auto* dialog = test::WindowDriver::dialog<QDialog>();
    for (const char* measure : {"Recall@20", "NDCG@20", "MRR@10"})
      ui.named<QAbstractButton>(measure + QString(", full ranking"))->click();
    ui.named<QSpinBox>("Decimals")->setValue(2);
    ui.named<QListWidget>("Rows")->item(2)->setCheckState(Qt::Unchecked);
    ui.click("Move down");
    ui.named<QLineEdit>("Name of ratings")->setText("Films");
    dialog->accept();
    QVERIFY(!ui.workspace.isTraining());
    const Table table = ui.compareTable();
    QCOMPARE(table.columns, (QStringList{"Model", "Recall@10", "NDCG@10", "MRR@10"}));
    QVERIFY(table.rows.size() == 2 && table.rows[0][0].text == "EASE" && table.rows[0][1].text.size() == 4);
    QVERIFY(table.title.contains("Films"));
    ui.workspace.history().undo();
    QVERIFY(ui.workspace.view() == View() && ui.workspace.results().facts.name == "ratings");
  }

  void analyseFollowsTheFocusAndTheMetric() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.chooseMenuItem("Analyse");
    ui.choose("Focus", "Popular");
    ui.choose("Analysed metric", "Recall");
    ui.choose("Analysed K", "@20");
    QVERIFY(ui.workspace.view().analysed == (Measure{Protocol::Full, Metric::Recall, 20}));
    QCOMPARE(chart(ui, "analysis").dotPlot.value().rows.at(0).model, "wmf");
    ui.showPage("Users");
    QCOMPARE(ui.texts("analysis"), QStringList{byUserActivity(ui.workspace.document(), 0).sentence});
    ui.showPage("Items");
    QCOMPARE(chart(ui, "analysis").name, "by-item-popularity");
    QCOMPARE(chart(ui, "analysis").series.size(), 2U);
    ui.showPage("Training time");
    QVERIFY(ui.texts("analysis").isEmpty() && ui.texts("empty-page").size() == 1);
    ui.click("Time the models");
    QVERIFY(ui.settle());
    QCOMPARE(chart(ui, "analysis").series.size(), 2U);
  }

  void aReopenedStudyWritesTheSamePerUserScores() {
    const auto save = [&](const test::WindowDriver& ui, const QString& name) {
      ui.chooseMenuItem("Analyse");
      ui.chooseFromButton("Per-user scores", "Save the shown metrics…");
      test::WindowDriver::chooseFile(folder_.filePath(name));
      return ui.settle() ? test::readFile(folder_.filePath(name)) : QByteArray();
    };
    QByteArray first;
    {
      test::WindowDriver ui;
      QVERIFY(ui.openSmallStudy(data_));
      first = save(ui, "first.csv");
      QVERIFY(first.contains(",full,recall,20,") && !first.contains(",sampled,"));
      ui.workspace.saveStudy(folder_.filePath("users.asnmf"));
    }
    test::WindowDriver ui;
    ui.window.open(folder_.filePath("users.asnmf"));
    QVERIFY(ui.settle());
    QCOMPARE(save(ui, "second.csv"), first);
    ui.chooseFromButton("Per-user scores", "Include in Export everything");
    ui.chooseMenuItem("Export everything…");
    test::WindowDriver::chooseFile(folder_.path());
    QVERIFY(ui.settle());
    QVERIFY(test::readFile(folder_.filePath("ratings-results/data/per-user.csv")).size() > first.size());

    // As the command line writes it again.
    const QDir results(folder_.filePath("ratings-results"));
    Document again = ui.workspace.document();
    again.view.perUserFile = false;
    StudyFolder(results.path(), StudyFolder::Part::Comparison, again).write(again);
    QVERIFY(results.exists("tables/table-main.tex") && !results.exists("table-main.tex"));
  }

  void resultsWithFewerMetricsCanBeRunAgain() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    Document old = ui.workspace.document();
    test::editCells(old.results[0], [](CellResult& cell) { cell.coverage.limits = {}; });
    saveStudy(old, folder_.filePath("old.asnmf"));
    ui.workspace.openStudy(folder_.filePath("old.asnmf"));
    QVERIFY(ui.settle() && ui.workspace.results().lacksNewerMetrics());
    ui.click("Run again");
    QVERIFY(ui.settle() && !ui.workspace.results().lacksNewerMetrics());
  }

  void sweepsAreRunSwitchedAndRemoved() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.chooseMenuItem("Sweep");
    QCOMPARE(ui.named<QLineEdit>("Values for WMF")->text(), "1, 2, 4, 8");
    ui.click("Run sweep");
    QVERIFY(ui.settle());
    QCOMPARE(chart(ui, "Sweep").series.at(0).points.size(), 4U);

    ui.choose("Swept setting", "lambda");
    ui.enter<QLineEdit>("Values for WMF", "0.1, much");
    QVERIFY(ui.texts("sweep-problem").value(0).contains("much"));
    ui.enter<QLineEdit>("Values for WMF", "0.1, 0.01");
    QVERIFY(ui.settle());
    QCOMPARE((ui.texts("Sweep") + ui.texts("Sweep rest")).join(' '),
             sweepOf(ui.workspace.document(), 0, "lambda").sentence);
    QCOMPARE(chart(ui, "Sweep").series.at(0).points.size(), 2U);

    ui.choose("Swept setting", "rank (swept)");
    QCOMPARE(chart(ui, "Sweep").name, "sweep-rank");
    ui.click("Remove sweep");
    QCOMPARE(sweptSettings(ui.workspace.study()), QStringList{"lambda"});
  }
};

ASNMF_REGISTER_TEST(TabsTest)

}  // namespace asnmf

#include "tabs_test.moc"
