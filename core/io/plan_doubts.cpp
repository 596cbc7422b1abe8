#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <set>

#include "core/io/fields.h"
#include "core/io/import_question.h"
#include "core/io/item_lists.h"
#include "core/io/table_plan.h"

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
    const bool lists = shareOf(body, items, isBracketedList) > 0.5 ||
                       (body.size() > 2 && isDistinctColumn(body, plan[Role::User]) &&
                        plan[Role::Value] == kNoColumn && shareOf(body, items, hasSeveral) > 0.3);
    if (!lists || options.layout != Layout::Automatic) return;
    throw ImportQuestion(
        QString(
            "In %1, %2 seems to hold several items in a cell. If so, give --layout adjacency and leave out "
            "any further column with --ignore-columns. If each cell is one item, give --layout list.")
            .arg(table.label(), plan.columnLabel(items)));
  }

  // Pivot tables and merged cells name a user once, at the top of that user's rows.
  void idsWrittenOncePerGroup(Role role) const {
    const int column = plan[role];
    const auto blank = std::ranges::count_if(body, [&](const SampleRow& row) { return row[column].empty(); });
    if (options.skipBadRows || blank < 5 || blank * 2 < std::ssize(body) || std::ssize(body) - blank < 2 ||
        body[0][column].empty() || !isDistinctColumn(body, column)) {
      return;
    }
    throw ImportQuestion(
        QString(
            "In %1, most rows leave %2 empty and no id comes twice, as when cells are merged. Write the id "
            "in every row, or leave those rows out with --skip-bad-rows.")
            .arg(table.label(), plan.columnLabel(column)));
  }

  // Shops book every guest's order on one customer, who would outweigh all the others.
  void guestAccount() const {
    static const QRegularExpression guest(R"(^(-1|0|guest|gast|anonymous|unknown|\(blank\)|\(not set\))$)",
                                          QRegularExpression::CaseInsensitiveOption);
    const int users = plan[Role::User];
    std::map<std::string_view, int> visits;
    for (std::size_t row = 0; row < body.size(); ++row) {
      if (!meansMissing(body[row][users]) && (row == 0 || body[row][users] != body[row - 1][users]))
        ++visits[body[row][users]];
    }
    if (visits.size() < 10) return;
    const auto byVisits = [](const auto& entry) { return entry.second; };
    const auto [id, most] = *std::ranges::max_element(visits, {}, byVisits);
    visits.erase(id);
    if (most < 10 || most < 4 * std::ranges::max_element(visits, {}, byVisits)->second ||
        !guest.match(toText(id)).hasMatch())
      return;
    plan.markerIsUser = toText(id) == options.missing;
    if (!options.missing.isEmpty()) return;
    throw ImportQuestion(QString("In %1, the user \"%2\" comes far more often than any other. Give --missing "
                                 "%2 if it stands for no user, or --missing none if it is one.")
                             .arg(table.label(), toText(id)));
  }

  void attributesAmongItems() const {
    if (!options.ignoreColumns.isEmpty()) return;
    for (const int column : usedColumns(table, plan)) {
      if (column == plan[Role::User] || column == plan[Role::Item] || !namesAttribute(plan.names[column]))
        continue;
      throw ImportQuestion(
          QString("In %1, %2 would become %3, but seems to describe the row. Name all such columns with "
                  "--ignore-columns, or keep them with --ignore-columns none.")
              .arg(table.label(), plan.columnLabel(column),
                   plan.layout == Layout::UsersByItems ? "an item" : "a user"));
    }
  }

  void headerOfSeveralRows() const {
    const std::set<std::string> distinct(plan.names.begin(), plan.names.end());
    if (options.skipLines || std::ssize(distinct) * 2 > static_cast<int>(usedColumns(table, plan).size()))
      return;
    throw ImportQuestion(
        QString(
            "Most columns of %1 share a name, so its header may have several rows. Say how many lines stand "
            "above the row of ids with --skip-lines.")
            .arg(table.label()));
  }

  void recordsInLists() const {
    static const QRegularExpression nested(R"(^\[\s*[\[{(])");
    for (const int column : usedColumns(table, plan)) {
      if (shareOf(body, column, [](auto cell) { return nested.match(toText(cell)).hasMatch(); }) == 0)
        continue;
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
