#include <QDir>

#include "core/running/result_folder.h"
#include "core/study_file/saved_fields.h"
#include "tests/support/command.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

// What the commands do to the files around them, and what they say about their data.
class OutputTest : public QObject {
  Q_OBJECT

  const test::Folder folder_{};
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));

  // A word that starts with @ is a path in the test's folder.
  QStringList argumentsOf(const QString& line) const {
    QStringList words = line.split(' ');
    words.replaceInStrings("@", folder_.path() + '/');
    if (words.front() != "recommend")
      words << "--rates"
            << "80";
    if (words.front() == "run" || words.front() == "stability")
      words << "--dpi"
            << "50";
    for (const auto& [option, value] :
         {std::pair("--rank", "4"), {"--models", "as-nmf,popular"}, {"--repeats", "1"}}) {
      if (!words.contains(option) && (words.front() != "recommend" || option == QString("--rank")))
        words << option << value;
    }
    return words;
  }

  test::Outcome asnmf(const QString& line) const { return test::runProgram(argumentsOf(line)); }
  QStringList filesIn(const QString& path) const {
    return QDir(folder_.filePath(path)).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
  }

 private Q_SLOTS:
  void noCommandWritesOverItsInput() {
    test::writeRatings(folder_.filePath("own/results.csv"));
    test::writeRatings(folder_.filePath("found/ratings.csv"));
    test::writeFile(folder_.filePath("titled/items.csv"), "item,title\n1,One\n2,Two\n");
    for (const auto& [line, input] :
         {std::pair("run @own/results.csv --out @own", "own/results.csv"),
          {"splits @ratings.csv --titles @titled/items.csv --out @titled", "titled/items.csv"},
          {"recommend @found --all --out @found/ratings.csv", "found/ratings.csv"}}) {
      const QByteArray before = folder_.read(input);
      const test::Outcome outcome = asnmf(line);
      QVERIFY2(outcome.exitCode == 1 && outcome.errors.contains("is an input"), qPrintable(outcome.errors));
      QCOMPARE(folder_.read(input), before);
      QCOMPARE(filesIn(QFileInfo(input).path()).size(), 1);
    }
  }

  void aFolderHoldsOneStudy() {
    QCOMPARE(asnmf("run @ratings.csv --out @one").exitCode, 0);
    const QByteArray results = folder_.read("one/results.csv");
    for (const char* line : {"stability @ratings.csv --out @one --measure loss --models as-nmf",
                             "stability @ratings.csv --out @one --measure rank-sweep --largest-rank 4"}) {
      const test::Outcome outcome = asnmf(line);
      QVERIFY2(outcome.exitCode == 0 && !outcome.errors.contains("Kept"), qPrintable(outcome.errors));
      QCOMPARE(folder_.read("one/results.csv"), results);
    }
    QCOMPARE(asnmf("run @ratings.csv --out @one --line churn").exitCode, 0);
    QVERIFY(folder_.read("one/stability.csv").contains(",certificate,") &&
            folder_.read("one/stability.csv").contains(",churn,"));
    QVERIFY(filesIn("one").contains("rank-sweep.csv"));

    test::writeFile(folder_.filePath("one/table-mine.csv"), "mine");
    const test::Outcome other = asnmf("run @ratings.csv --out @one --task ratings");
    const QRegularExpressionMatch kept =
        QRegularExpression("kept as (.*/(earlier-.)-study.asnmf)").match(other.errors);
    QVERIFY2(kept.hasMatch(), qPrintable(other.errors));
    QCOMPARE(folder_.read("one/" + kept.captured(2) + "/results.csv"), results);
    test::writeFile(folder_.filePath("fresh/table-mine.csv"), "mine");
    QCOMPARE(asnmf("run @ratings.csv --out @fresh --task ratings").exitCode, 0);
    QCOMPARE(filesIn("one").filter(QRegularExpression("^(?!earlier-)")), filesIn("fresh"));
    QCOMPARE(asnmf("run " + kept.captured(1) + " --out @restored").exitCode, 0);
    QCOMPARE(folder_.read("restored/results.csv"), results);

    QCOMPARE(asnmf("stability @ratings.csv --out @restored --measure loss --rank 2 --seed 5").exitCode, 0);
    QVERIFY(!filesIn("restored").contains("results.csv") &&
            filesIn("restored").contains("earlier-1-study.asnmf"));
  }

  void aRepeatedCommandTrainsNothingAndKeepsAnEdit() {
    QCOMPARE(asnmf("run @ratings.csv --out @twice").exitCode, 0);
    const QStringList files = filesIn("twice");
    const QByteArray tests = folder_.read("twice/comparisons.csv");
    test::writeFile(folder_.filePath("twice/table-main.tex"), "edited");
    const test::Outcome again = asnmf("run @ratings.csv --out @twice");
    QVERIFY2(
        again.exitCode == 0 && again.errors.contains("table-main.tex") && !again.errors.contains("Training"),
        qPrintable(again.errors));
    QCOMPARE(folder_.read("twice/table-main.tex"), "edited");
    QCOMPARE(folder_.read("twice/comparisons.csv"), tests);
    QCOMPARE(filesIn("twice"), files);

    // A study does not make the files beside it asnmf's.
    test::writeFile(folder_.filePath("copied/study.asnmf"), folder_.read("twice/study.asnmf"));
    test::writeFile(folder_.filePath("copied/report.pdf"), "mine");
    QVERIFY(asnmf("run @ratings.csv --out @copied").errors.contains("report.pdf was not written by"));
    QVERIFY(asnmf("recommend @ratings.csv --all --out @copied/study.asnmf").errors.contains("is a study"));
    QCOMPARE(folder_.read("copied/report.pdf") + folder_.read("copied/study.asnmf"),
             "mine" + folder_.read("twice/study.asnmf"));
  }

  void recommendReplacesOnlyItsOwnLists() {
    for (const char* user : {"1", "2"})
      QCOMPARE(asnmf(QString("recommend @ratings.csv --factors @lists --out @lists/top.csv --user ") + user)
                   .exitCode,
               0);
    QCOMPARE(filesIn("lists").size(), 3);
    const QByteArray edited = folder_.read("lists/top.csv") + "my remark\n";
    test::writeFile(folder_.filePath("lists/top.csv"), edited);
    QVERIFY(
        asnmf("recommend @ratings.csv --out @lists/top.csv --user 1").errors.contains("earlier-1-top.csv"));
    QCOMPARE(folder_.read("lists/earlier-1-top.csv"), edited);
  }

  void aKilledMeasurementGoesOnWithWhatWasAsked_data() {
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("measured");
    QTest::addColumn<QString>("file");
    QTest::newRow("sweep") << "stability @ratings.csv --measure rank-sweep --largest-rank 16"
                           << RankSweep::kKind << "rank-sweep.csv";
    QTest::newRow("churn") << "run @ratings.csv --line churn --models as-nmf --repeats 3" << Churn::kKind
                           << "stability.csv";
  }

  void aKilledMeasurementGoesOnWithWhatWasAsked() {
    QFETCH(QString, line);
    QFETCH(QString, measured);
    QFETCH(QString, file);
    const QString name = QTest::currentDataTag();
    line += " --set as-nmf.iterations=300 --threads 1 --out @" + name;
    const QString unfinished = name + "/stability-unfinished.asnmf";
    const auto process = test::startProgram(argumentsOf(line));
    QVERIFY(QTest::qWaitFor(
        [&] {
          bool isThere = false;
          ResultFolder(folder_.filePath(name + "/unfinished")).read([&](const ResultPtr& result) {
            isThere = isThere || toJson(*result)["kind"] == measured;
          });
          return isThere;
        },
        120'000));
    process->kill();
    process->waitForFinished();
    const test::Outcome resumed =
        name == "churn" ? asnmf(line) : asnmf("stability @" + unfinished + " --out @sweep");
    const test::Outcome whole = asnmf(line + "-whole");
    QCOMPARE(folder_.read(name + '/' + file), folder_.read(name + "-whole/" + file));
    QCOMPARE(filesIn(name), filesIn(name + "-whole"));
    const QString step = name == "churn" ? "Training" : "Trying rank 2\n";
    QVERIFY2(whole.errors.contains(step) && !resumed.errors.contains(step), qPrintable(resumed.errors));
  }

  void aFailedModelIsShownAndTheRestGoOn() {
    const test::Outcome outcome =
        asnmf("run @ratings.csv --models wmf,popular --set wmf.weight=0 --out @failed");
    QVERIFY2(outcome.exitCode == 1 && outcome.errors.contains("WMF failed in 1 run: WMF needs a weight"),
             qPrintable(outcome.errors));
    QCOMPARE(test::readCsvRows(folder_.filePath("failed/table-by-rate.csv"))[0]["80%"], "failed");
    QVERIFY(folder_.read("failed/results.csv").contains(",popular,") &&
            !folder_.read("failed/results.csv").contains(",wmf,"));
  }

  void anOutsideModelIsComparedOnSharedRepeatsAndOutlivesItsFile() {
    QCOMPARE(asnmf("splits @ratings.csv --seed 1 --scores as-nmf --out @splits").exitCode, 0);
    QVERIFY(asnmf("run @ratings.csv --outside Mine=@splits/scores-rate80-seed1.csv --out @mine")
                .errors.contains("scores for another split"));
    QCOMPARE(asnmf("run @ratings.csv --repeats 2 --outside Mine=@splits --out @mine").exitCode, 0);
    const auto rows = test::readCsvRows(folder_.filePath("mine/table-by-k.csv"));
    QCOMPARE(rows[2]["Model"], "Mine (one run)");
    QCOMPARE(rows[2]["NDCG@10"], rows[0]["NDCG@10"]);
    QVERIFY(!rows[0]["NDCG@10"].isEmpty() &&
            folder_.read("mine/table-by-k.md").contains("1 repeat of 2 that they share"));

    QFile::remove(folder_.filePath("splits/scores-rate80-seed1.csv"));
    const test::Outcome again = asnmf("run @mine/study.asnmf --repeats 2 --out @again");
    QVERIFY2(again.errors.contains("4 saved results reproduced") && again.errors.contains("kept unchecked"),
             qPrintable(again.errors));
    QCOMPARE(folder_.read("again/comparisons.csv"), folder_.read("mine/comparisons.csv"));
    QCOMPARE(asnmf("run @mine/study.asnmf --repeats 2 --k 7 --out @other-k").exitCode, 1);
    QVERIFY(folder_.read("other-k/results.csv").contains(",popular,80,,1,full,ndcg,7,"));
  }

  void everyOutputTellsWhatBecameOfTheData() {
    const QString lossy = test::writeRatings(folder_.filePath("lossy.csv"),
                                             test::smallDatasetLines() + QByteArrayList(900, ",1,5,1"));
    for (const char* line : {"run @lossy.csv --min-value 3 --out @story", "splits @lossy.csv --out @lossy",
                             "recommend @lossy.csv --user 1"})
      QVERIFY2(asnmf(line).errors.contains("Warning: lossy: 900 of"), line);
    QFile::remove(lossy);
    QCOMPARE(asnmf("run @story/study.asnmf --out @retold").exitCode, 0);
    for (const QString table : {"datasets.md", "by-rate.tex", "by-k.md"})
      QVERIFY(folder_.read("retold/table-" + table).contains("values of at least 3 count") &&
              folder_.read("retold/table-" + table).contains("900 of"));
  }

  void oneStarIsSaidToBeALike() {
    const QString notes = asnmf("recommend @ratings.csv --user 1").errors;
    QVERIFY2(notes.contains("counts as a like") && notes.contains("--min-value 4"), qPrintable(notes));
    for (const QString option : {"--min-value 2", "--task ratings"}) {
      const test::Outcome outcome = asnmf("recommend @ratings.csv --user 1 " + option);
      QVERIFY2(outcome.exitCode == 0 && !outcome.errors.contains("counts as a like"),
               qPrintable(outcome.errors));
    }
  }

  void idsThatLookLikeFormulasJoinBack() {
    QByteArrayList lines = test::smallDatasetLines();
    for (QByteArray& line : lines) line.replace(line.indexOf(','), 1, ",=x").prepend("+44");
    test::writeRatings(folder_.filePath("signs.csv"), lines);
    QCOMPARE(asnmf("splits @signs.csv --out @guarded").exitCode, 0);
    QCOMPARE(asnmf("splits @signs.csv --exact-ids --out @exact").exitCode, 0);
    QVERIFY(folder_.read("guarded/items.csv").contains("\n'=x1\n") &&
            folder_.read("exact/items.csv").contains("\n=x1\n"));
    const test::Outcome list = asnmf("recommend @guarded/train-rate80-seed0.csv --all --exact-ids");
    QVERIFY2(list.output.contains("\n+441,1,=x"), qPrintable(list.errors));
    QCOMPARE(asnmf("recommend @exact/train-rate80-seed0.csv --all --exact-ids").output, list.output);
  }
};

ASNMF_REGISTER_TEST(OutputTest)

}  // namespace asnmf

#include "output_test.moc"
