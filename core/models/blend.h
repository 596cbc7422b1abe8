#pragma once

#include "core/models/model.h"

namespace asnmf {

// A model inside a blend.
struct BlendMember {
  const Model* model = nullptr;
  int rank = 0;            // 0 for a model without one.
  Settings settings = {};  // As resolved.
  // Of its two features. Until they are learnt, all members count alike.
  double scoreWeight = 1;
  double positionWeight = 0;
  FittedPtr fit = {};

  void train(const TrainingData& data, std::uint64_t seed, const Progress& progress) {
    fit = model->train(data, {std::max(1, rank), seed, settings}, progress);
  }
};

// A member follows the blend's rank, be it automatic. But a network would take too long above its usual one.
int rankInBlend(const Model& member, int rank);

// The usual members that suit such a split, with those that `chosen` turns on or off. Throws Error.
std::vector<const Model*> blendModels(const Settings& chosen, bool isByTime, Seen seen);

// A blend's resolved settings hold its members: weight.ease.score, weight.ease.position, member.ease.lambda.
inline constexpr const char* kMemberPrefix = "member.";
Settings settingsOfBlend(const std::vector<BlendMember>& members);
// Without their fits. None where the settings are not resolved.
std::vector<BlendMember> membersOfBlend(const Settings& settings);

// A user's candidates are the union of the members' top lists. Their scores are a weighted sum of two
// features for each member: asinh(score / spread), and −ln(2 + the number of candidates that it scores
// higher). Any other item comes after them, in the order of the same sum.
class FittedBlend : public FittedModel {
 public:
  // The members have their fits on `data`.
  FittedBlend(const TrainingData& data, std::vector<BlendMember> members, const Progress& progress);

  // Gets a request's position; its items followed by the candidates; and a row of features for each of those.
  using TakeFeatures =
      std::function<void(std::size_t request, std::span<const Index> items, const Matrix& features)>;
  // It calls `take` from several threads at once.
  void forEachUser(std::span<const ScoreRequest> requests, const Progress& progress,
                   const TakeFeatures& take) const;

  const std::vector<BlendMember>& members() const { return members_; }
  const Settings& settings() const override { return settings_; }
  std::size_t bytes() const override;
  void score(std::span<ScoreRequest> requests, const Progress& progress) const override;
  void topLists(const TopListQuery& query, const TakeList& take, const Progress& progress) const override;
  FittedPtr forNewUsers(const TrainingData& data, const SparseMatrix& histories,
                        const Progress& progress) const override;
  Matrix partsFromHistory(const TrainingData& data, Index user, SparseRow history,
                          std::span<const Index> items) const override;

 private:
  struct Tops {
    std::vector<Index> candidates;
    std::vector<double> deviations;  // By member: of its top scores.
  };
  std::vector<Tops> topsOf(std::span<const ScoreRequest> requests, const Progress& progress) const;
  // The first `asked` rows are of any items, and the rest of the candidates.
  std::vector<float> blended(std::span<const Index> items, const Matrix& features, std::size_t asked) const;

  std::vector<BlendMember> members_;
  Settings settings_;
  SparseMatrix hidden_;  // Users × items: what is no candidate.
  std::vector<Index> trained_;
  std::vector<double> meanDeviations_;  // By member, over users. A spread is this plus the user's own.
};

}  // namespace asnmf
