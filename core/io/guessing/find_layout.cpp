#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.h"
#include "core/io/fields/dates.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/item_lists.h"
#include "core/io/guessing/adjacency.h"
#include "core/io/guessing/table_plan.h"

namespace asnmf {
namespace {

class LayoutFinder {
 public:
  LayoutFinder(const TableSample& table, const ImportOptions& options, TablePlan& plan)
      : table_(table),
        options_(options),
        plan_(plan),
        body_(table.rows().subspan(plan.firstRow)),
        used_(usedColumns(table, plan)) {
    // pandas writes its row numbers before the ids.
    if (plan.hasHeader && used_.size() > 2 && namesRowNumbers(plan.names[used_[0]]) && cornerRole(used_[1])) {
      used_.erase(used_.begin());
    }
    if (used_.empty()) return;
    firstUsed_ = used_.front();
    // The ids of a wide table may stand in any column, and are looked for in the first of used_.
    const auto namesUsers = [&](int column) { return nameScore(plan.names[column], Role::User) > kSureName; };
    if (const auto users = std::ranges::find_if(used_, namesUsers);
        used_.size() > kWidestPlainList && !cornerRole(used_[0]) && users != used_.end() &&
        holdsValues(used_[0])) {
      std::rotate(used_.begin(), users, users + 1);
    }
  }

  void run() {
    if (used_.empty())
      throw ImportQuestion(
          {}, {{{}, {{"ignore-columns"}}, QString(" leaves no column of %1.").arg(table_.label())}});
    plan_.layout = options_.layout != Layout::Automatic ? options_.layout : guess();
    if (plan_.isWide()) planWide();
  }

 private:
  Layout guess() const {
    const bool namesUser = !options_.userColumn.isEmpty();
    const bool namesItem = !options_.itemColumn.isEmpty();
    if (!namesItem && !table_.traits().isOnlyList && hasListsInCells()) return Layout::Adjacency;
    if (table_.traits().isList || (namesUser && namesItem) || !options_.valueColumn.isEmpty())
      return Layout::List;
    return plan_.hasHeader ? guessWithHeader() : guessWithoutHeader();
  }

  // Whether the name above a column of ids, the corner of a wide table, says that they are users or items.
  std::optional<Role> cornerRole(int column) const {
    // pandas may name the columns in the corner, and the rows on a line of its own below.
    const std::string_view below = body_[0][column];
    const bool namedBelow =
        plan_.hasHeader && body_[0].filled() == 1 && !hasDigit(below) && idNameScore(below) > kSureName;
    const std::string_view name = namedBelow ? below : plan_.names[column];
    const int user = nameScore(name, Role::User);
    const int item = nameScore(name, Role::Item);
    if (std::max(user, item) <= kVagueName) return std::nullopt;
    return user > item ? Role::User : Role::Item;
  }

  bool holdsValues(int column) const {
    const QStringList markers = missingMarkers(options_);
    const auto isValue = [&](std::string_view cell) {
      return !isWord(cell) || markers.contains(toText(cell));
    };
    return shareOf(body_, column, isValue) > kLeastNumericShare || !hasCells(body_, column);
  }

  bool hasGaps() const {
    return std::ranges::any_of(body_, [&](const SampleRow& row) {
      return std::any_of(used_.begin() + 1, used_.end(),
                         [&](int column) { return meansMissing(row[column]); });
    });
  }

  Layout guessWithHeader() const {
    const std::vector<std::string_view> names(plan_.names.begin(), plan_.names.end());
    // In a table of many columns, "Time" or "Stars" is as likely the title of an item.
    constexpr std::size_t kManyColumns = 12;
    const bool few = used_.size() <= kManyColumns;
    const auto isValueName = [](std::string_view name) { return nameScore(name, Role::Value) > 0; };
    const auto valueColumns =
        std::count_if(used_.begin() + 1, used_.end(), [&](int column) { return holdsValues(column); });
    constexpr int kLeastValuePercent = 90;
    const bool mostlyValues = valueColumns * 100 >= (std::ssize(used_) - 1) * kLeastValuePercent;
    // Beside "customer", "Beer" may be one product among many, but "beer_id" and "item" name the items.
    const auto isPlainItemWord = [](std::string_view name) {
      const int score = nameScore(name, Role::Item);
      return score > kVagueName && score < kSurestName &&
             qstrnicmp(name.data(), std::ssize(name), "item") != 0;
    };
    const bool namesBoth = namesUserAndItem(names);
    if (!namesBoth && cornerRole(used_[0]) != Role::User && areBaskets(body_)) return Layout::Adjacency;
    const bool mayNameOneItem = used_.size() > 3 && std::ranges::any_of(names, isPlainItemWord);
    if (used_.size() < 3 || (namesBoth && !mayNameOneItem) ||
        (few && std::ranges::any_of(names, isValueName)) || !mostlyValues ||
        !isDistinctColumn(body_, used_[0])) {
      return Layout::List;
    }
    const auto rowsAre = [&](Role role, Role other) {
      return mostCells(body_, used_[0], [&](auto id) { return isNumberedAs(id, role); }) ||
             isNumberedAs(plan_.names[used_[1]], other);
    };
    const std::optional<Role> corner = cornerRole(used_[0]);
    const bool byUser =
        !options_.userColumn.isEmpty() || (corner ? corner == Role::User : rowsAre(Role::User, Role::Item));
    const bool byItem =
        !options_.itemColumn.isEmpty() || (corner ? corner == Role::Item : rowsAre(Role::Item, Role::User));
    const bool surelyWide = std::ssize(used_) > kWidestPlainList || hasGaps() ||
                            isNumber(plan_.names[used_[1]]) ||
                            isNumberedAs(plan_.names[used_[1]], byUser ? Role::Item : Role::User);
    if (surelyWide && byUser != byItem && !namesBoth)
      return byUser ? Layout::UsersByItems : Layout::ItemsByUsers;
    throw ImportQuestion(
        QString("%1 looks like a wide table, but does not say what its rows and columns are.")
            .arg(table_.label()),
        {{"If each row is a user, use", {{"layout", "users-by-items"}}},
         {"If it is an item, use", {{"layout", "items-by-users"}}},
         {"If it is one pair, use", {{"layout", "list"}}}});
  }

  Layout guessWithoutHeader() const {
    if (showsItemLists(body_)) return Layout::Adjacency;
    const int width = std::ranges::max(body_, {}, &SampleRow::filled).filled();
    const int narrowest = std::ranges::min(body_, {}, &SampleRow::filled).filled();
    const bool distinct = isDistinctColumn(body_, used_[0]);
    const bool byBlanks = table_.traits().separator == " ";
    const bool ragged = width != narrowest && distinct;
    if (ragged && std::ranges::all_of(body_, listsItems) && (byBlanks || width > kWidestPlainList) &&
        !lastLooksLikeTime()) {
      return Layout::Adjacency;
    }
    // An odd row that is too long is refused by its line, but one in five is another layout.
    const auto overlong =
        std::ranges::count_if(body_, [&](const SampleRow& row) { return row.filled() > plan_.width(); });
    const bool overflows = overlong > 1 && overlong * 5 > std::ssize(body_) && !options_.skipBadRows;
    if (std::ssize(used_) - std::ssize(plan_.keptValues) <= kWidestPlainList && !overflows &&
        (!ragged || body_.size() < 3 || lastLooksLikeTime())) {
      return Layout::List;
    }
    Question question{QString("%1 has up to %2 a row and no header, so its layout is unclear.")
                          .arg(table_.label(), formatCount(std::max(width, plan_.width()), "field"))};
    if (!overflows) {
      question.answers = oneOf("For a wide table, use", "layout", {"users-by-items", "items-by-users"});
      question.answers.insert(question.answers.begin(),
                              {"For one pair a row, set", {{"user-column"}, {"item-column"}}});
    }
    question.answers.insert(question.answers.end(), {kUserThenItems, kItemsAlone});
    throw ImportQuestion(question);
  }

  bool lastLooksLikeTime() const {
    const auto isUnixTime = [](std::string_view cell) {
      return parseNumber(cell).value_or(0) > kLeastUnixTime;
    };
    return used_.size() > 2 && nearlyAllCells(body_, used_.back(), isUnixTime) &&
           !anyCell(body_, used_[1], isUnixTime);
  }

  // Ratings would repeat or leave gaps; a user's items do neither.
  static bool listsItems(const SampleRow& row) {
    const std::set<std::string_view> items(row.cells.begin() + 1,
                                           row.cells.begin() + std::max(1, row.filled()));
    return !items.contains({}) && std::ssize(items) * 2 >= row.filled() - 1;
  }

  bool hasListsInCells() const {
    static const QRegularExpression list(R"(^(\[.*\]|\d++([ ,;|]++\d++)++)$)");
    if (used_.size() != 2) return false;
    if (nearlyAllCells(body_, used_[1], isBracketedList) || table_.traits().separator == ":") return true;
    return isDistinctColumn(body_, used_[0]) && manyCells(body_, used_[1], [](std::string_view cell) {
             return list.match(toText(cell)).hasMatch();
           });
  }

  void planWide() {
    const bool byUser = plan_.layout == Layout::UsersByItems;
    const QString option = byUser ? "user-column" : "item-column";
    const QString& named = byUser ? options_.userColumn : options_.itemColumn;
    int& ids = plan_[byUser ? Role::User : Role::Item];
    const auto isFraction = [](std::string_view cell) {
      return std::fmod(parseNumber(cell).value_or(0), 1) != 0;
    };
    const auto namesIds = [&](int column) {
      return nameScore(plan_.names[column], byUser ? Role::User : Role::Item) > 0;
    };
    if (!named.isEmpty()) {
      ids = namedColumn(table_, plan_, option, named);
    } else if (const auto column = std::ranges::find_if(used_, namesIds);
               column != used_.end() && nearlyAllCells(body_, used_[0], isDate)) {
      // A web form writes the time of each answer first.
      ids = *column;
    } else if ((plan_.hasHeader && cornerRole(used_[0])) || !holdsValues(used_[0]) ||
               (isDistinctColumn(body_, used_[0]) && !anyCell(body_, used_[0], isFraction))) {
      ids = used_[0];
    } else if (plan_.ignored[0] || plan_.hasHeader) {
      plan_.notes << "The rows have no ids, and were numbered from 1.";
    } else {
      throw ImportQuestion(
          QString("The first column of %1 repeats itself, so it holds no ids.").arg(table_.label()),
          {{"If it holds values, use", {{option, kNone}}},
           {"If it holds something else, such as a count, use", {plan_.ignoring({0}, options_)}}});
    }
    for (int column = 0; column < plan_.width(); ++column) {
      const bool total = column == used_.back() && namesTotal(plan_.names[column]);
      if (total) plan_.notes << QString("Left out the column %1.").arg(plan_.columnLabel(column));
      if (total || (column < firstUsed_ && ids != kNoColumn)) plan_.ignored[column] = true;
    }
    ignoreTextColumns(ids);
  }

  // A column full of words among columns of ratings, such as a location or a remark, is no item.
  void ignoreTextColumns(int ids) {
    std::vector<int> columns = used_;
    std::erase_if(columns, [&](int column) {
      const auto filled = [&] {
        return std::ranges::count_if(body_, [&](const SampleRow& row) { return !meansMissing(row[column]); });
      };
      return column == ids || plan_.ignored[column] || !isTextColumn(body_, column) || holdsValues(column) ||
             filled() < 2;
    });
    if (columns.empty() || columns.size() * 2 >= used_.size()) return;
    for (const int column : columns) plan_.ignored[column] = true;
    plan_.notes << QString("Left out for holding text and no values: %1.").arg(plan_.labelsOf(columns));
  }

  const TableSample& table_;
  const ImportOptions& options_;
  TablePlan& plan_;
  SampleRows body_;
  std::vector<int> used_;
  int firstUsed_ = 0;
};

}  // namespace

void findLayout(const TableSample& table, const ImportOptions& options, TablePlan& plan) {
  LayoutFinder(table, options, plan).run();
}

}  // namespace asnmf
