// Times the product beside whichever peers are installed, and scores them all on the same test part.
#include <QCoreApplication>

#include <tbb/global_control.h>

#include <cmath>
#include <cstdio>
#include <optional>

#include "core/evaluation/evaluate.h"
#include "core/io/sources/data_source.h"
#include "core/kernels/dense_kernels.h"
#include "core/kernels/scoring.h"
#include "core/models/factor_model.h"
#include "core/models/training.h"
#include "tests/benchmarks/peer_runner.h"
#include "tests/benchmarks/timing.h"

namespace asnmf {
namespace {

constexpr int kRepeats = 3;
constexpr int kAlsIterations = 10;
constexpr int kListLength = 50;
constexpr double kNearlyFinal = 0.995;

struct Outcome {
  double seconds = 0;
  double ndcg = 0;
  QString note = {};
};

template <class Work>
double fastest(const Work& work) {
  double least = secondsFor(work);
  for (int repeat = 1; repeat < kRepeats; ++repeat) least = std::min(least, secondsFor(work));
  return least;
}

void printComparison(const char* work, const Outcome& ours, const char* peer,
                     const std::optional<Outcome>& theirs) {
  std::printf("%-34s %8.4f %7.4f  %-13s", work, ours.seconds, ours.ndcg, peer);
  if (theirs) {
    std::printf("%8.4f %7.4f %6.1fx", theirs->seconds, theirs->ndcg, theirs->seconds / ours.seconds);
  } else {
    std::printf("%-24s", "not installed");
  }
  const bool both = theirs && !theirs->note.isEmpty();
  std::printf("  %s\n", qUtf8Printable(both ? ours.note + "; peer: " + theirs->note : ours.note));
  std::fflush(stdout);
}

class SpeedBenchmark {
 public:
  SpeedBenchmark(const Dataset& dataset, bool given)
      : split_(makeSplit(dataset, {.kind = given ? SplitKind::Given : SplitKind::Random})),
        peers_(split_.train,
               {{"rank", kBenchmarkRank}, {"threads", kBenchmarkThreads}, {"repeats", kRepeats}}),
        k_(given ? 20 : 10) {
    std::printf("%s, %s split, rank %d, %d threads, %s. Accuracy is full NDCG@%d.\n",
                qUtf8Printable(dataset.name), given ? "given" : "random 80%", kBenchmarkRank,
                kBenchmarkThreads, simd::instructionSet().c_str(), k_);
    std::printf("%-34s %8s %7s  %-13s%8s %7s %7s\n", "Work", "seconds", "NDCG", "Peer", "seconds", "NDCG",
                "ratio");
  }

  void compareAls() {
    Factors fit;
    const Outcome ours = timeFit("wmf", {{"iterations", kAlsIterations}}, fit);
    // The peers weigh an observed pair by a confidence and have one ridge for all rows. These values give
    // the product's objective, but for the ridge of the average row in place of each row's own.
    const Shape shape = Shape::of(split_.train);
    const double weight = fit.settings["weight"].toDouble();
    const double weightSum =
        (shape.density() + weight * (1 - shape.density())) * std::sqrt(shape.users * shape.items);
    const PeerRunner::Options options{{"iterations", kAlsIterations},
                                      {"confidence", 1 / weight},
                                      {"ridge", fit.settings["lambda"].toDouble() * weightSum / weight}};
    implicitAls_ = runPeer("implicit-als", options);
    printComparison("WMF, 10 iterations", ours, "implicit", implicitAls_);
    printComparison("WMF, 10 iterations", ours, "rsparse", runPeer("rsparse-als", options));
    compareTopLists(fit, ours.ndcg);
  }

  void compareNmf(bool withScikitLearn) {
    std::vector<double> ndcgs;
    FitOptions options{.rank = kBenchmarkRank};
    options.onIteration = [&](const Iteration& iteration) {
      ndcgs.push_back(ndcgOf(iteration.snapshot()));
      return true;
    };
    const FactorModel& model = factorModelNamed("as-nmf");
    model.fit(split_.train, options, {});
    Outcome near = timeNmfUntil(ndcgs, kNearlyFinal * ndcgs.back());
    near.note += QString(" of %1, final NDCG %2").arg(ndcgs.size()).arg(ndcgs.back(), 0, 'f', 4);
    printComparison("AS-NMF, to 0.5% of its final NDCG", near, "implicit ALS", implicitAls_);
    if (!withScikitLearn) return;

    // scikit-learn minimises the objective with w = 1. Its time is that of its quickest fit near its best.
    const double lambda = model.resolve(split_.train, kBenchmarkRank, {{"weight", 1}})["lambda"].toDouble();
    std::vector<Outcome> runs;
    for (const PeerRun& run : peers_.run("sklearn-nmf", {{"lambda", lambda}})) {
      runs.push_back({run.seconds, ndcgOf(run.fit), run.note});
    }
    if (runs.empty()) return printComparison("AS-NMF, to the peer's best NDCG", near, "scikit-learn", {});
    Outcome best = *std::ranges::max_element(runs, {}, &Outcome::ndcg);
    for (const Outcome& run : runs) {
      if (run.ndcg >= kNearlyFinal * best.ndcg && run.seconds < best.seconds)
        best = {run.seconds, best.ndcg, run.note};
    }
    printComparison("AS-NMF, to the peer's best NDCG", timeNmfUntil(ndcgs, best.ndcg), "scikit-learn", best);
  }

  void compareBpr() const {
    Factors fit;
    Outcome ours{
        secondsFor([&] { fit = factorModelNamed("bpr").fit(split_.train, {.rank = kBenchmarkRank}, {}); })};
    ours = {ours.seconds / fit.iterations, ndcgOf(fit),
            QString("one thread, mean of %1 epochs").arg(fit.iterations)};
    auto theirs = runPeer("implicit-bpr", {{"iterations", fit.iterations}, {"repeats", 1}});
    if (theirs) theirs->seconds /= fit.iterations;
    printComparison("BPR, one epoch", ours, "implicit", theirs);
  }

 private:
  double ndcgOf(const Factors& fit) const {
    return evaluate(split_, *factorModelNamed("wmf").fitted(fit), {k_})
        .at({Protocol::Full, Metric::Ndcg, k_})
        .value;
  }

  Outcome timeFit(const QString& model, const Settings& settings, Factors& fit) const {
    const FitOptions options{.rank = kBenchmarkRank, .settings = settings};
    const double seconds = fastest([&] { fit = factorModelNamed(model).fit(split_.train, options, {}); });
    return {seconds, ndcgOf(fit)};
  }

  // Times a fit of as many iterations as the NDCG took to reach `goal` for good.
  Outcome timeNmfUntil(const std::vector<double>& ndcgs, double goal) const {
    int iterations = static_cast<int>(ndcgs.size());
    while (iterations > 1 && ndcgs[iterations - 2] >= goal) --iterations;
    Factors fit;
    Outcome outcome = timeFit("as-nmf", {{"iterations", iterations}}, fit);
    outcome.note = outcome.ndcg >= goal ? QString("%1 iterations").arg(iterations) : "never reached";
    return outcome;
  }

  std::optional<Outcome> runPeer(const QString& work, const PeerRunner::Options& options) const {
    const std::vector<PeerRun> runs = peers_.run(work, options);
    if (runs.empty()) return {};
    return Outcome{runs[0].seconds, ndcgOf(runs[0].fit)};
  }

  void compareTopLists(const Factors& fit, double ndcg) const {
    std::vector<TopListRequest> requests;
    requests.reserve(split_.train.users());
    for (Index user = 0; user < split_.train.users(); ++user) requests.push_back({user, kListLength});
    const double seconds = fastest([&] {
      std::vector<ScoredItem> lists(requests.size() * kListLength);
      forEachTopList(fit.users, fit.items, {requests, split_.train.byUser},
                     [&](std::size_t request, std::span<const ScoredItem> list) {
                       std::ranges::copy(list, &lists[request * kListLength]);
                     });
    });
    peers_.offer(fit);
    printComparison("Top 50 for every user", {seconds, ndcg, "from the same WMF factors"}, "implicit",
                    runPeer("implicit-top", {{"length", kListLength}}));
  }

  const Split split_;
  const PeerRunner peers_;
  const int k_;
  std::optional<Outcome> implicitAls_;
};

}  // namespace
}  // namespace asnmf

int main(int argc, char** argv) try {
  const QCoreApplication application(argc, argv);
  const QStringList paths = QCoreApplication::arguments().mid(1);
  if (paths.isEmpty()) throw asnmf::Error("usage: benchmark_speed DATA...");
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, asnmf::kBenchmarkThreads);
  for (const QString& path : paths) {
    const asnmf::DatasetPtr dataset = asnmf::loadDataset({path});
    const bool given = !dataset->inTestFile.empty();
    asnmf::SpeedBenchmark benchmark(*dataset, given);
    benchmark.compareAls();
    // scikit-learn's twelve fits would take many minutes on a catalogue the size of Yelp2018's.
    benchmark.compareNmf(dataset->users.size() + dataset->items.size() < 20'000);
    benchmark.compareBpr();
  }
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
