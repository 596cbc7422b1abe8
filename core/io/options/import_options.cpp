#include "core/io/options/import_options.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QVariant>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/options/import_question.h"

namespace asnmf {
namespace {

using Kind = ImportOption::Kind;
using Choices = std::vector<ImportOption::Choice>;

[[noreturn]] void refuseOption(const QString& name, const QString& text, const QString& expected) {
  throw ImportQuestion({}, {{{}, {{name}}, QString(" takes %1, not \"%2\".").arg(expected, text)}});
}

Choices suggested(const QStringList& texts) {
  Choices choices;
  for (const QString& text : texts) choices.push_back({text, text});
  return choices;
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

ImportOption switchOption(ImportOption option, bool ImportOptions::*field) {
  return choiceOption(std::move(option), field, {{"false", "No"}, {"true", "Yes"}});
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
  static const QStringList names{"comma", "semicolon", "tab", "pipe", "space", "ctrl-a"};
  static const QStringList texts{",", ";", "\t", "|", " ", "\x01"};
  return {"separator",
          "Separator",
          "What stands between fields: comma, semicolon, tab, pipe, space, or the text itself, such as ::.",
          Kind::Text,
          suggested(names + QStringList{"::"}),
          [](const ImportOptions& options) {
            return names.value(texts.indexOf(options.separator), options.separator);
          },
          [](ImportOptions& options, const QString& text) {
            options.separator = text == "\\t" ? "\t" : texts.value(names.indexOf(text.toLower()), text);
          }};
}

ImportOption keepOption() {
  return {"keep",
          "Keep rows where",
          "Read only the rows whose cell in this column is one of these values. It may be given for several "
          "columns.",
          Kind::Filters,
          {},
          [](const ImportOptions& options) { return options.keep.join('\n'); },
          [](ImportOptions& options, const QString& text) {
            QStringList filters;
            for (const QString& line : text.split('\n', Qt::SkipEmptyParts))
              filters << RowFilter::fromText(line).text();
            options.keep = filters;
          }};
}

std::vector<ImportOption> fileOptions() {
  return {
      textOption(
          {"member", "File inside", "The file to read in an archive or folder. A * joins all that match."},
          &ImportOptions::member),
      textOption({"sheet", "Sheet", "The sheet of a workbook: its name, or its number from 1."},
                 &ImportOptions::sheet),
      textOption(
          {"encoding", "Encoding", "The text encoding, such as UTF-8, UTF-16LE or windows-1252.", Kind::Text,
           suggested({"UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252", "windows-1250", "windows-1251",
                      "CP932", "CP949", "GB18030", "BIG5"})},
          &ImportOptions::encoding),
      separatorOption(),
      switchOption({"keep-stray-quotes", "Keep stray quotes",
                    "Read a quote that opens a field and does not close it as part of the text."},
                   &ImportOptions::keepStrayQuotes),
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
      textOption({"fill-down", "Fill down", "Columns in which an empty cell repeats the one above, or none."},
                 &ImportOptions::fillDown),
      choiceOption(
          {"namesakes", "Namesakes",
           "Whether rows or columns of a wide table that share a name are different users or items."},
          &ImportOptions::namesakes, {{"auto", "Automatic"}, {"separate", "Keep apart"}, {"merge", "Merge"}}),
  };
}

std::vector<ImportOption> contentOptions() {
  return {
      textOption({"missing", "Missing marker",
                  "What the file writes where it has no value or id, such as 99 or -1,99, or none."},
                 &ImportOptions::missing),
      choiceOption({"decimal", "Decimal mark", "The decimal mark of the values."}, &ImportOptions::decimal,
                   {{"auto", "Automatic"}, {"point", "Point (1,234.5)"}, {"comma", "Comma (1.234,5)"}}),
      choiceOption({"date-order", "Dates", "How to read a date such as 01/02/03."}, &ImportOptions::dateOrder,
                   {{"auto", "Automatic"},
                    {"day-first", "Day first"},
                    {"month-first", "Month first"},
                    {"year-first", "Year first"}}),
      switchOption({"time-from-order", "Time from order",
                    "Take the order of the entries in the file as their order in time."},
                   &ImportOptions::timeFromOrder),
      switchOption(
          {"skip-untimed", "Skip untimed rows", "Leave out and count the rows that have no readable time."},
          &ImportOptions::skipUntimed),
      choiceOption(
          {"zeros", "A value of 0", "Whether 0 is a rating, or means not rated, which leaves the entry out."},
          &ImportOptions::zeros,
          {{"auto", "Automatic"}, {"rating", "Is a rating"}, {"unrated", "Means not rated"}}),
      choiceOption({"merge", "Repeated pairs", "The value of a pair that is listed more than once."},
                   &ImportOptions::merge,
                   {{"mean", "Mean"}, {"sum", "Sum"}, {"max", "Largest"}, {"latest", "Latest"}}),
      switchOption({"skip-bad-rows", "Skip bad rows",
                    "Skip and count rows whose value is no number or that have too many fields."},
                   &ImportOptions::skipBadRows),
      switchOption(
          {"accept-doubts", "Accept doubts",
           "Where the plain reading is possible but in doubt, take it with a warning instead of asking."},
          &ImportOptions::acceptDoubts),
      keepOption(),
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

std::vector<ImportOption> optionsOfMatrices() {
  return {choiceOption({"samples", "Samples", "Whether each row or each column of a table is a sample."},
                       &ImportOptions::samples,
                       {{"auto", "Automatic"}, {"rows", "Rows"}, {"columns", "Columns"}}),
          columnOption("Label", "The column, or row, of the samples' labels", &ImportOptions::labelColumn),
          textOption({"labels", "Labels table", "A table of samples and their labels, or none."},
                     &ImportOptions::labelsPath),
          textOption({"shape", "Image size",
                      "The width and height of a sample whose features are pixels, as in 8x8, or none."},
                     &ImportOptions::shape)};
}

const std::vector<ImportOption>& everyImportOption() {
  static const std::vector<ImportOption> list = [] {
    std::vector<ImportOption> options = importOptionList();
    std::ranges::move(optionsOfMatrices(), std::back_inserter(options));
    return options;
  }();
  return list;
}

}  // namespace

QStringList missingMarkers(const ImportOptions& options) {
  if (options.missing.isEmpty() || options.missing == kNone) return {};
  // The whole text is one too, for a marker may hold a comma.
  QStringList markers = QStringList{options.missing} + options.missing.split(',');
  for (QString& marker : markers) marker = marker.trimmed();
  markers.removeAll(QString());
  markers.removeDuplicates();
  return markers;
}

QStringList RowFilter::valuesOf(const QString& list) {
  static const QRegularExpression value(R"re(\s*"((?:[^"]|"")*)"\s*(?:,|$)|([^,]+))re");
  QStringList values;
  for (const QRegularExpressionMatch& match : value.globalMatch(list)) {
    if (match.hasCaptured(1)) {
      values << match.captured(1).replace("\"\"", "\"");
    } else if (const QString plain = match.captured(2).trimmed(); !plain.isEmpty()) {
      values << plain;
    }
  }
  return values;
}

RowFilter RowFilter::fromText(const QString& text) {
  const RowFilter filter{text.section('=', 0, 0).trimmed(), valuesOf(text.section('=', 1))};
  if (filter.column.isEmpty() || filter.column == kNone || filter.values.isEmpty())
    refuseOption("keep", text, "a column and its values, as in event=cart,purchase");
  return filter;
}

QString RowFilter::text() const {
  QStringList written = values;
  for (QString& value : written) {
    if (value.isEmpty() || value.contains(',') || value.startsWith('"'))
      value = '"' + value.replace("\"", "\"\"") + '"';
  }
  return column + '=' + written.join(',');
}

QString labelOfChoice(const Choices& choices, const QString& name) {
  const auto found = std::ranges::find(choices, name, &ImportOption::Choice::name);
  return found != choices.end() ? found->label : name;
}

void ImportOption::give(ImportOptions& options, const QString& value) const {
  if (kind == Kind::Filters) {
    options.keep << RowFilter::fromText(value).text();
  } else {
    set(options, kind == Kind::Switch ? QString("true") : value);
  }
}

QString columnKey(const QStringList& names, int column) {
  static const QRegularExpression mistakable(R"(^([-+]?\d*|none)$|[,=\n])");
  const QString name = names.value(column);
  return name.contains(mistakable) || names.count(name) > 1 ? QString::number(column + 1) : name;
}

const std::vector<ImportOption>& importOptionList() {
  static const std::vector<ImportOption> list = [] {
    std::vector<ImportOption> options = fileOptions();
    for (ImportOption& option : contentOptions()) options.push_back(std::move(option));
    return options;
  }();
  return list;
}

const std::vector<ImportOption>& matrixOptionList() {
  static const std::vector<ImportOption> list = [] {
    std::vector<ImportOption> options = optionsOfMatrices();
    for (const char* name : {"member", "sheet", "encoding", "separator", "keep-stray-quotes", "skip-lines",
                             "header", "ignore-columns", "missing", "decimal"})
      options.push_back(importOption(name));
    return options;
  }();
  return list;
}

const ImportOption& importOption(QAnyStringView name) {
  for (const ImportOption& option : everyImportOption()) {
    if (option.name == name) return option;
  }
  throw Error(QString("There is no import option called \"%1\".").arg(name.toString()));
}

QJsonObject toJson(const ImportOptions& options) {
  QJsonObject json;
  for (const ImportOption& option : everyImportOption()) {
    const QString text = option.get(options);
    if (text.isEmpty()) continue;
    json[option.name] = option.kind == Kind::Number   ? QJsonValue(text.toDouble())
                        : option.kind == Kind::Switch ? QJsonValue(true)
                        : option.kind == Kind::Filters
                            ? QJsonValue(QJsonArray::fromStringList(text.split('\n')))
                            : QJsonValue(text);
  }
  return json;
}

ImportOptions importOptionsFromJson(const QJsonObject& json) {
  ImportOptions options;
  for (auto entry = json.begin(); entry != json.end(); ++entry) {
    const QString name = entry.key();
    const ImportOption& option = importOption(name);
    if (option.kind == Kind::Filters && entry->isArray()) {
      option.set(options, entry->toVariant().toStringList().join('\n'));
    } else if (entry->isArray() || entry->isObject()) {
      throw Error(QString("The import option \"%1\" takes a single value.").arg(name));
    } else {
      option.set(options, entry->toVariant().toString());
    }
  }
  return options;
}

}  // namespace asnmf
