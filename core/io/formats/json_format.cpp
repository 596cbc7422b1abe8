#include <QRegularExpression>

#include <algorithm>
#include <unordered_map>

#include "core/io/fields/column_names.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/json_text.h"
#include "core/io/options/import_limits.h"

namespace asnmf {
namespace {

// One object a pair. The columns are the keys of the first records.
class JsonRecordRows : public RowSource {
 public:
  // `first` stands at the first record of the same file.
  JsonRecordRows(const FileToOpen& file, bool isEnclosed, JsonText& first)
      : label_(file.input.label()), json_(file, '{', isEnclosed) {
    constexpr int kRecordsForKeys = 10'000;
    int count = 0;
    do {
      for (const JsonChild& field : first.fieldsOf(first.record())) first.columnOf(field.key, kMaxJsonKeys);
    } while (++count < kRecordsForKeys && first.nextRecord());
    header = first.columnNames();
    for (const std::string_view name : header) columns_.emplace(name, columns_.size());
  }

  bool next(Row& row) override {
    if (header.empty() || !json_.nextRecord()) return false;
    row.line = json_.line();
    row.fields.assign(columns_.size(), {});
    for (const JsonChild& field : json_.fieldsOf(json_.record())) {
      if (const auto column = columns_.find(field.key); column != columns_.end()) {
        row.fields[column->second] = field.text;
      } else {
        noteLateKey(field.key);
      }
    }
    return true;
  }

  TableTraits traits() const override {
    return {.format = "JSON records",
            .encoding = json_.encoding(),
            .warning = warning_,
            .hasHeader = true,
            .isList = true};
  }

 private:
  void noteLateKey(std::string_view key) {
    const Index known = lateKeys_.size();
    if (!warning_.isEmpty() || known == kMaxJsonKeys || lateKeys_.add(key) < known) return;
    if (nameScore(key, Role::Value) < kSureName && nameScore(key, Role::Time) < kSureName &&
        !namesEventKinds(key))
      return;
    warning_ = QString("In %1, the key %2 first comes in line %3, too late to be read as a column.")
                   .arg(label_, quotedField(key), QString::number(json_.line()));
  }

  QString label_;
  JsonText json_;
  IdPool lateKeys_;
  QString warning_;
  std::unordered_map<std::string_view, std::size_t> columns_;
};

// One array a row, as in orient="values".
class JsonArrayRows : public RowSource {
 public:
  JsonArrayRows(const FileToOpen& file, bool isEnclosed) : json_(file, '[', isEnclosed) {}

  bool next(Row& row) override {
    while (json_.nextRecord()) {
      row.line = ++records_;
      row.fields.clear();
      for (const JsonChild& cell : json_.childrenOf(json_.record())) row.fields.push_back(cell.text);
      if (!std::ranges::all_of(row.fields, &std::string_view::empty)) return true;
    }
    return false;
  }

  TableTraits traits() const override {
    return {.format = "JSON arrays", .encoding = json_.encoding(), .rowNoun = "record"};
  }

 private:
  JsonText json_;
  std::int64_t records_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> openJson(const FileToOpen& file) {
  std::string start;
  for (const std::string& line : file.head()) start += startsComment(line) ? "" : line;
  std::erase_if(start, [](char c) { return c == ' ' || c == '\t'; });
  // A label in brackets, as in "[2024] Sales", starts no array.
  static const QRegularExpression arrays(R"(^\[?\[("[^"]*"|-?[\d.]+|null),)");
  if (toText(start).contains(arrays)) return std::make_unique<JsonArrayRows>(file, start.starts_with("[["));
  const bool isEnclosed = start.starts_with('[');
  if (isEnclosed) start.erase(0, 1);
  // An id in braces, as Windows writes a GUID, starts no object.
  if (!start.starts_with("{\"") && !start.starts_with("{'") && !start.starts_with("{}")) return nullptr;

  const auto first = std::make_shared<JsonText>(FileToOpen{file.input, file.options, file.progress.silent()},
                                                '{', isEnclosed);
  if (!first->nextRecord()) return nullptr;
  if (auto rows = first->isOnlyRecord() ? openJsonDocument(first, file) : nullptr) return rows;
  return std::make_unique<JsonRecordRows>(file, isEnclosed, *first);
}

}  // namespace asnmf
