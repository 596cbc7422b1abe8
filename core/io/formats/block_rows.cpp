#include "core/io/formats/block_rows.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/io/fields/fields.h"
#include "core/io/options/import_limits.h"
#include "core/io/options/import_question.h"

namespace asnmf {

BlockRows::BlockRows(const SplitRules& rules, RawBlock block)
    : rules_(rules),
      separator_(rules.dialect.separator.toStdString()),
      byBlanks_(separator_ == " "),
      byOneByte_(separator_.size() == 1 && !byBlanks_ && separator_ != "\""),
      hasQuoting_(rules.dialect.hasQuoting && separator_.size() == 1),
      dropsPlainQuotes_(byOneByte_ && rules.dialect.mostFields == SIZE_MAX),
      // A separator with a line break in it can never match within a line.
      marks_({'\n', '"', rules.dialect.separator.contains('\n') ? '\n' : separator_.front(),
              byBlanks_ ? '\t' : '\n'}),
      quoted_(separator_.front()),
      block_(std::move(block)),
      unread_(block_.text),
      linesRead_(block_.linesBefore) {}

void BlockRows::extend(const RawBlock& following) {
  block_.text.erase(0, block_.text.size() - unread_.size()).append(following.text);
  block_.linesBefore = linesRead_;
  block_.isLast = following.isLast;
  block_.failure = following.failure;
  unread_ = block_.text;
}

// Splits the first line of `text` at every separator. Quotes around a whole field that holds no other are
// dropped on the way, since many programs write them everywhere.
template <bool kByOneByte>
BlockRows::Line BlockRows::splitLine(std::string_view text, bool heedsQuotes,
                                     std::vector<std::string_view>& fields) const {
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
        if (std::exchange(quotes, 0) == 2 && dropsPlainQuotes_ && field.front() == '"' &&
            field.back() == '"') {
          field = {begin + 1, mark - 1};
        } else {
          needsQuoteParser = true;
        }
      }
      if (kByOneByte || !byBlanks_ || !field.empty()) {
        field = trimmed(field);
        fields.emplace_back(field.data(), field.size());
      }
      if (found == '\n') {
        if (fields.size() > rules_.dialect.mostFields) {
          fields.resize(rules_.dialect.mostFields);
          fields.back() = trimmed({fields.back().data(), mark});
        }
        return {{text.data(), mark}, needsQuoteParser};
      }
      begin = mark + length;
    }
    if (fields.size() > kMaxFields) fields.resize(kMaxFields + 1);
  }
}

[[gnu::flatten]] bool BlockRows::next(Row& row) {
  if (unread_.size() < bytesAwaited_ && !block_.isLast) return false;
  bytesAwaited_ = 0;
  while (!unread_.empty()) {
    row.line = linesRead_ + 1;
    const Line line = byOneByte_ ? splitLine<true>(unread_, hasQuoting_, row.fields)
                                 : splitLine(unread_, hasQuoting_, row.fields);
    const bool isSkipped = row.line <= rules_.skipLines;
    if (line.needsQuoteParser && !isSkipped && splitQuoted(line.text, row) == Quotes::StayOpen) {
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
    if (byBlanks_ && line.needsQuoteParser) std::erase(row.fields, std::string_view());
    for (const std::string_view field : row.fields) {
      if (!field.empty()) return true;
    }
  }
  if (block_.failure) std::rethrow_exception(block_.failure);
  return false;
}

// Quotes that enclose no field, as in 7" single, are part of the text. The caller then skips the length of
// `line`, so of a record with several lines this skips the remainder.
[[gnu::noinline]] BlockRows::Quotes BlockRows::splitQuoted(std::string_view line, Row& row) {
  using State = QuotedRecord::State;
  State state = quoted_.start(line);
  // Database dumps write a quote inside quotes as \" instead of "".
  if (state != State::Complete && line.find("\\\"") != std::string_view::npos) {
    const QByteArray doubled = QByteArray(line.data(), std::ssize(line)).replace("\\\"", "\"\"");
    state = quoted_.start({doubled.constData(), static_cast<std::size_t>(doubled.size())});
  }
  std::string_view record = line;
  const Quotes quotes = state == State::Complete ? Quotes::Enclose
                        : state == State::Malformed || line.starts_with("# ")
                            ? Quotes::AreText
                            : finishRecord(record, row.line);
  if (quotes == Quotes::Enclose && quoted_.fields() <= rules_.dialect.mostFields) {
    row.fields.clear();
    quoted_.copyFields(row.fields);
  } else {
    splitLine(unread_, false, row.fields);
  }
  linesRead_ += countByte(record, '\n');
  unread_.remove_prefix(record.size() - line.size());
  return quotes;
}

// Which fields of the first line are numbers, were its quotes text.
std::vector<bool> BlockRows::shapeOf(std::string_view text) const {
  std::vector<std::string_view> fields;
  splitLine(text, false, fields);
  std::vector<bool> shape(fields.size());
  std::transform(fields.begin(), fields.end(), shape.begin(), isNumber);
  return shape;
}

// Widens a record from its first line, which ends inside quotes, to its last.
BlockRows::Quotes BlockRows::finishRecord(std::string_view& record, std::int64_t firstLine) {
  using State = QuotedRecord::State;
  // The standard for tab-separated values has no quoting, so many programs write a quote as it is.
  const bool keepsStrayQuotes = rules_.keepsStrayQuotes || separator_ == "\t";
  const auto stray = [&](const QString& cause) {
    if (keepsStrayQuotes) return Quotes::AreText;
    throw ImportQuestion(QString("%1, line %2: a field opens with a quote %3.")
                             .arg(rules_.label, QString::number(firstLine), cause),
                         {{"If the quote is part of the text, use", {{"keep-stray-quotes", ""}}}});
  };
  const std::vector<bool> shape = shapeOf(unread_);
  bool linesAreRows = shape.size() > 1 && (keepsStrayQuotes || std::ranges::count(shape, true) > 0);
  std::size_t bytes = record.size();
  std::int64_t lastLine = firstLine;
  for (State state = State::InsideQuotes; state != State::Complete; ++lastLine) {
    const std::string_view rest = unread_.substr(bytes + 1);
    if (state != State::Malformed && rest.empty()) {
      if (block_.failure) std::rethrow_exception(block_.failure);
      if (!block_.isLast) return Quotes::StayOpen;
    }
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (state == State::Malformed || rest.empty() || (bytes += line.size() + 1) > kMaxLineBytes)
      return stray("that is never closed");
    linesAreRows = linesAreRows && shapeOf(rest) == shape;
    state = quoted_.add(line);
  }
  // Two stray quotes would swallow every row between them.
  if (linesAreRows && quoted_.fields() == shape.size())
    return stray(QString("that encloses the rows up to line %1").arg(lastLine));
  record = unread_.substr(0, bytes);
  return Quotes::Enclose;
}

}  // namespace asnmf
