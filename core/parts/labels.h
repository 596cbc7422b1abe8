#pragma once

#include "core/bounds/bounds.h"
#include "core/bounds/certificate.h"
#include "core/parts/rank_survey.h"

// A sample takes the label of the labelled sample whose reconstruction is nearest to its own, by ‖U(v − v′)‖.
namespace asnmf {

// Whether there are two labels, and two samples that share one. Accuracy means nothing otherwise.
bool canScoreLabels(const DataMatrix& data);

struct SampleSplit {
  std::vector<Index> training;
  std::vector<Index> test;
};

// `rate` percent of each class for training: at least one sample, and never all of several. A higher rate
// contains every lower one of the same seed. Samples without a label are on neither side.
SampleSplit splitSamples(const DataMatrix& data, int rate, int seed);

// What the paper's theory says about one fit with the squared loss. It bounds the expected loss ‖x − Uv‖² of
// a new sample, and not the accuracy.
struct PartsBound {
  // `users` are the features and `items` the training samples. The line is paperBounds(whatIf.appliedTo(…)).
  BoundInputs inputs;
  // Of the loss capped at R², which no sample within the paper's ‖x‖ ≤ R can pass. The line is at(δ).
  LossCertificate certificate;
  double heldOutLoss = 0;  // The test samples' mean.
};

// The shares of one split's test samples that are labelled rightly.
struct LabelScores {
  int rank = 0;  // As asked, or less where the training samples are fewer.
  Index trained = 0;
  Index tested = 0;
  double asNmf = 0;
  double pca = 0;  // With as many components as parts.
  double raw = 0;
  std::optional<PartsBound> bound = {};  // Only for the squared loss.
};

// options.seed is the repeat, and keys the split too. Throws Error unless canScoreLabels().
LabelScores scoreLabels(const DataMatrix& data, const PartsOptions& options, int rate,
                        const Progress& progress = {});

// The rank for scoreLabels() under `auto`. A survey's choice has seen the test samples; this one sees only
// the training samples of this rate and options.seed, so that of the lowest rate serves for all rates of a
// repeat.
int rankForLabels(const DataMatrix& data, const SurveyOptions& options, int rate,
                  const Progress& progress = {});

// The share of the labelled samples that the other samples label rightly. `fit` is of `data`.
double validationAccuracy(const DataMatrix& data, const PartsFit& fit, const Progress& progress = {});

// For each row of `weights`, the nearest sample of `data` that has a label, or −1 if none has.
std::vector<Index> nearestLabelled(const DataMatrix& data, const PartsFit& fit, const Matrix& weights,
                                   const Progress& progress = {});

}  // namespace asnmf
