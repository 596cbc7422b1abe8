#pragma once

#include "core/io/fields/id_pool.h"
#include "core/io/formats/json_text.h"

namespace asnmf {

// The columns of JSON records, in the order met.
class JsonColumns {
 public:
  JsonColumns(QString label, std::size_t limit) : label_(std::move(label)), limit_(limit) {}

  // Gives the key's column. Throws Error past the limit.
  std::size_t add(std::string_view key);
  std::vector<std::string_view> names() const;

 private:
  QString label_;
  std::size_t limit_;
  IdPool keys_;
};

// The data of a file that is one JSON object. Its text belongs to the JsonText.
struct JsonTable {
  QString shape;  // In a few words.
  bool isList = false;
  std::vector<std::string> header = {};
  std::vector<std::vector<std::string_view>> rows = {};
};

// Reads any orient of pandas, and maps from users to their items. Nothing when the object is a single record.
std::optional<JsonTable> tableOfDocument(JsonText& json, const QString& label);

}  // namespace asnmf
