#include <QRegularExpression>

#include <algorithm>
#include <set>

#include "core/io/fields/fields.h"
#include "core/io/formats/item_lists.h"
#include "core/io/guessing/row_filter.h"

namespace asnmf {
namespace {

// The columns of a wide table that seem to describe the row: by a name such as "Age", or because they stand
// at an edge and differ from those in the middle in their names, their numbers or their lack of gaps.
std::vector<int> unlikeColumns(const TableSample& table, const TablePlan& plan, int ids) {
  constexpr std::size_t kFewestToCompare = 8;
  const SampleRows body = table.rows().subspan(plan.firstRow);
  std::vector<int> columns = usedColumns(table, plan);
  std::erase(columns, ids);
  const std::span middle = std::span(columns).subspan(columns.size() / 4, columns.size() / 2);
  std::set<double> values;
  std::size_t gaps = 0;
  for (const SampleRow& row : body) {
    for (const int column : middle) {
      if (const std::optional<double> value = parseNumber(row[column])) values.insert(*value);
      gaps += meansMissing(row[column]) ? 1 : 0;
    }
  }
  const auto isNumbered = [&](int column) {
    return hasDigit(plan.names[column]) && !plan.names[column].ends_with(')');
  };
  const auto isOffScale = [&](std::string_view cell) {
    const double value = parseNumber(cell).value_or(*values.begin());
    return value < *values.begin() || value > *values.rbegin();
  };
  const auto isLike = [&](int column) {
    if (std::min(columns.size(), body.size()) < kFewestToCompare || values.empty()) return true;
    const bool isFull =
        std::ranges::none_of(body, [&](const SampleRow& row) { return meansMissing(row[column]); });
    return !namesAttribute(plan.names[column]) &&
           (isNumbered(column) || !std::ranges::all_of(middle, isNumbered)) &&
           !manyCells(body, column, isOffScale) && !(isFull && gaps * 2 > middle.size() * body.size());
  };
  const auto first = std::ranges::find_if(columns, isLike);
  const auto last = std::find_if(columns.rbegin(), std::make_reverse_iterator(first), isLike).base();
  columns.erase(std::remove_if(first, last, [&](int column) { return !namesAttribute(plan.names[column]); }),
                last);
  return columns;
}

// Tables that could be read as planned, and would then most likely be read wrongly. Each question has an
// answer that keeps the plan.
struct PlanDoubts : Planning {
  void listsOfItems() const {
    const int items = plan[Role::Item];
    const auto hasSeveral = [](std::string_view cell) { return cell.find_first_of(",;|") != cell.npos; };
    const bool lists = mostCells(body, items, isBracketedList) ||
                       (plan[Role::Value] == kNoColumn && holdsLists(body, items)) ||
                       (body.size() > 2 && isDistinctColumn(body, plan[Role::User]) &&
                        plan[Role::Value] == kNoColumn && manyCells(body, items, hasSeveral));
    if (!lists || options.layout != Layout::Automatic) return;
    Answer several{"If so, use", {{"layout", "adjacency"}}};
    if (usedColumns(table, plan).size() > 2) {
      several.options.push_back({"user-column", plan.keysOf({plan[Role::User]})[0]});
      several.options.push_back({"item-column", plan.keysOf({items})[0]});
    }
    plan.doubts.raise({QString("In %1, %2 seems to hold several items in a cell.")
                           .arg(table.label(), plan.columnLabel(items)),
                       {several, {"If each cell is one item, use", {{"layout", "list"}}}}});
  }

  // A survey has a row for each user, and may have a column such as "Location" that passes for the item.
  void ratingsInOtherColumns() const {
    const std::optional<Answer> wide = wideTableAnswer(*this);
    if (!wide || body.size() < 2 || nameScore(plan.names[plan[Role::Item]], Role::Item) == kSurestName)
      return;
    plan.doubts.raise(
        {QString("Each user of %1 has one row, with several columns of numbers, so %2 may not be the item.")
             .arg(table.label(), plan.columnLabel(plan[Role::Item])),
         {*wide, {"If each row is one pair, use", {{"layout", "list"}}}}});
  }

  // Unless they are filled down, all but the first row of each group would be lost.
  void cellsWrittenOnce() const {
    if (!options.fillDown.isEmpty()) return;
    std::vector<int> columns = usedColumns(table, plan);
    const auto isVital = [&](int column) {
      return plan.keptValues.contains(column) ||
             (!options.skipBadRows && (column == plan[Role::User] || column == plan[Role::Item]));
    };
    std::erase_if(columns, [&](int column) {
      const bool isTime = !options.skipUntimed && (column == plan[Role::Time] || column == plan.clockColumn);
      const bool namesCustomers = column == plan[Role::User] && plan.orderColumn != kNoColumn;
      return !(isVital(column) || isTime) || !(namesCustomers || isWrittenOncePerGroup(body, column));
    });
    if (columns.empty()) return;
    const Question question{
        QString("In %1, only the first row of each group has %2.").arg(table.label(), plan.labelsOf(columns)),
        {{"If that holds for the rows below too, use", {{"fill-down", plan.keysOf(columns).join(',')}}},
         {"If not, use", {{"fill-down", kNone}}}}};
    if (std::ranges::any_of(columns, isVital)) return plan.doubts.raise(question);
    plan.timeProblem = question;
  }

  // Shops book every guest's order on one customer, who would outweigh all the others.
  void guestAccount() const {
    static const QRegularExpression guest(R"(^(-1|0|guest|gast|anonymous|unknown|\(blank\)|\(not set\))$)",
                                          QRegularExpression::CaseInsensitiveOption);
    constexpr Index kFewestUsers = 10;
    constexpr std::int64_t kFewestVisits = 10;
    constexpr int kLeastTimesTheNext = 4;
    CellCounts visits;  // Runs of rows, since an order has a row for each product.
    for (std::string_view last; const SampleRow& row : body) {
      if (std::exchange(last, row[plan[Role::User]]) != row[plan[Role::User]] && !meansMissing(last))
        visits.add(last);
    }
    if (visits.texts.size() < kFewestUsers) return;
    const std::vector<Index> users = visits.byFrequency();
    const std::string_view id = visits.texts[users[0]];
    if (visits.counts[users[0]] < std::max(kFewestVisits, kLeastTimesTheNext * visits.counts[users[1]]) ||
        !toText(id).contains(guest))
      return;
    if (missingMarkers(options).contains(toText(id))) plan.guestId = id;
    if (!options.missing.isEmpty()) return;
    plan.doubts.raise({QString("In %1, the user %2 comes far more often than any other.")
                           .arg(table.label(), quotedField(id)),
                       {{"If it stands for no user, use", {{"missing", toText(id)}}},
                        {"If it is one, use", {{"missing", kNone}}}}});
  }

  void columnsUnlikeTheRest() const {
    const std::vector<int> columns = unlikeColumns(table, plan, std::max(plan[Role::User], plan[Role::Item]));
    if (!options.ignoreColumns.isEmpty() || columns.empty()) return;
    plan.doubts.raise(
        {QString("In %1, %2 would be read among the %3, but may describe the row.")
             .arg(table.label(), plan.labelsOf(columns),
                  plan.layout == Layout::UsersByItems ? "items" : "users"),
         {{"If so, use", {plan.ignoring(columns, options)}}, {"If not, use", {{"ignore-columns", kNone}}}}});
  }
};

}  // namespace

std::optional<Answer> wideTableAnswer(const Planning& planning) {
  constexpr int kFewestItems = 3;
  const TablePlan& plan = planning.plan;
  const std::vector<int> used = usedColumns(planning.table, plan);
  const int users = plan[Role::User] != kNoColumn ? plan[Role::User] : used.front();
  const auto isItem = [&](int column) {
    return column != users && column != plan[Role::Value] && !namesAttribute(plan.names[column]) &&
           isNumericColumn(planning.body, column);
  };
  if (!plan.hasHeader || planning.options.layout != Layout::Automatic ||
      !planning.options.valueColumn.isEmpty() || !planning.options.itemColumn.isEmpty() ||
      std::ranges::count_if(used, isItem) < kFewestItems || !isDistinctColumn(planning.body, users)) {
    return std::nullopt;
  }
  Answer answer{"If it has a row for each user and a column for each item, use",
                {{"layout", "users-by-items"}}};
  if (users != used.front()) answer.options.push_back({"user-column", plan.keysOf({users})[0]});
  std::vector<int> unlike = unlikeColumns(planning.table, plan, users);
  std::erase_if(unlike, [&](int column) { return isTextColumn(planning.body, column); });
  if (!unlike.empty()) answer.options.push_back(plan.ignoring(unlike, planning.options));
  return answer;
}

void raiseDoubts(const Planning& planning) {
  const PlanDoubts doubts{planning};
  if (planning.plan.isWide() && planning.plan.hasHeader) doubts.columnsUnlikeTheRest();
  if (planning.plan.layout != Layout::List) return;
  doubts.ratingsInOtherColumns();
  doubts.listsOfItems();
  doubts.guestAccount();
  doubts.cellsWrittenOnce();
}

}  // namespace asnmf
