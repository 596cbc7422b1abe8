#include "core/io/fields/large_vector.h"

#include <sys/mman.h>

#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::span<char> wholeHugePages(void* start, std::size_t bytes) {
  if (std::align(kHugePage, kHugePage, start, bytes) == nullptr) return {};
  return {static_cast<char*>(start), bytes / kHugePage * kHugePage};
}

}  // namespace

void preferHugePages(void* start, std::size_t bytes) {
  const std::span<char> pages = wholeHugePages(start, bytes);
  if (!pages.empty()) madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
}

void mapPagesOnAllThreads(void* start, std::size_t bytes) {
  const std::span<char> pages = wholeHugePages(start, bytes);
  if (pages.empty()) return;
  // A kernel that does not know this hint maps the pages when they are written.
  forEachChunk(pages.size(), 2 * kHugePage, {}, [&](std::size_t first, std::size_t end) {
    madvise(&pages[first], end - first, MADV_POPULATE_WRITE);
  });
}

}  // namespace asnmf
