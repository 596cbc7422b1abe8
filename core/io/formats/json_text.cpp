#include "core/io/formats/json_text.h"

#include <simdjson.h>

#include "core/base/text.h"
#include "core/io/fields/fields.h"
#include "core/io/options/import_limits.h"

namespace asnmf {

struct JsonText::Parser : simdjson::ondemand::parser {};

JsonText::JsonText(const FileToOpen& file, char opening, bool isEnclosed)
    : label_(file.input.label()),
      text_(file.input, file.options, file.progress),
      progress_(file.progress),
      parser_(std::make_unique<Parser>()),
      opening_(opening),
      isEnclosed_(isEnclosed),
      enclosureIsDue_(isEnclosed) {}

JsonText::~JsonText() = default;

bool JsonText::take(char& c) {
  if (unread_.empty() && (unread_ = text_.read()).empty()) return false;
  c = unread_.front();
  unread_.remove_prefix(1);
  line_ += c == '\n' ? 1 : 0;
  return true;
}

bool JsonText::findRecord() {
  bool inComment = false;
  for (char c = 0; !hasNext_ && take(c);) {
    inComment = c != '\n' && (inComment || c == '#' || c == '/' || c == '`');
    if (inComment || (c == '[' && std::exchange(enclosureIsDue_, false))) continue;
    hasNext_ = c == opening_;
    if (hasNext_ || std::string_view("[], \t\n").find(c) != std::string_view::npos) continue;
    recordLine_ = line_;
    fail(opening_ == '{' ? "expected a JSON object" : "expected a JSON array");
  }
  return hasNext_;
}

bool JsonText::nextRecord() {
  if (!findRecord()) return false;
  hasNext_ = false;
  recordLine_ = line_;
  texts_.clear();
  record_ = opening_;
  const char closing = opening_ == '{' ? '}' : ']';
  const bool mayBeDocument = ++records_ == 1 && !isEnclosed_;
  const std::size_t limit = mayBeDocument ? kMaxJsonDocumentBytes : kMaxLineBytes;
  bool inString = false;
  bool escaped = false;
  for (int depth = 1; depth > 0;) {
    if (unread_.empty() && (unread_ = text_.read()).empty()) fail("the JSON record is cut short");
    std::size_t taken = 0;
    for (const char c : unread_) {
      ++taken;
      if (inString) {
        if (c == '\n') fail("the JSON record is cut short");
        inString = c != '"' || escaped;
        escaped = c == '\\' && !escaped;
      } else if (c == '"') {
        inString = true;
      } else if (c == '\n') {
        ++line_;
      } else if (c == opening_) {
        ++depth;
      } else if (c == closing && --depth == 0) {
        break;
      }
    }
    record_ += unread_.substr(0, taken);
    unread_.remove_prefix(taken);
    if (record_.size() > limit) {
      fail(QString("the JSON record is longer than %1, which is the limit. Write one for each user and item")
               .arg(formatBytes(static_cast<double>(limit))));
    }
  }
  record_.reserve(record_.size() + simdjson::SIMDJSON_PADDING);
  return true;
}

JsonChild JsonText::record() const {
  return {{}, record_, opening_ == '{' ? JsonChild::Kind::Object : JsonChild::Kind::Array};
}

bool JsonText::isOnlyRecord() {
  return records_ == 1 && !isEnclosed_ && !findRecord();
}

std::vector<JsonChild> JsonText::childrenOf(const JsonChild& parent) try {
  // The parser's copy of a string lasts only until its next use. Text that was cut inside an emoji is valid
  // JSON and cannot be unescaped, so it stays as written, and two ids never become one.
  const auto lasting = [&](const char* written, simdjson::simdjson_result<std::string_view> parsed) {
    std::string_view unescaped;
    if (std::move(parsed).get(unescaped) != simdjson::SUCCESS) {
      const char* end = written;
      while (*end != '"') end += *end == '\\' ? 2 : 1;
      return std::string_view(written, end);
    }
    const std::string_view same(written, unescaped.size());
    return same == unescaped ? same : std::string_view(texts_.emplace_back(unescaped));
  };
  std::vector<JsonChild> children;
  if (parent.isPlain()) return children;
  children.reserve(8);
  const auto add = [&](std::string_view key, simdjson::ondemand::value value) {
    progress_.check();
    // The raw token keeps a long id's every digit, and lets through the NaN that Python writes.
    const std::string_view token = trimmed(value.raw_json_token());
    if (token.starts_with('"')) {
      children.push_back(
          {key, trimmed(lasting(token.data() + 1, value.get_string())), JsonChild::Kind::Text});
    } else if (token.starts_with('{') || token.starts_with('[')) {
      const std::string_view json = trimmed(simdjson::to_json_string(value).value());
      children.push_back(
          {key, json, token.front() == '{' ? JsonChild::Kind::Object : JsonChild::Kind::Array});
    } else if (token == "null" || token == "NaN") {
      children.push_back({key, {}, JsonChild::Kind::Null});
    } else {
      const std::string number = plainNumber(token);
      children.push_back({key,
                          token.starts_with(number) ? token.substr(0, number.size())
                                                    : std::string_view(texts_.emplace_back(number)),
                          JsonChild::Kind::Number});
    }
  };
  simdjson::ondemand::document document = parser_->iterate(parent.text.data(), parent.text.size(),
                                                           parent.text.size() + simdjson::SIMDJSON_PADDING);
  if (parent.kind == JsonChild::Kind::Array) {
    for (auto element : document.get_array()) add({}, element.value());
  } else {
    for (simdjson::ondemand::field field : document.get_object()) {
      const char* written = field.key().raw();
      const std::string_view key = trimmed(lasting(written, field.unescaped_key()));
      add(key, field.value());
    }
  }
  return children;
} catch (const simdjson::simdjson_error&) {
  fail("the record is not valid JSON");
}

std::vector<JsonChild> JsonText::fieldsOf(const JsonChild& object, int depth) {
  constexpr int kDeepest = 3;
  std::vector<JsonChild> members = childrenOf(object);
  if (std::ranges::count(members, JsonChild::Kind::Object, &JsonChild::kind) == 0) return members;
  std::vector<JsonChild> fields;
  for (const JsonChild& member : members) {
    if (member.kind != JsonChild::Kind::Object) {
      fields.push_back(member);
    } else if (depth < kDeepest) {
      for (JsonChild field : fieldsOf(member, depth + 1)) {
        field.key = texts_.emplace_back(member.key).append(".").append(field.key);
        fields.push_back(field);
      }
    }
  }
  return fields;
}

std::size_t JsonText::columnOf(std::string_view key, std::size_t limit) {
  const auto column = static_cast<std::size_t>(columns_.add(key));
  if (column < limit) return column;
  throw Error(
      QString("%1 has more than %2, which is the limit. Write one JSON object for each user and item.")
          .arg(label_, formatCount(static_cast<std::int64_t>(limit), "different key")));
}

std::vector<std::string> JsonText::columnNames() const {
  std::vector<std::string> names(columns_.size());
  for (Index column = 0; column < columns_.size(); ++column) names[column] = columns_[column];
  return names;
}

void JsonText::fail(const QString& cause) const {
  throw Error(QString("%1, line %2: %3.").arg(label_, QString::number(recordLine_), cause));
}

}  // namespace asnmf
