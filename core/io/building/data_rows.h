#pragma once

#include "core/base/text.h"
#include "core/io/building/listing.h"
#include "core/io/guessing/row_filter.h"

namespace asnmf {

// Passes on the rows of data: not a comment, a repeat of the header, as joined files have, nor a last row of
// totals. A copy from before the first row can take a block of rows on any thread, unless a column is filled
// down.
class DataRows {
 public:
  DataRows(const TableSample& table, TablePlan& plan, const ImportOptions& options, const Listing* training)
      : writer(table, plan, options, training),
        selector(table, plan, options),
        width_(plan.layout != Layout::Adjacency && !table.traits().separator.isEmpty() ? plan.names.size()
                                                                                       : SIZE_MAX),
        firstColumn_(usedColumns(table, plan).front()),
        byBlanks_(table.traits().separator == " "),
        userColumn_(plan[Role::User]),
        orderColumn_(plan.orderColumn) {
    for (const int column : plan.filledColumns) above_[column] = {};
    const auto countRows = [&](auto has) {
      return std::ranges::count_if(table.rows(),
                                   [&](const SampleRow& row) { return has(filledCellsIn(row)); });
    };
    fillsTogether_ = 2 * countRows([&](std::size_t cells) { return cells == above_.size(); }) >
                     countRows([](std::size_t cells) { return cells > 0; });
    if (plan.hasHeader) header_ = table.rows()[plan.headerRow].cells;
    headerHasDigit_ = !header_.empty() && hasDigit(header_[0]);
  }

  template <class Visit>
  void add(const Row& row, const Visit& visit) {
    // Most rows start with a digit, and can be told from a comment, a header or a total at once.
    const bool startsWithDigit = !row[0].empty() && isDigit(row[0].front());
    if (!startsWithDigit && isComment(row)) {
      ++comments_;
      return;
    }
    sawRow_ = true;
    if (total_) takeTotal(visit);
    const bool isPlainRow = startsWithDigit && !headerHasDigit_;
    if (!isPlainRow && std::ranges::equal(row.fields, header_)) {
      ++headers_;
    } else if (!isPlainRow && !totalIsAnId_ && namesTotal(row[firstColumn_])) {
      total_ = {row.line, {row.fields.begin(), row.fields.end()}};
    } else {
      take(row, visit);
    }
  }

  template <class Visit>
  [[gnu::flatten]] void addAll(RowStream& rows, const Visit& visit) {
    for (Row row; rows.next(row);) add(row, visit);
  }

  template <class Visit>
  void append(DataRows&& later, const Visit& visit) {
    if (total_ && later.sawRow_) takeTotal(visit);
    writer.append(std::move(later.writer));
    selector.append(later.selector);
    comments_ += later.comments_;
    headers_ += later.headers_;
    totalIsAnId_ = totalIsAnId_ || later.totalIsAnId_;
    if (!later.total_) return;
    total_ = std::move(later.total_);
    if (totalIsAnId_) takeTotal(visit);
  }

  void noteSkipped() {
    if (comments_ > 0)
      writer.note(QString("Skipped %1 among the rows.").arg(formatCount(comments_, "comment")));
    if (headers_ > 0) writer.note(QString("Skipped %1 of the header.").arg(formatCount(headers_, "repeat")));
    if (total_)
      writer.note(
          QString("Skipped the last row, which starts with %1.").arg(quotedField((*total_)[firstColumn_])));
  }

  ListingWriter writer;
  RowSelector selector;

 private:
  // A row that has the table's shape is data, whatever its first id.
  bool isComment(const Row& row) const {
    if (!row[0].starts_with("# ") && row[0] != "#" && row[0] != "```") return false;
    return std::ranges::all_of(std::span(row.fields).subspan(1), &std::string_view::empty) ||
           (byBlanks_ && row[0] == "#") || (width_ != SIZE_MAX && row.fields.size() != width_);
  }

  std::size_t filledCellsIn(const auto& row) const {
    return std::ranges::count_if(above_, [&](const auto& entry) { return !row[entry.first].empty(); });
  }

  [[gnu::noinline]] const Row& filledDown(const Row& row) {
    const bool startsGroup = fillsTogether_ && filledCellsIn(row) > 0;
    const bool startsOrder = orderColumn_ != kNoColumn && !row[orderColumn_].empty() &&
                             std::exchange(order_, row[orderColumn_]) != row[orderColumn_];
    filled_ = row;
    for (auto& [column, above] : above_) {
      filled_.fields.resize(std::max<std::size_t>(filled_.fields.size(), column + 1));
      if (startsGroup || (startsOrder && column == userColumn_) || !row[column].empty()) above = row[column];
      filled_.fields[column] = above;
    }
    return filled_;
  }

  template <class Visit>
  void take(const Row& row, const Visit& visit) {
    if (row.fields.size() <= width_ ||
        std::ranges::all_of(std::span(row.fields).subspan(width_), &std::string_view::empty)) {
      const Row& whole = above_.empty() ? row : filledDown(row);
      if (selector.passes(whole)) visit(whole);
      return;
    }
    writer.refuseRow(
        row.line, QString(": the row has %1 fields, and the table has %2").arg(row.fields.size()).arg(width_),
        {{"If the table is misread, change", {{"separator"}}},
         {"If the table is misread, change", {{"layout"}}}});
  }

  template <class Visit>
  [[gnu::noinline]] void takeTotal(const Visit& visit) {
    const SampleRow total = std::exchange(total_, std::nullopt).value_or(SampleRow());
    totalIsAnId_ = true;
    take({total.line, {total.cells.begin(), total.cells.end()}}, visit);
  }

  std::size_t width_;
  int firstColumn_;
  bool byBlanks_;
  int userColumn_;
  int orderColumn_;
  std::string order_;                 // That of the row above.
  std::map<int, std::string> above_;  // The last text of each column that is filled down.
  // Whether those columns mostly have their text in the same rows. One that is then empty, as the customer of
  // a guest's order, must not repeat the last group's.
  bool fillsTogether_ = false;
  Row filled_;
  std::span<const std::string> header_;
  bool headerHasDigit_ = false;
  std::int64_t headers_ = 0;
  std::int64_t comments_ = 0;
  bool sawRow_ = false;
  std::optional<SampleRow> total_;  // Held back, in case it is the last row.
  bool totalIsAnId_ = false;
};

}  // namespace asnmf
