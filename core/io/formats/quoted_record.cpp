#include "core/io/formats/quoted_record.h"

#include "core/io/fields/fields.h"
#include "core/io/options/import_limits.h"

namespace asnmf {

QuotedRecord::State QuotedRecord::start(std::string_view line) {
  text_.clear();
  ends_.clear();
  return read(line, false);
}

QuotedRecord::State QuotedRecord::add(std::string_view line) {
  text_ += '\n';
  return read(line, true);
}

void QuotedRecord::copyFields(std::vector<std::string_view>& fields) const {
  std::size_t begin = 0;
  for (const std::size_t end : ends_) {
    fields.push_back(trimmed(std::string_view(text_).substr(begin, end - begin)));
    begin = end;
  }
}

QuotedRecord::State QuotedRecord::read(std::string_view rest, bool insideQuotes) {
  for (;;) {
    if (insideQuotes && !readToClosingQuote(rest)) return State::InsideQuotes;
    const std::size_t stop = std::min(rest.find(separator_), rest.size());
    const std::string_view unquoted = rest.substr(0, stop);
    const std::size_t first = unquoted.find_first_not_of(" \t");
    if (first != std::string_view::npos) {
      if (insideQuotes) return State::Malformed;
      if (unquoted[first] == '"') {
        rest.remove_prefix(first + 1);
        insideQuotes = true;
        continue;
      }

      text_ += unquoted;
    }
    // One field past the limit is enough for the refusal.
    if (ends_.size() <= kMaxFields) ends_.push_back(text_.size());
    if (stop == rest.size()) return State::Complete;
    rest.remove_prefix(stop + 1);
    insideQuotes = false;
  }
}

// False if the line ends first. Two quotes stand for one.
bool QuotedRecord::readToClosingQuote(std::string_view& rest) {
  for (;;) {
    const std::size_t quote = rest.find('"');
    text_ += rest.substr(0, quote);
    if (quote == std::string_view::npos) return false;
    rest.remove_prefix(quote + 1);
    if (!rest.starts_with('"')) return true;
    text_ += '"';
    rest.remove_prefix(1);
  }
}

}  // namespace asnmf
