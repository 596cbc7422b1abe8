#include "core/io/fields/large_vector.h"

#include <sys/mman.h>

#include "core/kernels/parallel.h"

namespace asnmf {

void prefaultPages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) == nullptr) return;
  // A kernel that does not know this hint maps the pages when they are written.
  forEachChunk(bytes / kHugePage * kHugePage, 2 * kHugePage, {}, [&](std::size_t first, std::size_t end) {
    madvise(static_cast<char*>(start) + first, end - first, MADV_POPULATE_WRITE);
  });
}

}  // namespace asnmf
