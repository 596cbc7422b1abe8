#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <set>

#include "core/io/fields/fields.h"
#include "core/io/formats/item_lists.h"
#include "core/io/guessing/table_plan.h"

namespace asnmf {
namespace {

// Tables that could be read as planned, and would then most likely be read wrongly. Each question has an
// answer that keeps the plan.
struct PlanDoubts {
  const TableSample& table;
  const ImportOptions& options;
  TablePlan& plan;
  SampleRows body = table.rows().subspan(plan.firstRow);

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
    const std::optional<Answer> wide = wideTableAnswer(table, options, plan);
    if (!wide || body.size() < 2 || nameScore(plan.names[plan[Role::Item]], Role::Item) == kSurestName)
      return;
    plan.doubts.raise(
        {QString("Each user of %1 has one row, with several columns of numbers, so %2 may not be the item.")
             .arg(table.label(), plan.columnLabel(plan[Role::Item])),
         {*wide, {"If each row is one pair, use", {{"layout", "list"}}}}});
  }

  // Pivot tables and merged cells name a user once, at the top of that user's rows.
  void idsWrittenOncePerGroup(Role role) const {
    constexpr int kFewestBlanks = 5;
    const int column = plan[role];
    const auto blank = std::ranges::count_if(body, [&](const SampleRow& row) { return row[column].empty(); });
    if (options.skipBadRows || blank < kFewestBlanks || blank * 2 < std::ssize(body) ||
        std::ssize(body) - blank < 2 || body[0][column].empty() || !isDistinctColumn(body, column)) {
      return;
    }
    plan.doubts.raise(
        {QString("In %1, most rows leave %2 empty and no id comes twice, as when cells are merged.")
             .arg(table.label(), plan.columnLabel(column)),
         {{"Write the id in every row, or leave those rows out with", {{"skip-bad-rows", ""}}}}});
  }

  // Shops book every guest's order on one customer, who would outweigh all the others.
  void guestAccount() const {
    static const QRegularExpression guest(R"(^(-1|0|guest|gast|anonymous|unknown|\(blank\)|\(not set\))$)",
                                          QRegularExpression::CaseInsensitiveOption);
    constexpr std::size_t kFewestUsers = 10;
    constexpr int kFewestVisits = 10;
    constexpr int kLeastTimesTheNext = 4;
    const int users = plan[Role::User];
    std::map<std::string_view, int> visits;  // Runs of rows, since an order has a row for each product.
    for (std::size_t row = 0; row < body.size(); ++row) {
      if (!meansMissing(body[row][users]) && (row == 0 || body[row][users] != body[row - 1][users]))
        ++visits[body[row][users]];
    }
    if (visits.size() < kFewestUsers) return;
    const auto byVisits = [](const auto& entry) { return entry.second; };
    const auto [id, most] = *std::ranges::max_element(visits, {}, byVisits);
    visits.erase(id);
    if (most < kFewestVisits ||
        most < kLeastTimesTheNext * std::ranges::max_element(visits, {}, byVisits)->second ||
        !guest.match(toText(id)).hasMatch())
      return;
    if (missingMarkers(options).contains(toText(id))) plan.guestId = id;
    if (!options.missing.isEmpty()) return;
    plan.doubts.raise({QString("In %1, the user %2 comes far more often than any other.")
                           .arg(table.label(), quotedField(id)),
                       {{"If it stands for no user, use", {{"missing", toText(id)}}},
                        {"If it is one, use", {{"missing", kNone}}}}});
  }

  void attributesAmongItems() const {
    const std::vector<int> columns = attributeColumns(table, plan);
    if (!options.ignoreColumns.isEmpty() || columns.empty()) return;
    plan.doubts.raise(
        {QString("In %1, %2 would be read among the %3, but may describe the row.")
             .arg(table.label(), plan.labelsOf(columns),
                  plan.layout == Layout::UsersByItems ? "items" : "users"),
         {{"If so, use", {plan.ignoring(columns, options)}}, {"If not, use", {{"ignore-columns", kNone}}}}});
  }

  void headerOfSeveralRows() const {
    const std::set<std::string> distinct(plan.names.begin(), plan.names.end());
    if (options.skipLines || options.namesakes != Namesakes::Automatic ||
        std::ssize(distinct) * 2 > static_cast<int>(usedColumns(table, plan).size()))
      return;
    plan.doubts.raise(
        {QString("Most columns of %1 share a name, so its header may have several rows.").arg(table.label()),
         {{"Say how many lines stand above the row of ids with", {{"skip-lines"}}}}});
  }

  void recordsInLists() const {
    static const QRegularExpression nested(R"(^\[\s*[\[{(])");
    for (const int column : usedColumns(table, plan)) {
      if (plan[Role::Item] != kNoColumn && column != plan[Role::Item]) continue;
      if (!anyCell(body, column, [](auto cell) { return nested.match(toText(cell)).hasMatch(); })) continue;
      throw Error(
          QString("In %1, %2 holds lists of records. Write one row or JSON object for each user and item.")
              .arg(table.label(), plan.columnLabel(column)));
    }
  }
};

}  // namespace

void raiseDoubts(const TableSample& table, const ImportOptions& options, TablePlan& plan) {
  const PlanDoubts doubts{table, options, plan};
  if (plan.layout == Layout::List) {
    doubts.ratingsInOtherColumns();
    doubts.listsOfItems();
    doubts.guestAccount();
    doubts.idsWrittenOncePerGroup(Role::User);
    doubts.idsWrittenOncePerGroup(Role::Item);
  } else if (plan.isWide() && plan.hasHeader) {
    doubts.headerOfSeveralRows();
    doubts.attributesAmongItems();
  } else if (plan.listSeparator != 0) {
    doubts.recordsInLists();
  }
}

}  // namespace asnmf
