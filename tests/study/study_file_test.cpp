#include "core/study_file/study_file.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>

#include "core/running/runner.h"
#include "core/stability/reproduce.h"
#include "core/study_file/results_json.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class StudyFileTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString path_ = folder_.filePath("study.asnmf");

 private Q_SLOTS:
  void everythingSurvivesASave() {
    Document document = test::smallDocument();
    document.study.data = {{folder_.filePath("data/ü 1.csv"), {}, {.separator = ";", .titlesPath = kNone}}};
    document.study.settings["as-nmf"] = {{"iterations", 5.0}, {"solver", "multiplicative"}};
    document.study.chartRate = 35;
    document.study.showRank(kAutoRank);
    document.study.tuning = {Measure{Protocol::Sampled, Metric::Ndcg, 3}, 2, {{"rank", {2, 4}}}};
    document.study.data[0].name = "Films & more";
    document.study.validationPercent = 5;
    document.study.variants = {{"λ = 0.5", "wmf", 3}};
    document.study.settings["λ = 0.5"] = {{"lambda", 0.5}};
    document.study.sweeps = {{"wmf", "iterations", {1.0, 2.0}}, {"as-nmf", "refit", {"no", "yes"}}};
    document.study.timesFits = true;
    document.view = {0,
                     Metric::Recall,
                     Metric::Mrr,
                     Protocol::Full,
                     5,
                     LineKind::BetaUpdated,
                     {3.5, {}, 0.1},
                     Measure{Protocol::Full, Metric::Map, 5},
                     "wmf",
                     {"bpr", "wmf"},
                     {{"wmf", "#123456"}},
                     {{{Protocol::Full, Metric::Gini, 10}}, 3, true, {"sisa"}},
                     true,
                     {85, 60, 600, 7, true, true, "DejaVu Serif", false},
                     {{"ndcg-by-k", "<b>x"}},
                     {{"ndcg-by-k", "K"}},
                     {{"ndcg-by-k", "Gain"}}};
    document = test::completed(document);
    saveStudy(document, path_);

    const Document opened = openStudy(path_);
    QVERIFY(opened.study == document.study);
    QVERIFY(opened.view == document.view);
    QVERIFY(opened.results[0].facts == document.results[0].facts);
    QVERIFY(opened.results[0].isComplete(opened.study, 0));
    QCOMPARE(toJson(opened.results[0]), toJson(document.results[0]));
  }

  // Saved studies hold keys that are made from these positions.
  void metricsAndSplitsKeepTheirPositions() {
    QStringList metrics;
    for (const MetricInfo& metric : allMetrics()) metrics << nameOf(metric.value);
    QCOMPARE(metrics.mid(0, 11).join(' '),
             "hr ndcg recall rmse mae precision map mrr coverage gini popularity");
    QStringList splits;
    for (const SplitInfo& split : allSplits()) splits << nameOf(split.value);
    QCOMPARE(splits.mid(0, 7).join(' '), "random leave-last time given user-random user-time new-users");
  }

  void aStudySavedBeforeAMetricWasAddedGetsItFromTheNextRun() {
    Document document = test::completed(test::smallDocument());
    QVERIFY(!document.results[0].lacksNewerMetrics());
    for (auto& [key, cell] : document.results[0].cells) {
      CellResult result = *cell.result;
      std::erase_if(result.scores, [](const auto& entry) { return entry.first.metric == Metric::Gini; });
      cell.result = std::make_shared<const CellResult>(result);
    }
    saveStudy(document, path_);
    const Document opened = openStudy(path_);
    QVERIFY(opened.results[0].lacksNewerMetrics());
    QVERIFY(!test::completed(opened).results[0].lacksNewerMetrics());
  }

  // The fixture is never regenerated: every later release must open what this one saved.
  void aFileOfTheFirstVersionOpensWhole() {
    const QByteArray saved = test::readFile(test::fixture("version-1.asnmf"));
    const Document opened = openStudy(test::writeFile(path_, saved));
    const DatasetResults& results = opened.results[0];
    QVERIFY(results.isComplete(opened.study, 0));
    QCOMPARE(results.current({"as-nmf", 80, 2, 0})->scores.at({Protocol::Sampled, Metric::HitRate, 10}).value,
             0.9333333333333332);
    QVERIFY(results.stability.currentSweep(opened.study, results.facts.contentHash) != nullptr);

    saveStudy(opened, path_);
    const Document again = openStudy(path_);
    QVERIFY(again.study == opened.study && again.view == opened.view);
    QVERIFY(again.results[0].stability == results.stability);
    QCOMPARE(toJson(again.results[0]), toJson(results));
    const QJsonValue original = QJsonDocument::fromJson(saved)["results"][0];
    const QJsonValue converted = toJson(results);
    QCOMPARE(converted["paired_tests"], original["paired_tests"]);
    for (qsizetype cell = 0; cell < original["cells"].toArray().size(); ++cell) {
      for (const char* field : {"scores", "bound_inputs", "fit_seconds"})
        QCOMPARE(converted["cells"][cell][field], original["cells"][cell][field]);
    }

    // Another hash of the same file would mark every saved study as out of date.
    const DataSource source = openStudy(test::fixture("version-1.asnmf")).study.data[0];
    QCOMPARE(loadDataset(source, {})->contentHash, results.facts.contentHash);
  }

  void everyVersionIsStored() {
    for (int version = 1; version <= kStudyFormatVersion; ++version) {
      const QByteArray saved = test::readFile(test::fixture(QString("version-%1.asnmf").arg(version)));
      QCOMPARE(QJsonDocument::fromJson(saved)["format_version"].toInt(), version);
    }
  }

  void everyStoredVersionTrainsAgainToItsNumbers_data() {
    QTest::addColumn<QString>("name");
    for (const QString& name : QDir(test::fixture("")).entryList({"version-*.asnmf"}))
      QTest::newRow(qPrintable(name)) << name;
  }

  // Each instruction set rounds in its own way, so this also shows that no saved number hangs on a near tie.
  void everyStoredVersionTrainsAgainToItsNumbers() {
    QFETCH(QString, name);
    const Document opened = openStudy(test::fixture(name));
    const DatasetPtr dataset = loadDataset(opened.study.data[0], {});
    const DatasetResults& saved = opened.results[0];
    QCOMPARE(dataset->contentHash, saved.facts.contentHash);
    QVERIFY(saved.isComplete(opened.study, 0));
    test::onEveryInstructionSet([&] {
      Trainer trainer(0);
      DatasetResults again = runStudy(opened.study, 0, *dataset, saved, trainer, {}, {}, Rerun::AllSaved);
      for (const auto& [key, cell] : saved.cells) {
        if (opened.study.modelOf(key.model) == nullptr) continue;  // An outside model has nothing to train.
        // A file holds no per-user scores, so these come from a new fit.
        QVERIFY(!cell.result->hasUserScores() && again.current(key)->hasUserScores());
        QCOMPARE(toJson(again.current(key)->resolution), toJson(cell.result->resolution));
        for (const auto& [measure, score] : cell.result->scores)
          QCOMPARE_LT(std::abs(again.current(key)->scores.at(measure).value - score.value), 1e-4);
      }
      const StabilityResults& stability = saved.stability;
      const auto measurements = std::ssize(stability.itemHoldouts) + (stability.rankSweep ? 1 : 0) +
                                std::ranges::count_if(stability.churn, [&](const auto& entry) {
                                  return opened.study.modelOf(entry.first.model) != nullptr;
                                });
      const Reproduction reproduction = reproduceStability(opened.study, 0, *dataset, again, trainer, {});
      QCOMPARE(reproduction.repeated, measurements);
      QCOMPARE_LT(reproduction.largestDifference, 1e-3);
    });
  }

  void aFileOfTheThirdVersionOpensWhole() {
    Document opened = openStudy(test::fixture("version-3.asnmf"));
    const QJsonValue original =
        QJsonDocument::fromJson(test::readFile(test::fixture("version-3.asnmf")))["results"][0];
    const QJsonValue converted = toJson(opened.results[0]);
    for (const char* part : {"cells", "paired_tests", "fit_times", "stability"}) {
      QVERIFY2(!original[part].isUndefined(), part);
      QCOMPARE(converted[part], original[part]);
    }
    QCOMPARE(opened.shownModels(), (QStringList{"as-nmf", "No graph", "popular", "Mine"}));

    // What it ran before.
    Study& study = opened.study;
    study.showRank(3);
    study.removeVariant("No graph");
    study.sweeps.clear();
    study.outside.clear();
    study.onlyProtocol.reset();
    study.timesFits = false;
    opened.alignResults();
    QVERIFY(opened.results[0].isComplete(study, 0));
  }

  void anEditedFileShowsItsResultsAsOutOfDate_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("field");
    QTest::addColumn<QJsonValue>("value");
    for (const char* name : {"version-1.asnmf", "version-2.asnmf"}) {
      QTest::addRow("%s tune", name) << name << "tune"
                                     << QJsonValue(!openStudy(test::fixture(name)).study.tune);
      QTest::addRow("%s lambda", name)
          << name << "settings" << QJsonValue(QJsonObject{{"as-nmf", QJsonObject{{"lambda", 0.123}}}});
    }
  }
  void anEditedFileShowsItsResultsAsOutOfDate() {
    QFETCH(QString, name);
    QFETCH(QString, field);
    QFETCH(QJsonValue, value);
    QJsonObject saved = QJsonDocument::fromJson(test::readFile(test::fixture(name))).object();
    QJsonObject study = saved["study"].toObject();
    study[field] = value;
    saved["study"] = study;
    const Document opened = openStudy(test::writeFile(path_, QJsonDocument(saved).toJson()));
    QVERIFY(opened.results[0].cells.at({"as-nmf", 80, opened.study.chartRank, 0}).stale);
    QVERIFY(opened.results[0].tests.empty());
  }

  void pathsFollowAMovedStudy() {
    Document document = test::smallDocument();
    document.study.data = {{folder_.filePath("data/ratings.csv"), folder_.filePath("test.csv")}};
    document.alignResults();
    saveStudy(document, path_);
    const DataSource moved =
        openStudy(test::writeFile(folder_.filePath("moved/study.asnmf"), test::readFile(path_)))
            .study.data[0];
    QCOMPARE(moved.path, folder_.filePath("moved/data/ratings.csv"));
    QCOMPARE(relocated(moved, "/new/data/ratings.csv").testPath, "/new/test.csv");
    QCOMPARE(relocated({"/old/yelp2018"}, "/new/yelp2018/train.txt").path, "/new/yelp2018");
  }

  void staleResultsStayStale() {
    Document document = test::completed(test::smallDocument());
    document.study.showRank(6);
    document.alignResults();
    saveStudy(document, path_);
    const Document opened = openStudy(path_);
    QCOMPARE(opened.results[0].cells.size(), document.results[0].cells.size());
    QCOMPARE(opened.results[0].countMissing(opened.study, 0), 16);
  }

  void badFilesAreExplained_data() {
    QTest::addColumn<QByteArray>("before");
    QTest::addColumn<QByteArray>("after");
    QTest::addColumn<QString>("cause");
    const auto row = [](const char* name, const QByteArray& before, const QByteArray& after,
                        const QString& cause) { QTest::newRow(name) << before << after << cause; };
    row("newer", "\"format_version\":" + QByteArray::number(kStudyFormatVersion), "\"format_version\":99",
        "newer asnmf");
    row("other JSON", "asnmf-study", "other", "not an asnmf study");
    row("broken", "\"view\":{", "\"view\":", "damaged");
    row("missing field", "\"users_scored\"", "\"x\"", "users_scored");
    row("out of range", "\"repeats\":2", "\"repeats\":0", "repeats");
    row("rank 0", "\"resolved\":{\"rank\":4", "\"resolved\":{\"rank\":0", "rank below 1");
    row("no such dataset", "\"dataset\":0", "\"dataset\":3", "damaged");
  }

  void badFilesAreExplained() {
    QFETCH(QByteArray, before);
    QFETCH(QByteArray, after);
    QFETCH(QString, cause);
    saveStudy(test::completed(test::smallDocument()), path_);
    test::writeFile(path_, test::readFile(path_).replace(before, after));
    const QString message = test::errorOf([&] { openStudy(path_); });
    QVERIFY2(message.contains(cause), qPrintable(message));
  }
};

ASNMF_REGISTER_TEST(StudyFileTest)

}  // namespace asnmf

#include "study_file_test.moc"
