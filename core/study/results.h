#pragma once

#include "core/bounds/bounds.h"
#include "core/evaluation/metrics.h"
#include "core/evaluation/statistics.h"
#include "core/study/result_store.h"
#include "core/study/study.h"

namespace asnmf {

// What figures and tables say about a dataset, also when its file is gone.
struct DatasetFacts {
  QString name;
  bool synthetic = false;
  std::uint64_t contentHash = 0;
  Index users = 0;
  Index items = 0;
  std::int64_t pairs = 0;
  std::int64_t interactions = 0;
  QStringList preprocessing = {};  // These two as in Dataset.
  QStringList warnings = {};
  QString ownName = {};  // The benchmark's or the file's, whatever the user calls it.
  std::uint64_t eventsHash = 0;
  MatrixFacts matrix = {};  // Only for Parts.

  static DatasetFacts of(const Dataset& dataset);
  bool operator==(const DatasetFacts&) const = default;
};

// Why a cell has no result.
struct Failure {
  CellRequest request;
  QString message;
};

// The models that are compared with each other.
struct Group {
  int rate = 0;
  int rank = 0;

  bool operator==(const Group&) const = default;
  bool operator<(const Group& other) const { return std::tie(rate, rank) < std::tie(other.rate, other.rank); }
};

struct Summary {
  Estimate estimate;
  bool stale = false;
  bool isShare = false;  // It cannot exceed 1.
};

struct Cell {
  std::shared_ptr<const CellResult> result;
  // It answers another request, and is shown dimmed until its successor arrives.
  bool stale = false;
};

// One dataset's results: those of the store that the study asks for, under the study's names. Cheap to copy.
struct DatasetResults {
  DatasetFacts facts;
  ResultStore store = {};
  std::map<CellKey, Cell> cells = {};
  std::map<CellKey, Failure> failures = {};
  std::map<Group, GroupTests> tests = {};

  // Looks up the cells and tests of `study`, in which this is dataset number `dataset`. Where the store has
  // no cell, the one that was shown there stays, stale.
  void alignWith(const Study& study, int dataset);
  // All that the study shows of the store.
  ResultStore inUse(const Study& study, int dataset) const;

  // Null while the cell is missing or stale.
  const CellResult* current(const CellKey& key) const;
  // The settings with which an earlier run made this very fit, whatever it was scored at; or null.
  const Resolution* resolutionOf(const FitRequest& request) const;
  // The model's label, with what its fits on this dataset were, where that is something else.
  QString labelOf(const QString& model) const;

  // These four are null for what was never measured for this study and these data.
  const ItemHoldout* holdout(const Study& study, const CellKey& key) const;
  const HoldoutFailure* holdoutFailure(const Study& study, const CellKey& key) const;
  // It was measured at every K of the study.
  const Churn* churn(const Study& study, int dataset, const CellKey& key) const;
  const RankSweep* rankSweep(const Study& study) const;

  // Of the first repeat of the cell that the sliders point at; null until it is timed.
  const FitTime* fitTimeOf(const Study& study, const QString& model) const;
  bool lacksFitTimes(const Study& study) const;
  // Whether a current cell was scored by an earlier version, with fewer metrics.
  bool lacksNewerMetrics() const;

  int countMissing(const Study& study, int dataset) const;
  // Whether every cell and test is there, so that nothing is left to run.
  bool isComplete(const Study& study, int dataset) const;

  // One sentence for each model and cause, or none. A command has one, followed by lines that quote its
  // output.
  QStringList failureSentences() const;

  // The seeds on which the group's models are compared: those that each of them has or is yet to get. A model
  // that has none takes no part. Empty where the others share none.
  std::vector<int> sharedSeeds(const Study& study, int dataset, const Group& group,
                               const Measure& measure) const;
  // Over the repeats that have arrived, or else over the stale ones. Without `seeds`, over all of the
  // study's.
  std::optional<Summary> summary(const Study& study, const QString& model, const Group& group,
                                 const Measure& measure, const std::vector<int>& seeds = {}) const;

  // The same for any cells, and a part of their users or items.
  std::optional<Summary> summaryOver(const std::vector<CellKey>& keys, const Measure& measure,
                                     std::optional<Subset> subset = {}) const;

  struct MeasuredInputs {
    BoundInputs inputs;
    int rank = 0;  // As asked for or chosen, without restarts.
    bool stale = false;
  };
  // Of the bounded model's first repeat. For a rank that is not trained yet, a stale estimate.
  std::optional<MeasuredInputs> boundInputs(const Study& study, const Group& group) const;
};

std::vector<Group> groupsOf(const Study& study);
std::vector<CellKey> cellsOf(const Study& study, int dataset, const Group& group);
std::uint64_t groupFingerprint(const Study& study, int dataset, DataHashes hashes, const Group& group);

}  // namespace asnmf
