#pragma once

#include "core/io/matrices/matrix_source.h"

namespace asnmf {

// Whether it stands for built-in data, and not for a file.
inline bool isSample(const QString& path) {
  return path == kSamplePath || path == kImageSamplePath;
}

// An ImageDecoder. Colour becomes its brightness, and what is transparent lies on white.
GreyImage decodeImage(const QByteArray& content);

// loadDataset() and loadSavedDataset(), or for a matrix loadMatrix().
DatasetPtr loadData(const DataSource& source, const Progress& progress);
DatasetPtr loadSavedData(const DataSource& source, std::uint64_t contentHash, const Progress& progress);

}  // namespace asnmf
