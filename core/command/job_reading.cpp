#include <charconv>
#include <cmath>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/command/job_files.h"

namespace asnmf {
namespace {

// A file of numbers, with commas or spaces between them.
class NumberFile {
 public:
  NumberFile(const QDir& folder, const QString& name, const Progress& progress)
      : name_(name), file_(folder.filePath(name)), progress_(progress) {
    if (!QFileInfo(file_).isFile() || !file_.open(QIODevice::ReadOnly))
      throw Error(QString("The command left no %1 in its job folder.").arg(name));
    if (file_.peek(3) == "\xEF\xBB\xBF") file_.skip(3);
  }

  // Moves to the next line that has any text.
  bool next() {
    for (cells_.clear(); cells_.empty();) {
      progress_.check();
      const qint64 length = file_.readLine(line_.data(), std::ssize(line_));
      if (length <= 0) return false;
      ++lineNumber_;
      if (length + 1 == std::ssize(line_)) fail("the line is too long");
      constexpr std::string_view kBetween = ", \t\r\n\"";
      const std::string_view text(line_.data(), length);
      for (std::size_t end = 0, start = 0; (start = text.find_first_not_of(kBetween, end)) != text.npos;) {
        end = text.find_first_of(kBetween, start);
        cells_.push_back(text.substr(start, end - start));
      }
    }
    return true;
  }

  const std::vector<std::string_view>& cells() const { return cells_; }

  // It may be infinite.
  double number(std::size_t column) const {
    const std::string_view cell = cells_[column];
    double value = NAN;
    if (std::from_chars(cell.data(), cell.data() + cell.size(), value).ptr != cell.data() + cell.size() ||
        std::isnan(value))
      fail(QString("“%1” is not a number").arg(textOf(column)));
    return value;
  }

  // The index of the user or item whose number stands there.
  Index indexIn(std::size_t column, const std::vector<Index>& numbered, const char* kind) const {
    const double value = number(column);
    if (value < 0 || value >= static_cast<double>(numbered.size()) || value != std::floor(value)) {
      fail(QString("there is no %1 %2. The %1s are numbered from 0 to %3")
               .arg(kind, textOf(column), QString::number(numbered.size() - 1)));
    }
    return numbered[static_cast<std::size_t>(value)];
  }

  QString textOf(std::size_t column) const {
    return QString::fromStdString(std::string(cells_[column].substr(0, 30)));
  }

  [[noreturn]] void fail(const QString& cause) const {
    throw Error(QString("%1, line %2: %3.").arg(name_, QString::number(lineNumber_), cause));
  }

 private:
  QString name_;
  QFile file_;
  const Progress& progress_;
  std::string line_ = std::string(std::size_t{4} << 20, '\0');
  std::vector<std::string_view> cells_;
  std::int64_t lineNumber_ = 0;
};

double mostAnswerBytes() {
  return usableMemory() / 4;
}

// With a further column of `constant`, unless that is 0. Rows without a number stay 0.
Matrix readFactorFile(const QDir& folder, const QString& name, const std::vector<Index>& numbered, Index rows,
                      const QString& kind, float constant, const Progress& progress) {
  // Below this, no sum of products overflows.
  constexpr double kLargest = 1e15;
  NumberFile file(folder, name, progress);
  Matrix factors;
  int columns = 0;
  std::int64_t read = 0;
  const QString wanted = formatCount(std::ssize(numbered), kind);
  for (; file.next(); ++read) {
    const auto found = static_cast<int>(file.cells().size());
    if (read == 0) {
      columns = found;
      if (sizeof(float) * static_cast<double>(rows) * columns > mostAnswerBytes())
        file.fail("so many factors do not fit in memory");
      factors = Matrix(rows, columns + (constant != 0 ? 1 : 0));
    }
    if (read == std::ssize(numbered))
      file.fail(QString("there are more rows than the job's %1. The file takes no header").arg(wanted));
    if (found != columns)
      file.fail(
          QString("the row has %1, and the first has %2").arg(formatCount(found, "number")).arg(columns));
    for (int column = 0; column < columns; ++column) {
      const double value = file.number(column);
      if (std::abs(value) > kLargest)
        file.fail(QString("the factor %1 is too large").arg(file.textOf(column)));
      factors(numbered[read], column) = static_cast<float>(value);
    }
    if (constant != 0) factors(numbered[read], columns) = constant;
  }
  if (read < std::ssize(numbered))
    throw Error(QString("%1 has %2, and the job has %3.").arg(name, formatCount(read, "row"), wanted));
  // pandas and R write one unless they are told not to.
  const auto isNumbered = [&](Index row) {
    return factors(row, 0) - factors(numbered.front(), 0) ==
           std::ranges::lower_bound(numbered, row) - numbered.begin();
  };
  if (columns > 1 && read > 3 && std::ranges::all_of(numbered, isNumbered))
    throw Error(QString("The first column of %1 numbers its rows. Write only the factors.").arg(name));
  return factors;
}

Factors readFactorFiles(const QDir& folder, const TrainingData& data, const Numbering& numbering,
                        const Progress& progress) {
  // The program predicts ratings in the file's units, and Factors hold them shifted.
  const float shift = -data.offset();
  Factors factors{
      readFactorFile(folder, "U.csv", numbering.users, data.users(), "user", shift != 0 ? 1 : 0, progress),
      readFactorFile(folder, "V.csv", numbering.items, data.items(), "item", shift, progress)};
  if (factors.users.columns() != factors.items.columns())
    throw Error("U.csv and V.csv have different numbers of columns.");
  return factors;
}

struct ListedItem {
  Index item;
  double score;
};

std::vector<std::vector<ListedItem>> readListedItems(const QDir& folder, const TrainingData& data,
                                                     const Numbering& numbering, const Progress& progress) {
  NumberFile file(folder, "top.csv", progress);
  std::vector<std::vector<ListedItem>> byUser(data.users());
  const std::vector<std::string_view> header{"user", "item", "score"};
  for (std::int64_t read = 0; file.next(); ++read) {
    if (read == 0 && file.cells() == header) continue;
    const bool isOtherHeader = read == 0 && file.textOf(0).at(0).isLetter();
    if (file.cells().size() != header.size() || isOtherHeader)
      file.fail("expected the three columns user,item,score");
    std::vector<ListedItem>& listed = byUser[file.indexIn(0, numbering.users, "user")];
    if (listed.size() == numbering.items.size())
      file.fail(QString("user %1 has more rows than there are items").arg(file.textOf(0)));
    if (2 * sizeof(ListedItem) * static_cast<double>(read) > mostAnswerBytes())
      file.fail("so many rows do not fit in memory");
    listed.push_back({file.indexIn(1, numbering.items, "item"), file.number(2)});
    // Programs mask an item with −∞.
    if (listed.back().score == HUGE_VAL) file.fail("the score is infinite");
  }
  return byUser;
}

std::vector<std::vector<ScoredItem>> readTopFile(const QDir& folder, const TrainingData& data,
                                                 const Numbering& numbering, int top,
                                                 const Progress& progress) {
  if (usesValues(data.task))
    throw Error("Top lists predict no ratings. Write U.csv and V.csv for this task.");
  std::vector<std::vector<ListedItem>> byUser = readListedItems(folder, data, numbering, progress);
  const auto numberOf = [&](Index item) {
    return std::ranges::lower_bound(numbering.items, item) - numbering.items.begin();
  };
  std::vector<std::vector<ScoredItem>> lists(data.users());
  for (int number = 0; const Index user : numbering.users) {
    progress.check();
    std::vector<ListedItem> listed = std::move(byUser[user]);
    const QString subject = QString("In top.csv, user %1 has ").arg(number++);
    std::ranges::sort(listed, {}, &ListedItem::item);
    if (const auto twice = std::ranges::adjacent_find(listed, {}, &ListedItem::item); twice != listed.end())
      throw Error(subject + QString("item %1 twice.").arg(numberOf(twice->item)));
    // Seen items do no harm where the list is whole without them.
    const auto seen =
        std::erase_if(listed, [&](ListedItem entry) { return data.hidden().row(user).contains(entry.item); });
    const auto needed =
        std::min<std::int64_t>(top, std::ssize(numbering.items) - data.byUser.row(user).size());
    if (std::ssize(listed) < needed) {
      throw Error(subject + QString("%1 where %2 are needed%3.")
                                .arg(formatCount(std::ssize(listed), "new item"), formatCount(needed),
                                     seen > 0 ? ", and " + formatCount(static_cast<std::int64_t>(seen)) +
                                                    " that the user has in train.csv"
                                              : QString()));
    }
    std::ranges::stable_sort(listed, std::greater(), &ListedItem::score);
    for (const auto& [item, score] : listed)
      lists[user].push_back({item, static_cast<float>(std::clamp(score, -1e30, 1e30))});
    // Rounding must not tie scores that differ.
    for (std::size_t place = 1; place < listed.size(); ++place) {
      const float above = lists[user][place - 1].score;
      float& own = lists[user][place].score;
      own = listed[place].score == listed[place - 1].score ? above
                                                           : std::min(own, std::nextafter(above, -HUGE_VALF));
    }
  }
  return lists;
}

}  // namespace

JobAnswer readAnswer(const QDir& folder, const TrainingData& data, int top, const Progress& progress) {
  const bool hasFactors = folder.exists("U.csv") || folder.exists("V.csv");
  if (hasFactors == folder.exists("top.csv")) {
    throw Error(hasFactors ? "The command wrote both factors and top.csv. Write only one of them."
                           : "The command wrote neither U.csv and V.csv nor top.csv into its job folder.");
  }
  const Numbering numbering = Numbering::of(data);
  JobAnswer answer;
  if (hasFactors) answer.factors = readFactorFiles(folder, data, numbering, progress);
  if (!hasFactors) answer.lists = readTopFile(folder, data, numbering, top, progress);
  return answer;
}

}  // namespace asnmf
