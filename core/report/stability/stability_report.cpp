#include "core/report/stability/stability_report.h"

#include <algorithm>

#include "core/figures/figure_data.h"
#include "core/report/stability/certified_accuracy.h"
#include "core/report/stability/churn_figures.h"
#include "core/report/stability/rank_figures.h"
#include "core/report/stability/stability_figures.h"

namespace asnmf {
namespace {

using StabilityBlocks = std::vector<Report::Block>;

void addSentences(StabilityBlocks& blocks, const QStringList& sentences) {
  if (const QString text = sentences.join(' ').trimmed(); !text.isEmpty())
    blocks.emplace_back(Paragraph{text});
}

void addChurnBlocks(StabilityBlocks& blocks, const Document& document, int dataset) {
  const Table both = churnTable(document, dataset);
  if (both.rows.empty()) return;
  addSentences(blocks, {churnVerdict(document, dataset, LineKind::Churn),
                        churnVerdict(document, dataset, LineKind::SeedChurn)});
  blocks.emplace_back(both);
  for (const LineKind kind : {LineKind::Churn, LineKind::SeedChurn}) {
    const Figure byModel = churnByModel(document, dataset, kind);
    if (!hasData(byModel)) continue;
    blocks.insert(blocks.end(),
                  {byModel, churnTestsTable(document, dataset, kind), churnScatter(document, dataset, kind)});
  }
}

// Both axes hold the point that the sliders are at. Alone, it is shown once.
std::vector<HoldoutAxis> measuredAxes(const Document& document, int dataset) {
  const int shown = holdoutAtSliders(document, dataset) != nullptr ? 1 : 0;
  const bool byRank = countHoldouts(document, dataset, HoldoutAxis::Rank) > shown;
  std::vector<HoldoutAxis> axes;
  if (countHoldouts(document, dataset, HoldoutAxis::Rate) > (byRank ? shown : 0))
    axes.push_back(HoldoutAxis::Rate);
  if (byRank) axes.push_back(HoldoutAxis::Rank);
  return axes;
}

void addHoldoutBlocks(StabilityBlocks& blocks, const Document& document, int dataset) {
  const std::vector<HoldoutAxis> axes = measuredAxes(document, dataset);
  const auto addVerdict = [&](const Verdict& verdict) {
    if (!verdict.details.isEmpty()) addSentences(blocks, QStringList{verdict.sentence} + verdict.details);
  };
  addVerdict(certificateVerdict(document, dataset));
  for (const HoldoutAxis axis : axes) blocks.emplace_back(certificateFigure(document, dataset, axis));
  addVerdict(paperVerdict(document, dataset));
  for (const HoldoutAxis axis : axes) {
    // Without the replacements, these would only repeat the Compare charts' line.
    const bool hasReplacements =
        std::ranges::any_of(holdoutsAlong(document.study, axis), [&](const CellKey& key) {
          const ItemHoldout* holdout = holdoutAt(document, dataset, key);
          return holdout != nullptr && holdout->replacements;
        });
    if (hasReplacements)
      blocks.insert(blocks.end(), {lossFigure(document, dataset, axis), betaFigure(document, dataset, axis)});
    blocks.emplace_back(holdoutTable(document, dataset, axis));
  }
}

}  // namespace

std::vector<Report::Block> stabilityBlocks(const Document& document, int dataset) {
  StabilityBlocks blocks;
  addChurnBlocks(blocks, document, dataset);
  if (const Figure accuracy = certifiedAccuracyFigure(document, dataset); hasData(accuracy)) {
    addSentences(blocks, {certifiedAccuracyVerdict(document, dataset)});
    blocks.insert(blocks.end(), {accuracy, certifiedAccuracyTable(document, dataset)});
  }
  addHoldoutBlocks(blocks, document, dataset);
  if (const QString verdict = rankSweepVerdict(document, dataset); !verdict.isEmpty()) {
    addSentences(blocks, {verdict});
    for (const Figure& figure : rankSweepFigures(document, dataset)) blocks.emplace_back(figure);
    blocks.emplace_back(rankSweepTable(document, dataset));
  }
  return blocks;
}

}  // namespace asnmf
