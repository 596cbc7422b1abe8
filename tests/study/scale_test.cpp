#include <tbb/global_control.h>

#include <set>
#include <thread>

#include "core/base/time_left.h"
#include "core/data/synthetic.h"
#include "core/running/runner.h"
#include "core/study/paired_tests.h"
#include "core/study_file/saved_fields.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class StudyScaleTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void spilledScoresGiveTheSameTests() {
    const Document document = test::completed(test::smallDocument());
    DatasetResults spilled = document.results[0];
    test::editCells(spilled, [](CellResult& cell) {
      const std::size_t before = cell.bytes();
      cell.spillIfLarge(0);
      QVERIFY(cell.hasUserScores() && cell.bytes() < before / 2);
    });
    spilled.store.removeIf([](const Result& any) { return std::holds_alternative<PairTests>(any); });
    for (auto& [group, tests] : spilled.tests) tests = compareModels(document.study, 0, spilled, group, {});
    QCOMPARE(test::savedCells(spilled), test::savedCells(document.results[0]));
    QCOMPARE(test::savedTests(spilled), test::savedTests(document.results[0]));
  }

  void twoJobsShareOneFit() {
    const Study study = test::smallDocument().study;
    const FitRequest request = study.fitRequest(*test::smallDataset(), {"as-nmf", 80, 32, 0});
    Trainer trainer(100'000'000);
    std::shared_ptr<const Trained> other;
    std::thread job([&] { other = trainer.fit(*test::smallDataset(), request, nullptr, {}); });
    const auto own = trainer.fit(*test::smallDataset(), request, nullptr, {});
    job.join();
    QCOMPARE(own, other);
  }

  void theShownBarsComeFirst() {
    Study study = test::smallDocument().study;
    study.models << "ease";
    std::vector<CellKey> keys = study.cells(0);
    sortForRunning(keys, study, *test::smallDataset());
    QStringList order;
    for (const CellKey& key : std::span(keys).first(12)) order << key.model + QString::number(key.rate);
    QCOMPARE(order.join(' '),
             "as-nmf80 bpr80 wmf80 sisa80 popular80 as-nmf60 wmf60 sisa60 popular60 ease80 bpr60 ease60");
  }

  void theFirstRepeatOfEveryBarComesBeforeAnySecond() {
    Document document = test::smallDocument();
    Study& study = document.study;
    study.models = QStringList{"wmf", "popular", "ease"};
    study.seed = 7;
    study.ranks = {4, 8};
    study.variants = {{.name = "Wide", .model = "wmf", .rank = 6}};
    study.setSweep({"wmf", "iterations", {1.0, 2.0}});
    study.data.push_back(study.data.front());
    document.alignResults();
    const std::vector<DatasetPtr> datasets{
        test::smallDataset(),
        makeSynthetic({.users = 120, .items = 130, .groups = 3, .meanInteractions = 20})};

    std::vector<RunTarget> targets = targetsOf(document, datasets);
    std::set<std::pair<int, CellKey>> arrived;
    std::vector<int> seeds;
    for (RunTarget& target : targets) {
      target.onUpdate = [&, index = target.index](const DatasetResults& update) {
        for (const auto& entry : update.cells) {
          if (arrived.emplace(index, entry.first).second) seeds.push_back(entry.first.seed);
        }
      };
    }
    std::vector<double> shares;
    Workload work(Progress({}, [&](const Progress::State& state) { shares.push_back(state.share()); }));
    const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);
    Trainer trainer(0);
    runStudy(study, targets, trainer, work);
    QCOMPARE(seeds.size(), 2 * study.cellsAndSweeps(0).size());
    QVERIFY(std::ranges::is_sorted(seeds));
    // One bar serves both datasets.
    QVERIFY(std::ranges::is_sorted(shares) && shares.back() > 0);
    for (const int index : {0, 1}) QVERIFY(document.results[index].isComplete(study, index));
  }

  void aDatasetThatCannotRunLeavesTheOthersTheirResults() {
    Document document = test::smallDocument();
    document.study.models = QStringList{"popular"};
    document.study.split = SplitKind::Time;
    document.study.data.push_back(document.study.data.front());
    document.alignResults();
    const auto timeless = std::make_shared<Dataset>(*test::smallDataset());
    timeless->times.clear();
    const std::vector<DatasetPtr> datasets{timeless, test::smallDataset()};
    std::vector<RunTarget> targets = targetsOf(document, datasets);
    int failures = 0;
    targets[0].onFailure = [&](const std::exception_ptr&) { ++failures; };
    Trainer trainer(0);
    Workload work{Progress()};
    runStudy(document.study, targets, trainer, work);
    QCOMPARE(failures, 1);
    QVERIFY(document.results[1].isComplete(document.study, 1));
  }

  void partsGetEvenSharesOfEachModel() {
    Study study = test::smallDocument().study;
    study.repeats = 4;
    for (int number = 1; number <= 4; ++number) {
      const std::vector<CellKey> keys = cellsOfPart(study, {number, 4}).front();
      for (const QString& model : study.models) QCOMPARE(std::ranges::count(keys, model, &CellKey::model), 2);
    }
  }

  void resultsOfSeveralMachinesAreReported() {
    Document document = test::completed(test::smallDocument());
    QCOMPARE(document.mixedOrigins(), "");
    Cell& cell = document.results[0].cells.begin()->second;
    CellResult elsewhere = *cell.result;
    elsewhere.origin.instructionSet = "RVV";
    cell.result = std::make_shared<const CellResult>(fromJson<CellResult>(toJson(elsewhere), "cell"));
    QVERIFY(
        document.mixedOrigins().contains(QString("1 from asnmf %1 with RVV").arg(elsewhere.origin.version)));
  }

  void theTimeLeftFollowsThePace() {
    TimeLeft left;
    const auto at = [&](int done, int total, double now) {
      return left.describe({"Work", done, total}, now);
    };
    QCOMPARE(at(0, 100, 50), "Work");
    QCOMPARE(at(1, 100, 52), "Work");
    QCOMPARE(at(10, 100, 70), "Work (about 3 min left)");
    QCOMPARE(at(90, 100, 230), "Work (about 20 s left)");
    QCOMPARE(at(0, 10, 240), "Work");
    QCOMPARE(at(1, 10, 1240), "Work (about 2.5 h left)");
    QCOMPARE(left.describe({"Work", 2, 10, 600}, 1250), "Work (about 10 min left)");
    QCOMPARE(left.describe({"Work", 3, 10, 0}, 1260), "Work");
  }
};

ASNMF_REGISTER_TEST(StudyScaleTest)

}  // namespace asnmf

#include "scale_test.moc"
