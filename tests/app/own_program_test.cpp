#include <QDir>

#include "tests/support/command.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class OwnProgramTest : public QObject {
  Q_OBJECT

  const test::Folder folder_{};

  QString path(const QString& name) const { return folder_.filePath(name); }

  // Each run of the script adds a line to this file.
  qsizetype runs() const { return folder_.read("runs.log").count('\n'); }

  static QStringList study(const QString& command, const QStringList& options) {
    return QStringList{command,     "data.csv", "--models", "popular", "--rates",   "80",
                       "--repeats", "1",        "--line",   "none",    "--command", "Mine=python3 mine.py"} +
           options;
  }

  static QString errorsOf(const QStringList& arguments, int exitCode = 0) {
    const test::Outcome outcome = test::runProgram(arguments);
    if (outcome.exitCode != exitCode) throw std::runtime_error(outcome.errors.toStdString());
    return outcome.errors;
  }

  QMap<QString, double> scoresIn(const QString& folder) const {
    QMap<QString, double> scores;
    for (const auto& row : test::readCsvRows(path(folder + "/results.csv"))) {
      if (row["protocol"] == "full" && row["metric"] == "ndcg" && row["k"] == "20")
        scores[row["model"]] = row["value"].toDouble();
    }
    return scores;
  }

 private Q_SLOTS:
  // The manual's script and its command.
  void initTestCase() {
    const QString manual = test::readFile(test::fixture("../../docs/own-model.md"));
    const QString script = manual.section("```python\n", 1).section("```", 0, 0);
    test::writeFile(path("work/mine.py"),
                    (script + "print(file=open('" + path("runs.log") + "', 'a'))\n").toUtf8());
    test::writeRatings(path("work/data.csv"));
    QDir::setCurrent(path("work"));
    QString line = manual.section("```sh\nasnmf ", 1).section("\n```", 0, 0);
    errorsOf(QProcess::splitCommand(line.remove("\\\n").replace('\'', '"').replace(
        "sample", "data.csv --repeats 1 --rank 4 --line churn")));
  }

  void cleanupTestCase() { QDir::setCurrent(QDir::rootPath()); }

  void theExampleIsAblatedAndSwept() {
    const QMap<QString, double> scores = scoresIn("work/mine");
    QVERIFY(scores["Mine"] > scores["popular"] && scores["Raw"] > 0 && scores["Raw"] != scores["Mine"]);
    QVERIFY(folder_.read("work/mine/table-ablation.csv").contains("Raw"));
    QSet<QString> swept;
    for (const auto& row : test::readCsvRows(path("work/mine/sweep-neighbours.csv"))) swept << row["y"];
    QCOMPARE(swept.size(), 3);
    QVERIFY(folder_.read("work/mine/study.asnmf").contains("\"format_version\":5"));
  }

  void partsAreJoinedAndAChangedScriptRunsAgain() {
    for (const char* part : {"1/2", "2/2"}) errorsOf(study("run", {"--part", part, "--out", "parts"}));
    const qsizetype before = runs();
    errorsOf(study("run", {"--out", "parts"}));
    QCOMPARE(runs(), before);
    QCOMPARE(scoresIn("work/parts")["Mine"], scoresIn("work/mine")["Mine"]);
    const QByteArray script = folder_.read("work/mine.py");
    test::writeFile("mine.py", QByteArray(script).replace("0.5", "0.9"));
    errorsOf(study("run", {"--out", "parts"}));
    test::writeFile("mine.py", script);
    QVERIFY(scoresIn("work/parts")["Mine"] != scoresIn("work/mine")["Mine"]);
  }

  void aFailureShowsItsOutputAndTheRestIsWritten() {
    const QString errors = errorsOf(study("run", {"--set", "Mine.neighbours=many", "--out", "failed"}), 1);
    QVERIFY2(errors.contains("Mine failed in 1 run") && errors.contains("TypeError"), qPrintable(errors));
    QCOMPARE(scoresIn("work/failed").keys(), QStringList{"popular"});
  }

  void aFailedRefitCostsOnlyItsChurn() {
    test::writeFile("flaky.py", folder_.read("work/mine.py") + "assert job['seed'] == 0\n");
    const QString errors =
        errorsOf({"run", "data.csv", "--models", "popular", "--rates", "80", "--repeats", "1", "--line",
                  "churn", "--command", "Flaky=python3 flaky.py", "--out", "flaky"},
                 1);
    QVERIFY2(errors.contains("The churn of Flaky failed") && errors.contains("AssertionError"),
             qPrintable(errors));
    QCOMPARE(scoresIn("work/flaky").size(), 2);
  }

  void itRecommends() {
    const QStringList command{"recommend", "data.csv", "--command",
                              "LightGCN=python3 " + path("work/mine.py")};
    const QString user = test::smallDataset()->users.text(0);
    const test::Outcome listed = test::runProgram(command + QStringList{"--user", user, "--top", "110"});
    QCOMPARE(listed.output.count('\n'), 111);
    QVERIFY2(listed.errors.contains("LightGCN (outside) at rank"), qPrintable(listed.errors));
    QVERIFY(errorsOf(command + QStringList{"--liked", test::smallDataset()->items.text(0)}, 1)
                .contains("built-in model"));
  }

  void killingAsnmfEndsTheProgramsChildren() {
    // The child holds a lock for as long as it lives.
    test::writeFile("hangs.py",
                    "import fcntl, os, time\n"
                    "lock = open('lock', 'w'); fcntl.flock(lock, fcntl.LOCK_EX)\n"
                    "if os.fork() == 0: open('started', 'w')\n"
                    "time.sleep(60)\n");
    qputenv("TMPDIR", folder_.path().toUtf8());  // For the job folder that is left behind.
    const auto program =
        test::startProgram(study("run", {"--command", "Hangs=python3 hangs.py", "--out", "killed"}));
    qunsetenv("TMPDIR");
    QTRY_VERIFY_WITH_TIMEOUT(QFile::exists("started"), 60'000);
    program->kill();
    program->waitForFinished();
    QCOMPARE(QProcess::execute("flock", {"--timeout", "5", "lock", "true"}), 0);
  }

  void aSavedCommandNeedsConsentAndMovesWithItsStudy() {
    errorsOf({"run", "data.csv", "--models", "popular", "--rates", "80", "--repeats", "1", "--line", "none",
              "--command", "Mine=python3 " + path("work/mine.py"), "--out", "whole"});
    QDir::setCurrent(folder_.path());
    QVERIFY(QDir().rename("work", "moved"));
    const QString saved = "moved/mine/study.asnmf";
    const qsizetype before = runs();
    QVERIFY(
        errorsOf({"run", saved, "--time-fits", "--per-user", "--out", "shown"}).contains("--allow-commands"));
    QCOMPARE(scoresIn("shown"), scoresIn("moved/mine"));
    errorsOf({"stability", saved, "--measure", "churn", "--out", "shown"});
    for (const QStringList& needsIt : {QStringList{"run", saved, "--seed", "5", "--out", "refused"},
                                       {"recommend", saved, "--model", "Raw", "--all"},
                                       {"splits", saved, "--scores", "Mine", "--out", "splits"}})
      QVERIFY(errorsOf(needsIt, 1).count("python3 mine.py") > 1);
    QCOMPARE(runs(), before);

    for (const QString& file : {saved, QString("moved/whole/study.asnmf")}) {
      const QString errors = errorsOf({"run", file, "--allow-commands", "--out", "again"});
      QVERIFY2(errors.contains("reproduced exactly") && !errors.contains("unchecked"), qPrintable(errors));
    }
    QVERIFY(runs() > before);
  }
};

ASNMF_REGISTER_TEST(OwnProgramTest)

}  // namespace asnmf

#include "own_program_test.moc"
