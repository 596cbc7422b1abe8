#pragma once

#include "core/base/files.h"
#include "core/study/document.h"

namespace asnmf {

// Raise it with any change that an older release could not read, add a migration, and keep a fixture.
inline constexpr int kStudyFormatVersion = 6;
// Version 6 adds only the study of parts. Any other is still saved so that asnmf 1.5 can open it.
inline constexpr int kRatingsFormatVersion = 5;

// Paths are absolute in a Document and relative to the study in its file. Both throw Error.
void saveStudy(const Document& document, const QString& path);
Document openStudy(const QString& path);
// The content of a file that will lie in `folder`.
QByteArray studyFileContent(const Document& document, const QString& folder);
// For the program's own earlier output: unlike openStudy(), it does not protect the file as an input.
Document readStudy(const QString& path);

// Loads a saved study's data. A question that the importer has come to ask since is not put, where the
// doubted reading is the one that the results are of. Throws as loadDataset() does.
DatasetPtr loadSavedDataset(const DataSource& source, std::uint64_t contentHash, const Progress& progress);

// With absolute paths, which stay right whatever the working folder is.
DataSource absoluteSource(DataSource source);

// The first of its files that does not exist; empty when all do.
QString missingFileOf(const DataSource& source);

// `source` after the user found its data at `file`, which may lie inside a folder of the old name. A missing
// test file or table of titles is taken to have moved along.
DataSource relocated(const DataSource& source, const QString& file);

}  // namespace asnmf
