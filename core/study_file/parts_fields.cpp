#include <algorithm>

#include "core/study_file/saved_fields.h"

namespace asnmf {
namespace {

// Row after row of little-endian floats.
void matrixField(Fields& saved, const char* name, Matrix& matrix, int columns) {
  const qsizetype rowBytes = columns * qsizetype{sizeof(float)};
  QByteArray bytes;
  for (Index row = 0; row < matrix.rows(); ++row)
    bytes.append(reinterpret_cast<const char*>(matrix.row(row)), rowBytes);
  saved(name, bytes);
  if (!saved.isReading()) return;
  if (columns < 1 || bytes.size() % rowBytes != 0) throw Error(QString("\"%1\" is no matrix.").arg(name));
  matrix = Matrix(static_cast<Index>(bytes.size() / rowBytes), columns);
  for (Index row = 0; row < matrix.rows(); ++row)
    std::copy_n(bytes.constData() + row * rowBytes, rowBytes, reinterpret_cast<char*>(matrix.row(row)));
}

}  // namespace

void fields(Fields& saved, MatrixFacts& facts) {
  DataMatrix outline;
  if (const DataMatrix* data = facts.data.get())
    outline = {data->name, data->synthetic, data->features, data->samples, data->labels, data->shape, {}, {}};
  saved("name", outline.name);
  saved("synthetic", outline.synthetic);
  saved("features", outline.features);
  saved("samples", outline.samples);
  saved("labels", outline.labels);
  saved("width", outline.shape.rwidth());
  saved("height", outline.shape.rheight());
  saved("usual_loss", facts.usualLoss);
  saved("scores_labels", facts.scoresLabels);
  if (!saved.isReading()) return;
  const auto features = static_cast<Index>(outline.features.size());
  const auto samples = static_cast<Index>(outline.samples.size());
  if (features == 0 || samples == 0 || (!outline.labels.isEmpty() && outline.labels.size() != samples) ||
      (outline.shape.isValid() && std::int64_t{outline.shape.width()} * outline.shape.height() != features))
    throw Error("The names, labels and image size of its matrix do not agree.");
  outline.values = outline.missing = SparseMatrix::withoutEntries(samples, features);
  facts.data = std::make_shared<const DataMatrix>(std::move(outline));
}

void fields(Fields& saved, FittedParts& fit) {
  saved("request", fit.request);
  saved("resolved_by", fit.version);
  saved("loss", fit.loss);
  saved("shares", fit.shares);
  saved("losses", fit.losses);
  saved("error", fit.error);
  matrixField(saved, "parts", fit.parts, static_cast<int>(fit.shares.size()));
  matrixField(saved, "weights", fit.weights, static_cast<int>(fit.shares.size()));
}

void fields(Fields& saved, SurveyedRank& surveyed) {
  saved("rank", surveyed.rank);
  saved("stabilities", surveyed.stabilities);
  saved("error", surveyed.error);
  saved("beats_noise", surveyed.beatsNoise);
  saved("accuracy", surveyed.accuracy);
  if (surveyed.rank < 1 || std::ssize(surveyed.stabilities) != surveyed.rank)
    throw Error("A surveyed rank does not have a stability for each part.");
}

void fields(Fields& saved, PartsSurvey& survey) {
  saved("request", survey.request);
  saved("resolved_by", survey.version);
  saved("ranks", survey.ranks);
  saved("complete", survey.isComplete);
  if (survey.ranks.empty()) throw Error("The survey has no ranks.");
}

void fields(Fields& saved, PartsBound& bound) {
  saved("inputs", bound.inputs);
  saved("certificate", bound.certificate);
  saved("heldout_loss", bound.heldOutLoss);
}

void fields(Fields& saved, ScoredLabels& scores) {
  saved("request", scores.request);
  saved("resolved_by", scores.version);
  saved("rank", scores.rank);
  saved("trained", scores.trained);
  saved("tested", scores.tested);
  saved("as_nmf", scores.asNmf);
  saved("pca", scores.pca);
  saved("raw", scores.raw);
  saved("bound", scores.bound);
}

}  // namespace asnmf
