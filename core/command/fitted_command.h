#pragma once

#include "core/command/job_files.h"

namespace asnmf {

inline constexpr const char* kNoNewUsers =
    "A command's answer covers only the users that it was trained on, so it cannot score new users.";

// Scores from what a program wrote. `top` is the length of the lists that it was asked for.
FittedPtr fittedCommand(JobAnswer answer, const TrainingData& data, Settings settings, int top);

}  // namespace asnmf
