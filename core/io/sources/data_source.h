#pragma once

#include <QString>

#include "core/base/progress.h"
#include "core/data/dataset.h"
#include "core/io/options/import_options.h"

namespace asnmf {

// The paths that stand for the built-in synthetic ratings and images.
inline constexpr const char* kSamplePath = "sample";
inline constexpr const char* kImageSamplePath = "sample-images";

struct DataSource {
  QString path;           // A file, a benchmark's folder, an archive, or kSamplePath.
  QString testPath = {};  // The test file of a given split, or empty.
  ImportOptions import = {};
  QString validationPath = {};  // The validation file of a given split, or empty.
  QString name = {};            // What tables call it; empty for its own name.
  bool isMatrix = false;        // Of samples and features, for Parts.

  bool operator==(const DataSource&) const = default;
};

// Throws ImportQuestion when an import option would settle the matter, with the answers that worked when
// tried; else Error or Stopped.
DatasetPtr loadDataset(const DataSource& source, const Progress& progress = {});

}  // namespace asnmf
