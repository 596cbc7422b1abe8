#pragma once

#include <QSize>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/options/import_options.h"
#include "core/io/streams/byte_stream.h"

namespace asnmf {

// In a table of several files, a line's number also holds that of its file, times this.
inline constexpr std::int64_t kLinesPerPart = std::int64_t{1} << 40;

struct Row {
  std::int64_t line = 0;  // Where it starts, counted from 1.
  // Trimmed UTF-8, valid until the next row is read. Those of a delimited file lie in one text, with their
  // separators.
  std::vector<std::string_view> fields;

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
  QString rowNoun = "line";      // What Row::line counts.
  QString warning = {};          // About the rows so far.
  std::size_t expectedRows = 0;  // Where the format states about how many it has.
  QSize matrixSize = {};         // Where it lists the cells of a matrix by their numbers.
  bool isText = true;
  bool hasHeader = false;   // The format itself names the columns.
  bool isList = false;      // It also says that each other row is a pair.
  bool isOnlyList = false;  // No other layout can be asked for.
};

class RowStream {
 public:
  virtual ~RowStream() = default;
  // Gives the next row that has any text. Throws Error or Stopped.
  virtual bool next(Row& row) = 0;
};

// Reads all rows of one block, concurrently with other blocks, and gives a delivery: a function that has all
// the lasting effects, an Error included. Deliveries run one at a time in the order of the file. That of a
// block which turns out to start within a row is dropped.
using BlockReader = std::function<std::function<void()>(RowStream& block)>;

// Small enough to stay in the processor's cache.
inline constexpr std::size_t kRowBlockBytes = std::size_t{256} << 10;

// Every format is read as rows of text, so that one piece of code finds the layout and the columns.
class RowSource : public RowStream {
 public:
  virtual TableTraits traits() const = 0;
  // Gives all further rows to the reader. A format that cannot be cut into blocks gives none, and false.
  virtual bool readInBlocks(const BlockReader&, std::size_t /*blockBytes*/) { return false; }

  // The names of the columns, where they are not among the rows.
  std::vector<std::string> header;
};

// Picks the reader by the file's content, whatever its name.
std::unique_ptr<RowSource> openRows(const Input& input, const ImportOptions& options,
                                    const Progress& progress);

// Visits every row, a header included, of a file in any format, or of the only such file in an archive.
void forEachRow(const QString& path, const std::function<void(const Row&)>& visit,
                const Progress& progress = {});

}  // namespace asnmf
