#include "core/base/memory.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/base/error.h"
#include "core/base/process_limits.h"
#include "core/base/text.h"

namespace asnmf {
namespace {

std::mutex reservationMutex;
std::condition_variable reservationEnded;
std::int64_t reservedBytes = 0;

}  // namespace

double usableMemory() {
  static const double usable = 0.75 * processLimits().bytes;
  return usable;
}

void requireUsableMemory(const QString& task, double bytes) {
  if (bytes > usableMemory())
    throw Error(QString("%1 needs about %2 of memory, and %3 can be used.")
                    .arg(task, formatBytes(bytes), formatBytes(usableMemory())));
}

void returnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

MemoryReservation::MemoryReservation(double bytes, const Progress& progress)
    : bytes_(static_cast<std::int64_t>(std::min(bytes, usableMemory()))) {
  const auto hasRoom = [this] { return static_cast<double>(reservedBytes + bytes_) <= usableMemory(); };
  std::unique_lock lock(reservationMutex);
  // It polls for a stop, because a signal handler could not run a stop callback safely.
  while (!reservationEnded.wait_for(lock, std::chrono::milliseconds(20), hasRoom)) progress.check();
  reservedBytes += bytes_;
}

MemoryReservation::~MemoryReservation() {
  const std::scoped_lock lock(reservationMutex);
  reservedBytes -= bytes_;
  reservationEnded.notify_all();
}

}  // namespace asnmf
