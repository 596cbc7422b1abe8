#include "core/running/runner.h"

#include <QTemporaryDir>

#include <set>
#include <thread>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/evaluation/evaluate.h"
#include "core/models/factor_model.h"
#include "core/running/result_folder.h"
#include "core/study/borrowing.h"
#include "core/study_file/saved_fields.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class RunnerTest : public QObject {
  Q_OBJECT

  const DatasetPtr data_ = test::smallDataset();
  static constexpr Measure kAccuracy{Protocol::Sampled, Metric::HitRate, 10};

 private Q_SLOTS:
  void everyFieldThatAResultDependsOnChangesItsKey() {
    Study base = test::smallDocument().study;
    base.tune = true;
    base.showRank(kAutoRank);
    base.outside = {{"Mine", "scores.csv", 0, base.splitSpec(80, 0)}};
    const CellKey usual{"wmf", 80, kAutoRank, 0};
    const CellKey outside{"Mine", 80, 0, 0};
    std::set<std::uint64_t> keys;
    const auto isNew = [&](const std::function<void(Study&)>& edit, const CellKey& key,
                           const DatasetFacts& facts = {.name = "", .contentHash = 1}) {
      Study study = base;
      if (edit) edit(study);
      return keys.insert(study.cellRequest(0, facts, key).key()).second;
    };
    for (const CellKey& key : {usual,
                               outside,
                               {"sisa", 80, kAutoRank, 0},
                               {"wmf", 60, kAutoRank, 0},
                               {"wmf", 80, 4, 0},
                               {"wmf", 80, kAutoRank, 1}})
      QVERIFY(isNew({}, key));
    QVERIFY(isNew({}, usual, {.name = "", .contentHash = 2}));
    const DatasetFacts otherEvents{.name = "", .contentHash = 1, .eventsHash = 1};
    QVERIFY(!isNew({}, usual, otherEvents));
    QVERIFY(isNew([](Study& study) { study.split = SplitKind::Time; }, usual, otherEvents));
    QVERIFY(isNew([](Study& study) { study.task = Task::Ratings; }, usual));
    QVERIFY(isNew([](Study& study) { study.split = SplitKind::Time; }, usual));
    QVERIFY(isNew([](Study& study) { study.ks = {5, 11}; }, usual));
    QVERIFY(isNew([](Study& study) { study.tune = false; }, usual));
    QVERIFY(isNew([](Study& study) { study.tuning.budget = 5; }, usual));
    for (const Measure target : {kAccuracy,
                                 {Protocol::Full, Metric::HitRate, 10},
                                 {Protocol::Full, Metric::Ndcg, 10},
                                 {Protocol::Full, Metric::Ndcg, 5}}) {
      QVERIFY(isNew([&](Study& study) { study.tuning.target = target; }, usual));
    }
    for (const char* name : {"rank", "wmf.iterations"}) {
      for (const Range range : {Range{2, 8}, {2, 9}, {3, 9}})
        QVERIFY(isNew([&](Study& study) { study.tuning.ranges[name] = range; }, usual));
    }
    for (const SettingSpec& spec : modelNamed("wmf").settingSpecs()) {
      for (const double value : {0.5, 0.5000001})
        QVERIFY(isNew([&](Study& study) { study.settings["wmf"][spec.name] = value; }, usual));
    }
    QVERIFY(isNew([](Study& study) { study.outside[0].fileHash = 9; }, outside));
    QVERIFY(isNew([](Study& study) { study.outside[0].topLists = true; }, outside));
    for (const TrainedOn part : {TrainedOn::Split, TrainedOn::Items, TrainedOn::AllData})
      QVERIFY(keys.insert(base.fitRequest(*data_, usual, part).key()).second);

    QVERIFY(!isNew([](Study& study) { study.settings["bpr"]["step"] = 0.1; }, usual));
    QVERIFY(!isNew([](Study& study) { study.tuning.ranges["bpr.step"] = {0.1, 0.2}; }, usual));
    QVERIFY(!isNew([](Study& study) { study.repeats = 9; }, usual));
  }

  void anEditOutdatesOnlyWhatDependsOnIt() {
    Document document = test::smallDocument();
    document.study.settings["as-nmf"]["popularity"] = 0.0;  // That factor would count in r.
    document = test::completed(document);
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
    test::editCells(document.results[0], [](CellResult& cell) { cell.request.fit.settings.clear(); });
    const DatasetResults saved = test::reopened(document).results[0];

    Trainer trainer(0);
    const DatasetResults again = runStudy(document.study, 0, *data_, saved, trainer, {}, {}, Rerun::AllSaved);
    const CellKey key{"wmf", 80, 4, 0};
    QVERIFY(again.current(key)->hasUserScores());
    QCOMPARE(again.current(key)->scores.at(kAccuracy).value, saved.current(key)->scores.at(kAccuracy).value);

    document.study.ks = {7};
    QCOMPARE(runStudy(document.study, 0, *data_, saved, trainer, {})
                 .current(key)
                 ->resolution.settings["iterations"],
             1);
  }

  void aCellWithSavedSettingsAndAFreshOneAreNotMistakenForEachOther() {
    const Document fresh = test::completed(test::smallDocument());
    Document repeated = fresh;
    test::editCells(repeated.results[0], [](CellResult& cell) { cell.resolution.version = "1.2.0"; });
    const auto taken = [](Document document, const Document& from) {
      Borrowing borrowing(document);
      for (const ResultPtr& result : from.store().all()) borrowing.offer(result);
      return borrowing.take();
    };
    Document empty = test::smallDocument();
    empty.attach(0, *data_);
    QCOMPARE(taken(empty, fresh), 20);
    QCOMPARE(taken(empty, repeated), 0);
    QCOMPARE(taken(test::reopened(repeated), repeated), 20);
    QCOMPARE(taken(test::reopened(repeated), fresh), 0);
  }

  void aSearchThatMemoryCutsShortHasAnotherKey() {
    Study study = test::smallDocument().study;
    study.showRank(kAutoRank);
    DatasetFacts facts = DatasetFacts::of(*data_);
    QCOMPARE(limitRankSearch(study, facts), "");
    const std::uint64_t whole = study.fitRequest(facts, study.shownCell("wmf")).key();
    // The factors alone fill the memory at rank 1,024.
    facts.users = facts.items = static_cast<Index>(usableMemory() / (2 * 1024 * sizeof(float)));
    QVERIFY(limitRankSearch(study, facts).contains("ends at"));
    QCOMPARE_LT(study.tuning.rankRange().high, 1024);
    QVERIFY(study.fitRequest(facts, study.shownCell("wmf")).key() != whole);
  }

  void theStoreForgetsOnlyWhatHasBeenOutOfUseForLongest() {
    ResultStore inUse;
    inUse.record(PairTests{0});
    ResultStore store = inUse;
    for (std::uint64_t key = 1; key <= 700; ++key) store.record(PairTests{key});
    store.trim(inUse);
    QCOMPARE(store.all().size(), 601U);
    QVERIFY(store.find<PairTests>(0) && store.find<PairTests>(101) && !store.find<PairTests>(100));
  }

  void cacheKeepsTheMostRecentWithinItsLimit() {
    Cache cache(2 * Matrix(10, 16).bytes());
    for (const std::uint64_t key : {1, 2, 1, 3}) cache.obtain(key, [] { return Matrix(10, 16); });
    QVERIFY(cache.peek<Matrix>(1) && cache.peek<Matrix>(3) && !cache.peek<Matrix>(2));
    QCOMPARE(cache.obtain(4, [] { return Matrix(100, 16); })->rows(), 100);
    QCOMPARE(cache.bytes(), 2 * Matrix(10, 16).bytes());
  }

  void aStoppedRunResumesFromItsFinishedCells() {
    const QTemporaryDir folder;

    const Study study = test::smallDocument().study;
    Trainer trainer(0);
    ResultFolder unfinished(folder.filePath("unfinished"));
    DatasetResults begun;
    begun.store.listen([&](const Result& result) { unfinished.write(result); });
    std::stop_source stop;
    DatasetResults finished;
    const auto stopMidway = [&](const DatasetResults& update) {
      finished = update;
      if (update.cells.size() >= 6) stop.request_stop();
    };
    QVERIFY_THROWS_EXCEPTION(
        Stopped, runStudy(study, 0, *data_, begun, trainer, Progress(stop.get_token()), stopMidway));

    DatasetResults found;
    QCOMPARE(unfinished.read([&](const ResultPtr& result) { found.store.put(result); }), QStringList());
    const DatasetResults resumed = runStudy(study, 0, *data_, found, trainer, {});
    // Equal timings show that these were not trained again.
    for (const auto& [key, cell] : finished.cells)
      QCOMPARE(toJson(*resumed.current(key)), toJson(*cell.result));
    QCOMPARE(test::savedTests(resumed), test::savedTests(test::completed(test::smallDocument()).results[0]));
    unfinished.removeIfAllIn(resumed.store);
    QVERIFY(!QFileInfo::exists(folder.filePath("unfinished")));
  }

  void aRankThatCannotFitIsRefusedWithItsSize() {
    Document document = test::smallDocument();
    document.study.showRank(2'000'000'000);
    QVERIFY(test::errorOf([&] { test::completed(document); }).contains("would need"));
  }

  void aFailureDoesNotDisturbTasksBesideIt() {
    const Split split = makeSplit(*data_, {});
    const Factors expected = factorModelNamed("wmf").fit(split.train, {}, {});
    std::atomic<bool> started = false;
    Factors beside;
    const auto task = [&](int index) {
      if (index == 1) {
        while (!started) std::this_thread::yield();
        throw Error("second");
      }
      started = true;
      beside = factorModelNamed("wmf").fit(split.train, {}, {});
    };
    QCOMPARE(test::errorOf([&] { forEachConcurrently(2, task); }), "second");
    QVERIFY(beside.users == expected.users);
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
      const CellKey key{model, 0, kAutoRank, 0};
      const auto itemsOf = [&](const Dataset& dataset) {
        const DatasetPtr shared = share(dataset);
        return trainer.fit(*shared, study.fitRequest(*shared, key), nullptr, {})->model->factors()->items;
      };
      QVERIFY(itemsOf(whole) == itemsOf(halved));
    }
  }

  void pairedTestsFindARealDifference() {
    const Document document = test::completed(test::smallDocument());
    const std::vector<Comparison>& tests = document.results[0].tests.at({80, 4}).comparisons;
    const qsizetype models = document.study.builtInModels().size();
    QCOMPARE(std::ranges::count(tests, kAccuracy, &Comparison::measure), models * (models - 1) / 2);
    const Comparison& test = *std::ranges::find_if(tests, [](const Comparison& entry) {
      return entry.measure == kAccuracy && entry.first == "wmf" && entry.second == "popular";
    });
    QVERIFY(test.difference > 0.05 && test.adjustedPValue < 1e-4 && test.adjustedPValue > test.pValue);
  }
};

ASNMF_REGISTER_TEST(RunnerTest)

}  // namespace asnmf

#include "runner_test.moc"
