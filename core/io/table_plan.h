#pragma once

#include <array>

#include "core/io/column_names.h"
#include "core/io/table_sample.h"

namespace asnmf {

inline constexpr int kNoColumn = -1;

// Where a table's pairs are: the user's options, completed by guesses.
struct TablePlan {
  std::int64_t linesAbove = 0;
  std::size_t firstRow = 0;  // The first row of data, as a position in the sample.
  bool hasHeader = false;
  std::size_t headerRow = 0;
  std::vector<std::string> names;  // One a column; empty ones without a header.
  std::vector<bool> ignored;
  Layout layout = Layout::Automatic;

  std::array<int, kRoleCount> columns{kNoColumn, kNoColumn, kNoColumn, kNoColumn, kNoColumn};
  int clockColumn = kNoColumn;  // The time of day, where it stands apart from the date.
  char listSeparator = 0;       // Of an adjacency list in which one field holds all of a user's items.
  bool valuesInCells = false;   // Of an adjacency list: items are written item:value.

  bool markerIsUser = false;  // The missing-value marker is a number, and yet also stands for no user.

  QString timeProblem;
  QStringList notes;

  int width() const { return static_cast<int>(names.size()); }
  int& operator[](Role role) { return columns[static_cast<int>(role)]; }
  int operator[](Role role) const { return columns[static_cast<int>(role)]; }
  bool isWide() const { return layout == Layout::UsersByItems || layout == Layout::ItemsByUsers; }
  // The header's name, or else "column 3".
  QString columnLabel(int column) const;
};

// Throws ImportQuestion, and leaves in `plan` what was settled by then.
void planTable(const TableSample& table, const ImportOptions& options, TablePlan& plan);

// Its steps, in order. A table of titles needs only the first.
void findHeader(const TableSample& table, const ImportOptions& options, TablePlan& plan);
void findLayout(const TableSample& table, const ImportOptions& options, TablePlan& plan);
void findColumnRoles(const TableSample& table, const ImportOptions& options, TablePlan& plan);
void raiseDoubts(const TableSample& table, const ImportOptions& options, TablePlan& plan);

// The column that the value of a --*-column option names, or kNoColumn for kNone.
int namedColumn(const TableSample& table, const TablePlan& plan, const QString& option, const QString& value);

// The columns that are not ignored and have a name or any text.
std::vector<int> usedColumns(const TableSample& table, const TablePlan& plan);

// Whether a column holds numbers, with room for a few faulty cells.
bool isNumericColumn(SampleRows rows, int column);

}  // namespace asnmf
