#include <QDialogButtonBox>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QSlider>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "core/figures/figure_data.h"
#include "core/running/split_files.h"
#include "core/study_file/study_file.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"
#include "ui/window/outside_dialog.h"
#include "ui/window/problem_banner.h"
#include "ui/window/recent_files.h"
#include "ui/window/settings_dialog.h"

namespace asnmf {

using test::WindowDriver;

class WindowTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));

  void startEndlessTraining(WindowDriver& ui) const {
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    ui.workspace.editStudy([](Study& study) {
      study.settings["bpr"]["iterations"] = modelNamed("bpr").settingNamed("iterations").maximum;
      study.repeats = kMostRepeats / 10;
    });
    QTRY_VERIFY(!ui.workspace.jobs().isIdle());
  }

  static void answer(QMessageBox::StandardButton button) {
    WindowDriver::dialog<QMessageBox>()->button(button)->click();
  }

 private Q_SLOTS:
  void theSampleTrainsAndEachSliderWorks() {
    WindowDriver ui;
    ui.click("Try the sample");
    QVERIFY(ui.settle());
    QCOMPARE(std::ssize(ui.rateFigure().series), ui.workspace.study().builtInModels().size() + 3);
    const Figure before = Figure(ui.rateFigure());  // A copy: the chart is about to change.

    QTest::keyClick(ui.named<QSlider>("Rank"), Qt::Key_Right);
    QCoreApplication::processEvents();
    QVERIFY2(ui.rateFigure().series.back().points[0].y > before.series.back().points[0].y,
             "the bound moves before retraining");
    QVERIFY(ui.rateFigure().series[0].points[0].stale);
    ui.type("Training rate", "43");
    QVERIFY(ui.settle());
    QCOMPARE(ui.rateFigure().x.categories, (QStringList{"43%", "60%", "80%"}));
    QVERIFY(ui.kFigure().title.contains("43%") && ui.kFigure().subtitle.contains("rank 5"));

    const double measured = ui.kFigure().series.back().points[0].y;
    QTest::keyClick(ui.named<QSlider>("R"), Qt::Key_End);
    QTest::keyClick(ui.named<QSlider>("Norm of U"), Qt::Key_PageUp);
    QVERIFY(!ui.workspace.isTraining());
    QTRY_VERIFY(ui.kFigure().stamp.contains("What-if"));
    QVERIFY(ui.kFigure().series.back().points[0].y > 300 * measured);
    ui.click("Reset");
    QTRY_COMPARE(ui.kFigure().series.back().points[0].y, measured);
    QVERIFY(ui.showsAFreshRun());
  }

  void aRevisitedRankComesFromTheCacheAndADragHoldsTheAxis() {
    WindowDriver ui;
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    ui.type("Rank", "7");
    QVERIFY(ui.settle());
    ui.type("Rank", "4");
    QCOMPARE(ui.workspace.results().countMissing(ui.workspace.study(), 0), 0);

    auto* slider = ui.named<QSlider>("R");
    slider->setSliderDown(true);
    QTRY_VERIFY(ui.rateFigure().rightY.includeHigh);
    const double top = *ui.rateFigure().rightY.includeHigh;
    slider->setSliderPosition(slider->maximum());
    QTRY_VERIFY(!ui.rateFigure().stamp.isEmpty());
    QCOMPARE(*ui.rateFigure().rightY.includeHigh, top);
    QVERIFY(ui.rateFigure().series.back().points[1].y <= top);
  }

  void pairedTestsFollowTheRankWhenNoModelHasOne() {
    WindowDriver ui;
    ui.workspace.editStudy([](Study& study) { study.models = QStringList{"popular"}; });
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    ui.type("Rank", "7");
    QVERIFY(ui.settle());
    QVERIFY(ui.workspace.results().tests.contains(ui.workspace.document().shownGroup()));
  }

  void stopKeepsWhatIsFinishedAndResumeDoesTheRest() {
    WindowDriver ui;
    startEndlessTraining(ui);
    ui.click("Stop");
    const int missing = ui.workspace.results().countMissing(ui.workspace.study(), 0);
    QVERIFY(ui.settle());
    QCOMPARE(ui.workspace.results().countMissing(ui.workspace.study(), 0), missing);
    QVERIFY(ui.rateFigure().stamp.startsWith("Partial"));
    ui.click("Resume");
    QVERIFY(ui.workspace.isTraining());
  }

  void aDroppedFileReplacesOneThatIsTraining() {
    WindowDriver ui;
    startEndlessTraining(ui);
    const QString other =
        test::writeRatings(folder_.filePath("<b>x.csv"), test::smallDatasetLines().first(1500));
    ui.drop(other);
    answer(QMessageBox::Discard);
    QPushButton* open =
        WindowDriver::dialog<QDialog>()->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok);
    QTRY_VERIFY(open->isEnabled());
    open->click();
    QTRY_COMPARE(ui.workspace.results().facts.name, "<b>x");
    ui.workspace.editStudy([](Study& study) { study.repeats = 1; });
    QVERIFY(ui.settle());
    QVERIFY(ui.showsAFreshRun());
    QCOMPARE(recentFiles().front(), other);
  }

  void aBadFileLeavesTheWindowAsItWas() {
    WindowDriver ui;
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    const QByteArray before = toCsv(ui.rateFigure());
    for (const QString& path :
         {test::writeFile(folder_.filePath("empty.csv"), ""), folder_.filePath("absent.csv"),
          test::writeFile(folder_.filePath("binary.csv"), QByteArray("\x7f"
                                                                     "ELF\0\1\2\0\0\3",
                                                                     10)
                                                              .repeated(99))}) {
      ui.workspace.openData({path});
      QVERIFY(WindowDriver::dialog<QMessageBox>()->text().contains(QFileInfo(path).fileName()));
      answer(QMessageBox::Ok);
      QCOMPARE(toCsv(ui.rateFigure()), before);
    }
  }

  void closingDuringTrainingAsksAndCanSave() {
    WindowDriver ui;
    startEndlessTraining(ui);
    ui.window.close();
    answer(QMessageBox::Cancel);
    QVERIFY(ui.window.isVisible() && ui.workspace.isTraining());
    ui.window.close();
    answer(QMessageBox::Save);
    WindowDriver::chooseFile(folder_.filePath("closing.asnmf"));
    QTRY_VERIFY(!ui.window.isVisible());
    QVERIFY(test::readFile(folder_.filePath("closing.asnmf")).contains("as-nmf"));
    QVERIFY(ui.settle());
  }

  void aStudyThatAnotherWindowSavedIsNotReplacedUnasked() {
    const QString path = folder_.filePath("shared.asnmf");
    WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.workspace.saveStudy(path);
    Workspace other;
    other.openStudy(path);
    other.editView([](View& view) { view.focus = "popular"; });
    other.saveStudy(path);
    const QByteArray theirs = test::readFile(path);
    ui.chooseMenuItem("Save study");
    answer(QMessageBox::Cancel);
    QCOMPARE(test::readFile(path), theirs);
    ui.chooseMenuItem("Save study");
    answer(QMessageBox::Discard);
    QTRY_VERIFY(test::readFile(path) != theirs);
    QVERIFY(!ui.workspace.isChangedOnDisk(path) && other.isChangedOnDisk(path));
  }

  void leavingDoesNotCutAnExportShort() {
    WindowDriver ui;
    ui.workspace.jobs().submit(JobQueue::writing("lists.csv"), [](const JobQueue::Context& job) {
      while (true) job.progress.check();
    });
    ui.window.close();
    answer(QMessageBox::Ok);
    ui.window.open(kSamplePath);
    answer(QMessageBox::Ok);
    QVERIFY(ui.window.isVisible() && ui.workspace.jobs().isWriting());
    ui.click("Stop");
    QVERIFY(ui.window.close());
  }

  void aStudyOpensWithoutItsDataAndNoticesAChange() {
    const QString data = test::writeRatings(folder_.filePath("moving/ratings.csv"));
    const QString study = folder_.filePath("moving/study.asnmf");
    WindowDriver ui;
    ui.workspace.openData({data});
    QVERIFY(ui.settle());
    ui.type("R", "30");
    QVERIFY(ui.settle());
    const QByteArray saved = toCsv(ui.rateFigure());
    ui.workspace.saveStudy(study);

    QFile::remove(data);
    ui.window.open(study);
    QVERIFY(ui.settle());
    QCOMPARE(toCsv(ui.rateFigure()), saved);
    ui.click("Locate…");
    WindowDriver::chooseFile(data_);
    QTRY_VERIFY(ui.workspace.dataset());
    QVERIFY(!ui.workspace.isTraining() && ui.workspace.results().isComplete(ui.workspace.study(), 0));

    test::writeRatings(data, test::smallDatasetLines().first(2500));
    ui.workspace.openStudy(study);
    QVERIFY(ui.settle());
    QVERIFY(ui.rateFigure().stamp.contains("Out of date"));
    ui.click("Retrain");
    QVERIFY(ui.settle());
    QVERIFY(ui.showsAFreshRun());
  }

  void anEditWhileAnotherFileLoadsIsAskedAbout() {
    WindowDriver ui;
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    ui.workspace.saveStudy(folder_.filePath("left.asnmf"));
    ui.window.open(kSamplePath);
    ui.workspace.editView([](View& view) { view.k = 20; });
    answer(QMessageBox::Cancel);
    QVERIFY(ui.settle());
    QCOMPARE(ui.workspace.source().path, data_);

    ui.workspace.saveStudy(ui.workspace.studyPath());
    ui.window.open(kSamplePath);
    const QString purpose = JobQueue::writing("lists.csv");
    ui.workspace.jobs().submit(purpose, [](const JobQueue::Context& job) {
      while (true) job.progress.check();
    });
    QTest::qWait(1500);
    QVERIFY(ui.workspace.jobs().isWriting());
    ui.workspace.jobs().stop(purpose);
    QTRY_COMPARE_WITH_TIMEOUT(ui.workspace.source().path, kSamplePath, 60'000);
  }

  void theNextStartRecoversWhatAKillLeft() {
    const QDir copies(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery",
                      "*.asnmf");
    const auto copyNames = [&] { return copies.entryList({"*.asnmf"}, QDir::Files); };
    QByteArray shown;
    {
      WindowDriver killed;
      killed.workspace.openData({data_});
      QVERIFY(killed.settle());
      shown = toCsv(killed.rateFigure());
      QTRY_VERIFY_WITH_TIMEOUT(
          copyNames().size() == 1 &&
              readStudy(copies.filePath(copyNames()[0])).results[0].isComplete(killed.workspace.study(), 0),
          20'000);
      WindowDriver second;
      second.window.start({});
      QVERIFY2(QApplication::activeModalWidget() == nullptr, "a living window's copy is not offered");
      QVERIFY(QFile::copy(copies.filePath(copyNames()[0]), copies.filePath("left.asnmf")));
    }
    QCOMPARE(copyNames(), QStringList{"left.asnmf"});
    WindowDriver ui;
    ui.window.start({});
    answer(QMessageBox::Open);
    QVERIFY(ui.settle());
    QCOMPARE(toCsv(ui.rateFigure()), shown);
    QVERIFY(ui.workspace.hasUnsavedResults() && ui.workspace.studyPath().isEmpty() &&
            !copies.exists("left.asnmf"));
  }

  void outsideScoresFollowTheirNamesAndTheirContent() {
    WindowDriver ui;
    ui.workspace.editStudy([](Study& study) { study.models = QStringList{"popular"}; });
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    const auto write = [&](const QString& name, const QString& model, int seed) {
      const QString fresh = folder_.filePath("fresh.csv");
      writeScoreFile(ui.workspace.study(), *ui.workspace.dataset(), Study().cellKey(model, 80, 4, seed),
                     ui.workspace.trainer(), fresh, {});
      return test::writeFile(folder_.filePath("scores/" + name), test::readFile(fresh));
    };
    auto* dialog = new OutsideDialog(ui.workspace, &ui.window, {.name = "My model"});
    dialog->open();
    const auto add = [&](const QString& path) {
      ui.named<QLineEdit>("Scores file")->setText(path);
      ui.click("Add");
    };
    for (const int seed : {0, 1}) {
      add(write(QString("a-rate80-seed%1.csv").arg(seed), "wmf", seed));
      QVERIFY(ui.settle());
      QCOMPARE(ui.workspace.study().outside.back().split.seed, seed);
    }
    add(write("b-rate80-seed1.csv", "popular", 1));
    answer(QMessageBox::No);
    QVERIFY(ui.settle());
    QCOMPARE(ui.workspace.study().outside.size(), 2U);
    QVERIFY(ui.workspace.study().outside.back().path.endsWith("a-rate80-seed1.csv"));
    dialog->reject();

    write("a-rate80-seed1.csv", "popular", 1);
    QTRY_VERIFY(ui.workspace.results().cells.at({"My model", 80, 0, 1}).stale);
    QVERIFY(ui.settle());
    ui.click("Score again");
    QVERIFY(ui.settle());
    QVERIFY(ui.showsAFreshRun());
  }

  void theBannerNamesControlsAndNoFlags() {
    WindowDriver ui;
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    ui.workspace.editStudy([](Study& study) { study.split = SplitKind::Given; });
    QVERIFY(ui.settle());
    QVERIFY(ui.window.findChild<ProblemBanner*>()->findChild<QLabel*>()->text().endsWith(
        "Name one with “Test file”."));
  }

  void settingsAreCheckedAndApplied() {
    WindowDriver ui;
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    ui.click("Settings");
    auto* dialog = WindowDriver::dialog<SettingsDialog>();
    ui.named<QLineEdit>("List lengths K")->setText("0");
    dialog->accept();
    QVERIFY(dialog->isVisible());
    ui.named<QLineEdit>("List lengths K")->setText("5, 3");
    dialog->accept();
    QVERIFY(ui.settle());
    QCOMPARE(ui.kFigure().x.categories, (QStringList{"3", "5"}));
  }

  void aChartAndTheReportExport() {
    WindowDriver ui;
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    ui.chooseMenuItem("Export report…");
    WindowDriver::chooseFile(folder_.filePath("report"));
    QTRY_VERIFY(QFileInfo::exists(folder_.filePath("report.pdf")));
    ui.chooseMenuItem("Export…");
    WindowDriver::dialog<QDialog>();
    ui.choose("Format", "SVG");
    ui.click("Save");
    WindowDriver::chooseFile(folder_.filePath("chart.svg"));
    QTRY_VERIFY(QFileInfo::exists(folder_.filePath("chart.svg")));
    QVERIFY(test::readFile(folder_.filePath("chart.svg")).contains("Accuracy by training rate"));
  }

  void everyControlIsNamedAndExplained() {
    WindowDriver ui;
    ui.workspace.openData({data_});
    QVERIFY(ui.settle());
    QStringList bare;
    for (const QWidget* widget : ui.window.findChildren<QWidget*>()) {
      const bool isControl = widget->inherits("QComboBox") || widget->inherits("QSlider") ||
                             widget->inherits("QAbstractSpinBox") || widget->inherits("QPushButton") ||
                             widget->inherits("QCheckBox");
      // The banner's button is named when it is shown.
      if (!isControl || widget->parentWidget()->accessibleName() == "Notice") continue;
      // An empty page says what its button does.
      if (dynamic_cast<EmptyPage*>(widget->parentWidget()) != nullptr) continue;
      if (widget->accessibleName().isEmpty() || widget->toolTip().isEmpty()) {
        bare.append(
            QString("%1 %2").arg(widget->metaObject()->className(), widget->property("text").toString()));
      }
    }
    QCOMPARE(bare.join(", "), "");
  }
};

ASNMF_REGISTER_TEST(WindowTest)

}  // namespace asnmf

#include "window_test.moc"
