#include "core/io/building/user_groups.h"

#include <bit>
#include <numeric>

#include "core/io/fields/large_vector.h"
#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

class UserGrouper {
 public:
  UserGrouper(std::span<Listing> files, Index users, const Progress& progress)
      : files_(files), progress_(progress) {
    constexpr std::size_t kRunRows = 262'144;
    constexpr std::size_t kGroupRows = 16'384;
    constexpr std::size_t kMostGroups = 2048;
    std::size_t rows = 0;
    for (Listing& file : files) {
      for (std::size_t first = 0; first < file.size(); first += kRunRows)
        runs_.push_back({&file, first, std::min(first + kRunRows, file.size())});
      rows += file.size();
    }
    while (static_cast<std::size_t>(users >> shift_) > std::min(rows / kGroupRows, kMostGroups)) ++shift_;
    groups_.starts.resize((users >> shift_) + 2);
  }

  UserGroups group() && {
    placeRuns();
    move(&Listing::values, groups_.values, 1.0F, [](double value) { return storedValue(value); });
    if (std::ranges::any_of(files_, [](const Listing& file) { return !file.times.empty(); }))
      move(&Listing::times, groups_.times, kNoTime, [](double time) { return storedTime(time); });
    if (std::ranges::any_of(files_, [](const Listing& file) { return !file.nanoseconds.empty(); }))
      move(&Listing::nanoseconds, groups_.nanoseconds, 0, std::identity());
    if (files_.size() > 1)
      fill(groups_.files, [&](const Listing& file, std::size_t) { return &file - files_.data(); });
    move(&Listing::items, groups_.items, 0, std::identity());
    move(&Listing::users, groups_.users, 0, std::identity());
    return std::move(groups_);
  }

 private:
  // Rows of one file that one thread moves.
  struct Run {
    const Listing* file;
    std::size_t first;
    std::size_t end;
    std::vector<std::size_t> places = {};  // Where its rows of each group go.
  };

  template <class Work>
  void forEachRun(const Work& work) {
    forEachChunk(runs_.size(), 1, progress_, [&](std::size_t run, std::size_t) { work(runs_[run]); });
  }

  void placeRuns() {
    forEachRun([&](Run& run) {
      run.places.resize(groups_.size());
      for (const Index user : std::span(run.file->users).subspan(run.first, run.end - run.first)) {
        if (user >= 0) ++run.places[user >> shift_];
      }
    });
    std::size_t rows = 0;
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      for (Run& run : runs_) rows += std::exchange(run.places[group], rows);
      groups_.starts[group + 1] = rows;
    }
  }

  template <class T, class CellOf>
  void fill(std::vector<T>& column, CellOf cellOf) {
    resizeLarge(column, groups_.starts.back());
    forEachRun([&, cells = std::span(column), shift = shift_](const Run& run) {
      std::vector<std::size_t> places = run.places;
      const Listing& file = *run.file;
      for (std::size_t row = run.first, end = run.end; row < end; ++row) {
        if (file.users[row] < 0) continue;
        const std::size_t place = places[file.users[row] >> shift]++;
        // The hardware prefetcher cannot follow this many streams.
        __builtin_prefetch(&cells[std::min(place + 64 / sizeof(T), cells.size() - 1)], 1);
        cells[place] = static_cast<T>(cellOf(file, row));
      }
    });
  }

  template <class From, class To, class Convert>
  void move(std::vector<From> Listing::*from, std::vector<To>& to, To absent, Convert convert) {
    fill(to, [=](const Listing& file, std::size_t row) {
      return (file.*from).empty() ? absent : convert((file.*from)[row]);
    });
    for (Listing& file : files_) file.*from = std::vector<From>();
  }

  std::span<Listing> files_;
  const Progress& progress_;
  int shift_ = 0;  // From a user to its group.
  std::vector<Run> runs_;
  UserGroups groups_;
};

// The numbers agree in all bits above this many.
int differingBits(std::span<const Index> numbers) {
  std::uint32_t differing = 0;
  for (const Index number : numbers) differing |= number ^ numbers[0];
  return static_cast<int>(std::bit_width(differing));
}

}  // namespace

UserGroups groupByUser(std::span<Listing> files, Index users, const Progress& progress) {
  return UserGrouper(files, users, progress).group();
}

void GroupSorter::sort(UserGroups& groups, std::size_t group, const Progress& progress) {
  const std::size_t first = groups.starts[group];
  const std::size_t end = groups.starts[group + 1];
  const auto pairAt = [&](std::size_t row) { return std::pair(groups.users[row], groups.items[row]); };
  std::size_t sortedTo = first + 1;
  while (sortedTo < end && pairAt(sortedTo - 1) <= pairAt(sortedTo)) ++sortedTo;
  if (sortedTo >= end) return;
  order_.resize(end - first);
  spare_.resize(end - first);
  std::iota(order_.begin(), order_.end(), 0);
  const std::span<const Index> users(&groups.users[first], end - first);
  const std::span<const Index> items(&groups.items[first], end - first);
  const int userBits = differingBits(users);
  const int itemBits = differingBits(items);
  if (userBits + itemBits <= 32) {
    const std::uint64_t itemMask = (1ULL << itemBits) - 1;
    sortBy(
        [=](std::uint32_t row) {
          return static_cast<std::uint64_t>(users[row]) << itemBits | (items[row] & itemMask);
        },
        userBits + itemBits, progress);
  } else {
    sortBy([=](std::uint32_t row) { return items[row]; }, itemBits, progress);
    sortBy([=](std::uint32_t row) { return users[row]; }, userBits, progress);
  }
  const auto reorderEach = [&](auto&... columns) { ((progress.check(), reorder(columns, first)), ...); };
  reorderEach(groups.users, groups.items, groups.values, groups.times, groups.nanoseconds, groups.files);
}

// A stable radix sort, from the least significant digit.
template <class KeyOf>
void GroupSorter::sortBy(KeyOf keyOfRow, int bits, const Progress& progress) {
  constexpr int kMostDigitBits = 12;
  for (std::uint64_t& key : order_) {
    const auto row = static_cast<std::uint32_t>(key);
    key = static_cast<std::uint64_t>(keyOfRow(row)) << 32 | row;
  }
  const int digits = (bits + kMostDigitBits - 1) / kMostDigitBits;
  for (int digit = 0; digit < digits; ++digit) {
    progress.check();
    const int width = (bits + digits - 1) / digits;
    const auto digitOf = [shift = 32 + digit * width, mask = (1U << width) - 1](std::uint64_t key) {
      return key >> shift & mask;
    };
    std::array<std::uint32_t, 1 << kMostDigitBits> places{};
    for (const std::uint64_t key : order_) ++places[digitOf(key)];
    std::uint32_t total = 0;
    for (std::uint32_t& place : places) total += std::exchange(place, total);
    for (const std::uint64_t key : order_) spare_[places[digitOf(key)]++] = key;
    order_.swap(spare_);
  }
}

template <class T>
void GroupSorter::reorder(std::vector<T>& column, std::size_t first) {
  if (column.empty()) return;
  T* const cells = &column[first];
  const auto* const before =
      static_cast<const char*>(std::memcpy(spare_.data(), cells, order_.size() * sizeof(T)));
  T* cell = cells;
  for (const std::uint64_t key : order_)
    std::memcpy(cell++, before + static_cast<std::uint32_t>(key) * sizeof(T), sizeof(T));
}

}  // namespace asnmf
