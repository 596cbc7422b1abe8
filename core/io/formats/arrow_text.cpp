#include "core/io/formats/arrow_text.h"

#ifdef ASNMF_HAS_PARQUET

#include <QUuid>

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <parquet/exception.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace asnmf {
namespace {

using TextArray = std::shared_ptr<arrow::LargeStringArray>;

template <class Target = arrow::Array>
std::shared_ptr<Target> castColumn(const arrow::Array& column, const std::shared_ptr<arrow::DataType>& type) {
  PARQUET_ASSIGN_OR_THROW(const auto cast, arrow::compute::Cast(column, type));
  return std::static_pointer_cast<Target>(cast);
}

// `write(row, text)` appends a cell that is not null to an empty text.
template <class Write>
TextArray writeCells(const arrow::Array& column, const Write& write) {
  arrow::LargeStringBuilder builder;
  std::string text;
  for (std::int64_t row = 0; row < column.length(); ++row) {
    text.clear();
    if (column.IsValid(row)) write(row, text);
    PARQUET_THROW_NOT_OK(builder.Append(text));
  }
  TextArray cells;
  PARQUET_THROW_NOT_OK(builder.Finish(&cells));
  return cells;
}

// Arrow's own cast writes an id of eleven digits with an exponent. Here only a number that has lost digits
// gets one, which brings the warning about rounded ids.
template <class Floats>
TextArray floatsAsText(const arrow::Array& column) {
  constexpr double kExactWholeNumbers = 0x1p53;
  constexpr double kSmallestFixed = 1e-9;
  const auto& floats = static_cast<const Floats&>(column);
  return writeCells(column, [&](std::int64_t row, std::string& text) {
    const auto value = floats.Value(row);
    if (std::isnan(value)) return;
    const bool fixed =
        value == 0 || (std::abs(value) >= kSmallestFixed && std::abs(value) <= kExactWholeNumbers);
    std::array<char, 40> digits{};
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value,
                                             fixed ? std::chars_format::fixed : std::chars_format::scientific)
                                   .ptr);
  });
}

// Older writers store strings as bytes, without saying that they are text.
TextArray bytesAsText(const arrow::Array& column) {
  const bool holdsUuids = column.type()->Equals(arrow::fixed_size_binary(sizeof(QUuid)));
  const auto cells = castColumn<arrow::LargeBinaryArray>(column, arrow::large_binary());
  return writeCells(column, [&](std::int64_t row, std::string& text) {
    const std::string_view cell = cells->GetView(row);
    const QByteArrayView bytes(cell);
    if (holdsUuids) {
      text += QUuid::fromRfc4122(bytes).toByteArray(QUuid::WithoutBraces).toStdString();
    } else if (bytes.isValidUtf8() && std::ranges::none_of(cell, [](unsigned char c) { return c < ' '; })) {
      text += cell;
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
TextArray listsAsText(const arrow::Array& column) {
  const auto& lists = static_cast<const Lists&>(column);
  const TextArray items = columnAsText(lists.values());
  const bool quoted = !arrow::is_numeric(lists.values()->type_id());
  return writeCells(column, [&](std::int64_t row, std::string& text) {
    text += '[';
    const std::int64_t first = lists.value_offset(row);
    for (std::int64_t item = first; item < first + lists.value_length(row); ++item) {
      if (items->IsNull(item) || items->value_length(item) == 0) continue;
      if (text.size() > 1) text += ", ";
      if (quoted) {
        appendQuotedItem(items->GetView(item), text);
      } else {
        text += items->GetView(item);
      }
    }
    text += ']';
  });
}

// A timestamp counts from the epoch in UTC, and its zone only says how to show it.
TextArray timestampsAsText(const arrow::Array& column) {
  const auto unit = static_cast<const arrow::TimestampType&>(*column.type()).unit();
  PARQUET_ASSIGN_OR_THROW(const auto inUtc, column.View(arrow::timestamp(unit)));
  return castColumn<arrow::LargeStringArray>(*inUtc, arrow::large_utf8());
}

}  // namespace

TextArray columnAsText(const std::shared_ptr<arrow::Array>& column) {
  using Type = arrow::Type;
  switch (column->type_id()) {
    case Type::EXTENSION:
      return columnAsText(static_cast<const arrow::ExtensionArray&>(*column).storage());
    case Type::DICTIONARY:
      return columnAsText(
          castColumn(*column, static_cast<const arrow::DictionaryType&>(*column->type()).value_type()));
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
      return castColumn<arrow::LargeStringArray>(*column, arrow::large_utf8());
  }
}

}  // namespace asnmf

#endif
