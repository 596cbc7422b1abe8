#include "core/report/study/parts_report.h"

#include "core/base/text.h"
#include "core/base/version.h"
#include "core/report/common/citations.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/figure_edits.h"
#include "core/report/common/ranked_column.h"
#include "core/report/common/result_csv.h"
#include "core/report/parts/parts_figures.h"
#include "core/report/parts/parts_findings.h"

namespace asnmf {
namespace {

struct Labeller {
  const char* name;
  const char* label;
  double LabelScores::*accuracy;
};
constexpr Labeller kLabellers[]{{"as-nmf", "AS-NMF", &LabelScores::asNmf},
                                {"pca", "PCA", &LabelScores::pca},
                                {"raw", "Raw features", &LabelScores::raw}};

bool hasPartsBound(const PartsResults& parts) {
  return !parts.labelScores.empty() && parts.loss == Loss::Squared;
}

QString partsMethod(const Study& study, const PartsResults& parts) {
  return QString(
             "The matrix X, of features × samples, is factorised as UVᵀ with U, V ≥ 0 %1, by asnmf %2 with "
             "seed %3. The loss is %4, summed over the cells that are not empty. A column of U is a part and "
             "sums to 1, so a weight in V is the amount of a sample's total that the part supplies. The part "
             "that rebuilds most of the data comes first. The error is %5. A new sample's weights minimise "
             "the same loss with U fixed.")
      .arg(citeInText(citationKeysOf("as-nmf")), parts.fit ? parts.fit->version : programVersion(),
           QString::number(study.seed),
           parts.loss == Loss::Squared ? "the squared difference"
                                       : "the generalised Kullback-Leibler divergence",
           parts.loss == Loss::Squared ? "‖X − UVᵀ‖ / ‖X‖" : "the loss divided by the sum of X");
}

QString surveyMethod(const Study& study, const RankSurvey& ranks) {
  const QString choice =
      !study.choosesRank() ? "The rank was given, not chosen."
      : ranks.front().accuracy
          ? QString(
                "The rank is chosen by the share of samples that the others label rightly: the largest "
                "stable rank within %1 of the best share, or else the smallest with the best.")
                .arg(kLevelAccuracy)
      : stableRank(ranks) ? "The largest stable rank is chosen."
                          : "No rank is stable, so the one with the highest mean is shown.";
  return QString(
             "At each rank from %1 to %2, ten resamples are fitted: Poisson draws if the data are dense "
             "counts, or else four fifths of the samples. Their parts are matched one to one by cosine. A "
             "part's stability is its mean silhouette. A rank is stable when the mean over its parts is at "
             "least %3 and the least at least %4, and its last part lowers the loss by more than one would "
             "on noise. %5")
      .arg(ranks.front().rank)
      .arg(ranks.back().rank)
      .arg(kStableMean)
      .arg(kStableLeast)
      .arg(choice);
}

QString labelsMethod(const Study& study, const PartsResults& parts) {
  QString text =
      QString(
          "For the accuracy, each label's samples are split at random at the training rate, in %1. The parts "
          "are fitted to the training samples alone. A test sample takes the label of the training sample "
          "whose reconstruction is nearest to its own, by ‖U(v − v′)‖. PCA does the same with as many "
          "components as there are parts, and raw features with the samples themselves.")
          .arg(formatCount(study.repeats, "repeat"));
  if (study.choosesRank())
    text +=
        " Each repeat chooses its own rank, on the training samples of the lowest rate, or takes the last "
        "rank if no two of them share a label.";
  if (hasPartsBound(parts)) {
    text += QString(
                " The paper's bound, and the certificate %1, are on the expected squared loss of a new "
                "sample, and not on the accuracy.")
                .arg(citeInText(citationKeysOf("betting")));
  }
  return text;
}

CsvWriter csvWithParts(QStringList header, int rank, CsvText names) {
  for (int part = 1; part <= rank; ++part) header << QString("part_%1").arg(part);
  return CsvWriter(header, names);
}

void endWithRow(CsvWriter& csv, const Matrix& factor, Index row) {
  for (int part = 0; part < factor.columns(); ++part) csv.number(shortestDouble(factor(row, part)));
  csv.endRow();
}

QByteArray factorCsv(const QString& noun, const QStringList& rows, const Matrix& factor, CsvText names) {
  CsvWriter csv = csvWithParts({noun}, factor.columns(), names);
  for (Index row = 0; row < factor.rows(); ++row) endWithRow(csv.text(rows[row]), factor, row);
  return csv.bytes();
}

// The rank of the parts is marked as chosen, and has a row even if it was not surveyed.
QByteArray ranksCsv(const PartsResults& parts) {
  std::map<int, SurveyedRank> ranks;
  if (parts.fit) ranks[parts.rank] = {.rank = parts.rank, .error = parts.fit->error};
  for (const SurveyedRank& surveyed : parts.survey ? parts.survey->ranks : RankSurvey())
    ranks[surveyed.rank] = surveyed;
  CsvWriter csv({"rank", "mean_stability", "least_stability", "error", "chosen"});
  for (const auto& [rank, surveyed] : ranks) {
    const bool isSurveyed = !surveyed.stabilities.empty();
    csv.integer(rank).number(isSurveyed ? std::optional(surveyed.meanStability()) : std::nullopt);
    csv.number(isSurveyed ? std::optional(surveyed.leastStability()) : std::nullopt);
    csv.number(surveyed.error).integer(rank == parts.rank ? 1 : 0).endRow();
  }
  return csv.bytes();
}

QByteArray accuracyCsv(const QString& dataset, const PartsResults& parts) {
  CsvWriter csv = keyedCsv({"protocol", "metric", "k", "value", "users_scored"});
  for (const auto& [rate, repeats] : parts.labelScores) {
    for (const Labeller& model : kLabellers) {
      for (const auto& scores : repeats) {
        csv.text(dataset).text("parts").text("random").text(model.name).integer(rate);
        csv.integer(model.accuracy == &LabelScores::raw ? std::nullopt
                                                        : std::optional<std::int64_t>(scores->rank));
        csv.integer(scores->request.seed).text("nearest").text("accuracy").integer({});
        csv.number((*scores).*model.accuracy).integer(scores->tested).endRow();
      }
    }
  }
  return csv.bytes();
}

}  // namespace

QStringList partsSummary(const Document& document) {
  const DatasetFacts& facts = document.results.front().facts;
  QStringList paragraphs{facts.preprocessing.join(' ')};
  // Its detail would repeat the finding on the rank.
  if (const QString fit = partsFinding(document).headline; !fit.isEmpty()) paragraphs << fit + '.';
  for (const Outcome& finding : {rankFinding(document), accuracyFinding(document)}) {
    if (!finding.headline.isEmpty()) paragraphs << (finding.headline + ". " + finding.detail).trimmed();
  }
  paragraphs.removeAll(QString());
  return paragraphs;
}

Table accuracyTable(const Document& document) {
  Table table{.name = "accuracy-table",
              .title = "Share of held-out samples that are labelled rightly",
              .note = document.study.repeats > 1
                          ? QString("Means of %1 repeats, with 95% intervals.").arg(document.study.repeats)
                          : "One repeat.",
              .columns = {"Training rate"}};
  for (const Labeller& model : kLabellers) table.columns << model.label;
  const PartsResults parts(document.study, document.results.front());
  for (const auto& entry : parts.labelScores) {
    const int rate = entry.first;
    std::vector<TableCell> row{{QString("%1%").arg(rate)}};
    for (const Labeller& model : kLabellers)
      row.push_back(estimateCell(accuracyAt(parts, rate, model.accuracy).value_or(Estimate()), 3));
    table.rows.push_back(std::move(row));
  }
  return table;
}

QStringList partsCitedWorks(const Document& document) {
  const PartsResults parts(document.study, document.results.front());
  return citationKeysOf("as-nmf") + (hasPartsBound(parts) ? citationKeysOf("betting") : QStringList());
}

Report partsReport(const Document& document) {
  const Study& study = document.study;
  const DatasetFacts& facts = document.results.front().facts;
  const PartsResults parts(study, document.results.front());
  Report report{"The parts of " + datasetLabel(facts), labelOf(parts.loss) + " loss", {Heading{"Summary"}}};
  std::vector<Report::Block>& blocks = report.blocks;
  for (const QString& text : partsSummary(document) + facts.warnings) blocks.emplace_back(Paragraph{text});
  for (const Figure& figure : partsFigures(document)) blocks.emplace_back(edited(figure, document.view));
  if (!parts.labelScores.empty()) blocks.emplace_back(accuracyTable(document));
  blocks.insert(blocks.end(), {Heading{"Methods"}, Paragraph{partsMethod(study, parts)}});
  if (parts.survey) blocks.emplace_back(Paragraph{surveyMethod(study, parts.survey->ranks)});
  if (!parts.labelScores.empty()) blocks.emplace_back(Paragraph{labelsMethod(study, parts)});
  blocks.insert(blocks.end(), {Heading{"References"}, References{referenceList(partsCitedWorks(document))}});
  return report;
}

QMap<QString, QByteArray> partsFiles(const Document& document, CsvText names) {
  const DatasetFacts& facts = document.results.front().facts;
  const PartsResults parts(document.study, document.results.front());
  const Matrix none;
  QMap<QString, QByteArray> files;
  files["parts.csv"] =
      factorCsv("feature", parts.matrix->features, parts.fit ? parts.fit->parts : none, names);
  files["weights.csv"] =
      factorCsv("sample", parts.matrix->samples, parts.fit ? parts.fit->weights : none, names);
  files["ranks.csv"] = ranksCsv(parts);
  if (facts.matrix.scoresLabels) files["results.csv"] = accuracyCsv(facts.name, parts);
  return files;
}

QByteArray predictionsCsv(const Prediction& prediction, CsvText names) {
  const FoldedSamples& folded = prediction.folded;
  CsvWriter csv = csvWithParts({"sample", "label", "loss"}, folded.weights.columns(), names);
  for (Index row = 0; row < folded.weights.rows(); ++row) {
    csv.text(prediction.samples->samples[row]).text(prediction.labels[row]).number(folded.losses[row]);
    endWithRow(csv, folded.weights, row);
  }
  return csv.bytes();
}

}  // namespace asnmf
