#include <thread>

#include "core/base/time_left.h"
#include "core/running/cell_order.h"
#include "core/running/trainer.h"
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
    QCOMPARE(left.phrase(0, 100, 50), "");
    QCOMPARE(left.phrase(1, 100, 52), "");
    QCOMPARE(left.phrase(10, 100, 70), "about 3 min left");
    QCOMPARE(left.phrase(90, 100, 230), "about 20 s left");
    QCOMPARE(left.phrase(0, 10, 240), "");
    QCOMPARE(left.phrase(1, 10, 1240), "about 2.5 h left");
  }
};

ASNMF_REGISTER_TEST(StudyScaleTest)

}  // namespace asnmf

#include "scale_test.moc"
