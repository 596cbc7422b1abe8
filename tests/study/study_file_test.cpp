#include "core/study_file/study_file.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>

#include "core/running/runner.h"
#include "core/stability/rank_sweep.h"
#include "core/stability/reproduce.h"
#include "core/study_file/saved_fields.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class StudyFileTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString path_ = folder_.filePath("study.asnmf");

  static QJsonObject inFormOfVersion3(QJsonObject result) {
    const QJsonObject replacements = result.take("replacements").toObject();
    for (const QString& name : replacements.keys()) result[name] = replacements[name];
    if (result.take("kind") != Churn::kKind) return result;
    std::map<int, QJsonObject> byK;
    for (QJsonObject value : objectsIn(result.take("values"), "values")) {
      const int k = value.take("k").toInt();
      const QString refit = value.take("refit").toString();
      byK[k][refit] = value;
    }
    QJsonArray list;
    for (const int k : fromJson<std::vector<int>>(result.take("ks"), "ks")) {
      byK[k]["k"] = k;
      list.append(byK[k]);
    }
    result["by_k"] = list;
    return result;
  }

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
                     {{"ndcg-by-k", "Gain"}},
                     {{"shop", {"POST", "1,2"}}}};
    document = test::completed(document);
    document.alignResults();
    saveStudy(document, path_);

    const Document opened = openStudy(path_);
    QVERIFY(opened.study == document.study);
    QVERIFY(opened.view == document.view);
    QVERIFY(opened.results[0].facts == document.results[0].facts);
    QVERIFY(opened.results[0].isComplete(opened.study, 0));
    QCOMPARE(test::savedCells(opened.results[0]), test::savedCells(document.results[0]));
    QCOMPARE(test::savedTests(opened.results[0]), test::savedTests(document.results[0]));
    QCOMPARE(studyFileContent(opened, {}), studyFileContent(document, {}));
  }

  // Saved paired tests are found by keys that are made from these.
  void aDigestFollowsNamesAndValuesAlone() {
    const auto digestOf = [](const char* text) { return digest(QJsonDocument::fromJson(text).object()); };
    QCOMPARE(digestOf(R"({"a": 1, "é": [0.0, "x"]})"), digestOf(R"({"\u00e9":[-0.0,"x"],"a":1.0e0})"));
    const QSet distinct{digestOf(R"({"a": 1, "b": 2})"), digestOf(R"({"a": 2, "b": 1})"),
                        digestOf(R"({"a": [1, 2]})"),    digestOf(R"({"a": [2, 1]})"),
                        digestOf(R"({"a": "1"})"),       digestOf(R"({"a": 1})")};
    QCOMPARE(distinct.size(), 6);
  }

  void anAlteredResultIsComputedAgain() {
    const Document document = test::completed(test::smallDocument());
    saveStudy(document, path_);
    QByteArray saved = test::readFile(path_);
    const QByteArray before = "\"users_scored\":1";
    saved[saved.indexOf(before) + before.size() - 1] = '7';
    const Document opened = openStudy(test::writeFile(path_, saved));
    QCOMPARE(opened.results[0].countMissing(opened.study, 0), 1);
    QCOMPARE(test::savedTests(test::completed(opened).results[0]), test::savedTests(document.results[0]));
  }

  void aStudySavedBeforeAMetricWasAddedGetsItFromTheNextRun() {
    Document document = test::completed(test::smallDocument());
    QVERIFY(!document.results[0].lacksNewerMetrics());
    test::editCells(document.results[0], [](CellResult& cell) {
      std::erase_if(cell.scores, [](const auto& entry) { return entry.first.metric == Metric::Gini; });
    });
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
    QVERIFY(results.rankSweep(opened.study) != nullptr);

    saveStudy(opened, path_);
    const Document again = openStudy(path_);
    QVERIFY(again.study == opened.study && again.view == opened.view);
    QCOMPARE(studyFileContent(again, {}), studyFileContent(opened, {}));
    const QJsonValue original = QJsonDocument::fromJson(saved)["results"][0];
    const QJsonArray converted = test::savedCells(again.results[0]);
    QCOMPARE(test::savedTests(again.results[0]), original["paired_tests"].toArray());
    for (qsizetype cell = 0; cell < original["cells"].toArray().size(); ++cell) {
      for (const char* field : {"scores", "bound_inputs", "fit_seconds"})
        QCOMPARE(converted[cell][field], original["cells"][cell][field]);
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
    for (const QString& name : QDir(test::fixture("")).entryList({"version-[1-5]*.asnmf"}))
      QTest::newRow(qPrintable(name)) << name;
  }

  // Each instruction set rounds in its own way, so this also shows that no saved number hangs on a near tie.
  void everyStoredVersionTrainsAgainToItsNumbers() {
    QFETCH(QString, name);
    const Document opened = openStudy(test::fixture(name));
    const DatasetPtr dataset = loadDataset(opened.study.data[0], {});
    for (const Command& command : opened.study.commands) command.allow();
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
      const ResultStore shown = opened.resultsInUse();
      const auto measurements =
          std::ssize(shown.all<ItemHoldout>()) +
          std::ranges::count_if(shown.all<RankSweep>(), &RankSweep::isOfLadder) +
          std::ranges::count_if(shown.all<Churn>(), [](const Churn* churn) { return churn->filesKey == 0; });
      const Reproduction reproduction = reproduceStability(opened.study, 0, *dataset, again, trainer, {});
      QCOMPARE(reproduction.repeated, measurements);
      QCOMPARE_LT(reproduction.largestDifference, 1e-3);
    });
  }

  void aFileOfTheFifthVersionKeepsItsSeenItemsAndItsCurve() {
    const Document opened = test::reopened(openStudy(test::fixture("version-5-time.asnmf")));
    QVERIFY(opened.study.seen == Seen::Allowed && opened.shownModels().contains("blend"));
    QVERIFY(curveOf(opened.study, opened.results[0]) && opened.results[0].rankSweep(opened.study));
  }

  void aFileOfTheThirdVersionOpensWhole() {
    Document opened = openStudy(test::fixture("version-3.asnmf"));
    const QJsonValue original =
        QJsonDocument::fromJson(test::readFile(test::fixture("version-3.asnmf")))["results"][0];
    const DatasetResults results = test::reopened(opened).results[0];
    QCOMPARE(test::savedTests(results), original["paired_tests"].toArray());
    QList<QJsonObject> converted;
    for (const ResultPtr& result : results.store.all())
      converted << inFormOfVersion3(toJson(*result).toObject());
    const QJsonValue stability = original["stability"];
    for (const QJsonValue& list :
         {original["cells"], original["fit_times"], stability["item_holdouts"], stability["churn"]}) {
      QVERIFY(!list.toArray().isEmpty());
      for (QJsonObject entry : objectsIn(list, "list")) {
        entry.remove("name");
        entry.remove("swept");
        QVERIFY2(converted.contains(entry), QJsonDocument(entry).toJson());
      }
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

  void anOldSplitByTimeOfRepeatedPairsIsOutOfDate() {
    QByteArray saved = test::readFile(test::fixture("version-3.asnmf")).replace("\"new-users\"", "\"time\"");
    const auto countStale = [&] {
      const Document opened = openStudy(test::writeFile(path_, saved));
      return std::ranges::count_if(opened.results[0].cells,
                                   [](const auto& entry) { return entry.second.stale; });
    };
    QCOMPARE(countStale(), 0);
    saved.replace("\"preprocessing\":[",
                  "\"preprocessing\":[\"2 rows repeated a pair and were merged into it.\"");
    QCOMPARE(countStale(), 6);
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

  void aQuestionThatCameLaterDoesNotKeepAStudyFromItsData() {
    QByteArrayList lines = test::smallDatasetLines();
    for (int line = 0; line < lines.size(); ++line)
      lines[line] = lines[line].split(',').first(2).join(',') + (line % 3 == 0 ? ",left" : ",right");
    const DataSource source{
        test::writeFile(folder_.filePath("swipes.csv"), "user,item,way\n" + lines.join('\n'))};
    const std::uint64_t saved = loadDataset({source.path, {}, {.acceptDoubts = true}})->contentHash;
    QCOMPARE(loadSavedDataset(source, saved, {})->contentHash, saved);
    QVERIFY_THROWS_EXCEPTION(ImportQuestion, loadSavedDataset(source, saved + 1, {}));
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
    row("newer", "\"format_version\":" + QByteArray::number(kRatingsFormatVersion), "\"format_version\":99",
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
