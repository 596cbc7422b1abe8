#pragma once

#include "core/io/formats/rows.h"

namespace asnmf {

struct FileToOpen {
  Input input;
  ImportOptions options;
  Progress progress;
  mutable std::vector<std::string> cachedHead = {};

  // The first lines that have any text, trimmed and cut short. Throws Error for an empty or binary file.
  const std::vector<std::string>& head() const;
};

// A format is one such function, named in the list in rows.cpp. It gives null for a file of another format.
using OpenFormat = std::unique_ptr<RowSource>(const FileToOpen& file);

// Whether an archive with these members is a workbook.
inline bool isWorkbook(const QStringList& members) {
  return members.contains("xl/workbook.xml", Qt::CaseInsensitive);
}

// Throws Error unless the input's parts can be read as one table.
void requireLikeParts(const FileToOpen& file);

// A strict reading refuses all that RFC 4180 does not allow.
enum class Quoting { Lenient, Strict, None };

struct Dialect {
  QString separator;
  Quoting quoting = Quoting::Lenient;
};

// The separator that splits the first rows most regularly.
QString guessSeparator(const FileToOpen& file);

// Delimited text of a known dialect, for formats that are built on it.
std::unique_ptr<RowSource> splitText(const FileToOpen& file, const Dialect& dialect);

// Whether a line or its first field starts as a comment does.
inline bool startsComment(std::string_view text) {
  return text.starts_with('#') || text.starts_with('%') || text.starts_with("//") || text.starts_with("```");
}

}  // namespace asnmf
