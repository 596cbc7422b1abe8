#include "core/models/transitions.h"

#include <tbb/enumerable_thread_specific.h>

#include <cmath>
#include <utility>

#include "core/base/random.h"
#include "core/kernels/parallel.h"
#include "core/models/co_occurrence.h"
#include "core/models/timeline.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

constexpr int kQueryVisits = 100;

// A timeline with the distances between its visits.
struct Sequences : Timeline {
  // By visit: how many steps it lies after the one before. A usual pause or a shorter one is one step, and
  // each doubling adds about one more.
  std::vector<float> steps;

  Sequences(const TrainingData& data, const Progress& progress)
      : Timeline(data, progress), steps(moments.size() + 1) {
    std::vector<float> pauses;
    for (Index user = 0; user < users(); ++user) {
      for (Index visit = firstVisit[user] + 1; visit < firstVisit[user + 1]; ++visit) {
        const Moment& last = moments[visit - 1];
        steps[visit] = static_cast<float>(static_cast<double>(moments[visit].time - last.time) +
                                          1e-6 * (moments[visit].nanoseconds - last.nanoseconds));
        pauses.push_back(steps[visit]);
      }
    }
    if (pauses.empty()) return;
    const auto median = pauses.begin() + std::ssize(pauses) / 2;
    std::ranges::nth_element(pauses, median);
    for (float& step : steps) step = std::max(1.0F, std::log2(1 + step / *median));
  }

  // A large basket does not drown the rest: each of its m items weighs 1/√m.
  double shareOf(Index visit) const { return 1 / std::sqrt(visits.row(visit).size()); }

  struct Fading {
    double memory;
    double floor;
    int window;
  };

  // Calls take(visit, the weight of each of its items) from `nearest` on towards `end`, which is left out.
  template <class Take>
  void fade(Index nearest, Index end, const Fading& fading, const Take& take) const {
    const int direction = end < nearest ? -1 : 1;
    double distance = 0;
    for (Index visit = nearest; visit != end && std::abs(visit - nearest) < fading.window;
         visit += direction) {
      take(visit, std::max(std::exp(-distance / fading.memory), fading.floor) * shareOf(visit));
      distance += steps[direction < 0 ? visit : visit + 1];
    }
  }
};

std::shared_ptr<const Sequences> sequencesOf(const TrainingData& data, const FitOptions& options,
                                             const Progress& progress) {
  return options.stage(purpose("sequences"), [&] { return Sequences(data, progress); });
}

// Weighted rows of S and T. A row is in no order, and may hold an item more than once.
struct RegressionRows {
  SparseMatrix inputs;
  SparseMatrix targets;
  std::vector<float> weights;

  static void append(SparseMatrix& rows, std::span<const Index> items, double value) {
    for (const Index item : items) rows.append(item, static_cast<float>(value));
  }

  // Ends a row that has `input` more and `target` at each of `items`.
  void end(std::span<const Index> items, double input, double target, double weight) {
    if (input != 0) append(inputs, items, input);
    append(targets, items, target);
    inputs.endRow();
    targets.endRow();
    weights.push_back(static_cast<float>(weight));
  }

  // Each of a visit's m events has the row c + beside · (the visit's other items), where c has been appended.
  // Their mean, and their deviations from it, give the same SᵀS and SᵀT with c only once.
  void endVisit(std::span<const Index> items, double beside, double weight) {
    const auto m = static_cast<double>(items.size());
    end(items, beside * (m - 1) / m, 1 / m, weight * m);
    if (m == 1 || beside == 0) return;
    end(items, beside, -1, -weight / m);
    for (const Index& item : items) end({&item, 1}, beside, -1, weight);
  }
};

// Square. The rows of the factors need not be in order.
SparseMatrix sparseProduct(const SparseMatrix& left, const SparseMatrix& right, const Progress& progress) {
  std::vector<std::vector<ScoredItem>> rows(left.rows());
  tbb::enumerable_thread_specific<std::vector<float>> scratch(static_cast<std::size_t>(right.columns));
  forEachIndex(rows.size(), 8, progress, [&](Index row) {
    float* sums = scratch.local().data();
    const SparseRow terms = left.row(row);
    std::int64_t work = 0;
    for (Index k = 0; k < terms.size(); ++k) {
      const SparseRow added = right.row(terms.indices[k]);
      const float factor = terms.values[k];
#pragma GCC unroll 4
      for (Index j = 0; j < added.size(); ++j) sums[added.indices[j]] += factor * added.values[j];
      work += added.size();
    }
    // The sums are collected, and cleared, along whichever way is shorter.
    std::vector<ScoredItem> found;
    const auto collect = [&](Index column) {
      if (sums[column] != 0) found.push_back({column, std::exchange(sums[column], 0.0F)});
    };
    if (16 * work > right.columns) {
      for (Index column = 0; column < right.columns; ++column) collect(column);
    } else {
      for (const Index term : terms.indices) std::ranges::for_each(right.row(term).indices, collect);
      std::ranges::sort(found, {}, &ScoredItem::item);
    }
    rows[row].assign(found.begin(), found.end());
  });
  return matrixOfRows(std::move(rows));
}

Transitions countTransitions(const Sequences& sequences, const Settings& settings, const Progress& progress) {
  const Sequences::Fading fading{numberIn(settings, "memory"), numberIn(settings, "floor"),
                                 static_cast<int>(numberIn(settings, "window"))};
  const double together = numberIn(settings, "together");
  const double backward = numberIn(settings, "backward");
  RegressionRows rows;
  rows.inputs.columns = rows.targets.columns = sequences.visits.columns;
  const auto addVisit = [&](Index visit, Index nearest, Index end, double weight) {
    sequences.fade(nearest, end, fading, [&](Index other, double value) {
      RegressionRows::append(rows.inputs, sequences.visits.row(other).indices, value);
    });
    const double share = sequences.shareOf(visit);
    rows.endVisit(sequences.visits.row(visit).indices, together * share, weight * share);
  };
  for (Index user = 0; user < sequences.users(); ++user) {
    progress.check();
    const Index first = sequences.firstVisit[user];
    const Index end = sequences.firstVisit[user + 1];
    for (Index visit = first; visit < end; ++visit) {
      addVisit(visit, visit - 1, first - 1, 1);
      if (backward > 0) addVisit(visit, visit + 1, end, backward);
    }
  }
  SparseMatrix weighted = rows.inputs.transposed();
  progress.check();
  weighted.scale([&](Index, Index row) { return rows.weights[row]; });
  return {sparseProduct(weighted, rows.inputs, progress), sparseProduct(weighted, rows.targets, progress)};
}

// The time grows with its square. On the largest data it keeps S to about 10⁸ entries.
double usualWindow(double pairs) {
  return pairs <= 500'000 ? 20 : std::clamp(std::floor(1e8 / pairs), 2.0, 12.0);
}

// Where items have few events, what came after an item says much of what goes with it.
double usualBackward(double pairs, double items) {
  return pairs < 150 * items ? 0.3 : 0;
}

}  // namespace

std::shared_ptr<const Transitions> transitionsOf(const TrainingData& data, const FitOptions& options,
                                                 const Progress& progress) {
  Settings ofRows;
  for (const char* name : {"memory", "floor", "window", "together", "backward"})
    ofRows[name] = options.settings[name];
  return options.stage(keyOf(purpose("transitions"), keyOfSettings(ofRows)), [&] {
    return countTransitions(*sequencesOf(data, options, progress), ofRows, progress);
  });
}

SparseMatrix queriesOf(const TrainingData& data, const FitOptions& options, const Progress& progress) {
  const std::shared_ptr<const Sequences> sequences = sequencesOf(data, options, progress);
  const Sequences::Fading fading{numberIn(options.settings, "query-memory"),
                                 numberIn(options.settings, "query-floor"), kQueryVisits};
  // A smaller weight changes no list, and would slow the scoring.
  constexpr double kNegligible = 1e-6;
  std::vector<float> weights(sequences->moments.size());
  for (Index user = 0; user < sequences->users(); ++user) {
    sequences->fade(sequences->firstVisit[user + 1] - 1, sequences->firstVisit[user] - 1, fading,
                    [&](Index visit, double weight) {
                      weights[visit] = static_cast<float>(weight < kNegligible ? 0 : weight);
                    });
  }
  return sequences->summedByUser(weights, progress);
}

std::uint64_t keyWithoutQuery(const FitOptions& options) {
  Settings settings = options.settings;
  for (const char* name : {"query-memory", "query-floor", kFallbackSetting}) settings.remove(name);
  return keyOf(purpose("sequence fit"), options.rank, options.seed, keyOfSettings(settings));
}

std::vector<SettingSpec> transitionSpecs(const std::vector<SettingSpec>& own) {
  std::vector<SettingSpec> specs{
      realSetting("lambda", "Ridge λ",
                  "Holds the weights back. The default comes from a quick check on validation data, unless "
                  "the data are large.",
                  0.1, 1e9),
      realSetting("memory", "Memory τ", "An earlier item's weight falls by the factor e every so many steps.",
                  0.1, 1000),
      realSetting("floor", "Floor", "The least weight of an earlier item within the window.", 0, 1),
      integerSetting("window", "Window",
                     "How many earlier visits count. The default is 20, or fewer on large data.", 1, 200),
      realSetting("together", "Same visit",
                  "The weight of the other items of an event's own visit, beside that of the visit before.",
                  0, 10),
      realSetting(
          "backward", "Backward",
          "Each history is also learnt in reverse, with this weight. By default only where items have "
          "few events.",
          0, 1),
      realSetting(
          "query-memory", "Memory in scoring",
          "τ for the history that is scored. The default comes from a quick check on validation data.", 0.1,
          1000),
      realSetting("query-floor", "Floor in scoring",
                  "The floor for the history that is scored. The default comes from a quick check on "
                  "validation data.",
                  0, 1)};
  specs.insert(specs.end(), own.begin(), own.end());
  return specs;
}

// The constants were chosen on validation parts.
Settings transitionDefaults(const TrainingData& data) {
  const Shape shape = Shape::of(data);
  return {{"lambda", 200},     {"memory", 4},
          {"floor", 0.03},     {"window", usualWindow(shape.pairs)},
          {"together", 1},     {"backward", usualBackward(shape.pairs, shape.items)},
          {"query-memory", 4}, {"query-floor", 0.03}};
}

std::vector<SearchAxis> transitionAxes(bool checksFits) {
  return {
      {.setting = "lambda", .isChecked = checksFits},
      {.setting = "memory", .isChecked = checksFits},
      {.setting = "backward", .values = {0.0, 0.3, 1.0}, .isChecked = checksFits},
      {.setting = "together", .values = {0.0, 1.0}, .isChecked = checksFits},
      {.setting = "floor", .values = {0.0, 0.03, 0.1, 0.3}},
      {.setting = "query-memory", .values = {1.0, 2.0, 4.0, 10.0}, .isLastStage = true, .isChecked = true},
      {.setting = "query-floor", .values = {0.0, 0.03, 0.3}, .isLastStage = true, .isChecked = true}};
}

QStringList transitionDepartures(const Settings& resolved) {
  if (resolved.value("backward").toDouble() == 0) return {};
  return {"each history in reverse as well"};
}

double transitionBytes(Index users, Index items, std::int64_t pairs, const Settings& settings) {
  const auto events = static_cast<double>(pairs);
  const double window = settings.value("window", usualWindow(events)).toDouble();
  const double directions = settings.value("backward", usualBackward(events, items)).toDouble() > 0 ? 2 : 1;
  const double entries = directions * events * (2 + std::min(window, events / std::max(1, users)));
  // S and its transpose, the two products, and the timeline.
  return sizeof(ScoredItem) * (2 * entries + 2 * std::min(entries, std::pow(items, 2))) +
         Timeline::kBytesAnEvent * events;
}

}  // namespace asnmf
