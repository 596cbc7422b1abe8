#include "core/io/table_plan.h"

#include "core/base/text.h"
#include "core/io/fields.h"
#include "core/io/import_question.h"

namespace asnmf {

QString TablePlan::columnLabel(int column) const {
  return column < width() && !names[column].empty() ? quotedField(names[column])
                                                    : QString("column %1").arg(column + 1);
}

void planTable(const TableSample& table, const ImportOptions& options, TablePlan& plan) {
  findHeader(table, options, plan);
  for (const QString& name : options.ignoreColumns.split(',', Qt::SkipEmptyParts)) {
    const int column = namedColumn(table, plan, "ignore-columns", name.trimmed());
    if (column != kNoColumn) plan.ignored[column] = true;
  }
  findLayout(table, options, plan);
  if (plan.layout == Layout::List) findColumnRoles(table, options, plan);
  raiseDoubts(table, options, plan);
}

int namedColumn(const TableSample& table, const TablePlan& plan, const QString& option,
                const QString& value) {
  if (value == kNone) return kNoColumn;
  // A number is a position even where the header holds numbers, as that of a wide table may.
  if (const int number = value.toInt(); number >= 1 && number <= plan.width()) return number - 1;
  for (const auto sensitivity : {Qt::CaseSensitive, Qt::CaseInsensitive}) {
    for (int column = 0; column < plan.width(); ++column) {
      if (toText(plan.names[column]).compare(value, sensitivity) == 0) return column;
    }
  }
  constexpr int kListed = 12;
  QStringList names;
  for (int column = 0; plan.hasHeader && column < std::min(plan.width(), kListed); ++column)
    names << plan.columnLabel(column);
  throw ImportQuestion(QString("%1 has no column \"%2\". Give --%3 a number from 1 to %4%5.")
                           .arg(table.label(), value, option, QString::number(plan.width()),
                                names.isEmpty() ? QString() : ", or a name such as " + names.join(", ")));
}

std::vector<int> usedColumns(const TableSample& table, const TablePlan& plan) {
  std::vector<int> columns;
  for (int column = 0; column < plan.width(); ++column) {
    const bool blank =
        plan.names[column].empty() && isBlankColumn(table.rows().subspan(plan.firstRow), column);
    if (!plan.ignored[column] && !blank) columns.push_back(column);
  }
  return columns;
}

bool isNumericColumn(SampleRows rows, int column) {
  return shareOf(rows, column, isNumber) > 0.6;
}

}  // namespace asnmf
