#pragma once

#include <exception>
#include <future>

#include "core/base/byte_search.h"
#include "core/io/formats/formats.h"

namespace asnmf {

// Whole lines of a text, each with its \n.
struct RawBlock {
  std::string text = {};
  std::int64_t linesBefore = 0;
  bool isLast = false;
  std::exception_ptr failure = {};  // Why the text ends here. A fault in an earlier line is told first.
};

struct SplitRules {
  QString label;
  Dialect dialect;
  bool keepsStrayQuotes;
  int skipLines;
  std::shared_future<bool> isValidThroughout;  // By RFC 4180. Asking reads the whole file.
};

// Splits a block of delimited text into rows. Only a record that is not valid by RFC 4180 is read in any
// other way.
class BlockRows final : public RowStream {
 public:
  BlockRows(const SplitRules& rules, RawBlock block);

  // Also gives false before a row whose quotes are still open where the block ends.
  bool next(Row& row) override;
  bool isFinished() const { return unread_.empty(); }
  void extend(const RawBlock& following);
  const RawBlock& block() const { return block_; }

 private:
  // From best to worst: valid, a quote within an unquoted field, text after a closing quote, no closing
  // quote.
  enum class Quotes { Valid, Loose, Broken, Open };

  struct Record {
    std::string_view text;  // Up to its line end, or its fault.
    Quotes quotes;
  };

  struct Line {
    std::string_view text;
    bool needsQuoteParser;
  };

  template <bool kByOneByte = false>
  Line splitLine(std::string_view text, bool heedsQuotes, std::vector<std::string_view>& fields) const;
  bool splitQuoted(std::string_view line, Row& row);
  Record parseRecord(bool hasEscapes);
  bool enclosesRows(std::string_view record) const;
  std::vector<bool> shapeOf(std::string_view text) const;

  const SplitRules& rules_;
  std::string separator_;
  bool byBlanks_;
  bool byOneByte_;  // The usual case, for which splitLine() is compiled apart.
  bool hasQuoting_;
  ByteSearch marks_;
  std::string cells_;  // The unquoted fields of the last parsed record, with a separator after each.
  std::vector<std::size_t> cellEnds_;
  RawBlock block_;
  std::string_view unread_;
  std::int64_t linesRead_;
  std::size_t bytesAwaited_ = 0;
};

}  // namespace asnmf
