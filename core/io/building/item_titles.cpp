#include "core/io/building/item_titles.h"

#include <algorithm>
#include <unordered_map>

#include "core/base/formula_guard.h"
#include "core/io/fields/fields.h"
#include "core/io/guessing/table_plan.h"

namespace asnmf {

QStringList readItemTitles(const Input& table, const IdTable& items, bool acceptDoubts,
                           const Progress& progress) try {
  TableSample sample(table, {.acceptDoubts = acceptDoubts}, progress);
  TablePlan plan;
  // A header that goes unnoticed does no harm, for no item has its name as an id.
  findHeader(sample, {.header = HeaderRow::Yes}, plan);
  const SampleRows rows = sample.rows().subspan(plan.headerRow);
  std::vector<int> columns = usedColumns(sample, plan);
  if (columns.size() < 2)
    throw Error(QString("%1 needs a column of item ids and one of titles.").arg(sample.label()));

  // Either file may write its whole numbers with .0 at the end.
  std::unordered_map<std::string_view, Index> wholeIds;
  for (Index item = 0; item < items.size(); ++item) wholeIds.emplace(withoutPointZero(items.id(item)), item);
  const auto findItem = [&](std::string_view id) -> std::optional<Index> {
    if (const auto item = items.find(canonicalId(id))) return item;
    if (id.starts_with('\'')) return items.find(restoreCsvText(toText(id)).toStdString());
    const auto whole = wholeIds.find(withoutPointZero(id));
    return whole != wholeIds.end() ? std::optional(whole->second) : std::nullopt;
  };
  const auto takeBest = [&](const auto& score) {
    const int best = std::ranges::max(columns, {}, score);
    std::erase(columns, best);
    return best;
  };
  // Row numbers would match many numeric ids too, so names come before matches.
  const int ids = takeBest([&](int column) {
    const std::string& name = plan.names[column];
    const double matches = shareOf(rows, column, [&](auto id) { return findItem(id).has_value(); });
    const bool named = nameScore(name, Role::Item) > 1 || toText(name).toLower() == "id";
    return std::tuple(matches > 0, named, !namesRowNumbers(name), named ? matches : -column);
  });
  const int titles = takeBest([&](int column) {
    const std::string& name = plan.names[column];
    const int score = toText(name).toLower() == "name" ? kSureName : nameScore(name, Role::Title);
    return std::tuple(score, !isNumericColumn(rows, column), -column);
  });

  // Netflix writes its titles last and without quotes, whatever commas they hold.
  const int width =
      hasDigit(rows[0][ids]) ? std::ranges::min(rows, {}, &SampleRow::size).size() : plan.width();
  const bool takesRest = titles == width - 1 && !sample.traits().separator.isEmpty() && table.parts.isEmpty();
  QStringList found(items.size());
  const std::unique_ptr<RowSource> source = openRows(table, {.acceptDoubts = acceptDoubts}, progress);
  for (Row row; source->next(row);) {
    const auto item = findItem(row[ids]);
    std::string_view title = row[titles];
    if (!item || title.empty() || !found[*item].isEmpty()) continue;
    if (takesRest) title = {title.data(), row.fields.back().data() + row.fields.back().size()};
    found[*item] = toText(title).simplified();
  }
  return found;
} catch (const ImportQuestion& question) {
  // The option that it names would apply to the data, not to this table.
  throw Error(question.question().cause + " Save the titles as a CSV file in UTF-8.");
}

}  // namespace asnmf
