#include "core/models/factor_model.h"

#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

class FittedFactors : public FittedModel {
 public:
  FittedFactors(const FactorModel& model, Factors factors) : model_(model), factors_(std::move(factors)) {}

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
    return model_.fitted(
        {model_.foldIn(data, factors_, IdKind::User, histories, progress), factors_.items, settings()});
  }

  FittedPtr forNewItem(const TrainingData& data, SparseRow known) const override {
    const SparseMatrix audience = SparseMatrix::ofRow(known, data.users());
    return model_.fitted(
        {model_.foldIn(data, factors_, IdKind::Item, audience, {}), factors_.users, settings()});
  }

 private:
  const FactorModel& model_;
  const Factors factors_;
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
