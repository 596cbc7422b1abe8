#pragma once

#include <map>

#include "core/parts/labels.h"

namespace asnmf {

// What a study of parts asks for beside the rank, rates, seed and repeats that any study has.
struct PartsChoices {
  std::optional<Loss> loss = {};        // Without one, the loss that suits the data.
  bool surveys = false;                 // Whether the ranks are surveyed even where the rank is given.
  std::optional<RankRange> ranks = {};  // As in SurveyOptions.

  bool operator==(const PartsChoices&) const = default;
};

// What is known of a matrix, also when its file is gone.
struct MatrixFacts {
  // Until the file is loaded it has the names, labels and shape, and no cells.
  DataMatrixPtr data;
  Loss usualLoss = Loss::Squared;
  bool scoresLabels = false;

  bool hasCells() const { return data->values.entries() > 0; }
  bool operator==(const MatrixFacts&) const = default;
};

// All that a result of Parts depends on. What does not apply to its kind stays at its default.
struct PartsRequest {
  std::uint64_t contentHash = 0;
  Loss loss = Loss::Squared;
  int seed = 0;
  int rank = 0;
  int rate = 0;
  std::optional<RankRange> ranks = {};
  int choiceRate = 0;  // Whose training samples choose an automatic rank.

  std::uint64_t key() const;
};

// The parts of the whole matrix.
struct FittedParts : PartsFit {
  static constexpr const char* kKind = "parts";

  PartsRequest request;
  QString version;
};

struct PartsSurvey {
  static constexpr const char* kKind = "rank survey";

  RankSurvey ranks;
  bool isComplete = false;
  PartsRequest request;
  QString version;
};

// Of one rate and repeat.
struct ScoredLabels : LabelScores {
  static constexpr const char* kKind = "label scores";

  PartsRequest request;
  QString version;
};

}  // namespace asnmf
