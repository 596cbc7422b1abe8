#include <QAbstractItemView>
#include <QComboBox>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>
#include <QTabBar>
#include <QTemporaryDir>

#include "core/base/files.h"
#include "core/base/random.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"
#include "ui/window/variant_dialog.h"

namespace asnmf {

// Works whatever controls are on screen, at random. ASNMF_STRESS_STEPS makes it as long as one likes.
class StressTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QStringList files_{
      test::writeRatings(folder_.filePath("ratings.csv")),
      test::writeRatings(folder_.filePath("other.csv"), test::smallDatasetLines().first(2000))};
  const int steps_ = std::max(300, qEnvironmentVariableIntValue("ASNMF_STRESS_STEPS"));
  Random random_{1};

  template <class Widget>
  void withAny(const QWidget& parent, const std::function<void(Widget*)>& use) {
    QList<Widget*> usable = parent.findChildren<Widget*>();
    usable.removeIf([](const Widget* widget) { return !widget->isVisible() || !widget->isEnabled(); });
    if (!usable.isEmpty()) use(usable[random_.below(static_cast<int>(usable.size()))]);
  }

  void drag(QSlider* slider) {
    // High ranks would only make the test slow.
    const int positions = slider->accessibleName() == "Rank" ? 14 : slider->maximum() + 1;
    slider->setSliderDown(true);
    for (int move = 0; move < 3; ++move) {
      slider->setSliderPosition(random_.below(positions));
      QCoreApplication::processEvents();
    }
    slider->setSliderDown(false);
  }

  void step(test::WindowDriver& ui) {
    const int action = random_.below(25);
    if (action < 4) {
      withAny<QSlider>(ui.window, [this](QSlider* slider) { drag(slider); });
    } else if (action < 8) {
      withAny<QTabBar>(ui.window,
                       [this](QTabBar* tabs) { tabs->setCurrentIndex(random_.below(tabs->count())); });
    } else if (action < 12) {
      withAny<QAbstractButton>(ui.window, [](QAbstractButton* button) { button->click(); });
    } else if (action < 15) {
      withAny<QComboBox>(ui.window, [this](QComboBox* box) {
        QTest::keyClick(box, random_.below(2) == 0 ? Qt::Key_Up : Qt::Key_Down);
      });
    } else if (action < 17) {
      withAny<QAbstractItemView>(ui.window, [this](QAbstractItemView* view) {
        QTest::keyClick(view, random_.below(2) == 0 ? Qt::Key_Down : Qt::Key_Space);
      });
    } else if (action == 17) {
      if (random_.below(3) == 0) ui.workspace.openData({files_[random_.below(2)]});
    } else if (action < 20) {
      action == 18 ? ui.workspace.stop() : ui.workspace.train();
    } else if (action < 23) {
      action < 22 ? ui.workspace.history().undo() : ui.workspace.history().redo();
    } else if (action == 23) {
      withAny<QSpinBox>(ui.window, [](QSpinBox* box) { box->stepUp(); });
    } else if (ui.workspace.study().data.size() > 1) {
      ui.workspace.removeDataset();
    } else {
      ui.workspace.openData({files_[1]}, Workspace::Opening::Added);
    }
    QTest::qWait(random_.below(30));
    if (QWidget* menu = QApplication::activePopupWidget()) {
      QAction* item =
          menu->actions().value(random_.below(std::max<int>(1, static_cast<int>(menu->actions().size()))));
      menu->close();
      if (item != nullptr) item->trigger();
    }
    if (auto* dialog = qobject_cast<VariantDialog*>(QApplication::activeModalWidget())) dialog->accept();
    while (QWidget* dialog = QApplication::activeModalWidget()) dialog->close();
  }

 private Q_SLOTS:
  // Each test takes the same steps, whichever ran before it.
  void init() { random_ = Random(1); }

  void randomUseLeavesNoStaleFigure() {
    test::WindowDriver ui;
    ui.workspace.openData({files_[0]});
    QVERIFY(ui.settle());
    for (int done = 0; done < steps_; ++done) step(ui);

    ui.workspace.stop();
    if (ui.workspace.study().data.size() > 1) ui.workspace.removeDataset();
    // Stop may have cut short the reading that an undo began.
    if (!ui.workspace.dataset()) ui.workspace.openData(ui.workspace.source(), Workspace::Opening::Reimported);
    QTRY_VERIFY(ui.workspace.dataset());
    ui.named<QTabWidget>("Views")->setCurrentIndex(0);
    ui.workspace.editView([](View& view) { view.line = LineKind::BoundFixed; });
    ui.workspace.editStudy([](Study& study) {
      study.models = Study().models;
      study.split = SplitKind::Random;
      study.tune = false;
    });
    ui.workspace.train();
    QVERIFY(ui.settle());
    QVERIFY(ui.showsAFreshRun());
  }

  void randomUseOfPartsEndsWithTheirResults() {
    const DataSource matrix{.path = folder_.filePath("matrix.csv"), .isMatrix = true};
    writeFileAtomically(matrix.path, "label,a,b,c\nx,5,0,1\nx,4,1,0\nx,6,1,1\ny,0,3,4\ny,1,5,3\ny,0,4,\n");
    test::WindowDriver ui;
    for (int done = 0; done <= steps_ / 4; ++done) {
      if (done > 0) step(ui);
      if (ui.workspace.study().findsParts() && done < steps_ / 4) continue;
      ui.workspace.openData(matrix);
      QTRY_VERIFY(ui.workspace.study().findsParts());
    }
    QVERIFY(ui.settle());
    QVERIFY(ui.workspace.results().isComplete(ui.workspace.study(), 0));
  }

  void closingAtAnyMomentLeavesNothingBehind() {
    for (int round = 0; round < steps_ / 50; ++round) {
      {
        test::WindowDriver ui;
        ui.workspace.openData({files_[0]});
        for (int left = random_.below(40); left > 0; --left) step(ui);
      }
      QTest::qWait(10);
      QCOMPARE(QApplication::allWidgets().size(), 0);
    }
  }
};

ASNMF_REGISTER_TEST(StressTest)

}  // namespace asnmf

#include "stress_test.moc"
