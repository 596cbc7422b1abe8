#pragma once

#include <functional>

#include "core/base/progress.h"
#include "core/data/data_matrix.h"
#include "core/kernels/matrix.h"

// Every result in this folder is a pure function of its arguments, in the same bits for any number of
// threads. The functions that fit take their own MemoryReservation, report no progress unless they say so,
// and throw Error for a rank or a size that cannot be fitted.
namespace asnmf {

// Summed over the cells that are not empty, with y the rebuilt value: (x − y)², or x ln(x / y) − x + y.
enum class Loss { Squared, KullbackLeibler };

// Whole numbers that are no image, and spread as counts are.
bool holdsCounts(const DataMatrix& data);
// Kullback-Leibler for counts.
Loss defaultLoss(const DataMatrix& data);
// The fewer of the features and the samples.
int largestRank(const DataMatrix& data);

struct PartsOptions {
  int rank = 0;
  Loss loss = Loss::Squared;
  int seed = 0;
};

// X ≈ parts · weightsᵀ. The part that rebuilds most of the data comes first. A part sums to 1, so a weight is
// the amount of a sample's total that the part supplies. A part that the data do not need is all zeros.
struct PartsFit {
  Loss loss = Loss::Squared;
  Matrix parts;                // Features × rank.
  Matrix weights;              // Samples × rank.
  std::vector<double> shares;  // Each part's share of the rebuilt total.
  std::vector<double> losses;  // By sample.
  // Squared: ‖X − UVᵀ‖ / ‖X‖. Kullback-Leibler: the loss divided by the sum of X.
  double error = 0;

  int rank() const { return parts.columns(); }
  std::size_t bytes() const { return parts.bytes() + weights.bytes() + losses.size() * sizeof(double); }
};

// `observe` gets the error after each step of the last descent, which is on the data as they are.
PartsFit fitParts(const DataMatrix& data, const PartsOptions& options, const Progress& progress = {},
                  const std::function<void(double)>& observe = {});

struct FoldedSamples {
  Matrix weights;              // Samples × rank.
  std::vector<double> losses;  // By sample.
};

// The best weights of new samples, which have the fit's features in its order. Those that they lack are
// missing.
FoldedSamples foldIn(const PartsFit& fit, const DataMatrix& samples, const Progress& progress = {});

}  // namespace asnmf
