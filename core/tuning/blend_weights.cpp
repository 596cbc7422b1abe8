#include "core/tuning/blend_weights.h"

#include <cmath>
#include <numeric>

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/evaluation/evaluate.h"
#include "core/evaluation/protocols.h"
#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

// One user's candidates.
struct Example {
  Matrix features;
  std::vector<Index> hits;  // The rows of the validation pairs.
};

// A loss near some weights.
struct Quadratic {
  double value = 0;
  std::vector<double> gradient;
  std::vector<double> hessian;  // By rows.

  explicit Quadratic(std::size_t size) : gradient(size), hessian(size * size) {}

  // −ln of the softmax over the candidates, averaged over the hits.
  void add(const Example& example, const std::vector<double>& weights) {
    const Matrix& features = example.features;
    const int size = features.columns();
    std::vector<double> chances(features.rows());
    for (Index row = 0; row < features.rows(); ++row)
      chances[row] = std::inner_product(weights.begin(), weights.end(), features.row(row), 0.0);
    const double highest = std::ranges::max(chances);
    for (const Index hit : example.hits) {
      value -= (chances[hit] - highest) / std::ssize(example.hits);
      for (int k = 0; k < size; ++k)
        gradient[k] -= features(hit, k) / static_cast<double>(example.hits.size());
    }
    double total = 0;
    for (double& chance : chances) total += chance = std::exp(chance - highest);
    value += std::log(total);
    std::vector<double> mean(size);
    for (Index row = 0; row < features.rows(); ++row) {
      for (int k = 0; k < size; ++k) {
        const double term = chances[row] / total * features(row, k);
        mean[k] += term;
        for (int other = 0; other <= k; ++other) hessian[k * size + other] += term * features(row, other);
      }
    }
    for (int k = 0; k < size; ++k) {
      gradient[k] += mean[k];
      for (int other = 0; other <= k; ++other) hessian[k * size + other] -= mean[k] * mean[other];
    }
  }
};

Quadratic softmaxLoss(const std::vector<const Example*>& examples, const std::vector<double>& weights,
                      const Progress& progress) {
  constexpr std::size_t kUsersAPart = 64;
  constexpr double kRidge = 1;
  const std::size_t size = weights.size();
  std::vector<Quadratic> parts(examples.size() / kUsersAPart + 1, Quadratic(size));
  forEachIndex(examples.size(), kUsersAPart, progress,
               [&](std::size_t user) { parts[user / kUsersAPart].add(*examples[user], weights); });
  Quadratic sum(size);
  for (const Quadratic& part : parts) {
    sum.value += part.value;
    std::ranges::transform(sum.gradient, part.gradient, sum.gradient.begin(), std::plus());
    std::ranges::transform(sum.hessian, part.hessian, sum.hessian.begin(), std::plus());
  }
  for (std::size_t k = 0; k < size; ++k) {
    sum.value += kRidge * weights[k] * weights[k] / 2;
    sum.gradient[k] += kRidge * weights[k];
    sum.hessian[k * size + k] += kRidge;
  }
  return sum;
}

// The minimum of the quadratic over weights of at least `lowest`, by coordinate descent.
std::vector<double> newtonStep(Quadratic loss, std::vector<double> weights,
                               const std::vector<double>& lowest) {
  constexpr int kSweeps = 500;
  const std::size_t size = weights.size();
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t k = 0; k < size; ++k) {
      const double change = std::max(lowest[k] - weights[k], -loss.gradient[k] / loss.hessian[k * size + k]);
      weights[k] += change;
      for (std::size_t other = 0; other < size; ++other)
        loss.gradient[other] += change * loss.hessian[std::max(k, other) * size + std::min(k, other)];
    }
  }
  return weights;
}

// The members that get a weight, with it. All of them, as they are, where the examples teach nothing.
std::vector<BlendMember> weighed(const std::vector<BlendMember>& members,
                                 const std::vector<const Example*>& examples, const Progress& progress) {
  constexpr int kMostSteps = 30;
  constexpr double kSettled = 1e-4;
  std::vector<double> weights(2 * members.size());
  // Few users cannot tell a negative weight from noise. But every member favours popular items, so the sum
  // needs a way to count them less.
  std::vector<double> lowest;
  for (const BlendMember& member : members)
    lowest.insert(lowest.end(), 2, member.model->identity().name == kPopularModel ? -INFINITY : 0);
  Quadratic loss = softmaxLoss(examples, weights, progress);
  std::vector<double> next = newtonStep(loss, weights, lowest);
  const auto isNear = [&](double a, double b) { return std::abs(a - b) < kSettled; };
  for (int step = 0; step < kMostSteps && !std::ranges::equal(next, weights, isNear); ++step) {
    const Quadratic there = softmaxLoss(examples, next, progress);
    if (there.value > loss.value) {
      std::ranges::transform(next, weights, next.begin(), [](double a, double b) { return (a + b) / 2; });
    } else {
      weights = next;
      loss = there;
      next = newtonStep(loss, weights, lowest);
    }
  }
  std::vector<BlendMember> used;
  for (auto weight = weights.begin(); BlendMember member : members) {
    // Adding 0 turns −0 into 0.
    member.scoreWeight = std::round(1000 * *weight++) / 1000 + 0.0;
    member.positionWeight = std::round(1000 * *weight++) / 1000 + 0.0;
    if (member.scoreWeight != 0 || member.positionWeight != 0) used.push_back(std::move(member));
  }
  return used.empty() ? members : used;
}

// A member that is behind Popular can still add to the others, so it keeps its own best settings.
BlendMember memberOf(const Model& model, const Resolution& resolution, const TrainingData& training) {
  const auto isOwn = [&](const Settings& settings) {
    return !model.labelFor(settings).contains(kLikePopular);
  };
  Trial own{resolution.rank, resolution.settings, -1};
  for (const Trial& trial : resolution.trials) {
    if (!isOwn(resolution.settings) && isOwn(trial.settings) && trial.score > own.score) own = trial;
  }
  return {&model, own.rank, model.resolve(training, std::max(1, own.rank), own.settings)};
}

class BlendLearner {
 public:
  BlendLearner(std::vector<BlendMember> members, const Split& validation, const Progress& progress)
      : members_(std::move(members)),
        validation_(validation),
        progress_(progress),
        users_(scoredUsers(validation)),
        examples_(users_.size()) {
    auto all = std::make_shared<const FittedBlend>(validation.train, members_, progress);
    if (validation.hasNewUsers())
      all = std::static_pointer_cast<const FittedBlend>(
          all->forNewUsers(validation.train, validation.newHistories, progress));
    std::vector<ScoreRequest> requests;
    requests.reserve(users_.size());
    for (const Index user : users_) requests.push_back({user, {}});
    all->forEachUser(requests, progress,
                     [&](std::size_t position, std::span<const Index> items, const Matrix& features) {
                       Example& example = examples_[position];
                       for (Index row = 0; row < std::ssize(items); ++row) {
                         if (validation.test.row(users_[position]).contains(items[row]))
                           example.hits.push_back(row);
                       }
                       if (!example.hits.empty()) example.features = features;
                     });
  }

  // From every user, or from those outside one half.
  std::vector<BlendMember> learn(std::optional<int> leftOut = {}) const {
    std::vector<const Example*> taught;
    for (std::size_t position = 0; position < users_.size(); ++position) {
      if (!examples_[position].hits.empty() && halfOf(users_[position]) != leftOut)
        taught.push_back(&examples_[position]);
    }
    return weighed(members_, taught, progress_);
  }

  // Each half of the users is scored with the other's weights.
  Score crossScore(const Measure& measure) const {
    Score score{0, 0, std::vector<float>(validation_.train.users(), NAN)};
    Split part = validation_;
    for (const int half : {0, 1}) {
      part.test = validation_.test.filtered([&](Index user, std::int64_t) { return halfOf(user) == half; });
      const std::vector<Index> users = scoredUsers(part);
      if (users.empty()) continue;
      const Score ofHalf =
          validationScore(part, FittedBlend(part.train, learn(half), progress_), measure, progress_);
      for (const Index user : users) score.byUser[user] = ofHalf.byUser[user];
      score.value += ofHalf.value * static_cast<double>(users.size()) / static_cast<double>(users_.size());
      score.usersScored += ofHalf.usersScored;
    }
    return score;
  }

 private:
  int halfOf(Index user) const {
    return static_cast<int>(keyOf(purpose("blend halves"), validation_.train.userKeys[user]) % 2);
  }

  const std::vector<BlendMember> members_;
  const Split& validation_;
  const Progress& progress_;
  const std::vector<Index> users_;
  std::vector<Example> examples_;  // Parallel to users_.
};

}  // namespace

ModelRequest memberRequest(const ModelRequest& blend, const Model& member, const TrainingData& training) {
  // On large data, higher ranks would take longer than all the rest.
  constexpr double kHighestRankOnLargeData = 512;
  ModelRequest request = blend;
  request.model = member.identity().name;
  request.settings = {};
  request.rank = rankInBlend(member, blend.rank);
  if (!member.identity().usesRank) request.tuning.ranges.clear();
  if (request.rank == kAutoRank && isLargeAndDense(training))
    request.tuning.ranges.try_emplace(kRankRange, Range{2, kHighestRankOnLargeData});
  if (!request.tune && request.rank != kAutoRank) request.tuning = {};
  return request;
}

Progress partOfMember(const Progress& progress, const std::vector<const Model*>& models,
                      const Model* member) {
  const auto cost = [](const Model* model) { return model->stopsOnValidation() ? 20.0 : 1.0; };
  const auto costUpTo = [&](auto end) {
    return std::transform_reduce(models.begin(), end, 0.0, std::plus(), cost);
  };
  const double before = costUpTo(std::ranges::find(models, member));
  const double all = std::max(costUpTo(models.end()), before + cost(member));
  return progress.part(before / all, (before + cost(member)) / all);
}

Choice chooseBlend(const ModelRequest& request, const TrainingData& training, const Split& validation,
                   const Progress& progress, const std::map<const Model*, Resolution>& known) {
  Choice choice{{.rank = std::max(1, request.rank),
                 .measure = request.tuning.measureFor(training.task),
                 .validation = validation.spec.kind},
                {}};
  Resolution& resolution = choice.resolution;
  const bool canValidate = !scoredUsers(validation).empty();
  std::vector<BlendMember> members;
  const std::vector<const Model*> models =
      blendModels(request.settings, infoOf(validation.spec.kind).usesTimes, training.seen);
  for (const Model* model : models) {
    const Progress ofMember = partOfMember(progress.part(0, 0.9), models, model);
    const ModelRequest own = memberRequest(request, *model, training);
    const Resolution resolved = known.contains(model) ? known.at(model)
                                : needsSearch(own, training)
                                    ? resolveSettings(own, training, validation, ofMember.part(0, 0.65))
                                    : Resolution{own.rank};
    BlendMember& member = members.emplace_back(memberOf(*model, resolved, training));
    resolution.rank = std::max(resolution.rank, member.rank);
    if (!canValidate) continue;
    const auto activity = [&](const QString&) -> QString {
      return "Validating " + model->identity().label + " for the blend";
    };
    member.train(validation.train, request.seed, ofMember.part(known.empty() ? 0.65 : 0, 1, activity));
    resolution.trials.push_back(
        {0,
         {{"alone", model->identity().name}},
         validationScore(validation, *member.fit, resolution.measure, progress.silent()).value});
  }
  if (canValidate) {
    progress.report("Weighing the members of the blend", 9, 10);
    const BlendLearner learner(members, validation, progress);
    members = learner.learn();
    choice.score = learner.crossScore(resolution.measure);
    resolution.trials.push_back({resolution.rank, settingsOfBlend(members), choice.score.value, true});
  }
  resolution.settings = settingsOfBlend(members);
  return choice;
}

}  // namespace asnmf
