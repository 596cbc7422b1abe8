#pragma once

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QSlider>
#include <QTabBar>
#include <QTest>

#include "core/figures/figure_data.h"
#include "core/report/compare/comparison.h"
#include "core/report/stability/bound_line.h"
#include "core/running/runner.h"
#include "core/stability/item_holdout.h"
#include "tests/support/widgets.h"
#include "ui/compare/compare_tab.h"
#include "ui/tables/table_view.h"
#include "ui/widgets/fold.h"
#include "ui/window/main_window.h"

namespace asnmf::test {

// The real window, worked as a user would: controls are found by the names that screen readers get.
class WindowDriver {
 public:
  static constexpr int kPatienceMs = 300'000;

  WindowDriver() {
    window.show();
    workspace.editStudy([](Study& study) {
      study.rates = {60, 80};
      study.repeats = 2;
      study.showRank(4);
    });
  }

  // It opens the folded group that hides the control.
  template <class Widget>
  Widget* named(const QString& name) const {
    for (Widget* control : window.findChildren<Widget*>()) {
      if (control->accessibleName() != name || dynamic_cast<Fold*>(control->parentWidget()) != nullptr)
        continue;
      for (QWidget* around = control->parentWidget(); around != nullptr; around = around->parentWidget()) {
        if (auto* fold = dynamic_cast<Fold*>(around)) fold->setOpen(true);
      }
    }
    return test::named<Widget>(window, name, Among::Visible);
  }

  // Waits for it to open.
  template <class Dialog>
  static Dialog* dialog() {
    if (!QTest::qWaitFor([] { return dynamic_cast<Dialog*>(QApplication::activeModalWidget()) != nullptr; },
                         20'000)) {
      throw std::runtime_error("The dialog did not open");
    }
    return dynamic_cast<Dialog*>(QApplication::activeModalWidget());
  }

  void click(const QString& name) const { QTest::mouseClick(named<QAbstractButton>(name), Qt::LeftButton); }

  void type(const QString& slider, const QString& text) const {
    QTest::keyClick(named<QSlider>(slider), Qt::Key_Return);
    enter<QDoubleSpinBox>(slider + " value", text);
  }

  template <class Field>
  void enter(const QString& name, const QString& text) const {
    auto* box = named<Field>(name);
    box->selectAll();
    QTest::keyClicks(box, text);
    QTest::keyClick(box, Qt::Key_Return);
  }

  void choose(const QString& name, const QString& entry) const {
    QCoreApplication::processEvents();
    auto* box = named<QComboBox>(name);
    if (box->findText(entry) < 0) throw std::runtime_error("No entry is called " + entry.toStdString());
    box->setCurrentText(entry);
    Q_EMIT box->activated(box->currentIndex());
    QCoreApplication::processEvents();
  }

  void chooseFromButton(const QString& button, const QString& item) const {
    QCoreApplication::processEvents();
    click(button);
    QWidget* menu = QApplication::activePopupWidget();
    for (QAction* action : menu != nullptr ? menu->findChildren<QAction*>() : QList<QAction*>()) {
      if (action->text().remove('&') != item) continue;
      menu->close();
      return action->trigger();
    }
    throw std::runtime_error("The button has no item called " + item.toStdString());
  }

  // Of the tab that is shown.
  void showPage(const QString& name) const {
    for (QTabBar* bar : window.findChildren<QTabBar*>()) {
      for (int page = 0; page < bar->count(); ++page) {
        if (!bar->isVisible() || bar->tabText(page).remove('&') != name) continue;
        bar->setCurrentIndex(page);
        return QCoreApplication::processEvents();
      }
    }
    throw std::runtime_error("No page is called " + name.toStdString());
  }

  void drop(const QString& path) {
    QMimeData mime;
    mime.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent entering({50, 50}, Qt::CopyAction, &mime, Qt::LeftButton, {});
    QDropEvent dropping({50, 50}, Qt::CopyAction, &mime, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &entering);
    QApplication::sendEvent(&window, &dropping);
  }

  // With two quick models, at one rate.
  [[nodiscard]] bool openSmallStudy(const QString& path) const {
    workspace.editStudy([](Study& study) {
      study.models = QStringList{"wmf", "popular"};
      study.rates = {80};
    });
    workspace.openData({path});
    return settle();
  }

  // Of the visible labels with this object name.
  QStringList texts(const QString& name) const {
    QCoreApplication::processEvents();
    QStringList found;
    for (const QLabel* label : window.findChildren<QLabel*>(name)) {
      if (label->isVisible()) found << label->text();
    }
    return found;
  }

  const Table& compareTable() const {
    const auto* view = window.findChild<CompareTab*>()->findChild<TableView*>();
    if (!view->isVisible()) click("Full table");
    QCoreApplication::processEvents();
    return view->table();
  }

  void chooseMenuItem(const QString& text) const {
    for (QAction* action : window.menuBar()->findChildren<QAction*>()) {
      if (action->text().remove('&') == text) return action->trigger();
    }
    throw std::runtime_error("No menu item is called " + text.toStdString());
  }

  static void chooseFile(const QString& path) {
    auto* chooser = dialog<QFileDialog>();
    chooser->findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog*>(chooser)->accept();
  }

  // Until all work is done and drawn.
  [[nodiscard]] bool settle() const {
    const auto isQuiet = [this] {
      return !workspace.isTraining() && workspace.jobs().isIdle() && workspace.jobs().isDrained();
    };
    QCoreApplication::processEvents();
    // A measurement starts from the event loop once training has ended.
    do {
      if (!QTest::qWaitFor(isQuiet, kPatienceMs)) return false;
      QCoreApplication::processEvents();
    } while (!isQuiet());
    return true;
  }

  const Figure& rateFigure() const { return window.findChild<CompareTab*>()->rateChart()->figure(); }
  const Figure& kFigure() const { return window.findChild<CompareTab*>()->kChart()->figure(); }

  // What the window must show once it has settled: a run of its study from nothing.
  bool showsAFreshRun() const {
    Document fresh = workspace.document();
    Trainer trainer(0);
    fresh.results[0] = runStudy(fresh.study, 0, *workspace.dataset(), {}, trainer, {});
    if (showsCertificates(fresh.view.line))
      measureLineHoldouts(fresh.study, *workspace.dataset(), fresh.results[0], {});
    return toCsv(rateFigure()) == toCsv(asnmf::rateFigure(fresh, 0)) &&
           toCsv(kFigure()) == toCsv(asnmf::kFigure(fresh, 0));
  }

  MainWindow window;
  Workspace& workspace = window.workspace();
};

}  // namespace asnmf::test
