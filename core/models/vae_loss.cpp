#include "core/models/vae_loss.h"

#include <cmath>

#include "core/base/random.h"
#include "core/kernels/dense.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/products.h"

namespace asnmf {
namespace {

// Every layer's input ends with a 1, for its biases. The first and the last have a row for each item, and the
// first one more for the 1. The others have a row for each output.
enum Layer { kInput, kEncoder, kDecoder, kOutput };

// The kept items of each history, at the values that the whole has at length 1 on average, and then the 1.
SparseMatrix inputOf(const SparseMatrix& histories, Index items, double dropout, const auto& isKept) {
  SparseMatrix input = SparseMatrix::withoutEntries(0, items + 1);
  for (Index row = 0; row < histories.rows(); ++row) {
    const SparseRow history = histories.row(row);
    for (const Index item : history.indices) {
      if (isKept(row, item))
        input.append(item, static_cast<float>(1 / (1 - dropout) / std::sqrt(history.size())));
    }
    input.append(items, 1);
    input.endRow();
  }
  return input;
}

Matrix through(const Matrix& layer, const Matrix& input, const Progress& progress) {
  Matrix output(input.rows(), layer.rows());
  addDenseProduct(viewOf(input), viewOf(layer).transpose(), output, progress);
  return output;
}

// Adds to the layer's gradient, and returns that in its input.
Matrix backThrough(const Matrix& layer, const Matrix& input, const Matrix& ofOutput, Matrix& ofLayer,
                   const Progress& progress) {
  const auto slopes = viewOf(ofOutput).leftCols(layer.rows());
  addDenseProduct(slopes.transpose(), viewOf(input), ofLayer, progress);
  Matrix ofInput(input.rows(), input.columns());
  addDenseProduct(slopes, viewOf(layer), ofInput, progress);
  return ofInput;
}

// The first `count` columns, and a 1.
Matrix withOne(const Matrix& matrix, int count) {
  Matrix longer(matrix.rows(), count + 1);
  viewOf(longer).leftCols(count) = viewOf(matrix).leftCols(count);
  viewOf(longer).col(count).setOnes();
  return longer;
}

Matrix activated(Matrix sums) {
  viewOf(sums) = viewOf(sums).array().tanh();
  return withOne(sums, sums.columns());
}

// The gradient in the sums that gave `active`.
Matrix beforeActivation(const Matrix& active, const Matrix& ofActive) {
  Matrix ofSums(active.rows(), active.columns() - 1);
  viewOf(ofSums) =
      (viewOf(ofActive).array() * (1 - viewOf(active).array().square())).leftCols(ofSums.columns());
  return ofSums;
}

// Glorot's range.
double startSize(double inputs, double outputs) {
  return std::sqrt(6 / (inputs + outputs));
}

Matrix denseLayer(int inputs, int outputs, std::uint64_t key) {
  Matrix layer(outputs, inputs + 1);
  Random random(key);
  for (Index row = 0; row < outputs; ++row) {
    for (int k = 0; k < inputs; ++k)
      layer(row, k) = static_cast<float>((2 * random.uniform() - 1) * startSize(inputs, outputs));
  }
  return layer;
}

}  // namespace

VaeLoss::VaeLoss(const TrainingData& data, const VaeSettings& settings)
    : data_(data), settings_(settings), users_(occupiedRows(data.byUser)), chances_(data.items()) {
  for (Index item = 0; item < data.items(); ++item) chances_[item] = std::sqrt(data.byItem.row(item).size());
  const double scale = data.byItem.nonEmptyRows() <= settings.sampled
                           ? 1
                           : settings.sampled / std::accumulate(chances_.begin(), chances_.end(), 0.0);
  for (double& chance : chances_) chance = std::min(1.0, scale * chance);
}

Parameters VaeLoss::start(std::uint64_t key, const Progress& progress) const {
  const auto [hidden, latent] = std::pair(settings_.hidden, settings_.latent);
  const double size = startSize(Shape::of(data_).items, hidden);
  const auto ofItems = [&](Layer layer, int columns) {
    return randomRows(data_.byItem, data_.itemKeys, columns, keyOf(key, layer), -size, size, progress);
  };
  Parameters layers(4);
  layers[kInput] = Matrix(data_.items() + 1, hidden);
  viewOf(layers[kInput]).topRows(data_.items()) = viewOf(ofItems(kInput, hidden));
  layers[kEncoder] = denseLayer(hidden, 2 * latent, keyOf(key, kEncoder));
  layers[kDecoder] = denseLayer(latent, hidden, keyOf(key, kDecoder));
  layers[kOutput] = ofItems(kOutput, hidden + 1);
  return layers;
}

int VaeLoss::batchesAnEpoch() const {
  return static_cast<int>((std::ssize(users_) + settings_.batch - 1) / settings_.batch);
}

double VaeLoss::addLikelihood(const Matrix& output, const Matrix& decoded, SparseMatrix seen,
                              std::uint64_t key, Matrix& ofOutput, Matrix& ofDecoded,
                              const Progress& progress) const {
  // A user's own items count exactly. Of the others, each sampled one stands for 1 / its chance.
  std::vector<Index> sampled;
  for (Index item = 0; item < data_.items(); ++item) {
    if (Random(keyOf(key, data_.itemKeys[item])).uniform() < chances_[item]) sampled.push_back(item);
  }
  const std::vector<Index> positions = positionsAmong(sampled, data_.items());
  Matrix rows(static_cast<Index>(sampled.size()), output.columns());
  Matrix offsets(1, rows.rows());
  std::fill_n(offsets.row(0), offsets.stride(), -INFINITY);
  forEachIndex(sampled.size(), 256, progress, [&](Index j) {
    std::copy_n(output.row(sampled[j]), output.stride(), rows.row(j));
    offsets(0, j) = static_cast<float>(-std::log(chances_[sampled[j]]));
  });

  Matrix slopes = through(rows, decoded, progress);
  std::vector<double> losses(seen.rows());
  forEachIndex(seen.rows(), 16, progress, [&](Index row) {
    const std::span<const Index> items = seen.row(row).indices;
    const std::span<float> own(seen.values.data() + seen.offsets[row], items.size());
    simd::scoreRow(seen, row, decoded, output);
    for (const Index item : items) {
      if (positions[item] >= 0) slopes(row, positions[item]) = -INFINITY;
    }
    const auto count = static_cast<float>(items.size());
    losses[row] = -std::accumulate(own.begin(), own.end(), 0.0);
    losses[row] += count * simd::softmax(slopes.row(row), offsets.row(0), slopes.stride(), own, count);
    for (float& slope : own) slope -= 1;
    simd::addProduct(seen.row(row), output, ofDecoded.row(row));
  });

  addTransposedProduct(seen, decoded, ofOutput, progress);
  Matrix ofRows(rows.rows(), rows.columns());
  viewOf(ofDecoded) += viewOf(backThrough(rows, decoded, slopes, ofRows, progress));
  forEachIndex(sampled.size(), 256, progress,
               [&](Index j) { viewOf(ofOutput).row(sampled[j]) += viewOf(ofRows).row(j); });
  return std::accumulate(losses.begin(), losses.end(), 0.0);
}

double VaeLoss::addGradient(const Parameters& layers, Batch batch, Parameters& gradient,
                            const Progress& progress) {
  std::vector<std::uint64_t> userKeys;
  SparseMatrix seen = SparseMatrix::withoutEntries(0, data_.items());
  for (const Index user : users_) {
    const std::uint64_t userKey = keyOf(batch.epochKey, data_.userKeys[user]);
    if (std::cmp_not_equal(userKey % batchesAnEpoch(), batch.number)) continue;
    userKeys.push_back(userKey);
    for (const Index item : data_.byUser.row(user).indices) seen.append(item, 1);
    seen.endRow();
  }
  if (userKeys.empty()) return 0;
  const SparseMatrix input = inputOf(seen, data_.items(), settings_.dropout, [&](Index row, Index item) {
    return Random(keyOf(userKeys[row], data_.itemKeys[item])).uniform() >= settings_.dropout;
  });
  const Matrix encoded = activated(product(input, layers[kInput], progress));

  // The means, and then the logarithms of the variances. A code is mean + spread.
  const int latent = settings_.latent;
  const Matrix moments = through(layers[kEncoder], encoded, progress);
  const auto means = viewOf(moments).leftCols(latent).array();
  const auto logVariances = viewOf(moments).rightCols(latent).array();
  RowMajor spreads(seen.rows(), latent);
  forEachIndex(seen.rows(), 64, progress, [&](Index row) {
    Random random(userKeys[row]);
    for (int k = 0; k < latent; ++k) spreads(row, k) = random.normal() * std::exp(logVariances(row, k) / 2);
  });
  Matrix codes = withOne(moments, latent);
  viewOf(codes).leftCols(latent) += spreads;
  const Matrix decoded = activated(through(layers[kDecoder], codes, progress));

  Matrix ofDecoded(decoded.rows(), decoded.columns());
  const double likelihood = addLikelihood(layers[kOutput], decoded, std::move(seen),
                                          keyOf(batch.epochKey, purpose("sampled"), batch.number),
                                          gradient[kOutput], ofDecoded, progress);
  const Matrix ofCodes = backThrough(layers[kDecoder], codes, beforeActivation(decoded, ofDecoded),
                                     gradient[kDecoder], progress);
  const auto beta = static_cast<float>(settings_.beta);
  const auto ofCode = viewOf(ofCodes).leftCols(latent).array();
  Matrix ofMoments(moments.rows(), moments.columns());
  viewOf(ofMoments).leftCols(latent) = ofCode + beta * means;
  viewOf(ofMoments).rightCols(latent) = (ofCode * spreads.array() + beta * (logVariances.exp() - 1)) / 2;
  const Matrix ofEncoded = backThrough(layers[kEncoder], encoded, ofMoments, gradient[kEncoder], progress);
  addTransposedProduct(input, beforeActivation(encoded, ofEncoded), gradient[kInput], progress);
  return likelihood +
         beta / 2 * (means.square() + logVariances.exp() - logVariances - 1).cast<double>().sum();
}

Matrix VaeLoss::encode(const Parameters& layers, const SparseMatrix& histories, const Progress& progress) {
  // Empty rows stay 0. Among the others they would also change the products' rounding.
  const std::vector<Index> users = occupiedRows(histories);
  Matrix rows(histories.rows(), layers[kDecoder].rows() + 1);
  if (users.empty()) return rows;
  SparseMatrix known = histories;
  known.offsets.erase(std::unique(known.offsets.begin(), known.offsets.end()), known.offsets.end());
  const SparseMatrix input = inputOf(known, layers[kInput].rows() - 1, 0, [](Index, Index) { return true; });
  const Matrix moments =
      through(layers[kEncoder], activated(product(input, layers[kInput], progress)), progress);
  const Matrix decoded =
      activated(through(layers[kDecoder], withOne(moments, moments.columns() / 2), progress));
  for (Index row = 0; row < decoded.rows(); ++row)
    std::copy_n(decoded.row(row), decoded.stride(), rows.row(users[row]));
  return rows;
}

Factors VaeLoss::factors(const Parameters& layers, const Progress& progress) {
  Factors fit{encode(layers, data_.byUser, progress), layers[kOutput]};
  fit.inner.assign(layers.begin(), layers.begin() + kOutput);
  return fit;
}

}  // namespace asnmf
