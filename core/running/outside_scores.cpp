#include "core/running/outside_scores.h"

#include <algorithm>
#include <utility>

#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/evaluation/evaluate.h"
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
  ScoreReader(QString path, const Dataset& dataset)
      : path_(std::move(path)), dataset_(dataset), byUser_(dataset.users.size()) {}

  void take(const Row& row) {
    if (std::exchange(isFirstRow_, false) && takeHeader(row)) return;
    const Index user = indexOf(dataset_.users, row, userColumn_, "user");
    const Index item = indexOf(dataset_.items, row, itemColumn_, "item");
    const std::optional<double> score = parseNumber(row[scoreColumn_]);
    if (!score)
      fail(row, QString("the score %1 is not a plain, finite number").arg(quotedField(row[scoreColumn_])));
    byUser_[user].push_back({item, *score});
  }

  SparseMatrix finish(Task task) {
    SparseMatrix scores;
    scores.columns = dataset_.items.size();
    for (Index user = 0; user < dataset_.users.size(); ++user) {
      std::vector<ListedScore> listed = std::move(byUser_[user]);
      if (infoOf(task).ranksItems) replaceByOrder(listed);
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
    return scores;
  }

 private:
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
    // Never "rating": in a file of predictions, that column holds the true value.
    scoreColumn_ = columnOf([](std::string_view name) {
      return QStringList{"score", "prediction"}.contains(toText(name), Qt::CaseInsensitive) ? 1 : 0;
    });
    if (std::min({userColumn_, itemColumn_, scoreColumn_}) < 0) {
      fail(row,
           "expected a header that names user, item and score, or just those three columns in that order");
    }
    return true;
  }

  Index indexOf(const IdTable& ids, const Row& row, int column, const char* what) const {
    // Exported ids that look like formulas carry an apostrophe.
    std::optional<Index> index;
    if (row[column].starts_with('\'')) index = ids.find(restoreCsvText(toText(row[column])).toStdString());
    if (!index) index = ids.find(canonicalId(row[column]));
    if (!index) fail(row, QString("%1 has no %2 %3").arg(dataset_.name, what, quotedField(row[column])));
    return *index;
  }

  QString path_;
  const Dataset& dataset_;
  std::vector<std::vector<ListedScore>> byUser_;
  bool isFirstRow_ = true;
  int userColumn_ = 0;
  int itemColumn_ = 1;
  int scoreColumn_ = 2;
};

}  // namespace

ListedScorer readOutsideScores(const OutsideScores& outside, std::optional<Refit> refit,
                               const Dataset& dataset, const Split& split, const Progress& progress) {
  if (outside.contentHash != 0 && outside.contentHash != dataset.contentHash) {
    throw Error(QString("The scores of %1 are for %2 before it changed, which was split otherwise. Remove "
                        "them, or add new ones.")
                    .arg(outside.name, dataset.name));
  }
  const QString path = refit ? outside.refitPath(*refit) : outside.path;
  const std::uint64_t hash = refit ? outside.refitHashes.at(*refit) : outside.fileHash;
  ScoreReader reader(path, dataset);
  forEachRow(
      path, [&](const Row& row) { reader.take(row); }, progress);
  if (hash != 0 && hashOfFile(path) != hash)
    throw Error(QString("%1 changed while the study was running.").arg(path));
  return {split.train, reader.finish(split.train.task), outside.topLists};
}

Scores evaluateOutside(const OutsideScores& outside, const Dataset& dataset, const Split& split,
                       const std::vector<int>& ks, const Progress& progress, std::optional<Protocol> only) {
  Scores scores = evaluateScores(split, readOutsideScores(outside, std::nullopt, dataset, split, progress),
                                 ks, progress, only);
  if (!scores.empty()) return scores;
  throw Error(
      QString("The rows of %1 allow no protocol on this split. %2")
          .arg(outside.path,
               !infoOf(split.train.task).ranksItems
                   ? "Every test pair needs a score."
                   : "Every scored user needs scores for their test items and sampled negatives, or for all "
                     "items outside their training set, or a list that is declared a top list. Negatives "
                     "that asnmf 1.0 exported must be exported again."));
}

}  // namespace asnmf
