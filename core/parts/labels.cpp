#include "core/parts/labels.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/random.h"
#include "core/bounds/factor_agreement.h"
#include "core/kernels/dense.h"
#include "core/parts/neighbours.h"

namespace asnmf {
namespace {

// One whose cells are all empty can neither give a label nor get one.
std::vector<Index> labelledSamples(const DataMatrix& data) {
  std::vector<Index> samples = indicesBelow(static_cast<Index>(data.labels.size()));
  std::erase_if(samples, [&](Index sample) {
    return data.labels[sample].isEmpty() || data.missing.row(sample).size() == data.featureCount();
  });
  return samples;
}

std::map<QString, std::vector<Index>> classesOf(const DataMatrix& data) {
  std::map<QString, std::vector<Index>> classes;
  for (const Index sample : labelledSamples(data)) classes[data.labels[sample]].push_back(sample);
  return classes;
}

// Of the labelled samples of `asked`.
double shareRight(const DataMatrix& known, const DataMatrix& asked, const std::vector<Index>& nearest) {
  const std::vector<Index> samples = labelledSamples(asked);
  const auto right = std::ranges::count_if(
      samples, [&](Index sample) { return known.labels.value(nearest[sample]) == asked.labels[sample]; });
  return static_cast<double>(right) / std::max<double>(1, std::ssize(samples));
}

PartsBound boundOf(const DataMatrix& training, const PartsFit& fit, std::vector<double> heldOut) {
  BoundInputs inputs;
  inputs.maxLoss = largestSquaredRowNorm(training.values);
  inputs.normX = std::sqrt(inputs.maxLoss);
  inputs.rank = fit.rank();
  inputs.normU = std::sqrt(countLiveFactors(fit.parts));
  inputs.users = training.featureCount();
  inputs.items = training.sampleCount();
  inputs.risk = average(fit.losses);
  const double heldOutLoss = average(heldOut);
  for (double& loss : heldOut) loss = std::min(loss, inputs.maxLoss);
  LossCertificate certificate = LossCertificate::of(inputs.maxLoss, fit.losses, heldOut);
  return {inputs, std::move(certificate), heldOutLoss};
}

void requireLabels(const DataMatrix& data) {
  if (!canScoreLabels(data))
    throw Error("Accuracy needs at least two labels, and two samples that share one.");
}

}  // namespace

bool canScoreLabels(const DataMatrix& data) {
  const std::size_t classes = classesOf(data).size();
  return classes >= 2 && labelledSamples(data).size() > classes;
}

SampleSplit splitSamples(const DataMatrix& data, int rate, int seed) {
  SampleSplit split;
  for (auto& [label, samples] : classesOf(data)) {
    // By name, so that the order of the file does not matter.
    std::vector<std::pair<std::uint64_t, Index>> order;
    order.reserve(samples.size());
    for (const Index sample : samples)
      order.emplace_back(
          keyOf(seed, purpose("sample split"), keyOfText(data.samples.value(sample).toStdString())), sample);
    std::ranges::sort(order);
    const auto count = std::ssize(order);
    const auto trained =
        std::max<std::int64_t>(1, std::min<std::int64_t>((count * rate + 50) / 100, count - 1));
    for (int place = 0; place < count; ++place)
      (place < trained ? split.training : split.test).push_back(order[place].second);
  }
  std::ranges::sort(split.training);
  std::ranges::sort(split.test);
  return split;
}

LabelScores scoreLabels(const DataMatrix& data, const PartsOptions& options, int rate,
                        const Progress& progress) {
  requireLabels(data);
  const SampleSplit split = splitSamples(data, rate, options.seed);
  const DataMatrix training = data.samplesAt(split.training);
  const DataMatrix test = data.samplesAt(split.test);
  LabelScores scores{std::min(options.rank, largestRank(training)), training.sampleCount(),
                     test.sampleCount()};

  const PartsFit fit = fitParts(training, {scores.rank, options.loss, options.seed}, progress);
  const FoldedSamples folded = foldIn(fit, test, progress);
  scores.asNmf = shareRight(training, test, nearestLabelled(training, fit, folded.weights, progress));
  if (options.loss == Loss::Squared) scores.bound = boundOf(training, fit, folded.losses);

  const Baselines nearest = nearestByBaselines(training, test, scores.rank, progress);
  scores.pca = shareRight(training, test, nearest.byPca);
  scores.raw = shareRight(training, test, nearest.byFeatures);
  return scores;
}

int rankForLabels(const DataMatrix& data, const SurveyOptions& options, int rate, const Progress& progress) {
  requireLabels(data);
  const DataMatrix training = data.samplesAt(splitSamples(data, rate, options.seed).training);
  // With one sample of each class every rank would score 0, and the lowest would win.
  if (!canScoreLabels(training)) return plannedRanks(training, options).last;
  RankSurvey survey;
  for (int rank = 0; (rank = nextRank(training, options, survey)) > 0;) {
    const PartsFit fit = fitParts(training, {rank, options.loss, options.seed}, progress);
    survey.push_back({.rank = rank, .accuracy = validationAccuracy(training, fit, progress)});
  }
  return chosenRank(survey);
}

double validationAccuracy(const DataMatrix& data, const PartsFit& fit, const Progress& progress) {
  const Matrix points = reconstructionPoints(fit, fit.weights, progress);
  return shareRight(data, data, nearestRows(points, labelledSamples(data), points, progress));
}

std::vector<Index> nearestLabelled(const DataMatrix& data, const PartsFit& fit, const Matrix& weights,
                                   const Progress& progress) {
  return nearestRows(reconstructionPoints(fit, fit.weights, progress), labelledSamples(data),
                     reconstructionPoints(fit, weights, progress), progress);
}

}  // namespace asnmf
