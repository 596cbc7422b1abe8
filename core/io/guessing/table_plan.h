#pragma once

#include <array>
#include <map>

#include "core/io/fields/column_names.h"
#include "core/io/formats/table_sample.h"
#include "core/io/options/import_question.h"

namespace asnmf {

inline constexpr int kNoColumn = -1;
// User, item, value and time.
inline constexpr int kWidestPlainList = 4;

// Where a table's pairs are: the user's options, completed by guesses.
struct TablePlan {
  std::int64_t linesAbove = 0;
  std::size_t firstRow = 0;  // The first row of data, as a position in the sample.
  bool hasHeader = false;
  std::size_t headerRow = 0;
  std::vector<std::string> names;  // One a column; empty ones without a header.
  std::vector<bool> ignored;
  Layout layout = Layout::Automatic;

  std::array<int, kRoles.size()> columns{kNoColumn, kNoColumn, kNoColumn, kNoColumn, kNoColumn};
  int clockColumn = kNoColumn;  // The time of day, where it stands apart from the date.
  char listSeparator = 0;       // Of an adjacency list in which one field holds all of a user's items.
  bool valuesInCells = false;   // Of an adjacency list: items are written item:value.

  std::string guestId;  // A missing marker that is a number, and yet also stands for no user.

  std::map<int, QStringList> keptValues;  // The row filter, by column.
  std::vector<int> filledColumns;         // An empty cell of these repeats the one above.
  int orderColumn = kNoColumn;            // Names the orders, if only the first row of each has the user.
  std::vector<int> kindColumns;           // Unused columns that may tell kinds of events apart.

  Doubts doubts;
  Question timeProblem;
  std::vector<Question> assumptions;
  QStringList notes;

  int width() const { return static_cast<int>(names.size()); }
  int& operator[](Role role) { return columns[static_cast<int>(role)]; }
  int operator[](Role role) const { return columns[static_cast<int>(role)]; }
  bool isWide() const { return layout == Layout::UsersByItems || layout == Layout::ItemsByUsers; }
  bool hasValues() const { return (*this)[Role::Value] != kNoColumn || isWide() || valuesInCells; }
  bool valuesAreAmounts() const {
    return (*this)[Role::Value] != kNoColumn && namesAmount(names[(*this)[Role::Value]]);
  }
  bool hasRatings() const { return hasValues() && !valuesAreAmounts(); }
  // The header's name, or else "column 3".
  QString columnLabel(int column) const;
  QString labelsOf(const std::vector<int>& some) const;
  // What an option calls these columns.
  QStringList keysOf(const std::vector<int>& some) const;
  // --ignore-columns with these columns, and those that it names already.
  OptionValue ignoring(const std::vector<int>& some, const ImportOptions& options) const;
};

// Throws ImportQuestion, and leaves in `plan` what was settled by then. A test file follows the plan of its
// `training` file as far as it has the same columns.
void planTable(const TableSample& table, ImportOptions options, TablePlan& plan,
               const TablePlan* training = nullptr);

// A table of titles needs only this first step.
void findHeader(const TableSample& table, const ImportOptions& options, TablePlan& plan);

// What the further steps work with.
struct Planning {
  const TableSample& table;
  const ImportOptions& options;
  TablePlan& plan;
  SampleRows body = table.rows().subspan(plan.firstRow);
};

void raiseNeedlessForFormat(const Planning& planning);
void findLayout(const Planning& planning);
void planAdjacency(const Planning& planning);
void findColumnRoles(const Planning& planning);
void raiseDoubts(const Planning& planning);
void raiseNeedlessForPlan(const Planning& planning);

// Whether rows are words of varying number, of which the first is one like the others.
bool areBaskets(SampleRows rows);

// Whether rows without a header show by themselves that each lists items: they state how many, write them as
// item:value, or are baskets.
bool showsItemLists(SampleRows rows);

inline const Answer kUserThenItems{"For a user followed by that user's items, use",
                                   {{"layout", "adjacency"}}};
inline const Answer kItemsAlone{"For one user's items alone on each line, use",
                                {{"layout", "adjacency"}, {"user-column", kNone}}};

// The column that the value of a --*-column option names, or kNoColumn for kNone.
int namedColumn(const TableSample& table, const TablePlan& plan, const QString& option, const QString& value);

// The columns that are not ignored and have a name or any text.
std::vector<int> usedColumns(const TableSample& table, const TablePlan& plan);

// Whether a column has text only in the first row of each group, as with merged cells and the lines of an
// order.
bool isWrittenOncePerGroup(SampleRows rows, int column);

// For a table that was taken for a list, and has a row for each user and several columns of numbers.
std::optional<Answer> wideTableAnswer(const Planning& planning);

// Whether a column has text, and none that is a number, a yes or a no.
bool isTextColumn(SampleRows rows, int column);

// A column holds numbers if more than this share of it does, which leaves room for faulty cells.
inline constexpr double kLeastNumericShare = 0.6;
bool isNumericColumn(SampleRows rows, int column);

}  // namespace asnmf
