#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <set>

#include "core/io/fields/fields.h"
#include "core/io/formats/formats.h"

namespace asnmf {
namespace {

// How well a separator explains the first rows.
struct SeparatorFit {
  QString separator;
  double split = 0;    // The share of rows with two fields or more.
  double regular = 0;  // The share of rows with `columns` fields.
  double numeric = 0;  // The share of rows with numbers alone.
  std::size_t columns = 0;

  double score() const { return split + regular; }
};

SeparatorFit trySeparator(FileToOpen file, const QString& separator) {
  constexpr int kRows = 300;
  constexpr std::size_t kBytes = 1'000'000;
  file.progress = file.progress.silent();
  const std::unique_ptr<RowSource> source = splitText(file, {separator});
  std::map<std::size_t, int> widths;
  int rows = 0;
  int numeric = 0;
  try {
    std::size_t bytes = 0;
    for (Row row; rows < kRows && bytes < kBytes && source->next(row);) {
      for (const std::string_view field : row.fields) bytes += field.size() + 1;
      if (row[0] == "#" || row[0].starts_with("# ")) continue;
      ++rows;
      if (row.fields.size() > 1) ++widths[row.fields.size()];
      if (std::ranges::all_of(row.fields,
                              [](auto field) { return isNumber(field) && !field.ends_with(','); }))
        ++numeric;
    }
  } catch (const Error&) {
    // The rows so far decide. If this is the right separator, the error comes again when the file is read.
  }
  SeparatorFit fit{separator};
  for (const auto& [width, count] : widths) {
    const double share = static_cast<double>(count) / rows;
    fit.split += share;
    if (share >= fit.regular) std::tie(fit.regular, fit.columns) = std::pair(share, width);
  }
  fit.numeric = static_cast<double>(numeric) / std::max(rows, 1);
  return fit;
}

// As in "1:5 6 7": every line has one colon, right after a word that starts few other lines.
bool startWithIdAndColon(const std::vector<std::string>& lines) {
  static const QRegularExpression form(R"(^[^\s:,;|"]+:(?!\s)[^:]*$)");
  std::set<std::string> ids;
  for (const std::string& line : lines) {
    if (startsComment(line)) continue;
    if (!toText(line).contains(form)) return false;
    ids.insert(line.substr(0, line.find(':')));
  }
  return ids.size() * 2 > lines.size();
}

}  // namespace

QString guessSeparator(const FileToOpen& file) {
  constexpr double kTie = 1e-9;
  // Excel names the separator in a first line such as "sep=;".
  if (file.head()[0].starts_with("sep=") && file.head()[0].size() == 5)
    return toText(file.head()[0].substr(4));
  SeparatorFit best{","};
  for (const char* separator : {"::", "\t", ";", "|", ",", "\x01"}) {
    const SeparatorFit fit = trySeparator(file, separator);
    // Titles hold commas, semicolons and pipes, but hardly ever a tab or ::.
    const bool wider = fit.columns > best.columns && best.separator != "::" && best.separator != "\t";
    if (fit.score() > best.score() + (wider ? -kTie : kTie)) best = fit;
  }
  if (best.regular < 1 && startWithIdAndColon(file.head())) return ":";
  // Between tabs, blanks separate the items of a list, as in RecBole's token_seq. Only "user<tab>item rating"
  // mixes them.
  if (best.separator == "\t" && best.regular == 1 && (best.columns > 2 || !hasDigit(file.head()[0])))
    return "\t";
  // Blanks also stand inside names and dates, so they must do clearly better.
  const SeparatorFit blanks = trySeparator(file, " ");
  constexpr double kMostRows = 0.5;
  constexpr double kRoomForOddRows = 0.1;
  // As in "ann Up" with a comma in the odd title.
  const bool onlyBlanksSplit = best.split < kMostRows && blanks.split > kMostRows &&
                               (best.split == 0 || best.columns < 3 || blanks.numeric > kMostRows);
  // As in "1 2 4,5", whose comma is a decimal mark.
  const bool splitsNumbers =
      blanks.numeric > kMostRows &&
      blanks.score() > best.score() + (blanks.columns > best.columns ? -kRoomForOddRows : kTie);
  return onlyBlanksSplit || splitsNumbers ? blanks.separator : best.separator;
}

}  // namespace asnmf
