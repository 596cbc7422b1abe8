#pragma once

#include <QString>
#include <QStringList>

#include <optional>
#include <vector>

namespace asnmf {

struct TableCell {
  QString text = {};                  // As shown, such as "0.809 ± 0.004". Plain text.
  std::optional<double> number = {};  // Set for a number: it aligns right, and CSV holds it in full.
  std::optional<double> margin = {};  // Half the 95% interval; CSV gives it a column of its own.
  QString mark = {};                  // A superscript that the table's note explains.
  bool bold = false;
  bool stale = false;
  bool underlined = false;

  bool operator==(const TableCell&) const = default;
};

// A heading over neighbouring columns.
struct ColumnSpan {
  QString label;
  int first = 0;
  int count = 1;

  bool operator==(const ColumnSpan&) const = default;
};

struct Table {
  QString name = {};  // A file stem.
  QString title = {};
  QString note = {};  // Printed below.
  QStringList columns = {};
  std::vector<std::vector<TableCell>> rows = {};
  std::vector<int> rulesAbove = {};  // Rows that start a group.
  QString stamp = {};                // A warning that every format keeps, as a figure's is.

  std::vector<ColumnSpan> spans = {};  // One more row of headings, above the columns' own.

  bool operator==(const Table&) const = default;
};

}  // namespace asnmf
