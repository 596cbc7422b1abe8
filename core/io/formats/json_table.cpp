#include <algorithm>

#include "core/base/text.h"
#include "core/io/fields/column_names.h"
#include "core/io/formats/item_lists.h"
#include "core/io/formats/json_text.h"
#include "core/io/options/import_limits.h"

namespace asnmf {
namespace {

using JsonKind = JsonChild::Kind;
using JsonChildren = std::vector<JsonChild>;

constexpr const char* kMapOfUsers = "a JSON map from users to their items";
constexpr std::array<std::string_view, 3> kPairNames{"item", "value", "time"};

std::vector<std::string_view> keysOf(const JsonChildren& children) {
  std::vector<std::string_view> keys;
  for (const JsonChild& child : children) keys.push_back(child.key);
  return keys;
}

// A key such as "user" or "movie_id" names a column, where "ann" and "17" are ids.
bool namesAnIdColumn(const JsonChildren& children) {
  return children.size() <= kMostNamedColumns && std::ranges::any_of(children, [](const JsonChild& child) {
           return idNameScore(child.key) >= kSureName;
         });
}

// The index that pandas gives a frame by default.
bool keysCountFromZero(const JsonChildren& children) {
  std::size_t position = 0;
  return std::ranges::all_of(children,
                             [&](const JsonChild& child) { return child.key == std::to_string(position++); });
}

// pandas writes a key of a MultiIndex as Python prints it: ('ann', 7).
std::vector<std::string_view> levelsOf(std::string_view key) {
  const bool isTuple = key.starts_with('(') && key.ends_with(')') && key.find(", ") != std::string_view::npos;
  return isTuple ? splitList(key, ',') : std::vector{key};
}

bool keysAreTuples(const JsonChildren& children) {
  return !children.empty() &&
         std::ranges::all_of(children, [](const JsonChild& child) { return levelsOf(child.key).size() > 1; });
}

bool areAll(const JsonChildren& children, JsonKind kind) {
  return std::ranges::all_of(
      children, [&](const JsonChild& child) { return child.kind == kind || child.kind == JsonKind::Null; });
}

class DocumentRows : public RowSource {
 public:
  DocumentRows(std::shared_ptr<JsonText> json, const FileToOpen& file)
      : json_(std::move(json)),
        label_(file.input.label()),
        progress_(file.progress),
        outer_(json_->childrenOf(json_->record())) {
    // As in {"ratings": {"ann": {…}}}.
    if (outer_.size() != 1 || outer_[0].kind != JsonKind::Object) return;
    JsonChildren wrapped = json_->childrenOf(outer_[0]);
    if (std::ranges::none_of(wrapped, &JsonChild::isPlain)) outer_ = std::move(wrapped);
  }

  // False if the object is no table.
  bool read() {
    shape_ = readShape();
    header = json_->columnNames();
    return !shape_.isEmpty();
  }

  bool next(Row& row) override {
    while (taken_ < rows_.size()) {
      progress_.check();
      row.fields = std::move(rows_[taken_++]);
      row.line = static_cast<std::int64_t>(taken_);
      if (!std::ranges::all_of(row.fields, &std::string_view::empty)) return true;
    }
    return false;
  }

  TableTraits traits() const override {
    const bool isList = shape_ == kMapOfUsers;
    return {.format = shape_,
            .encoding = json_->encoding(),
            .rowNoun = "record",
            .hasHeader = true,
            .isList = isList,
            .isOnlyList = isList};
  }

 private:
  // This and each function that it ends in fill the rows, and give the shape in a few words.
  QString readShape() {
    const JsonChild* data = member("data");
    if (data != nullptr && (member("columns") != nullptr || member("index") != nullptr))
      return fromSplit(*data);
    if (keysAreTuples(outer_)) return fromIndex();
    if (const JsonChild* records = onlyRecords()) return fromRecords(*records);
    if (std::ranges::all_of(outer_, &JsonChild::isPlain) ||
        (!areAll(outer_, JsonKind::Array) && !areAll(outer_, JsonKind::Object)))
      return {};
    for (const JsonChild& child : outer_) inner_.push_back(json_->childrenOf(child));
    const bool namesColumns = namesAnIdColumn(outer_);
    if (areAll(outer_, JsonKind::Array)) {
      const auto isAsLong = [&](const JsonChildren& list) { return list.size() == inner_[0].size(); };
      return namesColumns && std::ranges::all_of(inner_, isAsLong) ? fromColumns(false) : fromUsers();
    }
    const auto hasSameKeys = [&](const JsonChildren& map) {
      return std::ranges::equal(map, inner_[0], {}, &JsonChild::key, &JsonChild::key);
    };
    const bool isFrame = std::ranges::all_of(inner_, hasSameKeys);
    if (isFrame && (namesUserAndItem(keysOf(outer_)) || keysAreTuples(inner_[0]))) return fromColumns(true);
    if (namesUserAndItem(keysOf(inner_[0]))) return fromIndex();
    if (!isFrame) return fromUsers();
    if (namesColumns) return fromColumns(true);
    if (namesAnIdColumn(inner_[0])) return fromIndex();
    // Without telling names, only its default index or its empty cells tell a frame from users who all rated
    // the same items.
    const bool outerCounts = keysCountFromZero(outer_);
    if (keysCountFromZero(inner_[0]) && (!outerCounts || inner_[0].size() > outer_.size()))
      return fromColumns(true);
    return outerCounts || holds(JsonKind::Null) || holds(JsonKind::Array) ? fromIndex() : fromUsers();
  }

  const JsonChild* member(std::string_view key) const {
    const auto found = std::ranges::find(outer_, key, &JsonChild::key);
    return found != outer_.end() && found->kind == JsonKind::Array ? &*found : nullptr;
  }

  bool holds(JsonKind kind) const {
    return std::ranges::any_of(inner_, [&](const JsonChildren& children) {
      return std::ranges::count(children, kind, &JsonChild::kind) > 0;
    });
  }

  // Beside its records, orient="table" has a schema, and the answer of a web service a count or a status.
  const JsonChild* onlyRecords() {
    if (std::ranges::count(outer_, JsonKind::Array, &JsonChild::kind) != 1) return nullptr;
    const JsonChild& array = *std::ranges::find(outer_, JsonKind::Array, &JsonChild::kind);
    const JsonChildren records = json_->childrenOf(array);
    if (records.empty() || records[0].isPlain()) return nullptr;
    return array.key == "data" || namesUserAndItem(keysOf(json_->fieldsOf(records[0]))) ? &array : nullptr;
  }

  void put(std::string_view column, std::string_view text) {
    std::vector<std::string_view>& row = rows_.back();
    const std::size_t position = json_->columnOf(column, kMaxFields);
    // Records with ever new keys would need memory in the square of their number.
    cells_ += position + 1 - std::min(row.size(), position + 1);
    if (cells_ > kMaxJsonCells) {
      throw Error(QString("%1 makes a table of more than %2, which is the limit. Write one JSON object a "
                          "line for each user and item.")
                      .arg(label_, formatCount(kMaxJsonCells, "cell")));
    }
    row.resize(std::max(row.size(), position + 1));
    row[position] = text;
  }

  // An array has no keys, so its elements go under `names`.
  void putFields(const JsonChild& record, std::span<const std::string_view> names) {
    const JsonChildren fields = record.isPlain() ? JsonChildren{record} : json_->fieldsOf(record);
    for (std::size_t position = 0; position < fields.size(); ++position) {
      if (record.kind == JsonKind::Object) {
        put(fields[position].key, fields[position].text);
      } else {
        put(position < names.size() ? std::string(names[position]) : std::to_string(position + 1),
            fields[position].text);
      }
    }
  }

  // The labels of a row, which pandas writes without their names.
  void startRow(const std::vector<std::string_view>& labels) {
    rows_.emplace_back();
    for (std::size_t level = 0; level < labels.size(); ++level)
      put(labels.size() == 1 ? std::string() : "level " + std::to_string(level + 1), labels[level]);
  }

  QString fromRecords(const JsonChild& array) {
    for (const JsonChild& record : json_->childrenOf(array)) {
      rows_.emplace_back();
      putFields(record, {});
    }
    return "JSON records";
  }

  QString fromSplit(const JsonChild& data) {
    const auto textsOf = [&](const JsonChild* parent) {
      std::vector<std::string_view> texts;
      if (parent != nullptr && parent->isPlain()) texts.push_back(parent->text);
      for (const JsonChild& child : parent != nullptr ? json_->childrenOf(*parent) : JsonChildren())
        texts.push_back(child.text);
      return texts;
    };
    const JsonChildren index =
        member("index") != nullptr ? json_->childrenOf(*member("index")) : JsonChildren();
    const std::vector<std::string_view> names = textsOf(member("columns"));
    for (const JsonChild& cells : json_->childrenOf(data)) {
      const std::size_t position = rows_.size();
      startRow(textsOf(position < index.size() ? &index[position] : nullptr));
      putFields(cells,
                names.empty() ? std::span(kPairNames).subspan(1) : std::span<const std::string_view>(names));
    }
    return "JSON columns and rows";
  }

  QString fromColumns(bool hasIndex) {
    for (std::size_t position = 0; position < inner_[0].size(); ++position) {
      startRow(hasIndex ? levelsOf(inner_[0][position].key) : std::vector<std::string_view>());
      for (std::size_t column = 0; column < outer_.size(); ++column)
        put(outer_[column].key, inner_[column][position].text);
    }
    return "JSON columns";
  }

  QString fromIndex() {
    for (const JsonChild& record : outer_) {
      startRow(levelsOf(record.key));
      if (record.kind != JsonKind::Null) putFields(record, std::span(kPairNames).subspan(1));
    }
    return "JSON rows";
  }

  // Under a user and an item there must be a value, or a record with one. Further ids mean that the outer
  // keys were something else, such as "train" and "test".
  void requireValue(const JsonChild& entry) {
    const auto isValueOrTime = [](const JsonChild& field) {
      return std::max(nameScore(field.key, Role::Value), nameScore(field.key, Role::Time)) > 0;
    };
    if (entry.isPlain() || !rows_.empty() || std::ranges::any_of(json_->fieldsOf(entry), isValueOrTime))
      return;
    throw Error(QString("%1 nests its data deeper than users and their items. Write one JSON object for each "
                        "user and item.")
                    .arg(label_));
  }

  QString fromUsers() {
    for (std::size_t user = 0; user < outer_.size(); ++user) {
      const bool isMap = outer_[user].kind == JsonKind::Object;
      for (const JsonChild& entry : inner_[user]) {
        if (entry.kind == JsonKind::Null) continue;
        if (isMap) requireValue(entry);
        rows_.emplace_back();
        put("user", outer_[user].key);
        if (isMap) put("item", entry.key);
        putFields(entry, std::span(kPairNames).subspan(isMap ? 1 : 0));
      }
    }
    return kMapOfUsers;
  }

  std::shared_ptr<JsonText> json_;  // It owns all the text.
  QString label_;
  Progress progress_;
  JsonChildren outer_;
  std::vector<JsonChildren> inner_;  // Parallel to outer_.
  QString shape_;
  std::vector<std::vector<std::string_view>> rows_;
  std::size_t taken_ = 0;
  std::size_t cells_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> openJsonDocument(const std::shared_ptr<JsonText>& json, const FileToOpen& file) {
  auto rows = std::make_unique<DocumentRows>(json, file);
  return rows->read() ? std::move(rows) : nullptr;
}

}  // namespace asnmf
