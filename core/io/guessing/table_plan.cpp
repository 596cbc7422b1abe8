#include "core/io/guessing/table_plan.h"

#include <algorithm>
#include <numeric>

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
  raiseNeedlessForFormat(table, options, plan);
  findHeader(table, options, plan);
  if (training != nullptr) followTraining(*training, options, plan);
  for (const QString& name : options.ignoreColumns.split(',', Qt::SkipEmptyParts)) {
    const int column = namedColumn(table, plan, "ignore-columns", name.trimmed());
    if (column != kNoColumn) plan.ignored[column] = true;
  }
  for (const QString& text : std::as_const(options.keep)) {
    const RowFilter filter = RowFilter::fromText(text);
    plan.keptValues[namedColumn(table, plan, "keep", filter.column)] += filter.values;
  }
  findLayout(table, options, plan);
  if (plan.layout == Layout::Adjacency) planAdjacency(table, options, plan);
  if (plan.layout == Layout::List) findColumnRoles(table, options, plan);
  raiseDoubts(table, options, plan);
  raiseNeedlessForPlan(table, options, plan);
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

std::vector<int> attributeColumns(const TableSample& table, const TablePlan& plan) {
  std::vector<int> columns = usedColumns(table, plan);
  std::erase_if(columns, [&](int column) {
    return column == plan[Role::User] || column == plan[Role::Item] || !namesAttribute(plan.names[column]);
  });
  return columns;
}

std::optional<Answer> wideTableAnswer(const TableSample& table, const ImportOptions& options,
                                      const TablePlan& plan) {
  constexpr int kFewestItems = 3;
  const SampleRows body = table.rows().subspan(plan.firstRow);
  const std::vector<int> used = usedColumns(table, plan);
  const int users = plan[Role::User] != kNoColumn ? plan[Role::User] : used.front();
  const auto isItem = [&](int column) {
    return column != users && column != plan[Role::Value] && !namesAttribute(plan.names[column]) &&
           isNumericColumn(body, column);
  };
  if (!plan.hasHeader || options.layout != Layout::Automatic || !options.valueColumn.isEmpty() ||
      !options.itemColumn.isEmpty() || std::ranges::count_if(used, isItem) < kFewestItems ||
      !isDistinctColumn(body, users)) {
    return std::nullopt;
  }
  Answer answer{"If it has a row for each user and a column for each item, use",
                {{"layout", "users-by-items"}}};
  if (users != used.front()) answer.options.push_back({"user-column", plan.keysOf({users})[0]});
  std::vector<int> attributes = attributeColumns(table, plan);
  std::erase(attributes, users);
  const int item = plan[Role::Item];
  if (item != kNoColumn && namesAttribute(plan.names[item]) && !isTextColumn(body, item))
    attributes.push_back(item);
  if (!attributes.empty()) answer.options.push_back(plan.ignoring(attributes, options));
  return answer;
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
