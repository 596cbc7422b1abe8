// Shows how time and memory grow with the data. Each size runs in a process of its own, because the
// system keeps only one peak of memory for a process.
#include <QCoreApplication>
#include <QProcess>

#include <sys/resource.h>
#include <tbb/global_control.h>

#include <cstdio>

#include "core/data/split.h"
#include "core/data/synthetic.h"
#include "core/evaluation/evaluate.h"
#include "core/models/model.h"
#include "tests/benchmarks/timing.h"

namespace asnmf {
namespace {

constexpr int kTimedIterations = 5;
constexpr std::array kTimedModels{"as-nmf", "wmf", "bpr", "sisa"};

void measureSize(int millions) {
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, kBenchmarkThreads);
  const DatasetPtr dataset = makeSynthetic(
      {.users = 10'000 * millions, .items = 2'000 * millions, .groups = 20, .meanInteractions = 100.5});
  Split split;
  const double splitSeconds = secondsFor([&] { split = makeSplit(*dataset, {}); });
  std::printf("%12lld %8d %7d %7.2f", static_cast<long long>(dataset->pairs.entries()), dataset->users.size(),
              dataset->items.size(), splitSeconds);
  double evaluateSeconds = 0;
  for (const QString name : kTimedModels) {
    const FitOptions options{.rank = kBenchmarkRank, .settings = {{"iterations", kTimedIterations}}};
    FittedPtr fit;
    std::printf(" %7.2f", secondsFor([&] { fit = modelNamed(name).train(split.train, options, {}); }));
    if (name == "as-nmf") evaluateSeconds = secondsFor([&] { evaluate(split, *fit, {10}); });
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf(" %9.2f %8.2f\n", evaluateSeconds, static_cast<double>(usage.ru_maxrss) * 1024 / 1e9);
}

}  // namespace
}  // namespace asnmf

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  if (argc == 2) {
    asnmf::measureSize(std::max(1, QString(argv[1]).toInt()));
    return 0;
  }
  std::printf("Synthetic data, rank %d, %d threads. Seconds, for %d iterations of each model.\n",
              asnmf::kBenchmarkRank, asnmf::kBenchmarkThreads, asnmf::kTimedIterations);
  std::printf("%12s %8s %7s %7s", "interactions", "users", "items", "split");
  for (const char* name : asnmf::kTimedModels) std::printf(" %7s", name);
  std::printf(" %9s %8s\n", "evaluate", "peak GB");
  std::fflush(stdout);
  for (const char* millions : {"1", "10", "30"}) {
    if (QProcess::execute(QCoreApplication::applicationFilePath(), {millions}) != 0) return 1;
  }
  return 0;
}
