#include "core/io/sources/download.h"

#include <QAbstractButton>
#include <QDir>
#include <QLineEdit>
#include <QProgressBar>
#include <QSignalSpy>
#include <QTemporaryDir>

#include "tests/support/loopback_server.h"
#include "tests/support/test_main.h"
#include "tests/support/widgets.h"
#include "ui/import/download_dialog.h"

namespace asnmf {

class DownloadTest : public QObject {
  Q_OBJECT

  static QStringList contentOf(const QTemporaryDir& folder) {
    return QDir(folder.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
  }

 private Q_SLOTS:
  void aVerifiedDownloadIsKeptAndUsedAgain() {
    const test::LoopbackServer server;
    const QTemporaryDir folder;
    for (int time = 0; time < 2; ++time)
      QCOMPARE(downloadBenchmark(server.benchmark(), folder.path(), {}), folder.filePath("tiny"));
    QCOMPARE(server.requests, 1);
    QCOMPARE(contentOf(folder), QStringList{"tiny"});
    QCOMPARE(test::readFile(folder.filePath("tiny/tiny.csv")), server.body);
  }

  void aFailedDownloadLeavesNothing() {
    test::LoopbackServer server;
    const QTemporaryDir folder;
    const auto failure = [&] {
      return test::errorOf([&] { downloadBenchmark(server.benchmark(), folder.path(), {}); });
    };
    server.bytesWithheld = 10;
    QVERIFY(failure().contains("Cannot download"));
    server.bytesWithheld = 0;
    server.body += "3,a,1\n";
    QVERIFY(failure().contains("3 users, 2 items and 4 pairs instead of 2 users, 2 items and 3 pairs"));
    server.status = "404 Not Found";
    QVERIFY(failure().contains("Not Found"));
    QVERIFY(failure().contains(server.address() + "/tiny.csv") && failure().contains("in a browser"));
    QCOMPARE(contentOf(folder), QStringList());
  }

  void someoneElsesFolderIsLeftAlone() {
    const test::LoopbackServer server;
    const QTemporaryDir folder;
    const QString mine = test::writeFile(folder.filePath("tiny/tiny.csv"), "9,z\n");
    QVERIFY(
        test::errorOf([&] { downloadBenchmark(server.benchmark(), folder.path(), {}); }).contains("Move it"));
    QCOMPARE(test::readFile(mine), "9,z\n");
  }

  void theDialogNeedsTheTermsAcceptedAndCanStop() {
    test::LoopbackServer server;
    const QTemporaryDir folder;
    JobQueue jobs;
    DownloadDialog dialog(nullptr, jobs, {server.benchmark()});
    const QSignalSpy downloaded(&dialog, &DownloadDialog::downloaded);
    dialog.show();
    dialog.findChild<QLineEdit*>()->setText(folder.path());
    QVERIFY(!test::named<QAbstractButton>(dialog, "Download")->isEnabled());
    test::named<QAbstractButton>(dialog, "Accept")->click();

    server.stalls = true;
    server.bytesWithheld = 10;
    test::named<QAbstractButton>(dialog, "Download")->click();
    QTRY_COMPARE(dialog.findChild<QProgressBar*>()->value(), 100 * 18 / 28);
    test::named<QAbstractButton>(dialog, "Stop")->click();
    QTRY_VERIFY(jobs.isDrained());
    QCOMPARE(contentOf(folder), QStringList());
    QCOMPARE(downloaded.count(), 0);

    server.bytesWithheld = 0;
    test::named<QAbstractButton>(dialog, "Download")->click();
    QTRY_COMPARE(downloaded.count(), 1);
    QCOMPARE(downloaded[0][0].toString(), folder.filePath("tiny"));
  }
};

ASNMF_REGISTER_TEST(DownloadTest)

}  // namespace asnmf

#include "download_test.moc"
