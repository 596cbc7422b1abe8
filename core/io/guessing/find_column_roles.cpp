#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/base/text.h"
#include "core/io/fields/dates.h"
#include "core/io/fields/fields.h"
#include "core/io/guessing/row_filter.h"
#include "core/io/guessing/table_plan.h"

namespace asnmf {
namespace {

struct RoleFinder : Planning {
  std::vector<int> unused = usedColumns(table, plan);  // The used columns that have no role yet.
  std::map<Role, std::vector<int>> rivals = {};        // The columns that suit an open role equally well.
  bool hasIndex = false;

  void run() {
    if (plan.width() < 2) {
      throw ImportQuestion(
          QString("%1 has one column, and a user and an item need two.").arg(table.label()),
          {{"If something separates its fields, name that with", {{"separator"}}}, kItemsAlone});
    }
    for (const Role role : kRoles) {
      if (!isOpen(role))
        assign(role, namedColumn(table, plan, roleName(role) + "-column", options.*columnOptionOf(role)));
    }
    if (plan.hasHeader) {
      assignByName();
    } else {
      assignByPosition();
    }
    askAboutMatrix();
    askForOpenRoles();
    if (plan[Role::User] == plan[Role::Item]) {
      throw ImportQuestion(
          QString("The user and the item are both taken from %1.").arg(plan.columnLabel(plan[Role::User])),
          {{"Change", {{"user-column"}}}, {"Change", {{"item-column"}}}});
    }
    if (plan.hasHeader && isOpen(Role::Time) && plan.timeProblem.isEmpty()) findTimesByCells();
    std::erase_if(unused, [&](int column) { return plan.keptValues.contains(column); });
    if (plan.hasHeader && isOpen(Role::Value)) doubtLackOfValues();
    std::ranges::copy_if(unused, std::back_inserter(plan.kindColumns),
                         [&](int column) { return mayHoldKinds(column); });
    if (!unused.empty()) plan.notes << QString("Not used: %1.").arg(plan.labelsOf(unused));
  }

  bool isOpen(Role role) const {
    return (options.*columnOptionOf(role)).isEmpty() && plan[role] == kNoColumn;
  }

  void assign(Role role, int column) {
    plan[role] = column;
    std::erase(unused, column);
  }

  Question questionFor(Role role, const std::vector<int>& candidates) const {
    const QString word = roleName(role);
    if (candidates.empty()) {
      return {QString("%1 has no column left for the %2.").arg(table.label(), word),
              {{"Name one with", {{word + "-column"}}}}};
    }
    QStringList keys = plan.keysOf(candidates);
    if (role != Role::User && role != Role::Item) keys << kNone;
    return {QString("It is unclear which column of %1 holds the %2.").arg(table.label(), word),
            oneOf("For the " + word + ", use", word + "-column", keys)};
  }

  // As with images or genes. Any two such columns would make poor ids.
  void askAboutMatrix() const {
    constexpr std::size_t kManyColumns = 12;
    const auto numeric =
        std::ranges::count_if(unused, [&](int column) { return isNumericColumn(body, column); });
    if (!isOpen(Role::User) || !isOpen(Role::Item) || rivals.contains(Role::User) ||
        rivals.contains(Role::Item) || options.layout != Layout::Automatic ||
        !options.valueColumn.isEmpty() || table.traits().isList || unused.size() <= kManyColumns ||
        numeric + 1 < std::ssize(unused))
      return;
    throw ImportQuestion(
        QString("%1 has %2 of numbers, and none is named as a user or an item.")
            .arg(table.label(), formatCount(numeric, "column")),
        {{"If each row is a user and each column an item, use", {{"layout", "users-by-items"}}},
         {"If each row is an item and each column a user, use", {{"layout", "items-by-users"}}},
         {"If each row is one pair, set", {{"user-column"}, {"item-column"}}}});
  }

  // One question for all of them, so that one command settles the file.
  void askForOpenRoles() {
    Question all;
    QStringList words;
    for (const Role role : {Role::User, Role::Item, Role::Value}) {
      if (plan[role] != kNoColumn || (role == Role::Value && !rivals.contains(role))) continue;
      std::vector<int> candidates = rivals.contains(role) ? rivals[role] : idCandidates();
      // An index that repeats itself, or is all that is left, may be an id that lost its name.
      if (!rivals.contains(role) && hasIndex && (candidates.empty() || !isDistinctColumn(body, 0)))
        candidates.insert(candidates.begin(), 0);
      const Question one = questionFor(role, candidates);
      words << roleName(role);
      all.cause = words.size() == 1 ? one.cause
                                    : QString("It is unclear which columns of %1 hold the %2.")
                                          .arg(table.label(), joinWithAnd(words));
      all.answers.insert(all.answers.end(), one.answers.begin(), one.answers.end());
    }
    if (words.isEmpty()) return;
    if (plan.width() <= kWidestPlainList && !table.traits().hasHeader &&
        std::ranges::any_of(plan.names, isNumber)) {
      all.answers.push_back({"If its first row is data, use", {{"header", "no"}}});
    } else if (const std::optional<Answer> wide = wideTableAnswer(*this)) {
      all.answers.push_back(*wide);
    } else if (isOpen(Role::User) && isOpen(Role::Item) && !table.traits().isList &&
               options.layout == Layout::Automatic && std::ranges::any_of(body, [&](const SampleRow& row) {
                 return row.filled() != body[0].filled();
               })) {
      all.answers.push_back(kItemsAlone);
    }
    throw ImportQuestion(all);
  }

  // The unused columns, without those that are by their names or content something else.
  std::vector<int> idCandidates() const {
    std::vector<int> columns = unused;
    std::erase_if(columns, [&](int column) {
      return nameScore(plan.names[column], Role::Value) > kVagueName ||
             nearlyAllCells(body, column, isDate) || mostCells(body, column, isClock) ||
             (unused.size() > 1 && namesKindsOfEvents(body, plan, column));
    });
    return columns.empty() ? unused : columns;
  }

  // The unused columns whose names suit the role best.
  std::vector<int> bestNamed(Role role) const {
    std::vector<int> best;
    int bestScore = kVagueName;
    for (const int column : unused) {
      int score = nameScore(plan.names[column], role);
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
    if (role == Role::Time)
      return !mostCells(body, column, isClock) && (score >= kSureName || holdsTimes(column));
    if (role == Role::Title) return holdsTitles(column);
    return role != Role::Value ||
           (!tellsKindsInWords(column) && (score >= kSureName - 1 || isNumericColumn(body, column)));
  }

  bool holdsTimes(int column) const {
    const bool namesDate = toText(plan.names[column]).contains("dat", Qt::CaseInsensitive);
    const auto isTime = [&](std::string_view cell) {
      return looksLikeTime(cell) || (namesDate && isSerialDate(parseNumber(cell).value_or(0)));
    };
    return mostCells(body, column, isTime);
  }

  bool tellsKindsInWords(int column) const {
    return isTextColumn(body, column) &&
           (plan.keptValues.contains(column) || namesKindsOfEvents(body, plan, column));
  }

  // Dates or Unix times of recent years, under any name. A date that never changes for a user or an item is a
  // birth or a release.
  void findTimesByCells() {
    const auto isTime = [](std::string_view cell) {
      constexpr double kYear1995 = 7.9e8;
      constexpr double kYear2036 = 2.1e9;
      double seconds = parseNumber(cell).value_or(0);
      if (!std::isnan(asCompactDate(unixMilliseconds(seconds)))) return true;
      while (seconds > kYear2036) seconds /= 1000;
      return isDate(cell) || seconds > kYear1995;
    };
    std::vector<int> columns = unused;
    std::erase_if(columns, [&](int column) {
      return nameScore(plan.names[column], Role::Time) == kOtherName || endsWithId(column) ||
             !nearlyAllCells(body, column, isTime) || describesAnId(column);
    });
    if (options.timeFromOrder || columns.empty()) return;
    if (columns.size() == 1) assign(Role::Time, columns[0]);
    if (columns.size() > 1) plan.timeProblem = questionFor(Role::Time, columns);
    findClock();
  }

  void findClock() {
    const int dates = plan[Role::Time];
    if (dates == kNoColumn) return;
    const auto clock = std::ranges::find_if(unused, [&](int column) {
      if (std::abs(column - dates) == 1 && mostCells(body, column, isClock)) return true;
      return nameScore(plan.names[column], Role::Time) > kVagueName &&
             mostCells(body, column, [](auto cell) { return !std::isnan(readClock(cell)); });
    });
    if (clock == unused.end()) return;
    plan.clockColumn = *clock;
    unused.erase(clock);
  }

  // The title of a review changes from row to row, and that of an item does not.
  bool holdsTitles(int column) const {
    const auto isReview = [](const std::string& name) {
      return name == "text" || name == "review" || name == "body";
    };
    if (nameScore(plan.names[column], Role::Item) < kSureName && std::ranges::any_of(plan.names, isReview))
      return false;
    std::map<std::string_view, std::string_view> titles;
    int balance = 0;
    for (const SampleRow& row : body) {
      const auto [known, isNew] = titles.try_emplace(row[plan[Role::Item]], row[column]);
      if (!isNew) balance += known->second == row[column] ? 1 : -1;
    }
    return balance >= 0;
  }

  void assignByName() {
    hasIndex = namesRowNumbers(plan.names[0]) && std::erase(unused, 0) > 0;
    for (const Role role : kRoles) {
      const std::vector<int> best = isOpen(role) ? bestNamed(role) : std::vector<int>();
      if (best.size() == 1 || (!best.empty() && role == Role::Title)) {
        assign(role, best[0]);
      } else if (!best.empty() && role == Role::Time) {
        plan.timeProblem = questionFor(role, best);
      } else if (!best.empty()) {
        rivals[role] = best;
      }
    }
    findClock();
    for (const auto& [role, other] : {std::pair(Role::User, Role::Item), std::pair(Role::Item, Role::User)}) {
      if (isOpen(role) && !rivals.contains(role) && plan[other] != kNoColumn) assignOtherId(role);
    }
  }

  // With one id known, a lone candidate is the other id if the table is narrow or its name ends in "id".
  void assignOtherId(Role role) {
    const std::vector<int> candidates = idCandidates();
    if (candidates.size() != 1 || !holdsIds(candidates[0])) return;
    const bool isNarrow = unused.size() == 1 && plan.width() <= kWidestPlainList;
    if (isNarrow || (endsWithId(candidates[0]) && !isDistinctColumn(body, candidates[0])))
      assign(role, candidates[0]);
  }

  // Left unread, a column of ratings would turn every no into an interaction.
  void doubtLackOfValues() {
    const auto refuses = [](std::string_view cell) {
      return parseNumber(cell).value_or(0) < 0 || parseAnswer(cell) == false;
    };
    std::vector<int> columns = unused;
    std::erase_if(columns, [&](int column) {
      return endsWithId(column) || !hasCells(body, column) || manyCells(body, column, isWord);
    });
    if (columns.empty()) return;
    if (unused.size() == 1 && !namesKindsOfEvents(body, plan, unused[0]) &&
        anyCell(body, unused[0], refuses)) {
      return plan.doubts.raise(
          {QString("In %1, %2 may hold the values.").arg(table.label(), plan.labelsOf(unused)),
           oneOf("Use", "value-column", plan.keysOf(unused) << kNone)});
    }
    plan.assumptions.push_back(
        {"No column is named as a value.", oneOf("To take one, use", "value-column", plan.keysOf(columns))});
  }

  bool endsWithId(int column) const {
    static const QRegularExpression id(
        "((?i)(?<!pa|val)id|(?i)[ _](no|nr|number)|(?-i)[a-z](No|Nr|Number))$");
    return toText(plan.names[column]).contains(id);
  }

  bool holdsIds(int column) const {
    return !isNumericColumn(body, column) || endsWithId(column) || plan.width() == 2 ||
           (plan[Role::Value] != kNoColumn && column < plan[Role::Value]);
  }

  // By its name or its words, or else by having a few short values that describe neither the user nor the
  // item.
  bool mayHoldKinds(int column) const {
    constexpr std::size_t kLongestKind = 30;
    const auto isRemark = [](std::string_view cell) {
      return cell.size() > kLongestKind || cell.find_first_of("\n\"\\") != cell.npos;
    };
    // Whoever names the column of values has decided about the other numbers.
    const bool isSettled = !options.valueColumn.isEmpty() && !anyCell(body, column, isWord);
    return namesKindsOfEvents(body, plan, column) ||
           (!plan.hasRatings() && !isSettled && hasFewValues(body, column) && !endsWithId(column) &&
            !namesRemarks(plan.names[column]) && !anyCell(body, column, isRemark) && !describesAnId(column));
  }

  // Whether a column is the same in all rows of a user, or of an item, without being the same for all of
  // them.
  bool describesAnId(int column) const {
    return std::ranges::any_of(std::array{plan[Role::User], plan[Role::Item]}, [&](int ids) {
      std::map<std::string_view, std::string_view> cells;
      std::set<std::string_view> repeated;
      for (const SampleRow& row : body) {
        if (meansMissing(row[ids])) continue;
        const auto [known, isNew] = cells.try_emplace(row[ids], row[column]);
        if (known->second != row[column]) return false;
        if (!isNew) repeated.insert(row[column]);
      }
      return repeated.size() > 1;
    });
  }

  // Amazon's rating files of 2018 put the item first, and a reviewer's id is A and ten or more characters.
  bool idsAreSwapped() const {
    static const QRegularExpression reviewer("^A[0-9A-Z]{10,}$");
    const auto isUser = [](std::string_view id) {
      return isNumberedAs(id, Role::User) || reviewer.match(toText(id)).hasMatch();
    };
    constexpr std::size_t kRowsTried = 50;
    const SampleRows first = body.first(std::min(body.size(), kRowsTried));
    return nearlyAllCells(first, plan[Role::Item], isUser) && hardlyAnyCells(first, plan[Role::User], isUser);
  }

  bool countsRows(int column) const {
    const double first = parseNumber(body[0][column]).value_or(-1);
    constexpr std::size_t kFewestRows = 4;
    int position = 0;
    return body.size() >= kFewestRows && (first == 0 || first == 1) &&
           std::ranges::all_of(
               body, [&](const SampleRow& row) { return parseNumber(row[column]) == first + position++; });
  }

  void assignValueByPosition(bool guessesIds, bool guessesItem) {
    std::vector<int> candidates = unused;
    std::erase_if(candidates, [&](int column) {
      return tellsKindsInWords(column) || (isTextColumn(body, column) && hasFewValues(body, column));
    });
    if (candidates.empty()) return;
    // Some names are numbers, as that of the band 311 is.
    const auto isText = [&](int column) { return mostCells(body, column, isWord); };
    if (!std::ranges::all_of(candidates, isText)) {
      // Words between the item and the value, as in Last.fm's "user, artist id, artist name, plays".
      if (guessesItem && isText(candidates[0])) {
        rivals[Role::Item] = {std::exchange(plan[Role::Item], kNoColumn), candidates[0]};
      }
      std::erase_if(candidates, isText);
    }
    if (candidates.size() > 1 && (!guessesIds || hasFewValues(body, candidates[1]))) {
      rivals[Role::Value] = candidates;
    } else {
      assign(Role::Value, candidates[0]);
    }
  }

  void assignByPosition() {
    const bool guessesIds = isOpen(Role::User) || isOpen(Role::Item);
    if (isOpen(Role::Time) && unused.size() > (guessesIds ? 2 : 0)) {
      // A long number in the first two columns is an id, but a date never is.
      const auto time = std::ranges::find_if(unused, [&](int column) {
        const auto isDay = [](auto cell) { return isSerialDate(parseNumber(cell).value_or(0)); };
        if (mostCells(body, column + 1, isClock) && nearlyAllCells(body, column, isDay)) return true;
        return guessesIds && column <= unused[1] ? nearlyAllCells(body, column, isDate)
                                                 : mostCells(body, column, looksLikeTime);
      });
      if (time != unused.end()) assign(Role::Time, *time);
    }
    findClock();
    if (unused.size() > 2)
      std::erase_if(unused, [&](int column) { return mostCells(body, column, isClock); });
    // In a short table of three columns, users 1, 2, 3 with one rating each are as likely as an index.
    constexpr std::size_t kShortTable = 20;
    if (isOpen(Role::User) && unused.size() > 2 && countsRows(unused[0]) &&
        (unused.size() > 3 || body.size() > kShortTable)) {
      plan.doubts.raise(
          {QString("The first column of %1 counts the rows, so it may be an index and no user id.")
               .arg(table.label()),
           {{"If it is an index, use", {plan.ignoring({unused[0]}, options)}},
            {"If it is the user, use", {{"user-column", QString::number(unused[0] + 1)}}}}});
    }
    const bool guessesItem = isOpen(Role::Item);
    const bool guessesBoth = isOpen(Role::User) && isOpen(Role::Item);
    for (const Role role : {Role::User, Role::Item}) {
      if (isOpen(role) && !unused.empty()) assign(role, unused[0]);
    }
    if (guessesBoth && plan[Role::Item] != kNoColumn && idsAreSwapped())
      plan.doubts.raise(questionFor(Role::User, {plan[Role::User], plan[Role::Item]}));
    if (isOpen(Role::Value)) assignValueByPosition(guessesIds, guessesItem);
    if (guessesIds && rivals.empty() && isOpen(Role::Time) && unused.size() == 1 &&
        isNumericColumn(body, unused[0]))
      assign(Role::Time, unused[0]);
  }
};

}  // namespace

void findColumnRoles(const Planning& planning) {
  RoleFinder{planning}.run();
}

}  // namespace asnmf
