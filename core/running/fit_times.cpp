#include "core/running/fit_times.h"

#include <tbb/global_control.h>

#include <algorithm>
#include <limits>

#include "core/base/memory.h"
#include "core/base/stopwatch.h"

namespace asnmf {
namespace {

// Other programs add noise to a short fit, so this takes the fastest of up to three.
double leastSeconds(const Model& model, const TrainingData& data, const FitOptions& options,
                    const Progress& progress) {
  constexpr int kMostFits = 3;
  constexpr double kEnoughSeconds = 5;
  const MemoryReservation everything(usableMemory(), progress);
  const Stopwatch total;
  double least = std::numeric_limits<double>::infinity();
  for (int fit = 0; fit < kMostFits && (fit == 0 || total.seconds() < kEnoughSeconds); ++fit) {
    const Stopwatch stopwatch;
    model.train(data, options, progress);
    least = std::min(least, stopwatch.seconds());
  }
  return least;
}

}  // namespace

void timeFits(const Study& study, const Dataset& dataset, DatasetResults& results, Trainer& trainer,
              const Progress& progress) {
  const auto threads =
      static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  const QStringList models = study.builtInModels();
  // All of them again, so that they are from one machine.
  for (std::int64_t done = 0; const QString& name : models) {
    progress.report("Timing " + modelLabel(name), done++, models.size());
    const CellKey key = study.shownCell(name);
    const CellResult* cell = results.current(key);
    if (cell == nullptr || !study.mayRun(name)) continue;
    const FitRequest request = study.fitRequest(dataset, key);
    const FitOptions options{std::max(1, cell->resolution.rank), static_cast<std::uint64_t>(key.seed),
                             cell->resolution.settings};
    try {
      const double seconds =
          leastSeconds(request.definition(), *trainer.data(dataset, request, progress.silent()), options,
                       progress.silent());
      results.store.put(std::make_shared<const Result>(FitTime{request, seconds, threads}));
    } catch (const Error& error) {
      if (study.commandOf(name) == nullptr) throw;
      progress.report(QString("%1 could not be timed: %2").arg(name, error.message()));
    }
  }
}

}  // namespace asnmf
