#include "core/report/stability_report.h"

#include "core/report/churn_figures.h"
#include "core/report/compare_figures.h"
#include "core/report/rank_figures.h"
#include "core/report/result_csv.h"
#include "core/report/stability_figures.h"
#include "core/report/stability_verdict.h"
#include "core/stability/rank_sweep.h"

namespace asnmf {
namespace {

void appendHoldoutRows(CsvWriter& csv, const Document& document, int dataset) {
  Study study = document.study;
  study.split = SplitKind::Random;
  const double delta = document.view.whatIf.delta;
  for (const CellKey& key : reportedHoldouts(study)) {
    const ItemHoldout* holdout = holdoutAt(document, dataset, key);
    if (holdout == nullptr) continue;
    for (const HoldoutQuantity& quantity : quantitiesOf(*holdout, delta)) {
      // The ceiling is the certificate's max_loss.
      if (qstrcmp(quantity.name, kCeilingQuantity) == 0) continue;
      writeKey(csv, document.results[dataset].facts.name, study,
               {key.model, key.rate, holdout->rank, key.seed})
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
    const Churn* churn = results.stability.currentChurn(study, results.facts.contentHash, key);
    if (churn == nullptr) continue;
    for (const int k : study.ks) {
      for (const auto& [quantity, value] :
           {std::pair{"churn", churn->byK.at(k).data}, {"seed_churn", churn->byK.at(k).seed}}) {
        writeKey(csv, results.facts.name, study, {key.model, key.rate, churn->rank, key.seed})
            .text("interactions")
            .text(quantity)
            .integer(k)
            .number(value);
        csv.number(std::nullopt).number(std::nullopt).endRow();
      }
    }
  }
}

void appendSweepRows(CsvWriter& csv, const Document& document, int dataset) {
  const RankSweep* sweep = shownSweep(document, dataset);
  if (sweep == nullptr) return;
  const Measure& measure = sweep->measure;
  for (const SweptRank& swept : sweep->ranks) {
    writeKey(csv, document.results[dataset].facts.name, document.study,
             {kBoundedModel, sweep->request.rate, swept.rank, sweep->request.seed});
    csv.text(nameOf(measure.protocol))
        .text(nameOf(measure.metric))
        .integer(measure.k > 0 ? std::optional(measure.k) : std::nullopt);
    for (const double value :
         {swept.score, swept.margin, swept.trainLoss, swept.heldOutLoss, swept.agreement, swept.liveFactors})
      csv.number(value);
    csv.integer(swept.rank == suggestedRank(*sweep).rank ? 1 : 0).endRow();
  }
}

using AppendRows = void (*)(CsvWriter&, const Document&, int dataset);

void addUnlessEmpty(QMap<QString, QByteArray>& files, const Document& document, const QString& name,
                    const QStringList& columns, std::initializer_list<AppendRows> parts) {
  CsvWriter csv = keyedCsv(columns);
  const qsizetype header = csv.bytes().size();
  for (int dataset = 0; dataset < std::ssize(document.results); ++dataset) {
    for (const AppendRows append : parts) append(csv, document, dataset);
  }
  if (csv.bytes().size() > header) files[name] = csv.bytes();
}

}  // namespace

std::vector<Report::Block> stabilityBlocks(const Document& document, int dataset, LineKind drawnElsewhere) {
  std::vector<Report::Block> blocks;
  const auto addText = [&](const QString& text) {
    if (!text.isEmpty()) blocks.emplace_back(Paragraph{text});
  };
  for (const QString& paragraph : stabilityVerdict(document, dataset)) addText(paragraph);
  // Both axes hold the point that the sliders are at. Alone, it is shown once.
  const int shown = holdoutAt(document, dataset, shownHoldout(document.study)) != nullptr ? 1 : 0;
  const bool byRank = countHoldouts(document, dataset, HoldoutAxis::Rank) > shown;
  const int rates = countHoldouts(document, dataset, HoldoutAxis::Rate);
  for (const HoldoutAxis axis : {HoldoutAxis::Rate, HoldoutAxis::Rank}) {
    if (axis == HoldoutAxis::Rank ? !byRank : rates <= (byRank ? shown : 0)) continue;
    blocks.insert(blocks.end(), {lossFigure(document, dataset, axis), betaFigure(document, dataset, axis),
                                 holdoutTable(document, dataset, axis)});
  }

  if (const Table churn = churnTable(document, dataset); !churn.rows.empty()) {
    for (const LineKind kind : {LineKind::Churn, LineKind::SeedChurn})
      addText(churnVerdict(document, dataset, kind));
    blocks.emplace_back(churn);
    Document redrawn = document;
    for (const LineKind kind : {LineKind::Churn, LineKind::SeedChurn}) {
      blocks.emplace_back(churnScatter(document, dataset, kind));
      if (kind == drawnElsewhere) continue;
      redrawn.view.line = kind;
      for (Figure figure : {rateFigure(redrawn, dataset), kFigure(redrawn, dataset)}) {
        figure.name += "-with-" + nameOf(kind);
        blocks.emplace_back(std::move(figure));
      }
    }
  }
  if (shownSweep(document, dataset) != nullptr) {
    addText(rankAdvice(document, dataset).join(' '));
    for (const Figure& figure : rankSweepFigures(document, dataset)) blocks.emplace_back(figure);
    blocks.emplace_back(rankSweepTable(document, dataset));
  }
  return blocks;
}

QMap<QString, QByteArray> stabilityFiles(const Document& document) {
  QMap<QString, QByteArray> files;
  addUnlessEmpty(files, document, "stability.csv", {"holdout", "quantity", "k", "value", "delta", "max_loss"},
                 {appendHoldoutRows, appendChurnRows});
  addUnlessEmpty(files, document, "rank-sweep.csv",
                 {"protocol", "metric", "k", "validation_score", "margin", "train_loss", "heldout_loss",
                  "agreement", "live_factors", "suggested"},
                 {appendSweepRows});
  return files;
}

}  // namespace asnmf
