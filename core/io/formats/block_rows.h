#pragma once

#include <exception>

#include "core/base/byte_search.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/quoted_record.h"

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
};

// Splits a block of delimited text into rows.
class BlockRows final : public RowStream {
 public:
  BlockRows(const SplitRules& rules, RawBlock block);

  // Also gives false before a row whose quotes are still open where the block ends.
  bool next(Row& row) override;
  bool isFinished() const { return unread_.empty(); }
  void extend(const RawBlock& following);
  const RawBlock& block() const { return block_; }

 private:
  enum class Quotes { Enclose, AreText, StayOpen };

  struct Line {
    std::string_view text;
    bool needsQuoteParser;
  };

  template <bool kByOneByte = false>
  Line splitLine(std::string_view text, bool heedsQuotes, std::vector<std::string_view>& fields) const;
  Quotes splitQuoted(std::string_view line, Row& row);
  Quotes finishRecord(std::string_view& record, std::int64_t firstLine);
  std::vector<bool> shapeOf(std::string_view text) const;

  const SplitRules& rules_;
  std::string separator_;
  bool byBlanks_;
  bool byOneByte_;  // The usual case, for which splitLine() is compiled apart.
  bool hasQuoting_;
  bool dropsPlainQuotes_;
  ByteSearch marks_;
  QuotedRecord quoted_;
  RawBlock block_;
  std::string_view unread_;
  std::int64_t linesRead_;
  std::size_t bytesAwaited_ = 0;
};

}  // namespace asnmf
