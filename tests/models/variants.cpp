#include "tests/models/variants.h"

#include <numeric>

#include "core/base/random.h"
#include "core/data/synthetic.h"
#include "core/study/names.h"

namespace asnmf::test {

FitOptions Variant::options(int rank, const Settings& more) const {
  FitOptions result{.rank = rank, .settings = settings};
  result.settings.insert(more);
  return result;
}

TrainingData Variant::suited(const TrainingData& data) const {
  const Needs needs = model->identity().needs;
  return needs == Needs::Pairs ? data
                               : withTimes(data, needs == Needs::Repeats ? Seen::Allowed : Seen::Excluded);
}

TrainingData withTimes(TrainingData data, Seen seen) {
  Dataset log;
  log.users = IdTable::numbered(data.users());
  log.items = IdTable::numbered(data.items());
  log.pairs = data.byUser;
  log.isInteraction.assign(log.pairs.entries(), 1);
  Random random(1);
  for (std::int64_t entry = 0; entry < log.pairs.entries(); ++entry)
    log.times.push_back(1000 * random.below(30));
  // Events do not keep their dataset alive.
  static std::vector<DatasetPtr> kept;
  data.events = Events(*kept.emplace_back(share(std::move(log))));
  data.seen = seen;
  return data;
}

Settings quickSettings(const Model& model) {
  // Without a validation part it would run all of its epochs, and it has its own row.
  if (model.identity().name == kBlendModel) return {{"xsimgcl", kNo}};
  if (model.identity().name == "mult-vae")
    return {{"hidden", 24}, {"latent", 8}, {"step", 0.02}, {"iterations", 15}};
  return model.stopsOnValidation() ? Settings{{"iterations", 30}} : Settings();
}

void addVariantRows(const QStringList& names, const std::vector<Task>& tasks) {
  QTest::addColumn<Variant>("variant");
  for (const Model* model : allModels()) {
    const Model::Identity& identity = model->identity();
    if (!names.isEmpty() && !names.contains(identity.name)) continue;
    for (const Task task : tasks) {
      if (!model->serves(task)) continue;
      const QString tag = identity.name + ' ' + nameOf(task);
      const auto solver = std::ranges::find(model->settingSpecs(), QString("solver"), &SettingSpec::name);
      if (solver == model->settingSpecs().end()) {
        QTest::newRow(qPrintable(tag)) << Variant{model, task, quickSettings(*model)};
        continue;
      }
      for (const QString& choice : solver->choices)
        QTest::newRow(qPrintable(tag + ' ' + choice)) << Variant{model, task, {{"solver", choice}}};
    }
  }
}

void addVariantRowsWithExtensions(const QStringList& names) {
  addVariantRows(names);
  const auto add = [&](const QString& name, Task task, const Settings& settings) {
    if (!names.isEmpty() && !names.contains(name)) return;
    QTest::newRow(qPrintable(name + ' ' + nameOf(task) + ' ' + describeSettings(settings)))
        << Variant{&modelNamed(name), task, settings};
  };
  for (const char* name : {"as-nmf", "wmf", "sisa"}) {
    add(name, Task::Ranking, {{"refit", kYes}, {"popularity", 0.1}});
    add(name, Task::Ratings, {{"algorithm", "plain"}});
  }
  add("as-nmf", Task::Ranking, {{"start", "audiences"}, {"sparsity", 0.0005}});
  add("ease", Task::Ranking, {{"inverse", "sparse"}});
  add("seq-ease", Task::Ranking, {{"inverse", "sparse"}});
}

std::vector<std::vector<double>> allScores(const Scorer& model, Index users, Index items) {
  std::vector<Index> catalogue(items);
  std::iota(catalogue.begin(), catalogue.end(), 0);
  std::vector<ScoreRequest> requests;
  requests.reserve(users);
  for (Index user = 0; user < users; ++user) requests.push_back({user, catalogue});
  model.score(requests, {});
  std::vector<std::vector<double>> scores;
  scores.reserve(users);
  for (const ScoreRequest& request : requests)
    scores.emplace_back(request.scores.begin(), request.scores.end());
  return scores;
}

TrainingData tasteData(Task task, Index users, Index items, double meanInteractions) {
  const DatasetPtr dataset =
      makeSynthetic({.users = users, .items = items, .groups = 3, .meanInteractions = meanInteractions});
  return TrainingData::from(*dataset, task, dataset->pairs.filtered([&](Index user, std::int64_t entry) {
    return user != 0 && dataset->pairs.indices[entry] != 0;
  }));
}

}  // namespace asnmf::test
