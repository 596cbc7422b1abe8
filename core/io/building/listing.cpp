#include "core/io/building/listing.h"

#include <limits>
#include <numeric>

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/io/fields/dates.h"
#include "core/io/fields/scale.h"
#include "core/io/options/import_limits.h"

namespace asnmf {
namespace {

constexpr double kUnreadable = std::numeric_limits<double>::quiet_NaN();

// The fast path for a plain run of digits, which most values and times are.
bool parseDigits(std::string_view text, double& number) {
  constexpr std::size_t kExactDigits = 15;
  if (text.empty() || text.size() > kExactDigits) return false;
  std::uint64_t whole = 0;
  if (text.size() >= sizeof whole) {
    // Eight digits at once: into pairs, then fours, then one number.
    constexpr std::uint64_t kEachByte = 0x0101010101010101;
    std::memcpy(&whole, text.data(), sizeof whole);
    text.remove_prefix(sizeof whole);
    whole ^= '0' * kEachByte;
    if (((whole | (whole + 6 * kEachByte)) & 0xf0 * kEachByte) != 0) return false;
    whole = (whole * 10 + (whole >> 8)) & 0x00ff00ff00ff00ff;
    whole = (whole * 100 + (whole >> 16)) & 0x0000ffff0000ffff;
    whole = (whole * 10'000 + (whole >> 32)) & 0xffffffff;
  }
  for (const char c : text) {
    if (!isDigit(c)) return false;
    whole = whole * 10 + (c - '0');
  }
  number = static_cast<double>(static_cast<std::int64_t>(whole));
  return true;
}

double valueBy(std::string_view text, DecimalMark mark) {
  const double number = parseNumber(text, mark).value_or(kUnreadable);
  return std::abs(number) <= std::numeric_limits<float>::max() ? number : kUnreadable;
}

}  // namespace

ListingWriter::ListingWriter(const TableSample& table, TablePlan& plan, const ImportOptions& options,
                             const Listing* training)
    : table_(table), plan_(plan), options_(options), training_(training) {
  for (const QString& text : missingMarkers(options)) {
    hasMarkers_ = true;
    const std::string marker = text.toStdString();
    if (const std::optional<double> number = parseNumber(marker)) {
      markerNumbers_.push_back(*number);
    } else {
      markerWords_.push_back(marker);
    }
  }
  listing_.timeProblem = plan.timeProblem;
  listing_.summary.notes = plan.notes;
  listing_.summary.assumptions = plan.assumptions;
}

void ListingWriter::takeWholeFile() {
  hasWholeFile_ = true;
  reserveLarge(listing_.users, table_.expectedRows());
  reserveLarge(listing_.items, table_.expectedRows());
  if (plan_[Role::Value] != kNoColumn) values_.reserve(table_.expectedRows());
  if (plan_[Role::Time] != kNoColumn) times_.reserve(table_.expectedRows());
}

bool ListingWriter::matchesMarker(std::string_view cell) const {
  if (std::ranges::count(markerWords_, cell) > 0) return true;
  const std::optional<double> number =
      markerNumbers_.empty() ? std::nullopt : parseNumber(cell, options_.decimal);
  return number && std::ranges::count(markerNumbers_, *number) > 0;
}

[[gnu::noinline]] bool ListingWriter::hasReadableTime(const EntryText& entry) const {
  return (parseNumber(entry.time) || isDate(entry.time)) && !isMarker(entry.time) &&
         (plan_.clockColumn == kNoColumn || !std::isnan(readClock(entry.clock)));
}

[[gnu::flatten]] void ListingWriter::add(const EntryText& entry) {
  // The marker 99 stands for no value, and user 99 is still a user.
  const auto isMissing = [&](std::string_view id) {
    return id.empty() || (hasMarkers_ && std::ranges::count(markerWords_, id) > 0);
  };
  if (isMissing(entry.user) || isMissing(entry.item) || (hasMarkers_ && entry.user == plan_.guestId)) {
    ++listing_.summary.rowsWithoutId;
    return;
  }
  if (options_.skipUntimed && plan_[Role::Time] != kNoColumn && !hasReadableTime(entry)) {
    ++untimed_;
    return;
  }
  if (entry.valueColumn != kNoColumn && !addValue(entry)) return;
  pending_.users.add(entry.user);
  pending_.items.add(entry.item);
  if (plan_[Role::Time] != kNoColumn) addTime(entry);
  if (plan_[Role::Title] != kNoColumn) pending_.titles.add(entry.title);
  constexpr std::size_t kMostPending = 4096;
  if (hasWholeFile_ && pending_.users.size() == kMostPending) internIds(pending_);
}

[[gnu::noinline]] void ListingWriter::internIds(PendingIds& ids) {
  if (listing_.size() + ids.users.size() > kMaxEntries) {
    throw Error(QString("%1 lists more than %2, which is the limit.")
                    .arg(table_.label(), formatCount(kMaxEntries, "pair")));
  }
  listing_.userIds.addAll(ids.users, listing_.users);
  listing_.itemIds.addAll(ids.items, listing_.items);
  listing_.titleTexts.addAll(ids.titles, listing_.titles);
}

void ListingWriter::append(ListingWriter&& later) {
  internIds(pending_);
  internIds(later.pending_);
  values_.append(std::move(later.values_));
  if (!later.listing_.nanoseconds.empty()) listing_.nanoseconds.resize(times_.values().size());
  appendLarge(listing_.nanoseconds, later.listing_.nanoseconds);
  times_.append(std::move(later.times_));
  appendLarge(clocks_, later.clocks_);
  sawComma_ = sawComma_ || later.sawComma_;
  sawDate_ = sawDate_ || later.sawDate_;
  marked_ += later.marked_;
  untimed_ += later.untimed_;
  listing_.summary.rowsWithoutId += later.listing_.summary.rowsWithoutId;
  listing_.summary.rowsSkipped += later.listing_.summary.rowsSkipped;
  if (listing_.timeProblem.isEmpty()) listing_.timeProblem = later.listing_.timeProblem;
}

void ListingWriter::refuseRow(std::int64_t line, const QString& cause, std::vector<Answer> otherAnswers) {
  if (!options_.skipBadRows) {
    otherAnswers.insert(otherAnswers.begin(),
                        {"Correct the file, or skip such rows with", {{"skip-bad-rows", ""}}});
    throw ImportQuestion(table_.placeOf(line) + cause + '.', std::move(otherAnswers));
  }
  ++listing_.summary.rowsSkipped;
}

std::vector<Answer> ListingWriter::answersForBadValue(std::string_view text, int column) const {
  std::vector<Answer> answers;
  const bool isAmongValues =
      plan_.isWide() || !mostCells(table_.rows().subspan(plan_.firstRow), column, isWord);
  if (isAmongValues && !text.empty() && !hasDigit(text))
    answers.push_back({"If it stands for no value, use", {alsoMissing(options_, toText(text))}});
  if (plan_.isWide())
    answers.push_back({"To leave out its column, use", {plan_.ignoring({column}, options_)}});
  if (plan_.layout != Layout::List) return answers;
  if (!isAmongValues) answers.push_back({"If the file has no values, use", {{"value-column", kNone}}});
  if (!isAmongValues && plan_.firstRow == 0)
    answers.push_back({"If each line is a basket, use", {{"layout", "adjacency"}, {"user-column", kNone}}});
  answers.push_back({"If the values stand elsewhere, change", {{"value-column"}}});
  return answers;
}

inline bool ListingWriter::addValue(const EntryText& entry) {
  if (entry.value.size() > kLongestPackedText) return addNewValue(entry);
  const std::uint64_t key = textKey(entry.value);
  KnownValue& known = knownValues_[key * kGoldenGamma >> 56];
  if (known.key == key) {
    values_.addCertain(known.value);
    return true;
  }
  if (!addNewValue(entry)) return false;
  if (values_.lastIsCertain()) known = {key, values_.values().back()};
  return true;
}

[[gnu::noinline]] bool ListingWriter::addNewValue(const EntryText& entry) {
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
  std::vector<Answer> answers;
  if (!options_.skipBadRows) answers = answersForBadValue(text, column);
  const bool named = column < plan_.width() && !plan_.names[column].empty();
  refuseRow(entry.line,
            QString(", column %1%2: %3")
                .arg(QString::number(column + 1), named ? " (" + plan_.columnLabel(column) + ")" : QString(),
                     text.empty() ? "the value is empty" : quotedField(text) + " is not a number"),
            std::move(answers));
  return false;
}

[[gnu::noinline]] void ListingWriter::noteUnreadableTime(std::int64_t line, std::string_view text) {
  if (!listing_.timeProblem.isEmpty() || meansMissing(text) || isMarker(text)) return;
  listing_.timeProblem = {
      QString("%1: %2 is not a time that can be read.").arg(table_.placeOf(line), quotedField(text)),
      {{"To leave out such rows, use", {{"skip-untimed", ""}}},
       {"Correct the file, or change", {{"time-column"}}},
       {"Correct the file, or change", {{"date-order"}}}}};
}

inline void ListingWriter::addTime(const EntryText& entry) {
  std::int32_t nanoseconds = 0;
  if (plan_.clockColumn != kNoColumn) {
    const double clock = readClock(entry.clock, &nanoseconds);
    if (std::isnan(clock)) noteUnreadableTime(entry.line, entry.clock);
    clocks_.push_back(std::isnan(clock) ? 0 : clock);
  }
  constexpr std::size_t kDigitsOfMilliseconds = 13;
  if (double whole = 0; entry.time.size() <= kDigitsOfMilliseconds && parseDigits(entry.time, whole)) {
    times_.addCertain(unixMilliseconds(whole));
  } else if (const std::int32_t own = addWrittenTime(entry); own != 0) {
    nanoseconds = own;
  }
  if (nanoseconds == 0) return;
  listing_.nanoseconds.resize(times_.values().size());
  listing_.nanoseconds.back() = nanoseconds;
}

// Gives the nanoseconds to add to it.
[[gnu::noinline]] std::int32_t ListingWriter::addWrittenTime(const EntryText& entry) {
  std::int32_t nanoseconds = 0;
  DateReadings readings = readDate(entry.time, &nanoseconds);
  if (options_.dateOrder != DateOrder::Automatic)
    readings.fill(readings[static_cast<int>(options_.dateOrder) - 1]);
  if (times_.add(readings, entry.line, entry.time)) {
    sawDate_ = true;
    return nanoseconds;
  }
  const double time = readUnixTime(entry.time, &nanoseconds);
  times_.addCertain(time);
  if (std::isnan(time)) noteUnreadableTime(entry.line, entry.time);
  return nanoseconds;
}

void ListingWriter::finishValues() {
  // Only a comma somewhere, or the semicolons that come with decimal commas, put 1.234 in doubt.
  constexpr std::size_t kDecimalComma = 1;
  if (!sawComma_ && table_.traits().separator != ";" && options_.decimal == DecimalMark::Automatic)
    values_.ruleOut(kDecimalComma);
  if (training_ != nullptr) values_.follow(training_->decimalMarksRuledOut);
  if (const auto* doubt = values_.settle()) {
    throw ImportQuestion(
        QString("%1: %2 can be read in two ways.").arg(table_.placeOf(doubt->line), quotedField(doubt->text)),
        {{QString("If it is %1, use").arg(formatExact(doubt->values[0])), {{"decimal", "point"}}},
         {QString("If it is %1, use").arg(formatExact(doubt->values[1])), {{"decimal", "comma"}}}});
  }
  listing_.decimalMarksRuledOut = values_.ruledOut();
  // A small test file shows too little of the scale.
  if (training_ == nullptr) doubtValuesApart();
  listing_.values = std::move(values_.values());
}

void ListingWriter::doubtValuesApart() {
  if (options_.missing == kNone) return;
  QStringList codes;
  for (const double value : valuesApartFromScale(values_.values(), plan_.valuesAreAmounts()))
    codes << QString::number(value, 'f', QLocale::FloatingPointShortest);
  if (codes.isEmpty()) return;
  const QString cause = QString("In %1, %2 %3 apart from the other values.")
                            .arg(table_.label(), joinWithAnd(codes), codes.size() == 1 ? "lies" : "lie");
  // Once the user has named markers, what they left out is a value.
  if (hasMarkers_) return plan_.doubts.warn(cause);
  plan_.doubts.raise({cause,
                      {{"If that means not rated, use", {{"missing", codes.join(',')}}},
                       {"If it is a value, use", {{"missing", kNone}}}}});
}

void ListingWriter::finishTimes() {
  std::vector<std::int32_t> nanoseconds = std::exchange(listing_.nanoseconds, {});
  if (options_.timeFromOrder) {
    listing_.timeProblem = {};
    listing_.times = std::move(times_.values());
    resizeLarge(listing_.times, listing_.size());
    std::iota(listing_.times.begin(), listing_.times.end(),
              1 + (training_ != nullptr ? training_->size() : 0));
    return;
  }
  if (training_ != nullptr) times_.follow(training_->dateOrdersRuledOut);
  if (const auto* doubt = times_.settle(); doubt != nullptr && listing_.timeProblem.isEmpty()) {
    QStringList orders;
    for (std::size_t order = 0; order < doubt->values.size(); ++order) {
      if (!times_.ruledOut()[order] && !std::isnan(doubt->values[order]))
        orders << importOption("date-order").choices[order + 1].name;
    }
    listing_.timeProblem = {QString("%1: the date %2 can be read in more than one way.")
                                .arg(table_.placeOf(doubt->line), quotedField(doubt->text)),
                            oneOf("Use", "date-order", orders)};
  }
  listing_.dateOrdersRuledOut = times_.ruledOut();
  std::vector<double>& times = times_.values();
  if (!listing_.timeProblem.isEmpty() ||
      std::ranges::all_of(times, [](double time) { return std::isnan(time); }))
    return;
  double (*convert)(double) = nullptr;
  for (const auto kind : {asSerialDate, asCompactDate}) {
    const auto suits = [&](double time) { return std::isnan(time) || !std::isnan(kind(time)); };
    if (!sawDate_ && std::ranges::all_of(times, suits)) convert = kind;
  }
  if (convert != nullptr) std::ranges::transform(times, times.begin(), convert);
  for (std::size_t entry = 0; entry < clocks_.size(); ++entry) {
    // A date that has its own time of day needs no other.
    if (std::fmod(times[entry], kMsPerDay) == 0) times[entry] += clocks_[entry];
  }
  listing_.times = std::move(times);
  if (nanoseconds.empty() || convert != nullptr) return;
  listing_.nanoseconds = std::move(nanoseconds);
  listing_.nanoseconds.resize(listing_.size());
}

Listing ListingWriter::finish() && {
  internIds(pending_);
  finishValues();
  finishTimes();
  ImportSummary& summary = listing_.summary;
  summary.valuesMissing += marked_;
  summary.rowsFiltered += untimed_;
  if (untimed_ > 0)
    listing_.preprocessing << QString("Left out %1 without a time.").arg(formatCount(untimed_, "row"));
  summary.rowsRead =
      std::ssize(listing_) + summary.rowsFiltered + summary.rowsWithoutId + summary.rowsSkipped + marked_;
  return std::move(listing_);
}

}  // namespace asnmf
