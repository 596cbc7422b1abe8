#include "core/explore/id_lookup.h"

#include <QRegularExpression>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/fields/fields.h"
#include "core/kernels/dense.h"

namespace asnmf {
namespace {

constexpr qsizetype kMostSuggestions = 4;

QString folded(const QString& text) {
  QString plain = text.normalized(QString::NormalizationForm_KD).toCaseFolded();
  plain.removeIf([](QChar c) { return c.category() == QChar::Mark_NonSpacing; });
  return plain;
}

// Without what spreadsheets and data frames add to an id, or take from it.
QString looseId(const QString& id) {
  QString loose = folded(id.trimmed());
  if (loose.endsWith(".0")) loose.chop(2);
  while (loose.size() > 1 && loose.front() == '0') loose.remove(0, 1);
  return loose;
}

// Whether at most `edits` insertions, deletions, replacements and swaps of neighbours turn a into b.
bool withinEdits(QStringView a, QStringView b, int edits) {
  if (std::abs(a.size() - b.size()) > edits) return false;
  const auto common = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
  a = a.sliced(common);
  b = b.sliced(common);
  if (a.isEmpty() || b.isEmpty()) return true;
  if (edits == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return withinEdits(a.sliced(1), b.sliced(1), edits - 1) || withinEdits(a.sliced(1), b, edits - 1) ||
         withinEdits(a, b.sliced(1), edits - 1) ||
         (swapped && withinEdits(a.sliced(2), b.sliced(2), edits - 1));
}

QStringList searchWords(const QString& text) {
  static const QRegularExpression separators(R"([\s,:()]+)");
  const QStringList words = folded(text).split(separators, Qt::SkipEmptyParts);
  return words.isEmpty() && !text.trimmed().isEmpty() ? QStringList{text.trimmed()} : words;
}

bool holdsAll(const QString& plain, const QStringList& words) {
  return std::ranges::all_of(words, [&](const QString& word) { return plain.contains(word); });
}

// What an unknown id may have meant, likeliest first: another case, leading zeros or a trailing ".0"; else a
// title; else a small edit.
std::vector<Index> nearMatches(const Dataset& dataset, IdKind kind, const QString& id) {
  const IdTable& ids = idsOf(dataset, kind);
  const QString wanted = looseId(id);
  const QStringList words = searchWords(id);
  std::vector<Index> respelt;
  std::vector<Index> titled;
  std::vector<Index> oneEdit;
  std::vector<Index> twoEdits;
  for (Index index = 0; index < ids.size() && !words.isEmpty(); ++index) {
    const QString loose = looseId(ids.text(index));
    if (loose == wanted) {
      respelt.push_back(index);
    } else if (hasTitles(dataset, kind) && holdsAll(folded(dataset.titles[index]), words)) {
      titled.push_back(index);
    } else if (wanted.size() > 1 && withinEdits(wanted, loose, 1)) {
      oneEdit.push_back(index);
    } else if (wanted.size() > 5 && withinEdits(wanted, loose, 2)) {
      twoEdits.push_back(index);
    }
  }
  if (!respelt.empty()) return respelt;
  std::ranges::stable_sort(titled, {}, [&](Index item) { return dataset.titles[item].size(); });
  // A number is more likely a mistyped id than a year in a title.
  const bool isNumeric = std::ranges::all_of(wanted, [](QChar c) { return c.isDigit(); });
  if (!titled.empty() && (!isNumeric || oneEdit.empty())) return titled;
  return oneEdit.empty() ? twoEdits : oneEdit;
}

}  // namespace

QString quotedId(const Dataset& dataset, IdKind kind, Index index) {
  const QString id = '"' + idsOf(dataset, kind).text(index) + '"';
  const bool titled = hasTitles(dataset, kind) && !dataset.titles[index].isEmpty();
  return titled ? QString("%1 (%2)").arg(id, dataset.titles[index]) : id;
}

std::optional<Index> findId(const Dataset& dataset, IdKind kind, const QString& id) {
  return idsOf(dataset, kind).find(canonicalId(trimmed(id.toStdString())));
}

Index requireId(const Dataset& dataset, IdKind kind, const QString& id) {
  if (const auto found = findId(dataset, kind, id)) return *found;
  if (findId(dataset.rows(), kind, id)) {
    throw Error(QString("The minimum interactions removed the %2 \"%3\" from %1. Lower them to keep that %2.")
                    .arg(dataset.name, nounOf(kind), id));
  }
  // The ids of rows that were left out are not kept.
  const ImportSummary& summary = dataset.summary;
  const std::int64_t leftOut =
      summary.rowsFiltered + summary.rowsSkipped + summary.valuesMissing + summary.zerosUnrated;
  QString message =
      QString("%1 has no %2 with the id \"%3\"%4.")
          .arg(dataset.name, nounOf(kind), id,
               leftOut > 0 ? ", unless in the " + formatCount(leftOut, "row") + " that a filter left out"
                           : "");
  const std::vector<Index> near = nearMatches(dataset, kind, id);
  if (near.empty()) {
    const IdTable& ids = idsOf(dataset, kind);
    message += QString(" Its ids run from \"%1\" to \"%2\".").arg(ids.text(0), ids.text(ids.size() - 1));
  } else {
    QStringList named;
    for (const Index index : near) {
      if (named.size() < kMostSuggestions) named.append(quotedId(dataset, kind, index));
    }
    if (std::ssize(near) > named.size()) named.append(formatCount(std::ssize(near) - named.size()) + " more");
    message += QString(" Near %1: %2.").arg(near.size() == 1 ? "match" : "matches", joinWithAnd(named));
  }
  if (findId(dataset, opposite(kind), id))
    message += QString(" One of its %1s has that id.").arg(nounOf(opposite(kind)));
  throw Error(message);
}

IdSearch::IdSearch(DatasetPtr dataset, IdKind kind)
    : dataset_(std::move(dataset)),
      kind_(kind),
      pairs_(idsOf(*dataset_, kind).size()),
      order_(indicesBelow(idsOf(*dataset_, kind).size())) {
  for (const Index index : order_) {
    const QString id = idsOf(*dataset_, kind).text(index);
    texts_.append(folded(hasTitles(*dataset_, kind) ? id + ' ' + dataset_->titles[index] : id));
  }
  if (kind == IdKind::User) {
    for (const Index user : order_) pairs_[user] = dataset_->pairs.row(user).size();
    return;
  }
  for (const Index item : dataset_->pairs.indices) ++pairs_[item];
  std::ranges::stable_sort(order_, std::greater(), [this](Index item) { return pairs_[item]; });
}

std::vector<Index> IdSearch::matches(const QString& words) const {
  const QStringList wanted = searchWords(words);
  if (wanted.isEmpty()) return order_;
  const std::optional<Index> exact = findId(*dataset_, kind_, words);
  std::vector<Index> found;
  if (exact) found.push_back(*exact);
  for (const Index index : order_) {
    if (index != exact && holdsAll(texts_[index], wanted)) found.push_back(index);
  }
  return found;
}

std::set<Index> excludedItems(const Document& document, const Dataset& dataset) {
  std::set<Index> items;
  const auto ids = document.view.excludedItems.find(document.results[document.view.dataset].facts.ownName);
  for (const QString& id : ids != document.view.excludedItems.end() ? ids->second : QStringList()) {
    if (const auto item = findId(dataset, IdKind::Item, id)) items.insert(*item);
  }
  return items;
}

}  // namespace asnmf
