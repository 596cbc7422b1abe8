#include "core/report/common/result_csv.h"
#include "core/report/stability/stability_figures.h"
#include "core/report/stability/stability_report.h"
#include "core/stability/churn_comparison.h"

namespace asnmf {
namespace {

void appendHoldoutRows(CsvWriter& csv, const Document& document, int dataset) {
  Study study = document.study;
  study.split = SplitKind::Random;
  const double delta = document.view.whatIf.delta;
  for (const CellKey& key : reportedHoldouts(study)) {
    const ItemHoldout* holdout = holdoutAt(document, dataset, key);
    if (holdout == nullptr) continue;
    for (const HoldoutQuantity& quantity : quantitiesOf(study, *holdout, delta)) {
      // An empty cell says that there is no certificate.
      if (!quantity.value && qstrcmp(quantity.name, "certificate") != 0) continue;
      writeKey(csv, document.results[dataset].facts.name, study,
               {key.model, key.rate, holdout->resolution.rank, key.seed})
          .text("items")
          .text(quantity.name)
          .integer(std::nullopt);
      csv.number(quantity.value)
          .number(quantity.maxLoss ? std::optional(delta) : std::nullopt)
          .number(quantity.maxLoss)
          .endRow();
    }
  }
}

void appendChurnRows(CsvWriter& csv, const Document& document, int dataset) {
  const Study& study = document.study;
  const DatasetResults& results = document.results[dataset];
  for (const CellKey& key : study.cells(dataset)) {
    const Churn* churn = results.churn(study, dataset, key);
    if (churn == nullptr) continue;
    for (const int k : study.ks) {
      for (const Refit refit : kRefits) {
        if (churn->at(refit, k) == nullptr) continue;
        writeKey(csv, results.facts.name, study, {key.model, key.rate, churn->resolution.rank, key.seed})
            .text("interactions")
            .text(nameOf(refit))
            .integer(k)
            .number(churn->at(refit, k)->mean);
        csv.number(std::nullopt).number(std::nullopt).endRow();
      }
    }
  }
}

void appendChurnComparisonRows(CsvWriter& csv, const Document& document, int dataset) {
  const Study& study = document.study;
  const DatasetResults& results = document.results[dataset];
  for (const Group& group : groupsOf(study)) {
    for (const Refit refit : kRefits) {
      for (const int k : study.ks) {
        const ChurnComparison comparison(study, dataset, results, group, refit, k);
        for (const Comparison& test : comparison.tests().comparisons) {
          csv.text(results.facts.name).text(nameOf(study.task)).text(nameOf(study.split));
          csv.integer(group.rate > 0 ? std::optional(group.rate) : std::nullopt).text(rankText(group.rank));
          csv.text(nameOf(refit)).integer(k).text(test.first).text(test.second);
          csv.number(test.difference)
              .number(test.margin)
              .integer(test.users)
              .integer(std::ssize(comparison.seeds()));
          csv.number(test.pValue).number(test.adjustedPValue).endRow();
        }
      }
    }
  }
}

void appendCertificateRows(CsvWriter& csv, const Document& document, int dataset) {
  const DatasetResults& results = document.results[dataset];
  const double delta = document.view.whatIf.delta;
  for (const CellKey& key : document.study.cells(dataset)) {
    const CellResult* cell = results.current(key);
    if (cell == nullptr) continue;
    for (const auto& [measure, score] : cell->scores) {
      if (!cell->histograms.contains(measure)) continue;
      writeMeasure(writeKey(csv, results.facts.name, document.study, withResolvedRank(key, *cell)), measure);
      csv.number(score.value).number(certifiedAccuracy(cell->histograms.at(measure), delta));
      csv.number(delta).integer(score.usersScored).endRow();
    }
  }
}

void appendSweepRows(CsvWriter& csv, const Document& document, int dataset) {
  const RankSweep* sweep = document.results[dataset].rankSweep(document.study);
  if (sweep == nullptr) return;

  for (const SweptRank& swept : sweep->ranks) {
    writeKey(csv, document.results[dataset].facts.name, document.study,
             {sweep->request.model, sweep->request.rate, swept.rank, sweep->request.seed});
    writeMeasure(csv, sweep->measure);
    for (const double value :
         {swept.score, swept.margin, swept.trainLoss, swept.heldOutLoss, swept.agreement, swept.liveFactors})
      csv.number(value);
    csv.integer(swept.rank == sweep->suggested().rank ? 1 : 0).endRow();
  }
}

using AppendRows = void (*)(CsvWriter&, const Document&, int dataset);

void addUnlessEmpty(QMap<QString, QByteArray>& files, const Document& document, const QString& name,
                    CsvWriter csv, std::initializer_list<AppendRows> parts) {
  const qsizetype header = csv.bytes().size();
  for (int dataset = 0; dataset < std::ssize(document.results); ++dataset) {
    for (const AppendRows append : parts) append(csv, document, dataset);
  }
  if (csv.bytes().size() > header) files[name] = csv.bytes();
}

}  // namespace

QMap<QString, QByteArray> stabilityFiles(const Document& document) {
  QMap<QString, QByteArray> files;
  addUnlessEmpty(files, document, "stability.csv",
                 keyedCsv({"holdout", "quantity", "k", "value", "delta", "max_loss"}),
                 {appendHoldoutRows, appendChurnRows});
  addUnlessEmpty(files, document, "churn-comparisons.csv",
                 CsvWriter({"dataset", "task", "split", "rate", "rank", "quantity", "k", "first", "second",
                            "difference", "margin", "users", "repeats", "p", "p_holm"}),
                 {appendChurnComparisonRows});
  addUnlessEmpty(files, document, "certificates.csv",
                 keyedCsv({"protocol", "metric", "k", "value", "lower", "delta", "users_scored"}),
                 {appendCertificateRows});
  addUnlessEmpty(files, document, "rank-sweep.csv",
                 keyedCsv({"protocol", "metric", "k", "validation_score", "margin", "train_loss",
                           "heldout_loss", "agreement", "live_factors", "suggested"}),
                 {appendSweepRows});
  return files;
}

}  // namespace asnmf
