#include "core/base/process_limits.h"

#include <QFile>
#include <QStringList>

#include <sys/resource.h>
#include <tbb/info.h>
#include <unistd.h>

namespace asnmf {
namespace {

QString systemFileText(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

// "max", −1, 0 and a missing value all mean that there is no limit.
void tighten(double& limit, double value) {
  if (value > 0 && value < limit) limit = value;
}

}  // namespace

ProcessLimits controlGroupLimits(const QString& membership, const QString& root) {
  ProcessLimits limits;
  for (const QString& line : membership.split('\n', Qt::SkipEmptyParts)) {
    // Version 1 has a tree under each controller's name. Version 2 has one tree, and names none.
    QString folder = root + '/' + line.section(':', 1, 1).section(',', 0, 0);
    // In a container the group's own folder may be mounted as the root, so every ancestor is tried.
    for (const QString& step : line.section(':', 2).split('/')) {
      folder += step + '/';
      const auto number = [&](const char* name, int word = 0) {
        return systemFileText(folder + name).section(' ', word, word).toDouble();
      };
      for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
        tighten(limits.bytes, number(name));
      tighten(limits.processors, number("cpu.max") / number("cpu.max", 1));
      tighten(limits.processors, number("cpu.cfs_quota_us") / number("cpu.cfs_period_us"));
    }
  }
  return limits;
}

ProcessLimits slurmLimits(const QProcessEnvironment& environment) {
  constexpr double kMebibyte = 1 << 20;
  const double processors =
      environment.value("SLURM_CPUS_ON_NODE", environment.value("SLURM_CPUS_PER_TASK")).toDouble();
  ProcessLimits limits;
  tighten(limits.processors, processors);
  tighten(limits.bytes, environment.value("SLURM_MEM_PER_NODE").toDouble() * kMebibyte);
  tighten(limits.bytes,
          environment.value("SLURM_MEM_PER_CPU").toDouble() * kMebibyte * (processors > 0 ? processors : 1));
  return limits;
}

ProcessLimits processLimits() {
  ProcessLimits limits = controlGroupLimits(systemFileText("/proc/self/cgroup"), "/sys/fs/cgroup");
  const ProcessLimits job = slurmLimits(QProcessEnvironment::systemEnvironment());
  tighten(limits.processors, job.processors);
  tighten(limits.processors, tbb::info::default_concurrency());
  tighten(limits.bytes, job.bytes);
  tighten(limits.bytes, static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE)));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit set{};
    getrlimit(resource, &set);
    tighten(limits.bytes, static_cast<double>(set.rlim_cur));
    // A thread's stack and heap take 70 MB of addresses, and oneTBB aborts if it cannot start one.
    tighten(limits.processors, static_cast<double>(set.rlim_cur) / 300e6);
  }
  return limits;
}

}  // namespace asnmf
