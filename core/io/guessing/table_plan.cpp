#include "core/io/guessing/table_plan.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/base/text.h"
#include "core/io/fields/fields.h"

namespace asnmf {
namespace {

// Turns what was guessed for the training file into options for a test or validation file.
void followTraining(const TablePlan& training, ImportOptions& options, TablePlan& plan) {
  plan.guestId = training.guestId;
  const auto counterpart = [&](int column) {
    if (column == kNoColumn) return kNoColumn;
    if (!training.hasHeader || !plan.hasHeader) {
      const bool alike = training.width() == plan.width() || training.layout == Layout::Adjacency;
      return alike && column < plan.width() ? column : kNoColumn;
    }
    const auto found = std::ranges::find(plan.names, training.names[column]);
    return found == plan.names.end() ? kNoColumn : static_cast<int>(found - plan.names.begin());
  };
  const auto isLacking = [&](Role role) {
    return training[role] != kNoColumn && counterpart(training[role]) == kNoColumn;
  };
  // With equally many items for each user, an adjacency list alone would pass for a list of pairs.
  if (training.layout == Layout::Adjacency) options.layout = training.layout;
  if (isLacking(Role::User) || isLacking(Role::Item)) return;
  // A list of pairs also has a column called "user".
  if (training.isWide() &&
      namesUserAndItem(std::vector<std::string_view>(plan.names.begin(), plan.names.end())) &&
      training.names != plan.names) {
    return;
  }
  options.layout = training.layout;
  for (const Role role : kRoles) {
    const int column = counterpart(training[role]);
    QString& option = options.*columnOptionOf(role);
    if (column != kNoColumn) {
      option = QString::number(column + 1);
    } else {
      option = training[role] == kNoColumn ? kNone : "";
    }
  }
  options.ignoreColumns.clear();
  for (int column = 0; column < training.width(); ++column) {
    if (training.ignored[column] && counterpart(column) != kNoColumn)
      plan.ignored[counterpart(column)] = true;
  }
}

enum class EmptyGroups { Rare, Common };

// The column that names the groups, if `column` has text only in the first row of each. It does so in each of
// their rows, or else only in the first, if that leaves it mostly empty.
int groupColumnOf(SampleRows rows, int column, EmptyGroups emptyGroups) {
  constexpr int kFewestBlanks = 5;
  constexpr int kRowsPerException = 50;
  constexpr int kLeastShareOneIn = 10;
  const auto blanksIn = [&](int some) {
    return std::ranges::count_if(rows, [&](const SampleRow& row) { return row[some].empty(); });
  };
  if (blanksIn(column) < kFewestBlanks || blanksIn(column) + 2 > std::ssize(rows)) return kNoColumn;
  for (int key = 0; key < rows[0].size(); ++key) {
    if (blanksIn(key) > 0 && blanksIn(key) * 2 < std::ssize(rows)) continue;
    std::set<std::string_view> seen{std::string_view()};
    int groups = 0;
    int withText = 0;
    int blanksBelowText = 0;
    int exceptions = 0;
    for (bool hasText = false; const SampleRow& row : rows) {
      if (seen.insert(row[key]).second) {
        hasText = !row[column].empty();
        ++groups;
        withText += hasText ? 1 : 0;
      } else if (!row[column].empty()) {
        ++exceptions;
      } else if (hasText) {
        ++blanksBelowText;
      }
    }
    if (emptyGroups == EmptyGroups::Rare) exceptions += groups - withText;
    if (exceptions * kRowsPerException <= std::ssize(rows) && exceptions * 2 < blanksBelowText &&
        blanksBelowText >= kFewestBlanks && withText * kLeastShareOneIn >= groups &&
        blanksBelowText * kLeastShareOneIn >= withText)
      return key;
  }
  return kNoColumn;
}

// Merged cells name each user once. A shop's export names a customer in each order, and nobody in a guest's.
int orderColumnOf(SampleRows rows, int users) {
  std::set<std::string_view> seen;
  const auto returns = [&](std::string_view user) { return !user.empty() && !seen.insert(user).second; };
  return anyCell(rows, users, returns) ? groupColumnOf(rows, users, EmptyGroups::Common) : kNoColumn;
}

}  // namespace

QString TablePlan::columnLabel(int column) const {
  return column < width() && !names[column].empty() ? quotedField(names[column])
                                                    : QString("column %1").arg(column + 1);
}

QString TablePlan::labelsOf(const std::vector<int>& some) const {
  constexpr qsizetype kListed = 10;
  QStringList labels;
  for (const int column : some) {
    if (labels.size() < kListed) labels << columnLabel(column);
  }
  if (std::ssize(some) > kListed) labels << formatCount(std::ssize(some) - kListed) + " more";
  return joinWithAnd(labels);
}

QStringList TablePlan::keysOf(const std::vector<int>& some) const {
  constexpr std::size_t kMostByName = 100;
  QStringList header;
  for (const std::string& name : names) header << toText(name);
  QStringList keys;
  for (const int column : some)
    keys << columnKey(some.size() <= kMostByName ? header : QStringList(), column);
  return keys;
}

OptionValue TablePlan::ignoring(const std::vector<int>& some, const ImportOptions& options) const {
  QStringList keys = options.ignoreColumns.split(',', Qt::SkipEmptyParts) + keysOf(some);
  keys.removeAll(kNone);
  return {"ignore-columns", keys.join(',')};
}

void planTable(const TableSample& table, ImportOptions options, TablePlan& plan, const TablePlan* training) {
  using Policy = Doubts::Policy;
  const Policy policy = options.acceptDoubts ? Policy::Warn : Policy::Ask;
  // What looks odd in a test file alone, such as one row for each user, is settled by the training file.
  plan.doubts = Doubts(training != nullptr ? Policy::Ignore : policy);
  raiseNeedlessForFormat({table, options, plan});
  findHeader(table, options, plan);
  if (training != nullptr) followTraining(*training, options, plan);
  const auto columnsOf = [&](const QString& option) {
    std::vector<int> columns;
    for (const QString& name : importOption(option).get(options).split(',', Qt::SkipEmptyParts))
      columns.push_back(namedColumn(table, plan, option, name.trimmed()));
    std::erase(columns, kNoColumn);
    return columns;
  };
  for (const int column : columnsOf("ignore-columns")) plan.ignored[column] = true;
  plan.filledColumns = columnsOf("fill-down");
  for (const QString& text : std::as_const(options.keep)) {
    const RowFilter filter = RowFilter::fromText(text);
    plan.keptValues[namedColumn(table, plan, "keep", filter.column)] += filter.values;
  }
  const Planning planning{table, options, plan};
  findLayout(planning);
  if (plan.layout == Layout::Adjacency) planAdjacency(planning);
  if (plan.layout == Layout::List) {
    findColumnRoles(planning);
    plan.orderColumn = orderColumnOf(planning.body, plan[Role::User]);
  }
  raiseDoubts(planning);
  raiseNeedlessForPlan(planning);
  if (training != nullptr) plan.doubts = Doubts(policy);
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
  std::vector<int> all(plan.names.size());
  std::iota(all.begin(), all.end(), 0);
  throw ImportQuestion(
      QString("%1 has no column \"%2\".").arg(table.label(), value),
      {{"Give",
        {{option}},
        QString(" a number from 1 to %1%2.")
            .arg(QString::number(plan.width()),
                 plan.hasHeader ? ", or one of the names " + plan.labelsOf(all) : QString())}});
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

bool isWrittenOncePerGroup(SampleRows rows, int column) {
  return groupColumnOf(rows, column, EmptyGroups::Rare) != kNoColumn;
}

bool isTextColumn(SampleRows rows, int column) {
  const auto isValue = [&](const SampleRow& row) {
    return !meansMissing(row[column]) && !isWord(row[column]);
  };
  return std::ranges::none_of(rows, isValue) && anyCell(rows, column, isWord);
}

bool isNumericColumn(SampleRows rows, int column) {
  return shareOf(rows, column, isNumber) > kLeastNumericShare;
}

}  // namespace asnmf
