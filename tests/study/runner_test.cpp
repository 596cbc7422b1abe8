#include "core/study/runner.h"

#include <QTemporaryDir>

#include <thread>

#include "core/base/parallel.h"
#include "core/evaluation/evaluate.h"
#include "core/study/journal.h"
#include "core/study/results_json.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class RunnerTest : public QObject {
  Q_OBJECT

  const DatasetPtr data_ = test::smallDataset();
  static constexpr Measure kAccuracy{Protocol::Sampled, Metric::HitRate, 10};

 private Q_SLOTS:
  void anEditOutdatesOnlyWhatDependsOnIt() {
    Document document = test::completed(test::smallDocument());
    QVERIFY(document.results[0].isComplete(document.study, 0));
    document.study.showRank(8);
    document.alignResults();
    const DatasetResults& results = document.results[0];
    QVERIFY(results.summary(document.study, "wmf", {80, 8}, kAccuracy)->stale);
    QVERIFY(!results.summary(document.study, "popular", {80, 8}, kAccuracy)->stale);
    QCOMPARE(results.boundInputs(document.study, {80, 8})->inputs.rank, 8);
    QVERIFY(results.tests.empty());

    document.study.showRank(4);
    document.study.settings["wmf"]["iterations"] = 2.0;
    document.alignResults();
    QCOMPARE(results.countMissing(document.study, 0), 4);
  }

  void anotherKRetrainsNothing() {
    Study study = test::smallDocument().study;
    Trainer trainer(100'000'000);
    const DatasetResults first = runStudy(study, 0, *data_, {}, trainer, {});
    study.ks = {7};
    const DatasetResults second = runStudy(study, 0, *data_, first, trainer, {});
    for (const auto& [key, cell] : second.cells) {
      QVERIFY(cell.result->fitSeconds == first.current(key)->fitSeconds);
      QVERIFY(cell.result->scores.contains({Protocol::Full, Metric::Ndcg, 7}));
    }
  }

  void aSavedCellRunsAgainWithTheSettingsThatItHad() {
    // As if an earlier version's default had been one iteration.
    Document document = test::smallDocument();
    document.study.settings["wmf"]["iterations"] = 1.0;
    document = test::completed(document);
    document.study.settings.clear();
    const DatasetResults saved = resultsFromJson(toJson(document.results[0]), document.study, 0);

    document.study.models.removeAll("bpr");
    Trainer trainer(0);
    const DatasetResults again = runStudy(document.study, 0, *data_, saved, trainer, {});
    const CellKey key{"wmf", 80, 4, 0};
    QVERIFY(again.current(key)->hasUserScores());
    QCOMPARE(again.current(key)->scores.at(kAccuracy).value, saved.current(key)->scores.at(kAccuracy).value);
  }

  void cacheKeepsTheMostRecentWithinItsLimit() {
    Cache cache(2 * Matrix(10, 16).bytes());
    for (const std::uint64_t key : {1, 2, 1, 3}) cache.obtain(key, [] { return Matrix(10, 16); });
    QVERIFY(cache.peek<Matrix>(1) && cache.peek<Matrix>(3) && !cache.peek<Matrix>(2));
    QCOMPARE(cache.obtain(4, [] { return Matrix(100, 16); })->rows(), 100);
    QCOMPARE(cache.bytes(), 2 * Matrix(10, 16).bytes());
  }

  void aStoppedRunResumesFromItsJournal() {
    const QTemporaryDir folder;
    const Journal journal(folder.filePath("unfinished"));
    const Study study = test::smallDocument().study;
    Trainer trainer(0);
    std::stop_source stop;
    DatasetResults finished;
    const auto stopMidway = [&](const DatasetResults& update) {
      finished = update;
      if (update.cells.size() >= 6) stop.request_stop();
    };
    QVERIFY_THROWS_EXCEPTION(
        Stopped, runStudy(study, 0, *data_, {}, trainer, Progress(stop.get_token()), {stopMidway, &journal}));

    const DatasetResults resumed = runStudy(study, 0, *data_, {}, trainer, {}, {.journal = &journal});
    // Equal timings show that these were not trained again.
    for (const auto& [key, cell] : finished.cells)
      QCOMPARE(toJson(*resumed.current(key)), toJson(*cell.result));
    QCOMPARE(toJson(resumed)["paired_tests"],
             toJson(test::completed(test::smallDocument()).results[0])["paired_tests"]);
    journal.discard();
    QVERIFY(!QFileInfo::exists(folder.filePath("unfinished")));
  }

  void aRankThatCannotFitIsRefusedWithItsSize() {
    Document document = test::smallDocument();
    document.study.showRank(2'000'000'000);
    QVERIFY(test::errorOf([&] { test::completed(document); }).contains("would need"));
  }

  void aFailureDoesNotDisturbTasksBesideIt() {
    const Split split = makeSplit(*data_, {});
    const Fit expected = modelNamed("wmf").fit(split.train, {}, {});
    std::atomic<bool> started = false;
    Fit beside;
    const auto task = [&](int index) {
      if (index == 1) {
        while (!started) std::this_thread::yield();
        throw Error("second");
      }
      started = true;
      beside = modelNamed("wmf").fit(split.train, {}, {});
    };
    QCOMPARE(test::errorOf([&] { forEachSideBySide(2, task); }), "second");
    QVERIFY(beside.users == expected.users);
  }

  void tuningGivesEveryModelOneBudgetAndChoosesItsBest() {
    const Split split = makeSplit(*data_, {});
    for (const char* name : {"as-nmf", "wmf", "bpr", "sisa"}) {
      const std::vector<Trial> trials = tune(modelNamed(name), split.train, {.rank = 4}, {});
      QCOMPARE(std::ssize(trials), kTuningBudget);
      QCOMPARE(std::ranges::count(trials, true, &Trial::chosen), 1);
      QVERIFY(std::ranges::max(trials, {}, &Trial::score).chosen);
    }
    for (const Trial& trial :
         tune(modelNamed("wmf"), split.train, {.rank = 4, .settings = {{"lambda", 0.03}}}, {})) {
      QCOMPARE(trial.settings["lambda"].toDouble(), 0.03);
    }
  }

  void tuningIsBlindToTheTestPart() {
    Dataset whole = *data_;
    for (std::int64_t entry = 0; entry < whole.pairs.entries(); ++entry)
      whole.inTestFile.push_back(entry % 4 == 0 ? 1 : 0);
    Dataset halved = whole;
    for (std::int64_t entry = 0; entry < halved.pairs.entries(); entry += 8) halved.isInteraction[entry] = 0;
    Study study = test::smallDocument().study;
    study.split = SplitKind::Given;
    study.tune = true;
    Trainer trainer(0);
    for (const char* model : {"as-nmf", "bpr"}) {
      const CellKey key{model, 0, 4, 0};
      QVERIFY(trainer.fit(*share(whole), study, key, {})->fit.items ==
              trainer.fit(*share(halved), study, key, {})->fit.items);
    }
  }

  void pairedTestsFindARealDifference() {
    const Document document = test::completed(test::smallDocument());
    const std::vector<Comparison>& tests = document.results[0].tests.at({80, 4}).comparisons;
    QCOMPARE(std::ranges::count(tests, kAccuracy, &Comparison::measure), 10);
    const Comparison& test = *std::ranges::find_if(tests, [](const Comparison& entry) {
      return entry.measure == kAccuracy && entry.first == "wmf" && entry.second == "popular";
    });
    QVERIFY(test.difference > 0.05 && test.adjustedPValue < 1e-4 && test.adjustedPValue > test.pValue);
  }
};

ASNMF_REGISTER_TEST(RunnerTest)

}  // namespace asnmf

#include "runner_test.moc"
