#pragma once

#include <algorithm>
#include <vector>

#include "core/base/large_pages.h"

namespace asnmf {

// Vectors on huge pages that are faulted in ahead. Page faults otherwise take much of the loading time.

void prefaultPages(void* start, std::size_t bytes);

template <class T>
void reserveLarge(std::vector<T>& cells, std::size_t count) {
  if (count <= cells.capacity()) return;
  std::vector<T> larger;
  larger.reserve(std::max(count, 2 * cells.capacity()));
  preferLargePages(larger.data(), larger.capacity() * sizeof(T));
  larger.assign(cells.begin(), cells.end());
  cells.swap(larger);
}

template <class T>
void resizeLarge(std::vector<T>& cells, std::size_t count) {
  reserveLarge(cells, count);
  if (count > cells.size()) prefaultPages(cells.data() + cells.size(), (count - cells.size()) * sizeof(T));
  cells.resize(count);
}

template <class T, class Cells>
void appendLarge(std::vector<T>& cells, const Cells& more) {
  reserveLarge(cells, cells.size() + more.size());
  cells.insert(cells.end(), more.begin(), more.end());
}

}  // namespace asnmf
