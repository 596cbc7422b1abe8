#include <algorithm>

#include "core/base/text.h"
#include "core/io/building/data_rows.h"
#include "core/io/building/listing.h"
#include "core/io/fields/dates.h"
#include "core/io/formats/item_lists.h"
#include "core/io/formats/table_parts.h"
#include "core/io/guessing/row_filter.h"

namespace asnmf {
namespace {

// What the readers of all layouts work with.
struct TableReading {
  TableSample& table;
  TablePlan& plan;
  const ImportOptions& options;
  const Progress& progress;
  DataRows& rows;
  ListingWriter& writer = rows.writer;

  template <class Visit>
  void forEachDataRow(const Visit& visit, const BlockReader& readBlock = {},
                      std::size_t blockBytes = 0) const {
    writer.takeWholeFile();
    table.readFrom(
        plan.firstRow, [&](const Row& row) { rows.add(row, visit); }, readBlock, blockBytes);
    rows.noteSkipped();
  }

  void noteEmpty(std::int64_t count, const QString& noun) const {
    if (count > 0) writer.note(QString("Left out %1 with no entry.").arg(formatCount(count, noun)));
  }
};

void readList(const TableReading& reading, std::size_t blockBytes) {
  const auto addingTo = [&plan = reading.plan](ListingWriter& writer) {
    return [&plan, &writer](const Row& row) {
      if (plan[Role::Time] >= std::ssize(row.fields) && looksLikeTime(row[plan[Role::Value]]))
        return writer.refuseRow(row.line,
                                ": a field is missing, so that the time stands in place of the value");
      writer.add({row.line, row[plan[Role::User]], row[plan[Role::Item]], row[plan[Role::Value]],
                  plan[Role::Value], row[plan[Role::Time]], row[plan.clockColumn], row[plan[Role::Title]]});
    };
  };
  const DataRows blank = reading.rows;
  const auto readBlock = [&](RowStream& block) -> std::function<void()> {
    const auto part = std::make_shared<DataRows>(blank);
    std::exception_ptr failure;
    try {
      part->addAll(block, addingTo(part->writer));
    } catch (const Error&) {
      failure = std::current_exception();
    }
    return [&, part, failure] {
      reading.rows.append(std::move(*part), addingTo(reading.writer));
      if (failure) std::rethrow_exception(failure);
    };
  };
  reading.forEachDataRow(addingTo(reading.writer),
                         reading.plan.filledColumns.empty() ? readBlock : BlockReader(), blockBytes);
}

void readAdjacency(const TableReading& reading) {
  const TablePlan& plan = reading.plan;
  std::int64_t rows = 0;
  std::int64_t emptyRows = 0;
  reading.forEachDataRow([&](const Row& row) {
    const std::string number = std::to_string(++rows);
    std::string_view user = plan[Role::User] == kNoColumn ? number : row[plan[Role::User]];
    if (user.ends_with(':')) user.remove_suffix(1);
    bool empty = true;
    const auto add = [&](std::string_view item, int column) {
      if (item.empty() || reading.writer.isMarker(item)) return;
      empty = false;
      const std::size_t colon = plan.valuesInCells ? std::min(item.rfind(':'), item.size()) : item.size();
      reading.writer.add({row.line, user, item.substr(0, colon),
                          item.substr(std::min(colon + 1, item.size())),
                          plan.valuesInCells ? column : kNoColumn});
    };
    for (int column = 0; column < std::ssize(row.fields); ++column) {
      const bool isOther =
          plan[Role::Item] != kNoColumn
              ? column != plan[Role::Item]
              : column == plan[Role::User] || (column < plan.width() && plan.ignored[column]);
      if (isOther) continue;
      if (plan.listSeparator == 0) {
        add(row[column], column);
      } else {
        for (const std::string_view item : splitList(row[column], plan.listSeparator)) add(item, column);
      }
    }
    emptyRows += empty ? 1 : 0;
  });
  reading.noteEmpty(emptyRows, "user");
}

// Whether 0 is a value or the table's filler is known only at the end, so zeros wait as one bit a cell.
class WideReader {
 public:
  explicit WideReader(const TableReading& reading)
      : reading_(reading),
        byUser_(reading.plan.layout == Layout::UsersByItems),
        ids_(reading.plan[byUser_ ? Role::User : Role::Item]) {
    const TablePlan& plan = reading.plan;
    const int last = usedColumns(reading.table, plan).back();
    for (int column = 0; column < plan.width(); ++column) {
      if (column == ids_ || plan.ignored[column]) continue;
      columns_.push_back({column, plan.hasHeader ? plan.names[column] : std::to_string(columns_.size() + 1),
                          column <= last});
      columns_.back().id = distinctId(columns_.back().id, columnIds_, "columns");
    }
  }

  // Gives the ratings task's question about zeros, if there is one.
  Question read() {
    reading_.forEachDataRow([&](const Row& row) { readRow(row); });
    if (namesakes_ > 0) {
      reading_.writer.listing().preprocessing
          << QString("Rows and columns that repeat a name (%1) %2.")
                 .arg(formatCount(namesakes_), reading_.options.namesakes == Namesakes::Separate
                                                   ? "were kept apart"
                                                   : "were merged with the first");
    }
    const auto cells = std::ssize(isZero_);
    const Zeros meaning = reading_.options.zeros;
    const bool filler =
        zeros_ > 0 && (meaning == Zeros::Automatic ? (gaps_ == 0 && !signed_) || zeros_ * 2 > cells
                                                   : meaning == Zeros::Unrated);
    if (filler) reading_.writer.listing().summary.zerosUnrated = zeros_;
    for (std::int64_t cell = 0; !filler && zeros_ > 0 && cell < cells; ++cell) {
      reading_.progress.check();
      if (isZero_[cell])
        add(0, rows_[cell / std::ssize(columns_)], columns_[cell % std::ssize(columns_)], "0");
    }
    reading_.noteEmpty(std::ranges::count(rows_, false, &Line::filled), byUser_ ? "user" : "item");
    reading_.noteEmpty(
        std::ranges::count_if(columns_, [](const Column& c) { return c.inTable && !c.filled; }),
        byUser_ ? "item" : "user");
    if (!filler || meaning != Zeros::Automatic) return {};
    return {QString("The zeros of %1 may be ratings or may mean not rated.").arg(reading_.table.label()),
            oneOf("Use", "zeros", {"rating", "unrated"})};
  }

 private:
  struct Line {
    std::string id;
    bool filled = false;
  };
  struct Column {
    int position;
    std::string id;
    bool inTable;  // False for what a separator at the end of each line leaves.
    bool filled = false;
  };

  // Two people may share a name, and one person may have been entered twice.
  std::string distinctId(const std::string& id, CellCounts& seen, const QString& lines) {
    const Index known = seen.add(canonicalId(id));
    if (seen.counts[known] == 1 || meansMissing(id)) return id;
    if (++namesakes_ == 1 && reading_.options.namesakes == Namesakes::Automatic) {
      reading_.plan.doubts.raise(
          {QString("Several %1 of %2 are called %3.").arg(lines, reading_.table.label(), quotedField(id)),
           {{"To keep them apart, use", {{"namesakes", "separate"}}},
            {"If they are the same, use", {{"namesakes", "merge"}}},
            {"If the header has several rows, count those above the ids in", {{"skip-lines"}}}}});
    }
    if (reading_.options.namesakes != Namesakes::Separate) return id;
    return distinctId(id + " (" + std::to_string(seen.counts[known]) + ')', seen, lines);
  }

  void add(std::int64_t line, Line& row, Column& column, std::string_view value) {
    row.filled = column.filled = true;
    reading_.writer.add(
        {line, byUser_ ? row.id : column.id, byUser_ ? column.id : row.id, value, column.position});
  }

  void readRow(const Row& row) {
    rows_.push_back({ids_ == kNoColumn ? std::to_string(rows_.size() + 1)
                                       : distinctId(std::string(row[ids_]), rowIds_, "rows")});
    for (Column& column : columns_) {
      const std::string_view cell = row[column.position];
      const bool marked = reading_.writer.isMarker(cell);
      const bool gap = marked || meansMissing(cell);
      if (marked) ++reading_.writer.listing().summary.valuesMissing;
      const bool zero =
          !gap && (cell == "0" || ((cell[0] == '0' || cell[0] == '-') && parseNumber(cell) == 0.0) ||
                   parseAnswer(cell) == false);
      isZero_.push_back(zero);
      gaps_ += gap && column.inTable ? 1 : 0;
      zeros_ += zero ? 1 : 0;
      if (gap || zero) continue;
      signed_ = signed_ || cell[0] == '-';
      add(row.line, rows_.back(), column, cell);
    }
  }

  const TableReading& reading_;
  bool byUser_;
  int ids_;
  CellCounts columnIds_;
  CellCounts rowIds_;
  std::int64_t namesakes_ = 0;
  std::vector<Column> columns_;
  std::vector<Line> rows_;
  std::vector<bool> isZero_;
  std::int64_t zeros_ = 0;
  std::int64_t gaps_ = 0;
  bool signed_ = false;
};

QString describeReading(const TableTraits& traits, const TablePlan& plan) {
  QStringList parts{traits.format};
  if (!traits.encoding.isEmpty()) parts << traits.encoding;
  if (plan.layout == Layout::List) {
    QStringList roles;
    for (const Role role : kRoles) {
      if (plan[role] != kNoColumn) roles << roleName(role) + " from " + plan.columnLabel(plan[role]);
    }
    if (plan.clockColumn != kNoColumn) roles << "time of day from " + plan.columnLabel(plan.clockColumn);
    return parts.join(", ") + "; " + roles.join(", ");
  }
  return parts.join(", ") + (plan.layout == Layout::Adjacency ? "; a user and that user's items on each line"
                             : plan.layout == Layout::UsersByItems
                                 ? "; a row for each user and a column for each item"
                                 : "; a row for each item and a column for each user");
}

void refuseEmptyIds(const TableSample& table, const TablePlan& plan, const Listing& listing) {
  for (const auto& [role, ids] : {std::pair(Role::User, &listing.userIds), {Role::Item, &listing.itemIds}}) {
    if (plan[role] == kNoColumn || hasCells(table.rows().subspan(plan.firstRow), plan[role]) ||
        ids->size() > 1)
      continue;
    std::vector<int> others = usedColumns(table, plan);
    std::erase_if(others, [&](int column) { return std::ranges::count(plan.columns, column) > 0; });
    throw ImportQuestion(
        QString("In %1, the %2 is taken from %3, which is empty in every row.")
            .arg(table.label(), roleName(role), plan.columnLabel(plan[role])),
        oneOf("To take another column, use", roleName(role) + "-column", plan.keysOf(others)));
  }
}

// UTF-8 and UTF-16 prove themselves, and any other encoding is a matter of statistics.
bool isGuess(const QString& encoding) {
  return !encoding.isEmpty() && !encoding.startsWith("UTF");
}

// uchardet may name another encoding for the few accents of a test file, whose ids would then not match.
TableSample sampleOf(const Input& input, ImportOptions options, const Progress& progress,
                     const Listing* training) {
  TableSample table(input, options, progress);
  const QString encoding = table.traits().encoding;
  if (training == nullptr || encoding == training->encoding || !isGuess(encoding) ||
      !isGuess(training->encoding))
    return table;
  options.encoding = training->encoding;
  return {input, options, progress};
}

}  // namespace

Listing readListing(const Input& input, const ImportOptions& options, const Progress& progress,
                    const Listing* training, std::size_t blockBytes) {
  TableSample table = sampleOf(input, options, progress, training);
  TablePlan plan;
  planTable(table, options, plan, training != nullptr ? &training->plan : nullptr);
  DataRows rows(table, plan, options, training);
  ListingWriter& writer = rows.writer;
  RowSelector& selector = rows.selector;
  const TableReading reading{table, plan, options, progress, rows};
  Question ratingsProblem;
  if (plan.isWide()) {
    ratingsProblem = WideReader(reading).read();
  } else if (plan.layout == Layout::Adjacency) {
    readAdjacency(reading);
  } else {
    readList(reading, blockBytes);
  }
  if (const QString warning = table.traits().warning; !warning.isEmpty())
    plan.doubts.raise({warning,
                       {{"Move a record that has it to the top of the file or, to go on without it, use",
                         {{"accept-doubts", QString()}}}}});
  if (const QString warning = warningAboutParts(input); !warning.isEmpty()) plan.doubts.warn(warning);
  if (training == nullptr && !table.isCut()) selector.doubtUnmatchedValues();
  selector.doubtMixedKinds();
  writer.listing().summary.rowsFiltered = selector.rowsLeftOut();
  Listing listing = std::move(writer).finish();
  listing.preprocessing = selector.description() + listing.preprocessing;
  listing.encoding = table.traits().encoding;
  if (options.encoding.isEmpty() && isGuess(listing.encoding)) {
    listing.summary.assumptions.push_back({QString("The encoding %1 is a guess.").arg(listing.encoding),
                                           {{"If names look wrong, set", {{"encoding"}}}}});
  }
  listing.ratingsProblem = ratingsProblem;
  listing.summary.format = describeReading(table.traits(), plan);
  listing.isCut = table.isCut();
  refuseEmptyIds(table, plan, listing);
  if (listing.users.empty() && !(listing.isCut && listing.summary.rowsFiltered > 0)) {
    throw Error(QString("%1 has no row with a user, an item and a usable value. It was read as %2.")
                    .arg(table.label(), listing.summary.format));
  }
  listing.plan = std::move(plan);
  return listing;
}

}  // namespace asnmf
