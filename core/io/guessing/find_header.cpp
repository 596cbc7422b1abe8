#include <algorithm>

#include "core/base/text.h"
#include "core/io/fields/dates.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/formats.h"
#include "core/io/guessing/table_plan.h"

namespace asnmf {
namespace {

constexpr std::size_t kMostRowsAbove = 50;
constexpr std::size_t kMostHeaderRows = 4;

bool isNumberOrDate(std::string_view cell) {
  return isNumber(cell) || isDate(cell);
}

// numpy and many scripts write the header as a comment.
std::vector<std::string> namesIn(const SampleRow& row, int width) {
  std::vector<std::string> names = row.cells;
  if (names[0] == "#" && row.size() > width) {
    names.erase(names.begin());
  } else if (names[0].size() > 1 && names[0].starts_with('#')) {
    names[0] = trimmed(std::string_view(names[0]).substr(1));
  }
  return names;
}

// A word that comes back further down is a value, such as the category "book".
bool recursBelow(SampleRows rows, int column) {
  return std::ranges::any_of(rows.subspan(1), [&](const SampleRow& row) {
    return row[column] == rows[0][column] && row.cells != rows[0].cells;
  });
}

bool startsWithRoleNames(SampleRows rows, int width) {
  const std::vector<std::string> names = namesIn(rows[0], width);
  if (std::ranges::any_of(names, isNumber) || (startsComment(rows[0][0]) && std::ssize(names) != width))
    return false;

  std::vector<std::string_view> unique;
  for (int column = 0; column < static_cast<int>(std::min(kMostNamedColumns, names.size())); ++column) {
    if (!recursBelow(rows, column)) unique.emplace_back(names[column]);
  }
  return namesUserAndItem(unique);
}

bool standsAboveTable(SampleRows rows, int width) {
  const SampleRow& row = rows[0];
  const std::string_view first = *std::ranges::find_if_not(row.cells, &std::string::empty);
  if (first.starts_with("sep=")) return true;
  if (startsComment(first)) {
    // #1042 may be an id, and so may "# 7" before other ids and numbers.
    const bool isSpaced = first.size() == 1 || first[1] == ' ' || first[1] == first[0];
    const auto isLikeLastRow = [](const std::string& a, const std::string& b) {
      return hasDigit(a) == hasDigit(b);
    };
    const bool holdsData = std::ranges::any_of(row.cells, isNumber) &&
                           std::ranges::equal(std::span(row.cells).subspan(1),
                                              std::span(rows.back().cells).subspan(1), isLikeLastRow);
    return row.size() != width || row.filled() == 1 || (isSpaced && !holdsData);
  }
  if (isNumber(first) || width < 2) return false;
  // A basket of one item is no title.
  const auto repeatsIt = [&](const SampleRow& other) {
    return other.filled() > 1 && std::ranges::count(other.cells, first) > 0;
  };
  if (row.size() == 1 && std::ranges::any_of(rows.subspan(1), repeatsIt)) return false;
  if (first.ends_with(':') && !rows.back()[0].ends_with(':')) return true;
  // A blank line sets a title apart even where its words fill several fields.
  const bool setApart = rows[1].line > row.line + 1 && rows.size() > 2 && rows[2].line == rows[1].line + 1;
  return row.filled() == 1 ||
         (setApart && row.filled() < rows[1].filled() && row.filled() < rows[2].filled());
}

std::size_t findTableStart(SampleRows rows, int width) {
  const std::size_t last = std::min(rows.size() - 1, kMostRowsAbove);
  for (std::size_t start = 0; start <= last; ++start) {
    if (startsWithRoleNames(rows.subspan(start), width)) return start;
  }
  std::size_t start = 0;
  while (start < last && standsAboveTable(rows.subspan(start), width)) ++start;
  return start;
}

// "Item 1", "Item 2", "Item 3" above baskets, which hold none of these.
bool startsWithNumberedNames(SampleRows rows) {
  const std::vector<std::string>& names = rows[0].cells;
  if (names.size() < 3 || !names[0].ends_with('1') || isNumber(names[0])) return false;
  for (std::size_t column = 1; column < names.size(); ++column) {
    if (names[column] != names[0].substr(0, names[0].size() - 1) + std::to_string(column + 1)) return false;
  }
  const auto repeatsFirst = [&](const SampleRow& row) { return std::ranges::count(row.cells, names[0]) > 0; };
  return rows.size() > 1 && std::ranges::none_of(rows.subspan(1), repeatsFirst) &&
         shareOf(rows.subspan(1), 0, hasDigit) < 1;
}

bool startsWithHeader(SampleRows rows, int width) {
  if (startsWithRoleNames(rows, width) || startsWithNumberedNames(rows)) return true;
  const SampleRow& first = rows[0];
  const SampleRows body = rows.subspan(1);
  int corner = 0;
  while (corner < first.size() && isBlankColumn(rows, corner)) ++corner;
  const bool namesCorner = idNameScore(first[corner]) > kVagueName;
  if ((namesCorner || namesRowNumbers(first[corner])) && !recursBelow(rows, corner) && !body.empty())
    return true;
  const auto isName = [&](int column) {
    const std::string_view cell = first[column];
    return (isNeutralName(cell) || idNameScore(cell) > 0) && !recursBelow(rows, column);
  };
  if (isName(corner) && isName(corner + 1) && !body.empty()) return true;
  // Otherwise a header shows as words above every column of numbers, dates or codes.
  constexpr double kLeastTypedShare = 0.9;
  int typedColumns = 0;
  int codeColumns = 0;
  for (int column = corner; column < first.size(); ++column) {
    if (meansMissing(first[column])) continue;
    if (shareOf(body, column, isNumberOrDate) >= kLeastTypedShare) {
      if (isNumberOrDate(first[column])) return false;
      ++typedColumns;
    } else if (!hasDigit(first[column]) && body.size() > 2 && shareOf(body, column, hasDigit) == 1) {
      ++codeColumns;
    }
  }
  return typedColumns > 0 || codeColumns > 1;
}

// Below the header may stand a rule, as in Markdown, or the units or types of the columns, which show as
// words above every column of numbers.
bool startsWithMoreHeader(SampleRows rows) {
  const SampleRow& row = rows[0];
  const auto onlyLines = [](const std::string& cell) { return cell.find_first_not_of("-=+: ") == cell.npos; };
  if (std::ranges::all_of(row.cells, onlyLines))
    return std::ranges::any_of(row.cells, [](const std::string& cell) { return cell.size() > 2; });
  int typedColumns = 0;
  bool hasWords = false;
  for (int column = 0; column < rows.back().size(); ++column) {
    if (!isNumberOrDate(rows.back()[column]) || !nearlyAllCells(rows, column, isNumberOrDate)) continue;
    if (isNumberOrDate(row[column])) return false;
    ++typedColumns;
    hasWords = hasWords || !row[column].empty();
  }
  return typedColumns > 1 && hasWords;
}

// pandas numbers the columns of a frame that has no names.
bool countsFromZero(const SampleRow& row) {
  for (int column = 0; column < row.size(); ++column) {
    if (row[column] != std::to_string(column)) return false;
  }
  return true;
}

}  // namespace

void findHeader(const TableSample& table, const ImportOptions& options, TablePlan& plan) {
  const TableTraits traits = table.traits();
  SampleRows rows = table.rows();
  if (rows.empty()) throw Error(QString("%1 has no rows of data.").arg(table.label()));
  const int width = usualWidth(rows.subspan(rows.size() / 2));
  const std::size_t start = traits.hasHeader || options.skipLines ? 0 : findTableStart(rows, width);
  rows = rows.subspan(start);
  plan.linesAbove = traits.hasHeader ? 0 : rows[0].line - 1;
  if (start > 0)
    plan.notes << QString("Skipped %1 above the table.").arg(formatCount(plan.linesAbove, "line"));

  const bool guess = options.header == HeaderRow::Automatic;
  plan.hasHeader =
      traits.hasHeader || (guess ? startsWithHeader(rows, width) : options.header == HeaderRow::Yes);
  plan.firstRow = start + (plan.hasHeader ? 1 : 0);
  plan.headerRow = start;
  while (plan.hasHeader && plan.firstRow < std::min(table.rows().size(), start + kMostHeaderRows) &&
         startsWithMoreHeader(table.rows().subspan(plan.firstRow)))
    plan.notes << QString("Took line %1 for a part of the header.").arg(table.rows()[plan.firstRow++].line);
  const SampleRows body = table.rows().subspan(plan.firstRow);
  if (plan.hasHeader) {
    plan.names = namesIn(rows[0], width);
    // R writes no name above its row names.
    const auto oneLonger = [&](const SampleRow& row) { return row.size() == plan.width() + 1; };
    if (!traits.separator.isEmpty() && body.size() > 1 && std::ranges::all_of(body, oneLonger) &&
        !isBlankColumn(body, plan.width()) && isDistinctColumn(body, 0)) {
      plan.names.insert(plan.names.begin(), std::string());
    }
  } else {
    // A workbook stores no empty cell at the end of a row.
    const bool padded = !traits.separator.isEmpty() && options.layout != Layout::UsersByItems &&
                        options.layout != Layout::ItemsByUsers;
    plan.names.resize(padded ? usualWidth(body) : std::ranges::max(body, {}, &SampleRow::size).size());
  }
  plan.ignored.assign(plan.names.size(), false);

  if (body.empty()) throw Error(QString("%1 has a header, and no rows of data below it.").arg(table.label()));
  const bool regular = std::ranges::all_of(body, [&](const SampleRow& row) { return row.size() == width; });
  if (guess && !plan.hasHeader && regular && width > 2 && traits.separator != " " &&
      countsFromZero(rows[0])) {
    plan.doubts.raise({QString("The first row of %1 counts 0, 1, 2.").arg(table.label()),
                       {{"If it is data, use", {{"header", "no"}}},
                        {"If it numbers the columns, use", {{"header", "yes"}}}}});
  }
}

}  // namespace asnmf
