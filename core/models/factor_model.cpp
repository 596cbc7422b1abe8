#include "core/models/factor_model.h"

#include "core/kernels/parallel.h"
#include "core/models/factor_reasons.h"

namespace asnmf {
namespace {

class FittedFactors : public FittedModel {
 public:
  // `reasons` are those of the trained model, where `factors` hold users who were folded in.
  FittedFactors(const FactorModel& model, Factors factors, std::shared_ptr<const FactorReasons> reasons = {})
      : model_(model),
        shared_(std::make_shared<const Factors>(std::move(factors))),
        factors_(*shared_),
        reasons_(reasons ? std::move(reasons) : std::make_shared<const FactorReasons>(shared_)) {}

  const Settings& settings() const override { return factors_.settings; }
  std::size_t bytes() const override { return factors_.bytes(); }
  const Factors* factors() const override { return &factors_; }

  void score(std::span<ScoreRequest> requests, const Progress& progress) const override {
    forEachIndex(requests.size(), 32, progress, [&](std::size_t position) {
      ScoreRequest& request = requests[position];
      request.scores.resize(request.items.size());
      scoreItems(factors_.users, request.user, factors_.items, request.items, request.scores);
    });
  }

  void topLists(const TopListQuery& query, const TakeList& take, const Progress& progress) const override {
    forEachTopList(factors_.users, factors_.items, query, take, progress);
  }

  FittedPtr forNewUsers(const TrainingData& data, const SparseMatrix& histories,
                        const Progress& progress) const override {
    return std::make_shared<const FittedFactors>(
        model_,
        Factors{model_.foldIn(data, factors_, IdKind::User, histories, progress), factors_.items, settings()},
        reasons_);
  }

  FittedPtr forNewItem(const TrainingData& data, SparseRow known) const override {
    if (!model_.scoresNewItems()) return nullptr;
    const SparseMatrix audience = SparseMatrix::ofRow(known, data.users());
    return model_.fitted(
        {model_.foldIn(data, factors_, IdKind::Item, audience, {}), factors_.users, settings()});
  }

  Matrix partsFromHistory(const TrainingData& data, Index user, SparseRow history,
                          std::span<const Index> items) const override {
    std::vector<float> weights(history.values.begin(), history.values.end());
    for (Index i = 0; i < history.size() && factors_.historyWeights.rows() > 0; ++i)
      weights[i] = factors_.historyWeights.row(user).find(history.indices[i]).value_or(0);
    return reasons_->parts(data, factors_.users.row(user), {history.indices, weights}, items);
  }

 private:
  const FactorModel& model_;
  const std::shared_ptr<const Factors> shared_;
  const Factors& factors_;
  const std::shared_ptr<const FactorReasons> reasons_;
};

}  // namespace

FittedPtr FactorModel::trainOwn(const TrainingData& data, const FitOptions& options,
                                const Progress& progress) const {
  return fitted(fit(data, options, progress));
}

Factors FactorModel::fit(const TrainingData& data, const FitOptions& options,
                         const Progress& progress) const {
  if (identity().usesRank && options.rank < 1)
    throw Error(QString("The rank must be at least 1, not %1.").arg(options.rank));
  FitOptions resolved = options;
  resolved.settings = resolve(data, options.rank, options.settings);
  Factors factors = fitResolved(data, resolved, progress);
  factors.settings = resolved.settings;
  return factors;
}

FittedPtr FactorModel::fitted(Factors factors) const {
  return std::make_shared<const FittedFactors>(*this, std::move(factors));
}

const FactorModel& factorModelNamed(QAnyStringView name) {
  const Model& model = modelNamed(name);
  if (const auto* found = dynamic_cast<const FactorModel*>(&model)) return *found;
  throw Error(
      QString("%1 scores from weights between items, so it has no factors.").arg(model.identity().label));
}

}  // namespace asnmf
