#include "core/explore/list_tables.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/text.h"
#include "core/explore/factors.h"
#include "core/kernels/dense.h"

namespace asnmf {
namespace {

const QString kHitMark = "✓";

TableCell positionCell(std::size_t row) {
  return {QString::number(row + 1), row + 1};
}

// Ranking scores get the decimals that give the best of their list three digits.
QString scoreText(const Recommender& recommender, const TopList& list, float score) {
  if (recommender.predictsRatings()) return QString::number(score, 'f', 2);
  if (recommender.request().model == kPopularModel) return QString::number(score, 'f', 0);
  const double best = std::clamp(std::abs(list.entries.front().score), 1e-6F, 0.1F);
  return QString::number(score, 'f', 2 - static_cast<int>(std::floor(std::log10(best))));
}

const float* factorsOfOwner(const TopList& list) {
  return list.model->factors()->users.row(list.owner);
}

bool isTestPair(const Recommender& recommender, Index user, Index item) {
  return recommender.split && recommender.split->test.row(user).contains(item);
}

// Adds "62% F3, 30% F7, 8% other" to each row, with the reasons and the legend.
void addFactorColumn(ExplainedList& explained, const FactorReader& factors, const TopList& list) {
  constexpr qsizetype kNamed = 3;
  std::map<int, QString> titles;
  explained.table.columns.append("Made of");
  for (std::size_t row = 0; row < list.entries.size(); ++row) {
    const Index item = list.entries[row].index;
    QStringList named;
    QStringList described;
    double rest = 0;
    for (const auto& [factor, share] : factors.partsOfScore(factorsOfOwner(list), item)) {
      if (list.entries[row].score == 0) break;  // Popularity put it there.

      if (named.size() == kNamed) {
        rest += share;
        continue;
      }
      if (!titles.contains(factor)) titles[factor] = topTitles(factors, factor, 2);
      named.append(formatShare(share) + ' ' + factorName(factor));
      described.append(QString("%1 [%2]").arg(named.last(), titles[factor]));
    }
    if (rest > 0) named.append(formatShare(rest) + " other");
    explained.table.rows[row].push_back({named.join(", ")});
    explained.reasons.append(QString("#%1: %2.")
                                 .arg(QString::number(row + 1),
                                      described.isEmpty() ? "no factor in common" : described.join(", ")));
  }
  for (const auto& [factor, top] : titles)
    explained.legend.append(QString("%1: %2").arg(factorName(factor), top));
}

// Adds the items of the history that add most to each score, with their parts of it as the reasons.
void addHistoryColumn(ExplainedList& explained, const Recommender& recommender, const TopList& list) {
  const Dataset& dataset = *recommender.dataset;
  constexpr std::ptrdiff_t kNamed = 3;
  explained.table.columns.append("Because of");
  for (std::size_t row = 0; row < list.entries.size(); ++row) {
    const Matrix ofEntry = list.model->partsFromHistory(*recommender.data, list.owner, list.history.row(0),
                                                        {&list.entries[row].index, 1});
    std::vector<ScoredItem> parts;
    parts.reserve(ofEntry.columns());
    for (int j = 0; j < ofEntry.columns(); ++j) parts.push_back({list.history.indices[j], ofEntry(0, j)});
    std::ranges::sort(parts, ranksBefore);
    QStringList named;
    QStringList described;
    double rest = 0;
    for (const auto& [item, part] : parts) {
      if (named.size() == kNamed || part <= 0 || list.entries[row].score == 0) {
        rest += part;
        continue;
      }
      named.append(dataset.itemLabel(item));
      described.append(QString("%1 from %2").arg(formatNumber(part, 2), named.last()));
    }
    if (!named.isEmpty() && rest != 0)
      described.append(formatNumber(rest, 2) + " from the rest of the history");
    explained.table.rows[row].push_back({named.join("; ")});
    explained.reasons.append(QString("#%1: %2.")
                                 .arg(QString::number(row + 1), named.isEmpty()
                                                                    ? "nothing in the history points to it"
                                                                    : described.join("; ")));
  }
}

void addModelColumn(Table& table, const Recommender& recommender, Index user, const TopList& list) {
  int hits = 0;
  for (std::size_t row = 0; row < list.entries.size(); ++row) {
    const auto [item, score] = list.entries[row];
    if (row == table.rows.size()) table.rows.push_back({positionCell(row)});
    TableCell cell{recommender.dataset->itemLabel(item)};
    if (recommender.predictsRatings()) cell.text.prepend(scoreText(recommender, list, score) + " · ");
    cell.bold = isTestPair(recommender, user, item);
    if (cell.bold) cell.text.prepend(kHitMark + ' ');
    hits += cell.bold ? 1 : 0;
    table.rows[row].push_back(cell);
  }
  const QString label = recommender.label();
  table.columns.append(recommender.split ? QString("%1: %2").arg(label, formatCount(hits, "hit")) : label);
}

}  // namespace

ExplainedList explainList(const Recommender& recommender, const TopList& list, const QString& title) {
  const Dataset& dataset = *recommender.dataset;
  const bool titled = hasTitles(dataset, list.kind);
  const bool ofUsers = list.kind == IdKind::User;
  Table table{"recommendations", title, {}, {"#"}};
  if (titled) table.columns.append("Title");
  table.columns += ofUsers ? QStringList{"User", "Items"} : QStringList{"Item"};
  table.columns.append(recommender.predictsRatings() ? "Predicted" : "Score");
  for (const auto& [index, score] : list.entries) {
    std::vector<TableCell> row{positionCell(table.rows.size())};
    if (titled) row.push_back({dataset.titles[index]});
    row.push_back({idsOf(dataset, list.kind).text(index)});
    if (ofUsers) {
      const Index items = recommender.data->byUser.row(index).size();
      row.push_back({formatCount(items), items});
    }
    row.push_back({scoreText(recommender, list, score), score});
    table.rows.push_back(std::move(row));
  }
  table.stamp = recommender.advice.warning;
  QStringList notes = list.notes;
  notes.removeAll(table.stamp);
  table.note = notes.join(' ');
  ExplainedList explained{std::move(table)};
  if (recommender.model().identity().nonNegative && list.kind == IdKind::Item)
    addFactorColumn(explained, FactorReader(recommender), list);
  if (list.model->factors() == nullptr) addHistoryColumn(explained, recommender, list);
  return explained;
}

QString lossSentence(const TopList& list) {
  if (!list.loss) return {};
  // An exact fit leaves only rounding error.
  const double loss = *list.loss > 1e-6 * list.largestLoss ? *list.loss : 0;
  return QString("L(x) = %1, of at most ‖x‖² = %2.%3")
      .arg(formatNumber(loss, 4), formatNumber(list.largestLoss, 4),
           loss > 0 ? "" : " So few values can be fitted exactly, which says nothing of the predictions.");
}

Table historyTable(const Recommender& recommender, Index user) {
  const Dataset& dataset = *recommender.dataset;
  const SparseRow pairs = dataset.pairs.row(user);
  const auto timeAndValue = [&](Index j) {
    const std::int64_t time =
        dataset.times.empty() ? kNoTime : dataset.times[dataset.pairs.offsets[user] + j];
    return std::pair(time, pairs.values[j]);
  };
  std::vector<Index> order = indicesBelow(pairs.size());
  std::ranges::stable_sort(order, std::greater(), timeAndValue);

  Table table{"history-" + dataset.users.text(user),
              "History: " + formatCount(pairs.size(), "item"),
              {},
              {"Item", "Use"}};
  if (dataset.hasValues) table.columns.insert(1, "Value");
  for (const Index j : order) {
    const Index item = pairs.indices[j];
    const bool trained = recommender.data->byUser.row(user).contains(item);
    auto& row = table.rows.emplace_back();
    row.push_back({dataset.itemLabel(item)});
    const QString value = QString::number(pairs.values[j]);
    if (dataset.hasValues) row.push_back({value, value.toDouble()});
    const bool counts =
        recommender.predictsRatings() || dataset.isInteraction[dataset.pairs.offsets[user] + j] != 0;
    row.push_back({isTestPair(recommender, user, item) ? "test"
                   : trained                           ? "training"
                   : counts && !recommender.split      ? "forgotten"
                                                       : "nothing"});
    if (!counts) table.note = "A dislike, a return or a value below the minimum is used for nothing.";
  }
  return table;
}

UserTables userTables(std::span<const Recommender> recommenders, Index user, const ListOptions& options,
                      const Progress& progress) {
  const Recommender& first = recommenders.front();
  const QString id = first.dataset->users.text(user);
  UserTables tables{historyTable(first, user),
                    {"recommendations-" + id,
                     QString("Top %1 for user %2").arg(formatCount(options.length), id),
                     {},
                     {"#"}},
                    {}};
  QStringList notes{QString("Trained on %1.").arg(first.trainingPhrase())};
  if (first.split)
    notes.append(QString("%1 marks a hit among the user's %2.")
                     .arg(kHitMark, formatCount(first.split->test.row(user).size(), "test item")));
  if (first.predictsRatings()) notes.append("The numbers are predicted ratings.");
  for (const Recommender& recommender : recommenders) {
    TopList list = listForUser(recommender, user, options, progress);
    addModelColumn(tables.sideBySide, recommender, user, list);
    notes += std::exchange(list.notes, {});
    if (&recommender == &first)
      tables.detail = explainList(
          first, list, QString("%1's scores, trained on %2").arg(first.label(), first.trainingPhrase()));
  }
  notes.removeDuplicates();
  tables.sideBySide.note = notes.join(' ');
  return tables;
}

NewcomerTables newcomerTables(const Recommender& recommender, IdKind newcomer, const KnownValues& known,
                              const ListOptions& options, const Progress& progress) {
  const TopList list = listForNewcomer(recommender, newcomer, known, options, progress);
  const QString title = QString("%1 for the new %2, by %3 trained on %4")
                            .arg(formatCount(std::ssize(list.entries), nounOf(list.kind)), nounOf(newcomer),
                                 recommender.label(), recommender.trainingPhrase());
  NewcomerTables tables{explainList(recommender, list, title), {}, lossSentence(list)};
  if (recommender.model().identity().nonNegative)
    tables.profile = profileTable(FactorReader(recommender), newcomer, factorsOfOwner(list));
  return tables;
}

Table firstListsTable(const Recommender& recommender, const ListOptions& options, const Progress& progress) {
  constexpr int kRows = 50;
  constexpr Index kUsers = 10;
  const Dataset& dataset = *recommender.dataset;
  const bool titled = hasTitles(dataset, IdKind::Item);
  Table table{"first-lists", "The first users' lists", {}, {"User", "Position", "Item"}};
  if (titled) table.columns.append("Title");
  table.columns.append("Score");
  table.stamp = recommender.advice.warning;
  table.note = recommender.provenance() + " Items that a user already has in the file are left out. " +
               lowRatingsNote(recommender);
  table.note = table.note.trimmed();
  for (Index user = 0; user < std::min(kUsers, dataset.users.size()) && std::ssize(table.rows) < kRows;
       ++user) {
    const TopList list =
        listForUser(recommender, user, {std::min(options.length, kRows), options.minimumCount}, progress);
    if (user > 0) table.rulesAbove.push_back(static_cast<int>(table.rows.size()));
    for (std::size_t place = 0; const auto& [item, score] : list.entries) {
      std::vector<TableCell> row{
          {dataset.users.text(user)}, positionCell(place++), {dataset.items.text(item)}};
      if (titled) row.push_back({dataset.titles[item]});
      row.push_back({scoreText(recommender, list, score), score});
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

}  // namespace asnmf
