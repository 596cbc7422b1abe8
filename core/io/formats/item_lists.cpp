#include "core/io/formats/item_lists.h"

#include <algorithm>
#include <set>

#include "core/io/fields/fields.h"

namespace asnmf {
namespace {

// Python also writes sets and tuples.
bool isEnclosed(std::string_view cell) {
  return isBracketedList(cell) || (cell.starts_with('{') && cell.ends_with('}')) ||
         (cell.starts_with('(') && cell.ends_with(')'));
}

// The position of the quote that closes the one at the front, or else the end.
std::size_t closingQuote(std::string_view text) {
  std::size_t position = 1;
  while (position < text.size() && text[position] != text.front()) position += text[position] == '\\' ? 2 : 1;
  return std::min(position, text.size());
}

}  // namespace

bool isBracketedList(std::string_view cell) {
  return cell.starts_with('[') && cell.ends_with(']');
}

bool holdsLists(SampleRows rows, int column) {
  if (mostCells(rows, column, isBracketedList)) return true;
  if (!anyCell(rows, column, [](auto cell) { return cell.find(' ') != cell.npos; })) return false;
  std::set<std::size_t> lengths;
  const bool severalCodes = manyCells(rows, column, [&](std::string_view cell) {
    const std::vector<std::string_view> words = splitList(cell, ' ');
    if (!std::ranges::all_of(words, hasDigit)) return false;
    lengths.insert(words.size());
    return words.size() > 1;
  });
  return severalCodes && lengths.size() > 1;
}

char listSeparatorOf(SampleRows rows, int column) {
  for (const char separator : std::string_view(mostCells(rows, column, isEnclosed) ? "," : "|;,")) {
    if (anyCell(rows, column, [&](auto cell) { return cell.find(separator) != cell.npos; })) return separator;
  }
  return ' ';
}

std::vector<std::string_view> splitList(std::string_view cell, char separator) {
  const bool bracketed = isEnclosed(cell);
  if (bracketed) cell = cell.substr(1, cell.size() - 2);
  // The first lists of a column may have one item each, and so show no comma.
  const std::string_view separators = bracketed && separator == ' ' ? " ," : std::string_view(&separator, 1);
  std::vector<std::string_view> items;
  while (!(cell = trimmed(cell)).empty()) {
    const bool quoted = bracketed && (cell.front() == '"' || cell.front() == '\'');
    const std::size_t end =
        quoted ? closingQuote(cell) : std::min(cell.find_first_of(separators), cell.size());
    const std::string_view item = trimmed(quoted ? cell.substr(1, end - 1) : cell.substr(0, end));
    if (!item.empty()) items.push_back(item);
    cell.remove_prefix(std::min(end + 1, cell.size()));
  }
  return items;
}

}  // namespace asnmf
