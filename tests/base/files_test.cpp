#include "core/base/files.h"

#include <QDir>
#include <QTemporaryDir>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/base/error.h"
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
    // A limit on file size makes writes fail as a full disk does.
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{1000, before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const QString message = test::errorOf([&] { writeFileAtomically(path, QByteArray(size, 'x')); });
    setrlimit(RLIMIT_FSIZE, &before);
    QVERIFY2(message.startsWith("Cannot write " + path), qPrintable(message));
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
