#include <QRegularExpression>
#include <QSet>

#include <cmath>
#include <limits>

#include "core/base/text.h"
#include "core/io/building/sort_stoppably.h"
#include "core/io/fields/fields.h"
#include "core/io/guessing/table_plan.h"
#include "core/io/matrices/grid.h"

namespace asnmf {
namespace {

bool isTextCell(std::string_view cell) {
  return !meansMissing(cell) && !isNumber(cell) && !isFormulaError(cell);
}

// Of a column of names that may well be numbers. Only the first can go by a bare noun, with its unit.
bool namesIds(const std::string& name, bool isFirst) {
  static const QRegularExpression id(R"((?i:(^|[ _.])id)$|[a-z]I[Dd]$)");
  static const QRegularExpression noun(R"(^([a-z/]+)([ _.](name|number|no)| ?[(\[].*)?$)");
  const QString word = noun.match(toText(name).toLower()).captured(1);
  return namesRowNumbers(name) || toText(name).contains(id) ||
         (isFirst && (namesSample(word) || namesFeature(word) || word == "name" || word == "time"));
}

bool isSumName(const QString& name) {
  return QStringList{"total", "grand total", "sum"}.contains(name.toLower());
}

// Whether its numbers rise or fall throughout, as wavelengths do, and too long for chance.
bool isAxis(const std::vector<std::string>& cells) {
  constexpr std::size_t kFewest = 8;
  std::vector<double> numbers;
  for (const std::string& cell : cells) {
    if (isNumber(cell))
      numbers.push_back(parseNumber(cell).value_or(parseNumber(cell, DecimalMark::Comma).value_or(0)));
  }
  const auto never = [&](auto breaks) {
    return std::ranges::adjacent_find(numbers, breaks) == numbers.end();
  };
  return numbers.size() >= kFewest && (never(std::greater_equal()) || never(std::less_equal()));
}

bool hasNamesAbove(SampleRows rows) {
  if (rows.size() < 2) return false;
  const SampleRow& first = rows[0];
  const SampleRows body = rows.subspan(1);
  for (int column = 0; column < first.size(); ++column) {
    if (isTextCell(first[column]) && mostCells(body, column, isNumber)) return true;
  }
  // Columns that have numbers for names show by the corner, or by their order.
  const bool countsRows = (body[0][0] == "0" || body[0][0] == "1") &&
                          parseNumber(body.back()[0]) == (body[0][0] == "0" ? body.size() - 1 : body.size());
  return ((countsRows || mostCells(body, 0, isTextCell)) && namesIds(first.cells[0], true)) ||
         (isAxis(first.cells) && !isAxis(body[0].cells));
}

// Turns cells into values: NaN for an empty one.
class CellReader {
 public:
  CellReader(const TableSample& table, const ImportOptions& options)
      : table_(table), options_(options), mark_(options.decimal) {
    for (const QString& marker : missingMarkers(options)) markers_.push_back(marker.toStdString());
  }

  // One number that can be read in only one way settles the decimal mark for all.
  void findMark(SampleRows rows, const std::vector<int>& columns) {
    for (const SampleRow& row : rows) {
      for (const int column : columns) {
        if (mark_ != DecimalMark::Automatic) return;
        const bool hasPoint = parseNumber(row[column], DecimalMark::Point).has_value();
        if (hasPoint != parseNumber(row[column], DecimalMark::Comma).has_value())
          mark_ = hasPoint ? DecimalMark::Point : DecimalMark::Comma;
      }
    }
    if (mark_ == DecimalMark::Automatic && table_.traits().separator == ",") mark_ = DecimalMark::Point;
    doubtsPoints_ = mark_ == DecimalMark::Automatic && table_.traits().separator == ";";
  }

  // `column` gives the words that say where in its row the cell is.
  float valueOf(std::string_view cell, std::int64_t line, const auto& column) const {
    if (std::ranges::find(markers_, cell) != markers_.end() || meansMissing(cell))
      return std::numeric_limits<float>::quiet_NaN();
    double number = parseNumber(cell, mark_).value_or(NAN);
    if (doubtsPoints_ && number != parseNumber(cell, DecimalMark::Comma).value_or(number)) number = NAN;
    // The squares of larger ones would overflow.
    constexpr double kLargest = 1e15;
    if (number >= 0 && number <= kLargest) return static_cast<float>(number);

    const QString place = table_.placeOf(line) + column() + ": " + quotedField(cell);
    const Answer masking{"If it stands for an empty cell, use", {alsoMissing(options_, toText(cell))}};
    if (number > 0) throw ImportQuestion(place + " is above 10¹⁵, which is the limit.", {masking});
    if (number < 0)
      throw ImportQuestion(place + " is negative, and parts add up only to values of 0 or more.", {masking});
    if (!isNumber(cell) || options_.decimal != DecimalMark::Automatic)
      throw ImportQuestion(place + " is no number.", {masking});
    throw ImportQuestion(place + " leaves the decimal mark in doubt.",
                         oneOf("Use", "decimal", {"point", "comma"}));
  }

 private:
  const TableSample& table_;
  const ImportOptions& options_;
  DecimalMark mark_;
  bool doubtsPoints_ = false;  // Between semicolons, 1.234 may well be a whole number.
  std::vector<std::string> markers_;
};

Grid readListedCells(TableSample& table, ImportOptions options, const Progress& progress) {
  constexpr int kLongestSide = 20'000'000;
  const QSize size = table.traits().matrixSize;
  if (std::max(size.width(), size.height()) > kLongestSide)
    throw Error(QString("%1 has more than %2 rows or columns, which is the limit.")
                    .arg(table.label(), formatCount(kLongestSide)));
  struct Entry {
    std::pair<Index, Index> place;
    float value;
  };
  std::vector<Entry> entries;
  options.decimal = DecimalMark::Point;
  const CellReader cells(table, options);
  const auto indexIn = [](std::string_view cell) {
    return static_cast<Index>(parseNumber(cell).value_or(0)) - 1;
  };
  table.readFrom(1, [&](const Row& row) {
    const float value = row.fields.size() < 3 ? 1 : cells.valueOf(row[2], row.line, [] { return QString(); });
    if (value != 0) entries.push_back({{indexIn(row[0]), indexIn(row[1])}, value});
  });
  sortStoppably(
      entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.place < b.place; },
      progress);

  Grid grid;
  grid.isSparse = true;
  DataMatrix& matrix = grid.byRow;
  matrix.values.columns = matrix.missing.columns = size.width();
  auto entry = entries.begin();
  for (Index row = 0; row < size.height(); ++row) {
    while (entry != entries.end() && entry->place.first == row) {
      // A cell that is listed again holds the sum, as in SciPy and R.
      const auto place = entry->place;
      double sum = 0;
      for (; entry != entries.end() && entry->place == place; ++entry) sum += entry->value;
      (std::isnan(sum) ? matrix.missing : matrix.values)
          .append(place.second, std::isnan(sum) ? 1 : static_cast<float>(sum));
    }
    matrix.values.endRow();
    matrix.missing.endRow();
  }
  return grid;
}

class GridReader {
 public:
  GridReader(TableSample& table, const ImportOptions& options, bool isStrict)
      : table_(table), options_(options), cells_(table, options) {
    findNames();
    body_ = table.rows().subspan(plan_.firstRow);
    for (const QString& name : options.ignoreColumns.split(',', Qt::SkipEmptyParts)) {
      if (const int column = columnCalled(name.trimmed(), isStrict); column != kNoColumn)
        plan_.ignored[column] = true;
    }
    if (!options.labelColumn.isEmpty()) labelColumn_ = columnCalled(options.labelColumn, false);
    sortColumns();
    cells_.findMark(body_, numberColumns_);
  }

  Grid read() {
    for (std::size_t above = plan_.headerRow + 1; above < plan_.firstRow; ++above)
      takeLabelRow(table_.rows()[above]);
    table_.readFrom(plan_.firstRow, [this](const Row& row) { takeRow(row); });
    dropFooter();
    if (grid_.byRow.sampleCount() == 0)
      throw Error(QString("%1 has no rows of numbers.").arg(table_.label()));
    if (rowsLeftOut_ > 0)
      grid_.notes
          << QString("Left out %1 of totals or without any number.").arg(formatCount(rowsLeftOut_, "row"));
    for (const int column : numberColumns_) {
      if (plan_.hasHeader) grid_.byRow.features << nameInCell(plan_.names[column]);
    }
    nameRows();
    if (!leftOut_.empty())
      grid_.notes << QString("Left out %1: %2.")
                         .arg(formatCount(std::ssize(leftOut_), "column"), plan_.labelsOf(leftOut_));
    return std::move(grid_);
  }

 private:
  void findNames() {
    ImportOptions options = options_;
    options.layout = Layout::UsersByItems;
    if (options.header == HeaderRow::Automatic) {
      options.header = HeaderRow::No;
      TablePlan trial;
      findHeader(table_, options, trial);
      if (hasNamesAbove(table_.rows().subspan(trial.headerRow))) options.header = HeaderRow::Yes;
    }
    findHeader(table_, options, plan_);
    grid_.notes = plan_.notes;
    // Headings over groups of columns may stand above the names.
    const SampleRows above = table_.rows().subspan(plan_.headerRow, plan_.firstRow - plan_.headerRow);
    if (above.size() > 1 && above[0].filled() + 1 < above[1].filled() && above[1].size() == plan_.width())
      plan_.names = above[1].cells;
    const std::vector<std::string_view> names(plan_.names.begin(), plan_.names.end());
    if (options_.samples == Samples::Automatic && plan_.width() <= kWidestPlainList &&
        namesUserAndItem(names)) {
      throw ImportQuestion(
          QString("%1 lists pairs of a user and an item, which asnmf run reads. It is no matrix.")
              .arg(table_.label()),
          {{"If each row is a sample all the same, use", {{"samples", "rows"}}}});
    }
  }

  int columnCalled(const QString& name, bool mustExist) const try {
    return namedColumn(table_, plan_, "ignore-columns", name);
  } catch (const ImportQuestion&) {
    if (mustExist) throw;
    return kNoColumn;
  }

  bool looksForLabels() const { return options_.labelColumn.isEmpty() && labelColumn_ == kNoColumn; }

  // Into labels, text and numbers.
  void sortColumns() {
    const std::vector<int> used = usedColumns(table_, plan_);
    const QStringList markers = missingMarkers(options_);
    for (int column = used.empty() ? 0 : used.front(); !used.empty() && column <= used.back(); ++column) {
      const std::string& name = plan_.names[column];
      const bool isText = mostCells(
          body_, column, [&](auto cell) { return isTextCell(cell) && !markers.contains(toText(cell)); });
      const bool isFirst = numberColumns_.empty();
      const bool isLast = column == used.back();
      const bool isBlank = name.empty() && isBlankColumn(body_, column);
      if (plan_.ignored[column] || column == labelColumn_ || (plan_.hasHeader && isBlank)) continue;
      // Among the words of documents, "class" is one more.
      if (looksForLabels() && namesLabels(toText(name)) && (isText || isFirst || isLast || name == "label")) {
        labelColumn_ = column;
      } else if (isText || (plan_.hasHeader && isFirst &&
                            namesIds(name, texts_.empty() || plan_.names[texts_.back().column].empty()))) {
        texts_.push_back({column, isText, {}});
      } else if (isLast && isSumName(toText(name))) {
        leftOut_.push_back(column);
      } else {
        numberColumns_.push_back(column);
      }
    }
    if (numberColumns_.empty()) throw Error(QString("%1 has no column of numbers.").arg(table_.label()));
    std::vector<std::string> first;
    for (const SampleRow& row : body_) first.emplace_back(row[numberColumns_.front()]);
    if (texts_.empty() && isAxis(first)) {
      grid_.warnings << Question{"The first column rises or falls throughout, and is read as data.",
                                 {{"If it only numbers the rows, use",
                                   {plan_.ignoring({numberColumns_.front()}, options_)}}}}
                            .text();
    }
  }

  bool takeLabelRow(const auto& row) {
    if (texts_.empty() || labelColumn_ != kNoColumn || !grid_.columnLabels.isEmpty()) return false;
    const QString name = toText(row[texts_.front().column]);
    const bool isWanted = options_.labelColumn.isEmpty()
                              ? namesLabels(name) && (name == "label" || grid_.byRow.sampleCount() == 0)
                              : name == options_.labelColumn;
    if (!isWanted) return false;
    for (const int column : numberColumns_) grid_.columnLabels << labelInCell(row[column]);
    return true;
  }

  void takeRow(const Row& row) {
    if (takeLabelRow(row)) return;
    const int width = static_cast<int>(row.fields.size());
    // A row of nothing but empty cells counts only if it is whole, and named as the others are.
    const auto isUnnamed = [&](const TextColumn& text) { return row[text.column].empty(); };
    if (std::ranges::all_of(numberColumns_, [&](int column) { return meansMissing(row[column]); }) &&
        (width <= numberColumns_.front() || (!texts_.empty() && std::ranges::all_of(texts_, isUnnamed)))) {
      ++rowsLeftOut_;
      return;
    }
    // Only text keeps the empty cells at the end of a row.
    if ((width <= numberColumns_.back() && !table_.traits().separator.isEmpty()) ||
        (width > plan_.width() &&
         !std::all_of(row.fields.begin() + plan_.width(), row.fields.end(), meansMissing))) {
      throw Error(QString("%1 has %2, and the table has %3.")
                      .arg(table_.placeOf(row.line), formatCount(width, "field"),
                           formatCount(plan_.width(), "column")));
    }
    values_.clear();
    for (const int column : numberColumns_)
      values_.push_back(
          cells_.valueOf(row[column], row.line, [&] { return ", " + plan_.columnLabel(column); }));
    grid_.byRow.appendSample(values_);
    if (labelColumn_ != kNoColumn) grid_.byRow.labels << labelInCell(row[labelColumn_]);
    for (TextColumn& text : texts_) text.cells << nameInCell(row[text.column]);
  }

  // The names are as many of the leading columns as it takes to tell the rows apart. One that only numbers
  // the rows gives way to any other. A further column of a few values holds labels.
  void nameRows() {
    const auto countDistinct = [](const QStringList& cells) {
      return QSet<QString>(cells.begin(), cells.end()).size();
    };
    const qsizetype rows = grid_.byRow.sampleCount();
    const auto isFew = [&](const QStringList& cells) { return 2 * countDistinct(cells) <= rows; };
    const auto numbersRows = [&](const TextColumn& text) {
      return !text.isText && namesRowNumbers(plan_.names[text.column]);
    };
    QStringList& names = grid_.byRow.samples;
    for (const TextColumn& text : texts_) {
      const bool isLeading = text.column < numberColumns_.front();
      const bool isAlone = texts_.size() == 1 || (texts_.size() == 2 && numbersRows(texts_.front()));
      if (numbersRows(text) && texts_.size() > 1 && texts_[1].column < numberColumns_.front()) continue;
      if (isLeading ? (names.isEmpty() ? !(isAlone && isFew(text.cells)) : isFew(names))
                    : names.isEmpty() && !isFew(text.cells)) {
        if (names.isEmpty()) grid_.corner = toText(plan_.names[text.column]);
        names.resize(rows);
        for (qsizetype row = 0; row < rows; ++row)
          names[row] = (names[row] + ' ' + text.cells[row]).trimmed();
      } else if (looksForLabels() && isFew(text.cells)) {
        labelColumn_ = text.column;
        for (const QString& cell : text.cells) grid_.byRow.labels << labelInCell(cell.toStdString());
      } else {
        leftOut_.push_back(text.column);
      }
    }
    if (labelColumn_ != kNoColumn) grid_.labelSource = plan_.columnLabel(labelColumn_);
  }

  // Totals and remarks below the table.
  void dropFooter() {
    DataMatrix& matrix = grid_.byRow;
    while (!texts_.empty() && matrix.sampleCount() > 0 &&
           (isSumName(texts_.front().cells.last()) ||
            matrix.missing.row(matrix.sampleCount() - 1).size() == matrix.featureCount())) {
      ++rowsLeftOut_;
      for (TextColumn& text : texts_) text.cells.removeLast();
      if (labelColumn_ != kNoColumn) matrix.labels.removeLast();
      for (SparseMatrix* cells : {&matrix.values, &matrix.missing}) {
        cells->offsets.pop_back();
        cells->indices.resize(cells->entries());
        cells->values.resize(cells->entries());
      }
    }
  }

  struct TextColumn {
    int column;
    bool isText;  // Otherwise its names are numbers.
    QStringList cells;
  };

  TableSample& table_;
  const ImportOptions& options_;
  CellReader cells_;
  TablePlan plan_;
  SampleRows body_;
  int labelColumn_ = kNoColumn;
  std::vector<TextColumn> texts_;
  std::vector<int> numberColumns_;
  std::vector<int> leftOut_;
  std::vector<float> values_;  // Of the present row.
  int rowsLeftOut_ = 0;
  Grid grid_;
};

}  // namespace

Grid readGrid(const Input& input, const ImportOptions& options, bool isStrict, const Progress& progress) {
  TableSample table(input, options, progress);
  Grid grid = table.traits().matrixSize.isValid() ? readListedCells(table, options, progress)
                                                  : GridReader(table, options, isStrict).read();
  if (const QString warning = table.traits().warning; !warning.isEmpty()) grid.warnings << warning;
  return grid;
}

}  // namespace asnmf
