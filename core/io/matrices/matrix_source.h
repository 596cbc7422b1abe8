#pragma once

#include "core/data/data_matrix.h"
#include "core/io/matrices/images.h"
#include "core/io/sources/data_source.h"

namespace asnmf {

// readImages() or readGrid(), whichever the path holds.
Grid readAnyGrid(const QString& path, const ImportOptions& options, bool isStrict, const ImageDecoder& decode,
                 const Progress& progress);

// Reads a table, a Matrix Market file or images. Of the dataset only these are set: `matrix`, `name`,
// `synthetic`, `contentHash`, `warnings`, and `preprocessing`, whose sentences say how it was read.
// Throws ImportQuestion where one of matrixOptionList() would settle the matter; else Error or Stopped.
DatasetPtr loadMatrix(const DataSource& source, const ImageDecoder& decode, const Progress& progress = {});

struct NewSamples {
  DataMatrixPtr samples;  // With the known features, in their order. Those that the file lacks are missing.
  QStringList warnings;   // On missing and unknown features, and on values of another size.
};

// From a table, an image, or a folder or archive of images. `options` are those that `known` was read with.
NewSamples loadNewSamples(const QString& path, const DataMatrix& known, const ImportOptions& options,
                          const ImageDecoder& decode, const Progress& progress = {});

}  // namespace asnmf
