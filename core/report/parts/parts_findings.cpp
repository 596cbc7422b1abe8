#include "core/report/parts/parts_findings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/csv.h"
#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/report/stability/stability_figures.h"

namespace asnmf {
namespace {

QString percentOf(double share) {
  return QString::number(100 * share, 'f', 1) + '%';
}

QString formatWeight(double weight) {
  return weight >= 1e3 && weight < 1e8 ? formatCount(std::llround(weight)) : formatNumber(weight);
}

QString lossPhrase(Loss loss) {
  return loss == Loss::Squared ? "squared loss" : "Kullback-Leibler loss";
}

// "31% part 2, 20% part 7 and 9% part 1"
QString makeUpOf(const Matrix& weights, Index sample) {
  const double total = std::accumulate(weights.row(sample), weights.row(sample) + weights.columns(), 0.0);
  QStringList terms;
  for (const int part : heaviestParts(weights, sample)) {
    const int percent = qRound(100 * weights(sample, part) / total);
    if (terms.size() < 3 && percent > 0) terms << QString("%1% part %2").arg(percent).arg(part + 1);
  }
  return terms.isEmpty() ? "made of no part" : joinWithAnd(terms);
}

QString lossSentence(const PartsFit& fit, double loss) {
  return QString("Its loss is %1, and the mean loss of the training samples is %2.")
      .arg(formatWeight(loss), formatWeight(estimateMean(fit.losses).mean));
}

QString boundSentence(const Document& document, const PartsBound& bound) {
  const WhatIf& whatIf = document.view.whatIf;
  if (whatIf.departsFromData())
    return " The dashed line is the paper's bound for made-up values, and does not describe these data.";
  const bool isVacuous = paperBounds(whatIf.appliedTo(bound.inputs)).boundFixed >= bound.inputs.maxLoss;
  return QString(
             " The bounds are on AS-NMF's loss in rebuilding a sample, not on accuracy. In the first repeat "
             "its mean is %1, and the certified limit is %2 with %3 confidence.%4")
      .arg(formatWeight(bound.heldOutLoss), formatWeight(bound.certificate.at(whatIf.delta)),
           confidencePercent(whatIf.delta),
           isVacuous ? " The paper's bound is too large to say anything." : "");
}

}  // namespace

QString partsConditions(const Document& document) {
  const PartsResults results(document.study, document.results.front());
  return QString("%1, %2, %3")
      .arg(datasetLabel(document.results.front().facts),
           formatCount(results.matrix->samples.size(), "sample"), lossPhrase(results.loss));
}

QString sampleInWords(const QString& name) {
  return std::ranges::all_of(name, [](QChar letter) { return letter.isDigit(); }) ? "Sample " + name : name;
}

std::vector<int> heaviestParts(const Matrix& weights, Index sample) {
  std::vector<int> parts;
  for (int part = 0; part < weights.columns(); ++part) {
    if (weights(sample, part) > 0) parts.push_back(part);
  }
  std::ranges::stable_sort(parts, std::greater(), [&](int part) { return weights(sample, part); });
  return parts;
}

Index shownSample(const Document& document) {
  const Index sample = document.view.sample;
  return sample >= 0 && sample < document.results.front().facts.matrix.data->samples.size() ? sample : 0;
}

std::optional<Estimate> accuracyAt(const PartsResults& results, int rate, double LabelScores::*model) {
  const auto found = results.labelScores.find(rate);
  if (found == results.labelScores.end() || found->second.empty()) return std::nullopt;
  std::vector<double> values;
  for (const auto& scores : found->second) values.push_back((*scores).*model);
  return estimateMean(values);
}

Outcome partsFinding(const Document& document) {
  const PartsResults results(document.study, document.results.front());
  if (!results.fit) return {};
  const double size = results.fit->error;
  const QString error = results.loss == Loss::Squared
                            ? "a relative error of " + (size < 0.001 ? "under 0.1%" : percentOf(size))
                            : "a loss of " + formatNumber(size, 2) + " per unit of their sum";
  QString detail = "Each sample is a sum of the parts, with weights that are never negative.";
  if (results.survey && results.survey->isComplete) detail += ' ' + rankFinding(document).headline + '.';
  return {QString("%1 the data with %2")
              .arg(formatCount(results.rank, "part") + (results.rank == 1 ? " rebuilds" : " rebuild"), error),
          detail};
}

Outcome sumFinding(const Document& document) {
  const PartsResults results(document.study, document.results.front());
  if (!results.fit) return {};
  const Index sample = shownSample(document);
  return {sampleInWords(results.matrix->samples[sample]) + " is " + makeUpOf(results.fit->weights, sample),
          lossSentence(*results.fit, results.fit->losses[sample])};
}

Outcome rankFinding(const Document& document) {
  const PartsResults results(document.study, document.results.front());
  if (!results.survey || results.survey->ranks.empty()) return {};
  const RankSurvey& survey = results.survey->ranks;
  const QString range = QString("from %1 to %2").arg(survey.front().rank).arg(survey.back().rank);
  const QString rule = QString(
                           "A rank is stable when it gains more than it would on noise, and its parts come "
                           "back in resampled data, with a mean stability of %1 and none below %2.")
                           .arg(kStableMean)
                           .arg(kStableLeast);
  if (!results.survey->isComplete) return {"So far the survey has the ranks " + range, rule};
  const SurveyedRank& chosen = *std::ranges::find(survey, chosenRank(survey), &SurveyedRank::rank);
  const std::optional<int> stable = stableRank(survey);
  const QString verdict = stable ? QString("Rank %1 is the largest stable rank %2").arg(*stable).arg(range)
                                 : QString("No rank %1 is stable").arg(range);
  if (chosen.accuracy) {
    return {QString("Rank %1 suits the labels, with %2 right in validation%3")
                .arg(QString::number(chosen.rank), percentOf(*chosen.accuracy),
                     chosen.isStable() ? "" : ", but is not stable"),
            verdict + ". " + rule};
  }
  return {verdict, stable ? rule : QString("Rank %1 has the steadiest parts. %2").arg(chosen.rank).arg(rule)};
}

Outcome accuracyFinding(const Document& document) {
  const PartsResults results(document.study, document.results.front());
  const int rate = document.study.chartRate;
  const auto percent = [&](double LabelScores::*model) {
    return percentOf(accuracyAt(results, rate, model).value_or(Estimate()).mean);
  };
  const auto own = accuracyAt(results, rate, &LabelScores::asNmf);
  if (!own) return {};
  const LabelScores& first = *results.labelScores.at(rate).front();
  return {
      QString("With %1% for training, AS-NMF labels %2 of %3 rightly%4")
          .arg(QString::number(rate), percent(&LabelScores::asNmf), formatCount(first.tested, "test sample"),
               results.lacksLabelScores ? " so far" : ""),
      QString("PCA gets %1, and the raw features %2%3.")
              .arg(percent(&LabelScores::pca), percent(&LabelScores::raw),
                   own->count > 1 ? QString("; each is the mean of %1 repeats").arg(own->count) : QString()) +
          (first.bound ? boundSentence(document, *first.bound)
                       : " The paper's bound is proved only for the squared loss.")};
}

Outcome newSampleFinding(const Document& document, const Prediction& prediction, Index sample) {
  const PartsResults results(document.study, document.results.front());
  const QString name = sampleInWords(prediction.samples->samples[sample]);
  const QString loss = lossSentence(*results.fit, prediction.folded.losses[sample]);
  const Index nearest = prediction.nearest[sample];
  if (nearest < 0) return {name + " is " + makeUpOf(prediction.folded.weights, sample), loss};
  return {name + " gets the label " + prediction.labels[sample], loss + " The nearest training sample is " +
                                                                     results.matrix->samples[nearest] + '.' +
                                                                     agreementSentence(prediction)};
}

QString agreementSentence(const Prediction& prediction) {
  const QStringList& own = prediction.samples->labels;
  int compared = 0;
  int right = 0;
  for (qsizetype sample = 0; sample < own.size(); ++sample) {
    if (own[sample].isEmpty() || prediction.labels[sample].isEmpty()) continue;
    ++compared;
    right += own[sample] == prediction.labels[sample] ? 1 : 0;
  }
  if (compared < 2) return {};
  return QString(" Of the %1 that came with a label, %2 get that one.")
      .arg(formatCount(compared), formatCount(right));
}

Table predictionTable(const DataMatrix& matrix, const Prediction& prediction) {
  const Matrix& weights = prediction.folded.weights;
  const bool hasLabels = !matrix.labels.isEmpty();
  Table table{.name = "new-samples", .title = "New samples and their weights", .columns = {"Sample"}};
  if (hasLabels)
    table.columns << "Label"
                  << "Nearest";
  table.columns << "Loss";
  for (int part = 1; part <= weights.columns(); ++part) table.columns << QString("Part %1").arg(part);
  for (Index sample = 0; sample < weights.rows(); ++sample) {
    std::vector<TableCell>& row = table.rows.emplace_back(1, TableCell{prediction.samples->samples[sample]});
    if (hasLabels)
      row.insert(row.end(),
                 {{prediction.labels[sample]}, {matrix.samples.value(prediction.nearest[sample])}});
    const auto add = [&row](double value) { row.push_back({formatWeight(value), value}); };
    add(prediction.folded.losses[sample]);
    for (int part = 0; part < weights.columns(); ++part) add(shortestDouble(weights(sample, part)));
  }
  return table;
}

}  // namespace asnmf
