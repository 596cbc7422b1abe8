#include "core/figures/table_formats.h"
#include "core/report/common/compare_text.h"
#include "core/report/compare/comparison.h"
#include "core/report/stability/bound_line.h"
#include "core/report/study/study_report.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class CompareTest : public QObject {
  Q_OBJECT

  const Document complete_ = test::completed(test::smallDocument());

  double meanOf(const QString& model, int rate, const Measure& measure) const {
    double sum = 0;
    for (const int seed : {0, 1})
      sum += complete_.results[0]
                 .current(complete_.study.cellKey(model, rate, 4, seed))
                 ->scores.at(measure)
                 .value;
    return sum / 2;
  }

 private Q_SLOTS:
  void barsAreTheMeansAndTheLineIsTheBound() {
    Document asInPaper = complete_;
    asInPaper.view.protocol = Protocol::Sampled;
    const Figure figure = rateFigure(asInPaper, 0);
    QCOMPARE(figure.x.categories, (QStringList{"60%", "80%"}));
    QCOMPARE(figure.series[1].points[0].y, meanOf("wmf", 60, {Protocol::Sampled, Metric::HitRate, 10}));
    QVERIFY(figure.series[1].points[0].low < figure.series[1].points[0].y);
    const Series& line = figure.series.back();
    QVERIFY(line.onRightAxis && figure.rightY.logarithmic && line.name.contains("AS-NMF"));
    QCOMPARE(line.points[1].y,
             paperBounds(*complete_.results[0].current({"as-nmf", 80, 4, 0})->boundInputs).boundFixed);
    QVERIFY(figure.stamp.isEmpty() && figure.subtitle.contains("Synthetic") &&
            figure.y.title == "Sampled HR@10");

    const Series level = kFigure(complete_, 0).series.back();
    QCOMPARE(level.points.front().y, line.points[1].y);
    QCOMPARE(level.points.back().y, line.points[1].y);
  }

  void fullRankingAgainstRateUsesTheSharedTestSet() {
    Document document = complete_;
    document.view.metric = Metric::Ndcg;
    QCOMPARE(rateFigure(document, 0).series[0].points[0].y,
             meanOf("as-nmf", 60, {Protocol::FullShared, Metric::Ndcg, 10}));
    QCOMPARE(rateFigure(document, 0).y.title, "Shared-test NDCG@10");
    QCOMPARE(kFigure(document, 0).series[0].points[0].y,
             meanOf("as-nmf", 80, {Protocol::Full, Metric::Ndcg, 5}));
  }

  void aWhatIfMovesOnlyTheLineAndSaysSo() {
    Document document = complete_;
    document.view.whatIf.normU = 10 * document.results[0].boundInputs(document.study, {60, 4})->inputs.normU;
    document.view.line = LineKind::BetaFixed;
    const Figure figure = rateFigure(document, 0);
    QVERIFY(figure.stamp.contains("What-if"));
    QCOMPARE(figure.series[0].points[0].y, rateFigure(complete_, 0).series[0].points[0].y);
    QVERIFY(figure.series[5].stroke == Series::Stroke::Faint);
    QCOMPARE(figure.series[6].points[0].y, 10 * figure.series[5].points[0].y);
    QVERIFY(lineRange(document, BoundControl::NormU, 0.02, 10 * *document.view.whatIf.normU)->second >=
            10 * figure.series[6].points[0].y);
  }

  void incompleteResultsAreStamped() {
    Document document = complete_;
    document.study.showRank(8);
    document.alignResults();
    QVERIFY(rateFigure(document, 0).stamp.startsWith("Partial: 4 of 20"));
    QVERIFY(rateFigure(document, 0).series[0].points[0].stale);
    QVERIFY(toCsv(rateTable(document)).contains("Partial: 4 of 20"));
    QVERIFY(toMarkdown(rateTable(document)).contains("Note: Partial"));
    QVERIFY(explainBound(document, 0).sentence.startsWith("Estimate"));
    for (const auto& row : rateTable(document).rows) QVERIFY(!row[1].bold);
  }

  void theTableShowsWhereAsNmfLoses() {
    Document document = test::smallDocument();
    document.study.models = {"as-nmf", "wmf"};
    document.study.settings["as-nmf"] = {{"iterations", 1.0}, {"solver", "multiplicative"}, {"lambda", 5.0}};
    const Table table = rateTable(test::completed(document));
    const TableCell& own = table.rows[0][1];
    const TableCell& rival = table.rows[1][1];
    QVERIFY(rival.bold && !own.bold);
    QCOMPARE(own.mark, "†");
    QCOMPARE(*table.rows[2][1].number, 100 * (*own.number / *rival.number - 1));
    QVERIFY(table.rows[2][1].text.startsWith("−"));
  }

  void theLowestErrorIsBest() {
    Document document = test::smallDocument();
    document.study.task = Task::Ratings;
    document = test::completed(document);
    const Table table = chartsTable(document, 0);
    QCOMPARE(table.rows.size(), 4U);
    QVERIFY(std::ranges::min(table.rows, {}, [](const auto& row) { return *row[1].number; })[1].bold);
    QCOMPARE(kFigure(document, 0).name, "mae-by-rate");
  }

  void nothingIsBestWhileARepeatIsOutOfDate() {
    Document document = complete_;
    document.results[0].cells.at({"popular", 80, 0, 1}).stale = true;
    for (const auto& row : kTable(document).rows) QVERIFY(std::ranges::none_of(row, &TableCell::bold));
  }

  void oneRateNeedsNoSharedTestSet() {
    Document document = test::smallDocument();
    document.view.protocol = Protocol::Full;
    QCOMPARE(shownMeasure(document).protocol, Protocol::Full);
    document.study.rates = {80};
    QCOMPARE(rateMeasure(document).protocol, Protocol::Full);
  }

  void groupsOverDifferentUsersAreStamped() {
    Document document = test::smallDocument();
    document.study.models = {"popular"};
    document.study.repeats = 1;
    document = test::completed(document);
    const auto edit = [&](int rate, const std::function<void(CellResult&)>& change) {
      auto& shared = document.results[0].cells.at({"popular", rate, 0, 0}).result;
      CellResult result = *shared;
      change(result);
      shared = std::make_shared<const CellResult>(result);
    };
    QVERIFY(rateFigure(document, 0).stamp.isEmpty());
    edit(60, [](CellResult& result) {
      result.scores.at({Protocol::FullShared, Metric::HitRate, 10}).usersScored = 7;
    });
    QVERIFY(rateFigure(document, 0).stamp.contains("different users: 7 to"));
    QVERIFY(rateTable(document).note.contains("Scored: 7 to"));
    QVERIFY(kFigure(document, 0).stamp.isEmpty());
  }

  void missingAndWeakValuesAreExplained() {
    Document document = test::smallDocument();
    document.study.models = {"popular"};
    document.study.rates = {1, 95};
    QVERIFY(rateFigure(test::completed(document), 0).stamp.contains("up to 90% training"));
    document.study.task = Task::Ratings;
    QVERIFY(rateFigure(test::completed(document), 0).stamp.contains("lack a trained user or item"));

    document = complete_;
    document.view.protocol = Protocol::Sampled;
    document.results[0].facts.items = 31;
    QVERIFY(rateTable(document).stamp.contains("fewer than 99 negatives"));
  }

  void methodsFollowTheSettings() {
    Document document = complete_;
    document.study.seed = 7;
    document.study.settings["wmf"]["iterations"] = 3.0;
    const QString text = methodsParagraphs(document).join(' ');
    for (const char* fact : {"60% and 80%", "seeds 7 to 8", "iterations = 3", "rank was 4"})
      QVERIFY2(text.contains(fact), fact);
  }

  void methodsNameEveryGivenSettingAndNoAbsentModel() {
    Document document = complete_;
    document.study.settings["as-nmf"]["iterations"] = 3.0;
    document.study.settings["wmf"]["iterations"] = 3.0;
    document.study.outside.push_back({"Mine", "scores.csv", 0, {Task::Ratings, SplitKind::Random, 80, 0}});
    const QString text = methodsParagraphs(document).join(' ');
    QVERIFY(text.contains("AS-NMF was given iterations = 3") &&
            text.contains("WMF was given iterations = 3"));
    QVERIFY(!text.contains("Mine"));
  }
};

ASNMF_REGISTER_TEST(CompareTest)

}  // namespace asnmf

#include "compare_test.moc"
