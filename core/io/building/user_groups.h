#pragma once

#include <span>

#include "core/io/building/listing.h"

namespace asnmf {

// The entries of all files, gathered into groups of neighbouring users. A group is small enough to be sorted
// within the processor's cache, and apart from the others.
struct UserGroups {
  std::vector<std::size_t> starts;  // The first row of each group, and then the number of rows.

  std::vector<Index> users;
  std::vector<Index> items;
  std::vector<float> values;              // 1 for a file without any.
  std::vector<std::int64_t> times;        // Empty if no file has any.
  std::vector<std::int32_t> nanoseconds;  // Likewise.
  std::vector<std::uint8_t> files;        // Empty for a single file.

  std::size_t size() const { return starts.size() - 1; }
};

// Leaves out the entries whose user is negative. Frees each column of the files once it has been moved.
UserGroups groupByUser(std::span<Listing> files, Index users, const Progress& progress);

// Sorts groups by user, then item, then file. It keeps its memory from one group to the next.
class GroupSorter {
 public:
  void sort(UserGroups& groups, std::size_t group, const Progress& progress);

 private:
  template <class KeyOf>
  void sortBy(KeyOf keyOfRow, int bits, const Progress& progress);
  template <class T>
  void reorder(std::vector<T>& column, std::size_t first);

  std::vector<std::uint64_t>
      order_;  // The sort key in the high half, and the row within the group in the low.
  std::vector<std::uint64_t> spare_;
};

}  // namespace asnmf
