#pragma once

#include "core/study/document.h"

namespace asnmf {

// Words and choices that the comparison's figures, tables and report share.

// What the bars against rate show. The view's choice is replaced by the nearest one that exists.
Measure rateMeasure(const Document& document);
// The same for one rate alone.
Measure shownMeasure(const Document& document);
// One of the task's.
Protocol shownProtocol(const Document& document);
// Its K. In the ratings task, whose errors have none, that of the churn.
int shownK(const Document& document);
// One for each group of bars against K; for ratings, the one error that the other chart does not show.
std::vector<Measure> kMeasures(const Document& document);
// The metric of the chart against K at the shown K, or for ratings the shown error.
Measure rankedMeasure(const Document& document);
// With NDCG in the chart against K, whatever the user chose.
Document withPaperKChart(Document document);
// What the differences, groups, times and sweeps show: the view's choice where the study has it, else full
// NDCG at the shown K, or RMSE.
Measure analysedMeasure(const Document& document);
// What the best model is named by: RMSE, or NDCG at the shown K, under full ranking if the study has that.
Measure leadingMeasure(const Document& document);

// Sampled HR@10, which is our reading of the paper's "accuracy".
bool isPaperAccuracy(const Measure& measure);

// A name that says when the data are synthetic.
QString datasetLabel(const DatasetFacts& facts);
// What was filtered, dropped or merged, for the end of a caption or note: empty, or starting with a space.
QString preprocessingNote(const DatasetFacts& facts);

// The same with the counts that each filter removed.
QString preprocessingWithCounts(const DatasetFacts& facts);
// What becomes of items without training data in ranking.
QString coldItemsSentence(ColdItems rule);
// "80%", or the split's name where it has no rate.
QString rateLabel(const Study& study, int rate);
// "rank 64", or "rank chosen on validation"
QString rankPhrase(const Study& study);
// What a chart or table varies or names itself, so that its conditions leave it out.
enum class Varied { Nothing, Rate, Rank };
// "random split, 80% training, tuned, rank 64": the cells of these models that the sliders point at. It
// claims no rank or tuning for a model that has none.
QString conditionsOf(const Study& study, const QStringList& models, Varied varied = Varied::Nothing);
// What the user fixed of these models, and what their labels mean: empty, or starting with a space.
QString modelNotes(const Document& document, const QStringList& models);
// "graph = 0, rank = 32"; empty where nothing is fixed.
QString fixedSettingsOf(const Study& study, const QString& model);
// "mean of 3 repeats with 95% interval". Where the repeats share their test part, it says what the interval
// is over.
QString repeatsPhrase(const Study& study, int fewest, int most, bool withInterval);
inline QString repeatsPhrase(const Study& study, bool withInterval = true) {
  return repeatsPhrase(study, study.repeats, study.repeats, withInterval);
}
// One or two sentences that define a protocol.
QString protocolSentence(Protocol protocol, Seen seen = Seen::Excluded);
// Empty, or the warning for something drawn from these groups while their cells are missing or out of date.
QString incompleteStamp(const Document& document, int dataset, const std::vector<Group>& groups);

// The groups along the chart against rate.
std::vector<Group> rateGroups(const Study& study);

}  // namespace asnmf
