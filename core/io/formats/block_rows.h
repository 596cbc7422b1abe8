#pragma once

#include <algorithm>
#include <future>

#include "core/base/byte_search.h"
#include "core/base/text.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/formats.h"
#include "core/io/options/import_limits.h"
#include "core/io/options/import_question.h"

namespace asnmf {

// Whole lines of a text, each with its \n.
struct RawBlock {
  std::string text = {};
  std::int64_t linesBefore = 0;
  bool isLast = false;
};

struct SplitRules {
  QString label;
  Dialect dialect;
  bool keepsStrayQuotes;
  int skipLines;
  std::shared_future<bool> isValidThroughout;  // By RFC 4180. Asking reads the whole file.
};

// Splits a block of delimited text into rows. Only a file that is not valid by RFC 4180 is read in any
// other way.
class BlockRows final : public RowStream {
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

 public:
  BlockRows(const SplitRules& rules, RawBlock block)
      : rules_(rules),
        separator_(rules.dialect.separator.toStdString()),
        byBlanks_(separator_ == " "),
        byOneByte_(separator_.size() == 1 && !byBlanks_ && separator_ != "\""),
        hasQuoting_(rules.dialect.quoting != Quoting::None && separator_.size() == 1),
        // A separator with a line break in it can never match within a line.
        marks_({'\n', '"', rules.dialect.separator.contains('\n') ? '\n' : separator_.front(),
                byBlanks_ ? '\t' : '\n'}),
        block_(std::move(block)),
        unread_(block_.text),
        linesRead_(block_.linesBefore) {}

  // Also gives false before a row whose quotes are still open where the block ends.
  [[gnu::flatten]] bool next(Row& row) override {
    if (unread_.size() < bytesAwaited_ && !block_.isLast) return false;
    bytesAwaited_ = 0;
    while (!unread_.empty()) {
      row.line = linesRead_ + 1;
      const Line line = byOneByte_ ? splitLine<true>(unread_, hasQuoting_, row.fields)
                                   : splitLine(unread_, hasQuoting_, row.fields);
      const bool isSkipped = row.line <= rules_.skipLines;
      if (line.needsQuoteParser && !isSkipped && !splitQuoted(line.text, row)) {
        // Trying again with every block would take quadratic time.
        bytesAwaited_ = 2 * unread_.size();
        return false;
      }
      unread_.remove_prefix(line.text.size() + 1);
      ++linesRead_;
      if (isSkipped) continue;
      if (row.fields.size() > kMaxFields) {
        throw Error(QString("%1, line %2: the line has more than %3, which is the limit.")
                        .arg(rules_.label, QString::number(row.line), formatCount(kMaxFields, "field")));
      }
      for (const std::string_view field : row.fields) {
        if (!field.empty()) return true;
      }
    }
    return false;
  }

  bool isFinished() const { return unread_.empty(); }

  void extend(const RawBlock& following) {
    block_.text.erase(0, block_.text.size() - unread_.size()).append(following.text);
    block_.linesBefore = linesRead_;
    block_.isLast = following.isLast;
    unread_ = block_.text;
  }

  const RawBlock& block() const { return block_; }

 private:
  // Splits the first line of `text` at every separator. Quotes around a whole field that holds no other are
  // dropped on the way, since many programs write them everywhere.
  template <bool kByOneByte = false>
  Line splitLine(std::string_view text, bool heedsQuotes, std::vector<std::string_view>& fields) const {
    fields.clear();
    const std::size_t length = kByOneByte ? 1 : separator_.size();
    const bool quoteSeparates = !kByOneByte && !heedsQuotes && separator_.front() == '"';
    const char* const end = text.data() + text.size();
    const char* begin = text.data();
    int quotes = 0;
    bool needsQuoteParser = false;
    for (const char* window = begin;; window += ByteSearch::kWindow) {
      for (std::uint32_t marks = marks_.matches({window, end}); marks != 0; marks &= marks - 1) {
        const char* const mark = window + std::countr_zero(marks);
        const char found = *mark;
        if (found == '"' && !quoteSeparates) {
          quotes += heedsQuotes ? 1 : 0;
          continue;
        }
        if (length > 1 && found != '\n' &&
            (mark < begin ||
             std::ranges::mismatch(separator_, std::string_view(mark, end)).in1 != separator_.end()))
          continue;
        std::string_view field(begin, mark);
        if (quotes > 0) [[unlikely]] {
          if (std::exchange(quotes, 0) == 2 && kByOneByte && field.front() == '"' && field.back() == '"') {
            field = {begin + 1, mark - 1};
          } else {
            needsQuoteParser = true;
          }
        }
        if (kByOneByte || !byBlanks_ || !field.empty()) {
          field = trimmed(field);
          fields.emplace_back(field.data(), field.size());
        }
        if (found == '\n') return {{text.data(), mark}, needsQuoteParser};
        begin = mark + length;
      }
      if (fields.size() > kMaxFields) fields.resize(kMaxFields + 1);
    }
  }

  // False if the block ends within quotes. The caller skips the length of `line`, so of a record with several
  // lines this skips the remainder.
  [[gnu::noinline]] bool splitQuoted(std::string_view line, Row& row) {
    const bool mayGrow = !block_.isLast && unread_.size() <= kMaxLineBytes;
    Record record = parseRecord(false);
    if (record.quotes == Quotes::Open && mayGrow) return false;
    const bool isStrict = rules_.dialect.quoting == Quoting::Strict;
    if (isStrict && record.quotes != Quotes::Valid) throw Error("A quote is misplaced.");
    // Spark and database dumps write a quote inside quotes as \". Read as "", it may swallow the rows below.
    if (!isStrict && record.text.find("\\\"") != line.npos) {
      const Record escaped = parseRecord(true);
      if (record.quotes != Quotes::Valid && escaped.quotes == Quotes::Open && mayGrow) return false;
      const bool isShorter = escaped.quotes < Quotes::Broken && escaped.text.size() < record.text.size();
      record = escaped.quotes < record.quotes || (isShorter && !rules_.isValidThroughout.get())
                   ? escaped
                   : parseRecord(false);
    }

    // The standard for tab-separated values has no quoting, so many programs write a quote as it is.
    const bool keepsStrayQuotes = rules_.keepsStrayQuotes || separator_ == "\t";
    const bool hasSeveralLines = record.text.size() > line.size();
    bool quotesAreText = record.quotes >= Quotes::Broken;
    if (hasSeveralLines && quotesAreText && !keepsStrayQuotes && !line.starts_with("# ")) {
      throw ImportQuestion(QString("%1, line %2: a field opens with a quote that is never closed.")
                               .arg(rules_.label, QString::number(row.line)),
                           {{"If the quote is part of the text, use", {{"keep-stray-quotes", ""}}}});
    }
    if (hasSeveralLines && !quotesAreText && keepsStrayQuotes && !isStrict)
      quotesAreText =
          enclosesRows(record.text) && (rules_.keepsStrayQuotes || !rules_.isValidThroughout.get());
    if (quotesAreText) {
      splitLine(unread_, false, row.fields);
      return true;
    }
    row.fields.clear();
    for (std::size_t begin = 0; const std::size_t end : cellEnds_) {
      row.fields.push_back(trimmed(std::string_view(cells_).substr(begin, end - begin)));
      begin = end + 1;
    }
    linesRead_ += countByte(record.text, '\n');
    unread_.remove_prefix(record.text.size() - line.size());
    return true;
  }

  // Reads the record at the start of the unread text into cells_. Blanks may stand around a quoted field.
  // Within one, "" is a quote, and so is \" if the text has escapes.
  Record parseRecord(bool hasEscapes) {
    const std::string_view text = unread_.substr(0, kMaxLineBytes + 1);
    const auto endsField = [&](char c) {
      return c == separator_[0] || c == '\n' || (byBlanks_ && c == '\t');
    };
    cells_.clear();
    cellEnds_.clear();
    Quotes quotes = Quotes::Valid;
    for (std::size_t at = 0;; ++at) {
      const std::size_t first = text.find_first_not_of(separator_ == "\t" ? " " : " \t", at);
      const bool isQuoted = first < text.size() && text[first] == '"';
      if (isQuoted) at = first + 1;
      for (bool isInside = isQuoted; isInside;) {
        const std::size_t mark = hasEscapes ? text.find_first_of("\"\\", at) : text.find('"', at);
        if (mark >= text.size() - 1) return {text, Quotes::Open};
        cells_ += text.substr(at, mark - at);
        const bool isPair = text[mark + 1] == '"' || text[mark + 1] == text[mark];
        at = mark + (isPair ? 2 : 1);
        isInside = isPair || text[mark] == '\\';
        if (isInside) cells_ += text[at - 1];
      }
      const std::string_view plain(text.begin() + at, std::find_if(text.begin() + at, text.end(), endsField));
      at += plain.size();
      if (at == text.size()) return {text, Quotes::Open};
      if (isQuoted && !trimmed(plain).empty()) return {text.substr(0, at), Quotes::Broken};
      if (plain.find('"') != plain.npos) quotes = Quotes::Loose;
      // One field past the limit is enough for the refusal.
      if ((isQuoted || !byBlanks_ || !plain.empty()) && cellEnds_.size() <= kMaxFields) {
        cellEnds_.push_back(cells_.append(plain).size());
        cells_ += separator_;
      }
      if (text[at] == '\n') return {text.substr(0, at), quotes};
    }
  }

  // Whether each line of the parsed record would be a row like the first, as those between two stray
  // quotes are.
  bool enclosesRows(std::string_view record) const {
    const std::vector<bool> shape = shapeOf(unread_);
    for (std::size_t end = record.find('\n'); end != record.npos; end = record.find('\n', end + 1)) {
      if (shapeOf(unread_.substr(end + 1)) != shape) return false;
    }
    return shape.size() == cellEnds_.size();
  }

  // Which fields of the first line are numbers, were its quotes text.
  std::vector<bool> shapeOf(std::string_view text) const {
    std::vector<std::string_view> fields;
    splitLine(text, false, fields);
    std::vector<bool> shape(fields.size());
    std::transform(fields.begin(), fields.end(), shape.begin(), isNumber);
    return shape;
  }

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
