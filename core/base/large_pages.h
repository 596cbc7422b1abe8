#pragma once

#include <cstddef>
#include <memory>

namespace asnmf {

// Asks the system to back this memory, not yet touched, with huge pages. Gathering rows at random from a
// large matrix otherwise misses the TLB at nearly every row.
void preferLargePages(void* memory, std::size_t bytes);

template <class T>
struct LargePageAllocator : std::allocator<T> {
  T* allocate(std::size_t count) {
    T* memory = std::allocator<T>::allocate(count);
    preferLargePages(memory, count * sizeof(T));
    return memory;
  }
};

}  // namespace asnmf
