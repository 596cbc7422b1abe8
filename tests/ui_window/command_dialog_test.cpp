#include "ui/window/command_dialog.h"

#include <QMessageBox>

#include "core/study_file/study_file.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"
#include "tests/ui_window/window_driver.h"
#include "ui/widgets/controls.h"
#include "ui/window/problem_banner.h"

namespace asnmf {

class CommandDialogTest : public QObject {
  Q_OBJECT

  static QString writeScript(const test::Folder& folder, const QByteArray& ending = {}) {
    return test::writeFile(folder.filePath("mine.py"),
                           test::readFile(test::fixture("version-5.py")) + "open('ran', 'w')\n" + ending);
  }

  static QString notice(const test::WindowDriver& driver) {
    QCoreApplication::processEvents();
    const auto* banner = driver.window.findChild<ProblemBanner*>();
    const auto* output = banner->findChild<QPlainTextEdit*>();
    if (!banner->isVisible()) return {};
    return banner->findChild<QLabel*>()->text() + (output->isVisible() ? output->toPlainText() : QString());
  }

  static void addMine(const test::WindowDriver& driver, const QString& script) {
    driver.chooseFromButton("Add a model", "Your own program…");
    auto* dialog = driver.dialog<CommandDialog>();
    test::named<QPushButton>(*dialog, spokenName("Choose a &script…"))->click();
    driver.chooseFile(script);
    QTRY_COMPARE(driver.named<QLineEdit>("Command")->text(), "python3 mine.py");
    driver.named<QPlainTextEdit>("Own settings")->setPlainText("power = 2, unused = 1");
    dialog->accept();
    QVERIFY(dialog->isVisible());
    driver.named<QPlainTextEdit>("Own settings")->setPlainText("power = 2\nunused");
    dialog->accept();
  }

 private Q_SLOTS:
  void aScriptIsAddedOutdatedAndMended() {
    const test::Folder folder;
    const test::WindowDriver driver;
    QVERIFY(driver.openSmallStudy(test::writeRatings(folder.filePath("data.csv"))));
    addMine(driver, writeScript(folder));
    QVERIFY(driver.settle());
    const Study& study = driver.workspace.study();
    QCOMPARE(driver.workspace.results().current(study.shownCell("Mine"))->resolution.settings,
             (Settings{{"power", 2.0}}));
    QCOMPARE(driver.workspace.document().focus(), "Mine");
    QVERIFY(driver.showsAFreshRun());

    writeScript(folder, "raise ValueError('no good')\n");
    QTRY_VERIFY(notice(driver).contains("The program of Mine has changed"));
    driver.click("Run again");
    QVERIFY(driver.settle());
    QVERIFY(notice(driver).startsWith("Mine failed in 2 runs") &&
            notice(driver).endsWith("ValueError: no good"));
    writeScript(folder);
    QTRY_COMPARE(notice(driver), "");

    driver.chooseFromButton("Edit Mine", "Remove");
    QVERIFY(study.commands.empty() && study.settings.empty());
    driver.workspace.history().undo();
    QVERIFY(driver.workspace.results().isComplete(study, 0));
  }

  void aHangShowsItsOutputAfterStop() {
    const test::Folder folder;
    const test::WindowDriver driver;
    QVERIFY(driver.openSmallStudy(test::writeRatings(folder.filePath("data.csv"))));
    addMine(
        driver,
        writeScript(folder,
                    "print('epoch 1')\nimport time\ntime.sleep(0.3)\nopen('hung', 'w')\ntime.sleep(60)\n"));
    QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(folder.filePath("hung")), 30'000);
    QTest::qWait(1000);
    driver.workspace.stop();
    QVERIFY(driver.settle());
    QVERIFY2(notice(driver).endsWith("Its last output:\nepoch 1"), qPrintable(notice(driver)));
  }

  void aSavedCommandWaitsForConsent() {
    const test::Folder theirs;
    const test::Folder ours;
    writeScript(theirs);
    Document document = test::smallDocument();
    document.study.data = {{test::writeRatings(theirs.filePath("data.csv"))}};
    document.study.models = QStringList{"popular"};
    document.study.setCommand(Command::parse("Mine", "python3 mine.py", theirs.path()));
    document.study.commands.front().allow();
    Trainer trainer(0);
    document.results = {
        runStudy(document.study, 0, *loadDataset(document.study.data[0], {}), {}, trainer, {})};
    saveStudy(document, theirs.filePath("study.asnmf"));
    for (const char* name : {"study.asnmf", "data.csv", "mine.py"})
      QFile::copy(theirs.filePath(name), ours.filePath(name));

    const test::WindowDriver driver;
    Workspace& workspace = driver.workspace;
    workspace.recoverStudy(ours.filePath("study.asnmf"));
    QVERIFY(driver.settle());
    QVERIFY(workspace.results().isComplete(workspace.study(), 0));
    for (const char* tab : {"Explore", "Stability", "Compare"}) {
      driver.chooseMenuItem(tab);
      QVERIFY(driver.settle());
    }
    workspace.editStudy([](Study& study) { study.showRank(8); });
    QVERIFY(driver.settle());
    workspace.history().undo();
    workspace.editStudy([](Study& study) { study.models << "wmf"; });
    driver.chooseFromButton("Edit Mine", "Command and settings…");
    driver.dialog<CommandDialog>()->accept();
    QVERIFY(driver.settle());
    driver.click("Review…");
    auto* question = driver.dialog<QMessageBox>();
    QVERIFY(question->text().contains("python3 mine.py\nin " + ours.path()));
    question->defaultButton()->click();
    QVERIFY(driver.settle() && !QFile::exists(ours.filePath("ran")));

    driver.click("Review…");
    driver.dialog<QMessageBox>()->button(QMessageBox::Yes)->click();
    QVERIFY(driver.settle() && QFile::exists(ours.filePath("ran")));
    QCOMPARE(notice(driver), "");
    QVERIFY(workspace.results()
                .tests.at(workspace.document().shownGroup())
                .between("Mine", "wmf", {Protocol::Full, Metric::Ndcg, 10}));
  }
};

ASNMF_REGISTER_TEST(CommandDialogTest)

}  // namespace asnmf

#include "command_dialog_test.moc"
