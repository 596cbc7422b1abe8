#include <QMessageBox>
#include <QScrollArea>
#include <QScrollBar>
#include <QSlider>
#include <QTemporaryDir>

#include "core/running/split_files.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"
#include "ui/import/import_dialog.h"
#include "ui/window/outside_dialog.h"
#include "ui/window/variant_dialog.h"

namespace asnmf {

class SidePanelTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));
  const QString other_ =
      test::writeRatings(folder_.filePath("other.csv"), test::smallDatasetLines().first(2500));

  static void turnWheel(QWidget* widget) {
    const QPoint centre = widget->rect().center();
    QWheelEvent wheel(centre, widget->mapToGlobal(centre), {}, {0, -120}, {}, {}, Qt::NoScrollPhase, false);
    QSpontaneKeyEvent::setSpontaneous(&wheel);
    qApp->notify(widget, &wheel);
  }

 private Q_SLOTS:
  void oneRateFollowsTheSliderAndShowsItsParts() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.choose("Rates", "60, 70, 80, 90%");
    QCOMPARE(ui.workspace.study().allRates().size(), 4U);
    ui.choose("Rates", "Only 80%");
    QCOMPARE(ui.texts("split-parts"), QStringList{"72 / 8 / 20"});
    ui.type("Training rate", "90");
    ui.enter<QSpinBox>("Validation part", "10");
    QCOMPARE(ui.workspace.study().allRates(), std::vector{90});
    QCOMPARE(ui.texts("split-parts"), QStringList{"80 / 10 / 10"});
    ui.type("Training rate", "10");
    QCOMPARE(ui.workspace.study().validationPercent, 0);
    ui.choose("Split", "Leave last out");
    QVERIFY(ui.texts("split-parts").isEmpty());
  }

  void filtersReachAddedDatasetsAndSplitsGetAFolderEach() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    const std::int64_t all = ui.workspace.results().facts.interactions;
    ui.enter<QLineEdit>("Rating threshold", "3");
    ui.enter<QSpinBox>("Minimum per item", "2");
    QVERIFY(ui.settle());
    QVERIFY(Filters::of(ui.workspace.source()) == (Filters{3, 0, 2}));
    QVERIFY(ui.workspace.results().facts.interactions < all && ui.showsAFreshRun());

    ui.enter<QLineEdit>("Rating threshold", "99");
    test::WindowDriver::dialog<QMessageBox>()->accept();
    QTRY_COMPARE(ui.named<QLineEdit>("Rating threshold")->text(), "3");

    ui.chooseMenuItem("Add a dataset…");
    test::WindowDriver::chooseFile(other_);
    test::WindowDriver::dialog<ImportDialog>()->accept();
    QVERIFY(ui.settle());
    QVERIFY(Filters::of(ui.workspace.study().data.at(1)) == (Filters{3, 0, 2}));
    ui.enter<QSpinBox>("Minimum per user", "3");
    QVERIFY(ui.settle());
    QCOMPARE(ui.workspace.study().data[0].import.minUserInteractions, 0);
    ui.click("Apply to all datasets");
    QVERIFY(ui.settle());
    QCOMPARE(ui.workspace.study().data[0].import.minUserInteractions, 3);

    ui.chooseMenuItem("Export splits…");
    test::WindowDriver::chooseFile(folder_.path());
    QVERIFY(ui.settle());
    for (const QString name : {"ratings", "other"})
      QVERIFY(QFileInfo::exists(
          folder_.filePath("study-splits/" + name + "/train-rate80-seed1-min3-users3-items2.csv")));
  }

  void aVariantIsMadeRenamedAndRemoved() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.workspace.editStudy([](Study& study) { study.settings["wmf"]["iterations"] = 3.0; });
    ui.chooseFromButton("Add a model", "WMF…");
    auto* dialog = test::WindowDriver::dialog<VariantDialog>();
    ui.enter<QLineEdit>("Variant name", "Popular");
    QVERIFY(dialog->isVisible());
    ui.named<QSpinBox>("Variant rank")->setValue(2);
    ui.enter<QLineEdit>("Variant name", "<b>Small");
    QVERIFY(ui.settle());
    ui.click("Models and tuning");
    QCOMPARE(ui.texts("model-row"),
             (QStringList{"WMF: iterations = 3", "<b>Small: iterations = 3, rank = 2"}));
    ui.click("Full table");
    ui.choose("Focus", "<b>Small");
    ui.choose("Table", "Ablation");
    QCOMPARE(ui.compareTable().rows.size(), 2U);

    ui.workspace.editView([](View& view) {
      view.order = view.table.leftOut = QStringList{"<b>Small"};
      view.colours["<b>Small"] = "#123456";
    });
    ui.chooseFromButton("Edit <b>Small", "Name and settings…");
    ui.enter<QLineEdit>("Variant name", "Tiny");
    const View& view = ui.workspace.view();
    QCOMPARE(QStringList{view.focus} + view.order + view.table.leftOut + view.colours.keys(),
             QStringList(4, "Tiny"));
    QCOMPARE(ui.workspace.results().countMissing(ui.workspace.study(), 0), 0);

    ui.chooseMenuItem("Explore");
    QVERIFY(ui.settle() && ui.settle());
    QVERIFY2(ui.named<QComboBox>("Order by")->findText("Tiny") >= 0 && ui.texts("empty-page").isEmpty(),
             "Explore has trained its models");
    ui.chooseFromButton("Edit Tiny", "Remove");
    QVERIFY(ui.workspace.study().variants.empty() && view == View());
  }

  void aDroppedFolderOfScoresBecomesTheFocus() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    const auto write = [&](const QString& name, int seed) {
      QDir().mkpath(QFileInfo(folder_.filePath(name)).path());
      writeScoreFile(ui.workspace.study(), *ui.workspace.dataset(), {"wmf", 80, 3, seed},
                     ui.workspace.trainer(), folder_.filePath(name), {});
    };
    for (const int seed : {0, 1}) write(QString("Ours/scores-rate80-seed%1.csv").arg(seed), seed);
    ui.drop(folder_.filePath("Ours"));
    QVERIFY(ui.settle());
    QCOMPARE(ui.workspace.view().focus, "Ours");
    QCOMPARE(ui.compareTable().rows.back().front().text, "Gain (%)");

    write("Late/scores-rate80-seed7.csv", 0);
    ui.drop(folder_.filePath("Late"));
    test::WindowDriver::dialog<OutsideDialog>()->reject();
    ui.click("Models and tuning");
    QCOMPARE(ui.texts("model-row"), QStringList{"Ours"});

    ui.chooseFromButton("Edit Ours", "Rename…");
    auto* question = test::WindowDriver::dialog<QDialog>();
    question->findChild<QLineEdit*>()->setText("Mine");
    question->accept();
    QTRY_COMPARE(ui.workspace.view().focus, "Mine");
    QVERIFY(ui.settle());
    ui.chooseFromButton("Edit Mine", "Remove");
    QVERIFY(ui.workspace.study().outside.empty());
    ui.workspace.history().undo();
    QVERIFY(ui.workspace.document().focus() == "Mine" &&
            ui.workspace.results().isComplete(ui.workspace.study(), 0));
  }

  void theWheelScrollsThePanelUnlessTheControlHasTheFocus() {
    test::WindowDriver ui;
    QVERIFY(ui.openSmallStudy(data_));
    ui.window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&ui.window));
    auto* panel = ui.named<QScrollArea>("Side panel");
    panel->setMaximumHeight(120);
    panel->setFocus();
    QTRY_VERIFY(panel->verticalScrollBar()->maximum() > 0);
    for (QWidget* control :
         std::initializer_list<QWidget*>{ui.named<QComboBox>("Split"), ui.named<QSpinBox>("Validation part"),
                                         ui.named<QSlider>("Rank")}) {
      panel->verticalScrollBar()->setValue(0);
      turnWheel(control);
      QVERIFY(panel->verticalScrollBar()->value() > 0);
      QCOMPARE(ui.workspace.history().count(), 0);
    }
    QTest::keyClick(ui.named<QSlider>("Rank"), Qt::Key_Return);
    turnWheel(ui.named<QDoubleSpinBox>("Rank value"));
    QCOMPARE(ui.workspace.study().chartRank, 3);
  }

  void theImportDialogTakesAValidationFile() {
    test::WindowDriver ui;
    ImportDialog dialog(&ui.window, ui.workspace.jobs(), {data_}, {});
    dialog.findChild<QLineEdit*>("valid")->insert(other_);
    QCOMPARE(dialog.source().validationPath, other_);
    dialog.reject();
  }
};

ASNMF_REGISTER_TEST(SidePanelTest)

}  // namespace asnmf

#include "side_panel_test.moc"
