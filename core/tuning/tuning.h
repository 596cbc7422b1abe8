#pragma once

#include <map>

#include "core/data/split.h"
#include "core/evaluation/metrics.h"
#include "core/evaluation/tasks.h"
#include "core/models/model.h"

namespace asnmf {

// In place of a rank: it is chosen on validation data.
inline constexpr int kAutoRank = -1;
inline constexpr int kLargestAutoRank = 2048;
// Settings are explored at no more than this rank, where a fit is cheap. Only the best go on to a higher one.
inline constexpr int kExploringRank = 256;
inline constexpr int kDefaultTuningBudget = 36;
// The name under which Tuning::ranges limits the rank.
inline constexpr const char* kRankRange = "rank";

struct Range {
  double low = 0;
  double high = 0;

  bool operator==(const Range&) const = default;
};

// How a search on validation data is run.
struct Tuning {
  std::optional<Measure> target = {};    // Without one, the task's leading measure.
  int budget = kDefaultTuningBudget;     // The most fits, the same for every model.
  std::map<QString, Range> ranges = {};  // By "model.setting", or kRankRange.

  Measure measureFor(Task task) const { return target.value_or(infoOf(task).leading); }
  Range rankRange() const {
    return ranges.contains(kRankRange) ? ranges.at(kRankRange) : Range{2, kLargestAutoRank};
  }
  bool operator==(const Tuning&) const = default;
};

// In place of a model's name, for any user's program: what it is called changes no result.
inline constexpr const char* kCommandModel = "command";

// Which program that is.
struct CommandUse {
  std::uint64_t key = 0;
  const Model* model = nullptr;  // Null in a request that was read from a file.

  bool operator==(const CommandUse& other) const { return key == other.key; }
};

// What is asked of a model, on whatever data.
struct ModelRequest {
  QString model;
  int rank = 0;  // 0 for a model without one, or kAutoRank.
  int seed = 0;
  Settings settings = {};  // Those that the user fixed.
  bool tune = false;       // Whether the others are searched. If not, a few still get a quick check.
  Tuning tuning = {};
  int validationPercent = 0;  // Of all the data; 0 for the usual size.
  CommandUse command = {};

  const Model& definition() const { return command.model != nullptr ? *command.model : modelNamed(model); }
  // The same model, with nothing left to choose.
  ModelRequest fixedAt(int chosenRank, const Settings& resolved) const {
    return {model, chosenRank, seed, resolved, false, tuning, 0, command};
  }

  bool operator==(const ModelRequest&) const = default;
};

struct Trial {
  int rank = 0;
  Settings settings;
  double score = 0;
  bool chosen = false;
};

struct CurvePoint {
  int iterations = 0;
  double score = 0;
};

// The rank and every setting of a fit, and how they were chosen. With these, a fit can be repeated exactly.
struct Resolution {
  int rank = 0;
  Settings settings = {};
  std::vector<Trial> trials = {};  // In the order in which they were tried. Empty where nothing was searched.
  Measure measure = {};            // Of the trials' scores.
  SplitKind validation = SplitKind::Random;
  int folds = 1;         // How many validation parts a score is the mean of.
  QString version = {};  // Of the asnmf whose defaults and search these are; empty up to 1.3.
  // Of a model that stops on validation data: the best trial's scores on the first validation part.
  std::vector<CurvePoint> curve = {};
};

struct Choice {
  Resolution resolution;
  Score score;                // On the validation part.
  double longestSeconds = 0;  // That one of its trials took, now or when it was remembered.
};

// Lets the searches on one validation part share their trials' scores. It changes no result.
struct TrialMemory {
  Cache* cache = nullptr;
  std::uint64_t key = 0;  // Of the model, the seed, the training part and how its validation part is cut.
};

// Whether it is better by more than so many standard errors, paired over users.
bool isSurelyBetter(const Measure& measure, const Score& score, const Score& than, double standardErrors);

// Whether the request leaves anything to choose on validation data.
bool needsSearch(const ModelRequest& request, const TrainingData& training);

// Chooses on `validation`, a split of `training`, and where that is a small random one on more like it. With
// nothing to choose, it scores the defaults.
Choice chooseSettings(const ModelRequest& request, const TrainingData& training, const Split& validation,
                      const Progress& progress, TrialMemory memory = {});

// The same without the score, so that a quick check can take the model's shortcuts. Where only the check
// against Popular is left, which would double the time, it spares that on data with plain tastes.
Resolution resolveSettings(const ModelRequest& request, const TrainingData& training, const Split& validation,
                           const Progress& progress, TrialMemory memory = {});

// Throws Error, with the size that it would need, when the fit cannot be held in memory. Otherwise returns
// how many such fits can be held at once.
int requireMemory(const Model& model, Index users, Index items, std::int64_t pairs,
                  const FitOptions& options);

}  // namespace asnmf
