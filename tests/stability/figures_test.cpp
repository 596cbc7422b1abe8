#include <QJsonArray>
#include <QJsonDocument>

#include "core/figures/figure_data.h"
#include "core/report/compare/comparison.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/certified_accuracy.h"
#include "core/report/stability/churn_figures.h"
#include "core/report/stability/rank_figures.h"
#include "core/report/stability/stability_figures.h"
#include "core/report/stability/stability_report.h"
#include "core/report/study/study_report.h"
#include "core/stability/churn.h"
#include "core/stability/rank_sweep.h"
#include "core/stability/reproduce.h"
#include "core/study_file/saved_fields.h"
#include "core/study_file/study_file.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class StabilityFiguresTest : public QObject {
  Q_OBJECT

  Document document_;

  static const Series& seriesNamed(const Figure& figure, const QString& name) {
    const auto found = std::ranges::find(figure.series, name, &Series::name);
    if (found == figure.series.end()) throw std::runtime_error("No series is called " + name.toStdString());
    return *found;
  }

  static bool showsStability(const Document& document) { return !stabilityBlocks(document, 0).empty(); }

 private Q_SLOTS:
  void initTestCase() {
    document_ = test::completed(test::smallDocument());
    QVERIFY(!showsStability(document_));
    const Study& study = document_.study;
    const Dataset& dataset = *test::smallDataset();
    DatasetResults& results = document_.results[0];
    Trainer trainer(0);
    measureItemHoldouts(study, dataset, holdoutsAlong(study, HoldoutAxis::Rate), HoldoutDepth::Replacements,
                        results, {});
    measureChurn(study, 0, dataset, cellsLackingChurn(study, 0, results), results, trainer, {});
    sweepRanks(study, dataset, 8, results, trainer, {});
  }

  void theChartsHoldTheMeasuredValues() {
    const ItemHoldout& holdout = *holdoutAt(document_, 0, {"as-nmf", 80, 4, 0});
    const Figure loss = lossFigure(document_, 0, HoldoutAxis::Rate);
    QVERIFY(loss.series.size() == 5 && loss.y.logarithmic && loss.stamp.isEmpty());
    QCOMPARE(seriesNamed(loss, "Certificate").points.at(1).y, holdout.certificate.value().at(0.05));
    QCOMPARE(seriesNamed(loss, "Ceiling").points.at(1).y, holdout.certificate->ceiling);
    QCOMPARE(seriesNamed(betaFigure(document_, 0, HoldoutAxis::Rate), "Certified β").points.at(1).y,
             holdout.certificate->ceiling);
    QCOMPARE(seriesNamed(certificateFigure(document_, 0, HoldoutAxis::Rate), "Training loss").points.at(1).y,
             holdout.inputs.risk);
    QCOMPARE(seriesNamed(betaFigure(document_, 0, HoldoutAxis::Rate), "Measured β").points.at(1).y,
             holdout.replacements->measuredBeta);
    QCOMPARE(lossFigure(document_, 0, HoldoutAxis::Rank).stamp, "Partial: 1 of 5 ranks measured.");
    QVERIFY(paperVerdict(document_, 0).details.join(' ').contains("a lower estimate of β, and no guarantee"));
  }

  void churnHasALineAModelThatDiffersByK() {
    Document document = document_;
    document.view.line = LineKind::Churn;
    const Figure byK = kFigure(document, 0);
    const std::vector<Point>& line = seriesNamed(byK, "WMF churn").points;
    const auto churnAt = [&](int seed) {
      return document.results[0].churn(document.study, 0, {"wmf", 80, 4, seed})->at(Refit::Reduced, 10)->mean;
    };
    QCOMPARE(byK.series.size(), 10U);
    QCOMPARE(line.at(1).y, (churnAt(0) + churnAt(1)) / 2);
    QVERIFY(line.at(0).y > 0 && line.at(0).y != line.at(1).y);
    QCOMPARE(seriesNamed(churnScatter(document, 0, LineKind::Churn), "WMF").points.at(0).x, line.at(1).y);
    QCOMPARE(seriesNamed(churnScatter(document, 0, LineKind::SeedChurn), "Popular").points.at(0).x, 0.0);
  }

  void theDefaultLineHasTheBoundAndTheCertificateAndEitherCanStandAlone() {
    Document document = document_;
    const auto lines = [&] {
      QStringList names;
      for (const Series& series : rateFigure(document, 0).series) {
        if (series.onRightAxis) names << series.name;
      }
      return names;
    };
    const QString bound = "AS-NMF bound (Theorem 4)";
    const QString certificate = "AS-NMF certificate";
    QCOMPARE(lines(), (QStringList{certificate, "Trivial: R²", bound}));
    const double at80 = holdoutAt(document, 0, {"as-nmf", 80, 4, 0})->certificate->at(0.05);
    QCOMPARE(seriesNamed(rateFigure(document, 0), certificate).points.at(1).y, at80);
    QCOMPARE(seriesNamed(kFigure(document, 0), certificate).points.at(0).y, at80);
    document.view.line = LineKind::BoundFixed;
    QCOMPARE(lines(), QStringList{bound});
    document.view.line = LineKind::Certificate;
    QCOMPARE(lines(), QStringList{certificate});
    document.study.showRank(6);
    QVERIFY(seriesNamed(rateFigure(document, 0), certificate).points.at(1).stale);
    document.study.task = Task::Ratings;
    QVERIFY(lines().isEmpty() && rateFigure(document, 0).stamp.contains("none is declared"));
  }

  void aWhatIfMovesTheBoundOnAStillAxisUntilTheDataContradictIt() {
    Document document = document_;
    const Axis before = rateFigure(document, 0).rightY;
    const BoundInputs measured = document.results[0].boundInputs(document.study, {80, 4})->inputs;
    // The bound is linear in ‖U‖, and meets the trivial one here.
    const double rest = paperBounds(WhatIf{{}, 0}.appliedTo(measured)).boundFixed;
    const double needed =
        measured.normU * (measured.maxLoss - rest) / (paperBounds(measured).boundFixed - rest);
    for (const double normU : {kLargestWhatIf * measured.normU, 1.1 * needed, 0.9 * needed}) {
      document.view.whatIf.normU = normU;
      const Figure figure = rateFigure(document, 0);
      const double bound = figure.series.back().points.at(1).y;
      QVERIFY(figure.rightY.includeLow == before.includeLow &&
              figure.rightY.includeHigh == before.includeHigh);
      QVERIFY(bound >= before.includeLow && bound <= before.includeHigh);
      QCOMPARE(bound < measured.maxLoss, normU < needed);
      QCOMPARE(figure.stamp.contains("contradict"), normU < measured.normU);
      QCOMPARE(explainBound(document, 0).sentence.contains("The data contradict"), normU < measured.normU);
    }
  }

  void everyBarOfNewUsersHasItsLowerBoundAlsoAfterSaving() {
    Document document = test::smallDocument();
    QVERIFY(!rateFigure(document_, 0).series[0].points[0].lowerBound);
    document.study.split = SplitKind::NewUsers;
    document = test::completed(document);
    const Measure hits{Protocol::Full, Metric::HitRate, 10};
    double exact = 0;
    for (const int seed : {0, 1}) {
      std::vector<CountedValue> users;
      for (const float value : document.results[0].current({"wmf", 80, 4, seed})->scores.at(hits).byUser) {
        if (!std::isnan(value)) users.push_back({value});
      }
      exact += lowerBoundByBetting(users, kMixedBets, 0.1 / 2) / 2;
    }
    Document opened = test::reopened(document);
    opened.view.whatIf.delta = 0.1;
    const QString label = opened.results[0].labelOf("wmf");
    const double drawn = seriesNamed(rateFigure(opened, 0), label).points.at(1).lowerBound.value();
    QVERIFY(drawn <= exact && drawn > exact - 1e-4);
    for (const Series& series : kFigure(opened, 0).series) {
      for (const Point& point : series.points)
        QVERIFY(series.onRightAxis || (point.lowerBound > 0 && point.lowerBound < point.y));
    }
    QVERIFY(
        toCsv(rateFigure(opened, 0)).contains(label.toUtf8() + ": Certified for a new user (90%),80%,0."));
    QCOMPARE(certifiedAccuracyTable(opened, 0).rows.size(), 5U);
    const QByteArray csv = stabilityFiles(opened).value("certificates.csv");
    QVERIFY(csv.startsWith(
        "dataset,task,split,model,rate,rank,seed,protocol,metric,k,value,lower,delta,users_scored\n"));
    // Twenty cells, two K, and two sampled and six full metrics.
    QCOMPARE(csv.count('\n'), 1 + 20 * 2 * 8);
    QVERIFY(stabilityMethods(opened).join(' ').contains("δ is divided among the repeats"));
  }

  void theReportShowsEachFigureOnce() {
    QStringList titles;
    for (const Report::Block& block : studyReport(document_).blocks) {
      if (const auto* figure = std::get_if<Figure>(&block)) titles << figure->title;
    }
    QVERIFY(titles.contains("Accuracy against churn"));
    QCOMPARE(titles.removeDuplicates(), 0);
  }

  void aWhatIfLeavesTheMeasuredLossAlone() {
    Document document = document_;
    document.view.whatIf.normU = 0.02;
    QCOMPARE(toCsv(lossFigure(document, 0, HoldoutAxis::Rate)),
             toCsv(lossFigure(document_, 0, HoldoutAxis::Rate)));
  }

  void nothingOutOfDateIsShown() {
    const std::vector<std::function<void(Document&)>> edits{
        [](Document& edited) { edited.study.task = Task::Ratings; },
        [](Document& edited) { edited.study.seed = 5; },  // Tuning leaves the results of Popular as they are.
        [](Document& edited) { edited.study.tune = edited.study.models.removeOne("popular"); },
        [](Document& edited) { ++edited.results[0].facts.contentHash; }};
    QVERIFY(showsStability(document_));
    for (const auto& edit : edits) {
      Document edited = document_;
      edit(edited);
      edited.alignResults();
      QVERIFY(!showsStability(edited));
    }
    Document edited = document_;
    edited.study.settings["as-nmf"]["iterations"] = 3.0;
    edited.alignResults();
    QVERIFY(certificateVerdict(edited, 0).details.isEmpty() && rankSweepVerdict(edited, 0).isEmpty());
    QCOMPARE(churnTable(edited, 0).rows.size(), 4U);
    QVERIFY(churnScatter(edited, 0, LineKind::Churn).stamp.contains("Partial churn: 8 of 10"));
  }

  // The fixture is never regenerated. It is only read, because its solver is older than any release; the
  // stored studies are the ones that train again.
  void savedMeasurementsStayReadable() {
    const auto fixture = [](const char* name) {
      return QJsonDocument::fromJson(test::readFile(test::fixture(name))).object();
    };
    QJsonObject study = fixture("version-1.asnmf");
    QJsonObject results = study.value("results")[0].toObject();
    const test::Folder folder;
    const auto storeWith = [&](const QJsonObject& stability) {
      results["stability"] = stability;
      study["results"] = QJsonArray{results};
      return readStudy(test::writeFile(folder.filePath("old.asnmf"), QJsonDocument(study).toJson())).store();
    };
    QJsonObject saved = fixture("saved-stability.json");
    const ResultStore read = storeWith(saved);
    const auto isWanted = [](const auto* any) {
      return any->request.model == "as-nmf" && any->request.rate == 60 && any->request.rank == 4 &&
             any->request.seed == 0;
    };
    const auto holdouts = read.all<ItemHoldout>();
    const ItemHoldout& holdout = **std::ranges::find_if(holdouts, isWanted);
    QCOMPARE(holdout.bernstein.value().ceiling, 900.0);
    QVERIFY(!holdout.certificate && std::abs(holdout.bernsteinCertificate(0.05).value() - 80.0493) < 1e-3);
    const auto churn = read.all<Churn>();
    QVERIFY((*std::ranges::find_if(churn, isWanted))->at(Refit::Reduced, 10)->mean > 0);
    QCOMPARE(read.all<RankSweep>().at(0)->suggested().rank, 4);
    saved["churn"] = 1;
    QVERIFY(test::errorOf([&] { storeWith(saved); }).contains("churn"));
  }

  void aStudyKeepsAndReproducesItsMeasurements() {
    Document opened = test::reopened(document_);
    const QStringList measured = test::savedMeasurements(document_.results[0]);
    QCOMPARE(test::savedMeasurements(opened.results[0]), measured);

    ItemHoldout altered = *holdoutAtSliders(opened, 0);
    altered.replacements->measuredBeta += 2;
    opened.results[0].store.record(altered);
    Trainer trainer(0);
    const Reproduction again =
        reproduceStability(opened.study, 0, *test::smallDataset(), opened.results[0], trainer, {});
    QCOMPARE(again.repeated, 2 + 20 + 1);
    QCOMPARE(again.largestDifference, 2.0);
    QCOMPARE(test::savedMeasurements(opened.results[0]), measured);
  }
};

ASNMF_REGISTER_TEST(StabilityFiguresTest)

}  // namespace asnmf

#include "figures_test.moc"
