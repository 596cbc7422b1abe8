#include <QRegularExpression>

#include <charconv>

#include "core/base/text.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/formats.h"

namespace asnmf {
namespace {

// Rows are users and columns are items; their numbers, counted from 1, are the ids.
class MatrixMarketRows : public RowSource {
 public:
  MatrixMarketRows(const FileToOpen& file, const QStringList& banner)
      : label_(file.input.label()),
        lines_(splitText(file, {" ", Quoting::None})),
        dense_(banner.value(2) == "array"),
        pattern_(banner.value(3) == "pattern"),
        symmetric_(banner.value(4) == "symmetric") {
    static const QRegularExpression supported(
        "^matrix (coordinate (real|double|integer|unsigned-integer|pattern) (general|symmetric)|array "
        "(real|double|integer) general)$");
    const QString kind = banner.mid(1).join(' ');
    if (!supported.match(kind).hasMatch()) {
      throw Error(
          QString(
              "%1 is a Matrix Market \"%2\". Only real, integer and pattern matrices can be read: general "
              "ones, and symmetric ones in coordinate form.")
              .arg(label_, kind));
    }
    header = {"user", "item", "value"};
    header.resize(pattern_ ? 2 : 3);
    Row size;
    if (!nextLine(size) || size.fields.size() != (dense_ ? 2 : 3))
      fail(size, "expected the size of the matrix");
    constexpr std::int64_t kLargest = std::numeric_limits<std::int32_t>::max();
    rows_ = count(size, 0, 1, kLargest);
    columns_ = count(size, 1, 1, kLargest);
    promised_ = dense_ ? rows_ * columns_ : count(size, 2, 0, kLargest);
  }

  bool next(Row& row) override {
    if (std::exchange(mirrorDue_, false)) {
      std::swap(user_, item_);
    } else if (!readEntry(row)) {
      return false;
    }
    row.line = line_;
    row.fields.assign({user_, item_});
    if (!pattern_) row.fields.emplace_back(value_);
    return true;
  }

  TableTraits traits() const override {
    return {.format = "Matrix Market",
            .encoding = lines_->traits().encoding,
            .matrixSize = {static_cast<int>(columns_), static_cast<int>(rows_)},
            .hasHeader = true,
            .isList = true,
            .isOnlyList = true};
  }

 private:
  bool nextLine(Row& row) {
    while (lines_->next(row)) {
      if (!row[0].starts_with('%')) return true;
    }
    return false;
  }

  bool readEntry(Row& row) {
    while (nextLine(row)) {
      const std::int64_t position = entries_++;
      const std::size_t fields = dense_ ? 1 : pattern_ ? 2 : 3;
      if (entries_ > promised_) fail(row, "there are more entries than the size line promises");
      if (row.fields.size() != fields)
        fail(row, "expected " + formatCount(static_cast<int>(fields), "field"));
      // An array is written column by column, with 0 as its filler.
      if (dense_ && parseNumber(row[0]) == 0.0) continue;
      user_ = std::to_string(dense_ ? position % rows_ + 1 : count(row, 0, 1, rows_));
      item_ = std::to_string(dense_ ? position / rows_ + 1 : count(row, 1, 1, columns_));
      value_ = row.fields.back();
      line_ = row.line;
      mirrorDue_ = symmetric_ && user_ != item_;
      return true;
    }
    if (entries_ == promised_) return false;
    throw Error(QString("%1 is cut short: its size line promises %2 entries, and it has %3.")
                    .arg(label_, formatCount(promised_), formatCount(entries_)));
  }

  std::int64_t count(const Row& row, int column, std::int64_t low, std::int64_t high) const {
    const std::string_view field = row[column];
    std::int64_t number = -1;
    const char* end = field.data() + field.size();
    if (std::from_chars(field.data(), end, number).ptr != end || number < low || number > high) {
      fail(row, QString("%1 is not a whole number from %2 to %3")
                    .arg(quotedField(field), formatCount(low), formatCount(high)));
    }
    return number;
  }

  [[noreturn]] void fail(const Row& row, const QString& cause) const {
    throw Error(QString("%1, line %2: %3.").arg(label_, QString::number(row.line), cause));
  }

  QString label_;
  std::unique_ptr<RowSource> lines_;
  bool dense_;
  bool pattern_;
  bool symmetric_;
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 0;
  std::int64_t promised_ = 0;
  std::int64_t entries_ = 0;
  bool mirrorDue_ = false;
  std::int64_t line_ = 0;
  std::string user_;
  std::string item_;
  std::string value_;
};

}  // namespace

std::unique_ptr<RowSource> openMatrixMarket(const FileToOpen& file) {
  const QStringList banner = toText(file.head()[0]).simplified().toLower().split(' ');
  if (!banner[0].endsWith("%matrixmarket")) return nullptr;
  return std::make_unique<MatrixMarketRows>(file, banner);
}

}  // namespace asnmf
