#pragma once

#include "app/study_arguments.h"

namespace asnmf {

// The options of the main table and the analyses. They may name outside models, so add them after those
// options.
void addAnalysisOptions(StudyArguments& arguments);
// The what-if values, and the options for what figures show and how large they are.
void addFigureOptions(StudyArguments& arguments);

}  // namespace asnmf
