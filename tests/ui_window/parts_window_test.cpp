#include <QCheckBox>
#include <QDir>
#include <QListWidget>
#include <QMessageBox>
#include <QTemporaryDir>

#include <cmath>

#include "core/base/files.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/report/parts/parts_figures.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"
#include "ui/export/export_dialog.h"
#include "ui/export/figure_view.h"
#include "ui/import/import_dialog.h"
#include "ui/import/remembered_imports.h"

namespace asnmf {

class PartsWindowTest : public QObject {
  Q_OBJECT

  using Driver = test::WindowDriver;

  const QTemporaryDir folder_;
  const QString stripes_ = folder_.filePath("stripes");

  // Three rows of four pixels, of which the one that gives the label is the brightest.
  static QString writeStripes(const QString& path, int label, int number) {
    Random random(keyOf(label, number));
    QByteArray pixels;
    for (int row = 0; row < 3; ++row)
      pixels += QByteArray(4, static_cast<char>(row == label ? 200 + random.below(50) : random.below(40)));
    createFolder(QFileInfo(path).path());
    writeFileAtomically(path, "P5\n4 3\n255\n" + pixels);
    return path;
  }

  static QStringList tabs(const Driver& ui) {
    const auto* views = ui.named<QTabWidget>("Views");
    QStringList names;
    for (int tab = 0; tab < views->count(); ++tab) names << views->tabText(tab);
    return names;
  }

  static Figure shown(const Driver& ui, const QString& name) {
    QCoreApplication::processEvents();
    for (const FigureView* view : ui.window.findChildren<FigureView*>()) {
      if (view->isVisible() && view->figure().name == name) return view->figure();
    }
    return {};
  }

  static QStringList sliders(const Driver& ui) {
    QStringList names;
    for (const QSlider* slider : ui.window.findChildren<QSlider*>()) {
      if (slider->isVisible()) names << slider->accessibleName();
    }
    names.sort();
    return names;
  }

  // At rank 3, with one split and no survey.
  [[nodiscard]] bool openStripes(Driver& ui) const {
    ui.drop(stripes_);
    if (!QTest::qWaitFor([&] { return ui.workspace.study().findsParts(); }, Driver::kPatienceMs))
      return false;
    ui.workspace.editStudy([](Study& study) {
      study.rates = {80};
      study.repeats = 1;
      study.parts = {.ranks = RankRange{2, 4}};
      study.showRank(3);
    });
    return ui.settle();
  }

 private Q_SLOTS:
  void initTestCase() {
    const QStringList labels{"top", "middle", "bottom"};
    for (int image = 0; image < 18; ++image)
      writeStripes(QString("%1/%2/%3.pgm").arg(stripes_, labels[image % 3]).arg(image), image % 3, image);
  }

  void droppedImagesOpenAsPartsAndNothingSpeaksOfRecommenders() {
    Driver ui;
    QVERIFY(openStripes(ui));
    QCOMPARE(tabs(ui), QStringList({"Parts", "Samples", "Rank", "Accuracy", "New samples"}));
    QCOMPARE(sliders(ui), QStringList{"Rank"});
    QStringList words;
    for (const QString& tab : tabs(ui)) {
      ui.showPage(tab);
      QCoreApplication::processEvents();
      for (const QWidget* widget : ui.window.findChildren<QWidget*>()) {
        if (widget->isVisible())
          words << widget->property("text").toString() << widget->accessibleDescription();
      }
    }
    for (const QAction* menu : ui.window.menuBar()->actions()) {
      for (const QAction* action : menu->menu()->actions()) {
        if (action->isVisible()) words << action->text().remove('&');
      }
    }
    const QRegularExpression foreign(R"(\b(users?|items?|ratings|models?|benchmark|splits|Compare)\b)");
    QCOMPARE(words.filter(foreign), QStringList());

    ui.workspace.openData({test::writeRatings(folder_.filePath("ratings.csv"))});
    QTRY_COMPARE(tabs(ui).first(), "Compare");
    QCOMPARE(ui.workspace.study().models, Study().models);
    ui.workspace.stop();
  }

  void theSliderRedrawsThePartsBeforeAnythingElseAndUndoReturns() {
    Driver ui;
    QVERIFY(openStripes(ui));
    QCOMPARE(shown(ui, "parts").tiles.value().tiles.size(), 3U);
    std::optional<bool> cameFirst;
    const auto watch = connect(&ui.workspace, &Workspace::changed, this, [&] {
      const PartsResults parts(ui.workspace.study(), ui.workspace.results());
      if (parts.fit && !cameFirst) cameFirst = parts.labelScores.empty();
    });
    ui.type("Rank", "2");
    QVERIFY(ui.settle());
    disconnect(watch);
    QCOMPARE(cameFirst, true);
    QCOMPARE(shown(ui, "parts").tiles.value().tiles.size(), 2U);
    ui.workspace.history().undo();
    QCOMPARE(shown(ui, "parts").tiles.value().tiles.size(), 3U);
  }

  void theRankIsSurveyedOnRequestAndChosen() {
    Driver ui;
    QVERIFY(openStripes(ui));
    ui.showPage("Rank");
    ui.click("Survey the ranks");
    QVERIFY(ui.settle());
    QCOMPARE(shown(ui, "rank"), surveyFigure(ui.workspace.document()));
    ui.showPage("Parts");
    QVERIFY(shown(ui, "parts").tiles.value().tiles.front().note.toDouble() > kStableMean);
    ui.named<QCheckBox>("Choose the rank")->click();
    QVERIFY(ui.settle() && ui.workspace.study().choosesRank());
    const std::size_t chosen = shown(ui, "parts").tiles.value().tiles.size();
    QVERIFY(ui.texts("finding-detail").first().contains(QString("Rank %1 ").arg(chosen)));
    ui.named<QCheckBox>("Choose the rank")->click();
    QCOMPARE(ui.workspace.study().chartRank, static_cast<int>(chosen));
  }

  void theBoundAndItsSlidersAreOnlyForTheSquaredLoss() {
    Driver ui;
    QVERIFY(openStripes(ui));
    ui.showPage("Accuracy");
    QCOMPARE(ui.texts("finding"),
             QStringList{"With 80% for training, AS-NMF labels 100.0% of 3 test samples rightly"});
    const double limit = shown(ui, "accuracy-by-rate").series[3].points.front().y;
    QVERIFY(ui.texts("finding-detail").first().contains("limit is " + formatCount(std::llround(limit))));
    QCOMPARE(sliders(ui), QStringList({"Norm of U", "R", "Rank", "Training rate"}));
    const double bound = shown(ui, "accuracy-by-rate").series.back().points.front().y;
    ui.type("R", "3");
    QVERIFY(shown(ui, "accuracy-by-rate").series.back().points.front().y < bound / 10);
    QVERIFY(shown(ui, "accuracy-by-rate").stamp.startsWith("What-if"));
    ui.choose("Loss", labelOf(Loss::KullbackLeibler));
    QVERIFY(ui.settle());
    QCOMPARE(sliders(ui), QStringList({"Rank", "Training rate"}));
    const Figure figure = shown(ui, "accuracy-by-rate");
    QVERIFY(figure.series.size() == 3 && std::ranges::all_of(figure.series, isBars) &&
            figure.stamp.isEmpty());
  }

  void aDroppedImageGetsItsLabelAlsoInAStudyWithoutItsData() {
    const QString image = writeStripes(folder_.filePath("new.pgm"), 1, 99);
    Driver ui;
    QVERIFY(openStripes(ui));
    ui.drop(image);
    QVERIFY(ui.settle());
    QCOMPARE(ui.texts("finding"), QStringList{"new.pgm gets the label middle"});
    QCOMPARE(shown(ui, "new-sample").tiles.value().tiles.front().name, "Nearest");

    const QString study = folder_.filePath("stripes.asnmf");
    ui.workspace.saveStudy(study);
    QVERIFY(QDir().rename(stripes_, stripes_ + "-gone"));
    ui.window.open(study);
    const bool settled = ui.settle();
    QVERIFY(QDir().rename(stripes_ + "-gone", stripes_) && settled && !ui.workspace.dataset());
    ui.showPage("Samples");
    QCOMPARE(shown(ui, "sample").tiles.value().tiles.front().name, "Rebuilt");
    ui.drop(image);
    QVERIFY(ui.settle());
    QCOMPARE(ui.texts("finding"), QStringList{"new.pgm gets the label middle"});
  }

  void aTableIsReadAsAMatrixFromTheImportDialog() {
    const QString table = folder_.filePath("table.csv");
    writeFileAtomically(table, "name,a,b,c\nx,1,0,2\ny,0,3,1\nz,2,1,0\nw,1,1,4\n");
    Driver ui;
    ui.drop(table);
    Driver::dialog<ImportDialog>();
    ui.click("Read as a matrix, for Parts");
    QTRY_VERIFY(Driver::dialog<ImportDialog>()->source().isMatrix);
    ui.choose("Samples", "Columns");
    QTRY_VERIFY(ui.texts("status").value(0).endsWith(" is a sample: 3 samples of 4 features"));
    Driver::dialog<ImportDialog>()->accept();
    QVERIFY(ui.settle());
    QCOMPARE(tabs(ui), QStringList({"Parts", "Samples", "Rank", "New samples"}));
    QCOMPARE(shown(ui, "parts").tiles.value().features, QStringList({"x", "y", "z", "w"}));

    ui.click("Export");
    const auto* list = test::named<QListWidget>(*Driver::dialog<ExportDialog>(), "What to export");
    QCOMPARE(list->item(1)->text(), shown(ui, "parts").title);
    QCOMPARE(list->item(list->count() - 1)->text(), "Everything");
  }

  void ratingsReadAgainAsAMatrixAreNotDroppedUnasked() {
    const QString table = folder_.filePath("both.csv");
    writeFileAtomically(table, "user,1,2,3\nx,1,5,2\ny,4,3,1\nz,2,1,5\nw,1,1,4\n");
    Driver ui;
    ui.workspace.openData({table});
    QVERIFY(ui.settle() && ui.workspace.hasUnsavedResults());
    ui.chooseMenuItem("Data");
    QVERIFY(ui.settle());
    ui.click("Import options");
    Driver::dialog<ImportDialog>();
    ui.click("Read as a matrix, for Parts");
    QTRY_VERIFY(Driver::dialog<ImportDialog>()->source().isMatrix);
    Driver::dialog<ImportDialog>()->accept();
    QVERIFY(Driver::dialog<QMessageBox>()->text().contains("not saved"));
    QVERIFY(!ui.workspace.study().findsParts());
  }

  void aTableDroppedOnPartsIsAMatrixAndKeepsItsOptionsAsRatings() {
    DataSource ratings{test::writeRatings(folder_.filePath("known.csv"))};
    ratings.import.minUserInteractions = 2;
    rememberImport(ratings);
    Driver ui;
    QVERIFY(openStripes(ui));
    ui.workspace.saveStudy(folder_.filePath("saved.asnmf"));
    ui.drop(ratings.path);
    QVERIFY(Driver::dialog<ImportDialog>()->source().isMatrix);
    ui.click("Read as ratings");
    QTRY_VERIFY(!Driver::dialog<ImportDialog>()->source().isMatrix);
    QCOMPARE(Driver::dialog<ImportDialog>()->source(), ratings);
  }

  void theWelcomeScreenOffersTheSampleOfImages() {
    Driver ui;
    ui.click("Try Parts");
    QTRY_VERIFY_WITH_TIMEOUT(shown(ui, "parts").tiles.has_value(), Driver::kPatienceMs);
    ui.workspace.stop();
    const Figure figure = shown(ui, "parts");
    QCOMPARE(figure.tiles.value().tiles.size(), 12U);
    QVERIFY(figure.subtitle.startsWith("Synthetic sample"));
  }
};

ASNMF_REGISTER_TEST(PartsWindowTest)

}  // namespace asnmf

#include "parts_window_test.moc"
