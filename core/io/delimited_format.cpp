#include <csv.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/io/fields.h"
#include "core/io/formats.h"
#include "core/io/import_limits.h"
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
  DelimitedRows(const FileToOpen& file, const QString& separator)
      : label_(file.input.label()),
        text_(file.input, file.options.encoding, file.progress),
        separator_(separator.toStdString()),
        byBlanks_(separator == " "),
        skipLines_(file.options.skipLines.value_or(0)),
        quoted_(separator_.front()) {}

  bool next(Row& row) override {
    for (std::string_view line; text_.nextLine(line);) {
      row.line = text_.lineNumber();
      if (row.line <= skipLines_) continue;
      row.fields.clear();
      const bool mayBeQuoted = separator_.size() == 1 && line.find('"') != std::string_view::npos;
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
  void splitPlain(std::string_view line, std::vector<std::string_view>& fields) const {
    const char first = separator_.front();
    const char alike = byBlanks_ ? '\t' : first;
    const std::size_t length = separator_.size();
    const char* const end = line.data() + line.size();
    for (const char* begin = line.data(); fields.size() <= kMaxFields;) {
      const char* c = begin;
      while (c != end && ((*c != first && *c != alike) ||
                          (length > 1 && !std::string_view(c, end).starts_with(separator_))))
        ++c;
      const std::string_view field = trimmed({begin, c});
      if (!byBlanks_ || c != begin) fields.emplace_back(field.data(), field.size());
      if (c == end) return;
      begin = c + length;
    }
  }

  // False when the line's quotes enclose no fields, as in 7" single: they are then part of the text.
  bool splitQuoted(std::string_view line, Row& row) {
    using State = QuotedRecord::State;
    State state = quoted_.start(line);
    // Database dumps write a quote inside quotes as \" instead of "".
    if (state != State::Complete && line.find("\\\"") != std::string_view::npos) {
      const QByteArray doubled = QByteArray(line.data(), std::ssize(line)).replace("\\\"", "\"\"");
      state = quoted_.start({doubled.constData(), static_cast<std::size_t>(doubled.size())});
    }
    if (state == State::Malformed || (state == State::InsideQuotes && line.starts_with("# "))) return false;
    if (state == State::InsideQuotes) {
      finishRecord(line, row);
    } else {
      quoted_.copyFields(row.fields);
    }
    return true;
  }

  // Which of the line's fields are numbers, were its quotes text.
  std::vector<bool> shapeOf(std::string_view line) const {
    std::vector<std::string_view> fields;
    splitPlain(line, fields);
    std::vector<bool> shape(fields.size());
    std::transform(fields.begin(), fields.end(), shape.begin(), isNumber);
    return shape;
  }

  // Reads on to the end of a record that has a line break inside quotes.
  void finishRecord(std::string_view line, Row& row) {
    using State = QuotedRecord::State;
    const auto fail = [&](const QString& cause) {
      return Error(QString("%1, line %2: a field opens with a quote %3.")
                       .arg(label_, QString::number(row.line), cause));
    };
    const std::vector<bool> shape = shapeOf(line);
    bool linesAreRows = shape.size() > 1 && std::ranges::count(shape, true) > 0;
    std::size_t bytes = line.size();
    for (State state = State::InsideQuotes; state != State::Complete; state = quoted_.add(line)) {
      if (state == State::Malformed || !text_.nextLine(line) || (bytes += line.size() + 1) > kMaxLineBytes)
        throw fail("that is never closed");
      linesAreRows = linesAreRows && shapeOf(line) == shape;
    }
    quoted_.copyFields(row.fields);
    // Two stray quotes would swallow every row between them.
    if (linesAreRows && row.fields.size() == shape.size())
      throw fail(QString("that encloses the rows up to line %1. Remove it").arg(text_.lineNumber()));
  }

  QString label_;
  TextStream text_;
  std::string separator_;
  bool byBlanks_;
  int skipLines_;
  QuotedRecord quoted_;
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
  DelimitedRows source(file, separator);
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
  // Blanks also stand inside names and dates, so they must do clearly better.
  const SeparatorFit blanks = trySeparator(file, " ");
  const bool onlyBlanksSplit =
      best.split < 0.5 && blanks.split > 0.5 && (best.split == 0 || best.columns < 3 || blanks.numeric > 0.5);
  const bool splitsNumbers =
      blanks.numeric > 0.5 && blanks.score() > best.score() + (blanks.columns > best.columns ? -0.1 : kTie);
  return onlyBlanksSplit || splitsNumbers ? blanks.separator : best.separator;
}

}  // namespace

std::unique_ptr<RowSource> splitText(const FileToOpen& file, const QString& separator) {
  return std::make_unique<DelimitedRows>(file, separator);
}

std::unique_ptr<RowSource> openDelimited(const FileToOpen& file) {
  return splitText(file, file.options.separator.isEmpty() ? guessSeparator(file) : file.options.separator);
}

}  // namespace asnmf
