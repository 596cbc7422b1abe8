#pragma once

#include <map>

#include "core/data/split.h"
#include "core/io/data_source.h"
#include "core/study/fit_request.h"

namespace asnmf {

inline constexpr int kMostRepeats = 1000;
inline constexpr int kLargestTuningBudget = 1000;
inline constexpr int kLargestSeed = 2'000'000'000;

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

  bool isReplacedBy(const OutsideScores& other) const {
    return name == other.name && dataset == other.dataset && split.cutsLike(other.split);
  }
  bool operator==(const OutsideScores&) const = default;
};

// One model on one split. A rate or rank that does not apply is 0, and the rank may be kAutoRank.
struct CellKey {
  QString model;
  int rate = 0;
  int rank = 0;
  int seed = 0;

  bool operator==(const CellKey&) const = default;
  bool operator<(const CellKey& other) const {
    return std::tie(model, rate, rank, seed) < std::tie(other.model, other.rate, other.rank, other.seed);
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

  bool operator==(const Study&) const = default;

  // Throws Error, naming the first value that is out of range.
  void validate() const;

  // Ascending, with the sliders' values. A split without a rate has the one rate 0.
  std::vector<int> allRates() const;
  std::vector<int> allRanks() const;
  int shownRate() const { return usesRate(split) ? chartRate : 0; }
  std::vector<int> seeds() const;
  // Moves the rank slider: a study of one rank follows it, and a study of several keeps them.
  void showRank(int rank);
  bool choosesRank() const { return chartRank == kAutoRank; }
  // Drops the settings and the tuning that were made for the other task.
  void changeTask(Task other);

  // The built-in models that serve the task.
  QStringList builtInModels() const;
  // Those and the dataset's outside models, in the order of the bars.
  QStringList allModelNames(int dataset) const;
  Settings settingsOf(const QString& model) const;

  SplitSpec splitSpec(int rate, int cellSeed) const;
  // Drops the rank where the model has none.
  static CellKey cellKey(const QString& model, int rate, int rank, int cellSeed);
  // Null when the cell is a built-in model's, or no scores were supplied for its split.
  const OutsideScores* outsideScores(int dataset, const CellKey& key) const;
  // Every cell of a dataset, by rank, rate, model and seed.
  std::vector<CellKey> cells(int dataset) const;

  FitRequest fitRequest(std::uint64_t contentHash, const CellKey& key,
                        TrainedOn part = TrainedOn::Split) const;
  CellRequest cellRequest(int dataset, std::uint64_t contentHash, const CellKey& key) const;
};

// For built-in and outside models alike.
QString modelLabel(const QString& model);
QString modelColour(const Study& study, const QString& model);

}  // namespace asnmf
