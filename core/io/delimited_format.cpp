#include <csv.h>

#include <algorithm>
#include <deque>
#include <map>

#include "core/base/text.h"
#include "core/io/fields.h"
#include "core/io/formats.h"
#include "core/io/import_limits.h"
#include "core/io/import_question.h"
#include "core/io/text_stream.h"

namespace asnmf {
namespace {

// libcsv's strict parser, fed a line at a time so that rows keep their line numbers.
class QuotedRecord {
 public:
  enum class State { Complete, InsideQuotes, Malformed };

  explicit QuotedRecord(char separator) {
    csv_init(&parser_, CSV_STRICT);
    csv_set_delim(&parser_, separator);
    csv_set_blk_size(&parser_, 64 * 1024);
  }
  ~QuotedRecord() { csv_free(&parser_); }
  Q_DISABLE_COPY_MOVE(QuotedRecord)

  State start(std::string_view line) {
    csv_fini(&parser_, nullptr, nullptr, nullptr);
    text_.clear();
    ends_.clear();
    complete_ = false;
    return add(line);
  }

  State add(std::string_view line) {
    for (const std::string_view part : {line, std::string_view("\n")}) {
      if (!part.empty() &&
          csv_parse(&parser_, part.data(), part.size(), endField, endRecord, this) != part.size()) {
        return State::Malformed;
      }
    }
    return complete_ ? State::Complete : State::InsideQuotes;
  }

  std::size_t fields() const { return ends_.size(); }

  void copyFields(std::vector<std::string_view>& fields) const {
    std::size_t begin = 0;
    for (const std::size_t end : ends_) {
      fields.push_back(trimmed(std::string_view(text_).substr(begin, end - begin)));
      begin = end;
    }
  }

 private:
  static void endField(void* field, std::size_t size, void* self) {
    auto& record = *static_cast<QuotedRecord*>(self);
    if (record.ends_.size() > kMaxFields) return;
    record.text_.append(static_cast<const char*>(field), size);
    record.ends_.push_back(record.text_.size());
  }
  static void endRecord(int, void* self) { static_cast<QuotedRecord*>(self)->complete_ = true; }

  csv_parser parser_{};
  std::string text_;
  std::vector<std::size_t> ends_;
  bool complete_ = false;
};

class DelimitedRows : public RowSource {
 public:
  DelimitedRows(const FileToOpen& file, const Dialect& dialect)
      : label_(file.input.label()),
        text_(file.input, file.options, file.progress),
        separator_(dialect.separator.toStdString()),
        byBlanks_(separator_ == " "),
        hasQuoting_(dialect.hasQuoting && separator_.size() == 1),
        // The standard for tab-separated values has no quoting, so many programs write a quote as it is.
        keepsStrayQuotes_(file.options.keepStrayQuotes || separator_ == "\t"),
        mostFields_(dialect.mostFields),
        skipLines_(file.options.skipLines.value_or(0)),
        quoted_(separator_.front()) {}

  bool next(Row& row) override {
    for (std::string_view line; nextLine(line);) {
      row.line = text_.lineNumber() - std::ssize(ahead_);
      if (row.line <= skipLines_) continue;
      row.fields.clear();
      const bool mayBeQuoted = hasQuoting_ && line.find('"') != std::string_view::npos;
      if (!mayBeQuoted || !splitQuoted(line, row)) splitPlain(line, row.fields);
      if (row.fields.size() > kMaxFields) {
        throw Error(QString("%1, line %2: the line has more than %3, which is the limit.")
                        .arg(label_, QString::number(row.line), formatCount(kMaxFields, "field")));
      }
      if (byBlanks_ && mayBeQuoted) std::erase(row.fields, std::string_view());
      if (!std::ranges::all_of(row.fields, &std::string_view::empty)) return true;
    }
    return false;
  }

  TableTraits traits() const override {
    const QString separator = toText(separator_);
    const QString name = importOption("separator").get({.separator = separator});
    return {.format = name + "-separated text", .encoding = text_.encoding(), .separator = separator};
  }

 private:
  bool nextLine(std::string_view& line) {
    if (ahead_.empty()) return text_.nextLine(line);
    line = current_ = std::move(ahead_.front());
    ahead_.pop_front();
    return true;
  }

  // Whether the file has this many lines, and one more, after the current one.
  bool looksAhead(std::size_t lines) {
    std::string_view line;
    if (lines == ahead_.size() && text_.nextLine(line)) ahead_.emplace_back(line);
    return lines < ahead_.size();
  }

  void splitPlain(std::string_view line, std::vector<std::string_view>& fields) const {
    const char first = separator_.front();
    const char alike = byBlanks_ ? '\t' : first;
    const std::size_t length = separator_.size();
    const char* const end = line.data() + line.size();
    const bool byBlanks = byBlanks_;
    const char* begin = line.data();
    for (const char* c = begin;; ++c) {
      while (c != end && *c != first && *c != alike) ++c;
      if (c != end && length > 1 && !std::string_view(c, end).starts_with(separator_)) continue;
      if (!byBlanks || c != begin) {
        const std::string_view field = trimmed({begin, c});
        fields.emplace_back(field.data(), field.size());
      }
      if (c == end || fields.size() > kMaxFields) break;
      begin = c + length;
      c = begin - 1;
    }
    if (fields.size() <= mostFields_) return;
    fields.resize(mostFields_);
    fields.back() = trimmed({fields.back().data(), end});
  }

  // False when the line's quotes enclose no fields, as in 7" single: they are then part of the text.
  bool splitQuoted(std::string_view& line, Row& row) {
    using State = QuotedRecord::State;
    State state = quoted_.start(line);
    // Database dumps write a quote inside quotes as \" instead of "".
    if (state != State::Complete && line.find("\\\"") != std::string_view::npos) {
      const QByteArray doubled = QByteArray(line.data(), std::ssize(line)).replace("\\\"", "\"\"");
      state = quoted_.start({doubled.constData(), static_cast<std::size_t>(doubled.size())});
    }
    if (state == State::Malformed || (state == State::InsideQuotes && line.starts_with("# "))) return false;
    if (state == State::InsideQuotes) {
      // Reading ahead ends the life of the line.
      line = current_ = std::string(line);
      if (!finishRecord(row.line)) return false;
    }
    quoted_.copyFields(row.fields);
    if (row.fields.size() <= mostFields_) return true;
    row.fields.clear();
    return false;
  }

  // Which of the line's fields are numbers, were its quotes text.
  std::vector<bool> shapeOf(std::string_view line) const {
    std::vector<std::string_view> fields;
    splitPlain(line, fields);
    std::vector<bool> shape(fields.size());
    std::transform(fields.begin(), fields.end(), shape.begin(), isNumber);
    return shape;
  }

  // Reads on to the end of a record that has a line break inside quotes. False when the quote is a stray one.
  bool finishRecord(std::int64_t firstLine) {
    using State = QuotedRecord::State;
    const auto stray = [&](const QString& cause) {
      if (keepsStrayQuotes_) return false;
      throw ImportQuestion(QString("%1, line %2: a field opens with a quote %3.")
                               .arg(label_, QString::number(firstLine), cause),
                           {{"If the quote is part of the text, use", {{"keep-stray-quotes", ""}}}});
    };
    const std::vector<bool> shape = shapeOf(current_);
    bool linesAreRows = shape.size() > 1 && (keepsStrayQuotes_ || std::ranges::count(shape, true) > 0);
    std::size_t bytes = current_.size();
    std::size_t lines = 0;
    for (State state = State::InsideQuotes; state != State::Complete; state = quoted_.add(ahead_[lines++])) {
      if (state == State::Malformed || !looksAhead(lines) ||
          (bytes += ahead_[lines].size() + 1) > kMaxLineBytes)
        return stray("that is never closed");
      linesAreRows = linesAreRows && shapeOf(ahead_[lines]) == shape;
    }
    // Two stray quotes would swallow every row between them.
    if (linesAreRows && quoted_.fields() == shape.size())
      return stray(
          QString("that encloses the rows up to line %1").arg(firstLine + static_cast<qint64>(lines)));
    ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(lines));
    return true;
  }

  QString label_;
  TextStream text_;
  std::string separator_;
  bool byBlanks_;
  bool hasQuoting_;
  bool keepsStrayQuotes_;
  std::size_t mostFields_;
  int skipLines_;
  QuotedRecord quoted_;
  std::deque<std::string> ahead_;  // Lines that were read in search of a closing quote.
  std::string current_;
};

// How well a separator explains the first rows.
struct SeparatorFit {
  QString separator;
  double split = 0;    // The share of rows with two fields or more.
  double regular = 0;  // The share of rows with `columns` fields.
  double numeric = 0;  // The share of rows with numbers alone.
  std::size_t columns = 0;

  double score() const { return split + regular; }
};

SeparatorFit trySeparator(FileToOpen file, const QString& separator) {
  constexpr int kRows = 300;
  constexpr std::size_t kBytes = 1'000'000;
  file.progress = file.progress.silent();
  DelimitedRows source(file, {separator});
  std::map<std::size_t, int> widths;
  int rows = 0;
  int numeric = 0;
  try {
    std::size_t bytes = 0;
    for (Row row; rows < kRows && bytes < kBytes && source.next(row);) {
      for (const std::string_view field : row.fields) bytes += field.size() + 1;
      if (row[0] == "#" || row[0].starts_with("# ")) continue;
      ++rows;
      if (row.fields.size() > 1) ++widths[row.fields.size()];
      numeric +=
          std::ranges::all_of(row.fields, [](auto field) { return isNumber(field) && !field.ends_with(','); })
              ? 1
              : 0;
    }
  } catch (const Error&) {
    // The rows so far decide. If this is the right separator, the error comes again when the file is read.
  }
  SeparatorFit fit{separator};
  for (const auto& [width, count] : widths) {
    const double share = static_cast<double>(count) / rows;
    fit.split += share;
    if (share >= fit.regular) std::tie(fit.regular, fit.columns) = std::pair(share, width);
  }
  fit.numeric = static_cast<double>(numeric) / std::max(rows, 1);
  return fit;
}

QString guessSeparator(const FileToOpen& file) {
  constexpr double kTie = 1e-9;
  if (file.head[0].starts_with("sep=") && file.head[0].size() == 5) return toText(file.head[0].substr(4));
  SeparatorFit best{","};
  for (const char* separator : {"::", "\t", ";", "|", ","}) {
    const SeparatorFit fit = trySeparator(file, separator);
    // Titles hold commas, semicolons and pipes, but hardly ever a tab or ::.
    const bool wider = fit.columns > best.columns && best.separator != "::" && best.separator != "\t";
    if (fit.score() > best.score() + (wider ? -kTie : kTie)) best = fit;
  }
  // Between tabs, blanks part the items of a list, as in RecBole's token_seq. Only "user<tab>item rating"
  // mixes them.
  if (best.separator == "\t" && best.regular == 1 && (best.columns > 2 || !hasDigit(file.head[0])))
    return "\t";
  // Blanks also stand inside names and dates, so they must do clearly better.
  const SeparatorFit blanks = trySeparator(file, " ");
  constexpr double kMostRows = 0.5;
  constexpr double kRoomForOddRows = 0.1;
  // As in "ann Up" with a comma in the odd title.
  const bool onlyBlanksSplit = best.split < kMostRows && blanks.split > kMostRows &&
                               (best.split == 0 || best.columns < 3 || blanks.numeric > kMostRows);
  // As in "1 2 4,5", whose comma is a decimal mark.
  const bool splitsNumbers =
      blanks.numeric > kMostRows &&
      blanks.score() > best.score() + (blanks.columns > best.columns ? -kRoomForOddRows : kTie);
  return onlyBlanksSplit || splitsNumbers ? blanks.separator : best.separator;
}

}  // namespace

std::unique_ptr<RowSource> splitText(const FileToOpen& file, const Dialect& dialect) {
  return std::make_unique<DelimitedRows>(file, dialect);
}

std::unique_ptr<RowSource> openDelimited(const FileToOpen& file) {
  return splitText(file, {file.options.separator.isEmpty() ? guessSeparator(file) : file.options.separator});
}

}  // namespace asnmf
