#pragma once

#include "core/io/sources/data_source.h"

namespace asnmf {

// What becomes of a column. The first five are those of Role.
enum class ColumnUse {
  User,
  Item,
  Value,
  Time,
  Title,
  Clock,
  Filter,
  Cells,  // One of the many that hold a wide table's values, or a user's items.
  None
};

// The start of a file and what is made of it. It holds whatever was found before any problem.
struct ImportPreview {
  QStringList members;  // Of a folder or archive.
  QStringList sheets;
  bool isText = true;  // As far as is known.
  QString rawText;

  ImportOptions settled;  // What each option came to, given or guessed. Columns are numbers.
  QStringList columns;    // The header's names, or empty ones.
  QList<ColumnUse> uses;  // By column.
  std::vector<QStringList> rows;
  QStringList lineNumbers;                // Of the rows.
  std::vector<QStringList> commonValues;  // By column, the most frequent first.

  bool isHopeless = false;  // No option would help, as with an empty or missing file.
};

// Quick for a file of any size. Throws only Stopped.
ImportPreview previewImport(const DataSource& source, const Progress& progress);

// Whether the path holds one of the paper's datasets, complete. Throws only Stopped.
bool isBenchmark(const QString& path, const Progress& progress);

}  // namespace asnmf
