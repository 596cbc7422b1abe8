#include <QRegularExpression>

#include <algorithm>
#include <set>

#include "core/io/fields/fields.h"
#include "core/io/formats/item_lists.h"
#include "core/io/guessing/table_plan.h"

namespace asnmf {
namespace {

std::size_t differentLengths(SampleRows rows) {
  std::set<int> lengths;
  for (const SampleRow& row : rows) lengths.insert(row.filled());
  return lengths.size();
}

// As in "3 10 11 12", which CiteULike and LDA-C write, or in "ann 3 10 11 12".
bool countsTheRest(SampleRows rows, int column) {
  return std::ssize(rows) > column + 1 && (column == 0 || differentLengths(rows) > 1) &&
         std::ranges::all_of(rows, [&](const SampleRow& row) {
           return row[column] == std::to_string(row.filled() - column - 1);
         });
}

bool holdsItemsWithValues(SampleRows rows, int column) {
  static const QRegularExpression valued(R"(^[^:]+:-?[\d.]+([eE][-+]?\d+)?$)");
  return nearlyAllCells(rows, column, [](auto cell) {
    return cell.find(':') != cell.npos && valued.match(toText(cell)).hasMatch();
  });
}

// Whether the first field is an item too. A user would start only one line, and not be among the items.
bool startWithItems(SampleRows rows) {
  if (isDistinctColumn(rows, 0)) return false;
  std::set<std::string_view> items;
  for (const SampleRow& row : rows) items.insert(row.cells.begin() + 1, row.cells.end());
  return mostCells(rows, 0, [&](std::string_view cell) { return items.contains(cell); });
}

struct AdjacencyPlanner : Planning {
  std::vector<int> used = usedColumns(table, plan);

  int findUsers() const {
    if (!options.userColumn.isEmpty()) return namedColumn(table, plan, "user-column", options.userColumn);
    const auto score = [&](int column) { return nameScore(plan.names[column], Role::User); };
    if (const int named = std::ranges::max(used, {}, score); score(named) > 1) return named;
    const Answer firstIsUser{"If the first field is the user, use",
                             {{"layout", "adjacency"}, {"user-column", "1"}}};
    const bool counted = countsTheRest(body, 0);
    const bool isSure =
        counted ? plan.ignored[0] || !isDistinctColumn(body, 0) : used[0] == 0 && areBaskets(body);
    if (isSure) {
      plan.assumptions.push_back({"The lines have no user ids, and were numbered from 1.", {firstIsUser}});
      return kNoColumn;
    }
    if (counted || (used[0] == 0 && startWithItems(body))) {
      plan.doubts.raise({QString("The first field of each line of %1 may be no user but %2.")
                             .arg(table.label(), counted ? "the number of items" : "an item"),
                         {kItemsAlone, firstIsUser}});
    }
    return used[0];
  }

  void ignoreCount() const {
    const int column = plan[Role::User] + 1;
    if (column > 1 || column >= plan.width() || plan.ignored[column] || !countsTheRest(body, column)) return;
    plan.ignored[column] = true;
    plan.notes << QString("Took %1 for the number of items on the line.").arg(plan.columnLabel(column));
  }

  void run() const {
    plan[Role::User] = findUsers();
    plan[Role::Item] = options.itemColumn.isEmpty()
                           ? kNoColumn
                           : namedColumn(table, plan, "item-column", options.itemColumn);
    if (plan[Role::Item] == kNoColumn) ignoreCount();
    for (const auto& [column, values] : plan.keptValues) plan.ignored[column] = column != plan[Role::Item];
    std::vector<int> items = usedColumns(table, plan);
    std::erase(items, plan[Role::User]);
    if (plan[Role::Item] != kNoColumn) items = {plan[Role::Item]};
    const bool fits =
        std::ranges::all_of(body, [&](const SampleRow& row) { return row.size() <= plan.width(); });
    if (items.size() == 1 && (fits || plan[Role::Item] != kNoColumn || holdsLists(body, items[0]))) {
      plan.listSeparator = listSeparatorOf(body, items[0]);
      refuseRecords(items[0]);
    } else {
      askAboutLists(items);
    }
    plan.valuesInCells = firstItemsHaveValues(items.empty() ? plan.width() : items[0]);
  }

  void refuseRecords(int column) const {
    static const QRegularExpression nested(R"(^\[\s*[\[{(])");
    if (!anyCell(body, column, [](auto cell) { return toText(cell).contains(nested); })) return;
    throw Error(
        QString("In %1, %2 holds lists of records. Write one row or JSON object for each user and item.")
            .arg(table.label(), plan.columnLabel(column)));
  }

  void askAboutLists(std::vector<int> columns) const {
    std::erase_if(columns, [&](int column) { return !holdsLists(body, column); });
    if (columns.empty()) return;
    plan.doubts.raise(
        {QString("%1 has lists in %2, beside other columns.").arg(table.label(), plan.labelsOf(columns)),
         oneOf("Name the column of items with", "item-column", plan.keysOf(columns))});
  }

  bool firstItemsHaveValues(int column) const {
    if (plan.listSeparator == 0) return holdsItemsWithValues(body, column);
    std::vector<SampleRow> firstItems;
    for (const SampleRow& row : body) {
      const std::vector<std::string_view> items = splitList(row[column], plan.listSeparator);
      if (!items.empty()) firstItems.push_back({row.line, {std::string(items[0])}});
    }
    return holdsItemsWithValues(firstItems, 0);
  }
};

}  // namespace

// Numbers prove nothing, for users and items are both numbered from 0 or 1.
bool areBaskets(SampleRows rows) {
  const auto hasWords = [&](int column) { return hardlyAnyCells(rows, column, isNumber); };
  return differentLengths(rows) > 2 && hasWords(0) && hasWords(1) && hasWords(2) && startWithItems(rows);
}

bool showsItemLists(SampleRows rows) {
  return (differentLengths(rows) > 1 && (countsTheRest(rows, 0) || countsTheRest(rows, 1))) ||
         (holdsItemsWithValues(rows, 1) && holdsItemsWithValues(rows, 2)) || areBaskets(rows);
}

void planAdjacency(const Planning& planning) {
  AdjacencyPlanner{planning}.run();
}

}  // namespace asnmf
