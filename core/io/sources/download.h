#pragma once

#include "core/base/progress.h"
#include "core/io/sources/benchmarks.h"

namespace asnmf {

// Where benchmarks go unless the user says otherwise.
QString defaultBenchmarkFolder();

// Downloads the benchmark into `parentFolder`/key, checks its counts, and gives that folder. The folder
// appears complete or not at all, and one that already holds the benchmark is used as it is. Throws Error or
// Stopped.
QString downloadBenchmark(const Benchmark& benchmark, const QString& parentFolder, const Progress& progress);

}  // namespace asnmf
