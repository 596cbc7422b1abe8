#include "ui/import/import_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QTableWidget>

#include "tests/support/reading.h"
#include "tests/ui_window/window_driver.h"
#include "ui/tables/table_view.h"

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

  static QPushButton* answer(const QString& name) {
    const auto buttons = dialog()->findChild<QWidget*>("answers")->findChildren<QPushButton*>();
    const auto found = std::ranges::find(buttons, name, &QPushButton::accessibleName);
    return found != buttons.end() ? *found : nullptr;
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

  void aButtonAnswersAndRowsAreFilteredByAnyColumn() {
    WindowDriver ui;
    open(ui, test::writeFile(folder_.filePath("events.csv"),
                             "user,item,event,city\n1,a,purchase,Rome\n1,b,remove_from_cart,Rome\n2,a,view,"
                             "Oslo\n2,b,purchase,Oslo\n"));
    QTRY_VERIFY(answer("Keep rows where: event=purchase"));
    QVERIFY(!textOf("problem").contains("--") && !button(QDialogButtonBox::Ok)->isEnabled());
    answer("Keep rows where: event=purchase")->click();
    QTRY_VERIFY(textOf("status").startsWith("2 users, 2 items, 2 pairs"));

    auto* values = dialog()->findChild<QLineEdit*>("keep-values");
    QCOMPARE(values->text(), "purchase");
    QTest::keyClicks(values, ",view");
    QTRY_VERIFY(textOf("status").contains("(3 of 4)"));

    pick("keep-column", "city");
    auto* menu = dialog()->findChild<QWidget*>("keep")->findChild<QMenu*>();
    Q_EMIT menu->aboutToShow();
    QCOMPARE(menu->actions().at(1)->text(), "Oslo");
    menu->actions().at(1)->trigger();
    QTRY_VERIFY(textOf("status").startsWith("1 user, 2 items, 2 pairs"));
    QCOMPARE(dialog()->findChild<QLineEdit*>("command-line")->text(),
             "--keep city=Oslo --keep event=purchase,view");
    button(QDialogButtonBox::Ok)->click();
    QTRY_VERIFY(ui.workspace.dataset());
    QCOMPARE(test::pairsOf(*ui.workspace.dataset()), "2/a 2/b");
  }

  void aValueApartIsAskedAboutAndALossIsShown() {
    WindowDriver ui;
    open(ui,
         test::writeFile(folder_.filePath("anime.csv"), "user,item,rating\n1,a,-1\n1,b,6\n2,a,9\n,b,7\n"));
    QTRY_VERIFY(answer("Missing marker: -1"));
    answer("Missing marker: -1")->click();
    QTRY_VERIFY(textOf("status").startsWith("2 users, 2 items, 2 pairs"));
    QCOMPARE(dialog()->findChild<QLineEdit*>("missing")->text(), "-1");
    QCOMPARE(textOf("problem"), "1 of 4 rows has no user or item id and was dropped.");
  }

  void onlyAnswersThatWorkAreButtons() {
    WindowDriver ui;
    open(ui, test::writeFile(folder_.filePath("types.csv"),
                             "user,item,rating\nd,d,real\nrow,col,class\n1,a,2\n,b,3\n,c,3\n,d,1\n2,a,2\n,b,"
                             "3\n,c,4\n,d,4\n,e,4\n"));
    QTRY_VERIFY(answer("Fill down: user"));
    answer("Fill down: user")->click();
    QTRY_VERIFY(textOf("problem").contains("is not a number"));
    const auto buttons = dialog()->findChild<QWidget*>("answers")->findChildren<QPushButton*>();
    QCOMPARE(buttons.size(), 1);
    buttons[0]->click();
    QTRY_VERIFY(textOf("status").startsWith("2 users, 5 items, 9 pairs"));
    QCOMPARE(dialog()->findChild<QLineEdit*>("command-line")->text(), "--fill-down user --skip-bad-rows");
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

#include <QMenu>

#include "import_dialog_test.moc"
