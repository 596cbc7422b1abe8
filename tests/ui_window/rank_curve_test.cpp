#include "ui/window/rank_curve.h"

#include <QSlider>
#include <QTemporaryDir>
#include <QToolTip>

#include "core/stability/rank_sweep.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"

namespace asnmf {

class RankCurveTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));

  // At rank 1, which is too low for the four groups of the data.
  RankCurve* open(const test::WindowDriver& ui) const {
    ui.workspace.editStudy([](Study& study) {
      study.models = QStringList{"as-nmf", "popular"};
      study.rates = {80};
      study.repeats = 1;
      study.showRank(1);
    });
    ui.workspace.openData({data_});
    return ui.settle() ? dynamic_cast<RankCurve*>(ui.named<QWidget>("Validation score by rank")) : nullptr;
  }

  // Null if it does not get finished.
  static std::shared_ptr<const ValidationCurve> finishedCurve(const test::WindowDriver& ui) {
    const auto curve = [&] { return curveOf(ui.workspace.study(), ui.workspace.results()); };
    const bool isFinished =
        ui.settle() && QTest::qWaitFor([&] { return curve() && curve()->reach > 0; }, ui.kPatienceMs);
    return isFinished && ui.settle() ? curve() : nullptr;
  }

 private Q_SLOTS:
  void oneKeyTakesTheBetterRankAndTheCurveStays() {
    test::WindowDriver ui;
    const RankCurve* widget = open(ui);
    const auto curve = finishedCurve(ui);
    QVERIFY(curve);
    QLabel* advice = widget->findChild<QLabel*>();
    QVERIFY2(advice->text().contains("% from rank 2 to 4."), qPrintable(advice->text()));

    ui.window.activateWindow();
    ui.named<QSlider>("Rank")->setFocus();
    QTRY_VERIFY(ui.named<QSlider>("Rank")->hasFocus());
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
    QCOMPARE(QApplication::focusWidget()->accessibleName(), "Use rank 4");
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Space);
    QCOMPARE(ui.workspace.study().ranks, std::vector{4});
    QVERIFY(finishedCurve(ui) == curve);
    QCOMPARE(advice->text(), "In validation, AS-NMF gains little above rank 4.");
    ui.workspace.history().undo();
    QCOMPARE(ui.workspace.study().chartRank, 1);
  }

  void itHoldsUpNothingAndGivesWayAtOnce() {
    test::WindowDriver ui;
    const RankCurve* widget = open(ui);
    QTRY_VERIFY(widget->isTracing());
    QVERIFY(ui.workspace.jobs().isIdle());
    ui.workspace.editStudy([](Study& study) { study.models << "ease"; });
    QVERIFY(!widget->isTracing());
    QVERIFY(ui.settle());

    const QString path = folder_.filePath("curve.asnmf");
    ui.workspace.saveStudy(path);
    const auto curve = finishedCurve(ui);
    QVERIFY(curve && !ui.workspace.hasUnsavedResults());
    ui.workspace.saveStudy(path);
    ui.workspace.openStudy(path);
    QVERIFY(ui.settle() && !widget->isTracing());
    QVERIFY(curveOf(ui.workspace.study(), ui.workspace.results())->rungs == curve->rungs);
  }

  void itDoesNotWaitForTheLaterRepeatsButEndsWithThem() {
    test::WindowDriver ui;
    const RankCurve* widget = open(ui);
    ui.workspace.editStudy([](Study& study) {
      study.seed = 1;
      study.repeats = kMostRepeats;
    });
    QTRY_VERIFY_WITH_TIMEOUT(curveOf(ui.workspace.study(), ui.workspace.results()), ui.kPatienceMs);
    QVERIFY(ui.workspace.isTraining());
    ui.click("Stop");
    QVERIFY(ui.settle() && !widget->isTracing() && curveOf(ui.workspace.study(), ui.workspace.results()));
  }

  void itFollowsTheTaskAndTheDatasetAndNeedsAsNmf() {
    test::WindowDriver ui;
    RankCurve* widget = open(ui);
    ui.workspace.editStudy([](Study& study) { study.changeTask(Task::Ratings); });
    const auto first = finishedCurve(ui);
    QVERIFY(first);
    const QString lowest =
        QString("Validation RMSE at rank 2: %1").arg(first->rungs.front().score, 0, 'f', 4);
    QTest::mouseMove(widget, {1, 1});
    QTRY_COMPARE(QToolTip::text(), lowest);

    QByteArrayList lines = test::smallDatasetLines();
    lines.resize(lines.size() / 2);
    ui.workspace.openData({test::writeRatings(folder_.filePath("half.csv"), lines)},
                          Workspace::Opening::Added);
    QVERIFY(finishedCurve(ui) && !widget->accessibleDescription().startsWith(lowest));
    ui.workspace.editView([](View& view) { view.dataset = 0; });
    QVERIFY(finishedCurve(ui) == first && widget->accessibleDescription().startsWith(lowest));

    ui.workspace.editStudy([](Study& study) { study.models.removeAll("as-nmf"); });
    QVERIFY(!widget->isVisible());
  }
};

ASNMF_REGISTER_TEST(RankCurveTest)

}  // namespace asnmf

#include "rank_curve_test.moc"
