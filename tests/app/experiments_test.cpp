#include <QDir>

#include "tests/support/command.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class ExperimentsTest : public QObject {
  Q_OBJECT

  const test::Folder folder_{};

  QString path(const QString& name) const { return folder_.filePath(name); }

  QStringList study(const QString& command, const QStringList& options) const {
    return QStringList{command,        path("a.csv"), path("b.csv"), "--name",  "Films", "--name",
                       "Books & more", "--split",     "user-random", "--rates", "90",    "--validation",
                       "10",           "--repeats",   "2",           "--rank",  "4"} +
           options;
  }

  static void succeeds(const QStringList& arguments) {
    const test::Outcome outcome = test::runProgram(arguments);
    QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.errors));
  }

 private Q_SLOTS:
  // From the exported splits, through the manual's example, to a study.
  void initTestCase() {
    test::writeRatings(path("a.csv"));
    test::writeRatings(path("b.csv"), test::smallDatasetLines().mid(1000));
    succeeds(study("splits", {"--out", path("splits")}));

    QProcess python;
    python.setWorkingDirectory(folder_.path());
    python.start("python3", {test::fixture("../../docs/score_files.py"), "splits"});
    QVERIFY(python.waitForFinished(120'000));
    QVERIFY2(python.exitCode() == 0, python.readAllStandardError());

    succeeds(study("run", {"--models",        "wmf,popular",
                           "--outside",       path("Mine"),
                           "--variant",       "strong=wmf",
                           "--set",           "strong.lambda=0.5",
                           "--sweep",         "wmf.lambda=0.05,0.5",
                           "--table-metrics", "mrr@10,coverage@20",
                           "--decimals",      "3",
                           "--order",         "Popular",
                           "--time-fits",     "--per-user",
                           "--metric",        "recall",
                           "--line",          "none",
                           "--out",           path("paper")}));
  }

  void theOwnModelIsTheFocusOnBothDatasets() {
    const auto rows = test::readCsvRows(path("paper/table-main.csv"));
    QStringList models;
    for (const auto& row : rows) models << row["Model"];
    // So strong a ridge leaves nothing of the tastes.
    QCOMPARE(models, (QStringList{"Popular", "WMF", "strong (≈ Popular)", "Mine", "Gain (%)"}));
    for (const QString& column : rows[3].keys().filter("MRR@10")) {
      if (!column.endsWith("MRR@10")) continue;
      QVERIFY(rows[3][column].toDouble() > rows[0][column].toDouble());
      models << column;
    }
    QCOMPARE(models.size(), 7);
    QVERIFY(folder_.read("paper/table-main.tex").contains("Books \\& more"));
    QVERIFY(folder_.read("paper/Films-accuracy-by-time.csv").contains("Mine (reported)"));
    QVERIFY(folder_.read("paper/Films-recall-by-k.csv").contains("\nMine,") &&
            QFile::exists(path("paper/Films-ndcg-by-k.pdf")));
    QVERIFY(folder_.read("paper/references.bib").contains("Koren") &&
            !folder_.read("paper/references.bib").contains("Paudel"));
  }

  void usersAndGroupsAddUpToTheResult() {
    const auto matching = [&](const char* file, const QString& model) {
      auto rows = test::readCsvRows(path(QString("paper/") + file));
      rows.removeIf([&](const auto& row) {
        return row["dataset"] != "Films" || row["model"] != model || row["seed"] != "1" ||
               row["protocol"] != "full" || row["metric"] != "map" || row["k"] != "20" ||
               row["by"] == "item-popularity";
      });
      return rows;
    };
    const auto result = matching("results.csv", "strong").front();
    for (const char* file : {"per-user.csv", "groups.csv"}) {
      double sum = 0;
      for (const auto& row : matching(file, "strong"))
        sum += row["value"].toDouble() * row.value("users_scored", "1").toInt();
      QVERIFY(std::abs(sum / result["users_scored"].toInt() - result["value"].toDouble()) < 1e-7);
    }
    QCOMPARE(matching("sweep.csv", "wmf").last()["value"], result["value"]);
  }

  void oneCommandReproducesEveryTableAndFigure() {
    succeeds({"run", path("paper/study.asnmf"), "--out", path("again")});
    const QStringList names = QDir(path("paper")).entryList({"*.csv", "*.tex", "*.bib"});
    QCOMPARE(QDir(path("again")).entryList({"*.csv", "*.tex", "*.bib"}), names);
    for (const QString& name : names)
      QVERIFY2(name == "timings.csv" || folder_.read("again/" + name) == folder_.read("paper/" + name),
               qPrintable(name));
  }

  void exportedSplitsReadBackAsTheSameStudy() {
    const QString stem = path("splits/Films/%1-rate90-seed0-user-random.csv");
    const QStringList options{"--models", "ease", "--tune", "--repeats", "1", "--line", "none", "--out"};
    succeeds(
        QStringList{"run", stem.arg("train"), "--test", stem.arg("test"), "--valid", stem.arg("validation")} +
        options + QStringList{path("given")});
    succeeds(
        QStringList{"run", path("a.csv"), "--split", "user-random", "--rates", "90", "--validation", "10"} +
        options + QStringList{path("cut")});
    const auto scoresOfTrials = [&](const QString& folder) {
      QStringList scores;
      for (const auto& row : test::readCsvRows(path(folder + "/tuning.csv")))
        scores << row["validation_score"];
      return scores;
    };
    QVERIFY(scoresOfTrials("cut").size() > 3);
    QCOMPARE(scoresOfTrials("given"), scoresOfTrials("cut"));
  }

  void optionsThatCannotApplyAreRefused_data() {
    QTest::addColumn<QStringList>("options");
    QTest::addColumn<QString>("cause");
    QTest::newRow("focus") << QStringList{"--focus", "nobody"} << "no model";
    QTest::newRow("K") << QStringList{"--table-metrics", "ndcg@7"} << "list lengths";
    QTest::newRow("validation") << QStringList{"--validation", "60"} << "less than";
    QTest::newRow("leave-last") << QStringList{"--split", "leave-last", "--validation", "10"}
                                << "does not apply";
    QTest::newRow("no test file") << QStringList{"--valid", path("b.csv")} << "--test";
    QTest::newRow("tuning") << QStringList{"--tune-for", "coverage@10"} << "cannot be tuned";
    QTest::newRow("colour") << QStringList{"--colour", "wmf=red"} << "#RRGGBB";
  }
  void optionsThatCannotApplyAreRefused() {
    QFETCH(QStringList, options);
    QFETCH(QString, cause);
    const test::Outcome outcome =
        test::runProgram(QStringList{"run", path("a.csv"), "--out", path("refused")} + options);
    QVERIFY2(outcome.exitCode == 1 && outcome.errors.contains(cause), qPrintable(outcome.errors));
  }
};

ASNMF_REGISTER_TEST(ExperimentsTest)

}  // namespace asnmf

#include "experiments_test.moc"
