#pragma once

#include <deque>

#include "core/io/fields/id_pool.h"
#include "core/io/formats/formats.h"
#include "core/io/streams/text_stream.h"

namespace asnmf {

// A member of a JSON object, or an element of an array.
struct JsonChild {
  enum class Kind : std::uint8_t { Null, Number, Text, Array, Object };

  std::string_view key;   // Empty in an array.
  std::string_view text;  // As a cell of a table; of an array or an object, its JSON.
  Kind kind = Kind::Null;

  bool isPlain() const { return kind != Kind::Array && kind != Kind::Object; }
};

// Cuts text into its outermost objects or arrays, so that one a line, one array of them and indented ones all
// stream, and parses them a level at a time.
class JsonText {
 public:
  // `opening` is the bracket that starts a record. `isEnclosed` says that one array holds them all.
  JsonText(const FileToOpen& file, char opening, bool isEnclosed);
  ~JsonText();

  // Ends the life of all text of the record before.
  bool nextRecord();
  JsonChild record() const;
  // Whether this record is all that the file holds, without even an array around it.
  bool isOnlyRecord();

  std::vector<JsonChild> childrenOf(const JsonChild& parent);
  // The members of an object and of the objects in it, where a nested key reads "user.id".
  std::vector<JsonChild> fieldsOf(const JsonChild& object, int depth = 0);

  // Numbers the keys that are columns, in the order met. Throws Error past the limit.
  std::size_t columnOf(std::string_view key, std::size_t limit);
  std::vector<std::string> columnNames() const;

  std::int64_t line() const { return recordLine_; }
  const QString& encoding() const { return text_.encoding(); }

 private:
  struct Parser;

  bool take(char& c);
  bool findRecord();
  [[noreturn]] void fail(const QString& cause) const;

  QString label_;
  TextStream text_;
  Progress progress_;
  std::unique_ptr<Parser> parser_;
  char opening_;
  bool isEnclosed_;
  bool enclosureIsDue_;
  std::string_view unread_;
  std::string record_;
  IdPool columns_;
  std::deque<std::string> texts_;  // What the record does not hold as it is written.
  std::int64_t line_ = 1;
  std::int64_t recordLine_ = 0;
  std::int64_t records_ = 0;
  bool hasNext_ = false;  // The bracket of the next record has been taken.
};

// The table of a file that is one object, at which `json` stands: any orient of pandas, or a map from users
// to their items. Null when the object is a single record.
std::unique_ptr<RowSource> openJsonDocument(const std::shared_ptr<JsonText>& json, const FileToOpen& file);

}  // namespace asnmf
