#include "core/io/listing.h"

#include <QDate>

#include <limits>

#include "core/base/text.h"
#include "core/io/dates.h"
#include "core/io/import_limits.h"
#include "core/io/import_question.h"

namespace asnmf {
namespace {

constexpr double kUnreadable = std::numeric_limits<double>::quiet_NaN();

// Most values and times are a few digits, and need no more than this.
bool parseDigits(std::string_view text, double& number) {
  constexpr std::size_t kExactDigits = 15;
  if (text.empty() || text.size() > kExactDigits) return false;
  std::int64_t whole = 0;
  for (const char c : text) {
    if (!isDigit(c)) return false;
    whole = whole * 10 + (c - '0');
  }
  number = static_cast<double>(whole);
  return true;
}

double valueBy(std::string_view text, DecimalMark mark) {
  const double number = parseNumber(text, mark).value_or(kUnreadable);
  return std::abs(number) <= std::numeric_limits<float>::max() ? number : kUnreadable;
}

// Seconds up to the year 5138; larger numbers are milliseconds, microseconds or nanoseconds.
double unixMilliseconds(double number) {
  const double size = std::abs(number);
  return size < 1e11   ? number * 1e3
         : size < 1e14 ? number
         : size < 1e17 ? number / 1e3
         : size < 1e20 ? number / 1e6
                       : kUnreadable;
}

// These two get a number that was taken for seconds, and give NaN if it is not of their kind.
double asSerialDate(double milliseconds) {
  const double days = milliseconds / 1e3;
  return days >= 25'569 && days < 73'051 ? fromSerialDate(days) : kUnreadable;  // 1970 to 2099.
}

double asCompactDate(double milliseconds) {
  if (!(milliseconds > 1900'00'00e3 && milliseconds < 2100'00'00e3)) return kUnreadable;
  const auto digits = static_cast<int>(milliseconds / 1e3);
  const QDate date(digits / 10'000, digits / 100 % 100, digits % 100);
  return date.isValid() ? fromSerialDate(static_cast<double>(QDate(1899, 12, 30).daysTo(date))) : kUnreadable;
}

}  // namespace

ListingWriter::ListingWriter(const TableSample& table, const TablePlan& plan, const ImportOptions& options)
    : table_(table),
      plan_(plan),
      options_(options),
      marker_(options.missing == kNone ? "" : options.missing.trimmed().toStdString()),
      markerNumber_(parseNumber(marker_)) {
  listing_.layout = plan.layout;
  listing_.timeProblem = plan.timeProblem;
  listing_.summary.notes = plan.notes;
  listing_.entries.reserve(table.expectedRows());
  if (plan[Role::Value] != kNoColumn) values_.reserve(table.expectedRows());
  if (plan[Role::Time] != kNoColumn) times_.reserve(table.expectedRows());
}

QString ListingWriter::placeOf(std::int64_t line) const {
  return QString("%1, %2 %3")
      .arg(table_.label(), table_.traits().sheet.isEmpty() ? "line" : "row", QString::number(line));
}

void ListingWriter::add(const EntryText& entry) {
  // The marker 99 stands for no value, and user 99 is still a user.
  const auto isMissing = [&](std::string_view id) { return id.empty() || (id == marker_ && !markerNumber_); };
  if (isMissing(entry.user) || isMissing(entry.item) || (plan_.markerIsUser && entry.user == marker_)) {
    ++listing_.summary.rowsWithoutId;
    return;
  }
  if (entry.valueColumn != kNoColumn && !addValue(entry)) return;
  if (listing_.entries.size() == kMaxEntries) {
    throw Error(QString("%1 lists more than %2, which is the limit.")
                    .arg(table_.label(), formatCount(kMaxEntries, "pair")));
  }
  listing_.entries.push_back({listing_.users.add(entry.user), listing_.items.add(entry.item)});
  if (plan_[Role::Time] != kNoColumn) addTime(entry);
  if (plan_[Role::Title] != kNoColumn) listing_.titles.push_back(listing_.titleTexts.add(entry.title));
}

void ListingWriter::refuseRow(std::int64_t line, const QString& cause, const QString& otherRemedy) {
  if (!options_.skipBadRows) {
    throw ImportQuestion(QString("%1%2. Correct the file%3, or skip such rows with --skip-bad-rows.")
                             .arg(placeOf(line), cause, otherRemedy));
  }
  ++listing_.summary.rowsSkipped;
}

bool ListingWriter::addValue(const EntryText& entry) {
  const std::string_view text = entry.value;
  if (isMarker(text)) {
    ++marked_;
    return false;
  }
  if (double whole = 0; parseDigits(text, whole)) {
    values_.addCertain(whole);
    return true;
  }
  const bool hasComma = text.find(',') != std::string_view::npos;
  if (values_.add({options_.decimal == DecimalMark::Comma ? kUnreadable : valueBy(text, DecimalMark::Point),
                   options_.decimal == DecimalMark::Point ? kUnreadable : valueBy(text, DecimalMark::Comma)},
                  entry.line, text)) {
    sawComma_ = sawComma_ || hasComma;
    return true;
  }
  if (const std::optional<bool> answer = parseAnswer(text)) {
    values_.addCertain(*answer ? 1 : 0);
    return true;
  }
  const int column = entry.valueColumn;
  const bool named = column < plan_.width() && !plan_.names[column].empty();
  refuseRow(entry.line,
            QString(", column %1%2: %3")
                .arg(QString::number(column + 1), named ? " (" + plan_.columnLabel(column) + ")" : QString(),
                     text.empty() ? "the value is empty" : quotedField(text) + " is not a number"),
            plan_.isWide() ? ", name it with --missing, leave its column out with --ignore-columns"
                           : ", choose another --value-column");
  return false;
}

void ListingWriter::addTime(const EntryText& entry) {
  if (double whole = 0; parseDigits(entry.time, whole)) {
    times_.addCertain(unixMilliseconds(whole));
    return;
  }
  DateReadings readings = readDate(entry.time);
  if (options_.dateOrder != DateOrder::Automatic)
    readings.fill(readings[static_cast<int>(options_.dateOrder) - 1]);
  if (times_.add(readings, entry.line, entry.time)) {
    sawDate_ = true;
    return;
  }
  const double time = unixMilliseconds(parseNumber(entry.time).value_or(kUnreadable));
  times_.addCertain(time);
  if (std::isnan(time) && listing_.timeProblem.isEmpty() && !meansMissing(entry.time) &&
      !isMarker(entry.time)) {
    listing_.timeProblem = QString(
                               "%1: %2 is not a time that can be read. Correct the file, or choose another "
                               "--time-column or --date-order.")
                               .arg(placeOf(entry.line), quotedField(entry.time));
  }
}

void ListingWriter::finishValues() {
  // Only a comma somewhere, or the semicolons that come with decimal commas, put 1.234 in doubt.
  if (!sawComma_ && table_.traits().separator != ";" && options_.decimal == DecimalMark::Automatic)
    values_.ruleOut(1);
  if (const auto* doubt = values_.settle()) {
    throw ImportQuestion(
        QString("%1: %2 may mean %3 or %4. Name the decimal mark with --decimal point or --decimal comma.")
            .arg(placeOf(doubt->line), quotedField(doubt->text), formatExact(doubt->values[0]),
                 formatExact(doubt->values[1])));
  }
  listing_.values.reserve(values_.values().size());
  // Adding 0 turns -0 into 0, so that equal values have equal bits.
  for (const double value : values_.values()) listing_.values.push_back(static_cast<float>(value) + 0.0F);
}

void ListingWriter::finishTimes() {
  if (const auto* doubt = times_.settle(); doubt != nullptr && listing_.timeProblem.isEmpty()) {
    listing_.timeProblem =
        QString(
            "%1: the date %2 can be read in more than one way. Say how with --date-order day-first, "
            "month-first or year-first.")
            .arg(placeOf(doubt->line), quotedField(doubt->text));
  }
  const std::vector<double>& times = times_.values();
  if (!listing_.timeProblem.isEmpty() ||
      std::ranges::all_of(times, [](double time) { return std::isnan(time); }))
    return;
  double (*convert)(double) = nullptr;
  for (const auto kind : {asSerialDate, asCompactDate}) {
    const auto suits = [&](double time) { return std::isnan(time) || !std::isnan(kind(time)); };
    if (!sawDate_ && std::ranges::all_of(times, suits)) convert = kind;
  }
  listing_.times.reserve(times.size());
  for (const double time : times) {
    listing_.times.push_back(
        std::isnan(time) ? kNoTime
                         : static_cast<std::int64_t>(std::rint(convert != nullptr ? convert(time) : time)));
  }
}

Listing ListingWriter::finish() && {
  finishValues();
  finishTimes();
  ImportSummary& summary = listing_.summary;
  summary.rowsRead = std::ssize(listing_.entries) + summary.rowsWithoutId + summary.rowsSkipped + marked_;
  if (marked_ > 0)
    note(QString("Left out %1 whose value is the missing marker.").arg(formatCount(marked_, "row")));
  return std::move(listing_);
}

}  // namespace asnmf
