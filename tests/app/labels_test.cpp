#include <QDir>
#include <QRegularExpression>

#include <cmath>
#include <random>

#include "core/study/study.h"
#include "tests/support/command.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

// Whether names, labels and captions say what the numbers are.
class LabelsTest : public QObject {
  Q_OBJECT

  const test::Folder folder_{};
  const QString tastes_ = test::writeRatings(path("tastes.csv"));
  const QStringList quick_{"--rank", "4", "--rates", "80", "--repeats", "1"};
  const QStringList undrawn_{"--line", "none", "--dpi", "50"};

  QString path(const QString& name) const { return folder_.filePath(name); }
  QString text(const QString& name) const { return QString::fromUtf8(folder_.read(name)); }

  test::Outcome run(const QString& out, const QStringList& options) const {
    return test::runProgram(QStringList{"run", "--out", path(out)} + options + quick_ + undrawn_);
  }
  void succeeds(const QString& out, const QStringList& options) const {
    const test::Outcome outcome = run(out, options);
    QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.errors));
  }
  QStringList column(const QString& file, const QString& name) const {
    QStringList values;
    for (const auto& row : test::readCsvRows(path(file))) values << row[name];
    values.removeDuplicates();
    return values;
  }

  // Everybody draws from one distribution.
  QString withoutTastes() const {
    std::mt19937 random(1);
    QByteArrayList lines;
    for (int user = 0; user < 300; ++user) {
      for (int item = 0; item < 150; ++item) {
        if (random() % (item + 4) < 3) lines << QString("u%1,i%2,1,0").arg(user).arg(item).toUtf8();
      }
    }
    return test::writeRatings(path("crowd.csv"), lines);
  }

 private Q_SLOTS:
  void initTestCase() {
    const test::Outcome outcome = test::runProgram(
        QStringList{"splits", tastes_, "--scores", "wmf", "--refits", "--out", path("scores")} + quick_);
    QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.errors));
  }

  void withoutTastesNoModelFallsBehindPopularAndTheLabelsSayWhy() {
    QStringList names;
    for (const Model* model : allModels()) {
      if (Study().suits(*model) && model->identity().name != kBlendModel) names << model->identity().name;
    }
    succeeds("crowd", {withoutTastes(), "--focus", "popular", "--models", names.join(',')});
    QCOMPARE(column("crowd/results.csv", "model"), names);
    QCOMPARE(column("crowd/table-main.csv", "Model").first(4),
             (QStringList{"AS-NMF (≈ Popular)", "WMF (≈ Popular)", "BPR (≈ Popular)", "SISA (≈ Popular)"}));
    // Each was checked, whatever came of it.
    QSet<QString> checked{kPopularModel};
    for (const auto& row : test::readCsvRows(path("crowd/tuning.csv"))) {
      if (row["value"] == (row["setting"] == "popularity" ? "1000" : kPopularModel)) checked << row["model"];
    }
    QCOMPARE(checked.size(), names.size());
    const auto rows = test::readCsvRows(path("crowd/table-main.csv")).first(names.size());
    for (const auto& row : rows)
      QVERIFY(std::abs(row["NDCG@20"].toDouble() / rows.last()["NDCG@20"].toDouble() - 1) < 0.02);
    for (const char* file : {"table-by-rate.md", "table-settings.md", "accuracy-by-rate.csv",
                             "differences.csv", "by-user-activity.csv"})
      QVERIFY2(text(QString("crowd/") + file).contains("BPR (≈ Popular)"), file);
    QVERIFY(text("crowd/table-main.md").contains("it ranks by popularity"));

    const test::Outcome again = test::runProgram({"run", path("crowd/study.asnmf"), "--out", path("again")});
    QVERIFY2(again.errors.contains("reproduced exactly"), qPrintable(again.errors));
    const test::Outcome lists =
        test::runProgram({"recommend", path("crowd.csv"), "--model", "bpr", "--user", "u1"});
    QVERIFY2((lists.output + lists.errors).contains("BPR (≈ Popular)"), qPrintable(lists.errors));
  }

  void aLabelNamesTheDatasetsThatItHoldsForAndTheCheckCanBeRefused() {
    succeeds("both", {withoutTastes(), tastes_, "--models", "bpr", "--variant", "own=bpr", "--set",
                      "own.fallback=none"});
    QCOMPARE(column("both/table-main.csv", "Model"), (QStringList{"BPR (crowd: ≈ Popular)", "own"}));
  }

  void aSplitWithOneTestPartHasAnIntervalOverUsers() {
    succeeds("latest", {tastes_, "--models", "popular", "--split", "user-time"});
    for (const auto& row : test::readCsvRows(path("latest/summary.csv"))) {
      const bool isOfAllLists = row["metric"] == "coverage" || row["metric"] == "gini";
      QCOMPARE(row["interval"], isOfAllLists ? "" : "users");
      if (row["metric"] == "ndcg") QVERIFY(row["high"].toDouble() > 1.01 * row["mean"].toDouble());
    }
    QVERIFY(text("latest/accuracy-by-rate.tex").contains("interval over users"));
    QVERIFY(text("latest/table-by-rate.md").contains("interval over users") &&
            text("latest/table-by-rate.md").contains(u'±'));
    // The saved study has no user's score, and still the interval.
    QCOMPARE(test::runProgram({"run", path("latest/study.asnmf"), "--out", path("saved")}).exitCode, 0);
    QCOMPARE(text("saved/summary.csv"), text("latest/summary.csv"));
  }

  void equalValuesAreNoRatings() {
    QByteArrayList lines = test::smallDatasetLines();
    for (QByteArray& line : lines) line = line.split(',').first(2).join(',') + ",3,0";
    const test::Outcome outcome =
        run("equal", {test::writeRatings(path("equal.csv"), lines), "--task", "ratings"});
    QVERIFY2(outcome.exitCode == 1 && outcome.errors.contains("is 3"), qPrintable(outcome.errors));
  }

  void aNameCannotPassForAnotherLabel() {
    for (const QString name :
         {"WMF", "wMf ", "EASE (sparse)", "BPR (≈ Popular)", "other", "other (one run)"}) {
      const test::Outcome outcome =
          run("names", {tastes_, "--variant", "other=wmf", "--outside", name + '=' + path("scores")});
      QVERIFY2(outcome.exitCode == 1 && outcome.errors.contains("already is a model"),
               qPrintable(name + outcome.errors));
    }
  }

  void anOutsideModelCanHaveAnyOtherNameAndIsNotSaidToBeTuned() {
    succeeds("comma", {tastes_, "--models", "wmf,popular", "--outside", "a,b=" + path("scores"), "--order",
                       "popular,a,b,wmf", "--tune-budget", "2"});
    const QString table = text("comma/table-main.md");
    QVERIFY2(table.indexOf("| Popular") < table.indexOf("| a,b") &&
                 table.indexOf("| a,b") < table.indexOf("| WMF"),
             qPrintable(table));
    for (const char* file : {"table-main.md", "table-by-k.md", "differences.tex", "accuracy-by-rate.tex"})
      QVERIFY2(text(QString("comma/") + file).contains("(built-in models: tuned, rank 4)"), file);
  }

  void aSecondSweepAddsToTheFirst() {
    succeeds("swept",
             {tastes_, "--models", "ease", "--sweep", "ease.lambda=10,100", "--sweep", "ease.lambda=30"});
    QCOMPARE(column("swept/sweep.csv", "setting_value"), (QStringList{"10", "30", "100"}));
    QVERIFY(!text("swept/table-main.md").contains("rank 4"));
  }

  void datasetsShareNoFileAndNoLatexLabel() {
    const QStringList names{"电影", "图书", "a/b", "a_b", "a-b", "A_B"};
    QStringList options{"--models", "popular"};
    for (const QString& name : names) {
      options.prepend(test::writeRatings(path(QString("%1.csv").arg(options.size()))));
      options << "--name" << name;
    }
    succeeds("six", options);
    QSet<QString> labels;
    QSet<QString> files;
    for (const QString& file : QDir(path("six")).entryList({"*-accuracy-by-rate.tex"})) {
      labels << QRegularExpression(R"(\\label\{([!-~]+)\})").match(text("six/" + file)).captured(1);
      files << file.toCaseFolded();
    }
    QCOMPARE(files.size(), names.size());
    QCOMPARE(labels.size(), names.size());
  }

  void topListsAreDrawnAgainstTheirChurn() {
    QDir().mkpath(path("top"));
    for (const QString& file : QDir(path("scores")).entryList({"scores-*"})) {
      QMap<QString, QMultiMap<double, QString>> byUser;
      for (const auto& row : test::readCsvRows(path("scores/" + file)))
        byUser[row["user"]].insert(-row["score"].toDouble(), row["item"]);
      QString rows = "user,item,score\n";
      for (const QString& user : byUser.keys()) {
        for (int place = 0; const QString& item : byUser[user].values().first(10))
          rows += QString("%1,%2,%3\n").arg(user, item).arg(100 - place++);
      }
      test::writeFile(path("top/" + file), rows.toUtf8());
    }
    const test::Outcome outcome = test::runProgram(
        QStringList{"run", tastes_, "--models", "popular", "--k", "10", "--outside-top",
                    "Mine=" + path("top"), "--line", "churn", "--dpi", "50", "--out", path("churn")} +
        quick_);
    QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.errors));
    QVERIFY(text("churn/accuracy-by-churn.csv").contains("\nMine,"));
    QVERIFY(text("churn/accuracy-by-churn.tex").contains("Full ranking"));
  }
};

ASNMF_REGISTER_TEST(LabelsTest)

}  // namespace asnmf

#include "labels_test.moc"
