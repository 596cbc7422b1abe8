#include <QDateTime>
#include <QTimeZone>

#include <algorithm>

#include "core/io/fields/column_names.h"
#include "core/io/fields/dates.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/workbook.h"
#include "core/io/options/import_limits.h"
#include "core/io/options/import_question.h"
#include "core/io/streams/text_stream.h"

namespace asnmf {
namespace {

using namespace Qt::Literals::StringLiterals;

class SheetRows : public RowSource {
 public:
  SheetRows(const FileToOpen& file, std::shared_ptr<const Workbook> book, const Workbook::Sheet& sheet)
      : label_(file.input.label()),
        book_(std::move(book)),
        name_(sheet.name),
        xml_(file.input, sheet.member, file.progress) {}

  bool next(Row& row) override {
    while (!ended_ && xml_.next()) {
      if (xml_.opens("row"_L1)) {
        const qint64 stated = xml_.attribute("r"_L1).toInt();
        line_ = stated > 0 ? stated : line_ + 1;
        cells_.clear();
        nextColumn_ = bytesInRow_ = 0;
      } else if (xml_.opens("c"_L1)) {
        readCell();
      } else if (xml_.closes("row"_L1) && !cells_.empty()) {
        row.line = line_;
        row.fields.assign(cells_.begin(), cells_.end());
        return true;
      }
    }
    ended_ = true;
    return false;
  }

  TableTraits traits() const override {
    TableTraits traits{.format = QString("workbook, sheet \"%1\"").arg(name_),
                       .sheet = name_,
                       .rowNoun = "row",
                       .isText = false};
    for (const Workbook::Sheet& sheet : book_->sheets) traits.sheets << sheet.name;
    return traits;
  }

 private:
  void readCell() {
    constexpr std::size_t kLastColumn = 16'384;
    std::size_t column = 0;
    for (const QChar letter : xml_.attribute("r"_L1)) {
      if (letter >= 'A' && letter <= 'Z' && column <= kLastColumn)
        column = column * 26 + (letter.unicode() - 'A' + 1);
    }
    nextColumn_ = column > 0 ? column : nextColumn_ + 1;
    if (nextColumn_ > kLastColumn)
      xml_.fail(QString("in row %1, a cell lies past the last column.").arg(line_));
    const QString type = xml_.attribute("t"_L1);
    const std::size_t style = xml_.attribute("s"_L1).toUInt();
    const std::string text = shown(xml_.textUntil("c"_L1), type, style);
    if (trimmed(text).empty()) return;
    if ((bytesInRow_ += text.size()) > kMaxLineBytes) refuseLongLine(label_, line_);
    cells_.resize(std::max(cells_.size(), nextColumn_));
    cells_[nextColumn_ - 1] = trimmed(text);
  }

  std::string shown(const std::string& stored, const QString& type, std::size_t styleIndex) const {
    if (stored.empty()) return {};
    if (type == "s"_L1) {
      const double index = parseNumber(stored).value_or(-1);
      if (index < 0 || index >= static_cast<double>(book_->sharedStrings.size()))
        xml_.fail(QString("in row %1, a cell's text is missing.").arg(line_));
      return book_->sharedStrings[static_cast<std::size_t>(index)];
    }
    if (type == "b"_L1) return stored == "0" ? "FALSE" : "TRUE";
    if (!type.isEmpty() && type != "n"_L1) return stored;
    const Workbook::Style style =
        styleIndex < book_->styles.size() ? book_->styles[styleIndex] : Workbook::Style{};
    constexpr double kDaysFrom1900To1904 = 1462;
    constexpr double kLastDate = 2'958'465;  // 31 December 9999.
    if (const double days = style.isDate || style.hasHours ? parseNumber(stored).value_or(-1) : -1;
        days >= 0 && days <= kLastDate) {
      const auto time =
          static_cast<qint64>(fromSerialDate(days + (book_->datesFrom1904 ? kDaysFrom1900To1904 : 0)));
      const auto format = time % 1000 == 0 ? Qt::ISODate : Qt::ISODateWithMs;
      static const QTimeZone utc = QTimeZone::utc();
      const QDateTime moment = QDateTime::fromMSecsSinceEpoch(time, utc);
      // A time of day is stored as a fraction of day 0.
      return (days < 1 ? moment.time().toString(format) : moment.toString(format).chopped(1)).toStdString();
    }
    std::string number = plainNumber(stored);
    if (number.size() < style.paddedDigits && std::ranges::all_of(number, isDigit)) {
      number.insert(0, style.paddedDigits - number.size(), '0');
    }
    return number;
  }

  QString label_;
  std::shared_ptr<const Workbook> book_;
  QString name_;
  XmlPart xml_;
  std::vector<std::string> cells_;
  std::int64_t line_ = 0;
  std::size_t nextColumn_ = 0;
  std::size_t bytesInRow_ = 0;
  bool ended_ = false;
};

enum class SheetContent { Notes, Table, Pairs };

SheetContent contentOf(SheetRows rows) {
  constexpr int kRows = 50;
  int tableRows = 0;
  Row row;
  for (int count = 0; count < kRows && rows.next(row); ++count) {
    if (namesUserAndItem(row.fields)) return SheetContent::Pairs;
    tableRows += std::ssize(row.fields) - std::ranges::count(row.fields, std::string_view()) > 1 ? 1 : 0;
  }
  return tableRows > 1 ? SheetContent::Table : SheetContent::Notes;
}

// The named sheet, or else the only one that is most like data.
const Workbook::Sheet& chooseSheet(const FileToOpen& file, const std::shared_ptr<const Workbook>& book) {
  const auto& sheets = book->sheets;
  if (sheets.empty()) throw Error(QString("The workbook %1 has no sheet.").arg(file.input.label()));
  QStringList names;
  for (const Workbook::Sheet& sheet : sheets) names << sheet.name;
  if (const QString& wanted = file.options.sheet; !wanted.isEmpty()) {
    const qsizetype index = names.contains(wanted) ? names.indexOf(wanted) : wanted.toInt() - qsizetype{1};
    if (index >= 0 && index < names.size()) return sheets[index];
    throw ImportQuestion(QString("%1 has no sheet \"%2\".").arg(file.input.label(), wanted),
                         oneOf("Use", "sheet", names));
  }
  if (sheets.size() == 1) return sheets[0];
  SheetContent best = SheetContent::Notes;
  QStringList candidates;
  for (const Workbook::Sheet& sheet : sheets) {
    if (sheet.hidden) continue;
    const SheetContent content = contentOf(SheetRows(file, book, sheet));
    if (content > best) candidates.clear();
    best = std::max(best, content);
    if (content == best) candidates << sheet.name;
  }
  if (candidates.size() == 1) return sheets[names.indexOf(candidates[0])];
  throw ImportQuestion(QString("%1 has several sheets that may hold the data.").arg(file.input.label()),
                       oneOf("Use", "sheet", candidates.isEmpty() ? names : candidates));
}

}  // namespace

std::unique_ptr<RowSource> openWorkbook(const FileToOpen& file) {
  if (!listMembers(file.input, file.progress)) return nullptr;
  const auto book = std::make_shared<const Workbook>(readWorkbook(file.input, file.progress.silent()));
  return std::make_unique<SheetRows>(file, book, chooseSheet(file, book));
}

}  // namespace asnmf
