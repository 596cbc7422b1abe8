#pragma once

#include <tbb/global_control.h>

#include "app/load_study.h"
#include "core/base/csv.h"

namespace asnmf {

// The command-line options that describe a study. Keep the object alive until the command has run.
class StudyOptions {
 public:
  // Adds DATA…, the import options, --task, --rank, --seed, --threads, --set and the options for tuning.
  explicit StudyOptions(CLI::App& command);

  // Adds the options for models, variants, sweeps, splits, rates, K values and repeats.
  void addComparisonOptions();
  void addSplitOption(const QString& help);
  // Adds --outside and --outside-top.
  void addOutsideOptions();

  // Adds --exact-ids.
  void addExactIdsOption();
  CsvText csvText() const;

  // For adding further options.
  StudyArguments& arguments() { return arguments_; }

  // Sets the number of threads, and calls loadStudy(). Throws Error.
  LoadedStudy load(const Progress& progress, const ImpliedOptions& implied = {});

 private:
  StudyArguments arguments_;
  int threads_ = 0;
  std::optional<tbb::global_control> threadLimit_;
  QStringList outsideNames_;
};

}  // namespace asnmf
