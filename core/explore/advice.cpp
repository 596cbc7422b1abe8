#include "core/explore/advice.h"

#include "core/base/memory.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/evaluation/protocols.h"
#include "core/evaluation/statistics.h"
#include "core/models/training.h"
#include "core/running/workload.h"
#include "core/study/names.h"
#include "core/tuning/search_space.h"

namespace asnmf {
namespace {

// Tuning goes to this many models, if their defaults reach this share of the best score.
constexpr std::size_t kFinalists = 3;
constexpr double kFinalistShare = 0.8;
// A smaller gap to Popular is no reason for a warning, however sure it is.
constexpr double kNotableGap = 0.01;
// A larger gap is not put down to luck, however few users show it.
constexpr double kLuckyGap = 0.1;

struct Contender {
  QString model;
  Choice choice;
  const Model* definition;

  double value() const { return choice.score.value; }
  QString label() const { return definition->labelFor(choice.resolution.settings); }
};

double gapBetween(const Contender& first, const Contender& second) {
  return second.value() == 0 ? 1 : std::abs(first.value() / second.value() - 1);
}

bool differ(const Contender& first, const Contender& second) {
  return pairedTTest(pairedDifferences(first.choice.score.byUser, second.choice.score.byUser)) <
         kSignificanceLevel;
}

bool isBehind(const Contender& first, const Contender& second) {
  return isBetter(first.choice.resolution.measure.metric, second.value(), first.value());
}

QString leadOver(const Contender& best, const Contender& other) {
  const QString lead = other.value() == 0 ? "ahead of"
                                          : formatNumber(100 * gapBetween(best, other), 2) +
                                                (isBehind(best, other) ? "% behind" : "% better than");
  return QString("%1 %2 (%3%4)")
      .arg(lead, other.label(), formatNumber(other.value(), 4),
           differ(best, other) ? "" : ", which may be chance");
}

// `ranking` starts with the winner.
QString reasonFor(const std::vector<Contender>& ranking) {
  const Contender& best = ranking.front();
  QStringList leads{leadOver(best, ranking[1])};
  for (const Contender& other : std::span(ranking).subspan(2)) {
    if (other.model == kPopularModel) leads.append(leadOver(best, other));
  }
  return QString("%1 is %7the best of %2 on validation data from a %6 split: its %3 over %8 is %4, %5.")
      .arg(best.label(), formatCount(std::ssize(ranking), "model"),
           metricLabel(best.choice.resolution.measure), formatNumber(best.value(), 4), joinWithAnd(leads),
           infoOf(best.choice.resolution.validation).phrase, isBehind(best, ranking[1]) ? "level with " : "",
           formatCount(best.choice.score.usersScored, "user"));
}

QString warningFor(const Contender& chosen, const Contender& popular) {
  const Measure& measure = chosen.choice.resolution.measure;
  if (!isBetter(measure.metric, popular.value(), chosen.value()) ||
      gapBetween(chosen, popular) < kNotableGap || !differ(chosen, popular))
    return {};
  return QString("%1 is clearly behind Popular on validation data: its %2 is %3 against %4.")
      .arg(chosen.label(), metricLabel(measure), formatNumber(chosen.value()), formatNumber(popular.value()));
}

Contender validated(const ModelRequest& request, const TrainingData& data, const Split& validation,
                    const Progress& progress) {
  const Model& model = request.definition();
  requireMemory(model, data.users(), data.items(), data.byUser.entries(),
                {std::max(1, request.rank), 0, request.settings});
  Choice choice = chooseSettings(request, data, validation, progress);
  if (request.tune && model.identity().isQuick) {
    // It was tuned on more folds than the others, and is compared on theirs.
    const ModelRequest tuned = request.fixedAt(choice.resolution.rank, choice.resolution.settings);
    choice.score = chooseSettings(tuned, data, validation, progress).score;
  }
  return {request.model, choice, &model};
}

Advice checkAgainstPopular(const FitRequest& request, const Dataset& dataset, const TrainingData& data,
                           const Progress& progress) {
  if (!needsSearch(request, data)) {
    // On large data with long histories no default comes near Popular, and a check would double the time.
    if (request.model == kPopularModel || request.model == kCommandModel ||
        (request.settings.isEmpty() && isLargeAndDense(data)))
      return {request};
  }
  const Split validation = validationSplit(dataset, data, request);
  if (scoredUsers(validation).empty()) return {request};
  const Contender own = validated(request, data, validation, progress);
  const Contender popular =
      validated({.model = kPopularModel, .tuning = {request.tuning.target}}, data, validation, progress);
  return {request, own.choice.resolution, {}, warningFor(own, popular)};
}

void sortBestFirst(std::vector<Contender>& contenders) {
  const Metric metric = contenders.front().choice.resolution.measure.metric;
  std::ranges::stable_sort(contenders, [metric](const Contender& a, const Contender& b) {
    return isBetter(metric, a.value(), b.value());
  });
}

// `candidates` are for two or more different models.
Advice chooseBestModel(const std::vector<FitRequest>& candidates, const Dataset& dataset,
                       const TrainingData& data, const Progress& progress) {
  const auto requestOf = [&](const Contender& contender) {
    return *std::ranges::find(candidates, contender.model, &FitRequest::model);
  };
  const Split validation = validationSplit(dataset, data, candidates.front());
  std::vector<Contender> ranking;
  ranking.reserve(candidates.size());
  Workload work(progress);
  double tuningCost = 0;
  for (const FitRequest& request : candidates) {
    work.add(request.model, guessedCost(untuned(request), dataset));
    if (request.tune) tuningCost += guessedCost(request, dataset) * kFinalists / candidates.size();
  }
  const int tuningStep = work.add("finalists", tuningCost);
  for (int step = 0; step < std::ssize(candidates); ++step) {
    ranking.push_back(validated(untuned(candidates[step]), data, validation, work.begin(step)));
    work.end(step);
  }
  sortBestFirst(ranking);

  const double leading = ranking.front().value();
  if (leading == 0 && !usesValues(data.task))
    throw Error(
        "No model finds any item of the validation part, so none can be called the best. Name a model.");
  Workload tuning(work.begin(tuningStep));
  std::map<int, Contender*> finalists;  // By step.
  for (Contender& finalist : std::span(ranking).first(std::min(kFinalists, ranking.size()))) {
    if (requestOf(finalist).tune &&
        std::min(leading, finalist.value()) >= kFinalistShare * std::max(leading, finalist.value()))
      finalists[tuning.add(finalist.model, guessedCost(requestOf(finalist), dataset))] = &finalist;
  }
  for (const auto& [step, finalist] : finalists) {
    *finalist = validated(requestOf(*finalist), data, validation, tuning.begin(step));
    tuning.end(step);
  }
  sortBestFirst(ranking);
  // The best of many trials owes some of its score to luck, and the blend's score does not. So it gives way
  // only to a model that is surely ahead.
  const auto blend = std::ranges::find(ranking, kBlendModel, &Contender::model);
  if (blend != ranking.end() && !differ(ranking.front(), *blend) &&
      gapBetween(*blend, ranking.front()) < kLuckyGap)
    std::rotate(ranking.begin(), blend, blend + 1);
  const bool lacksTimes =
      infoOf(candidates.front().split).usesTimes && !infoOf(validation.spec.kind).usesTimes;
  return {requestOf(ranking.front()), ranking.front().choice.resolution,
          reasonFor(ranking) + (lacksTimes ? " A split by time would score nobody." : "")};
}

std::vector<FitRequest> candidateRequests(const Study& study, DataHashes hashes, const QString& model) {
  const auto requestOf = [&](const Study& of, const QString& name) {
    return of.fitRequest(hashes, of.cellKey(name, 0, of.chartRank, of.seed), TrainedOn::AllData);
  };
  if (!isBestModel(model)) return {requestOf(study, model)};
  Study tuned = study;
  tuned.tune = true;
  Study quick = study;
  if (study.choosesRank()) quick.showRank(kFirstRank);
  std::vector<FitRequest> requests;
  for (const Model* candidate : allModels()) {
    const Model::Identity& identity = candidate->identity();
    // A new item has no times.
    const bool servesNewItems = candidate->scoresNewItems() && identity.needs == Needs::Pairs;
    if (!study.suits(*candidate) || (model == kBestFactorModel && !servesNewItems)) continue;
    // Tuning a network takes many minutes.
    if (candidate->stopsOnValidation() && !study.models.contains(identity.name)) continue;
    requests.push_back(requestOf(tuned, identity.name));
    // It would tune every member, and gains little by that.
    if (identity.name == kBlendModel) requests.back() = requestOf(quick, identity.name);
    // Popular has nothing to tune, and is still scored by the same measure.
    requests.back().tuning.target = study.tuning.target;
  }
  return requests;
}

}  // namespace

std::uint64_t adviceKey(const Dataset& dataset, const Study& study, const QString& model) {
  std::uint64_t key = purpose("advice");
  for (const FitRequest& request : candidateRequests(study, dataset, model)) key = keyOf(key, request.key());
  return key;
}

Advice adviseOn(const Dataset& dataset, const Study& study, const QString& model, Trainer& trainer,
                const Progress& progress) {
  return *trainer.cache().obtain(adviceKey(dataset, study, model), [&] {
    const std::vector<FitRequest> candidates = candidateRequests(study, dataset, model);
    double bytes = 0;
    for (const FitRequest& request : candidates)
      bytes = std::max(
          bytes, bytesToTrain(request, dataset.users.size(), dataset.items.size(), dataset.pairs.entries()));
    const MemoryReservation memory(bytes, progress);
    const auto data = trainer.data(dataset, candidates.front(), progress);
    return candidates.size() == 1 ? checkAgainstPopular(candidates.front(), dataset, *data, progress)
                                  : chooseBestModel(candidates, dataset, *data, progress);
  });
}

}  // namespace asnmf
