#pragma once

#include <CLI/CLI.hpp>

#include <memory>

#include "core/base/csv.h"
#include "core/study/document.h"

namespace asnmf {

// The command-line options that describe a study. Keep the object alive until the command has run.
class StudyOptions {
 public:
  // Adds DATA…, the import options, --task, --rank, --seed, --threads, --set and the options for tuning.
  explicit StudyOptions(CLI::App& command);
  ~StudyOptions();

  // Adds the options for models, variants, sweeps, splits, rates, K values and repeats.
  void addComparisonOptions();
  // Adds the what-if values and the options for what figures show and how large they are.
  void addFigureOptions();

  // Adds --outside and --outside-top.
  void addOutsideOptions();

  // Adds the options of the main table and the analyses. Call it after addOutsideOptions().
  void addAnalysisOptions();
  // Adds --exact-ids.
  void addExactIdsOption();
  CsvText csvText() const;

  struct Loaded {
    Document document;
    std::vector<DatasetPtr> datasets;  // Null where a study's data is gone.
    bool fromStudyFile = false;
  };
  // The defaults or the study file, with the options that were given applied on top, and its data loaded.
  // `adjust` adds what the command's own options imply. Also sets the number of threads. Throws Error.
  Loaded load(const Progress& progress, const std::function<void(Study&)>& adjust = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace asnmf
