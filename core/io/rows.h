#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/byte_stream.h"
#include "core/io/import_options.h"

namespace asnmf {

struct Row {
  std::int64_t line = 0;                 // Where it starts, counted from 1.
  std::vector<std::string_view> fields;  // Trimmed UTF-8, valid until the next row is read.

  // Empty for a column that the row does not reach, and for a negative one.
  std::string_view operator[](int column) const {
    return static_cast<std::size_t>(column) < fields.size() ? fields[column] : std::string_view();
  }
};

// What a reader found out about its file.
struct TableTraits {
  QString format;  // In a few words, such as "JSON lines".
  QString encoding = {};
  QString separator = {};
  QString sheet = {};
  QStringList sheets = {};
  QString rowNoun = "line";  // What Row::line counts.
  QString warning = {};      // About the rows so far.
  bool hasHeader = false;    // The format itself says that the first row is a header.
  bool isList = false;       // It also says that each other row is a pair.
  bool isOnlyList = false;   // No other layout can be asked for.
};

// Every format is read as rows of text, so that one piece of code finds the layout and the columns.
class RowSource {
 public:
  virtual ~RowSource() = default;
  // Gives the next row that has any text. Throws Error or Stopped.
  virtual bool next(Row& row) = 0;
  virtual TableTraits traits() const = 0;
};

// Delimited text in which the last of `width` fields takes the rest of the line, separators included.
std::unique_ptr<RowSource> openRowsOfWidth(const Input& input, const TableTraits& traits, std::size_t width,
                                           const Progress& progress);

// Picks the reader by the file's content, whatever its name.
std::unique_ptr<RowSource> openRows(const Input& input, const ImportOptions& options,
                                    const Progress& progress);

// Visits every row, a header included, of a file in any format, or of the only such file in an archive.
void forEachRow(const QString& path, const std::function<void(const Row&)>& visit,
                const Progress& progress = {});

}  // namespace asnmf
