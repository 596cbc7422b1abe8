#include <cmath>

#include "core/report/analysis/analyses.h"
#include "core/study/paired_tests.h"
#include "core/study/parse_options.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class AnalysisTest : public QObject {
  Q_OBJECT

  static constexpr Measure kNdcg{Protocol::Full, Metric::Ndcg, 10};

  // Each model's users score its level, plus or minus its noise in turn.
  static Document madeUp(const std::map<QString, std::pair<float, float>>& levels) {
    Document document = test::smallDocument();
    Study& study = document.study;
    study.models.clear();
    for (const auto& entry : levels) study.models << entry.first;
    study.rates = {80};
    study.repeats = 1;
    document.view.table.measures = {kNdcg};
    document.alignResults();
    DatasetResults& results = document.results[0];
    results.facts.users = 100;
    for (const CellKey& key : study.cells(0)) {
      const auto [level, noise] = levels.at(key.model);
      CellResult cell;
      Score& score = cell.scores[kNdcg] = {level, 100};
      for (int user = 0; user < 100; ++user) score.byUser.push_back(level + (user % 2 == 0 ? noise : -noise));
      cell.request = study.cellRequest(0, results.facts, key);
      results.cells[key] = {results.store.record(cell)};
    }
    results.tests[{80, 4}] = compareModels(study, 0, results, {80, 4}, {});
    return document;
  }

  // As "WMF 0.5000 bold †".
  static QStringList linesOf(const Table& table) {
    QStringList lines;
    for (const std::vector<TableCell>& row : table.rows) {
      const TableCell& cell = row[1];
      lines << (row[0].text + ' ' + cell.text + (cell.bold ? " bold" : "") +
                (cell.underlined ? " underlined" : "") + ' ' + cell.mark)
                   .trimmed();
    }
    return lines;
  }

  const Document threeModels_ =
      madeUp({{"wmf", {0.5F, 0}}, {"bpr", {0.49F, 0.2F}}, {"popular", {0.25F, 0.01F}}});

 private Q_SLOTS:
  void theVerdictNamesTheBestAndThoseThatCannotBeToldFromIt() {
    QCOMPARE(bestModelVerdict(threeModels_, 0),
             "WMF is best by full NDCG@10, with 0.500, ahead of BPR by 2.0%. By paired tests, BPR cannot be "
             "told from it.");
    Document partial = threeModels_;
    partial.results[0].cells.erase({"wmf", 80, 4, 0});
    QCOMPARE(bestModelVerdict(partial, 0), "");
  }

  void theMainTableIsAboutTheFocus() {
    QCOMPARE(linesOf(mainTable(threeModels_)),
             (QStringList{"WMF 0.5000 bold", "BPR 0.4900 underlined", "Popular 0.2500 †"}));
    Document document = threeModels_;
    document.view.focus = "popular";
    document.view.order = QStringList{"bpr"};
    QCOMPARE(linesOf(mainTable(document)), (QStringList{"BPR 0.4900 underlined †", "WMF 0.5000 bold †",
                                                        "Popular 0.2500", "Gain (%) −50.00 †"}));
    document.view.focus = "bpr";
    document.view.table.leftOut = QStringList{"popular"};
    document.view.table.decimals = 1;
    QCOMPARE(linesOf(mainTable(document)), (QStringList{"BPR 0.5 bold", "WMF 0.5 bold", "Gain (%) −2.00"}));
  }

  void aDifferenceHasItsPairedInterval() {
    const Finding finding = differencesFromFocus(threeModels_, 0);
    QCOMPARE(finding.sentence, "WMF is significantly better than Popular. It cannot be told from BPR.");
    const DotPlot::Row& bpr = finding.figure.dotPlot->rows[0];
    QVERIFY(!bpr.filled && finding.figure.dotPlot->rows[1].filled);
    QVERIFY(std::abs(bpr.point.y + 0.01) < 1e-6);
    // 1.984217 is the 97.5% point of Student's t with 99 degrees of freedom.
    QVERIFY(std::abs(*bpr.point.high - bpr.point.y - 1.984217 * 0.2 / std::sqrt(99.0)) < 1e-6);
  }

  void manyModelsAreCountedAndGroupsAreNamedInWords() {
    std::map<QString, std::pair<float, float>> levels{{"wmf", {0.5F, 0}}, {"bpr", {0.49F, 0.2F}}};
    for (const char* model : {"as-nmf", "sisa", "ease", "item-knn", "popular"})
      levels[model] = {0.25F, 0.01F};
    QCOMPARE(differencesFromFocus(madeUp(levels), 0).sentence,
             "WMF is significantly better than 5 of the 6 other models. It cannot be told from BPR.");

    Document document = threeModels_;
    test::editCells(document.results[0], [](CellResult& cell) {
      Score& score = cell.scores[kNdcg];
      score.bySubset.assign(kSubsets, {score.value, 25});
      if (cell.request.fit.model == "bpr") score.bySubset[2].value = score.bySubset[3].value = 0.6;
    });
    QCOMPARE(byUserActivity(document, 0).sentence,
             "WMF scores best for the less active half of the users; BPR for the more active half.");
  }

  void anAblationAndItsSweepSayWhatWasFixed() {
    Document document = test::smallDocument();
    document.study.rates = {80};
    addVariant(document.study, "No graph=as-nmf");
    applySetting(document.study, "No graph.graph=0");
    applySweep(document.study, "wmf.lambda=0.01,0.1,1");
    applySweep(document.study, "wmf.graph=0,0.05,0.5");
    document = test::completed(document);

    const Table ablation = ablationTable(document);
    QCOMPARE(ablation.rows.size(), 2);
    QCOMPARE(ablation.rows[1][0].text, "No graph");
    QVERIFY(ablation.note.contains("“No graph” is AS-NMF with graph = 0."));
    QVERIFY(byUserActivity(document, 0).figure.caption.contains("graph = 0"));
    QCOMPARE(byItemPopularity(document, 0).figure.x.categories.size(), 2);

    const Figure lambda = sweepOf(document, 0, "lambda").figure;
    QVERIFY(lambda.x.logarithmic && lambda.stamp.isEmpty());
    const auto valueAt = [&](int seed) {
      return document.results[0].current({"wmf", 80, 4, seed, "lambda", "0.1"})->scores.at(kNdcg).value;
    };
    QCOMPARE(lambda.series[0].points[1].y, (valueAt(0) + valueAt(1)) / 2);
    QCOMPARE(sweepOf(document, 0, "graph").figure.x.categories, (QStringList{"0", "0.05", "0.5"}));
    applySweep(document.study, "wmf.lambda=0.01,2");
    document.alignResults();
    QVERIFY(sweepOf(document, 0, "lambda").figure.stamp.startsWith("Partial"));
  }
};

ASNMF_REGISTER_TEST(AnalysisTest)

}  // namespace asnmf

#include "analysis_test.moc"
