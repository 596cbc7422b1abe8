#include <QDir>

#include "core/base/output_folder.h"
#include "tests/support/command.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class PartsTest : public QObject {
  Q_OBJECT

  const test::Folder folder_{};

  QStringList command(const QString& out, const QStringList& more = {}) const {
    return QStringList{"run",      folder_.filePath("a.csv"),
                       "--models", "as-nmf,wmf,bpr,popular",
                       "--rates",  "70,80",
                       "--rank",   "4",
                       "--sweep",  "wmf.lambda=0.1,1",
                       "--line",   "none",
                       "--out",    folder_.filePath(out)} +
           more;
  }
  qsizetype countCells(const QString& out) const {
    return QDir(folder_.filePath(out + "/unfinished")).entryList({"*.cell"}).size();
  }

  void verifyLikeOneRun(const QString& out, int cellsLeft = 0) const {
    for (const QString name : {"/results.csv", "/comparisons.csv", "/groups.csv", "/sweep.csv"})
      QCOMPARE(folder_.read(out + name), folder_.read("whole" + name));
    QCOMPARE(countCells(out), cellsLeft);
  }

 private Q_SLOTS:
  void initTestCase() {
    test::writeRatings(folder_.filePath("a.csv"));
    QCOMPARE(test::runProgram(command("whole")).exitCode, 0);
  }

  void fourPartsAtOnceLeaveTheMergeNothingToTrain() {
    std::vector<std::unique_ptr<QProcess>> parts;
    for (const char* part : {"1/4", "2/4", "3/4", "4/4"})
      parts.push_back(test::startProgram(command("parts", {"--part", part})));
    for (const auto& part : parts) QVERIFY(part->waitForFinished(120'000) && part->exitCode() == 0);
    QCOMPARE(countCells("parts"), 30);
    QVERIFY(!QFile::exists(folder_.filePath("parts/results.csv")));

    const test::Outcome merge = test::runProgram(command("parts"));
    QVERIFY2(merge.exitCode == 0 && !merge.errors.contains("Training") && !merge.errors.contains("mixed"),
             qPrintable(merge.errors));
    verifyLikeOneRun("parts");
  }

  void theMergeComputesWhatIsMissingOrFromAnotherVersion() {
    QCOMPARE(test::runProgram(command("some", {"--part", "2/3"})).exitCode, 0);
    QCOMPARE(countCells("some"), 10);
    QDir cells(folder_.filePath("some/unfinished"));
    const QString first = cells.entryList({"*.cell"}).front();
    QVERIFY(cells.rename(first, "0.9.0-" + first.section('-', -1)));
    const QString notes = test::runProgram(command("some")).errors;
    QVERIFY2(notes.contains("results of asnmf 0.9.0") && notes.contains("Training"), qPrintable(notes));
    verifyLikeOneRun("some", 1);
  }

  void aDamagedResultIsComputedAgain() {
    QCOMPARE(test::runProgram(command("damaged", {"--part", "1/2"})).exitCode, 0);
    const QFileInfoList files = QDir(folder_.filePath("damaged/unfinished")).entryInfoList({"*.cell"});
    for (const int file : {0, 1}) {
      QByteArray content = test::readFile(files[file].filePath());
      std::fill(file == 0 ? content.begin() : content.end() - 8192, content.end(), '\0');
      test::writeFile(files[file].filePath(), content);
    }
    QVERIFY(test::runProgram(command("damaged")).errors.contains("2 damaged results"));
    verifyLikeOneRun("damaged");
  }

  void aMergeWithAnOptionForgottenSaysSoFirstAndKeepsTheParts() {
    const QStringList tune{"--tune", "--tune-budget", "2"};
    for (const char* part : {"1/2", "2/2"})
      QCOMPARE(test::runProgram(command("tuned", tune + QStringList{"--part", part})).exitCode, 0);
    const QString notes = test::runProgram(command("tuned")).errors;
    const qsizetype warning =
        notes.indexOf("24 finished results that this command does not use: they differ in --tune.");
    QVERIFY2(warning >= 0 && warning < notes.indexOf("Training"), qPrintable(notes));
    const test::Outcome merge = test::runProgram(command("tuned", tune));
    QVERIFY2(merge.exitCode == 0 && !merge.errors.contains("Tuning") && !merge.errors.contains("Training"),
             qPrintable(merge.errors));
    QCOMPARE(folder_.read("tuned/earlier-1/results.csv"), folder_.read("whole/results.csv"));
  }

  void aMergeIsRefusedWhileAPartRuns() {
    const OutputFolder running(folder_.filePath("busy"), OutputFolder::Lock::Shared);
    QVERIFY(test::runProgram(command("busy")).errors.contains("in use"));
    for (const char* part : {"0/4", "5/4", "2", "a/b"})
      QVERIFY(test::runProgram(command("busy", {"--part", part})).errors.contains("is no part"));
  }

  void aProtocolCanBeLeftOut() {
    for (const QString protocol : {"sampled", "full"}) {
      QCOMPARE(test::runProgram(command(protocol, {"--protocols", protocol, "--y-title", "ndcg-by-k=Gain"}))
                   .exitCode,
               0);
      auto expected = test::readCsvRows(folder_.filePath("whole/results.csv"));
      expected.removeIf([&](const auto& row) { return !row["protocol"].startsWith(protocol); });
      QCOMPARE(test::readCsvRows(folder_.filePath(protocol + "/results.csv")), expected);
      QVERIFY(folder_.read(protocol + "/table-main.md").contains(protocol.toUtf8()) &&
              !folder_.read(protocol + "/table-main.md").contains("–"));
      QVERIFY(folder_.read(protocol + "/ndcg-by-k.csv").contains(",Gain,"));
    }
  }
};

ASNMF_REGISTER_TEST(PartsTest)

}  // namespace asnmf

#include "parts_test.moc"
