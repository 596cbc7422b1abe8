#include "core/base/memory.h"

#include <QFile>
#include <QStringList>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <limits>
#include <mutex>

namespace asnmf {
namespace {

QString systemFileText(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

double processLimit() {
  double limit =
      std::min(static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE)),
               controlGroupLimit(systemFileText("/proc/self/cgroup"), "/sys/fs/cgroup"));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit set{}; getrlimit(resource, &set) == 0)
      limit = std::min(limit, static_cast<double>(set.rlim_cur));
  }
  return limit;
}

std::mutex reservationMutex;
std::condition_variable reservationEnded;
std::int64_t reservedBytes = 0;

}  // namespace

double controlGroupLimit(const QString& membership, const QString& root) {
  double limit = std::numeric_limits<double>::infinity();
  for (const QString& line : membership.split('\n', Qt::SkipEmptyParts)) {
    const QString controllers = line.section(':', 1, 1);
    const bool isVersion2 = controllers.isEmpty();
    if (!isVersion2 && !controllers.split(',').contains("memory")) continue;
    // In a container the group's own folder may be mounted as the root, so every ancestor is tried.
    QString folder = isVersion2 ? root : root + "/memory";
    for (const QString& step : line.section(':', 2).split('/')) {
      folder += step + '/';
      for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
        if (const double bytes = systemFileText(folder + name).toDouble(); bytes > 0)
          limit = std::min(limit, bytes);
      }
    }
  }
  return limit;
}

double usableMemory() {
  static const double usable = 0.75 * processLimit();
  return usable;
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
