#pragma once

#include <QJsonObject>
#include <QString>
#include <QStringList>

#include <functional>
#include <optional>
#include <vector>

namespace asnmf {

enum class HeaderRow { Automatic, Yes, No };
enum class Layout { Automatic, List, UsersByItems, ItemsByUsers, Adjacency };
enum class DecimalMark { Automatic, Point, Comma };
enum class DateOrder { Automatic, DayFirst, MonthFirst, YearFirst };
enum class Zeros { Automatic, Rating, Unrated };
enum class Merge { Mean, Sum, Max, Latest };

// In place of a column, a marker or a titles table: there is none, so do not look for one.
inline constexpr const char* kNone = "none";

// How to read a file. Whatever is left at its default is worked out from the file.
struct ImportOptions {
  QString member = {};  // The file to read in an archive or folder.
  QString sheet = {};
  QString encoding = {};
  QString separator = {};  // The text itself; a space stands for any run of blanks.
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

  QString missing = {};
  DecimalMark decimal = DecimalMark::Automatic;
  DateOrder dateOrder = DateOrder::Automatic;
  Zeros zeros = Zeros::Automatic;
  Merge merge = Merge::Mean;
  bool skipBadRows = false;

  std::optional<double> minValue = {};
  int minUserInteractions = 0;
  int minItemInteractions = 0;

  QString titlesPath = {};

  bool operator==(const ImportOptions&) const = default;
};

// One member of ImportOptions as text. The command line, study files and the dialog all read this list.
struct ImportOption {
  enum class Kind { Text, Column, Choice, Number, Switch };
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
  std::function<void(ImportOptions&, const QString&)> set = {};  // Throws Error.
};

const std::vector<ImportOption>& importOptionList();
// Throws Error for an unknown name.
const ImportOption& importOption(const QString& name);

// As stored in a study: only what differs from the default. importOptionsFromJson throws Error.
QJsonObject toJson(const ImportOptions& options);
ImportOptions importOptionsFromJson(const QJsonObject& json);

}  // namespace asnmf
