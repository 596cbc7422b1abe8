#include <QCheckBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QTemporaryDir>
#include <QTextEdit>

#include "core/figures/figure_data.h"
#include "core/report/compare/comparison.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"

namespace asnmf {

class StabilityTabsTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));

  void open(test::WindowDriver& ui, const QString& tab) const {
    ui.workspace.openData({data_});
    ui.workspace.editView([](View& view) { view.line = LineKind::BoundFixed; });
    QVERIFY(ui.settle());
    QVERIFY(test::savedMeasurements(ui.workspace.results()).isEmpty());
    ui.chooseMenuItem(tab);
  }

  static std::ptrdiff_t countChurnLines(const Figure& figure) {
    return std::ranges::count_if(figure.series, &Series::onRightAxis);
  }

  static bool hasCertificate(const Figure& figure) {
    return std::ranges::any_of(figure.series, [](const Series& series) {
      return series.name == "AS-NMF certificate" && std::ranges::none_of(series.points, &Point::stale);
    });
  }

  static void chooseLine(const test::WindowDriver& ui, LineKind line) {
    ui.chooseFromButton("Other lines", labelOf(line));
  }

 private Q_SLOTS:
  void aSliderHidesAMeasurementWithoutCancellingIt() {
    test::WindowDriver ui;
    open(ui, "Stability");
    ui.showPage("Paper's bounds");
    const Figure& loss = ui.window.findChild<FigureView*>("stability")->figure();
    ui.click("Measure");
    ui.type("Rank", "5");
    QVERIFY(ui.settle());
    QVERIFY(!hasData(loss));
    ui.type("Rank", "4");
    QVERIFY(ui.settle());
    QVERIFY(loss.series.size() == 5 && loss.stamp.isEmpty());

    QCOMPARE(ui.texts("stability"), QStringList{"The paper's bounds are too large to say anything here."});
    ui.click("Details");
    QVERIFY(ui.named<QTextEdit>("Statements")->toPlainText().contains("Theorem 3's β is"));
    ui.click("Charts");

    ui.enter<QDoubleSpinBox>("Confidence", "80");
    QCOMPARE(ui.workspace.view().whatIf.delta, 0.2);
    QVERIFY(ui.settle());
    ui.showPage("Certificates");
    QVERIFY(ui.texts("stability").value(0).startsWith("With 80% confidence"));
  }

  void theCertificateFollowsTheBarsButNotAStopOrAnOpenedStudy() {
    test::WindowDriver ui;
    bool delayedTheBars = false;
    connect(&ui.workspace.jobs(), &JobQueue::runningChanged, &ui.window, [&] {
      delayedTheBars |= ui.workspace.jobs().isRunning("stability") && ui.workspace.isTraining();
    });
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    QVERIFY(hasCertificate(ui.rateFigure()) && hasCertificate(ui.kFigure()) && !delayedTheBars);
    ui.type("Rank", "6");
    QVERIFY(ui.settle());
    QVERIFY(hasCertificate(ui.rateFigure()));

    const auto stopper = connect(
        &ui.workspace.jobs(), &JobQueue::runningChanged, &ui.window,
        [&] {
          if (ui.workspace.jobs().isRunning("stability")) ui.workspace.stop();
        },
        Qt::QueuedConnection);
    ui.workspace.editStudy([](Study& study) { study.settings["as-nmf"]["iterations"] = 300.0; });
    QVERIFY(ui.settle());
    disconnect(stopper);
    QVERIFY(!hasCertificate(ui.rateFigure()));
    ui.workspace.saveStudy(folder_.filePath("uncertified.asnmf"));
    ui.workspace.openStudy(folder_.filePath("uncertified.asnmf"));
    QVERIFY(ui.settle());
    QVERIFY(!hasCertificate(ui.rateFigure()) && !ui.workspace.hasUnsavedResults());
  }

  void aDeclaredScaleCertifiesRatings() {
    test::WindowDriver ui;
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    ui.workspace.editStudy([](Study& study) { study.changeTask(Task::Ratings); });
    QVERIFY(ui.settle());
    ui.chooseMenuItem("Stability");
    ui.showPage("Certificates");
    QVERIFY(ui.texts("empty-page").value(0).contains("lowest and highest rating"));
    for (const auto& [typed, isValid] : {std::pair{"5, 1", false}, {"1, 5", true}}) {
      QTest::keyClicks(ui.named<QLineEdit>("Rating scale"), typed);
      QTest::keyClick(ui.named<QLineEdit>("Rating scale"), Qt::Key_Return);
      QVERIFY(ui.settle());
      QCOMPARE(ui.texts("stability").value(0).startsWith("With 95% confidence"), isValid);
    }
  }

  void theTabLeadsWithChurnAndTheBoundsSlidersShowOnlyWhereTheyAct() {
    test::WindowDriver ui;
    open(ui, "Stability");
    ui.click("Measure");
    QVERIFY(ui.settle());
    QVERIFY(ui.texts("stability").value(0).startsWith("Dropping 1% of the training data"));
    const QSlider* normX = test::named<QSlider>(ui.window, "R");
    QVERIFY(!normX->isVisible());
    ui.chooseMenuItem("Compare");
    ui.workspace.editView([](View& view) { view.line = LineKind::Certificate; });
    QVERIFY(!normX->isVisible());
    ui.workspace.editView([](View& view) { view.line = LineKind::BoundFixed; });
    QVERIFY(normX->isVisible());
  }

  void anEmptyPageHasOneSentenceAndItsButtonLeadsToAnExplainedAnswer() {
    for (const auto& [page, term] : {std::pair{"Churn", "Churn"},
                                     {"Certificates", "Held-out loss"},
                                     {"Paper's bounds", "The paper's bound"},
                                     {"Rank sweep", "Agreement"}}) {
      test::WindowDriver ui;
      open(ui, "Stability");
      ui.showPage(page);
      QVERIFY(ui.texts("empty-page").size() == 1 && ui.texts("stability").isEmpty());
      ui.click("Measure");
      QVERIFY(ui.settle());
      QVERIFY(ui.texts("empty-page").isEmpty() && ui.texts("stability").size() == 1);
      QVERIFY_THROWS_EXCEPTION(std::runtime_error, ui.named<QPushButton>("Measure the rest"));
      ui.click("How to read this");
      QVERIFY(std::ranges::count(QApplication::activePopupWidget()->findChildren<QLabel*>(), QString(term),
                                 &QLabel::text) == 1);
      QApplication::activePopupWidget()->close();
    }
  }

  void stopAndAnotherDatasetEndAMeasurement() {
    test::WindowDriver ui;
    open(ui, "Stability");
    ui.click("Measure");
    ui.click("Stop");
    QVERIFY(ui.settle());
    QVERIFY(test::savedMeasurements(ui.workspace.results()).isEmpty());

    ui.workspace.openData({kSamplePath}, Workspace::Opening::Added);
    QVERIFY(ui.settle());
    ui.click("Measure");
    ui.workspace.editView([](View& view) { view.dataset = 0; });
    QVERIFY(ui.settle());
    QVERIFY(test::savedMeasurements(ui.workspace.results()).isEmpty());
  }

  void aSweepShowsTheRanksAndAutoChoosesInEachSplit() {
    test::WindowDriver ui;
    open(ui, "Stability");
    ui.showPage("Rank sweep");
    ui.type("Rank", "7");
    ui.click("Measure");
    QVERIFY(ui.settle());
    QVERIFY(ui.texts("stability").value(0).contains("rank 4 ", Qt::CaseInsensitive));
    QVERIFY(hasData(ui.named<FigureView>("Agreement of restarts")->figure()));
    ui.workspace.editStudy([](Study& study) { study.tuning.ranges["rank"] = {2, 8}; });
    ui.click("Automatic rank");
    QVERIFY(ui.settle());
    QVERIFY(ui.named<QCheckBox>("Automatic rank")->isChecked());
    const Figure figure = rateFigure(ui.workspace.document(), 0);
    QVERIFY(figure.subtitle.contains("rank chosen on validation") && figure.stamp.isEmpty());
    const int chosen = ui.workspace.results().current({"as-nmf", 80, kAutoRank, 0})->resolution.rank;
    QCOMPARE(test::named<QDoubleSpinBox>(ui.window, "Rank value")->value(), chosen);
    ui.click("Automatic rank");
    QCOMPARE(ui.workspace.study().chartRank, 7);
  }

  void aChurnLineFollowsTheStudyUntilItIsStopped() {
    test::WindowDriver ui;
    open(ui, "Compare");
    chooseLine(ui, LineKind::Churn);
    ui.click("Stop");
    QVERIFY(ui.settle());
    QCOMPARE(countChurnLines(ui.kFigure()), 0);
    QCOMPARE(ui.kFigure().stamp, "Churn is not measured yet.");

    ui.click("Measure churn");
    ui.type("Rank", "3");
    QTRY_VERIFY_WITH_TIMEOUT(ui.settle() && ui.rateFigure().stamp.isEmpty(), ui.kPatienceMs);
    QCOMPARE(countChurnLines(ui.rateFigure()), ui.workspace.study().builtInModels().size());
    QCOMPARE(std::ssize(ui.named<FigureView>("Accuracy against churn")->figure().series),
             ui.workspace.study().builtInModels().size());
  }

  void openingAStudyMeasuresNothing() {
    test::WindowDriver ui;
    open(ui, "Compare");
    chooseLine(ui, LineKind::SeedChurn);
    ui.click("Stop");
    ui.workspace.saveStudy(folder_.filePath("stopped.asnmf"));
    chooseLine(ui, LineKind::None);
    ui.workspace.openStudy(folder_.filePath("stopped.asnmf"));
    QVERIFY(ui.settle());
    QVERIFY(ui.workspace.results().store.all<Churn>().empty());
    QVERIFY(ui.named<QPushButton>("Measure churn")->isEnabled());
  }
};

ASNMF_REGISTER_TEST(StabilityTabsTest)

}  // namespace asnmf

#include "stability_test.moc"
