#include "core/io/formats/arrow_text.h"

#ifdef ASNMF_HAS_PARQUET

#include <QUuid>

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <parquet/exception.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/io/fields/fields.h"

namespace asnmf {
namespace {

template <class Target = arrow::Array>
std::shared_ptr<Target> castColumn(const arrow::Array& column, const std::shared_ptr<arrow::DataType>& type) {
  PARQUET_ASSIGN_OR_THROW(const auto cast, arrow::compute::Cast(column, type));
  return std::static_pointer_cast<Target>(cast);
}

// `write(row, text)` appends a cell that is not null.
template <class Write>
TextColumn writeCells(const arrow::Array& column, const Write& write) {
  TextColumn cells;
  cells.starts.resize(column.length() + 1);
  const bool hasNulls = column.null_count() > 0;
  for (std::int64_t row = 0, rows = column.length(); row < rows; ++row) {
    if (!hasNulls || column.IsValid(row)) write(row, cells.text);
    cells.starts[row + 1] = cells.text.size();
  }
  return cells;
}

template <class... Arguments>
void appendChars(std::string& text, Arguments... arguments) {
  std::array<char, 40> digits;
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr;
  text.append(digits.data(), end - digits.data());
}

// As Arrow's cast writes them.
TextColumn castToText(const arrow::Array& column) {
  const auto cells = castColumn<arrow::LargeStringArray>(column, arrow::large_utf8());
  return writeCells(*cells,
                    [&](std::int64_t row, std::string& text) { text += trimmed(cells->GetView(row)); });
}

// Most columns are these, and this is faster than the cast.
template <class Integers>
TextColumn integersAsText(const arrow::Array& column) {
  const auto* values = static_cast<const Integers&>(column).raw_values();
  return writeCells(column, [&](std::int64_t row, std::string& text) { appendChars(text, values[row]); });
}

// Arrow's cast writes an id of eleven digits with an exponent. Here a whole number gets one only if it may
// have lost digits, which brings the warning about rounded ids.
template <class Floats>
TextColumn floatsAsText(const arrow::Array& column) {
  constexpr double kLargestExact = 0x1p53;
  const auto* values = static_cast<const Floats&>(column).raw_values();
  return writeCells(column, [&](std::int64_t row, std::string& text) {
    const auto value = values[row];
    if (std::abs(value) > kLargestExact) {
      appendChars(text, value, std::chars_format::scientific);
    } else if (value == std::trunc(value)) {
      appendChars(text, static_cast<std::int64_t>(value));
    } else if (!std::isnan(value)) {
      appendChars(text, value);
    }
  });
}

// Older writers store strings as bytes, without saying that they are text.
TextColumn bytesAsText(const arrow::Array& column) {
  const bool holdsUuids = column.type()->Equals(arrow::fixed_size_binary(sizeof(QUuid)));
  const auto cells = castColumn<arrow::LargeBinaryArray>(column, arrow::large_binary());
  return writeCells(column, [&](std::int64_t row, std::string& text) {
    const std::string_view cell = cells->GetView(row);
    const QByteArrayView bytes(cell);
    if (holdsUuids) {
      text += QUuid::fromRfc4122(bytes).toByteArray(QUuid::WithoutBraces).toStdString();
    } else if (bytes.isValidUtf8() && std::ranges::none_of(cell, [](unsigned char c) { return c < ' '; })) {
      text += trimmed(cell);
    } else {
      text += bytes.toByteArray().toHex().toStdString();
    }
  });
}

// As Python prints a string in a list, which is what splitList reads.
void appendQuotedItem(std::string_view item, std::string& text) {
  const char quote = item.find('\'') != item.npos && item.find('"') == item.npos ? '"' : '\'';
  text += quote;
  for (const char c : item) {
    if (c == quote || c == '\\') text += '\\';
    text += c;
  }
  text += quote;
}

template <class Lists>
TextColumn listsAsText(const arrow::Array& column) {
  const auto& lists = static_cast<const Lists&>(column);
  const TextColumn items = columnAsText(lists.values());
  const bool quoted = !arrow::is_numeric(lists.values()->type_id());
  return writeCells(column, [&](std::int64_t row, std::string& text) {
    const std::size_t empty = (text += '[').size();
    const std::int64_t first = lists.value_offset(row);
    for (std::int64_t item = first; item < first + lists.value_length(row); ++item) {
      if (items[item].empty()) continue;
      if (text.size() > empty) text += ", ";
      if (quoted) {
        appendQuotedItem(items[item], text);
      } else {
        text += items[item];
      }
    }
    text += ']';
  });
}

// A timestamp counts from the epoch in UTC, and its zone only says how to show it.
TextColumn timestampsAsText(const arrow::Array& column) {
  const auto unit = static_cast<const arrow::TimestampType&>(*column.type()).unit();
  PARQUET_ASSIGN_OR_THROW(const auto inUtc, column.View(arrow::timestamp(unit)));
  return castToText(*inUtc);
}

}  // namespace

TextColumn columnAsText(const std::shared_ptr<arrow::Array>& column) {
  using Type = arrow::Type;
  switch (column->type_id()) {
    case Type::EXTENSION:
      return columnAsText(static_cast<const arrow::ExtensionArray&>(*column).storage());
    case Type::DICTIONARY:
      return columnAsText(
          castColumn(*column, static_cast<const arrow::DictionaryType&>(*column->type()).value_type()));
    case Type::INT32:
      return integersAsText<arrow::Int32Array>(*column);
    case Type::INT64:
      return integersAsText<arrow::Int64Array>(*column);
    case Type::HALF_FLOAT:
      return columnAsText(castColumn(*column, arrow::float32()));
    case Type::FLOAT:
      return floatsAsText<arrow::FloatArray>(*column);
    case Type::DOUBLE:
      return floatsAsText<arrow::DoubleArray>(*column);
    case Type::TIMESTAMP:
      return timestampsAsText(*column);
    case Type::BINARY:
    case Type::LARGE_BINARY:
    case Type::BINARY_VIEW:
    case Type::FIXED_SIZE_BINARY:
      return bytesAsText(*column);
    case Type::LIST:
      return listsAsText<arrow::ListArray>(*column);
    case Type::LARGE_LIST:
      return listsAsText<arrow::LargeListArray>(*column);
    case Type::FIXED_SIZE_LIST:
      return listsAsText<arrow::FixedSizeListArray>(*column);
    default:
      return castToText(*column);
  }
}

}  // namespace asnmf

#endif
