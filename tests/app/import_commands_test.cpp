#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

#include "tests/support/archives.h"
#include "tests/support/command.h"
#include "tests/support/loopback_server.h"
#include "tests/support/test_main.h"

namespace asnmf {

class ImportCommandsTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;

  static QJsonObject inspect(const QStringList& arguments) {
    return QJsonDocument::fromJson(
               test::runProgram(QStringList{"inspect", "--json"} + arguments).output.toUtf8())
        .object();
  }

 private Q_SLOTS:
  void inspectCountsOrNamesTheOption() {
    const QString path =
        test::writeFile(folder_.filePath("shop.csv"), "customer,sku,qty\n1,a,2\n1,b,-1\n2,a,x\n,a,1\n");
    const test::Outcome refused = test::runProgram({"inspect", path});
    QCOMPARE(refused.exitCode, 1);
    QVERIFY(refused.errors.contains("line 4, column 3") && refused.errors.contains("--skip-bad-rows"));
    const QJsonObject facts = inspect({path, "--skip-bad-rows"});
    for (const char* key : {"users", "interactions", "rows_skipped", "rows_without_id"})
      QCOMPARE(facts[key].toInt(), 1);
    for (const char* key : {"items", "pairs"}) QCOMPARE(facts[key].toInt(), 2);
  }

  void keepIsGivenForEachColumn() {
    const QString path = test::writeFile(folder_.filePath("events.csv"),
                                         "user,item,event,city\n1,a,purchase,Rome\n1,b,remove_from_cart,"
                                         "Rome\n2,a,view,Oslo\n2,b,purchase,Oslo\n");
    const test::Outcome asked = test::runProgram({"inspect", path});
    QCOMPARE(asked.exitCode, 1);
    QVERIFY(asked.errors.contains("--keep event=purchase"));
    const QJsonObject facts = inspect({"--keep", "event=purchase,view", "--keep", "city=Oslo", path});
    QCOMPARE(facts["pairs"].toInt(), 2);
    QCOMPARE(facts["rows_filtered"].toInt(), 2);
    QVERIFY(facts["preprocessing"][0].toString().contains("\"city\" is \"Oslo\""));
  }

  void theLastLineOfAUserIsHeldOut() {
    const QString path = test::writeFile(folder_.filePath("sequence.txt"), "1 9\n1 7\n2 7\n2 8\n2 9\n");
    const QDir out(folder_.filePath("splits"));
    QCOMPARE(
        test::runProgram({"splits", path, "--split", "leave-last", "--time-from-order", "--out", out.path()})
            .exitCode,
        0);
    QStringList pairs;
    for (const auto& row : test::readCsvRows(out.filePath(out.entryList({"test*"}).value(0))))
      pairs << row["user"] + '/' + row["item"];
    QCOMPARE(pairs, (QStringList{"1/7", "2/9"}));
  }

  void theLocaleChangesNothing() {
    QCOMPARE(QProcess::execute("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", folder_.filePath("de_DE")}),
             0);
    // Bit 11 of a zip header's flags says that the name is UTF-8.
    QByteArray zip = test::zipped({{"aXX.csv", "1,x\n"}, {"aYY.csv", "1,x\n2,y\n"}})
                         .replace("aXX", "aé")
                         .replace("aYY", "aж");
    for (const auto& [signature, flags] : {std::pair("PK\3\4", 7), {"PK\1\2", 9}}) {
      for (qsizetype at = zip.indexOf(signature); at >= 0; at = zip.indexOf(signature, at + 1))
        zip[at + flags] = 0x08;
    }
    const QString path = test::writeFile(folder_.filePath("names.zip"), zip);
    const QStringList bound =
        QString("bound --norm-x 2.5 --rank 2 --norm-u 1.5 --users 9 --items 9 --risk 0.5").split(' ');
    const test::Outcome expected = test::runProgram(bound);
    QCOMPARE(expected.exitCode, 0);

    const auto restore = qScopeGuard([before = qgetenv("LC_ALL")] {
      qputenv("LC_ALL", before);
      qunsetenv("LOCPATH");
    });
    qputenv("LOCPATH", folder_.path().toUtf8());
    for (const char* locale : {"C", "de_DE"}) {
      qputenv("LC_ALL", locale);
      QCOMPARE(test::runProgram(bound).output, expected.output);
      QCOMPARE(inspect({path, "--member", "aж.csv"})["pairs"].toInt(), 2);
    }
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

#include <QScopeGuard>

#include "import_commands_test.moc"
