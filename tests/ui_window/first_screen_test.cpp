#include <QAbstractItemView>
#include <QTemporaryDir>

#include "core/report/compare/ranking.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"

namespace asnmf {

class FirstScreenTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));

  static const Figure& ranking(const test::WindowDriver& ui) {
    QCoreApplication::processEvents();
    return ui.window.findChild<CompareTab*>()->rankingList()->figure();
  }

  // Its text, if Esc closes it.
  static QString closePopover() {
    const QWidget* popover = QApplication::activePopupWidget();
    if (popover == nullptr) return {};
    QStringList texts;
    for (const QLabel* label : popover->findChildren<QLabel*>()) texts << label->text();
    QTest::keyClick(popover->focusWidget(), Qt::Key_Escape);
    return QApplication::activePopupWidget() == nullptr ? texts.join('\n') : QString();
  }

  static QString glossary(const test::WindowDriver& ui) {
    ui.chooseMenuItem("How to read this page");
    return closePopover();
  }

 private Q_SLOTS:
  void itHasAtMostFifteenControlsAndTheKeyboardReachesEach() {
    test::WindowDriver ui;
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    ui.type("R", "3");
    QVERIFY(ui.settle());
    QStringList controls;
    for (const QWidget* widget : ui.window.findChildren<QWidget*>()) {
      const auto isA = [widget](const char* type) { return widget->inherits(type); };
      if (!widget->isVisible() || !(isA("QAbstractButton") || isA("QSlider") || isA("QComboBox") ||
                                    isA("QAbstractSpinBox") || isA("QLineEdit")))
        continue;
      controls << widget->accessibleName();
      QVERIFY2(widget->focusPolicy() & Qt::TabFocus, qPrintable(controls.last()));
    }
    QVERIFY2(controls.size() <= 15, qPrintable(controls.join(", ")));
    for (const char* slider : {"Training rate", "Rank", "R", "Norm of U"}) QVERIFY(controls.contains(slider));
    QCOMPARE(ui.window.minimumSizeHint().expandedTo({1280, 720}), QSize(1280, 720));
  }

  void theListIsSortedAndAMetricsNameHasOneValue() {
    test::WindowDriver ui;
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    QCOMPARE(ui.texts("verdict").value(0).simplified(), outcomeOf(ui.workspace.document(), 0).headline);
    for (const char* choice :
         {"NDCG@10", "This metric in both charts", "MAP@10", "20", "As in the paper", "HR@10"}) {
      ui.chooseFromButton("Metric", choice);
      const std::vector<DotPlot::Row> rows = ranking(ui).dotPlot.value().rows;
      QVERIFY(
          std::ranges::is_sorted(rows, std::greater(), [](const DotPlot::Row& row) { return row.point.y; }));
      const QString name = ui.named<QPushButton>("Metric")->text();
      const auto barOf = [&](const Figure& chart, const QString& category) {
        return std::ranges::find(chart.series, rows[0].model, &Series::model)
            ->points.at(chart.x.categories.indexOf(category))
            .y;
      };
      QVERIFY(ui.kFigure().y.title.startsWith(name.section('@', 0, 0) + "@K"));
      QCOMPARE(barOf(ui.kFigure(), name.section('@', 1)), rows[0].point.y);
      QCOMPARE(ui.rateFigure().y.title.startsWith(name), barOf(ui.rateFigure(), "80%") == rows[0].point.y);
    }
    QCOMPARE(ui.rateFigure().y.title, "Sampled HR@10");
    ui.chooseFromButton("Metric", "NDCG@10");
    ui.chooseFromButton("Metric", "As in the paper");
    QVERIFY(ui.workspace.view() == View());
  }

  void anotherTrainingRateComesWithItsReason() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    QVERIFY(!ui.texts("verdict-detail").value(0).contains("test items"));
    ui.type("Training rate", "50");
    QVERIFY(ui.settle());
    QVERIFY(ui.texts("verdict-detail").value(0).contains("Less training leaves more test items"));
  }

  void theGlossaryExplainsWhatIsShown() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    QVERIFY(glossary(ui).contains("WMF") && !glossary(ui).contains("Certificate"));
    ui.chooseFromButton("Add a model", "AS-NMF");
    QVERIFY(ui.settle());
    for (const char* term : {"NDCG@10", "AS-NMF", "The paper's bound", "Certificate"})
      QVERIFY2(glossary(ui).contains(term), term);
    QVERIFY(ui.texts("line-sentence").value(0).contains("too large to say anything"));
    ui.chooseFromButton("Other lines", "Show the formulas");
    QVERIFY(closePopover().contains("β = R (√(mr) + r) ‖U‖ = "));
    ui.chooseFromButton("Other lines", "None");
    QVERIFY(ui.texts("line-sentence") == QStringList{""} && !glossary(ui).contains("Certificate"));
  }

  void aTypedValueIsClampedAndEscTakesItBack() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.type("Training rate", "150");
    QCOMPARE(ui.workspace.study().chartRate, 90);
    QTest::keyClick(ui.named<QSlider>("Rank"), Qt::Key_9);
    QTest::keyClick(ui.named<QDoubleSpinBox>("Rank value"), Qt::Key_Escape);
    QVERIFY(ui.workspace.study().chartRank == 4 &&
            !test::named<QWidget>(ui.window, "Rank value")->isVisible());
  }

  void escClosesAListWithoutStoppingTheWork() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&ui.window));
    ui.workspace.jobs().submit("endless", [](const JobQueue::Context& job) {
      while (true) job.progress.check();
    });
    auto* split = ui.named<QComboBox>("Split");
    split->showPopup();
    QTest::keyClick(split->view(), Qt::Key_Escape);
    QVERIFY(QApplication::activePopupWidget() == nullptr && ui.workspace.jobs().isRunning("endless"));
    QTest::keyClick(split, Qt::Key_Escape);
    QTRY_VERIFY(ui.workspace.jobs().isIdle());
  }

  void aButtonShowsTheKeyboardsFocus() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&ui.window));
    ui.named<QSlider>("Rank")->setFocus();
    for (const char* name : {"Export", "Metric", "Full table"}) {
      auto* button = ui.named<QPushButton>(name);
      const QImage without = button->grab().toImage();
      for (int presses = 0; presses < 40 && !button->hasFocus(); ++presses)
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
      QVERIFY2(button->hasFocus(), name);
      QVERIFY2(button->grab().toImage() != without, name);
    }
  }

  void aWarningOfBothChartsStandsOnce() {
    QCOMPARE(jointWarnings({"Partial: 3 of 24 results. WMF failed in 1 run.",
                            "Partial: 1 of 6 results; dimmed ones are out of date. Up to 12.5% are new."}),
             "Partial: 3 of 24 results. WMF failed in 1 run. Up to 12.5% are new.");
  }

  void aStudyWithoutModelsOffersThem() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    for (const char* model : {"WMF", "Popular"}) ui.click(model);
    QCOMPARE(ui.texts("empty-page").size(), 1);
    QVERIFY(ui.texts("verdict").isEmpty());
    ui.click("Add the usual models");
    QCOMPARE(ui.workspace.study().models, Study().models);
  }
};

ASNMF_REGISTER_TEST(FirstScreenTest)

}  // namespace asnmf

#include "first_screen_test.moc"
