#include "ui/import/import_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QTableWidget>

#include "tests/io/reading.h"
#include "tests/ui_window/window_driver.h"
#include "ui/export/table_view.h"

namespace asnmf {

using test::WindowDriver;

class ImportDialogTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;

  static ImportDialog* dialog() { return WindowDriver::dialog<ImportDialog>(); }
  static QString textOf(const char* label) { return dialog()->findChild<QLabel*>(label)->text(); }
  static QPushButton* button(QDialogButtonBox::StandardButton which) {
    return dialog()->findChild<QDialogButtonBox*>()->button(which);
  }
  static void pick(const char* option, const QString& text) {
    dialog()->findChild<QComboBox*>(option)->setCurrentText(text);
  }

  // With the quickest model alone.
  static void open(WindowDriver& ui, const QString& path) {
    ui.workspace.editStudy([](Study& study) { study.models = {"popular"}; });
    ui.window.open(path);
  }

 private Q_SLOTS:
  void aQuestionIsAnsweredAndTheAnswerRemembered() {
    const QString path = test::writeFile(folder_.filePath("wide.csv"), ",A,B\n<b>x,1,\ny,,2\n");
    {
      WindowDriver ui;
      open(ui, path);
      QTRY_VERIFY(textOf("problem").contains("“Layout: Items × users”"));
      QVERIFY(!button(QDialogButtonBox::Ok)->isEnabled());
      QVERIFY(dialog()->findChild<QPlainTextEdit*>()->toPlainText().contains("<b>x,1,"));
      pick("layout", "Items × users");
      QTRY_VERIFY(textOf("status").startsWith("2 users, 2 items, 2 pairs"));
      QCOMPARE(dialog()->findChild<QTableWidget*>("pairs")->item(0, 1)->text(), "<b>x");
      QCOMPARE(dialog()->findChild<QLineEdit*>("command-line")->text(), "--layout items-by-users");
      button(QDialogButtonBox::Ok)->click();
      QTRY_VERIFY(ui.workspace.dataset());
      QCOMPARE(test::pairsOf(*ui.workspace.dataset()), "A/<b>x=1 B/y=2");
    }
    WindowDriver ui;
    open(ui, path);
    QCOMPARE(dialog()->source().import.layout, Layout::ItemsByUsers);
    button(QDialogButtonBox::Reset)->click();
    QTRY_VERIFY(textOf("problem").contains("wide table"));
    button(QDialogButtonBox::Cancel)->click();
    QVERIFY(ui.settle() && ui.workspace.isEmpty());
  }

  void everyOptionHasAControlAndBadTypingIsNamed() {
    WindowDriver ui;
    open(ui, test::writeFile(folder_.filePath("plain.csv"), "user;item;rating\n1;a;4\n1;b;2\n"));
    for (const ImportOption& option : importOptionList()) {
      const auto* control = dialog()->findChild<QWidget*>(option.name);
      QVERIFY(control && !control->toolTip().isEmpty() && !control->accessibleName().isEmpty());
    }
    QTRY_COMPARE(dialog()->findChild<QComboBox*>("value-column")->currentText(), "Auto: rating");
    auto* minimum = dialog()->findChild<QLineEdit*>("min-value");
    QTest::keyClicks(minimum, "3x");
    QVERIFY(textOf("problem").contains("takes a number") && !button(QDialogButtonBox::Ok)->isEnabled());
    QTest::keyClick(minimum, Qt::Key_Backspace);
    QTRY_VERIFY(textOf("status").contains("2 pairs, 1 interaction"));
  }

  void aFailedOpeningAsksOrExplains() {
    WindowDriver ui;
    open(ui, test::writeFile(folder_.filePath("empty.csv"), ""));
    QVERIFY(WindowDriver::dialog<QMessageBox>()->text().contains("is empty"));
    WindowDriver::dialog<QMessageBox>()->close();
    ui.workspace.openData(
        {test::writeFile(folder_.filePath("bad.csv"), "user,item,rating\n1,a,4\n1,b,five\n")});
    QVERIFY(textOf("problem").contains("line 3, column 3"));
  }

  void theDataTabOffersTheFilter() {
    QByteArray content = "user,item\n0,a\n0,b\n0,b\n";
    for (int user = 1; user < 9; ++user) content += QByteArray::number(user) + ",a\n";
    WindowDriver ui;
    open(ui, test::writeFile(folder_.filePath("thin.csv"), content));
    button(QDialogButtonBox::Ok)->click();
    QVERIFY(ui.settle());
    auto* tabs = ui.named<QTabWidget>("Views");
    tabs->setCurrentIndex(tabs->count() - 1);
    QVERIFY(ui.settle());
    const auto users = [&] {
      return ui.window.findChild<TableView*>("data-size")->table().rows.at(0).at(1).text;
    };
    QCOMPARE(users(), "9");
    QVERIFY(ui.window.findChild<QLabel*>("data-warning")->text().contains("1 of 9 users"));
    ui.click("Filter users");
    QVERIFY(ui.settle());
    QCOMPARE(users(), "1");
    QCOMPARE(ui.workspace.dataset()->summary.pairsFiltered, 8);
    ui.chooseMenuItem("Import options…");
    QCOMPARE(dialog()->source().import.minUserInteractions, 2);
  }
};

ASNMF_REGISTER_TEST(ImportDialogTest)

}  // namespace asnmf

#include "import_dialog_test.moc"
