#include "core/explore/list_tables.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/text.h"
#include "core/explore/factors.h"
#include "core/kernels/dense.h"

namespace asnmf {
namespace {

const QString kHitMark = "✓";
const QString kHadItBefore = "(had it before)";

TableCell positionCell(std::size_t row) {
  return {QString::number(row + 1), row + 1};
}

// Ranking scores get the decimals that give the best of their list three digits.
QString scoreText(const Recommender& recommender, const TopList& list, float score) {
  if (recommender.predictsRatings() && !list.isSimilarity) return QString::number(score, 'f', 2);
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

// "34% [Alien; Aliens], 21% [Heat; Casino]": a factor is named by its top items.
QString mainFactors(const FactorReader& factors, std::span<const FactorReader::Part> parts) {
  QStringList named;
  for (const auto& [factor, share] : parts.first(std::min<std::size_t>(3, parts.size())))
    named.append(QString("%1 [%2]").arg(formatShare(share), topTitles(factors, factor, 2)));
  return named.join(", ");
}

QStringList entryHeadings(const Recommender& recommender, const TopList& list) {
  QStringList headings{"#"};
  if (hasTitles(*recommender.dataset, list.kind)) headings.append("Title");
  headings += list.kind == IdKind::User ? QStringList{"User", "Items"} : QStringList{"Item"};
  headings.append(recommender.predictsRatings() && !list.isSimilarity ? "Predicted" : "Score");
  if (list.hasReasons()) headings.append("Because of");
  return headings;
}

void addEntry(std::vector<TableCell>& row, const Recommender& recommender, const TopList& list,
              std::size_t place) {
  const Dataset& dataset = *recommender.dataset;
  const auto& [index, score, because] = list.entries[place];
  row.push_back(positionCell(place));
  if (hasTitles(dataset, list.kind)) row.push_back({dataset.titles[index]});
  row.push_back({idsOf(dataset, list.kind).text(index)});
  if (list.kind == IdKind::User) {
    const Index items = recommender.data->byUser.row(index).size();
    row.push_back({formatCount(items), items});
  }
  row.push_back({scoreText(recommender, list, score), score});
  if (list.hasReasons())
    row.push_back({!because ? QString() : because == index ? kHadItBefore : dataset.itemLabel(*because)});
}

// The leading list in its order, and then the other items by how high and how often they are listed.
std::vector<Index> listedItems(const std::vector<TopList>& lists, std::size_t leading) {
  std::map<Index, double> standing;
  for (const TopList& list : lists) {
    for (double place = 1; const Suggestion& entry : list.entries) standing[entry.index] += 1 / place++;
  }
  std::vector<Index> items;
  for (const Suggestion& entry : lists[leading].entries) {
    items.push_back(entry.index);
    standing.erase(entry.index);
  }
  const auto firstOther = std::ssize(items);
  for (const auto& other : standing) items.push_back(other.first);
  std::stable_sort(items.begin() + firstOther, items.end(),
                   [&](Index a, Index b) { return standing[a] > standing[b]; });
  return items;
}

const QString kLikePopularQualifier = QString(" (%1)").arg(kLikePopular);

// Returns the list's hits.
int addModelColumn(UserLists& shown, const Recommender& recommender, const TopList& list, Index user) {
  std::map<Index, std::size_t> places;
  for (std::size_t place = 0; place < list.entries.size(); ++place) places[list.entries[place].index] = place;
  int hits = 0;
  for (std::size_t row = 0; row < shown.items.size(); ++row) {
    TableCell& cell = shown.table.rows[row].emplace_back();
    const auto place = places.find(shown.items[row]);
    if (place == places.end()) continue;
    cell = positionCell(place->second);
    cell.bold = isTestPair(recommender, user, shown.items[row]);
    hits += cell.bold ? 1 : 0;
  }
  // Many long headings would leave the titles no room.
  const QString heading = recommender.label().replace(kLikePopularQualifier, "*");
  if (recommender.split) shown.table.spans.push_back({heading, static_cast<int>(shown.table.columns.size())});
  shown.table.columns.append(recommender.split ? QString::number(hits) + kHitMark : heading);
  return hits;
}

QString hitsSentence(const std::vector<Recommender>& recommenders, const std::vector<int>& hits, Index user,
                     int length) {
  const Recommender& first = recommenders.front();
  const QString top = QString("Top %1 for user %2").arg(formatCount(length), first.dataset->users.text(user));
  if (!first.split) return top;
  const Index tested = first.split->test.row(user).size();
  if (tested == 0) return top + ", who has no test items";
  const int most = std::ranges::max(hits);
  if (most == 0)
    return QString("%1: no model finds any of their %2").arg(top, formatCount(tested, "test item"));
  QStringList best;
  for (std::size_t model = 0; model < hits.size(); ++model) {
    if (hits[model] == most) best.append(recommenders[model].label());
  }
  return QString("%1: %2 %3 %4 of their %5")
      .arg(top, best.size() > 3 ? formatCount(best.size(), "model") : joinWithAnd(best),
           best.size() > 1 ? "find" : "finds", formatCount(most), formatCount(tested, "test item"));
}

}  // namespace

Table listTable(const Recommender& recommender, const TopList& list, const QString& title) {
  Table table{"recommendations", title, {}, entryHeadings(recommender, list)};
  for (std::size_t place = 0; place < list.entries.size(); ++place)
    addEntry(table.rows.emplace_back(), recommender, list, place);
  table.stamp = recommender.advice.warning;
  QStringList notes = list.notes;
  notes.removeAll(table.stamp);
  table.note = notes.join(' ');
  return table;
}

Table reasonsTable(const Recommender& recommender, const TopList& list, Index item,
                   const ListOptions& options) {
  constexpr std::size_t kMostReasons = 20;
  const Dataset& dataset = *recommender.dataset;
  const auto entry = std::ranges::find(list.entries, item, &Suggestion::index);
  Table table{"reasons", QString("Why %1 lists %2").arg(recommender.label(), dataset.itemLabel(item))};
  if (entry == list.entries.end()) {
    table.title = QString("%1 does not list %2").arg(recommender.label(), dataset.itemLabel(item));
    return table;
  }
  table.note = QString(recommender.predictsRatings() ? "Predicted rating: %1." : "Score: %1.")
                   .arg(scoreText(recommender, list, entry->score));
  if (recommender.model().identity().isCommand) {
    table.note += " A command gives no reasons.";
    return table;
  }
  if (!entry->because) {
    table.note += QString(" Nothing in this user's history points to it. In all, %1 had it.")
                      .arg(formatCount(recommender.data->byItem.row(item).size(), "user"));
    return table;
  }

  const SparseRow history = list.history.row(0);
  const Matrix parts = list.model->partsFromHistory(*recommender.data, list.owner, history, {&item, 1});
  std::vector<ScoredItem> reasons;
  double total = 0;
  for (Index j = 0; j < parts.columns(); ++j) {
    total += std::max(0.0F, parts(0, j));
    if (parts(0, j) > 0 && !options.excluded.contains(history.indices[j]))
      reasons.push_back({history.indices[j], parts(0, j)});
  }
  std::ranges::sort(reasons, ranksBefore);
  reasons.resize(std::min(reasons.size(), kMostReasons));
  table.columns = {"Because of", "Share"};
  for (const auto& [reason, part] : reasons)
    table.rows.push_back({{reason == item ? kHadItBefore : dataset.itemLabel(reason)},
                          {formatShare(part / total), part / total}});
  if (recommender.hasReadableFactors()) {
    const FactorReader factors(recommender);
    table.note += QString(" By factor: %1.")
                      .arg(mainFactors(factors, factors.partsOfScore(factorsOfOwner(list), item)));
  }
  return table;
}

QString profileSentence(const Recommender& recommender, const TopList& list) {
  if (!recommender.hasReadableFactors()) return {};
  const FactorReader factors(recommender);
  const IdKind newcomer = opposite(list.kind);
  const QString named = mainFactors(factors, factors.partsOfRow(newcomer, factorsOfOwner(list)));
  return named.isEmpty() ? named : QString("The new %1's main factors: %2.").arg(nounOf(newcomer), named);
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
    const bool foldedIn =
        recommender.isNewUser(user) && recommender.split->newHistories.row(user).contains(item);
    auto& row = table.rows.emplace_back();
    row.push_back({dataset.itemLabel(item)});
    const QString value = QString::number(pairs.values[j]);
    if (dataset.hasValues) row.push_back({value, value.toDouble()});
    const bool counts =
        recommender.predictsRatings() || dataset.isInteraction[dataset.pairs.offsets[user] + j] != 0;
    row.push_back({isTestPair(recommender, user, item) ? (trained ? "both" : "test")
                   : trained                           ? "training"
                   : foldedIn                          ? "known"
                   : counts && !recommender.split      ? "forgotten"
                                                       : "nothing"});
    if (!counts) table.note = "A dislike, a return or a value below the minimum is used for nothing.";
  }
  return table;
}

UserLists userLists(const std::vector<Recommender>& recommenders, Index user, std::size_t leading,
                    const ListOptions& options, const Progress& progress) {
  const Recommender& first = recommenders.front();
  const Dataset& dataset = *first.dataset;
  UserLists shown{recommenders};
  QStringList notes{QString("A number is the item's place in that model's list%1.")
                        .arg(first.split ? ", and " + kHitMark + " marks a test item" : QString()),
                    provenance(recommenders)};
  for (const Recommender& recommender : recommenders) {
    if (recommender.label().contains(kLikePopularQualifier))
      notes.insert(1, "* It ranks by popularity here.");
    notes += shown.lists.emplace_back(listForUser(recommender, user, options, progress)).notes;
  }
  notes.removeDuplicates();
  shown.items = listedItems(shown.lists, leading);

  Table& table = shown.table = {"recommendations-" + dataset.users.text(user), {}, notes.join(' '), {"Item"}};
  for (const Index item : shown.items) {
    const bool isHit = isTestPair(first, user, item);
    table.rows.push_back(
        {{.text = (isHit ? kHitMark + ' ' : QString()) + dataset.itemLabel(item), .bold = isHit}});
  }
  table.rulesAbove = {static_cast<int>(shown.lists[leading].entries.size())};
  std::vector<int> hits;
  hits.reserve(recommenders.size());
  for (std::size_t model = 0; model < recommenders.size(); ++model)
    hits.push_back(addModelColumn(shown, recommenders[model], shown.lists[model], user));
  table.title = hitsSentence(recommenders, hits, user, options.length);
  return shown;
}

Table firstListsTable(const Recommender& recommender, const ListOptions& options, const Progress& progress) {
  constexpr int kRows = 50;
  constexpr Index kUsers = 10;
  const Dataset& dataset = *recommender.dataset;
  ListOptions brief = options;
  brief.length = std::min(options.length, kRows);
  Table table{"first-lists", "The first users' lists", lowRatingsNote(recommender, options.wording),
              QStringList{"User"} + entryHeadings(recommender, {})};
  table.stamp = recommender.advice.warning;
  for (Index user = 0; user < std::min(kUsers, dataset.users.size()) && std::ssize(table.rows) < kRows;
       ++user) {
    const TopList list = listForUser(recommender, user, brief, progress);
    if (user > 0) table.rulesAbove.push_back(static_cast<int>(table.rows.size()));
    for (std::size_t place = 0; place < list.entries.size(); ++place) {
      table.rows.push_back({{dataset.users.text(user)}});
      addEntry(table.rows.back(), recommender, list, place);
    }
  }
  return table;
}

}  // namespace asnmf
