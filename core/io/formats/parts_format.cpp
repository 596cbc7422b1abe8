#include <QRegularExpression>
#include <QUrl>

#include <algorithm>

#include "core/io/fields/column_names.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/formats.h"

namespace asnmf {
namespace {

// The rows of each file of a table in turn, in the columns of the first.
class PartsRows : public RowSource {
 public:
  explicit PartsRows(const FileToOpen& file) : file_(file) {
    if (!openNextPart()) throw Error(QString("%1 is empty.").arg(file.input.label()));
  }

  bool next(Row& row) override {
    while (!Aligned(*this, *rows_).next(row)) {
      if (!openNextPart()) return false;
    }
    return true;
  }

  bool readInBlocks(const BlockReader& read, std::size_t blockBytes) override {
    const auto readAligned = [&](RowStream& block) {
      Aligned aligned(*this, block);
      return read(aligned);
    };
    do {
      if (!rows_->readInBlocks(readAligned, blockBytes)) readAligned (*rows_)();
    } while (openNextPart());
    return true;
  }

  TableTraits traits() const override {
    TableTraits traits = rows_->traits();
    if (file_.input.parts.size() > 1) traits.format += QString(" in %1 parts").arg(file_.input.parts.size());
    traits.expectedRows *= file_.input.parts.size();
    return traits;
  }

  void skipRemainingParts() {
    while (openNextPart()) file_.progress.check();
  }

 private:
  // Rows of the current part as rows of the table.
  struct Aligned final : RowStream {
    Aligned(const PartsRows& whole, RowStream& part) : table(whole), rows(part) {}

    bool next(Row& row) override {
      if (!rows.next(row)) return false;
      row.line += table.part_ * kLinesPerPart;
      if (table.isAligned_) return true;
      row.fields.resize(std::max(row.fields.size(), table.header.size() - table.partition_.size()));
      row.fields.insert(row.fields.end(), table.partition_.begin(), table.partition_.end());
      given = row.fields;
      for (std::size_t column = 0; column < table.sources_.size(); ++column)
        row.fields[column] = given[table.sources_[column]];
      return true;
    }

    const PartsRows& table;
    RowStream& rows;
    std::vector<std::string_view> given;
  };

  bool openNextPart() {
    while (++part_ < file_.input.parts.size()) {
      const Input part = file_.input.child(file_.input.parts[part_]);
      // A worker that had no rows leaves an empty text file.
      if (!part.fileName().endsWith(".parquet") && ByteStream(part, file_.progress.silent()).read().empty())
        continue;
      const std::unique_ptr<RowSource> before =
          std::exchange(rows_, openRows(part, file_.options, file_.progress));
      const TableTraits traits = rows_->traits();
      file_.options.separator = traits.separator;
      if (before && before->traits().format != traits.format && traits.sheet.isEmpty()) refusePart();
      if (Row first; !rows_->header.empty()) {
        alignColumns(rows_->header, !before);
      } else if (rows_->next(first) && file_.options.header != HeaderRow::No && isHeader(first)) {
        alignColumns({first.fields.begin(), first.fields.end()}, !before);
      } else {
        if (!header.empty() && (!isAligned_ || first.fields.size() != header.size())) refusePart();
        rows_ = openRows(part, file_.options, file_.progress);
      }
      return true;
    }
    return false;
  }

  bool isHeader(const Row& first) const {
    for (std::size_t column = 0; column < std::min(header.size(), first.fields.size()); ++column) {
      if (!header[column].empty() && header[column] == first.fields[column]) return true;
    }
    return namesUserAndItem(first.fields) || idNameScore(first[0]) >= kSureName;
  }

  // A folder such as year=2024 gives every row below it a further column.
  void alignColumns(std::vector<std::string> names, bool isFirst) {
    static const QRegularExpression folder("([^/=]+)=([^/]*)/");
    partition_.clear();
    for (const QRegularExpressionMatch& match : folder.globalMatch(file_.input.parts[part_])) {
      if (std::ranges::count(names, match.captured(1).toStdString()) > 0) continue;
      names.push_back(match.captured(1).toStdString());
      const QString cell = QUrl::fromPercentEncoding(match.captured(2).toUtf8()).trimmed();
      partition_.push_back(cell == "__HIVE_DEFAULT_PARTITION__" ? "" : cell.toStdString());
    }
    if (isFirst) header = names;
    if (!std::ranges::is_permutation(names, header)) {
      const auto [own, usual] = std::ranges::mismatch(names, header);
      if (names.size() != header.size()) refusePart();
      throw Error(
          QString("%1 has the column %2 where %3 has %4. To read them as one table, rename either.")
              .arg(file_.input.parts[part_], quotedField(*own), file_.input.parts[0], quotedField(*usual)));
    }
    isAligned_ = names == header && partition_.empty();
    sources_.clear();
    for (std::size_t column = 0; names != header && column < names.size(); ++column)
      sources_.push_back(std::ranges::find(names, header[column]) - names.begin());
  }

  [[noreturn]] void refusePart() const {
    throw Error(
        QString(
            "The parts %1 and %2 have different columns or formats. Keep each table in a folder of its own.")
            .arg(file_.input.parts[0], file_.input.parts[part_]));
  }

  FileToOpen file_;
  qsizetype part_ = -1;
  std::unique_ptr<RowSource> rows_;
  std::vector<std::string> partition_;
  std::vector<std::size_t> sources_;  // Where the part has each column; empty if in the same place.
  bool isAligned_ = true;
};

}  // namespace

void requireLikeParts(const FileToOpen& file) {
  PartsRows(file).skipRemainingParts();
}

std::unique_ptr<RowSource> openParts(const FileToOpen& file) {
  return file.input.parts.isEmpty() ? nullptr : std::make_unique<PartsRows>(file);
}

}  // namespace asnmf
