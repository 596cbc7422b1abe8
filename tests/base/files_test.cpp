#include "core/base/files.h"

#include <QDir>
#include <QTemporaryDir>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/base/error.h"
#include "core/base/output_folder.h"
#include "core/base/text.h"
#include "tests/support/test_main.h"

namespace asnmf {

class FilesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aFullDiskLeavesTheOldFileWhole_data() {
    QTest::addColumn<int>("size");
    QTest::newRow("within the write buffer") << 2'000;
    QTest::newRow("beyond it") << 2'000'000;
  }

  void aFullDiskLeavesTheOldFileWhole() {
    QFETCH(int, size);
    const QTemporaryDir folder;
    const QString path = test::writeFile(folder.filePath("study"), "old");
    const QString message = test::errorOf(
        [&] { test::withFileSizeLimit(1000, [&] { writeFileAtomically(path, QByteArray(size, 'x')); }); });
    QCOMPARE(message, QString("Cannot write %1: %2.").arg(path, qt_error_string(EFBIG)));
    QCOMPARE(test::readFile(path), "old");
    QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList{"study"});
  }

  void aFailureMidwayLeavesTheOldFileWhole() {
    const QTemporaryDir folder;
    const QString path = test::writeFile(folder.filePath("study"), "old");
    const auto failMidway = [](QIODevice& file) {
      file.write("half");
      throw Stopped();
    };
    QVERIFY_THROWS_EXCEPTION(Stopped, writeFileAtomically(path, failMidway));
    QCOMPARE(test::readFile(path), "old");
    QCOMPARE(unusedPath(folder.path(), "study"), path + "-2");
  }

  void aKillMidwayLeavesTheOldFileWhole() {
    const QTemporaryDir folder;
    const QString path = test::writeFile(folder.filePath("study"), "old");
    const pid_t child = fork();
    if (child == 0) {
      writeFileAtomically(path, [](QIODevice& file) {
        file.write(QByteArray(1'000'000, 'x'));
        std::raise(SIGKILL);
      });
    }
    int status = 0;
    QCOMPARE(waitpid(child, &status, 0), child);
    QCOMPARE(WTERMSIG(status), SIGKILL);
    QCOMPARE(test::readFile(path), "old");
  }

  void anInputIsNotReplacedUnderAnyName() {
    const QTemporaryDir folder;
    const QString path = test::writeFile(folder.filePath("data.csv"), "old");
    QVERIFY(QFile::link(path, folder.filePath("link")) &&
            QFile::link(folder.path(), folder.filePath("here")));
    QCOMPARE(link(qPrintable(path), qPrintable(folder.filePath("hard"))), 0);
    protectInput(path);
    for (const char* name : {"data.csv", "link", "here/data.csv", "hard"})
      QVERIFY(test::errorOf([&] {
                writeFileAtomically(folder.filePath(name), "new", FileKind::Study);
              }).contains("is an input"));
    QCOMPARE(test::readFile(path), "old");

    const QString study = test::writeFile(folder.filePath("study.asnmf"), "old");
    protectInput(study, FileKind::Study);
    QVERIFY(test::errorOf([&] { writeFileAtomically(study, "list"); }).contains("is a study"));
    writeFileAtomically(study, "new", FileKind::Study);
    QCOMPARE(test::readFile(study), "new");
  }

  void aPipeIsWrittenTo() {
    const QTemporaryDir folder;
    const QString path = folder.filePath("pipe");
    QCOMPARE(mkfifo(qPrintable(path), 0600), 0);
    QFile reader;
    QVERIFY(reader.open(open(qPrintable(path), O_RDONLY | O_NONBLOCK), QIODevice::ReadOnly,
                        QFile::AutoCloseHandle));
    writeFileAtomically(path, "lists");
    QCOMPARE(reader.readAll(), "lists");
    QVERIFY(!QFileInfo(path).isFile());
  }

  void onlyAStudyReplacesAStudy() {
    const test::Folder folder;
    QVERIFY(
        QFile::link(test::writeFile(folder.filePath("unread.asnmf"), "old"), folder.filePath("link.csv")));
    for (const char* name : {"unread.asnmf", "link.csv"})
      QVERIFY(
          test::errorOf([&] { writeFileAtomically(folder.filePath(name), "list"); }).contains("is a study"));
    QCOMPARE(folder.read("unread.asnmf"), "old");
  }

  void aFolderReplacesItsOwnFilesAndNoOthers() {
    using Earlier = OutputFolder::Earlier;
    const test::Folder folder;
    const auto publish = [&](const QStringList& names, const QByteArray& content,
                             Earlier earlier = Earlier::Replaced) {
      const auto write = [&](const QString& staging) {
        for (const QString& name : names) writeFileAtomically(QDir(staging).filePath(name), content);
      };
      return OutputFolder(folder.path()).publish(write, earlier).join(' ');
    };
    test::writeFile(folder.filePath("mine"), "mine");
    publish({"both", "gone", "edited"}, "first");
    test::writeFile(folder.filePath("edited"), "edited");
    QVERIFY(test::errorOf([&] { publish({"both", "mine"}, "second"); }).contains("mine was not written by"));
    QCOMPARE(folder.read("both"), "first");
    QVERIFY(publish({"both", "gone", "edited"}, "first").endsWith("as you edited: edited."));
    QVERIFY(publish({"both"}, "second").endsWith("as you edited: edited."));
    QCOMPARE(QDir(folder.path()).entryList(QDir::Files), (QStringList{"both", "edited", "mine"}));

    // An edit of what is now out of date must not pass for the new file.
    QVERIFY(publish({"both", "edited", "a.asnmf"}, "third").contains("earlier-1"));
    QCOMPARE(folder.read("earlier-1/edited") + folder.read("edited"), "editedthird");
    QVERIFY(publish({"both", "a.asnmf"}, "fourth", Earlier::StudyKept).contains("earlier-2-a.asnmf"));
    publish({"a.asnmf"}, "fifth", Earlier::Kept);
    QCOMPARE(folder.read("earlier-2-a.asnmf") + folder.read("earlier-3/both"), "thirdfourth");

    test::writeFile(folder.filePath("a.asnmf"), "damaged");
    publish({"a.asnmf"}, "fifth");
    QCOMPARE(folder.read("a.asnmf") + folder.read("earlier-4-a.asnmf"), "fifthdamaged");

    const OutputFolder held(folder.path());
    QVERIFY(test::errorOf([&] { publish({"both"}, "last"); }).contains("in use"));
  }

  void filesInSubfoldersAreAsSafeAsTheOthers() {
    using Earlier = OutputFolder::Earlier;
    const test::Folder folder;
    const auto publish = [&](const QStringList& names, const QByteArray& content, Earlier earlier) {
      const auto write = [&](const QString& staging) {
        for (const QString& name : names) test::writeFile(QDir(staging).filePath(name), content);
      };
      return OutputFolder(folder.path()).publish(write, earlier).join(' ');
    };
    const auto refusal = [&](const QString& name) {
      return test::errorOf([&] { publish({"top", name}, "refused", Earlier::Replaced); });
    };
    test::writeFile(folder.filePath("figures/mine"), "mine");
    test::writeFile(folder.filePath("data"), "mine");
    publish({"top", "a", "b"}, "flat", Earlier::Replaced);
    publish({"top", "figures/a", "figures/c", "tables/b"}, "sorted", Earlier::Kept);
    QCOMPARE(folder.read("earlier-1/a") + folder.read("figures/a"), "flatsorted");
    QVERIFY(refusal("figures/mine").contains("figures/mine was not written by"));
    QVERIFY(refusal("data/d").contains("data was not written by"));

    test::writeFile(folder.filePath("figures/a"), "edited");
    publish({"top", "figures/a", "figures/c", "tables/b"}, "again", Earlier::Replaced);
    QCOMPARE(folder.read("earlier-2/figures/a") + folder.read("figures/a"), "editedagain");
    test::writeFile(folder.filePath("figures/c"), "edited");
    QVERIFY(publish({"top"}, "flat", Earlier::Replaced).endsWith("as you edited: figures/c."));
    QCOMPARE(QDir(folder.filePath("figures")).entryList(QDir::Files), (QStringList{"c", "mine"}));
    QVERIFY(!QFileInfo::exists(folder.filePath("tables")));
  }

  void numbersReadWell() {
    QCOMPARE(formatNumber(0.05123), "0.0512");
    QCOMPARE(formatNumber(21.63), "21.6");
    QCOMPARE(formatNumber(999.9), "1,000");
    QCOMPARE(formatNumber(27154.04), "27,154");
    QCOMPARE(formatNumber(2753112), "2.75×10⁶");
    QCOMPARE(formatNumber(-1.5e-12), "-1.50×10⁻¹²");
  }
};

ASNMF_REGISTER_TEST(FilesTest)

}  // namespace asnmf

#include "files_test.moc"
