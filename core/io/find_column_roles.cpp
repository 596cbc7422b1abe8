#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/base/text.h"
#include "core/io/dates.h"
#include "core/io/fields.h"
#include "core/io/import_question.h"
#include "core/io/table_plan.h"

namespace asnmf {
namespace {

constexpr std::array kRoles{Role::User, Role::Item, Role::Value, Role::Time, Role::Title};

QString wordFor(Role role) {
  return std::array{"user", "item", "value", "time", "title"}[static_cast<int>(role)];
}

class RoleFinder {
 public:
  RoleFinder(const TableSample& table, const ImportOptions& options, TablePlan& plan)
      : table_(table),
        plan_(plan),
        body_(table.rows().subspan(plan.firstRow)),
        free_(usedColumns(table, plan)),
        named_{options.userColumn, options.itemColumn, options.valueColumn, options.timeColumn,
               options.titleColumn} {}

  void run() {
    if (plan_.width() < 2) {
      throw ImportQuestion(
          QString("%1 has one column, and a user and an item need two. If something separates its fields, "
                  "name that with --separator.")
              .arg(table_.label()));
    }
    for (const Role role : kRoles) {
      if (!isOpen(role))
        assign(role, namedColumn(table_, plan_, wordFor(role) + "-column", named_[static_cast<int>(role)]));
    }
    if (plan_.hasHeader) {
      assignByName();
    } else {
      assignByPosition();
    }
    for (const Role role : {Role::User, Role::Item}) {
      if (plan_[role] == kNoColumn) throw ImportQuestion(questionFor(role, free_) + otherReading());
    }
    if (plan_[Role::User] == plan_[Role::Item]) {
      throw ImportQuestion("--user-column and --item-column name the same column.");
    }
    if (!free_.empty()) plan_.notes << QString("Not used: %1.").arg(labelsOf(free_));
  }

 private:
  bool isOpen(Role role) const {
    return named_[static_cast<int>(role)].isEmpty() && plan_[role] == kNoColumn;
  }

  void assign(Role role, int column) {
    plan_[role] = column;
    std::erase(free_, column);
  }

  QString labelsOf(const std::vector<int>& columns) const {
    constexpr qsizetype kListed = 10;
    QStringList labels;
    for (const int column : columns) {
      if (labels.size() < kListed) labels << plan_.columnLabel(column);
    }
    if (std::ssize(columns) > kListed) labels << formatCount(std::ssize(columns) - kListed) + " more";
    return joinWithAnd(labels);
  }

  QString questionFor(Role role, const std::vector<int>& candidates) const {
    const QString word = wordFor(role);
    if (candidates.empty())
      return QString("%1 has no column left for the %2. Name one with --%2-column.")
          .arg(table_.label(), word);
    if (candidates.size() == 1 && role == Role::Value) {
      return QString(
                 "In %1, %2 may hold the values. Name it with --value-column, or give --value-column none.")
          .arg(table_.label(), labelsOf(candidates));
    }
    return QString("It is unclear which column of %1 holds the %2. Choose among %3 with --%2-column%4.")
        .arg(table_.label(), word, labelsOf(candidates),
             role == Role::User || role == Role::Item ? "" : ", which also takes none");
  }

  [[noreturn]] void askFor(Role role, const std::vector<int>& candidates) const {
    throw ImportQuestion(questionFor(role, candidates));
  }

  // For when a user or an item is missing because the table is not what it was taken for.
  QString otherReading() const {
    const auto numeric =
        std::ranges::count_if(free_, [&](int column) { return isNumericColumn(body_, column); });
    if (plan_.width() <= 4 && std::ranges::any_of(plan_.names, isNumber))
      return " If its first row is data, give --header no.";
    if (numeric < 3 || plan_[Role::Value] != kNoColumn) return {};
    return " If it has a column for each item, give --layout users-by-items, and leave out any other with "
           "--ignore-columns.";
  }

  // The free columns whose names suit the role best.
  std::vector<int> bestNamed(Role role) const {
    std::vector<int> best;
    int bestScore = 1;
    for (const int column : free_) {
      const int score = nameScore(plan_.names[column], role);
      if (score < bestScore || !contentSuits(role, column, score)) continue;
      if (score > bestScore) best.clear();
      bestScore = score;
      best.push_back(column);
    }
    return best;
  }

  bool contentSuits(Role role, int column, int score) const {
    if (role == Role::Time)
      return !isClock(column) && (score >= kSureName || shareOf(body_, column, looksLikeTime) > 0.5);
    if (role == Role::Title) return describesItem(column);
    return role != Role::Value || score >= kSureName - 1 || isNumericColumn(body_, column);
  }

  bool isClock(int column) const {
    static const QRegularExpression clock(R"(^\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[AaPp][Mm])?$)");
    return shareOf(body_, column, [](auto cell) { return clock.match(toText(cell)).hasMatch(); }) > 0.5;
  }

  // The title of a review changes from row to row, and that of an item does not.
  bool describesItem(int column) const {
    const auto isReview = [](const std::string& name) {
      return name == "text" || name == "review" || name == "body";
    };
    if (nameScore(plan_.names[column], Role::Item) < kSureName && std::ranges::any_of(plan_.names, isReview))
      return false;
    std::map<std::string_view, std::string_view> titles;
    int balance = 0;
    for (const SampleRow& row : body_) {
      const auto [known, isNew] = titles.try_emplace(row[plan_[Role::Item]], row[column]);
      if (!isNew) balance += known->second == row[column] ? 1 : -1;
    }
    return balance >= 0;
  }

  void assignByName() {
    std::erase_if(free_, [&](int column) { return column == 0 && namesRowNumbers(plan_.names[0]); });
    for (const Role role : kRoles) {
      const std::vector<int> best = isOpen(role) ? bestNamed(role) : std::vector<int>();
      if (best.size() == 1 || (!best.empty() && role == Role::Title)) {
        assign(role, best[0]);
      } else if (!best.empty() && role == Role::Time) {
        plan_.timeProblem = questionFor(role, best);
      } else if (!best.empty()) {
        askFor(role, best);
      }
    }
    // With one id known and one column left, that column is the other id.
    for (const auto& [role, other] : {std::pair(Role::User, Role::Item), std::pair(Role::Item, Role::User)}) {
      if (isOpen(role) && plan_[other] != kNoColumn && free_.size() == 1 && plan_.width() <= 4 &&
          holdsIds(free_[0])) {
        assign(role, free_[0]);
      }
    }
    for (const int column : std::vector(free_)) {
      if (plan_[Role::Time] != kNoColumn && nameScore(plan_.names[column], Role::Time) > 0 &&
          isClock(column)) {
        plan_.clockColumn = column;
        std::erase(free_, column);
      }
    }
    if (!isOpen(Role::Value) || isOpen(Role::User) || isOpen(Role::Item)) return;
    if (free_.size() == 1 && mayBeValue(free_[0])) askFor(Role::Value, free_);
    std::vector<int> numeric = free_;
    std::erase_if(numeric, [&](int column) { return !isNumericColumn(body_, column); });
    if (!numeric.empty())
      plan_.notes << QString("No column is named as a value. To use %1%2, give --value-column.")
                         .arg(numeric.size() > 1 ? "one of " : "", labelsOf(numeric));
  }

  bool holdsIds(int column) const {
    const std::string name = toText(plan_.names[column]).toLower().toStdString();
    return !isNumericColumn(body_, column) || name.ends_with("id") || plan_.width() == 2 ||
           (plan_[Role::Value] != kNoColumn && column < plan_[Role::Value]);
  }

  // Left unread, such a column would lose the ratings, or turn every no into an interaction.
  bool mayBeValue(int column) const {
    const auto isFlag = [](std::string_view cell) {
      const double number = parseNumber(cell).value_or(2);
      return number == 0 || std::abs(number) == 1 || parseAnswer(cell).has_value();
    };
    const auto refuses = [](std::string_view cell) {
      return parseNumber(cell).value_or(1) <= 0 || parseAnswer(cell) == false;
    };
    if (shareOf(body_, column, isFlag) == 1) return shareOf(body_, column, refuses) > 0;
    const auto isNegative = [](std::string_view cell) { return parseNumber(cell).value_or(0) < 0; };
    return isNumericColumn(body_, column) &&
           !toText(plan_.names[column]).endsWith("id", Qt::CaseInsensitive) &&
           (looksLikeScale(column) || shareOf(body_, column, isNegative) > 0);
  }

  // Few different numbers over many rows.
  bool looksLikeScale(int column) const {
    std::set<std::string_view> seen;
    for (const SampleRow& row : body_) seen.insert(row[column]);
    return seen.size() <= 11 && body_.size() > 2 * seen.size() && shareOf(body_, column, looksLikeTime) == 0;
  }

  // Amazon's rating files of 2018 put the item first, and a reviewer's id is A and ten or more characters.
  bool idsAreSwapped() const {
    static const QRegularExpression reviewer("^A[0-9A-Z]{10,}$");
    const auto isUser = [](std::string_view id) {
      return isNumberedAs(id, Role::User) || reviewer.match(toText(id)).hasMatch();
    };
    const SampleRows first = body_.first(std::min<std::size_t>(body_.size(), 50));
    return shareOf(first, plan_[Role::Item], isUser) > 0.9 && shareOf(first, plan_[Role::User], isUser) < 0.1;
  }

  bool countsRows(int column) const {
    const double first = parseNumber(body_[0][column]).value_or(-1);
    int position = 0;
    return body_.size() > 3 && (first == 0 || first == 1) &&
           std::ranges::all_of(
               body_, [&](const SampleRow& row) { return parseNumber(row[column]) == first + position++; });
  }

  void assignByPosition() {
    const bool guessesIds = isOpen(Role::User) || isOpen(Role::Item);
    if (isOpen(Role::Time) && free_.size() > (guessesIds ? 2 : 0)) {
      // A long number in the first two columns is an id, but a date never is.
      const auto time = std::ranges::find_if(free_, [&](int column) {
        return guessesIds && column <= free_[1] ? shareOf(body_, column, isDate) > 0.9
                                                : shareOf(body_, column, looksLikeTime) > 0.5;
      });
      if (time != free_.end()) assign(Role::Time, *time);
    }
    if (isOpen(Role::User) && free_.size() > 2 && countsRows(free_[0]) &&
        (free_.size() > 3 || body_.size() > 20)) {
      throw ImportQuestion(
          QString("The first column of %1 counts the rows, so it may be an index and no user id. Give "
                  "--ignore-columns 1 if it is an index, or else --user-column 1.")
              .arg(table_.label()));
    }
    const bool guessesBoth = isOpen(Role::User) && isOpen(Role::Item);
    for (const Role role : {Role::User, Role::Item}) {
      if (isOpen(role) && !free_.empty()) assign(role, free_[0]);
    }
    if (guessesBoth && idsAreSwapped()) askFor(Role::User, {plan_[Role::User], plan_[Role::Item]});
    if (isOpen(Role::Value) && !free_.empty()) {
      if (free_.size() > 1 && (!guessesIds || looksLikeScale(free_[1]))) askFor(Role::Value, free_);
      assign(Role::Value, free_[0]);
    }
    if (guessesIds && isOpen(Role::Time) && free_.size() == 1 && isNumericColumn(body_, free_[0]))
      assign(Role::Time, free_[0]);
  }

  const TableSample& table_;
  TablePlan& plan_;
  SampleRows body_;
  std::vector<int> free_;
  std::array<QString, kRoleCount> named_;
};

}  // namespace

void findColumnRoles(const TableSample& table, const ImportOptions& options, TablePlan& plan) {
  RoleFinder(table, options, plan).run();
}

}  // namespace asnmf
