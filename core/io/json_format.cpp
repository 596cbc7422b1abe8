#include <simdjson.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/io/fields.h"
#include "core/io/formats.h"
#include "core/io/import_limits.h"
#include "core/io/text_stream.h"

namespace asnmf {
namespace {

// Cuts text into its outermost objects, so that one a line, one array of them and indented ones all stream.
class JsonRecords {
 public:
  explicit JsonRecords(const FileToOpen& file)
      : label_(file.input.label()), text_(file.input, file.options.encoding, file.progress) {}

  // Calls visit(key, text) for each plain value of the next record. A nested key reads "user.id".
  template <class Visit>
  bool next(const Visit& visit) {
    if (!cutRecord()) return false;
    record_.reserve(record_.size() + simdjson::SIMDJSON_PADDING);
    try {
      simdjson::ondemand::document document =
          parser_.iterate(record_.data(), record_.size(), record_.capacity());
      key_.clear();
      visitObject(document.get_object(), 0, visit);
    } catch (const simdjson::simdjson_error&) {
      fail("the record is not valid JSON");
    }
    return true;
  }

  std::int64_t line() const { return recordLine_; }
  const QString& encoding() const { return text_.encoding(); }

 private:
  template <class Visit>
  void visitObject(simdjson::ondemand::object object, int depth, const Visit& visit) {
    constexpr int kDeepest = 3;
    const std::size_t prefix = key_.size();
    for (simdjson::ondemand::field field : object) {
      key_.resize(prefix);
      key_ += std::string_view(field.unescaped_key());
      simdjson::ondemand::value value = field.value();
      // The raw token keeps a long id's every digit, and lets through the NaN that Python writes.
      const std::string_view token = trimmed(value.raw_json_token());
      if (token.starts_with('"')) {
        visit(key_, trimmed(value.get_string()));
      } else if (token.starts_with('{')) {
        key_ += '.';
        if (depth < kDeepest) visitObject(value.get_object(), depth + 1, visit);
      } else if (token.starts_with('[')) {
        visit(key_, trimmed(simdjson::to_json_string(value).value()));
      } else {
        visit(key_, token == "null" ? std::string() : plainNumber(token));
      }
    }
  }

  bool take(char& c) {
    if (unread_.empty() && (unread_ = text_.read()).empty()) return false;
    c = unread_.front();
    unread_.remove_prefix(1);
    line_ += c == '\n' ? 1 : 0;
    return true;
  }

  bool cutRecord() {
    char c = 0;
    for (bool inComment = false; inComment || c != '{';) {
      if (!take(c)) return false;
      recordLine_ = line_;
      inComment = c != '\n' && (inComment || c == '#' || c == '/' || c == '`');
      if (!inComment && std::string_view("{[], \t\n").find(c) == std::string_view::npos)
        fail("expected a JSON object");
    }
    record_ = "{";
    bool inString = false;
    bool escaped = false;
    for (int depth = 1; depth > 0;) {
      if (!take(c) || (inString && c == '\n')) fail("the JSON record is cut short");
      record_ += c;
      if (record_.size() > kMaxLineBytes) refuseLongLine(label_, recordLine_);
      if (c == '"' && !escaped) inString = !inString;
      escaped = c == '\\' && !escaped;
      if (!inString) depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    }
    return true;
  }

  [[noreturn]] void fail(const QString& cause) const {
    throw Error(QString("%1, line %2: %3.").arg(label_, QString::number(recordLine_), cause));
  }

  QString label_;
  TextStream text_;
  simdjson::ondemand::parser parser_;
  std::string_view unread_;
  std::string record_;
  std::string key_;
  std::int64_t line_ = 1;
  std::int64_t recordLine_ = 0;
};

// The columns are the keys of the first records, in the order met.
class JsonRows : public RowSource {
 public:
  explicit JsonRows(const FileToOpen& file) : records_(file) {
    constexpr int kRecordsForKeys = 10'000;
    constexpr std::size_t kMaxKeys = 10'000;
    JsonRecords first({file.input, file.options, file.progress.silent(), false, {}});
    bool nests = false;
    const auto addKey = [&](const std::string& key, std::string_view text) {
      nests = nests || key.find('.') != std::string::npos || text.starts_with('[');
      if (columns_.try_emplace(key, cells_.size()).second) cells_.push_back(key);
      if (cells_.size() <= kMaxKeys) return;
      throw Error(
          QString("%1 has more than %2, which is the limit. Write one JSON object for each user and item.")
              .arg(file.input.label(), formatCount(kMaxKeys, "different key")));
    };
    int count = 0;
    while (count < kRecordsForKeys && first.next(addKey)) ++count;
    if (count == 1 && nests) {
      throw Error(
          QString("%1 is one JSON object with the data nested inside. Write one object for each user and "
                  "item, as pandas does with orient=\"records\".")
              .arg(file.input.label()));
    }
  }

  bool next(Row& row) override {
    if (std::exchange(started_, true)) {
      for (std::string& cell : cells_) cell.clear();
      const auto store = [&](const std::string& key, std::string_view text) {
        if (const auto column = columns_.find(key); column != columns_.end()) cells_[column->second] = text;
      };
      if (!records_.next(store)) return false;
    }
    row.line = records_.line();
    row.fields.assign(cells_.begin(), cells_.end());
    return !cells_.empty();
  }

  TableTraits traits() const override {
    return {.format = "JSON records", .encoding = records_.encoding(), .isList = true};
  }

 private:
  JsonRecords records_;
  std::map<std::string, std::size_t> columns_;
  std::vector<std::string> cells_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<RowSource> openJson(const FileToOpen& file) {
  std::string start;
  for (const std::string& line : file.head) start += startsComment(line) ? "" : line;
  std::erase_if(start, [](char c) { return c == ' ' || c == '\t'; });
  if (start.starts_with('[')) start.erase(0, 1);
  // An id in braces, as Windows writes a GUID, starts no object.
  if (!start.starts_with("{\"") && !start.starts_with("{'") && !start.starts_with("{}")) return nullptr;
  return std::make_unique<JsonRows>(file);
}

}  // namespace asnmf
