#pragma once

#include <QJsonObject>
#include <QString>
#include <QStringList>

#include <functional>
#include <optional>
#include <vector>

#include "core/data/row_rules.h"

namespace asnmf {

enum class HeaderRow { Automatic, Yes, No };
enum class Layout { Automatic, List, UsersByItems, ItemsByUsers, Adjacency };
enum class DecimalMark { Automatic, Point, Comma };
enum class DateOrder { Automatic, DayFirst, MonthFirst, YearFirst };
enum class Zeros { Automatic, Rating, Unrated };
enum class Namesakes { Automatic, Separate, Merge };
enum class Samples { Automatic, Rows, Columns };

// In place of a column, a marker or a titles table: there is none, so do not look for one.
inline constexpr const char* kNone = "none";

// How to read a file. Whatever is left at its default is worked out from the file.
struct ImportOptions {
  QString member = {};  // The file to read in an archive or folder.
  QString sheet = {};
  QString encoding = {};
  QString separator = {};  // The text itself; a space stands for any run of blanks.
  bool keepStrayQuotes = false;
  std::optional<int> skipLines = {};
  HeaderRow header = HeaderRow::Automatic;
  Layout layout = Layout::Automatic;

  // Each is a header name, a number counted from 1, or kNone.
  QString userColumn = {};
  QString itemColumn = {};
  QString valueColumn = {};
  QString timeColumn = {};
  QString titleColumn = {};
  QString ignoreColumns = {};  // Separated by commas.
  QString fillDown = {};       // Likewise.
  Namesakes namesakes = Namesakes::Automatic;

  QString missing = {};  // Separated by commas.
  DecimalMark decimal = DecimalMark::Automatic;
  DateOrder dateOrder = DateOrder::Automatic;
  bool timeFromOrder = false;
  bool skipUntimed = false;
  Zeros zeros = Zeros::Automatic;
  Merge merge = Merge::Mean;
  bool skipBadRows = false;
  bool acceptDoubts = false;

  QStringList keep = {};  // Each is the text of a RowFilter.
  std::optional<double> minValue = {};
  int minUserInteractions = 0;
  int minItemInteractions = 0;

  QString titlesPath = {};

  // These four are for a matrix.
  Samples samples = Samples::Automatic;
  QString labelColumn = {};
  QString labelsPath = {};
  QString shape = {};  // WxH, or kNone.

  bool readsOnlySample =
      false;  // Not for the user: an answer is tried on the first rows before it is offered.

  bool operator==(const ImportOptions&) const = default;
};

// What the user says that the file writes for no value or id.
QStringList missingMarkers(const ImportOptions& options);

// Keeps the rows whose cell in a column is one of some values. As text it is COLUMN=A,B, with double quotes
// around a value that holds a comma.
struct RowFilter {
  QString column;
  QStringList values;

  // Throws ImportQuestion.
  static RowFilter fromText(const QString& text);
  // Of the text after the equals sign.
  static QStringList valuesOf(const QString& list);
  QString text() const;
};

// One member of ImportOptions as text. The command line, study files and the dialog all read this list.
struct ImportOption {
  // Filters may be given several times, and its text has a line for each.
  enum class Kind { Text, Column, Choice, Number, Switch, Filters };
  struct Choice {
    QString name;
    QString label;
  };

  QString name;  // The key in a study, and after "--" the command-line option. Never rename one.
  QString label;
  QString help;
  Kind kind = Kind::Text;
  std::vector<Choice> choices = {};                       // All values of a Choice; suggestions for a Text.
  std::function<QString(const ImportOptions&)> get = {};  // Empty at the default.
  std::function<void(ImportOptions&, const QString&)> set = {};  // Throws ImportQuestion.

  // As naming the option once more does: a filter joins the others, and any other value replaces the last.
  void give(ImportOptions& options, const QString& value) const;
};

// The label of the choice with this name, or else the name.
QString labelOfChoice(const std::vector<ImportOption::Choice>& choices, const QString& name);

// Those for ratings, and those for a matrix. The two share the options of a table's text.
const std::vector<ImportOption>& importOptionList();
const std::vector<ImportOption>& matrixOptionList();
// Of either list. Throws Error for an unknown name.
const ImportOption& importOption(QAnyStringView name);

// What a column option calls the column under these header names: its name where that cannot be mistaken,
// which still finds it after the columns are reordered, and else its number.
QString columnKey(const QStringList& names, int column);

// As stored in a study: only what differs from the default. importOptionsFromJson throws Error.
QJsonObject toJson(const ImportOptions& options);
ImportOptions importOptionsFromJson(const QJsonObject& json);

}  // namespace asnmf
