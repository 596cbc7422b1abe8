#include "core/io/fields/dates.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <string>

#include "core/io/fields/fields.h"

namespace asnmf {
namespace {

constexpr double kImpossible = std::numeric_limits<double>::quiet_NaN();
constexpr double kMsPerHour = 3'600'000;
constexpr std::array kPlaceValues{1e5, 1e4, 1e3, 1e2, 1e1, 1e0};

// Collects the numbers, the month's name and the time of day, in whatever order they are written.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {
    while (valid_ && !rest_.empty()) {
      const char c = rest_.front();
      if (isDigit(c)) {
        scanNumber();
      } else if (isLetter(c)) {
        scanWord();
      } else if (hour_ >= 0 && (c == '+' || c == '-') && (month_ > 0 || count_ == 3)) {
        scanOffset();
      } else {
        // Bytes past ASCII pass for separators, as in 2024年1月31日.
        valid_ =
            c == ' ' || c == ',' || c == '-' || c == '/' || c == '.' || static_cast<unsigned char>(c) >= 0x80;
        rest_.remove_prefix(1);
      }
    }
  }

  std::int32_t nanoseconds() const { return nanoseconds_; }

  DateReadings readings() const {
    const auto certain = [](double time) { return DateReadings{time, time, time}; };
    const auto [a, b, c] = numbers_;
    if (!valid_ || count_ != (month_ > 0 ? 2 : 3)) return certain(kImpossible);
    if (month_ > 0) return certain(a.digits == 4 ? at(a, month_, b.value) : at(b, month_, a.value));
    if (a.digits == 4) return certain(at(a, b.value, c.value));
    return {at(c, b.value, a.value), at(c, a.value, b.value),
            c.digits <= 2 ? at(a, b.value, c.value) : kImpossible};
  }

 private:
  struct Number {
    int value = 0;
    int digits = 0;
  };

  static bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // Digits past the ninth are dropped: only a fraction of a second has that many.
  Number takeNumber() {
    Number number;
    for (; !rest_.empty() && isDigit(rest_.front()); rest_.remove_prefix(1)) {
      if (number.digits < 9) number = {number.value * 10 + (rest_.front() - '0'), number.digits + 1};
    }
    return number;
  }

  void scanNumber() {
    const Number number = takeNumber();
    if (hour_ < 0 && number.digits <= 2 && take(':')) {
      hour_ = number.value;
      const Number minute = takeNumber();
      const Number second = take(':') ? takeNumber() : Number{};
      const Number fraction = take('.') || take(',') ? takeNumber() : Number{};
      valid_ = hour_ <= 24 && minute.digits > 0 && minute.value < 60 && second.value <= 60;
      ms_ = minute.value * 60'000.0 + second.value * 1000.0;
      nanoseconds_ = fraction.value;
      for (int digit = fraction.digits; digit < 9 && nanoseconds_ != 0; ++digit) nanoseconds_ *= 10;
      ms_ += std::floor(nanoseconds_ / 1e6);
      nanoseconds_ %= 1'000'000;
    } else if (count_ < 3 && number.digits <= 4) {
      numbers_[count_++] = number;
    } else {
      valid_ = false;
    }
  }

  void scanOffset() {
    const double sign = rest_.front() == '-' ? -1 : 1;
    rest_.remove_prefix(1);
    const Number first = takeNumber();
    const int hours = first.digits > 2 ? first.value / 100 : first.value;
    const int minutes = first.digits > 2 ? first.value % 100 : take(':') ? takeNumber().value : 0;
    valid_ = hours <= 14 && minutes < 60;
    ms_ -= sign * (hours * kMsPerHour + minutes * 60'000.0);
  }

  void scanWord() {
    static constexpr std::array<std::string_view, 19> names{
        "january",   "february",  "march",   "april",    "may",      "june",   "july",
        "august",    "september", "october", "november", "december", "monday", "tuesday",
        "wednesday", "thursday",  "friday",  "saturday", "sunday"};
    static constexpr std::array<std::string_view, 8> fillers{"utc", "gmt", "at", "of",
                                                             "st",  "nd",  "rd", "th"};
    // Room for one letter more than the longest name has.
    std::array<char, 10> letters{};
    std::size_t length = 0;
    for (; !rest_.empty() && isLetter(rest_.front()); rest_.remove_prefix(1)) {
      if (length < letters.size()) letters[length++] = static_cast<char>(rest_.front() | 0x20);
    }
    const std::string_view word(letters.data(), length);
    if (word == "t" || word == "z") return;
    if (word == "am" || word == "pm") {
      valid_ = hour_ >= 0 && hour_ <= 12;
      hour_ = hour_ % 12 + (word == "pm" ? 12 : 0);
    } else if (std::ranges::find(fillers, word) == fillers.end()) {
      const auto index =
          std::ranges::find_if(names, [&](auto name) { return name.starts_with(word); }) - names.begin();
      valid_ = word.size() >= 3 && index < std::ssize(names);
      if (index < 12) month_ = static_cast<int>(index) + 1;
    }
  }

  double at(Number year, int month, int day) const {
    if ((year.digits != 2 && year.digits != 4) || month > 12 || day > 31) return kImpossible;
    // Two digits mean 1969 to 2068, as in POSIX.
    const int century = year.digits == 4 ? 0 : year.value < 69 ? 2000 : 1900;
    const auto date = std::chrono::year(century + year.value) / month / day;
    if (!date.ok()) return kImpossible;
    const auto days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
    return days * kMsPerDay + std::max(hour_, 0) * kMsPerHour + ms_;
  }

  std::string_view rest_;
  bool valid_ = true;
  std::array<Number, 3> numbers_{};
  int count_ = 0;
  int month_ = 0;  // Set by a month's name.
  int hour_ = -1;
  double ms_ = 0;  // Past the hour, less the offset from UTC.
  std::int32_t nanoseconds_ = 0;
};

std::size_t leadingDigits(std::string_view text) {
  return std::ranges::find_if_not(text, isDigit) - text.begin();
}

// 20240131T093000 or 20240131093000 with the usual separators, and empty for any other text.
std::string withSeparators(std::string_view field) {
  const std::size_t digits = leadingDigits(field);
  if (!(digits == 14 || digits == 17 || (digits == 8 && field.size() > 12 && field[8] != '.')) ||
      !(field.starts_with("19") || field.starts_with("20")))
    return {};
  const std::string_view clock = field.substr(digits == 8 ? 9 : 8);
  const std::size_t clockDigits = leadingDigits(clock);
  std::string separated;
  for (std::size_t place = 0; place < 8; ++place) {
    if (place == 4 || place == 6) separated += '-';
    separated += field[place];
  }
  separated += ' ';
  for (std::size_t place = 0; place < clock.size(); ++place) {
    if (place < clockDigits && (place == 2 || place == 4 || place == 6)) separated += place == 6 ? '.' : ':';
    separated += clock[place];
  }
  return separated;
}

}  // namespace

[[gnu::flatten]] DateReadings readDate(std::string_view field, std::int32_t* nanoseconds) {
  const std::string separated = withSeparators(field);
  const DateScanner scanner(separated.empty() ? field : separated);
  if (nanoseconds != nullptr) *nanoseconds = scanner.nanoseconds();
  return scanner.readings();
}

double readClock(std::string_view field, std::int32_t* nanoseconds) {
  if (field.find(':') != std::string_view::npos)
    return readDate(std::string("1970-01-01 ").append(field), nanoseconds)[0];
  const double fraction = parseNumber(field).value_or(-1);
  return fraction >= 0 && fraction < 1 ? std::round(fraction * kMsPerDay) : kImpossible;
}

double readUnixTime(std::string_view field, std::int32_t* nanoseconds) {
  const double number = parseNumber(field).value_or(kImpossible);
  const double time = unixMilliseconds(number);
  *nanoseconds = 0;
  if (!(time > 0)) return time;
  // A double holds only 16 digits, so the six after the millisecond's are taken from the text.
  auto position = -static_cast<int>(std::floor(std::log10(time))) - 1;
  double fraction = 0;
  for (const char c : field.substr(std::min(field.find_first_of("123456789"), field.size()))) {
    if (!isDigit(c) && c != '.') break;
    if (c != '.' && ++position > 0 && position <= 6) fraction += (c - '0') * kPlaceValues[position - 1];
  }
  *nanoseconds =
      static_cast<std::int32_t>(fraction - 1e6 * std::round(fraction / 1e6 - (time - std::rint(time))));
  return time;
}

double asSerialDate(double milliseconds) {
  const double days = milliseconds / 1e3;
  return isSerialDate(days) ? fromSerialDate(days) : kImpossible;
}

double asCompactDate(double milliseconds) {
  // Eight or ten digits were taken for seconds, and twelve for milliseconds.
  const double number = milliseconds > 1e11 && milliseconds < 1e12 ? milliseconds : milliseconds / 1e3;
  if (number < 1900'00'00 || number != std::floor(number)) return kImpossible;
  std::string digits = std::to_string(static_cast<std::int64_t>(number));
  if (digits.size() % 2 != 0 || digits.size() > 12) return kImpossible;
  digits.resize(14, '0');
  return readDate(digits)[0];
}

bool isDate(std::string_view field) {
  return !std::ranges::all_of(readDate(field), [](double time) { return std::isnan(time); });
}

bool looksLikeTime(std::string_view field) {
  return isDate(field) || parseNumber(field).value_or(0) >= kLeastUnixTime;
}

double fromSerialDate(double days) {
  constexpr double kUnixEpoch = 25569;
  return std::round((days - kUnixEpoch) * kMsPerDay);
}

}  // namespace asnmf
