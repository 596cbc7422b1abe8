#include "ui/import/import_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMenu>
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

  static QList<QAbstractButton*> answers() {
    const QWidget* bar = dialog()->findChild<QWidget*>("answers");
    return bar->isEnabled() ? bar->findChildren<QAbstractButton*>() : QList<QAbstractButton*>();
  }
  static QAbstractButton* answer(const QString& name) {
    const auto buttons = answers();
    const auto found = std::ranges::find(buttons, name, &QAbstractButton::accessibleName);
    return found != buttons.end() ? *found : nullptr;
  }

  // Once the file is read.
  static QString roles() {
    if (!QTest::qWaitFor([] { return textOf("status") != "Reading…"; })) return {};
    QStringList shown;
    for (const auto* chooser :
         dialog()->findChild<QTableWidget*>("table")->findChildren<QAbstractButton*>()) {
      if (chooser->isVisible() && chooser->accessibleName().startsWith("Role of")) shown << chooser->text();
    }
    return shown.join('|');
  }
  static void giveRole(const QString& column, const QString& role) {
    test::named<QAbstractButton>(*dialog(), "Role of " + column)->click();
    QWidget* menu = QApplication::activePopupWidget();
    menu->close();
    for (QAction* action : menu->actions()) {
      if (action->text().startsWith(role)) action->trigger();
    }
  }
  static QString commandLine() { return dialog()->findChild<QLineEdit*>("command-line")->text(); }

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
      QTRY_VERIFY(answer("Layout: Items × users"));
      QCOMPARE(textOf("status"), "What does one row hold?");
      QVERIFY(!button(QDialogButtonBox::Ok)->isEnabled());
      QVERIFY(dialog()->findChild<QPlainTextEdit*>()->toPlainText().contains("<b>x,1,"));
      pick("layout", "Items × users");
      QTRY_VERIFY(textOf("status").startsWith("2 users, 2 items and 2 interactions"));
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
    QVERIFY(!answer("Keep the ticked rows")->isEnabled());
    answer("Keep rows where: event=purchase")->click();
    answer("Keep the ticked rows")->click();
    QTRY_VERIFY(textOf("status").startsWith("2 users, 2 items and 2 interactions"));

    auto* values = dialog()->findChild<QLineEdit*>("keep-values");
    QCOMPARE(values->text(), "purchase");
    QTest::keyClicks(values, ",view");
    QTRY_VERIFY(textOf("details").contains("(3 of 4)"));

    pick("keep-column", "city");
    test::named<QAbstractButton>(*dialog(), "Choose values")->click();
    QWidget* menu = QApplication::activePopupWidget();
    menu->close();
    QCOMPARE(menu->actions().at(1)->text(), "Oslo");
    menu->actions().at(1)->trigger();
    QTRY_VERIFY(textOf("status").startsWith("1 user, 2 items and 2 interactions"));
    QCOMPARE(dialog()->findChild<QLineEdit*>("command-line")->text(),
             "--keep city=Oslo --keep event=purchase,view");
    button(QDialogButtonBox::Ok)->click();
    QTRY_VERIFY(ui.workspace.dataset());
    QCOMPARE(test::pairsOf(*ui.workspace.dataset()), "2/a 2/b");
  }

  void severalKindsOfEventsAreTicked() {
    WindowDriver ui;
    open(ui,
         test::writeFile(folder_.filePath("kinds.csv"),
                         "user,item,event\n1,a,purchase\n1,b,remove_from_cart\n2,a,view\n2,b,purchase\n"));
    QTRY_VERIFY(answer("Keep rows where: event=view"));
    for (const char* name :
         {"Keep rows where: event=view", "Keep rows where: event=purchase", "Keep the ticked rows"})
      answer(name)->click();
    QCOMPARE(roles(), "User|Item|Filter");
    QCOMPARE(textOf("status"), "2 users, 2 items and 3 interactions");
  }

  void rolesAreChosenAboveTheColumns() {
    WindowDriver ui;
    open(ui, test::writeFile(folder_.filePath("roles.txt"),
                             "1,a,4,1700000001\n1,b,2,1700000002\n2,c,5,1700000003\n"));
    QCOMPARE(roles(), "User|Item|Value|Time");
    QVERIFY(!dialog()->findChild<QWidget*>("separator")->isVisible());
    giveRole("Column 2", "User");
    QCOMPARE(roles(), "Item|User|Value|Time");
    QCOMPARE(textOf("status"), "3 users, 2 items and 3 interactions");
    giveRole("Column 4", "Item");
    QCOMPARE(roles(), "Not used|User|Value|Item");
    giveRole("Column 3", "Not used");
    QCOMPARE(roles(), "Not used|User|Not used|Item");
    QVERIFY(test::named<QAbstractButton>(*dialog(), "All options")
                ->accessibleDescription()
                .contains("Item column: 4"));
    button(QDialogButtonBox::Ok)->click();
    QTRY_VERIFY(ui.workspace.dataset());
    QCOMPARE(test::pairsOf(*ui.workspace.dataset()), "a/1700000001 b/1700000002 c/1700000003");
  }

  void columnsAreAskedForOneAtATime() {
    WindowDriver ui;
    open(ui, test::writeFile(folder_.filePath("odd.csv"),
                             "aa,bb,cc,dd,ee,ff,rating\nk,l,m,n,o,p,1\nk,q,r,s,t,u,2\nv,l,m,n,o,p,3\n"));
    QTRY_COMPARE(textOf("status"), "Which column holds the users?");
    QVERIFY(answers().isEmpty());
    giveRole("aa", "User");
    QTRY_COMPARE(textOf("status"), "Which column holds the items?");
    giveRole("ff", "Item");
    QTRY_COMPARE(textOf("status"), "2 users, 2 items and 3 interactions");
    QCOMPARE(commandLine(), "--user-column aa --item-column ff");
  }

  void aMatrixGetsThreeAnswersAndItsColumnsCanBeLeftOut() {
    QByteArray matrix = "p0";
    for (int column = 1; column < 64; ++column) matrix += ",p" + QByteArray::number(column);
    WindowDriver ui;
    open(ui, test::writeFile(folder_.filePath("matrix.csv"),
                             matrix + ("\n1" + QByteArray(",2").repeated(63)).repeated(3)));
    QTRY_VERIFY(answer("Layout: Users × items"));
    QCOMPARE(answers().size(), 3);
    QVERIFY(dialog()->width() <= 1240 && dialog()->height() <= 680);
    answer("Layout: Users × items")->click();
    QVERIFY(roles().startsWith("An item|An item|"));
    giveRole("p1", "Not used");
    QVERIFY(roles().startsWith("An item|Not used|An item|"));
    QVERIFY(textOf("status").startsWith("3 users, 63 items"));
    giveRole("p1", "An item");
    QTRY_VERIFY(textOf("status").startsWith("3 users, 64 items"));
  }

  void aValueApartIsAskedAboutAndALossIsShown() {
    WindowDriver ui;
    open(ui,
         test::writeFile(folder_.filePath("anime.csv"), "user,item,rating\n1,a,-1\n1,b,6\n2,a,9\n,b,7\n"));
    QTRY_VERIFY(answer("Missing marker: -1"));
    answer("Missing marker: -1")->click();
    QTRY_VERIFY(textOf("status").startsWith("2 users, 2 items and 2 interactions"));
    QCOMPARE(dialog()->findChild<QLineEdit*>("missing")->text(), "-1");
    QCOMPARE(textOf("warnings"), "1 of 4 rows has no user or item id and was dropped.");
  }

  void onlyAnswersThatWorkAreButtons() {
    WindowDriver ui;
    open(ui, test::writeFile(folder_.filePath("types.csv"),
                             "user,item,rating\nd,d,real\nrow,col,class\n1,a,2\n,b,3\n,c,3\n,d,1\n2,a,2\n,b,"
                             "3\n,c,4\n,d,4\n,e,4\n"));
    QTRY_VERIFY(answer("Fill down: user"));
    answer("Fill down: user")->click();
    QTRY_VERIFY(textOf("problem").contains("is not a number"));
    // The other one leads to the field in which the user chooses.
    QCOMPARE(answers().size(), 2);
    answer("Value column")->click();
    QCOMPARE(dialog()->focusWidget()->objectName(), "value-column");
    QVERIFY(dialog()->focusWidget()->isVisible());
    answer("Skip bad rows")->click();
    QTRY_VERIFY(textOf("status").startsWith("2 users, 5 items and 9 interactions"));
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
    QTRY_VERIFY(textOf("status").contains("1 interaction among 2 pairs"));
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
