#include "core/io/fields/fields.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace asnmf {
namespace {

using namespace std::string_view_literals;

std::optional<double> parseUngrouped(std::string_view text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

// Thousands count as grouped only in threes after a first group that does not start with 0.
std::optional<double> parseWritten(std::string_view text, char decimal, std::string_view group) {
  std::string plain;
  if (text.starts_with('+')) {
    text.remove_prefix(1);
    if (text.starts_with('-')) return std::nullopt;
  } else if (text.starts_with('-') || text.starts_with("−")) {
    text.remove_prefix(text.front() == '-' ? 1 : "−"sv.size());
    plain = "-";
  }
  const auto takeDigits = [&] {
    const auto count = static_cast<std::size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
    plain += text.substr(0, count);
    text.remove_prefix(count);
    return count;
  };
  const bool leadingZero = text.starts_with('0');
  const std::size_t leading = takeDigits();
  for (const std::string_view mark : {group, " "sv, "\u00a0"sv, "\u202f"sv, "'"sv}) {
    if (!text.starts_with(mark)) continue;
    if (leadingZero || leading < 1 || leading > 3) return std::nullopt;
    while (text.starts_with(mark)) {
      text.remove_prefix(mark.size());
      if (takeDigits() != 3) return std::nullopt;
    }
    break;
  }
  if (text.starts_with(decimal)) {
    plain += '.';
    text.remove_prefix(1);
  }
  if (text.find_first_of(".,") != std::string_view::npos) return std::nullopt;
  return parseUngrouped(plain += text);
}

}  // namespace

bool isAscii(std::string_view bytes) {
  // A run of a fixed length is vectorised, and nearly all input passes through here.
  constexpr std::size_t kRun = 256;
  unsigned char seen = 0;
  for (; bytes.size() >= kRun; bytes.remove_prefix(kRun)) {
    for (std::size_t byte = 0; byte < kRun; ++byte) seen |= bytes[byte];
  }
  for (const unsigned char byte : bytes) seen |= byte;
  return seen < 0x80;
}

std::string_view trimmedSlowly(std::string_view field) {
  static constexpr std::array blanks{" "sv,      "\t"sv,     "\n"sv,     "\r"sv,     "\0"sv,     "\x1a"sv,
                                     "\u00a0"sv, "\u2009"sv, "\u200b"sv, "\u202f"sv, "\u3000"sv, "\ufeff"sv};
  for (std::size_t before = 0; before != field.size();) {
    before = field.size();
    for (const std::string_view blank : blanks) {
      while (field.starts_with(blank)) field.remove_prefix(blank.size());
      while (field.ends_with(blank)) field.remove_suffix(blank.size());
    }
  }
  return field;
}

std::string canonicalId(std::string_view id) {
  // R writes an exponent where that is shorter and loses nothing. Spreadsheets round numbers of twelve digits
  // or more.
  if (id.size() > 4 && id.substr(id.size() - 4, 2) == "e+") {
    constexpr std::size_t kRoundedDigits = 12;
    std::string plain = plainNumber(id);
    if (plain.size() > id.size() && plain.size() < kRoundedDigits) return plain;
  }
  if (isAscii(id)) return std::string(id);
  return toText(id).normalized(QString::NormalizationForm_C).replace(QChar::Nbsp, ' ').toStdString();
}

std::optional<double> parseNumber(std::string_view field, DecimalMark mark) {
  if (mark == DecimalMark::Comma) return parseWritten(field, ',', ".");
  if (const auto number = parseUngrouped(field)) return number;
  const auto withPoint = parseWritten(field, '.', ",");
  if (mark == DecimalMark::Point) return withPoint;
  const auto withComma = parseWritten(field, ',', ".");
  if (withPoint && withComma && *withPoint != *withComma) return std::nullopt;
  return withPoint ? withPoint : withComma;
}

bool isNumber(std::string_view field) {
  return parseNumber(field, DecimalMark::Point) || parseNumber(field, DecimalMark::Comma);
}

std::optional<bool> parseAnswer(std::string_view field) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 14> opposites{
      {{"true", "false"},
       {"yes", "no"},
       {"y", "n"},
       {"like", "dislike"},
       {"liked", "disliked"},
       {"up", "down"},
       {"thumbsup", "thumbsdown"},
       {"thumbup", "thumbdown"},
       {"upvote", "downvote"},
       {"positive", "negative"},
       {"pos", "neg"},
       {"ja", "nein"},
       {"oui", "non"},
       {"👍", "👎"}}};
  constexpr std::size_t kLongest = 11;
  if (field.empty() || field.size() > kLongest || isDigit(field.back())) return std::nullopt;
  std::string word;
  for (const char c : field) {
    if (c != ' ' && c != '_' && c != '-') word += c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
  }
  for (const auto& [yes, no] : opposites) {
    if (word == yes || word == no) return word == yes;
  }
  return std::nullopt;
}

std::string plainNumber(std::string_view stored) {
  // A whole number keeps every digit, which a double would not.
  const auto number =
      stored.find_first_of(".eE") == std::string_view::npos ? std::nullopt : parseUngrouped(stored);
  if (!number) return std::string(stored);
  std::array<char, 40> digits{};
  const auto result =
      std::to_chars(digits.data(), digits.data() + digits.size(), *number, std::chars_format::fixed);
  return result.ec == std::errc() ? std::string(digits.data(), result.ptr) : std::string(stored);
}

bool meansMissing(std::string_view field) {
  static constexpr std::array words{"N/A"sv,  "n/a"sv,  "NaN"sv, "nan"sv, "null"sv, "NULL"sv, "None"sv,
                                    "#N/A"sv, "<NA>"sv, "\\N"sv, "?"sv,   "-"sv,    "."sv};
  // Every cell of a wide table comes here, and most are a number, empty or NA.
  if (field.empty() || field == "NA"sv) return true;
  return !isDigit(field.back()) && std::ranges::find(words, field) != words.end();
}

bool isFormulaError(std::string_view field) {
  static constexpr std::array errors{"#N/A"sv,  "#REF!"sv,   "#VALUE!"sv, "#NAME?"sv, "#DIV/0!"sv,
                                     "#NUM!"sv, "#NULL!"sv,  "#SPILL!"sv, "#CALC!"sv, "#ERROR!"sv,
                                     "#NV"sv,   "#BEZUG!"sv, "#WERT!"sv};
  return field.starts_with('#') && std::ranges::find(errors, field) != errors.end();
}

std::size_t findC1Control(std::string_view text) {
  for (std::size_t at = text.find('\xc2'); at < text.size(); at = text.find('\xc2', at + 1)) {
    if (at + 1 < text.size() && static_cast<unsigned char>(text[at + 1]) < 0xa0) return at;
  }
  return std::string_view::npos;
}

QString quotedField(std::string_view field) {
  constexpr qsizetype kShown = 40;
  const QString text = toText(field.substr(0, 8 * kShown)).simplified();
  return '"' + (text.size() > kShown ? text.left(kShown) + "…" : text) + '"';
}

}  // namespace asnmf
