#pragma once

#include "core/io/streams/byte_stream.h"

namespace asnmf {

// The files that a path stands for.
struct DataFiles {
  Input data;
  std::optional<Input> test = {};        // Set for a folder or archive with train and test files.
  std::optional<Input> validation = {};  // Only beside a test file.
  std::optional<Input> titles = {};      // A table beside the data that, by its name, holds item titles.
};

// The files of a folder or archive that could be the data; empty for any other path.
QStringList dataMembers(const QString& path, const Progress& progress);

// `member` chooses among dataMembers(), or joins those that match its *. Throws ImportQuestion when it is
// empty and no file stands out.
DataFiles findDataFiles(const QString& path, const QString& member, const Progress& progress);

// For a path that must stand for one file, such as a test file or a table of titles.
Input findDataFile(const QString& path, const Progress& progress);

// The name without its folder, its type, or the suffix of its packing: ratings for a/ratings.csv.gz.
QString stemOf(const QString& path);

}  // namespace asnmf
