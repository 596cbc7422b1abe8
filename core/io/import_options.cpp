#include "core/io/import_options.h"

#include <QVariant>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"

namespace asnmf {
namespace {

using Kind = ImportOption::Kind;
using Choices = std::vector<ImportOption::Choice>;

[[noreturn]] void refuseOption(const QString& name, const QString& text, const QString& expected) {
  throw Error(QString("--%1 takes %2, not \"%3\".").arg(name, expected, text));
}

ImportOption textOption(ImportOption option, QString ImportOptions::*field) {
  option.get = [field](const ImportOptions& options) { return options.*field; };
  option.set = [field](ImportOptions& options, const QString& text) { options.*field = text; };
  return option;
}

ImportOption columnOption(const QString& role, const QString& help, QString ImportOptions::*field) {
  return textOption({role.toLower() + "-column", role + " column",
                     help + ": its name, its number from 1, or none.", Kind::Column},
                    field);
}

// `choices` follow the order of the enumeration, whose first value is the default.
template <class Enum>
ImportOption choiceOption(ImportOption option, Enum ImportOptions::*field, const Choices& choices) {
  option.kind = std::is_same_v<Enum, bool> ? Kind::Switch : Kind::Choice;
  option.choices = choices;
  option.get = [field, choices](const ImportOptions& options) {
    return options.*field == Enum{} ? QString() : choices[static_cast<int>(options.*field)].name;
  };
  option.set = [field, choices, name = option.name](ImportOptions& options, const QString& text) {
    QStringList names;
    for (const auto& choice : choices) names << choice.name;
    const auto index = text.isEmpty() ? 0 : names.indexOf(text.toLower());
    if (index < 0) refuseOption(name, text, "one of " + joinWithAnd(names));
    options.*field = static_cast<Enum>(index);
  };
  return option;
}

template <class Field>
ImportOption numberOption(ImportOption option, Field ImportOptions::*field) {
  option.kind = Kind::Number;
  option.get = [field](const ImportOptions& options) {
    if (options.*field == Field{}) return QString();
    return QString::number(*std::optional<double>(options.*field), 'f', QLocale::FloatingPointShortest);
  };
  option.set = [field, name = option.name](ImportOptions& options, const QString& text) {
    bool valid = false;
    if (text.isEmpty()) {
      options.*field = Field{};
    } else if constexpr (std::is_same_v<Field, std::optional<double>>) {
      const double number = text.toDouble(&valid);
      if (!valid || !std::isfinite(number)) refuseOption(name, text, "a number such as 3.5");
      options.*field = number;
    } else {
      const int count = text.toInt(&valid);
      if (!valid || count < 0) refuseOption(name, text, "a whole number from 0");
      options.*field = count;
    }
  };
  return option;
}

ImportOption separatorOption() {
  static const QStringList names{"comma", "semicolon", "tab", "pipe", "space"};
  static const QStringList texts{",", ";", "\t", "|", " "};
  return {"separator",
          "Separator",
          "What stands between fields: comma, semicolon, tab, pipe, space, or the text itself, such as ::.",
          Kind::Text,
          {{"comma", "Comma"},
           {"semicolon", "Semicolon"},
           {"tab", "Tab"},
           {"pipe", "Pipe"},
           {"space", "Spaces"},
           {"::", "::"}},
          [](const ImportOptions& options) {
            return names.value(texts.indexOf(options.separator), options.separator);
          },
          [](ImportOptions& options, const QString& text) {
            options.separator = text == "\\t" ? "\t" : texts.value(names.indexOf(text.toLower()), text);
          }};
}

std::vector<ImportOption> fileOptions() {
  return {
      textOption({"member", "File inside", "The file to read in an archive or folder."},
                 &ImportOptions::member),
      textOption({"sheet", "Sheet", "The sheet of a workbook: its name, or its number from 1."},
                 &ImportOptions::sheet),
      textOption({"encoding",
                  "Encoding",
                  "The text encoding, such as UTF-8, UTF-16LE or windows-1252.",
                  Kind::Text,
                  {{"UTF-8", "UTF-8"},
                   {"UTF-16LE", "UTF-16LE"},
                   {"UTF-16BE", "UTF-16BE"},
                   {"windows-1252", "windows-1252"}}},
                 &ImportOptions::encoding),
      separatorOption(),
      numberOption({"skip-lines", "Skip lines", "How many lines stand above the table and its header."},
                   &ImportOptions::skipLines),
      choiceOption({"header", "Header", "Whether the table's first row names the columns."},
                   &ImportOptions::header, {{"auto", "Automatic"}, {"yes", "Yes"}, {"no", "No"}}),
      choiceOption(
          {"layout", "Layout",
           "What a row holds: one pair (list), one user with a column for each item (users-by-items), the "
           "reverse (items-by-users), or a user followed by that user's items (adjacency)."},
          &ImportOptions::layout,
          {{"auto", "Automatic"},
           {"list", "One pair a row"},
           {"users-by-items", "Users × items"},
           {"items-by-users", "Items × users"},
           {"adjacency", "User, then items"}}),
      columnOption("User", "The column of user ids", &ImportOptions::userColumn),
      columnOption("Item", "The column of item ids", &ImportOptions::itemColumn),
      columnOption("Value", "The column of ratings or counts", &ImportOptions::valueColumn),
      columnOption("Time", "The column of times", &ImportOptions::timeColumn),
      columnOption("Title", "The column of item titles", &ImportOptions::titleColumn),
      textOption({"ignore-columns", "Ignore columns",
                  "Columns to leave out: names or numbers, separated by commas."},
                 &ImportOptions::ignoreColumns),
  };
}

std::vector<ImportOption> contentOptions() {
  return {
      textOption({"missing", "Missing marker",
                  "What the file writes where it has no value or id, such as 99, or none."},
                 &ImportOptions::missing),
      choiceOption({"decimal", "Decimal mark", "The decimal mark of the values."}, &ImportOptions::decimal,
                   {{"auto", "Automatic"}, {"point", "Point (1,234.5)"}, {"comma", "Comma (1.234,5)"}}),
      choiceOption({"date-order", "Dates", "How to read a date such as 01/02/03."}, &ImportOptions::dateOrder,
                   {{"auto", "Automatic"},
                    {"day-first", "Day first"},
                    {"month-first", "Month first"},
                    {"year-first", "Year first"}}),
      choiceOption(
          {"zeros", "A value of 0", "Whether 0 is a rating, or means not rated, which leaves the entry out."},
          &ImportOptions::zeros,
          {{"auto", "Automatic"}, {"rating", "Is a rating"}, {"unrated", "Means not rated"}}),
      choiceOption({"merge", "Repeated pairs", "The value of a pair that is listed more than once."},
                   &ImportOptions::merge,
                   {{"mean", "Mean"}, {"sum", "Sum"}, {"max", "Largest"}, {"latest", "Latest"}}),
      choiceOption({"skip-bad-rows", "Skip bad rows",
                    "Skip and count rows whose value is no number or that have too many fields."},
                   &ImportOptions::skipBadRows, {{"false", "No"}, {"true", "Yes"}}),
      numberOption(
          {"min-value", "Minimum value", "A pair is an interaction only when its value is at least this."},
          &ImportOptions::minValue),
      numberOption({"min-user-interactions", "Minimum per user",
                    "Remove users with fewer interactions, until none is left."},
                   &ImportOptions::minUserInteractions),
      numberOption({"min-item-interactions", "Minimum per item",
                    "Remove items with fewer interactions, until none is left."},
                   &ImportOptions::minItemInteractions),
      textOption({"titles", "Titles table", "A table of item ids and titles, or none."},
                 &ImportOptions::titlesPath),
  };
}

}  // namespace

const std::vector<ImportOption>& importOptionList() {
  static const std::vector<ImportOption> list = [] {
    std::vector<ImportOption> options = fileOptions();
    for (ImportOption& option : contentOptions()) options.push_back(std::move(option));
    return options;
  }();
  return list;
}

const ImportOption& importOption(const QString& name) {
  for (const ImportOption& option : importOptionList()) {
    if (option.name == name) return option;
  }
  throw Error(QString("There is no import option called \"%1\".").arg(name));
}

QJsonObject toJson(const ImportOptions& options) {
  QJsonObject json;
  for (const ImportOption& option : importOptionList()) {
    const QString text = option.get(options);
    if (text.isEmpty()) continue;
    json[option.name] = option.kind == Kind::Number   ? QJsonValue(text.toDouble())
                        : option.kind == Kind::Switch ? QJsonValue(true)
                                                      : QJsonValue(text);
  }
  return json;
}

ImportOptions importOptionsFromJson(const QJsonObject& json) {
  ImportOptions options;
  for (auto entry = json.begin(); entry != json.end(); ++entry) {
    if (entry->isArray() || entry->isObject()) {
      throw Error(QString("The import option \"%1\" takes a single value.").arg(entry.key()));
    }
    importOption(entry.key()).set(options, entry->toVariant().toString());
  }
  return options;
}

}  // namespace asnmf
