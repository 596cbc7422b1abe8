#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace asnmf {

// One record of delimited text with the quoting of RFC 4180, and blanks allowed around a quoted field. A
// quote within an unquoted field is text. It is fed a line at a time, so that rows keep their line numbers.
class QuotedRecord {
 public:
  enum class State { Complete, InsideQuotes, Malformed };

  explicit QuotedRecord(char separator) : separator_(separator) {}

  State start(std::string_view line);
  // The next line of a record that ended inside quotes.
  State add(std::string_view line);

  std::size_t fields() const { return ends_.size(); }
  // They are trimmed, and valid until the next start().
  void copyFields(std::vector<std::string_view>& fields) const;

 private:
  State read(std::string_view rest, bool insideQuotes);
  bool readToClosingQuote(std::string_view& rest);

  char separator_;
  std::string text_;  // The fields, end to end.
  std::vector<std::size_t> ends_;
};

}  // namespace asnmf
