#pragma once

#include <algorithm>
#include <vector>

namespace asnmf {

// Hints to the system, without which page faults take a large part of the time that loading does.
void preferHugePages(void* start, std::size_t bytes);
void mapPagesOnAllThreads(void* start, std::size_t bytes);

template <class T>
void reserveLarge(std::vector<T>& cells, std::size_t count) {
  if (count <= cells.capacity()) return;
  std::vector<T> larger;
  larger.reserve(std::max(count, 2 * cells.capacity()));
  preferHugePages(larger.data(), larger.capacity() * sizeof(T));
  larger.assign(cells.begin(), cells.end());
  cells.swap(larger);
}

template <class T>
void resizeLarge(std::vector<T>& cells, std::size_t count) {
  reserveLarge(cells, count);
  if (count > cells.size())
    mapPagesOnAllThreads(cells.data() + cells.size(), (count - cells.size()) * sizeof(T));
  cells.resize(count);
}

template <class T, class Cells>
void appendLarge(std::vector<T>& cells, const Cells& more) {
  reserveLarge(cells, cells.size() + more.size());
  cells.insert(cells.end(), more.begin(), more.end());
}

}  // namespace asnmf
