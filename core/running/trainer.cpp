#include "core/running/trainer.h"

#include <algorithm>

#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/base/version.h"
#include "core/command/fitted_command.h"
#include "core/data/validation_split.h"
#include "core/evaluation/protocols.h"
#include "core/evaluation/tasks.h"
#include "core/tuning/blend_weights.h"

namespace asnmf {

namespace {

// A part's events refer to the very object that it was cut from, and reserve its address.
std::uint64_t keyOfParts(const Dataset& dataset) {
  return keyOf(dataset.contentHash, dataset.eventsHash, reinterpret_cast<std::uintptr_t>(&dataset));
}

Resolution resolve(const Dataset& dataset, const TrainingData& data, const FitRequest& request,
                   const Progress& progress, TrialMemory memory) {
  if (needsSearch(request, data)) {
    const Split validation = validationSplit(dataset, data, request);
    // Data too small for a quick check keep the defaults. A search that was asked for says why it cannot run.
    if (request.tune || request.rank == kAutoRank || !scoredUsers(validation).empty())
      return resolveSettings(request, data, validation, progress, memory);
  }
  return {request.rank, request.settings};
}

// Of a fit's time, roughly, where there is a search or a quick check.
double shareOfSearch(const ModelRequest& request) {
  return request.tune || request.rank == kAutoRank ? 0.9 : 0.65;
}

}  // namespace

Split wholeValidationSplit(const Dataset& dataset, const TrainingData& training, const SplitSpec& spec,
                           int percent) {
  Split validation = makeValidationSplit(dataset, training, spec, percent);
  if (scoredUsers(validation).empty()) {
    if (validation.spec.kind == SplitKind::Given)
      throw Error(
          "No user of the validation file has other training data. Check that the files use the same user "
          "ids.");
    // The latest pairs can belong to newcomers alone.
    validation = makeValidationSplit(training, spec.seed);
  }
  validation.spec.coldItems = spec.coldItems;
  return validation;
}

Split validationSplit(const Dataset& dataset, const TrainingData& training, const FitRequest& request) {
  // More would slow each trial, and seldom change a choice.
  constexpr Index kMostScoredUsers = 8000;
  Split validation = wholeValidationSplit(dataset, training, request.splitSpec(), request.validationPercent);
  sampleTestUsers(validation, kMostScoredUsers);
  return validation;
}

double bytesToTrain(const ModelRequest& request, Index users, Index items, std::int64_t pairs) {
  // A search for the rank takes up to twice its largest fit.
  const bool searches = request.rank == kAutoRank;
  const FitOptions options{
      searches ? static_cast<int>(request.tuning.rankRange().high) : std::max(1, request.rank), 0,
      request.settings};
  return (searches ? 2 : 1) * request.definition().bytesNeeded(users, items, pairs, options);
}

double bytesToTrain(const ModelRequest& request, const TrainingData& data) {
  return bytesToTrain(request, data.users(), data.items(), data.byUser.entries());
}

FitRequest untuned(FitRequest request) {
  request.tune = false;
  if (request.rank == kAutoRank) request.rank = kFirstRank;
  return request;
}

double guessedCost(const FitRequest& request, const Dataset& dataset) {
  if (request.model == kBlendModel) {
    double cost = 0;
    for (const Model* model : blendModels(request.settings, infoOf(request.split).usesTimes, request.seen)) {
      FitRequest member = request;
      member.model = model->identity().name;
      member.settings = {};
      cost += guessedCost(member, dataset);
    }
    return cost;
  }
  // A fit's time grows with its memory, and a network passes over that hundreds of times.
  const std::int64_t pairs = dataset.pairs.entries();
  const double bytes = bytesToTrain(untuned(request), dataset.users.size(), dataset.items.size(), pairs);
  return (bytes + 8.0 * static_cast<double>(pairs)) * (request.definition().stopsOnValidation() ? 20 : 1) *
         (request.tune ? 8 : 1) * (request.rank == kAutoRank ? 5 : 1);
}

Trained trainModel(const Dataset& dataset, const TrainingData& data, const FitRequest& request,
                   const Resolution* earlier, const Progress& progress, TrialMemory memory) {
  const Model& model = request.definition();
  if (model.identity().isCommand && request.part == TrainedOn::Split && infoOf(request.split).holdsOutUsers)
    throw Error(kNoNewUsers);
  infoOf(data.task).requireServedBy(model);
  if (const QString need = model.unmetNeed(infoOf(request.split).usesTimes, data.seen); !need.isEmpty())
    throw Error(need);
  const auto optionsFor = [&](int rank, const Settings& settings) {
    FitOptions options{std::max(1, rank), static_cast<std::uint64_t>(request.seed), settings};
    requireMemory(model, data.users(), data.items(), data.byUser.entries(), options);
    return options;
  };
  optionsFor(request.rank, request.settings);
  const MemoryReservation reserved(
      bytesToTrain(
          earlier != nullptr ? request.fixedAt(earlier->rank, earlier->settings) : ModelRequest(request),
          data),
      progress);

  Stopwatch stopwatch;
  const Progress ofSearch = progress.part(0, shareOfSearch(request));
  Trained trained{nullptr, earlier != nullptr ? *earlier : resolve(dataset, data, request, ofSearch, memory)};
  if (earlier == nullptr) trained.resolution.version = programVersion();
  trained.searchSeconds = stopwatch.lap();
  const bool hasSearched = earlier == nullptr && !trained.resolution.trials.empty();
  trained.model = model.train(data, optionsFor(trained.resolution.rank, trained.resolution.settings),
                              progress.part(hasSearched ? shareOfSearch(request) : 0, 1));
  trained.seconds = stopwatch.seconds();
  trained.resolution.settings = trained.model->settings();
  return trained;
}

Trainer::Trainer(std::size_t cacheBytes)
    : cache_(std::min(cacheBytes, static_cast<std::size_t>(usableMemory() / 6))),
      trials_(std::min(cacheBytes, static_cast<std::size_t>(usableMemory() / 6)) / 8) {}

std::shared_ptr<const Split> Trainer::split(const Dataset& dataset, const SplitSpec& spec,
                                            const Progress& progress) {
  const std::uint64_t key = keyOf(purpose("split"), keyOfParts(dataset), spec.task, spec.kind, spec.rate,
                                  spec.seed, spec.coldItems, spec.seen);
  const std::scoped_lock lock(splitMutex_);
  std::erase_if(splitsInUse_, [](const auto& entry) { return entry.second.expired(); });
  if (auto shared = splitsInUse_[key].lock()) return shared;
  auto made = cache_.obtain(key, [&] { return makeSplit(dataset, spec, progress); });
  splitsInUse_[key] = made;
  return made;
}

std::shared_ptr<const TrainingData> Trainer::data(const Dataset& dataset, const FitRequest& request,
                                                  const Progress& progress) {
  if (request.part == TrainedOn::Split) {
    const std::shared_ptr<const Split> whole = split(dataset, request.splitSpec(), progress);
    return {whole, &whole->train};
  }
  return cache_.obtain(keyOf(purpose("all data"), keyOfParts(dataset), request.task, request.seen),
                       [&] { return allTrainingData(dataset, request.task, request.seen); });
}

class Trainer::FitClaim {
 public:
  FitClaim(Trainer& trainer, std::uint64_t key, const Progress& progress) : trainer_(trainer), key_(key) {
    std::unique_lock lock(trainer.claimsMutex_);
    // It polls for a stop, as a MemoryReservation does.
    while (!trainer.claimEnded_.wait_for(lock, std::chrono::milliseconds(20),
                                         [&] { return trainer.claimedFits_.insert(key).second; }))
      progress.check();
  }
  ~FitClaim() {
    const std::scoped_lock lock(trainer_.claimsMutex_);
    trainer_.claimedFits_.erase(key_);
    trainer_.claimEnded_.notify_all();
  }
  Q_DISABLE_COPY_MOVE(FitClaim)

 private:
  Trainer& trainer_;
  std::uint64_t key_;
};

std::shared_ptr<const Trained> Trainer::fit(const Dataset& dataset, const FitRequest& request,
                                            const Resolution* earlier, const Progress& progress) {
  std::uint64_t key = request.key();
  const FitClaim claim(*this, key, progress);
  if (earlier != nullptr) {
    auto usual = cache_.peek<Trained>(key);
    if (usual && usual->resolution.rank == earlier->rank && usual->resolution.settings == earlier->settings &&
        usual->resolution.version == earlier->version)
      return usual;
    key = keyOf(key, earlier->rank, keyOfSettings(earlier->settings),
                keyOfText(earlier->version.toStdString()));
  }
  return cache_.obtain(key, [&] {
    if (request.model == kBlendModel) return blend(dataset, request, earlier, progress);
    return trainModel(dataset, *data(dataset, request, progress), request, earlier, progress,
                      trialsOf(request));
  });
}

Trained Trainer::blend(const Dataset& dataset, const FitRequest& request, const Resolution* earlier,
                       const Progress& progress) {
  infoOf(request.task).requireServedBy(modelNamed(kBlendModel));
  const std::shared_ptr<const TrainingData> training = data(dataset, request, progress);
  const auto fitMember = [&](const Model& model, const Resolution* resolution, const Progress& ofFit) {
    FitRequest ofMember = request;
    static_cast<ModelRequest&>(ofMember) = memberRequest(request, model, *training);
    return fit(dataset, ofMember, resolution, ofFit);
  };
  const std::vector<const Model*> models =
      blendModels(request.settings, infoOf(request.split).usesTimes, training->seen);
  std::map<const Model*, std::shared_ptr<const Trained>> usual;
  Trained trained{nullptr, earlier != nullptr ? *earlier : Resolution()};
  if (earlier == nullptr) {
    std::map<const Model*, Resolution> resolutions;
    const Progress ofMembers = progress.part(0, shareOfSearch(request));
    for (const Model* model : models) {
      usual[model] = fitMember(*model, nullptr, partOfMember(ofMembers, models, model));
      resolutions[model] = usual[model]->resolution;
      trained.searchSeconds += usual[model]->searchSeconds;
    }
    const Stopwatch stopwatch;
    const MemoryReservation reserved(bytesToTrain(request, *training), progress);
    trained.resolution = chooseBlend(request, *training, validationSplit(dataset, *training, request),
                                     progress.part(shareOfSearch(request), 1), resolutions)
                             .resolution;
    trained.searchSeconds += stopwatch.seconds();
    trained.resolution.version = programVersion();
  }

  std::vector<BlendMember> members = membersOfBlend(trained.resolution.settings);
  for (BlendMember& member : members) {
    std::shared_ptr<const Trained> own = usual[member.model];
    const Resolution wanted{
        .rank = member.rank, .settings = member.settings, .version = trained.resolution.version};
    if (!own || own->resolution.rank != wanted.rank || own->resolution.settings != wanted.settings)
      own =
          fitMember(*member.model, &wanted,
                    earlier != nullptr ? partOfMember(progress, models, member.model) : progress.part(1, 1));
    member.fit = own->model;
    trained.seconds += own->seconds;
  }
  trained.model = std::make_shared<const FittedBlend>(*training, std::move(members), progress);
  return trained;
}

RankLadder Trainer::ladder(const Dataset& dataset, const FitRequest& request, const Progress& progress) {
  const std::shared_ptr<const TrainingData> training = data(dataset, request, progress);
  Split validation = validationSplit(dataset, *training, request);
  if (scoredUsers(validation).size() < 2) throw Error("The training part is too small to compare ranks on.");
  return {request, training, std::move(validation), trialsOf(request)};
}

TrialMemory Trainer::trialsOf(FitRequest request) {
  static_cast<ModelRequest&>(request) = {.model = request.model,
                                         .seed = request.seed,
                                         .validationPercent = request.validationPercent,
                                         .command = request.command};
  return {&trials_, request.key()};
}

}  // namespace asnmf
