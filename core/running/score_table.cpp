#include "core/running/score_table.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/csv.h"
#include "core/io/fields/column_names.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/rows.h"

namespace asnmf {
namespace {

struct ListedScore {
  Index item;
  double score;
};

class ScoreReader {
 public:
  ScoreReader(QString path, const Dataset& dataset, const Split& split)
      : path_(std::move(path)), dataset_(dataset), split_(split), byUser_(dataset.users.size()) {}

  void take(const Row& row) {
    if (std::exchange(isFirstRow_, false) && takeHeader(row)) return;
    const Index user = indexOf(&Dataset::users, row, userColumn_, "user");
    const Index item = indexOf(&Dataset::items, row, itemColumn_, "item");
    const double score = scoreIn(row);
    byUser_[user].push_back({item, holdsRanks_ ? -score : score});
  }

  SparseMatrix finish() {
    if (headerColumns_ == 0 && isRanking() && looksLikeRanks()) {
      throw Error(
          QString("%1 has no header, and its third column may hold ranks or scores. Which is it? Add the "
                  "line user,item,rank if the lowest is best, or user,item,score if the highest is.")
              .arg(path_));
    }
    SparseMatrix scores;
    scores.columns = dataset_.items.size();
    for (Index user = 0; user < dataset_.users.size(); ++user) {
      std::vector<ListedScore> listed = std::move(byUser_[user]);
      if (isRanking()) replaceByOrder(listed);
      std::ranges::sort(listed, {}, &ListedScore::item);
      if (const auto twice = std::ranges::adjacent_find(listed, {}, &ListedScore::item);
          twice != listed.end()) {
        throw Error(QString("%1 has more than one score for user \"%2\" and item \"%3\".")
                        .arg(path_, dataset_.users.text(user), dataset_.items.text(twice->item)));
      }
      for (const auto& [item, score] : listed)
        scores.append(item, static_cast<float>(std::clamp(score, -1e30, 1e30)));
      scores.endRow();
    }
    const auto isTruth = [&](Index user, std::int64_t entry) {
      return scores.row(user).find(split_.test.indices[entry]) == split_.test.values[entry];
    };
    if (!isRanking() && headerColumns_ > 3 && split_.test.filtered(isTruth) == split_.test) {
      throw Error(
          QString("Column %2 of %1 holds the true values. Name the column of predictions \"prediction\".")
              .arg(path_, QString::number(scoreColumn_ + 1)));
    }
    return scores;
  }

 private:
  bool isRanking() const { return !usesValues(split_.train.task); }

  double scoreIn(const Row& row) const {
    if (const std::optional<double> score = parseNumber(row[scoreColumn_])) return *score;
    // Programs mask an item with it.
    const QString word = toText(row[scoreColumn_]).toLower().remove("inity");
    if (isRanking() && word == "-inf") return -HUGE_VAL;
    if (isRanking() && (word == "inf" || word == "+inf")) return HUGE_VAL;
    fail(row, QString("the score %1 is not a plain number").arg(quotedField(row[scoreColumn_])));
  }

  // Whether most users have different whole numbers that start at 0 or 1.
  bool looksLikeRanks() {
    std::int64_t majority = 0;
    for (std::vector<ListedScore>& listed : byUser_) {
      if (listed.size() < 2) continue;
      if (!std::ranges::all_of(
              listed, [](double score) { return score >= 0 && score == std::floor(score); },
              &ListedScore::score))
        return false;
      std::ranges::sort(listed, {}, &ListedScore::score);
      const bool differ = std::ranges::adjacent_find(listed, {}, &ListedScore::score) == listed.end();
      majority += differ && listed.front().score <= 1 ? 1 : -1;
    }
    return majority > 0;
  }

  // Rounding to float could tie scores that differ, and ties count against a model. Their order is exact.
  static void replaceByOrder(std::vector<ListedScore>& listed) {
    std::ranges::sort(listed, {}, &ListedScore::score);
    double place = 0;
    double previous = listed.empty() ? 0 : listed.front().score;
    for (ListedScore& entry : listed) {
      place += entry.score != std::exchange(previous, entry.score) ? 1 : 0;
      entry.score = place;
    }
  }

  [[noreturn]] void fail(const Row& row, const QString& cause) const {
    throw Error(QString("%1, line %2: %3.").arg(path_, QString::number(row.line), cause));
  }

  bool takeHeader(const Row& row) {
    if (row.fields.size() == 3 && isNumber(row[2])) return false;
    const auto columnOf = [&](const auto& strength) {
      const auto best = std::ranges::max_element(row.fields, {}, strength);
      return strength(*best) > 0 ? static_cast<int>(best - row.fields.begin()) : -1;
    };
    userColumn_ = columnOf([](std::string_view name) { return nameScore(name, Role::User); });
    itemColumn_ = columnOf([](std::string_view name) { return nameScore(name, Role::Item); });
    const auto columnLike = [&](const char* pattern) {
      const QRegularExpression names(pattern, QRegularExpression::CaseInsensitiveOption);
      return columnOf([&](std::string_view name) { return names.match(toText(name)).hasMatch() ? 1 : 0; });
    };
    // Beside a prediction, "score" is the true value, as "rating" always is.
    scoreColumn_ = columnLike("^(y_?)?pred(ict(ion|ed))?s?([ _]?(rating|score|value))?$|^est(imate)?$");
    if (scoreColumn_ < 0) scoreColumn_ = columnLike("^score$");
    holdsRanks_ = scoreColumn_ < 0 && isRanking();
    if (holdsRanks_) scoreColumn_ = columnLike("^(rank|position)$");
    headerColumns_ = row.fields.size();
    if (std::min({userColumn_, itemColumn_, scoreColumn_}) < 0) {
      fail(row,
           "expected a header that names user, item and score, or just those three columns in that order");
    }
    return true;
  }

  Index indexOf(IdTable Dataset::*table, const Row& row, int column, const char* what) const {
    const IdTable& ids = dataset_.*table;
    // Exported ids that look like formulas carry an apostrophe.
    std::optional<Index> index;
    if (row[column].starts_with('\'')) index = ids.find(restoreCsvText(toText(row[column])).toStdString());
    if (!index) index = ids.find(canonicalId(row[column]));
    // An array of floats writes 17 as 17.0 or 1.7e+01.
    if (!index) index = ids.find(plainNumber(row[column]));
    if (index) return *index;
    const bool wasRemoved = (dataset_.rows().*table).find(canonicalId(row[column])).has_value();
    fail(row,
         QString(
             wasRemoved
                 ? "the minimum interactions removed the %2 %3 from %1, so these scores are for other filters"
             : dataset_.rules.keep.isEmpty() ? "%1 has no %2 %3"
                                             : "the rows that the filter keeps of %1 have no %2 %3")
             .arg(dataset_.name, what, quotedField(row[column])));
  }

  QString path_;
  const Dataset& dataset_;
  const Split& split_;
  std::vector<std::vector<ListedScore>> byUser_;
  bool isFirstRow_ = true;
  std::size_t headerColumns_ = 0;
  bool holdsRanks_ = false;
  int userColumn_ = 0;
  int itemColumn_ = 1;
  int scoreColumn_ = 2;
};

}  // namespace

SparseMatrix readScoreTable(const QString& path, const Dataset& dataset, const Split& split,
                            const Progress& progress) {
  ScoreReader reader(path, dataset, split);
  forEachRow(
      path, [&](const Row& row) { reader.take(row); }, progress);
  return reader.finish();
}

}  // namespace asnmf
