#include "core/io/matrices/matrix_source.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>

#include "core/base/text.h"
#include "core/data/synthetic_images.h"
#include "core/io/formats/data_files.h"
#include "core/io/formats/image_files.h"
#include "core/io/matrices/label_table.h"
#include "core/io/options/import_question.h"

namespace asnmf {
namespace {

// Invalid for none.
QSize givenShape(const ImportOptions& options) {
  static const QRegularExpression form(R"(^([1-9]\d{0,3}) ?[xX×] ?([1-9]\d{0,3})$)");
  if (options.shape.isEmpty() || options.shape == kNone) return {};
  const QRegularExpressionMatch match = form.match(options.shape);
  if (!match.hasMatch())
    throw ImportQuestion(QString("\"%1\" is no size.").arg(options.shape),
                         {{"Give", {{"shape"}}, " a width and a height, as in 92x112."}});
  return {match.captured(1).toInt(), match.captured(2).toInt()};
}

// The first piece of evidence that speaks for only one way decides.
Samples findSamples(const Grid& grid, const DataSource& source, const std::optional<LabelTable>& labels) {
  const ImportOptions& options = source.import;
  const DataMatrix& table = grid.byRow;
  const auto most = [](const QStringList& names, auto test) {
    return 2 * std::ranges::count_if(names, test) > names.size();
  };
  const QSize shape = givenShape(options);
  const int pixels = shape.isValid() ? shape.width() * shape.height() : 0;
  const bool hasRowLabels = !table.labels.isEmpty();
  const bool hasColumnLabels = !grid.columnLabels.isEmpty();
  const bool isAsked = !options.labelColumn.isEmpty() && options.labelColumn != kNone;
  // For rows, and for columns.
  const std::pair<bool, bool> evidence[]{
      {options.samples == Samples::Rows || table.shape.isValid(), options.samples == Samples::Columns},
      {isAsked && hasRowLabels, isAsked && hasColumnLabels},
      {pixels == table.featureCount(), pixels == table.sampleCount()},
      {labels && labels->countNamed(table.samples) > 0, labels && labels->countNamed(table.features) > 0},
      {labels && labels->fitsInOrder(table.sampleCount()),
       labels && labels->fitsInOrder(table.featureCount())},
      // A row of labels is found only by its name, while a column of them may be a guess.
      {false, hasColumnLabels && !hasRowLabels},
      {namesSample(grid.corner), namesFeature(grid.corner)},
      {most(table.samples, namesSample) || most(table.features, namesFeature),
       most(table.features, namesSample) || most(table.samples, namesFeature)},
      {hasRowLabels, hasColumnLabels},
      // Without names for its rows, a table is laid out as in NumPy and pandas, and Matrix Market as the
      // paper's X.
      {QStringList{"", "0", "1"}.contains(table.samples.value(0)) && !grid.isSparse, grid.isSparse}};
  for (const auto& [rows, columns] : evidence) {
    if (rows != columns) return rows ? Samples::Rows : Samples::Columns;
  }
  throw ImportQuestion(
      QString("%1 does not show whether its samples are its %2 or its %3.")
          .arg(Input{source.path}.label(), formatCount(table.sampleCount(), "row"),
               formatCount(table.featureCount(), "column")),
      {{QString("If \"%1\" is a sample, use").arg(table.samples.first()), {{"samples", "rows"}}},
       {"If it is a feature, use", {{"samples", "columns"}}}});
}

void findShape(DataMatrix& matrix, const ImportOptions& options) {
  const QSize shape = givenShape(options);
  if (options.shape.isEmpty() && !matrix.shape.isValid()) matrix.shape = shapeOfPixels(matrix.features);
  if (options.shape.isEmpty()) return;
  if (shape.isValid() && shape.width() * shape.height() != matrix.featureCount()) {
    throw ImportQuestion(QString("A sample has %1, which make no image of %2 pixels.")
                             .arg(formatCount(matrix.featureCount(), "feature"), sizeText(shape)),
                         {{"Correct", {{"shape"}}}});
  }
  matrix.shape = shape;
}

// Adds the sentences on its labels and empty cells.
void describeMatrix(DataMatrix& matrix, Grid& grid) {
  QSet<QString> classes(matrix.labels.begin(), matrix.labels.end());
  classes.remove({});
  if (classes.isEmpty()) matrix.labels.clear();
  if (!classes.isEmpty())
    grid.notes
        << QString("They have %1, from %2.").arg(formatCount(classes.size(), "label"), grid.labelSource);
  if (const qsizetype unlabelled = matrix.labels.count(QString()); unlabelled > 0) {
    grid.warnings << QString("There is no label for %1, such as \"%2\".")
                         .arg(formatCount(unlabelled, "sample"),
                              matrix.samples[matrix.labels.indexOf(QString())]);
  }
  if (matrix.missing.entries() > 0)
    grid.notes << QString("The fit leaves out %1.").arg(formatCount(matrix.missing.entries(), "empty cell"));
}

DatasetPtr datasetOf(const DataMatrixPtr& matrix, const QStringList& notes, const QStringList& warnings) {
  Dataset dataset;
  dataset.name = matrix->name;
  dataset.synthetic = matrix->synthetic;
  dataset.contentHash = matrix->contentHash;
  dataset.preprocessing = notes;
  dataset.warnings = warnings;
  dataset.matrix = matrix;
  return std::make_shared<const Dataset>(std::move(dataset));
}

}  // namespace

Grid readAnyGrid(const QString& path, const ImportOptions& options, bool isStrict, const ImageDecoder& decode,
                 const Progress& progress) {
  if (options.member.isEmpty() && holdsImages(path)) return readImages(path, decode, progress);
  return readGrid(findDataFiles(path, options.member, progress).data, options, isStrict, progress);
}

DatasetPtr loadMatrix(const DataSource& source, const ImageDecoder& decode, const Progress& progress) {
  ImportOptions options = source.import;
  if (source.path == kImageSamplePath) {
    if (options != ImportOptions()) throw Error("The sample is no file, so it takes no import option.");
    return datasetOf(syntheticImages(), {}, {});
  }
  // Labels that are not wanted are still found, or they would be a feature.
  const bool dropsLabels = options.labelColumn == kNone || options.labelsPath == kNone;
  if (options.labelColumn == kNone) options.labelColumn.clear();
  std::optional<LabelTable> labels;
  if (!options.labelsPath.isEmpty() && options.labelsPath != kNone)
    labels.emplace(options.labelsPath, std::exchange(options.labelColumn, {}), progress);
  Grid grid = readAnyGrid(source.path, options, true, decode, progress);
  const bool areImages = grid.byRow.shape.isValid();
  if (areImages && options.samples == Samples::Columns)
    Doubts().raiseNeedless("Each image is a sample.", "samples");
  const Samples way = findSamples(grid, source, labels);
  const bool haveNames = !(way == Samples::Rows ? grid.byRow.samples : grid.byRow.features).isEmpty();
  DataMatrix matrix = grid.take(way);
  matrix.name = stemOf(options.member.isEmpty() ? source.path : options.member);
  if (matrix.values.entries() == 0) throw Error(QString("%1 has no value above 0.").arg(matrix.name));
  if (matrix.sampleCount() < 2)
    throw Error(QString("%1 has one sample. Parts are what several have in common.").arg(matrix.name));
  findShape(matrix, options);

  if (way == Samples::Columns) grid.labelSource = "a row of the table";
  if (labels) {
    matrix.labels = labels->labelsOf(matrix.samples, haveNames);
    grid.labelSource = Input{options.labelsPath}.label();
  } else if (dropsLabels) {
    matrix.labels.clear();
  } else if (!options.labelColumn.isEmpty() && (matrix.labels.isEmpty() || areImages)) {
    throw ImportQuestion(QString("%1 has no labels called \"%2\".").arg(matrix.name, options.labelColumn),
                         {{"Correct", {{"label-column"}}}});
  }
  const QStringList remarks = std::exchange(grid.notes, {});
  grid.notes << QString("Each %1 of %2 is a sample: %3 of %4.")
                    .arg(areImages              ? "image"
                         : way == Samples::Rows ? "row"
                                                : "column",
                         Input{source.path}.label(), formatCount(matrix.sampleCount(), "sample"),
                         matrix.shape.isValid() ? sizeText(matrix.shape) + " pixels"
                                                : formatCount(matrix.featureCount(), "feature"));
  describeMatrix(matrix, grid);
  return datasetOf(share(std::move(matrix)), grid.notes + remarks, grid.warnings);
}

}  // namespace asnmf
