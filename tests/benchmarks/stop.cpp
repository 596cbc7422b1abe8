// Measures the longest wait for Stop inside each model: it asks at evenly spread moments of a short fit.
#include <QCoreApplication>

#include <tbb/global_control.h>

#include <cstdio>
#include <thread>

#include "core/data/split.h"
#include "core/io/sources/data_source.h"
#include "core/models/model.h"
#include "tests/benchmarks/timing.h"

namespace asnmf {
namespace {

constexpr int kMoments = 8;

// From the request until train() has returned or thrown, its memory freed.
double waitForStop(const Model& model, const TrainingData& data, const FitOptions& options, double moment) {
  std::jthread worker([&](const std::stop_token& stop) {
    try {
      model.train(data, options, Progress(stop));
    } catch (const Stopped&) {
      return;
    }
  });
  std::this_thread::sleep_for(std::chrono::duration<double>(moment));
  return secondsFor([&] {
    worker.request_stop();
    worker.join();
  });
}

void measureStop(const Model& model, const TrainingData& data, int rank) {
  // One iteration passes through every stage: the start, the updates and the finished factors.
  const FitOptions options{.rank = rank, .settings = {{"iterations", 1}}};
  const double whole = secondsFor([&] { model.train(data, options, {}); });
  double longest = 0;
  for (int moment = 0; moment < kMoments; ++moment) {
    longest = std::max(longest, waitForStop(model, data, options, whole * (moment + 0.5) / kMoments));
  }
  std::printf("%-8s %5d %8.3f %13.3f\n", qUtf8Printable(model.identity().name), rank, whole, longest);
  std::fflush(stdout);
}

}  // namespace
}  // namespace asnmf

int main(int argc, char** argv) try {
  const QCoreApplication application(argc, argv);
  const QStringList words = QCoreApplication::arguments();
  if (words.size() < 3) throw asnmf::Error("usage: benchmark_stop DATA RANK...");
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, asnmf::kBenchmarkThreads);
  const asnmf::Split split = asnmf::makeSplit(*asnmf::loadDataset({words[1]}), {});
  std::printf("Seconds.\n%-8s %5s %8s %13s\n", "model", "rank", "fit", "longest wait");
  for (const QString& rank : words.mid(2)) {
    for (const asnmf::Model* model : asnmf::allModels()) {
      if (model->identity().usesRank && model->identity().needs == asnmf::Needs::Pairs &&
          model->identity().name != asnmf::kBlendModel)
        asnmf::measureStop(*model, split.train, rank.toInt());
    }
  }
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
