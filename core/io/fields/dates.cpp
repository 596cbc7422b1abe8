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
      if (fraction.digits > 0) ms_ += std::floor(fraction.value * 1000.0 / std::pow(10, fraction.digits));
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
};

}  // namespace

[[gnu::flatten]] DateReadings readDate(std::string_view field) {
  return DateScanner(field).readings();
}

double readClock(std::string_view field) {
  if (field.find(':') != std::string_view::npos) return readDate(std::string("1970-01-01 ").append(field))[0];
  const double fraction = parseNumber(field).value_or(-1);
  return fraction >= 0 && fraction < 1 ? std::round(fraction * kMsPerDay) : kImpossible;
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
