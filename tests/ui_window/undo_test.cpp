#include <QSlider>
#include <QTemporaryDir>

#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"

namespace asnmf {

class UndoTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));

  static bool isComplete(const test::WindowDriver& ui) {
    return ui.workspace.results().isComplete(ui.workspace.study(), ui.workspace.view().dataset);
  }

 private Q_SLOTS:
  void stepsAreNamedAndGoingBackTrainsNothing() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    QUndoStack& history = ui.workspace.history();
    QCOMPARE(history.count(), 0);
    const Study first = ui.workspace.study();
    const Table table = ui.compareTable();
    ui.click("EASE");
    QVERIFY(ui.settle());
    ui.chooseFromButton("Metric", "Recall@10");
    ui.type("Rank", "6");
    QVERIFY(ui.settle());
    QCOMPARE((QStringList{history.text(0), history.text(1), history.text(2)}),
             (QStringList{"adding EASE", "changing the metric", "changing the rank"}));
    QCOMPARE(history.count(), 3);

    ui.window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&ui.window));
    QTest::keyClick(ui.named<QSlider>("Rank"), Qt::Key_Return);
    auto* box = ui.named<QDoubleSpinBox>("Rank value");
    for (int step = 0; step < 3; ++step) {
      QTest::keyClick(box, Qt::Key_Z, Qt::ControlModifier);
      QVERIFY(isComplete(ui));
    }
    QVERIFY(ui.workspace.study() == first && ui.workspace.view() == View());
    QVERIFY(ui.compareTable() == table);
    QTest::keyClick(box, Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
    QVERIFY(ui.workspace.study().models.contains("ease") && isComplete(ui));
  }

  void aDragIsOneStep() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    auto* slider = ui.named<QSlider>("Rank");
    for (const int end : {7, 9}) {
      slider->setSliderDown(true);
      for (const int stop : {5, 6, end}) slider->setSliderPosition(stop);
      slider->setSliderDown(false);
    }
    QCOMPARE(ui.workspace.history().count(), 2);
    ui.workspace.history().setIndex(0);
    QCOMPARE(ui.workspace.study().chartRank, 4);
  }

  void earlierResultsOutliveSavingAndReopening() {
    const QString study = folder_.filePath("earlier.asnmf");
    {
      test::WindowDriver ui;
      QVERIFY(ui.openSmallStudy(data_));
      ui.type("Rank", "6");
      QVERIFY(ui.settle());
      ui.workspace.saveStudy(study);
    }
    test::WindowDriver ui;
    ui.window.open(study);
    QVERIFY(ui.settle());
    ui.type("Rank", "4");
    QVERIFY(isComplete(ui));
    ui.workspace.history().undo();
    QVERIFY(ui.workspace.study().chartRank == 6 && isComplete(ui));
  }

  void filtersAndDatasetsComeBackWithTheirResults() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    QUndoStack& history = ui.workspace.history();
    const DatasetFacts unfiltered = ui.workspace.results().facts;
    for (const double threshold : {3, 4}) {
      ui.workspace.setFilters({threshold}, Workspace::Scope::Shown);
      QVERIFY(ui.settle());
    }
    ui.workspace.openData(
        {test::writeRatings(folder_.filePath("b.csv"), test::smallDatasetLines().first(2000))},
        Workspace::Opening::Added);
    QVERIFY(ui.settle());
    ui.choose("Dataset", "ratings");
    QCOMPARE(history.count(), 3);
    const Table both = ui.compareTable();
    ui.chooseMenuItem("Remove this dataset");
    QCOMPARE(ui.workspace.results().facts.name, "b");
    history.undo();
    QVERIFY(ui.workspace.hasAllData() && ui.compareTable() == both);

    history.setIndex(0);
    QVERIFY(ui.workspace.results().facts == unfiltered && isComplete(ui));
    QVERIFY(ui.settle());
    QCOMPARE(ui.workspace.dataset()->contentHash, unfiltered.contentHash);
    history.setIndex(3);
    QVERIFY(ui.compareTable() == both);
    QVERIFY(ui.settle() && ui.workspace.hasAllData());
  }
};

ASNMF_REGISTER_TEST(UndoTest)

}  // namespace asnmf

#include "undo_test.moc"
