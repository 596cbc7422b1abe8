#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/base/text.h"
#include "core/io/fields/dates.h"
#include "core/io/fields/fields.h"
#include "core/io/guessing/adjacency.h"
#include "core/io/guessing/row_filter.h"
#include "core/io/guessing/table_plan.h"

namespace asnmf {
namespace {

class RoleFinder {
 public:
  RoleFinder(const TableSample& table, const ImportOptions& options, TablePlan& plan)
      : table_(table),
        options_(options),
        plan_(plan),
        body_(table.rows().subspan(plan.firstRow)),
        free_(usedColumns(table, plan)) {}

  void run() {
    if (plan_.width() < 2) {
      throw ImportQuestion(
          QString("%1 has one column, and a user and an item need two.").arg(table_.label()),
          {{"If something separates its fields, name that with", {{"separator"}}}, kItemsAlone});
    }
    for (const Role role : kRoles) {
      if (!isOpen(role))
        assign(role, namedColumn(table_, plan_, roleName(role) + "-column", options_.*columnOptionOf(role)));
    }
    if (plan_.hasHeader) {
      assignByName();
    } else {
      assignByPosition();
    }
    askForOpenRoles();
    if (plan_[Role::User] == plan_[Role::Item]) {
      throw ImportQuestion(
          QString("The user and the item are both taken from %1.").arg(plan_.columnLabel(plan_[Role::User])),
          {{"Change", {{"user-column"}}}, {"Change", {{"item-column"}}}});
    }
    for (const int column : free_) {
      if (namesKindsOfEvents(body_, plan_, column)) plan_.kindColumns.push_back(column);
    }
    if (plan_.hasHeader && isOpen(Role::Time) && plan_.timeProblem.isEmpty()) findTimesByCells();
    std::erase_if(free_, [&](int column) { return plan_.keptValues.contains(column); });
    if (plan_.hasHeader && isOpen(Role::Value)) doubtLackOfValues();
    for (const int column : free_) {
      // Whoever names the column of values has decided about the other numbers.
      const bool isSettled = !options_.valueColumn.isEmpty() && !anyCell(body_, column, isWord);
      if (!plan_.hasRatings() && !isSettled && !endsWithId(column) && hasFewValues(body_, plan_, column) &&
          std::ranges::count(plan_.kindColumns, column) == 0)
        plan_.kindColumns.push_back(column);
    }
    if (!free_.empty()) plan_.notes << QString("Not used: %1.").arg(plan_.labelsOf(free_));
  }

 private:
  bool isOpen(Role role) const {
    return (options_.*columnOptionOf(role)).isEmpty() && plan_[role] == kNoColumn;
  }

  void assign(Role role, int column) {
    plan_[role] = column;
    std::erase(free_, column);
  }

  Question questionFor(Role role, const std::vector<int>& candidates) const {
    const QString word = roleName(role);
    if (candidates.empty()) {
      return {QString("%1 has no column left for the %2.").arg(table_.label(), word),
              {{"Name one with", {{word + "-column"}}}}};
    }
    QStringList keys = plan_.keysOf(candidates);
    if (role != Role::User && role != Role::Item) keys << kNone;
    return {QString("It is unclear which column of %1 holds the %2.").arg(table_.label(), word),
            oneOf("For the " + word + ", use", word + "-column", keys)};
  }

  // One question for all of them, so that one command settles the file.
  void askForOpenRoles() {
    Question all;
    QStringList words;
    for (const Role role : {Role::User, Role::Item, Role::Value}) {
      if (plan_[role] != kNoColumn || (role == Role::Value && !rivals_.contains(role))) continue;
      std::vector<int> candidates = rivals_.contains(role) ? rivals_[role] : idCandidates();
      // An index that repeats itself, or is all that is left, may be an id that lost its name.
      if (!rivals_.contains(role) && hasIndex_ && (candidates.empty() || !isDistinctColumn(body_, 0)))
        candidates.insert(candidates.begin(), 0);
      const Question one = questionFor(role, candidates);
      words << roleName(role);
      all.cause = words.size() == 1 ? one.cause
                                    : QString("It is unclear which columns of %1 hold the %2.")
                                          .arg(table_.label(), joinWithAnd(words));
      all.answers.insert(all.answers.end(), one.answers.begin(), one.answers.end());
    }
    if (words.isEmpty()) return;
    if (plan_.width() <= kWidestPlainList && !table_.traits().hasHeader &&
        std::ranges::any_of(plan_.names, isNumber)) {
      all.answers.push_back({"If its first row is data, use", {{"header", "no"}}});
    } else if (const std::optional<Answer> wide = wideTableAnswer(table_, options_, plan_)) {
      all.answers.push_back(*wide);
    } else if (isOpen(Role::User) && isOpen(Role::Item) && !table_.traits().isList &&
               options_.layout == Layout::Automatic && std::ranges::any_of(body_, [&](const SampleRow& row) {
                 return row.filled() != body_[0].filled();
               })) {
      all.answers.push_back(kItemsAlone);
    }
    throw ImportQuestion(all);
  }

  // The free columns, without those that are by their names or content something else.
  std::vector<int> idCandidates() const {
    std::vector<int> columns = free_;
    std::erase_if(columns, [&](int column) {
      return nameScore(plan_.names[column], Role::Value) > kVagueName ||
             nearlyAllCells(body_, column, isDate) || isClock(column) ||
             (free_.size() > 1 && namesKindsOfEvents(body_, plan_, column));
    });
    return columns.empty() ? free_ : columns;
  }

  // The free columns whose names suit the role best.
  std::vector<int> bestNamed(Role role) const {
    std::vector<int> best;
    int bestScore = kVagueName;
    for (const int column : free_) {
      int score = nameScore(plan_.names[column], role);
      if (score <= 0 || !contentSuits(role, column, score)) continue;
      // Beside real dates, "Time" holds an hour or a duration.
      constexpr int kAboveAnyName = kSurestName + 1;
      if (role == Role::Time && holdsTimes(column)) score += kAboveAnyName;
      if (score < bestScore) continue;
      if (score > bestScore) best.clear();
      bestScore = score;
      best.push_back(column);
    }
    return best;
  }

  bool contentSuits(Role role, int column, int score) const {
    if (role == Role::Time) return !isClock(column) && (score >= kSureName || holdsTimes(column));
    if (role == Role::Title) return describesItem(column);
    return role != Role::Value ||
           (!tellsKindsInWords(column) && (score >= kSureName - 1 || isNumericColumn(body_, column)));
  }

  bool holdsTimes(int column) const {
    const bool namesDate = toText(plan_.names[column]).contains("dat", Qt::CaseInsensitive);
    const auto isTime = [&](std::string_view cell) {
      return looksLikeTime(cell) || (namesDate && isSerialDate(parseNumber(cell).value_or(0)));
    };
    return mostCells(body_, column, isTime);
  }

  bool tellsKindsInWords(int column) const {
    return isTextColumn(body_, column) &&
           (plan_.keptValues.contains(column) || namesKindsOfEvents(body_, plan_, column));
  }

  bool isClock(int column) const {
    return mostCells(body_, column,
                     [](auto cell) { return cell.find(':') != cell.npos && !std::isnan(readClock(cell)); });
  }

  // Dates or Unix times of recent years, under any name. A date that never changes for a user or an item is a
  // birth or a release.
  void findTimesByCells() {
    const auto isTime = [](std::string_view cell) {
      constexpr double kYear1995 = 7.9e8;
      constexpr double kYear2036 = 2.1e9;
      double seconds = parseNumber(cell).value_or(0);
      while (seconds > kYear2036) seconds /= 1000;
      return isDate(cell) || seconds > kYear1995;
    };
    std::vector<int> columns = free_;
    std::erase_if(columns, [&](int column) {
      return nameScore(plan_.names[column], Role::Time) == kOtherName || endsWithId(column) ||
             !nearlyAllCells(body_, column, isTime) || describesIds(body_, column, plan_[Role::User]) ||
             describesIds(body_, column, plan_[Role::Item]);
    });
    if (options_.timeFromOrder || columns.empty()) return;
    if (columns.size() == 1) assign(Role::Time, columns[0]);
    if (columns.size() > 1) plan_.timeProblem = questionFor(Role::Time, columns);
    findClock();
  }

  void findClock() {
    const int dates = plan_[Role::Time];
    if (dates == kNoColumn) return;
    const auto clock = std::ranges::find_if(free_, [&](int column) {
      if (column == dates + 1 && isClock(column)) return true;
      return nameScore(plan_.names[column], Role::Time) > kVagueName &&
             mostCells(body_, column, [](auto cell) { return !std::isnan(readClock(cell)); });
    });
    if (clock == free_.end()) return;
    plan_.clockColumn = *clock;
    free_.erase(clock);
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
    hasIndex_ = namesRowNumbers(plan_.names[0]) && std::erase(free_, 0) > 0;
    for (const Role role : kRoles) {
      const std::vector<int> best = isOpen(role) ? bestNamed(role) : std::vector<int>();
      if (best.size() == 1 || (!best.empty() && role == Role::Title)) {
        assign(role, best[0]);
      } else if (!best.empty() && role == Role::Time) {
        plan_.timeProblem = questionFor(role, best);
      } else if (!best.empty()) {
        rivals_[role] = best;
      }
    }
    findClock();
    for (const auto& [role, other] : {std::pair(Role::User, Role::Item), std::pair(Role::Item, Role::User)}) {
      if (isOpen(role) && !rivals_.contains(role) && plan_[other] != kNoColumn) assignOtherId(role);
    }
  }

  // With one id known, a lone candidate is the other id if the table is narrow or its name ends in "id".
  void assignOtherId(Role role) {
    const std::vector<int> candidates = idCandidates();
    if (candidates.size() != 1 || !holdsIds(candidates[0])) return;
    const bool isNarrow = free_.size() == 1 && plan_.width() <= kWidestPlainList;
    if (isNarrow || (endsWithId(candidates[0]) && !isDistinctColumn(body_, candidates[0])))
      assign(role, candidates[0]);
  }

  // Left unread, a column of ratings would turn every no into an interaction.
  void doubtLackOfValues() {
    const auto refuses = [](std::string_view cell) {
      return parseNumber(cell).value_or(0) < 0 || parseAnswer(cell) == false;
    };
    std::vector<int> columns = free_;
    std::erase_if(columns, [&](int column) {
      return endsWithId(column) || !hasCells(body_, column) || manyCells(body_, column, isWord);
    });
    if (columns.empty()) return;
    if (free_.size() == 1 && plan_.kindColumns.empty() && anyCell(body_, free_[0], refuses)) {
      return plan_.doubts.raise(
          {QString("In %1, %2 may hold the values.").arg(table_.label(), plan_.labelsOf(free_)),
           oneOf("Use", "value-column", plan_.keysOf(free_) << kNone)});
    }
    plan_.assumptions.push_back(
        {"No column is named as a value.", oneOf("To take one, use", "value-column", plan_.keysOf(columns))});
  }

  bool endsWithId(int column) const {
    static const QRegularExpression id("((?<!pa|val)id|[ _](no|nr|number))$",
                                       QRegularExpression::CaseInsensitiveOption);
    return toText(plan_.names[column]).contains(id);
  }

  bool holdsIds(int column) const {
    return !isNumericColumn(body_, column) || endsWithId(column) || plan_.width() == 2 ||
           (plan_[Role::Value] != kNoColumn && column < plan_[Role::Value]);
  }

  // Few different cells over many rows.
  bool looksLikeScale(int column) const {
    constexpr std::size_t kMostSteps = 11;  // From 0 to 10.
    std::set<std::string_view> seen;
    for (const SampleRow& row : body_) seen.insert(row[column]);
    return seen.size() <= kMostSteps && body_.size() > 2 * seen.size() &&
           !anyCell(body_, column, looksLikeTime);
  }

  // Amazon's rating files of 2018 put the item first, and a reviewer's id is A and ten or more characters.
  bool idsAreSwapped() const {
    static const QRegularExpression reviewer("^A[0-9A-Z]{10,}$");
    const auto isUser = [](std::string_view id) {
      return isNumberedAs(id, Role::User) || reviewer.match(toText(id)).hasMatch();
    };
    constexpr std::size_t kRowsTried = 50;
    const SampleRows first = body_.first(std::min(body_.size(), kRowsTried));
    return nearlyAllCells(first, plan_[Role::Item], isUser) &&
           hardlyAnyCells(first, plan_[Role::User], isUser);
  }

  bool countsRows(int column) const {
    const double first = parseNumber(body_[0][column]).value_or(-1);
    constexpr std::size_t kFewestRows = 4;
    int position = 0;
    return body_.size() >= kFewestRows && (first == 0 || first == 1) &&
           std::ranges::all_of(
               body_, [&](const SampleRow& row) { return parseNumber(row[column]) == first + position++; });
  }

  void assignValueByPosition(bool guessesIds, bool guessesItem) {
    std::vector<int> candidates = free_;
    std::erase_if(candidates, [&](int column) {
      return tellsKindsInWords(column) || (isTextColumn(body_, column) && looksLikeScale(column));
    });
    if (candidates.empty()) return;
    // Some names are numbers, as that of the band 311 is.
    const auto isText = [&](int column) { return mostCells(body_, column, isWord); };
    if (!std::ranges::all_of(candidates, isText)) {
      // Words between the item and the value, as in Last.fm's "user, artist id, artist name, plays".
      if (guessesItem && isText(candidates[0])) {
        rivals_[Role::Item] = {std::exchange(plan_[Role::Item], kNoColumn), candidates[0]};
      }
      std::erase_if(candidates, isText);
    }
    if (candidates.size() > 1 && (!guessesIds || looksLikeScale(candidates[1]))) {
      rivals_[Role::Value] = candidates;
    } else {
      assign(Role::Value, candidates[0]);
    }
  }

  void assignByPosition() {
    const bool guessesIds = isOpen(Role::User) || isOpen(Role::Item);
    if (isOpen(Role::Time) && free_.size() > (guessesIds ? 2 : 0)) {
      // A long number in the first two columns is an id, but a date never is.
      const auto time = std::ranges::find_if(free_, [&](int column) {
        return guessesIds && column <= free_[1] ? nearlyAllCells(body_, column, isDate)
                                                : mostCells(body_, column, looksLikeTime);
      });
      if (time != free_.end()) assign(Role::Time, *time);
    }
    findClock();
    // In a short table of three columns, users 1, 2, 3 with one rating each are as likely as an index.
    constexpr std::size_t kShortTable = 20;
    if (isOpen(Role::User) && free_.size() > 2 && countsRows(free_[0]) &&
        (free_.size() > 3 || body_.size() > kShortTable)) {
      plan_.doubts.raise(
          {QString("The first column of %1 counts the rows, so it may be an index and no user id.")
               .arg(table_.label()),
           {{"If it is an index, use", {plan_.ignoring({free_[0]}, options_)}},
            {"If it is the user, use", {{"user-column", QString::number(free_[0] + 1)}}}}});
    }
    const bool guessesItem = isOpen(Role::Item);
    const bool guessesBoth = isOpen(Role::User) && isOpen(Role::Item);
    for (const Role role : {Role::User, Role::Item}) {
      if (isOpen(role) && !free_.empty()) assign(role, free_[0]);
    }
    if (guessesBoth && plan_[Role::Item] != kNoColumn && idsAreSwapped())
      plan_.doubts.raise(questionFor(Role::User, {plan_[Role::User], plan_[Role::Item]}));
    if (isOpen(Role::Value)) assignValueByPosition(guessesIds, guessesItem);
    if (guessesIds && rivals_.empty() && isOpen(Role::Time) && free_.size() == 1 &&
        isNumericColumn(body_, free_[0]))
      assign(Role::Time, free_[0]);
  }

  const TableSample& table_;
  const ImportOptions& options_;
  TablePlan& plan_;
  SampleRows body_;
  std::vector<int> free_;  // The used columns that have no role yet.
  bool hasIndex_ = false;

  std::map<Role, std::vector<int>> rivals_;  // The columns that suit an open role equally well.
};

}  // namespace

void findColumnRoles(const TableSample& table, const ImportOptions& options, TablePlan& plan) {
  RoleFinder(table, options, plan).run();
}

}  // namespace asnmf
