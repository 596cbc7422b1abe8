#include "core/report/study/study_report.h"

#include "core/base/text.h"
#include "core/figures/figure_data.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/citations.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/figure_edits.h"
#include "core/report/compare/comparison.h"
#include "core/report/data/dataset_summary.h"
#include "core/report/parts/parts_figures.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/stability_report.h"
#include "core/report/study/parts_report.h"

namespace asnmf {
namespace {

using Blocks = std::vector<Report::Block>;

std::vector<Finding> findingsOf(const Document& document, int dataset) {
  std::vector<Finding> findings;
  for (const auto analysis :
       {differencesFromFocus, byUserActivity, byItemPopularity, againstTrainingTime, learningCurves})
    findings.push_back(analysis(document, dataset));
  for (const QString& setting : sweptSettings(document.study))
    findings.push_back(sweepOf(document, dataset, setting));
  return findings;
}

std::vector<Figure> comparisonFigures(const Document& document) {
  std::vector<Figure> figures{rateFigure(document, 0), kFigure(document, 0),
                              kFigure(withPaperKChart(document), 0)};
  for (const Finding& finding : findingsOf(document, 0)) figures.push_back(finding.figure);
  return figures;
}

Blocks datasetBlocks(const Document& document, int dataset) {
  Blocks blocks;
  QStringList answers;
  for (const Finding& finding : findingsOf(document, dataset)) {
    if (!hasData(finding.figure)) continue;
    answers << finding.sentence + (finding.figure.dotPlot ? ' ' + pairingExplanation() : QString());
    blocks.emplace_back(finding.figure);
  }
  if (!answers.isEmpty()) blocks.insert(blocks.begin(), Paragraph{answers.join(' ')});
  blocks.insert(blocks.end(), {rateFigure(document, dataset), kFigure(document, dataset)});
  const BoundExplanation bound = explainBound(document, dataset);
  if (!bound.formula.isEmpty()) {
    const Study& study = document.study;
    const QString where =
        usesRate(study.split) ? QString("At %1% training: ").arg(study.chartRate) : QString();
    blocks.emplace_back(Paragraph{where + bound.sentence});
    blocks.emplace_back(Paragraph{bound.formula});
  }
  if (const Table settings = settingsTable(document, dataset); !settings.rows.empty())
    blocks.emplace_back(settings);
  return blocks;
}

Blocks datasetAttachments(const Document& document, int dataset) {
  Blocks blocks;
  if (const Figure asInPaper = kFigure(withPaperKChart(document), dataset);
      asInPaper.name != kFigure(document, dataset).name)
    blocks.emplace_back(asInPaper);
  // The quick checks alone get no table; tuning.csv has them.
  const bool searched = document.study.tune || document.study.choosesRank();
  if (const Table tried = tuningTable(document, dataset); searched && !tried.rows.empty())
    blocks.emplace_back(tried);
  return blocks;
}

QString filePrefix(const Document& document, int dataset) {
  return document.results.size() == 1 ? QString() : document.results[dataset].facts.name + '-';
}

// With the user's edits, and the dataset's name in the files'.
Blocks finished(Blocks blocks, const Document& document, int dataset) {
  for (Report::Block& block : blocks) {
    if (auto* figure = std::get_if<Figure>(&block)) {
      *figure = edited(std::move(*figure), document.view);
      figure->name.prepend(filePrefix(document, dataset));
    } else if (auto* table = std::get_if<Table>(&block)) {
      table->name.prepend(filePrefix(document, dataset));
    }
  }
  return blocks;
}

// Adds nothing without blocks.
void appendSection(Report& report, const QString& heading, const Document& document, int dataset,
                   Blocks blocks) {
  if (!blocks.empty()) report.blocks.emplace_back(Heading{heading});
  std::ranges::move(finished(std::move(blocks), document, dataset), std::back_inserter(report.blocks));
}

Table factsTable(const Document& document) {
  std::vector<DatasetFacts> facts;
  facts.reserve(document.results.size());
  for (const DatasetResults& results : document.results) facts.push_back(results.facts);
  return datasetTable(facts);
}

QStringList datasetLabels(const Document& document) {
  QStringList names;
  for (const DatasetResults& results : document.results) names.append(datasetLabel(results.facts));
  return names;
}

}  // namespace

Report studyReport(const Document& document) {
  const Study& study = document.study;
  if (study.findsParts()) return partsReport(document);
  const QStringList names = datasetLabels(document);
  Report report{"Recommenders compared on " + joinWithAnd(names),
                QString("%1 task, %2, %3")
                    .arg(labelOf(study.task), conditionsOf(study, document.shownModels(), Varied::Rate),
                         repeatsPhrase(study, false)),
                {Heading{"Summary"}}};
  for (const QString& verdict : bestModelVerdicts(document)) report.blocks.emplace_back(Paragraph{verdict});
  report.blocks.emplace_back(mainTable(document));
  if (const Table ablation = ablationTable(document); !ablation.rows.empty())
    report.blocks.emplace_back(ablation);
  report.blocks.insert(report.blocks.end(), {Heading{"Data, and the tables of the AS-NMF paper"},
                                             factsTable(document), rateTable(document)});
  if (infoOf(study.task).ranksItems) report.blocks.emplace_back(kTable(document));
  if (study.allRanks().size() > 1) report.blocks.emplace_back(rankTable(document));

  for (int dataset = 0; dataset < names.size(); ++dataset) {
    appendSection(report, names[dataset], document, dataset, datasetBlocks(document, dataset));
    std::ranges::move(finished(datasetAttachments(document, dataset), document, dataset),
                      std::back_inserter(report.attachments));
    appendSection(report, "Stability on " + names[dataset], document, dataset,
                  stabilityBlocks(document, dataset));
  }
  report.blocks.emplace_back(Heading{"Methods"});
  for (const QString& text : methodsParagraphs(document)) report.blocks.emplace_back(Paragraph{text});
  report.blocks.insert(report.blocks.end(),
                       {Heading{"References"}, References{referenceList(citedWorks(document))}});
  return report;
}

void retitle(Document& document, FigureText which, const QString& figureName, const QString& text) {
  const std::vector<Figure> figures =
      document.study.findsParts() ? partsFigures(document) : comparisonFigures(document);
  const auto figure = std::ranges::find(figures, figureName, &Figure::name);
  if (figure == figures.end()) {
    QStringList names;
    for (const Figure& other : figures) names << other.name;
    names.removeDuplicates();
    throw Error(QString("There is no figure \"%1\" to give a title. The study has %2.")
                    .arg(figureName, joinWithAnd(names)));
  }
  View& view = document.view;
  if (which == FigureText::Title) view.titles[figureName] = text;
  if (which == FigureText::XAxis) view.xTitles[axisTitleKey(*figure, figure->x)] = text;
  if (which == FigureText::YAxis) view.yTitles[axisTitleKey(*figure, figure->y)] = text;
}

Report stabilityReport(const Document& document) {
  const QStringList names = datasetLabels(document);
  Report report{
      "Stability on " + joinWithAnd(names), labelOf(document.study.task) + " task", {factsTable(document)}};
  for (int dataset = 0; dataset < names.size(); ++dataset) {
    appendSection(report, names[dataset], document, dataset, stabilityBlocks(document, dataset));
  }
  return report;
}

}  // namespace asnmf
