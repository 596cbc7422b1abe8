#pragma once

#include <QProcessEnvironment>

#include <limits>

namespace asnmf {

struct ProcessLimits {
  double bytes = std::numeric_limits<double>::infinity();
  double processors = std::numeric_limits<double>::infinity();  // A quota can be a fraction.
};

// The tightest of what the machine, ulimit, a container and a cluster job allow this process.
ProcessLimits processLimits();

// Of the control groups that `membership` lists, as /proc/self/cgroup does, and their ancestors below `root`.
ProcessLimits controlGroupLimits(const QString& membership, const QString& root);

// What a job asked for. Slurm may enforce it without a control group, by ending the job.
ProcessLimits slurmLimits(const QProcessEnvironment& environment);

}  // namespace asnmf
