#pragma once

#include <QString>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "core/io/options/import_options.h"

namespace asnmf {

inline QString toText(std::string_view field) {
  return QString::fromUtf8(field.data(), static_cast<qsizetype>(field.size()));
}

inline bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

inline bool hasDigit(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return isDigit(c); });
}

bool isAscii(std::string_view bytes);

// Without the spaces around it, no-break and zero-width ones included.
std::string_view trimmedSlowly(std::string_view field);
inline std::string_view trimmed(std::string_view field) {
  const auto visible = [](unsigned char c) { return c > ' ' && c < 0x80; };
  return field.empty() || (visible(field.front()) && visible(field.back())) ? field : trimmedSlowly(field);
}

// The form in which a dataset holds an id: accents composed, as most systems store them, no-break spaces as
// spaces, and R's 1e+05 as 100000.
std::string canonicalId(std::string_view id);

// pandas writes the whole number 17 as 17.0 when any cell of its column is missing. A database
// writes 17.0000, and 0E-4 for 0.
inline std::string_view withoutPointZero(std::string_view field) {
  if (field.starts_with("0E-")) return "0";
  const std::size_t point = field.find_last_not_of('0');
  return point != field.npos && point + 1 < field.size() && field[point] == '.' ? field.substr(0, point)
                                                                                : field;
}

// A finite number, which may have an exponent or grouped thousands. Automatic takes a lone point as the
// decimal mark, and gives nothing for 1,234, which can be read both ways.
std::optional<double> parseNumber(std::string_view field, DecimalMark mark = DecimalMark::Automatic);
// Whether it is a number with either decimal mark.
bool isNumber(std::string_view field);

// True, yes, like and thumbs up, or their opposites, in any case.
std::optional<bool> parseAnswer(std::string_view field);

// Neither a number nor an answer.
inline bool isWord(std::string_view field) {
  return !isNumber(field) && !parseAnswer(field).has_value();
}

// A number that a workbook or JSON stores, as one would type it: 1.0 is 1, and 9.6E2 is 960.
std::string plainNumber(std::string_view stored);

// Empty, or a word that programs write for a missing value, such as NA or null.
bool meansMissing(std::string_view field);

// What a spreadsheet shows for a formula that failed, such as #REF!.
bool isFormulaError(std::string_view field);

// The position of the first character from U+0080 to U+009F, which only a wrong encoding gives; or npos.
std::size_t findC1Control(std::string_view text);

// In quotes and cut to a readable length, for a message.
QString quotedField(std::string_view field);

}  // namespace asnmf
