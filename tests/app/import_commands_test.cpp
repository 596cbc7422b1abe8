#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

#include "tests/io/archives.h"
#include "tests/io/loopback_server.h"
#include "tests/support/command.h"
#include "tests/support/test_main.h"

namespace asnmf {

class ImportCommandsTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;

 private Q_SLOTS:
  void inspectCountsOrNamesTheOption() {
    const QString path =
        test::writeFile(folder_.filePath("shop.csv"), "customer,sku,qty\n1,a,2\n1,b,-1\n2,a,x\n,a,1\n");
    const test::Outcome refused = test::runProgram({"inspect", path});
    QCOMPARE(refused.exitCode, 1);
    QVERIFY(refused.errors.contains("line 4, column 3") && refused.errors.contains("--skip-bad-rows"));
    const QJsonObject facts =
        QJsonDocument::fromJson(
            test::runProgram({"inspect", path, "--json", "--skip-bad-rows"}).output.toUtf8())
            .object();
    for (const char* key : {"users", "interactions", "rows_skipped", "rows_without_id"})
      QCOMPARE(facts[key].toInt(), 1);
    for (const char* key : {"items", "pairs"}) QCOMPARE(facts[key].toInt(), 2);
  }

  void getNeedsTheTermsAcceptedAndChecksTheCounts() {
    test::LoopbackServer server;
    const QString out = folder_.filePath("benchmarks");
    const auto get = [&](const QStringList& more) {
      const auto process = test::startProgram(
          QStringList{"get", "ml-100k", "--mirror", server.address(), "--out", out} + more);
      const bool ended = QTest::qWaitFor([&] { return process->state() == QProcess::NotRunning; }, 60'000);
      return test::Outcome{ended ? process->exitCode() : -1, process->readAllStandardOutput(),
                           process->readAllStandardError()};
    };
    QVERIFY(get({}).errors.contains("--accept-terms"));
    QCOMPARE(server.requests, 0);
    QVERIFY(get({"--accept-terms"}).errors.contains("instead of 943 users"));
    QVERIFY(QDir(out).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot));

    // Made up, with the benchmark's counts: 943 and 1,682 share no factor, so no pair repeats.
    QByteArray lines;
    for (int line = 0; line < 100'000; ++line)
      lines += QByteArray::number(line % 943 + 1) + '\t' + QByteArray::number(line % 1682 + 1) +
               "\t5\t900000000\n";
    server.body = test::zipped({{"ml-100k/u.data", lines}, {"ml-100k/u.user", "1|24\n"}});
    const test::Outcome got = get({"--accept-terms"});
    QCOMPARE(got.exitCode, 0);
    QVERIFY(test::runProgram({"inspect", got.output.trimmed()}).output.contains("MovieLens-100k"));
  }
};

ASNMF_REGISTER_TEST(ImportCommandsTest)

}  // namespace asnmf

#include "import_commands_test.moc"
