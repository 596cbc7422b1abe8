#include <algorithm>

#include "core/io/fields/fields.h"
#include "core/io/formats/formats.h"

namespace asnmf {
namespace {

bool isItemHeading(std::string_view text) {
  return text.size() > 1 && text.ends_with(':') && std::all_of(text.begin(), text.end() - 1, isDigit);
}

// A line "item:" heads that item's lines "user,rating,date". The probe and qualifying files have fewer
// fields.
class NetflixRows : public RowSource {
 public:
  NetflixRows(const FileToOpen& file, std::string_view firstEntry) : lines_(splitText(file, {","})) {
    header = {"user", "item"};
    const auto commas = std::ranges::count(firstEntry, ',');
    if (commas > 1 || (commas == 1 && isNumber(trimmed(firstEntry.substr(firstEntry.find(',') + 1)))))
      header.emplace_back("rating");
    if (std::ssize(header) - 2 < commas) header.emplace_back("date");
  }

  bool next(Row& row) override {
    while (lines_->next(row)) {
      if (isItemHeading(row[0])) {
        item_ = row[0].substr(0, row[0].size() - 1);
      } else if (!item_.empty()) {
        row.fields.insert(row.fields.begin() + 1, item_);
        return true;
      }
    }
    return false;
  }

  TableTraits traits() const override {
    return {.format = "Netflix Prize file",
            .encoding = lines_->traits().encoding,
            .hasHeader = true,
            .isList = true,
            .isOnlyList = true};
  }

 private:
  std::unique_ptr<RowSource> lines_;
  std::string item_;
};

}  // namespace

std::unique_ptr<RowSource> openNetflix(const FileToOpen& file) {
  const auto first = std::ranges::find_if_not(file.head(), startsComment);
  const auto entry = std::find_if_not(first, file.head().end(), isItemHeading);
  // "1:" followed by "2: 5 7" is an adjacency list whose first user has no items.
  if (entry == first || entry == file.head().end() || entry->find(": ") != std::string::npos) return nullptr;
  return std::make_unique<NetflixRows>(file, *entry);
}

}  // namespace asnmf
