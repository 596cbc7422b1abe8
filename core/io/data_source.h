#pragma once

#include <QJsonObject>
#include <QString>

#include "core/base/progress.h"
#include "core/data/dataset.h"

namespace asnmf {

// How to read a file. Whatever is left at its default is worked out from the file.
struct ImportOptions {
  bool operator==(const ImportOptions&) const = default;
};

// As stored in a study. importOptionsFromJson throws Error.
QJsonObject toJson(const ImportOptions& options);
ImportOptions importOptionsFromJson(const QJsonObject& json);

// The path that stands for the built-in synthetic sample.
inline constexpr const char* kSamplePath = "sample";

struct DataSource {
  QString path;           // A file, a benchmark's folder, an archive, or kSamplePath.
  QString testPath = {};  // The test file of a given split, or empty.
  ImportOptions import = {};

  bool operator==(const DataSource&) const = default;
};

// Throws Error or Stopped.
DatasetPtr loadDataset(const DataSource& source, const Progress& progress = {});

}  // namespace asnmf
