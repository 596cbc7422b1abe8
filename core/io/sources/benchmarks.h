#pragma once

#include <QStringList>

#include <vector>

#include "core/data/dataset.h"

namespace asnmf {

// A dataset of the paper, as its makers publish it.
struct Benchmark {
  QString key;       // For the command line, and the name of its folder.
  QString name;      // As Dataset::name.
  QString dataFile;  // The name of the file of its ratings or of its training part.
  Index users = 0;
  Index items = 0;
  std::int64_t pairs = 0;
  QStringList urls;
  QString makers;
  QString terms;  // In short.
  QString termsUrl;
};

const std::vector<Benchmark>& benchmarks();

// The benchmark with this file name and these counts, or null. It gives a name, and never changes a setting.
const Benchmark* recogniseBenchmark(const QString& fileName, const Dataset& dataset);

}  // namespace asnmf
