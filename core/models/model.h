#pragma once

#include <algorithm>
#include <functional>

#include "core/base/cache.h"
#include "core/base/progress.h"
#include "core/models/fitted_model.h"

namespace asnmf {

// The state of a factor model after one pass, before any refit or popularity factor. Its functions cost time
// only when called, and are valid during the callback.
struct Iteration {
  int number = 0;  // From 1.
  std::function<Factors()> snapshot;
  std::function<double()> objective;  // Empty for a model without one.
};

struct FitOptions {
  int rank = 64;
  std::uint64_t seed = 0;
  Settings settings = {};  // Those left out take their default for the data.
  // Returns false to end the iterations early with the present state.
  std::function<bool(const Iteration&)> onIteration = {};
  // Lets fits on the same data share the stages that their settings have in common. It changes no result.
  Cache* stages = nullptr;

  template <class Make>
  auto stage(std::uint64_t key, Make make) const {
    return stages != nullptr ? stages->obtain(key, make) : std::make_shared<const decltype(make())>(make());
  }
};

// A setting that a search on validation data may vary.
struct SearchAxis {
  QString setting;
  // The values to try, in order. Without any, the search multiplies the default.
  QVariantList values = {};
  // It acts after the iterations, so that trying another value takes no new fit. In a model without
  // kFallbackSetting, its last value trusts the fit least.
  bool isLastStage = false;
  // Whether its default comes from a quick check on validation data, also without tuning.
  bool isChecked = false;
  // Above 0, it counts the iterations, and each trial stops where its validation score has peaked. Its
  // default is the most that a trial runs, and this share of that the least.
  double stopsAfterShare = 0;
};

// What a model learns from, beyond who has which item.
enum class Needs {
  Pairs,
  Times,   // So it is tested, and validated, on a split by time.
  Repeats  // Times, and lists that may hold seen items.
};

// Stateless: one instance serves all threads.
class Model {
 public:
  struct Identity {
    QString name;         // as-nmf
    QString label;        // AS-NMF
    QString gist;         // What it does, without jargon, for tooltips and the glossary.
    QString description;  // One exact sentence, for the report's methods.
    QString colour;       // #RRGGBB. Neighbours in allModels() also differ in lightness.
    std::vector<Task> tasks = {Task::Ranking, Task::Ratings};
    bool isCommand = false;  // A user's program, which Popular never stands in for.
    bool usesRank = true;
    bool isQuick = false;        // So quick that tuning can afford a grid, and several validation parts.
    bool isSlow = false;         // Its cells run after the others, whose bars then come sooner.
    bool nonNegative = false;    // Its scores are then sums of parts.
    bool hasBounds = false;      // It offers the paper's loss L(x), its bounds and the loss certificate.
    bool inDefaultStudy = true;  // Where it suits the study.
    bool relatesItems = true;    // It can tell which items are alike.
    Needs needs = Needs::Pairs;
  };

  // `axes` are its searchAxes(), where those do not depend on the data.
  Model(Identity identity, std::vector<SettingSpec> settings, std::vector<SearchAxis> axes = {});
  virtual ~Model() = default;

  const Identity& identity() const { return identity_; }
  // Its own, and kFallbackSetting where that applies.
  const std::vector<SettingSpec>& settingSpecs() const { return settingSpecs_; }
  // Throws Error, listing the model's settings.
  const SettingSpec& settingNamed(QAnyStringView name) const;

  bool serves(Task task) const { return std::ranges::count(identity().tasks, task) > 0; }
  // A sentence that says what it lacks under such a split; empty where it lacks nothing.
  QString unmetNeed(bool isByTime, Seen seen) const;
  virtual bool scoresNewItems() const { return false; }

  // `chosen`, completed with defaults that are derived from the training data and the rank alone.
  Settings resolve(const TrainingData& data, int rank, const Settings& chosen) const {
    return completeSettings(settingSpecs_, data.task, defaults(data, rank, chosen), chosen);
  }
  // The most influential first. An axis's default may follow the values of those after it.
  virtual std::vector<SearchAxis> searchAxes(const TrainingData&, int /*rank*/,
                                             const Settings& /*chosen*/) const {
    return axes_;
  }
  // Settings that make a trial much quicker and a little worse, without changing which others are best. A
  // search lays them over those that it tries.
  virtual Settings shortcuts(const TrainingData&, int /*rank*/, const Settings& /*resolved*/) const {
    return {};
  }
  bool stopsOnValidation() const {
    return std::ranges::any_of(axes_, [](const SearchAxis& axis) { return axis.stopsAfterShare > 0; });
  }
  // What these resolved settings use beyond, or in place of, its description: phrases for the methods.
  virtual QStringList departures(const Settings& /*resolved*/) const { return {}; }
  // A word or two where these resolved settings make it another model than its label says; or empty.
  virtual QString qualifier(const Settings& /*resolved*/) const { return {}; }
  // What follows the label of these fits: " (sparse)", " (≈ Popular in 2 of 3 fits)", or usually nothing.
  QString qualifierOf(const std::vector<Settings>& fits) const;
  QString labelFor(const Settings& resolved) const { return identity().label + qualifierOf({resolved}); }

  // The peak memory that train() needs, so that a fit that cannot be held is refused before it starts.
  virtual double bytesNeeded(Index users, Index items, std::int64_t pairs,
                             const FitOptions& options) const = 0;
  // The same inputs give the same bits for any thread count. Throws Error or Stopped.
  FittedPtr train(const TrainingData& data, const FitOptions& options, const Progress& progress) const;

 private:
  virtual Settings defaults(const TrainingData&, int /*rank*/, const Settings& /*chosen*/) const {
    return {};
  }
  virtual FittedPtr trainOwn(const TrainingData& data, const FitOptions& options,
                             const Progress& progress) const = 0;

  Identity identity_;
  std::vector<SettingSpec> settingSpecs_;
  std::vector<SearchAxis> axes_;
};

// In the order in which they are shown.
const std::vector<const Model*>& allModels();
QStringList allModelNames();
QStringList defaultModelNames();
// Null for an unknown name.
const Model* findModel(QAnyStringView name);
// Throws Error, listing the known names.
const Model& modelNamed(QAnyStringView name);

// The baseline that any model worth using must beat.
inline constexpr const char* kPopularModel = "popular";
// Its settings are those of other models, and their weights.
inline constexpr const char* kBlendModel = "blend";

// The check against Popular leaves every ranking model a way to rank like it. One that has a factor for
// popularity raises that. Any other gets this setting, at which Popular is trained in its place.
inline constexpr const char* kFallbackSetting = "fallback";
inline constexpr const char* kPopularitySetting = "popularity";
inline constexpr const char* kLikePopular = "≈ Popular";

}  // namespace asnmf
