#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.h"
#include "core/io/fields/dates.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/item_lists.h"
#include "core/io/guessing/table_plan.h"

namespace asnmf {
namespace {

struct LayoutFinder : Planning {
  std::vector<int> used = usedColumns(table, plan);

  void run() {
    if (used.empty())
      throw ImportQuestion(
          {}, {{{}, {{"ignore-columns"}}, QString(" leaves no column of %1.").arg(table.label())}});
    // pandas writes its row numbers before the ids.
    if (plan.hasHeader && used.size() > 2 && namesRowNumbers(plan.names[used[0]]) && cornerRole(used[1]))
      used.erase(used.begin());
    const int firstUsed = used.front();
    // The ids of a wide table may stand in any column, and are looked for in the first of used.
    const auto namesUsers = [&](int column) { return nameScore(plan.names[column], Role::User) > kSureName; };
    if (const auto users = std::ranges::find_if(used, namesUsers);
        used.size() > kWidestPlainList && !cornerRole(used[0]) && users != used.end() &&
        holdsValues(used[0])) {
      std::rotate(used.begin(), users, users + 1);
    }
    plan.layout = options.layout != Layout::Automatic ? options.layout : guess();
    if (plan.isWide()) planWide(firstUsed);
  }

  Layout guess() const {
    const bool namesUser = !options.userColumn.isEmpty();
    const bool namesItem = !options.itemColumn.isEmpty();
    if (!namesItem && !table.traits().isOnlyList && hasListsInCells()) return Layout::Adjacency;
    if (table.traits().isList || (namesUser && namesItem) || !options.valueColumn.isEmpty())
      return Layout::List;
    return plan.hasHeader ? guessWithHeader() : guessWithoutHeader();
  }

  // Whether the name above a column of ids, the corner of a wide table, says that they are users or items.
  std::optional<Role> cornerRole(int column) const {
    // pandas may name the columns in the corner, and the rows on a line of its own below.
    const std::string_view below = body[0][column];
    const bool namedBelow =
        plan.hasHeader && body[0].filled() == 1 && !hasDigit(below) && idNameScore(below) > kSureName;
    const std::string_view name = namedBelow ? below : plan.names[column];
    const int user = nameScore(name, Role::User);
    const int item = nameScore(name, Role::Item);
    if (std::max(user, item) <= kVagueName) return std::nullopt;
    return user > item ? Role::User : Role::Item;
  }

  bool holdsValues(int column) const {
    const QStringList markers = missingMarkers(options);
    const auto isValue = [&](std::string_view cell) {
      return !isWord(cell) || markers.contains(toText(cell));
    };
    return shareOf(body, column, isValue) > kLeastNumericShare || !hasCells(body, column);
  }

  bool hasGaps() const {
    return std::ranges::any_of(body, [&](const SampleRow& row) {
      return std::any_of(used.begin() + 1, used.end(), [&](int column) { return meansMissing(row[column]); });
    });
  }

  Layout guessWithHeader() const {
    const std::vector<std::string_view> names(plan.names.begin(), plan.names.end());
    // In a table of many columns, "Time" or "Stars" is as likely the title of an item.
    constexpr std::size_t kManyColumns = 12;
    const bool few = used.size() <= kManyColumns;
    const auto isValueName = [](std::string_view name) { return nameScore(name, Role::Value) > 0; };
    const auto valueColumns =
        std::count_if(used.begin() + 1, used.end(), [&](int column) { return holdsValues(column); });
    constexpr int kLeastValuePercent = 90;
    const bool mostlyValues = valueColumns * 100 >= (std::ssize(used) - 1) * kLeastValuePercent;
    // Beside "customer", "Beer" may be one product among many, but "beer_id" and "item" name the items.
    const auto isPlainItemWord = [](std::string_view name) {
      const int score = nameScore(name, Role::Item);
      return score > kVagueName && score < kSurestName &&
             qstrnicmp(name.data(), std::ssize(name), "item") != 0;
    };
    const bool namesBoth = namesUserAndItem(names);
    if (!namesBoth && cornerRole(used[0]) != Role::User && areBaskets(body)) return Layout::Adjacency;
    const bool mayNameOneItem = namesBoth && used.size() > 3 && std::ranges::any_of(names, isPlainItemWord);
    if (used.size() < 3 || (namesBoth && !mayNameOneItem) ||
        (few && std::ranges::any_of(names, isValueName)) || !mostlyValues ||
        !isDistinctColumn(body, used[0])) {
      return Layout::List;
    }
    const auto rowsAre = [&](Role role, Role other) {
      return mostCells(body, used[0], [&](auto id) { return isNumberedAs(id, role); }) ||
             isNumberedAs(plan.names[used[1]], other);
    };
    const std::optional<Role> corner = cornerRole(used[0]);
    const bool byUser =
        !options.userColumn.isEmpty() || (corner ? corner == Role::User : rowsAre(Role::User, Role::Item));
    const bool byItem =
        !options.itemColumn.isEmpty() || (corner ? corner == Role::Item : rowsAre(Role::Item, Role::User));
    const bool surelyWide = std::ssize(used) > kWidestPlainList || hasGaps() ||
                            isNumber(plan.names[used[1]]) ||
                            isNumberedAs(plan.names[used[1]], byUser ? Role::Item : Role::User);
    if (surelyWide && byUser != byItem && !namesBoth)
      return byUser ? Layout::UsersByItems : Layout::ItemsByUsers;
    Question question{QString("%1 looks like a wide table, but does not say what its rows and columns are.")
                          .arg(table.label())};
    question.answers = {{"If each row is a user, use", {{"layout", "users-by-items"}}},
                        {"If it is an item, use", {{"layout", "items-by-users"}}}};
    if (used.size() <= kMostNamedColumns)
      question.answers.push_back({"If it is one pair, use", {{"layout", "list"}}});
    throw ImportQuestion(question);
  }

  Layout guessWithoutHeader() const {
    if (showsItemLists(body)) return Layout::Adjacency;
    const int width = std::ranges::max(body, {}, &SampleRow::filled).filled();
    const int narrowest = std::ranges::min(body, {}, &SampleRow::filled).filled();
    const bool distinct = isDistinctColumn(body, used[0]);
    const bool byBlanks = table.traits().separator == " ";
    const bool ragged = width != narrowest && distinct;
    if (ragged && std::ranges::all_of(body, listsItems) && (byBlanks || width > kWidestPlainList) &&
        !lastLooksLikeTime()) {
      return Layout::Adjacency;
    }
    // An odd row that is too long is refused by its line, but one in five is another layout.
    const auto overlong =
        std::ranges::count_if(body, [&](const SampleRow& row) { return row.filled() > plan.width(); });
    const bool overflows = overlong > 1 && overlong * 5 > std::ssize(body) && !options.skipBadRows;
    const auto clocks =
        std::ranges::count_if(used, [&](int column) { return mostCells(body, column, isClock); });
    if (std::ssize(used) - std::ssize(plan.keptValues) - clocks <= kWidestPlainList && !overflows &&
        (!ragged || body.size() < 3 || lastLooksLikeTime())) {
      return Layout::List;
    }
    Question question{QString("%1 has up to %2 a row and no header, so its layout is unclear.")
                          .arg(table.label(), formatCount(std::max(width, plan.width()), "field"))};
    if (!overflows) {
      question.answers = oneOf("For a wide table, use", "layout", {"users-by-items", "items-by-users"});
      question.answers.insert(question.answers.begin(),
                              {"For one pair a row, set", {{"user-column"}, {"item-column"}}});
    }
    if (overflows || std::ranges::count_if(body, listsItems) * 10 > std::ssize(body) * 9)
      question.answers.insert(question.answers.end(), {kUserThenItems, kItemsAlone});
    throw ImportQuestion(question);
  }

  bool lastLooksLikeTime() const {
    const auto isUnixTime = [](std::string_view cell) {
      return parseNumber(cell).value_or(0) > kLeastUnixTime;
    };
    return used.size() > 2 && nearlyAllCells(body, used.back(), isUnixTime) &&
           !anyCell(body, used[1], isUnixTime);
  }

  // Ratings would repeat or leave gaps; a user's items do neither.
  static bool listsItems(const SampleRow& row) {
    const std::set<std::string_view> items(row.cells.begin() + 1,
                                           row.cells.begin() + std::max(1, row.filled()));
    return !items.contains({}) && std::ssize(items) * 2 >= row.filled() - 1;
  }

  bool hasListsInCells() const {
    static const QRegularExpression list(R"(^(\[.*\]|\d++([ ,;|]++\d++)++)$)");
    if (used.size() != 2) return false;
    if (nearlyAllCells(body, used[1], isBracketedList) || table.traits().separator == ":") return true;
    return isDistinctColumn(body, used[0]) && manyCells(body, used[1], [](std::string_view cell) {
             return list.match(toText(cell)).hasMatch();
           });
  }

  void planWide(int firstUsed) {
    const bool byUser = plan.layout == Layout::UsersByItems;
    const QString option = byUser ? "user-column" : "item-column";
    const QString& named = byUser ? options.userColumn : options.itemColumn;
    int& ids = plan[byUser ? Role::User : Role::Item];
    const auto isFraction = [](std::string_view cell) {
      return std::fmod(parseNumber(cell).value_or(0), 1) != 0;
    };
    const auto namesIds = [&](int column) {
      return nameScore(plan.names[column], byUser ? Role::User : Role::Item) > 0;
    };
    if (!named.isEmpty()) {
      ids = namedColumn(table, plan, option, named);
    } else if (const auto column = std::ranges::find_if(used, namesIds);
               column != used.end() && nearlyAllCells(body, used[0], isDate)) {
      // A web form writes the time of each answer first.
      ids = *column;
    } else if ((plan.hasHeader && cornerRole(used[0])) || !holdsValues(used[0]) ||
               (isDistinctColumn(body, used[0]) && !anyCell(body, used[0], isFraction))) {
      ids = used[0];
    } else if (plan.ignored[0] || plan.hasHeader) {
      plan.notes << "The rows have no ids, and were numbered from 1.";
    } else {
      throw ImportQuestion(
          QString("The first column of %1 repeats itself, so it holds no ids.").arg(table.label()),
          {{"If it holds values, use", {{option, kNone}}},
           {"If it holds something else, such as a count, use", {plan.ignoring({0}, options)}}});
    }
    for (int column = 0; column < plan.width(); ++column) {
      const bool total = column == used.back() && namesTotal(plan.names[column]);
      if (total) plan.notes << QString("Left out the column %1.").arg(plan.columnLabel(column));
      if (total || (column < firstUsed && ids != kNoColumn)) plan.ignored[column] = true;
    }
    ignoreTextColumns(ids);
  }

  // A column full of words among columns of ratings, such as a location or a remark, is no item.
  void ignoreTextColumns(int ids) {
    std::vector<int> columns = used;
    std::erase_if(columns, [&](int column) {
      const auto filled = [&] {
        return std::ranges::count_if(body, [&](const SampleRow& row) { return !meansMissing(row[column]); });
      };
      return column == ids || plan.ignored[column] || !isTextColumn(body, column) || holdsValues(column) ||
             filled() < 2;
    });
    if (columns.empty() || columns.size() * 2 >= used.size()) return;
    for (const int column : columns) plan.ignored[column] = true;
    plan.notes << QString("Left out for holding text and no values: %1.").arg(plan.labelsOf(columns));
  }
};

}  // namespace

void findLayout(const Planning& planning) {
  LayoutFinder{planning}.run();
}

}  // namespace asnmf
