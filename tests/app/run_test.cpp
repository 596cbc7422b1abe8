#include <QDir>

#include <random>

#include "core/base/error.h"
#include "core/evaluation/metrics.h"
#include "tests/support/command.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class RunTest : public QObject {
  Q_OBJECT

  const test::Folder folder_{};
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));
  const QStringList small_{"--rates", "60,80", "--rank", "4", "--repeats", "2", "--dpi", "72"};

  test::Outcome run(const QString& out, const QStringList& arguments) const {
    return test::runProgram(QStringList{"run", "--out", folder_.filePath(out)} + arguments);
  }

  // Of the first study, which has the default models at two rates and two seeds.
  static qsizetype countResults() { return Study().builtInModels().size() * 2 * 2; }

  // Writes WMF's scores for the first study into `folder`, and returns the pattern of their names.
  QString writeScores(const QString& folder) const {
    const test::Outcome outcome = test::runProgram({"splits", folder_.filePath("first/study.asnmf"),
                                                    "--scores", "wmf", "--out", folder_.filePath(folder)});
    if (outcome.exitCode != 0) throw Error(outcome.errors);
    return folder_.filePath(folder + "/scores-rate{rate}-seed{seed}.csv");
  }

 private Q_SLOTS:
  void initTestCase() {
    const test::Outcome outcome = run("first", small_ + QStringList{data_, "--threads", "2"});
    QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.errors));
    QVERIFY(outcome.output.contains("AS-NMF") && !outcome.output.contains("Training"));
  }

  void timingsHaveEachCellsTimesAndTheRunsOnce() {
    const auto rows = test::readCsvRows(folder_.filePath("first/timings.csv"));
    QCOMPARE(rows.size(), countResults());
    for (bool isFirst = true; const auto& row : rows) {
      QVERIFY(row["wall_cell"].toDouble() > 0 && row["split_seconds"].toDouble() > 0);
      QCOMPARE(row["bound_seconds"].toDouble() > 0, row["model"] == "as-nmf");
      for (const char* column : {"wall_loading", "wall_other", "wall_stability", "wall_writing"})
        QCOMPARE(row[column].isEmpty(), !isFirst);
      isFirst = false;
    }
  }

  void writesEveryFileWithItsColumns() {
    const QByteArray key = "dataset,task,split,model,rate,rank,";
    QVERIFY(
        folder_.read("first/results.csv")
            .startsWith(key +
                        "seed,protocol,metric,k,value,users_scored\nratings,ranking,random,as-nmf,60,4,0,"));
    QVERIFY(folder_.read("first/summary.csv")
                .startsWith(key + "protocol,metric,k,mean,low,high,repeats,interval\n"));
    QVERIFY(folder_.read("first/bounds.csv")
                .startsWith(key + "seed,norm_x,users,items,norm_u,max_loss,delta,risk,beta_fixed,beta_"
                                  "updated,bound_fixed,bound_updated"));
    QVERIFY(folder_.read("first/timings.csv")
                .startsWith(key + "seed,fit_seconds,evaluate_seconds,alone_seconds,version,instruction_set,"
                                  "split_seconds,search_seconds,bound_seconds,wall_cell,wall_loading,wall_"
                                  "other,wall_stability,wall_writing\n"));
    qsizetype measures = 0;
    for (const Protocol protocol : {Protocol::Sampled, Protocol::Full, Protocol::FullShared})
      measures += std::ssize(Study().ks) * std::ssize(metricsOf(protocol));
    QCOMPARE(test::readCsvRows(folder_.filePath("first/results.csv")).size(), countResults() * measures);
    for (const QString chart : {"first/accuracy-by-rate", "first/ndcg-by-k"}) {
      QVERIFY(folder_.read(chart + ".png").startsWith("\x89PNG") &&
              folder_.read(chart + ".pdf").startsWith("%PDF"));
      QVERIFY(folder_.read(chart + ".svg").contains("AS-NMF"));
    }
    QVERIFY(folder_.read("first/report.pdf").startsWith("%PDF") &&
            folder_.read("first/table-by-rate.tex").contains("\\toprule"));
    QVERIFY(!QFileInfo::exists(folder_.filePath("first/unfinished")));
  }

  void resultsDependOnNeitherThreadsNorLineOrder() {
    QByteArrayList lines = test::smallDatasetLines();
    std::shuffle(lines.begin(), lines.end(), std::mt19937(1));
    const QString shuffled = test::writeRatings(folder_.filePath("shuffled/ratings.csv"), lines);
    QCOMPARE(run("second", small_ + QStringList{shuffled, "--threads", "1"}).exitCode, 0);
    for (const QString file : {"/results.csv", "/bounds.csv", "/comparisons.csv"})
      QCOMPARE(folder_.read("second" + file), folder_.read("first" + file));
  }

  void aStudyReproducesItsNumbersAndFigures() {
    const test::Outcome outcome = run("again", {folder_.filePath("first/study.asnmf")});
    QVERIFY2(outcome.errors.contains(QString("%1 saved results reproduced exactly").arg(countResults())),
             qPrintable(outcome.errors));
    for (const QString file : {"/results.csv", "/ndcg-by-k.svg"})
      QCOMPARE(folder_.read("again" + file), folder_.read("first" + file));
  }

  void aStudyIsWrittenOutWithoutItsData() {
    const QString moved =
        test::writeFile(folder_.filePath("far/away/study.asnmf"), folder_.read("first/study.asnmf"));
    const test::Outcome outcome = run("gone", {moved});
    QVERIFY2(outcome.errors.contains("without retraining"), qPrintable(outcome.errors));
    QCOMPARE(folder_.read("gone/results.csv"), folder_.read("first/results.csv"));
    QCOMPARE(run("gone", {moved, "--rank", "5"}).exitCode, 1);
  }

  void aKilledRunResumes() {
    const QStringList slow =
        small_ + QStringList{data_, "--models", "bpr", "--set", "bpr.iterations=2000", "--threads", "1"};
    const auto process = test::startProgram(QStringList{"run", "--out", folder_.filePath("killed")} + slow);
    QTRY_VERIFY_WITH_TIMEOUT(!QDir(folder_.filePath("killed/unfinished")).entryList({"*.cell"}).isEmpty(),
                             120'000);
    process->kill();
    process->waitForFinished();
    QVERIFY(run("killed", slow).errors.contains("Resuming"));
    QCOMPARE(run("whole", slow).exitCode, 0);
    QCOMPARE(folder_.read("killed/results.csv"), folder_.read("whole/results.csv"));
  }

  void aTestFileImpliesTheGivenSplit() {
    QByteArrayList training;
    QByteArrayList testing;
    for (int line = 0; const QByteArray& text : test::smallDatasetLines())
      (++line % 5 == 0 ? testing : training).append(text);
    const QString train = test::writeRatings(folder_.filePath("train.csv"), training);
    const QString heldOut = test::writeRatings(folder_.filePath("test.csv"), testing);
    QCOMPARE(run("given", {train, "--test", heldOut, "--task", "ratings", "--rank", "4", "--repeats", "1",
                           "--dpi", "72"})
                 .exitCode,
             0);
    QVERIFY(folder_.read("given/results.csv").contains("\ntrain,ratings,given,as-nmf,,4,0,ratings,rmse,,"));
    QVERIFY(folder_.read("given/summary.csv").endsWith(",1,users\n"));
  }

  void anOutsideModelIsOneMoreBar() {
    const QString scores = "a_b & <b>x=" + writeScores("splits");
    QCOMPARE(run("own", small_ + QStringList{data_, "--models", "wmf", "--outside", scores}).exitCode, 0);
    QMap<QString, QStringList> means;
    for (const auto& row : test::readCsvRows(folder_.filePath("own/summary.csv")))
      means[row["model"]].append(row["mean"]);
    QVERIFY(!means["wmf"].isEmpty());
    QCOMPARE(means["a_b & <b>x"], means["wmf"]);
    QVERIFY(folder_.read("own/ndcg-by-k.svg").contains("a_b &amp; &lt;b&gt;x"));
  }

  void anOutsideModelSaysWhatItLacks() {
    const QString scores = "Mine=" + writeScores("lacking");
    QVERIFY(QFile::remove(folder_.filePath("lacking/scores-rate60-seed1.csv")));
    const test::Outcome outcome =
        run("fewer", small_ + QStringList{data_, "--models", "wmf", "--outside", scores});
    QVERIFY2(outcome.output.contains("Mine (one run)"), qPrintable(outcome.output + outcome.errors));
  }

  void datasetsOfOneNameStayApart() {
    const QString other =
        test::writeRatings(folder_.filePath("other/ratings.csv"), test::smallDatasetLines().first(2000));
    QCOMPARE(run("two", small_ + QStringList{data_, other, "--models", "popular"}).exitCode, 0);
    QVERIFY(folder_.read("two/table-by-rate.csv").contains("\nratings-2,Popular,"));
    QVERIFY(folder_.read("two/ratings-ndcg-by-k.csv") != folder_.read("two/ratings-2-ndcg-by-k.csv"));
  }

  void badInputGetsOneMessage_data() {
    QTest::addColumn<QStringList>("arguments");
    QTest::addColumn<QString>("cause");
    const auto row = [](const QStringList& arguments, const QString& cause) {
      QTest::newRow(qPrintable(arguments.join(' '))) << arguments << cause;
    };
    row({"absent.csv"}, "absent.csv");
    row({"sample", "--rates", "100"}, "training rate");
    row({"sample", "--rank", "0"}, "rank");
    row({"sample", "--rank", "2000000000"}, "would need");
    row({"sample", "--k", "ten"}, "ten");
    row({"sample", "--models", "svd"}, "svd");
    row({"sample", "--set", "wmf.speed=3"}, "speed");
    row({"sample", "--set", "wmf.iterations=-3"}, "iterations");
    row({"sample", "--split", "given"}, "--test");
    row({"sample", "--task", "ratings", "--models", "bpr"}, "only ranks");
    row({"sample", "--delta", "1"}, "δ");
    row({"sample", "--width", "1"}, "mm");
    row({"sample", "--frobnicate"}, "--frobnicate");
  }

  void badInputGetsOneMessage() {
    QFETCH(QStringList, arguments);
    QFETCH(QString, cause);
    const test::Outcome outcome = run("refused", arguments);
    QVERIFY(outcome.exitCode > 0);
    QVERIFY2(outcome.errors.count("asnmf: ") == 1 && outcome.errors.contains(cause),
             qPrintable(outcome.errors));
    QVERIFY(!QFileInfo::exists(folder_.filePath("refused")));
  }
};

ASNMF_REGISTER_TEST(RunTest)

}  // namespace asnmf

#include "run_test.moc"
