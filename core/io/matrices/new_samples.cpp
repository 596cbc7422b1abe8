#include <QHash>

#include <algorithm>
#include <limits>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/formats/data_files.h"
#include "core/io/matrices/matrix_source.h"

namespace asnmf {
namespace {

// Each name's position among the known features, or −1.
std::vector<Index> positionsOfNames(const QStringList& known, const QStringList& names) {
  QHash<QString, Index> positionOf;
  for (Index feature = 0; feature < known.size(); ++feature) positionOf[known[feature]] = feature;
  std::vector<Index> positions;
  for (const QString& name : names) positions.push_back(positionOf.value(name, -1));
  return positions;
}

// New samples, whose features have the known names as far as they can be told.
DataMatrix takeNewSamples(Grid& grid, const QString& file, const DataMatrix& known, Samples usual) {
  const DataMatrix& table = grid.byRow;
  if (table.shape.isValid() && table.shape != known.shape) {
    throw Error(
        known.shape.isValid()
            ? QString("%1 has %2 pixels, and the images of %3 have %4.")
                  .arg(table.samples.first(), sizeText(table.shape), known.name, sizeText(known.shape))
            : QString("%1 holds images, and the samples of %2 are none.").arg(file, known.name));
  }
  const Index count = known.featureCount();
  // The shared names among all of both lists. A mere count would take numbered samples for numbered features.
  const auto overlapWith = [&](const QStringList& names) {
    const auto unknown = std::ranges::count(positionsOfNames(known.features, names), -1);
    return static_cast<double>(names.size() - unknown) / static_cast<double>(count + unknown);
  };
  const bool knowsNames = known.features.first() != "1" || known.features.last() != QString::number(count);
  const double inColumns = overlapWith(table.features);
  const double inRows = overlapWith(table.samples);
  const double overlap = std::max(inColumns, inRows);
  if (!table.shape.isValid() && (knowsNames ? overlap > 0 : overlap == 1))
    return grid.take(inColumns == inRows ? usual : inColumns > inRows ? Samples::Rows : Samples::Columns);

  // Only where one side has no names does the order stand in for them.
  const bool fitsRows =
      table.featureCount() == count && (!knowsNames || table.features.isEmpty() || table.shape.isValid());
  const bool fitsColumns =
      table.sampleCount() == count && (!knowsNames || table.samples.isEmpty()) && !table.shape.isValid();
  if (!fitsRows && !fitsColumns) {
    throw Error(QString("%1 has none of the %2 of %3, such as \"%4\". It has %5 and %6 of numbers.")
                    .arg(file, formatCount(count, "feature"), known.name, known.features.first(),
                         formatCount(table.sampleCount(), "row"),
                         formatCount(table.featureCount(), "column")));
  }
  DataMatrix samples = grid.take(fitsRows == fitsColumns ? usual
                                 : fitsRows              ? Samples::Rows
                                                         : Samples::Columns);
  samples.features = known.features;
  return samples;
}

}  // namespace

NewSamples loadNewSamples(const QString& path, const DataMatrix& known, const ImportOptions& options,
                          const ImageDecoder& decode, const Progress& progress) {
  const ImportOptions shared{.header = options.header,
                             .ignoreColumns = options.ignoreColumns,
                             .missing = options.missing,
                             .decimal = options.decimal,
                             .samples = Samples::Rows,
                             .labelColumn = options.labelsPath.isEmpty() && options.labelColumn != kNone
                                                ? options.labelColumn
                                                : QString()};
  Grid grid = readAnyGrid(path, shared, false, decode, progress);
  const QString file = Input{path}.label();
  const Samples usual = options.samples != Samples::Automatic ? options.samples
                        : grid.isSparse                       ? Samples::Columns
                                                              : Samples::Rows;
  const DataMatrix read = takeNewSamples(grid, file, known, usual);

  const std::vector<Index> positions = positionsOfNames(known.features, read.features);
  const std::vector<Index> sources = positionsOfNames(read.features, known.features);
  // Each feature that they lack is listed as empty for each sample.
  requireUsableMemory("Reading " + file, 2.0 * sizeof(float) * read.sampleCount() *
                                             static_cast<double>(std::ranges::count(sources, -1)));
  const auto warnOfUnmatched = [&](const QString& sentence, const QStringList& names,
                                   const std::vector<Index>& found) {
    if (const auto first = std::ranges::find(found, -1); first != found.end())
      grid.warnings << sentence.arg(file, formatCount(std::ranges::count(found, -1), "feature"),
                                    names[first - found.begin()]);
  };
  warnOfUnmatched("%1 lacks %2, such as \"%3\". The weights are fitted to the others.", known.features,
                  sources);
  warnOfUnmatched("%1 has %2 that the parts do not, such as \"%3\". They are left out.", read.features,
                  positions);

  DataMatrix samples{stemOf(path), false, known.features, read.samples, read.labels, known.shape, {}, {}};
  if (samples.labels.count(QString()) == samples.labels.size()) samples.labels.clear();
  for (Index sample = 0; sample < read.sampleCount(); ++sample) {
    progress.check();
    std::vector<float> cells(known.featureCount(), std::numeric_limits<float>::quiet_NaN());
    for (std::size_t feature = 0; const float value : read.cellsOf(sample)) {
      if (const Index position = positions[feature++]; position >= 0) cells[position] = value;
    }
    samples.appendSample(cells);
  }
  // As with pixels up to 255 for a table that counts to 16.
  constexpr float kMostRatio = 4;
  if (known.shape.isValid() && known.values.entries() > 0 && samples.values.entries() > 0) {
    const float white = std::ranges::max(known.values.values);
    const float newWhite = std::ranges::max(samples.values.values);
    if (std::max(white / newWhite, newWhite / white) > kMostRatio) {
      grid.warnings
          << QString("The pixels of %1 reach %2, and those of %3 reach %4. A label needs both on one scale.")
                 .arg(file, formatNumber(newWhite), known.name, formatNumber(white));
    }
  }
  return {share(std::move(samples)), grid.warnings};
}

}  // namespace asnmf
