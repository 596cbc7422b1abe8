#pragma once

#include "core/data/data_matrix.h"
#include "core/io/options/import_options.h"
#include "core/io/streams/byte_stream.h"

namespace asnmf {

// A matrix as its file lays it out.
struct Grid {
  // As if each row were a sample. Names that the file does not give are empty lists.
  DataMatrix byRow;
  QStringList columnLabels;  // From a row of labels.
  QString corner;            // What the header calls the rows' names.
  QString labelSource;       // The column of `byRow.labels`.
  bool isSparse = false;

  QStringList notes;  // These two are sentences.
  QStringList warnings;

  // `samples` is Rows or Columns. What has no name is numbered from 1, and so is a name that repeats.
  DataMatrix take(Samples samples);
};

// A table in any format, or Matrix Market. Columns that the options name may be absent unless `isStrict`.
Grid readGrid(const Input& input, const ImportOptions& options, bool isStrict, const Progress& progress);

QString nameInCell(std::string_view cell);
// Empty for a missing one.
QString labelInCell(std::string_view cell);

// "label", "class" and their like.
bool namesLabels(const QString& name);
// Whether a name, such as "patient_id" or "gene", says what it stands for.
bool namesSample(const QString& name);
bool namesFeature(const QString& name);

}  // namespace asnmf
