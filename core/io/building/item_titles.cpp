#include "core/io/building/item_titles.h"

#include <algorithm>

#include "core/base/formula_guard.h"
#include "core/io/fields/fields.h"
#include "core/io/guessing/table_plan.h"
#include "core/io/options/import_question.h"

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

  // pandas may have written the whole numbers of either file with .0 at the end.
  const auto findItem = [&](std::string_view id) {
    if (const auto item = items.find(canonicalId(id))) return item;
    if (id.starts_with('\'')) return items.find(restoreCsvText(toText(id)).toStdString());
    return items.find(id.ends_with(".0") ? std::string(withoutPointZero(id)) : std::string(id) + ".0");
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

  QStringList found(items.size());
  const auto take = [&](const Row& row) {
    const auto item = findItem(row[ids]);
    if (item && found[*item].isEmpty()) found[*item] = toText(row[titles]).simplified();
  };
  // Netflix writes its titles last and without quotes, whatever commas they hold.
  const int width =
      hasDigit(rows[0][ids]) ? std::ranges::min(rows, {}, &SampleRow::size).size() : plan.width();
  if (titles == width - 1 && !sample.traits().separator.isEmpty()) {
    const auto whole = openRowsOfWidth(table, sample.traits(), width, progress);
    for (Row row; whole->next(row);) take(row);
  } else {
    sample.readFrom(plan.headerRow, take);
  }
  return found;
} catch (const ImportQuestion& question) {
  // The option that it names would apply to the data, not to this table.
  throw Error(question.question().cause + " Save the titles as a CSV file in UTF-8.");
}

}  // namespace asnmf
