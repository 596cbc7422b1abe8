#include "core/io/building/dataset_builder.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>

#include "core/base/text.h"
#include "core/io/building/activity_filter.h"
#include "core/io/building/merged_ids.h"
#include "core/io/building/sort_stoppably.h"
#include "core/io/building/user_groups.h"
#include "core/io/options/import_question.h"
#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

class DatasetBuilder {
 public:
  DatasetBuilder(std::span<Listing> files, const ImportOptions& options, const Progress& progress)
      : files_(files), options_(options), progress_(progress) {}

  Dataset build() && {
    progress_.report("Merging repeated pairs");
    describeFiles();
    std::vector<const IdPool*> userPools;
    std::vector<const IdPool*> itemPools;
    for (const Listing& file : files_) {
      userPools.push_back(&file.userIds);
      itemPools.push_back(&file.itemIds);
    }
    users_ = mergeIds(userPools, "user", options_, dataset_, progress_);
    items_ = mergeIds(itemPools, "item", options_, dataset_, progress_);
    for (Listing& file : files_) {
      file.userIds = {};
      file.itemIds = {};
    }
    chooseTitles();
    renumberEntries();
    dataset_.users = IdTable(std::move(users_.ids));
    dataset_.items = IdTable(std::move(items_.ids));
    dataset_.pairs.columns = dataset_.items.size();
    mergeRepeats();
    dataset_.summary.notes.removeDuplicates();
    return std::move(dataset_);
  }

 private:
  // The rows of entries_ that hold one pair, or one group.
  struct Rows {
    std::size_t first;
    std::size_t end;
  };

  // The rows of the pair that starts at `first`.
  Rows pairAt(std::size_t first, std::size_t limit) const {
    std::size_t end = first + 1;
    while (end < limit && entries_.items[end] == entries_.items[first] &&
           entries_.users[end] == entries_.users[first])
      ++end;
    return {first, end};
  }
  void readEvents(Rows rows, std::vector<Event>& events) const {
    events.clear();
    for (std::size_t row = rows.first; row < rows.end; ++row) {
      events.push_back({entries_.times.empty() ? kNoTime : entries_.times[row],
                        entries_.nanoseconds.empty() ? 0 : entries_.nanoseconds[row], entries_.values[row]});
    }
  }
  bool isTestFile(std::size_t file) const { return file > 0 && file + 1 == files_.size(); }

  void describeFiles() {
    const Listing& training = files_[0];
    dataset_.summary = training.summary;
    dataset_.rules = rulesOf(options_);
    // Summed, the repeats of a file without values are counts.
    dataset_.hasValues = !training.values.empty() || options_.merge == Merge::Sum;
    dataset_.timeProblem = training.timeProblem;
    dataset_.ratingsProblem = training.ratingsProblem;
    dataset_.timesAreOrder = options_.timeFromOrder;
    dataset_.preprocessing = training.preprocessing;
    dataset_.warnings = training.plan.doubts.warnings();
    for (std::size_t file = 1; file < files_.size(); ++file)
      describeHeldOutFile(files_[file], isTestFile(file));
  }

  void describeHeldOutFile(const Listing& test, bool isTest) {
    const Listing& training = files_[0];
    ImportSummary& summary = dataset_.summary;
    const QString label = isTest ? "Test file: " : "Validation file: ";
    summary.rowsRead += test.summary.rowsRead;
    summary.rowsFiltered += test.summary.rowsFiltered;
    summary.zerosUnrated += test.summary.zerosUnrated;
    summary.valuesMissing += test.summary.valuesMissing;
    summary.rowsWithoutId += test.summary.rowsWithoutId;
    summary.rowsSkipped += test.summary.rowsSkipped;
    for (const QString& note : test.summary.notes) {
      if (!training.summary.notes.contains(note)) summary.notes << label + note;
    }
    for (const QString& step : test.preprocessing) dataset_.preprocessing << label + step;
    dataset_.warnings += test.plan.doubts.warnings();
    if (dataset_.timeProblem.isEmpty()) dataset_.timeProblem = test.timeProblem;
    if (dataset_.ratingsProblem.isEmpty()) dataset_.ratingsProblem = test.ratingsProblem;
    if (!training.values.empty() && test.values.empty()) {
      dataset_.ratingsProblem = {QString("The %1 file has no values to compare predictions with.")
                                     .arg(isTest ? "test" : "validation"),
                                 {{"Name one that has with", {{isTest ? "test" : "valid"}}}}};
    }
  }

  // Gives each entry the places of its ids, or kNoId as its user if it lacks one or is set aside as unrated.
  void renumberEntries() {
    constexpr std::size_t kChunk = 262'144;
    enum Kind { WithoutId, Unrated, Kept, Zero, One, Positive, Kinds };
    std::array<std::atomic<std::int64_t>, Kinds> totals{};
    for (std::size_t file = 0; file < files_.size(); ++file) {
      Listing& listing = files_[file];
      forEachChunk(listing.size(), kChunk, progress_, [&](std::size_t first, std::size_t end) {
        std::array<std::int64_t, Kinds> counts{};
        for (std::size_t row = first; row < end; ++row) {
          const Index user = users_.places[file][std::exchange(listing.users[row], kNoId)];
          const Index item = listing.items[row] = items_.places[file][listing.items[row]];
          const float value = listing.values.empty() ? 1 : storedValue(listing.values[row]);
          if (user == kNoId || item == kNoId) {
            ++counts[WithoutId];
          } else if (options_.zeros == Zeros::Unrated && value == 0) {
            ++counts[Unrated];
          } else {
            listing.users[row] = user;
            ++counts[Kept];
            counts[Zero] += value == 0 ? 1 : 0;
            counts[One] += value == 1 ? 1 : 0;
            counts[Positive] += value > 0 ? 1 : 0;
          }
        }
        for (int kind = 0; kind < Kinds; ++kind) totals[kind] += counts[kind];
      });
    }
    dataset_.summary.rowsWithoutId += totals[WithoutId];
    dataset_.summary.zerosUnrated += totals[Unrated];
    // Flags and counts are mostly 1, which no scale of ratings is.
    dataset_.rules.zeroIsNoInteraction =
        files_[0].plan.valuesAreAmounts() || totals[One] * 2 > totals[Positive];
    if (options_.zeros == Zeros::Automatic && totals[Zero] * 2 > totals[Kept]) {
      dataset_.ratingsProblem = {
          QString("Most values (%1 of %2) are 0, which may be a rating or may mean not rated.")
              .arg(formatCount(totals[Zero].load()), formatCount(totals[Kept].load())),
          oneOf("Use", "zeros", {"rating", "unrated"})};
    }
  }

  // Puts each pair's rows of one file in the order of its events. Gives whether any pair repeats.
  bool sortRepeats(const Rows group) {
    bool repeats = false;
    std::vector<Event> events;
    for (std::size_t first = group.first; first < group.end;) {
      Rows rows = pairAt(first, group.end);
      if (rows.end == ++first) continue;
      repeats = true;
      rows = ofFirstFile(rows);
      readEvents(rows, events);
      sortStoppably(events.begin(), events.end(), std::less(), progress_);
      for (first = rows.first; const Event& event : events) {
        if (!entries_.times.empty()) entries_.times[first] = event.time;
        if (!entries_.nanoseconds.empty()) entries_.nanoseconds[first] = event.nanoseconds;
        entries_.values[first++] = event.value;
      }
    }
    return repeats;
  }

  void keepUnmerged() {
    Dataset rows;
    rows.users = dataset_.users;
    rows.items = dataset_.items;
    rows.pairs = {rows.items.size(), std::vector<std::int64_t>(rows.users.size() + 1), entries_.items,
                  entries_.values};
    rows.times = entries_.times;
    rows.nanoseconds = entries_.nanoseconds;
    const RowRules& rules = dataset_.rules;
    for (std::size_t first = 0; first < entries_.users.size();) {
      progress_.check();
      const Rows pair = pairAt(first, entries_.users.size());
      rows.pairs.offsets[entries_.users[first] + 1] += static_cast<std::int64_t>(pair.end - first);
      // A row is an interaction by itself, or as the play that brings a count up to the minimum or beyond.
      for (float sum = 0; first < pair.end; ++first) {
        const float value = entries_.values[first];
        sum += value;
        const bool addsUp = rules.merge == Merge::Sum && value > 0 && rules.isInteraction(sum);
        rows.isInteraction.push_back(addsUp || rules.isInteraction(value) ? 1 : 0);
      }
    }
    std::partial_sum(rows.pairs.offsets.begin(), rows.pairs.offsets.end(), rows.pairs.offsets.begin());
    dropUnusedIds(rows);
    dataset_.unmerged = share(std::move(rows));
  }

  // The columns of the entries become those of the dataset, so that no second copy takes memory.
  void mergeRepeats() {
    const bool hasTimes = !files_[0].times.empty() && dataset_.timeProblem.isEmpty();
    entries_ = groupByUser(files_, dataset_.users.size(), progress_);
    std::atomic<bool> repeats = false;
    constexpr std::size_t kGroupsPerTask = 8;
    forEachChunk(entries_.size(), kGroupsPerTask, progress_, [&](std::size_t first, std::size_t end) {
      GroupSorter sorter;
      for (std::size_t group = first; group < end; ++group) {
        sorter.sort(entries_, group, progress_);
        if (sortRepeats({entries_.starts[group], entries_.starts[group + 1]})) repeats = true;
      }
    });
    if (hasTimes && repeats) keepUnmerged();
    const std::size_t pairs = mergeInPlace();
    const auto cutToPairs = [pairs](auto& column) {
      column.resize(pairs);
      if (pairs < column.capacity() / 4 * 3) column.shrink_to_fit();
      return std::move(column);
    };
    entries_.users = std::vector<Index>();
    dataset_.pairs.indices = cutToPairs(entries_.items);
    dataset_.pairs.values = cutToPairs(entries_.values);
    if (hasTimes) dataset_.times = cutToPairs(entries_.times);
    if (hasTimes && !repeats) dataset_.nanoseconds = std::move(entries_.nanoseconds);
  }

  // Writes the pairs over the first of the sorted rows, and gives their number.
  std::size_t mergeInPlace() {
    const std::size_t end = entries_.users.size();
    std::vector<std::int64_t>& offsets = dataset_.pairs.offsets;
    offsets.resize(dataset_.users.size() + 1);
    reserveLarge(dataset_.isInteraction, end);
    std::size_t pair = 0;
    std::vector<Event> events;
    for (std::size_t first = 0; first < end; ++pair) {
      constexpr std::size_t kPairsPerCheck = 4096;
      if (pair % kPairsPerCheck == 0) progress_.check();
      const Rows rows = pairAt(first, end);
      if (files_.size() > 1) noteFiles(rows);
      float value = entries_.values[first];
      bool isInteraction = dataset_.rules.isInteraction(value);
      if (rows.end - first > 1) {
        readEvents(ofFirstFile(rows), events);
        value = mergedValue(events);
        isInteraction = dataset_.rules.isInteraction(events);
        // The pair takes its earliest time. Rows without one come first.
        first += std::min<std::size_t>(std::ranges::count(events, kNoTime, &Event::time), events.size() - 1);
      }
      ++offsets[entries_.users[first] + 1];
      entries_.items[pair] = entries_.items[first];
      entries_.values[pair] = dataset_.hasValues ? value : 1;
      if (!entries_.times.empty()) entries_.times[pair] = entries_.times[first];
      dataset_.isInteraction.push_back(isInteraction ? 1 : 0);
      first = rows.end;
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    dataset_.summary.repeatsMerged += static_cast<std::int64_t>(end - pair);
    return pair;
  }

  // Of a pair that is in several files, the first file's rows count.
  Rows ofFirstFile(Rows rows) const {
    while (files_.size() > 1 && entries_.files[rows.end - 1] != entries_.files[rows.first]) --rows.end;
    return rows;
  }

  void noteFiles(Rows rows) {
    const auto files = std::span(entries_.files).subspan(rows.first, rows.end - rows.first);
    const bool alsoInTest = !isTestFile(files.front()) && isTestFile(files.back());
    const bool inValidation = files_.size() == 3 && std::ranges::count(files, 1) > 0;
    dataset_.summary.testPairsInTraining += alsoInTest ? 1 : 0;
    dataset_.summary.repeatsMerged -= (alsoInTest ? 1 : 0) + (inValidation && files.front() == 0 ? 1 : 0);
    dataset_.inTestFile.push_back(isTestFile(files.front()) ? 1 : 0);
    if (files_.size() == 3) dataset_.inValidationFile.push_back(inValidation ? 1 : 0);
  }

  float mergedValue(std::span<const Event> events) const {
    const auto [least, most] = std::ranges::minmax(events, {}, &Event::value);
    if (options_.merge == Merge::Latest && least.value != most.value && events.front().time == kNoTime) {
      if (!dataset_.timeProblem.isEmpty()) throw ImportQuestion(dataset_.timeProblem);
      throw ImportQuestion(
          "The latest value of a repeated pair needs a time for each of its rows, and some have none.",
          {{"If later rows are newer, use", {{"time-from-order", ""}}},
           {"Otherwise change", {{"time-column"}}},
           {"Otherwise change", {{"merge"}}}});
    }
    const float value = dataset_.rules.valueOf(events);
    if (std::isinf(value)) {
      throw ImportQuestion("The values of a repeated pair are too large to sum.",
                           oneOf("Use", "merge", {"mean", "max"}));
    }
    return storedValue(value);
  }

  // An item's most frequent title, and of equally frequent ones the first by the alphabet.
  void chooseTitles() {
    std::map<std::pair<Index, std::string_view>, std::int64_t> votes;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      Listing& listing = files_[file];
      // An item mostly has one title, so its rows are counted until that changes.
      std::vector<std::pair<Index, std::int64_t>> runs(listing.titles.empty() ? 0
                                                                              : items_.places[file].size());
      const auto endRun = [&](std::size_t listed) {
        const auto [text, count] = std::exchange(runs[listed], {});
        const Index item = items_.places[file][listed];
        if (count > 0 && item != kNoId && !meansMissing(listing.titleTexts[text]))
          votes[{item, listing.titleTexts[text]}] += count;
      };
      for (std::size_t row = 0; row < listing.titles.size(); ++row) {
        progress_.check();
        auto& [text, count] = runs[listing.items[row]];
        if (text != listing.titles[row]) endRun(listing.items[row]);
        text = listing.titles[row];
        ++count;
      }
      for (std::size_t listed = 0; listed < runs.size(); ++listed) {
        progress_.check();
        endRun(listed);
      }
    }
    if (votes.empty()) return;
    dataset_.titles.resize(std::ssize(items_.ids));
    std::vector<std::int64_t> most(items_.ids.size());
    for (const auto& [choice, count] : votes) {
      if (count <= most[choice.first]) continue;
      most[choice.first] = count;
      dataset_.titles[choice.first] = toText(choice.second).simplified();
    }
  }

  std::span<Listing> files_;
  const ImportOptions& options_;
  const Progress& progress_;
  MergedIds users_;
  MergedIds items_;
  UserGroups entries_;
  Dataset dataset_;
};

}  // namespace

RowRules rulesOf(const ImportOptions& options) {
  return {options.merge, options.keep, options.minValue, options.minUserInteractions,
          options.minItemInteractions};
}

Dataset buildDataset(std::span<Listing> files, const ImportOptions& options, const Progress& progress) {
  return DatasetBuilder(files, options, progress).build();
}

}  // namespace asnmf
