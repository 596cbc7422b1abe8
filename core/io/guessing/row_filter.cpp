#include "core/io/guessing/row_filter.h"

#include <algorithm>
#include <numeric>

#include "core/base/text.h"
#include "core/io/fields/dates.h"
#include "core/io/fields/fields.h"

namespace asnmf {
namespace {

// More different texts than this are ids or remarks.
constexpr Index kMostKinds = 30;
// Where nothing else suggests kinds. A scale from 0 to 10 has this many.
constexpr Index kMostUnnamedKinds = 11;

// The rows whose cell passes the test.
template <class Test>
std::int64_t rowsWhere(const CellCounts& cells, Test test) {
  std::int64_t rows = 0;
  for (Index text = 0; text < cells.texts.size(); ++text)
    rows += test(cells.texts[text]) ? cells.counts[text] : 0;
  return rows;
}

std::int64_t rowsOf(const CellCounts& cells) {
  return std::reduce(cells.counts.begin(), cells.counts.end());
}

bool namesKinds(std::string_view name) {
  return namesEventKinds(name) || namesRejection(name);
}

bool wordsAreEvents(const CellCounts& cells) {
  return rowsWhere(cells, namesRejection) > 0 || rowsWhere(cells, namesEvent) * 2 > rowsOf(cells);
}

bool areFew(const CellCounts& cells) {
  return cells.texts.size() <= kMostUnnamedKinds && rowsOf(cells) > 2 * std::int64_t{cells.texts.size()};
}

bool holdsSeveralKinds(const CellCounts& cells, std::string_view name, const TablePlan& plan) {
  if (cells.texts.size() < 2 || cells.texts.size() > kMostKinds) return false;
  const auto isFlag = [](std::string_view cell) {
    return cell == "0" || cell == "1" || parseAnswer(cell).has_value();
  };
  // A rating already says what the user thinks, and beside one "Action" is a genre.
  if (rowsWhere(cells, isFlag) == rowsOf(cells)) return namesRejection(name) || !plan.hasRatings();
  const Index words = cells.texts.size() - (rowsWhere(cells, meansMissing) > 0 ? 1 : 0);
  return (namesKinds(name) && rowsOf(cells) > cells.texts.size()) || (words > 1 && wordsAreEvents(cells)) ||
         (!plan.hasRatings() && areFew(cells));
}

// Stops past the most that kinds can be.
CellCounts countKinds(SampleRows rows, int column) {
  CellCounts cells;
  for (const SampleRow& row : rows) {
    if (cells.add(row[column]) == kMostKinds) break;
  }
  return cells;
}

bool isAmong(std::string_view cell, const std::set<std::string>& values) {
  return values.contains(canonicalId(cell)) || values.contains(std::string(withoutPointZero(cell)));
}

// As: "view" (900), "cart" (40) and 3 more.
QString listCells(const CellCounts& cells) {
  constexpr qsizetype kListed = 8;
  QStringList listed;
  for (const Index text : cells.byFrequency()) {
    if (listed.size() == kListed) break;
    listed << QString("%1 (%2)").arg(quotedField(cells.texts[text]), formatCount(cells.counts[text]));
  }
  if (cells.texts.size() > kListed) listed << formatCount(cells.texts.size() - kListed) + " more";
  return joinWithAnd(listed);
}

}  // namespace

Index CellCounts::add(std::string_view cell, std::int64_t count) {
  const Index text = texts.add(cell);
  if (text == std::ssize(counts)) counts.push_back(0);
  counts[text] += count;
  return text;
}

void CellCounts::add(const CellCounts& others) {
  for (Index text = 0; text < others.texts.size(); ++text) add(others.texts[text], others.counts[text]);
}

std::vector<Index> CellCounts::byFrequency() const {
  std::vector<Index> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Index text) { return counts[text]; });
  return order;
}

bool namesKindsOfEvents(SampleRows rows, const TablePlan& plan, int column) {
  const CellCounts cells = countKinds(rows, column);
  return !plan.keptValues.contains(column) && cells.texts.size() <= kMostKinds &&
         (namesKinds(plan.names[column]) || wordsAreEvents(cells));
}

bool hasFewValues(SampleRows rows, int column) {
  return areFew(countKinds(rows, column)) && !anyCell(rows, column, looksLikeTime);
}

RowSelector::RowSelector(const TableSample& table, TablePlan& plan, const ImportOptions& options)
    : table_(table), plan_(plan), options_(options) {
  for (const auto& [column, values] : plan.keptValues) {
    for (const QString& value : values) filters_[column].wanted.insert(canonicalId(value.toStdString()));
  }
  for (const int column : plan.kindColumns) kinds_[column] = {};
}

bool RowSelector::countAndFilter(const Row& row) {
  ++rows_;
  bool kept = true;
  for (auto& [column, filter] : filters_) {
    const Index text = filter.cells.add(row[column]);
    while (text >= std::ssize(filter.keepsCell))
      filter.keepsCell.push_back(
          isAmong(filter.cells.texts[static_cast<Index>(filter.keepsCell.size())], filter.wanted));
    kept = kept && filter.keepsCell[text];
  }
  if (!kept) return false;
  ++rowsKept_;
  for (auto& [column, cells] : kinds_) {
    if (cells.texts.size() <= kMostKinds) cells.add(row[column]);
  }
  return true;
}

void RowSelector::append(const RowSelector& later) {
  rows_ += later.rows_;
  rowsKept_ += later.rowsKept_;
  for (auto& [column, filter] : filters_) filter.cells.add(later.filters_.at(column).cells);
  for (auto& [column, cells] : kinds_) {
    if (cells.texts.size() <= kMostKinds) cells.add(later.kinds_.at(column));
  }
}

void RowSelector::doubtUnmatchedValues() const {
  const std::vector<Answer> change{{"Change", {{"keep"}}}};
  for (const auto& [column, filter] : filters_) {
    std::set<std::string> unmatched = filter.wanted;
    for (Index text = 0; text < filter.cells.texts.size(); ++text) {
      unmatched.erase(canonicalId(filter.cells.texts[text]));
      unmatched.erase(std::string(withoutPointZero(filter.cells.texts[text])));
    }
    if (unmatched.empty()) continue;
    plan_.doubts.raise({QString("No row of %1 has %2 in %3, which holds %4.")
                            .arg(table_.label(), quotedField(*unmatched.begin()), plan_.columnLabel(column),
                                 listCells(filter.cells)),
                        change});
  }
  if (rows_ > 0 && rowsKept_ == 0)
    throw ImportQuestion(QString("No row of %1 passes every filter.").arg(table_.label()), change);
}

void RowSelector::doubtMixedKinds() const {
  std::vector<int> columns = plan_.kindColumns;
  std::erase_if(
      columns, [&](int column) { return !holdsSeveralKinds(kinds_.at(column), plan_.names[column], plan_); });
  for (const int column : columns) {
    const CellCounts& cells = kinds_.at(column);
    const QString key = plan_.keysOf({column})[0];
    const bool fillsDown = options_.fillDown != kNone &&
                           std::ranges::count(plan_.filledColumns, column) == 0 &&
                           isWrittenOncePerGroup(table_.rows().subspan(plan_.firstRow), column);
    QStringList filters;
    for (const Index text : cells.byFrequency()) {
      if (!fillsDown || !cells.texts[text].empty())
        filters << RowFilter{key, {toText(cells.texts[text])}}.text();
    }
    Question question{QString("In %1, every row would count as an interaction, whatever it has in %2: %3.")
                          .arg(table_.label(), plan_.columnLabel(column), listCells(cells)),
                      oneOf("Say which count, with commas between several, as in", "keep", filters)};
    for (Answer& answer : question.answers) {
      if (fillsDown)
        answer.options.push_back({"fill-down", (plan_.keysOf(plan_.filledColumns) << key).join(',')});
    }
    if (!plan_.hasValues() && !namesRejection(plan_.names[column]) && rowsWhere(cells, isWord) == 0)
      question.answers.push_back({"If these are the values, use", {{"value-column", key}}});
    question.answers.push_back({"If all count, use", {plan_.ignoring({column}, options_)}});
    if (columns.size() > 1)
      question.answers.push_back(
          {"If that holds for every such column, use", {plan_.ignoring(columns, options_)}});
    plan_.doubts.raise(question);
  }
}

QStringList RowSelector::description() const {
  if (filters_.empty()) return {};
  QStringList conditions;
  for (const auto& [column, values] : plan_.keptValues)
    conditions << QString("%1 is \"%2\"").arg(plan_.columnLabel(column), values.join("\" or \""));
  return {QString("Only rows in which %1 were kept (%2 of %3).")
              .arg(conditions.join(" and "), formatCount(rowsKept_), formatCount(rows_))};
}

}  // namespace asnmf
