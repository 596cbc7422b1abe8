#pragma once

#include "core/models/blend.h"
#include "core/tuning/tuning.h"

namespace asnmf {

// What a study would ask of the member, had the user fixed none of its settings.
ModelRequest memberRequest(const ModelRequest& blend, const Model& member, const TrainingData& training);

// The part of `progress` that a member takes when they work in turn.
Progress partOfMember(const Progress& progress, const std::vector<const Model*>& models, const Model* member);

// Fits the members without the validation part, and learns their weights on it. The score is of weights that
// were learnt on other users. `known` spares the members' own searches, and changes no result.
Choice chooseBlend(const ModelRequest& request, const TrainingData& training, const Split& validation,
                   const Progress& progress, const std::map<const Model*, Resolution>& known = {});

}  // namespace asnmf
