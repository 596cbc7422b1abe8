#pragma once

#include "app/study_arguments.h"

namespace asnmf {

struct LoadedStudy {
  Document document;
  std::vector<DatasetPtr> datasets;  // Null where a study's data is gone.
  bool fromStudyFile = false;
};

// What a command's own options say about the study.
struct ImpliedOptions {
  std::optional<Task> task = {};            // Acts like --task, unless that is given.
  std::function<void(Study&)> adjust = {};  // Called after the study's options, and before the checks.
};

// The defaults or the study file, with the options that were given applied on top, and its data loaded.
// Throws Error.
LoadedStudy loadStudy(const StudyArguments& arguments, const ImpliedOptions& implied,
                      const Progress& progress);

}  // namespace asnmf
