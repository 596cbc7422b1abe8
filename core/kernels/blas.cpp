// Which build of OpenBLAS is loaded is the system's choice. The serial one is not thread-safe. The others
// start a worker for each core, or map a buffer for each, as they load. All retry a failed mapping for ever.
#include "core/kernels/blas.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "core/base/error.h"

// OpenBLAS's own headers clash with the BLAS declarations in Eigen.
extern "C" {
int openblas_get_parallel();
void openblas_set_num_threads(int threads);
void* blas_memory_alloc(int position);
void blas_memory_free(void* buffer);

// OpenBLAS reads these variables before any code of ours could set them. Answering in the C library's stead
// also leaves them as they are for the programs that asnmf starts.
char* getenv(const char* name) noexcept {
  static char one[] = "1";
  const std::string_view asked = name;
  return asked == "OPENBLAS_NUM_THREADS" || asked == "OMP_NUM_THREADS" ? one : secure_getenv(name);
}
}

namespace asnmf {
namespace {

constexpr std::size_t kBlasBufferBytes = 129 << 20;  // Each call under way uses one.
constexpr std::size_t kBytesToStart = 48 << 20;      // Qt aborts if it has no room for its plugins.
constexpr std::size_t kMostBlasBuffers = 64;         // OpenBLAS's table of them is of a fixed size.
constexpr char kNoRoomForBlas[] =
    "There is too little memory for OpenBLAS. Raise the limit that ulimit sets.";

bool hasRoomForBuffers(std::size_t count) {
  const std::size_t bytes = count * kBlasBufferBytes + kBytesToStart;
  void* trial =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

void requireRoomToLoad() {
  if (hasRoomForBuffers(1)) return;
  dprintf(STDERR_FILENO, "asnmf: %s\n", kNoRoomForBlas);
  _exit(1);
}

// The loader calls this before it starts any library.
[[gnu::used, gnu::section(".preinit_array")]] constexpr auto kBeforeLibraries = requireRoomToLoad;

// OpenBLAS keeps the buffers that it has mapped, so with one for each turn it never maps another. They take
// only addresses until they are used, and beyond the first at most an eighth of those that ulimit leaves.
int mapBlasBuffers() {
  const std::size_t wanted = openblas_get_parallel() == 0 ? 1 : std::thread::hardware_concurrency();
  std::vector<void*> buffers;
  while (buffers.size() < std::clamp<std::size_t>(wanted, 1, kMostBlasBuffers) &&
         hasRoomForBuffers(buffers.empty() ? 1 : 7 * buffers.size() + 8))
    buffers.push_back(blas_memory_alloc(0));
  std::ranges::for_each(buffers, blas_memory_free);
  return static_cast<int>(buffers.size());
}

// Before main(), while no other thread can take the room between the trial and the mapping.
const int kBlasTurns = mapBlasBuffers();

}  // namespace

QSemaphoreReleaser blasTurn() {
  if (kBlasTurns == 0) throw Error(kNoRoomForBlas);
  // The OpenMP build has a count for each calling thread, and newer OpenMP libraries bypass getenv().
  if (thread_local bool isFirst = true; std::exchange(isFirst, false)) openblas_set_num_threads(1);
  static QSemaphore turns(kBlasTurns);
  turns.acquire();
  return QSemaphoreReleaser(turns);
}

}  // namespace asnmf
