#pragma once

#include "core/base/progress.h"

namespace asnmf {

// The bytes that fits may take together: a share of the machine's memory, or of the limit that a container, a
// cluster job or ulimit sets. The rest is left to the data, the cache and other programs.
double usableMemory();
// Throws Error if the bytes are more than that. `task` is the subject of its sentence.
void requireUsableMemory(const QString& task, double bytes);
// Gives the system the freed pages that glibc keeps between small blocks: 0.7 GB after EASE on 30 million
// pairs.
void returnFreedMemory();

// A share of usableMemory(), which all jobs of the process draw on. Never ask for one while holding another.
class MemoryReservation {
 public:
  // Waits until there is room, or until nobody else holds any. Throws Stopped.
  MemoryReservation(double bytes, const Progress& progress);
  ~MemoryReservation();
  Q_DISABLE_COPY_MOVE(MemoryReservation)

 private:
  std::int64_t bytes_;
};

}  // namespace asnmf
