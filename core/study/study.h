#pragma once

#include <array>
#include <map>

#include "core/command/command.h"
#include "core/evaluation/tasks.h"
#include "core/io/sources/data_source.h"
#include "core/study/fit_request.h"
#include "core/study/parts_results.h"

namespace asnmf {

inline constexpr int kMostRepeats = 1000;
inline constexpr int kLargestTuningBudget = 1000;
inline constexpr int kLargestSeed = 2'000'000'000;

// How a model is trained again to measure its churn.
enum class Refit {
  Reduced,  // From the same seed, without 1% of the training pairs.
  Reseeded  // On the same data, from another seed.
};
inline constexpr std::array kRefits{Refit::Reduced, Refit::Reseeded};

// X-refit.csv or X-reseed.csv, for the scores X.csv.
QString refitPathOf(const QString& path, Refit refit);

// The scores of somebody's own model, for one split.
struct OutsideScores {
  QString name;
  QString path;
  int dataset = 0;  // A position in Study::data.
  SplitSpec split = {};
  // Each user's rows start that user's ranking: every unlisted item comes after the listed ones.
  bool topLists = false;
  // Of the data that the split was cut from; Document::alignResults() fills it in. Other data split
  // otherwise, so the model would be tested on its own training pairs.
  std::uint64_t contentHash = 0;
  std::uint64_t fileHash = 0;  // Of the file's content when it was last looked at.

  std::optional<double> fitSeconds = {};            // As its author reports it.
  std::map<Refit, std::uint64_t> refitHashes = {};  // Of the refits' files that were found beside it.

  QString refitPath(Refit refit) const { return refitPathOf(path, refit); }
  // Its own, and its refits'.
  QStringList paths() const;
  // Of all that its churn depends on.
  std::uint64_t filesKey() const;
  // Looks at its files again, and protects them as inputs. One that is gone keeps its hash.
  void rehash();

  bool isReplacedBy(const OutsideScores& other) const {
    return name == other.name && dataset == other.dataset && split.cutsLike(other.split);
  }
  bool operator==(const OutsideScores&) const = default;
};

// A second copy of a built-in model or a command, with settings of its own under its name.
struct Variant {
  QString name;
  QString model;
  int rank = 0;  // 0 for the study's.

  bool operator==(const Variant&) const = default;
};

// In place of a setting's name.
inline constexpr const char* kRankSetting = "rank";

// A model run once more for each value of one setting, at the rate and rank of the sliders.
struct Sweep {
  QString model;
  QString setting;  // Or kRankSetting.
  QVariantList values;

  bool operator==(const Sweep&) const = default;
};

// One model on one split. A rate or rank that does not apply is 0, and the rank may be kAutoRank.
struct CellKey {
  QString model;  // The name of a built-in model, a command, a variant or an outside model.
  int rate = 0;
  int rank = 0;
  int seed = 0;
  QString sweptSetting = {};  // These two are empty but for a point of a sweep.
  QString sweptValue = {};

  bool operator==(const CellKey&) const = default;
  bool operator<(const CellKey& other) const {
    return std::tie(model, rate, rank, seed, sweptSetting, sweptValue) <
           std::tie(other.model, other.rate, other.rank, other.seed, other.sweptSetting, other.sweptValue);
  }
};

// What to run.
struct Study {
  std::vector<DataSource> data;
  Task task = Task::Ranking;
  SplitKind split = SplitKind::Random;
  ColdItems coldItems = ColdItems::Missed;
  QStringList models = defaultModelNames();
  std::vector<int> rates = {60, 70, 80, 90};
  std::vector<int> ranks = {64};  // Or kAutoRank alone.
  std::vector<int> ks = {10, 20, 30, 50};
  // The sliders: the rate of the K chart and the rank of both charts. They are run even if not listed above.
  int chartRate = 80;
  int chartRank = 64;
  int seed = 0;
  int repeats = 3;
  bool tune = false;
  Tuning tuning;                         // It applies with `tune`, and to a rank that is chosen.
  std::map<QString, Settings> settings;  // By model: those that the user chose.
  std::vector<OutsideScores> outside;
  int validationPercent = 0;  // Of all the data; 0 for a tenth of the training part.
  std::vector<Variant> variants;
  std::vector<Sweep> sweeps;
  std::optional<Protocol> onlyProtocol;  // Sampled or Full, where ranking is not scored under both.
  bool timesFits = false;                // Whether each model is also fitted alone, to time it.
  std::optional<Range>
      ratingScale;  // The lowest and highest rating that is possible, as the user declares it.
  Seen seen = Seen::Excluded;
  std::vector<Command> commands;
  PartsChoices parts;

  bool operator==(const Study&) const = default;

  // See parts_study.h.
  bool findsParts() const { return !data.empty() && data.front().isMatrix; }

  // Throws Error, naming the first value that is out of range.
  void validate() const;

  // Ascending, with the sliders' values. A split without a rate has the one rate 0.
  std::vector<int> allRates() const;
  std::vector<int> allRanks() const;
  int shownRate() const { return usesRate(split) ? chartRate : 0; }
  std::vector<int> seeds() const;
  // A split that is not by time tests on new items alone. Lists from all the data still follow `seen`.
  Seen seenInSplit() const { return infoOf(split).usesTimes ? seen : Seen::Excluded; }
  // Moves the rank slider: a study of one rank follows it, and a study of several keeps them.
  void showRank(int rank);
  bool choosesRank() const { return chartRank == kAutoRank; }
  // Drops the settings, variants, sweeps and tuning that were made for the other task.
  void changeTask(Task other);

  // What an observed value can be: 1 for ranking, and within the declared scale for ratings.
  std::optional<Range> observedValues() const { return usesValues(task) ? ratingScale : Range{1, 1}; }

  // Those of its measures: `ks`, or only 0.
  std::vector<int> measuredKs() const { return infoOf(task).ranksItems ? ks : std::vector{0}; }
  // Whether its cells are scored in this measure.
  bool computes(const Measure& measure) const;

  // Whether a validation part can be given a size. It cannot with leave-last, or with validation files alone.
  bool sizesValidation() const;

  // The command that a name stands for, itself or as a variant; or null.
  const Command* commandOf(const QString& name) const;
  // False for a command, or a variant of one, that the user has not agreed to.
  bool mayRun(const QString& name) const;
  // Whether it is the name of a command that has no range, in a study that is tuned.
  bool leavesUntuned(const QString& name) const;
  // Replaces the one of the same name, and drops whatever was chosen for settings that it does not have.
  void setCommand(const Command& command);
  // Where the name stands for a command, gives that this setting. Throws Error.
  void declareSetting(const QString& name, const QString& setting);
  // Every built-in model, and then the commands' models.
  std::vector<const Model*> knownModels() const;
  // The one of those with this name, which is no variant's. Throws Error.
  const Model& originalModel(const QString& name) const;
  // The model that a name stands for, itself or as a variant. Null for an outside model.
  const Model* modelOf(const QString& name) const;
  // Throws Error, listing the known names.
  const Model& requireModel(const QString& name) const;
  // The first model that offers bounds for the task, or empty; and whether it is among those that run.
  QString boundedModel() const;
  bool hasBounds() const { return models.contains(boundedModel()); }
  // Throws Error where a reader could take the name for a label that a model already has, or may get.
  void requireFreeName(const QString& name) const;
  // These two serve a command too, and take care of its settings, sweeps, ranges and variants.
  void renameVariant(const QString& name, const QString& newName);
  void removeVariant(const QString& name);
  // Replaces a sweep of the same model and setting. One without values only removes that.
  void setSweep(const Sweep& sweep);
  // Those of the models that run. A study of several ranks sweeps them too.
  std::vector<Sweep> allSweeps() const;
  CellKey sweptKey(const Sweep& sweep, const QVariant& value, int cellSeed) const;

  // A sentence that says why the model cannot run with this task, split and rule on seen items; or empty.
  QString whyUnsuited(const Model& model) const;
  bool suits(const Model& model) const { return whyUnsuited(model).isEmpty(); }
  // Throws that sentence as an Error.
  void requireSuited(const Model& model) const;

  // The built-in models that suit the study, each followed by its variants.
  QStringList builtInModels() const;
  // Those and the dataset's outside models, in the order of the bars.
  QStringList allModelNames(int dataset) const;
  Settings settingsOf(const QString& model) const;

  SplitSpec splitSpec(int rate, int cellSeed) const;
  // Drops the rank where the model has none.
  CellKey cellKey(const QString& model, int rate, int rank, int cellSeed) const;
  // The first repeat at the rate and rank of the sliders.
  CellKey shownCell(const QString& model) const { return cellKey(model, shownRate(), chartRank, seed); }
  // Null when the cell is a built-in model's, or no scores were supplied for its split.
  const OutsideScores* outsideScores(int dataset, const CellKey& key) const;
  // Every cell of a dataset's comparison, by rank, rate, model and seed.
  std::vector<CellKey> cells(int dataset) const;
  // Those, and then the points of the sweeps.
  std::vector<CellKey> cellsAndSweeps(int dataset) const;

  FitRequest fitRequest(DataHashes hashes, const CellKey& key, TrainedOn part = TrainedOn::Split) const;
  CellRequest cellRequest(int dataset, DataHashes hashes, const CellKey& key) const;
};

// The rank, declared like a setting.
const SettingSpec& rankSpec();
// A setting's declaration, or that one for kRankSetting. Throws Error.
const SettingSpec& specOrRank(const Model& model, QAnyStringView setting);

// For any kind of model.
QString modelLabel(const QString& model);

}  // namespace asnmf
