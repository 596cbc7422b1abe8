#include "core/explore/forgetting.h"

#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/models/factor_model.h"
#include "core/models/sisa.h"

namespace asnmf {

Forgetting forgetAndCompare(const Forgetting& before, Index user, const Progress& progress) {
  const Recommender& sisa = before.sisa;
  const TrainingData& data = *sisa.data;
  ForgottenUser record{user, data.byUser.row(user).size(), shardOf(data, user)};
  const QString id = sisa.dataset->users.text(user);
  if (record.pairs == 0)
    throw Error(QString("This model holds nothing of user %1, so there is nothing to forget.").arg(id));
  if (record.pairs == data.byUser.entries())
    throw Error(QString("User %1 is the only one left to train on.").arg(id));
  const auto seed = static_cast<std::uint64_t>(sisa.request().seed);

  const Stopwatch oneShard;
  Factors forgetful = forgetUser(data, sisa.factors(), user, seed, progress);
  record.shardSeconds = oneShard.seconds();

  const Stopwatch allShards;
  const auto remaining = std::make_shared<const TrainingData>(withoutUser(data, user));
  const FactorModel& model = factorModelNamed(kForgettingModel);
  const Factors retrained = model.fit(*remaining, {sisa.rank(), seed, sisa.factors().settings}, progress);
  record.retrainSeconds = allShards.seconds();
  record.identical = forgetful.users == retrained.users && forgetful.items == retrained.items;

  Forgetting after = before;
  after.sisa.data = remaining;
  after.sisa.trained = std::make_shared<const Trained>(
      Trained{model.fitted(std::move(forgetful)), sisa.trained->resolution, record.shardSeconds});
  after.forgotten.insert(after.forgotten.begin(), record);
  return after;
}

Table forgettingTable(const Forgetting& forgetting) {
  Table table{"forgotten-users",
              "Forgotten users",
              "Each time is measured once, and grows while other work runs. Both ways keep the settings "
              "and the list of items. Identical: every entry of U and V is the same.",
              {"User", "Pairs", "Shard", "One shard (s)", "Full retrain (s)", "Speed-up", "Result"}};
  for (const ForgottenUser& record : forgetting.forgotten) {
    const double speedUp = record.retrainSeconds / record.shardSeconds;
    table.rows.push_back({{forgetting.sisa.dataset->users.text(record.user)},
                          {formatCount(record.pairs), record.pairs},
                          {QString::number(record.shard + 1), record.shard + 1},
                          {formatNumber(record.shardSeconds), record.shardSeconds},
                          {formatNumber(record.retrainSeconds), record.retrainSeconds},
                          {formatNumber(speedUp, 2) + "×", speedUp},
                          {record.identical ? "identical" : "different"}});
  }
  return table;
}

Figure forgettingFigure(const Forgetting& forgetting) {
  Figure figure{.name = "forgetting-time", .title = "Time to forget"};
  if (forgetting.forgotten.empty()) return figure;
  const ForgottenUser& record = forgetting.forgotten.front();
  figure.title += " user " + forgetting.sisa.dataset->users.text(record.user);
  figure.subtitle = forgetting.sisa.provenance() + " One measurement each.";
  figure.x.categories = {"Retrain one shard", "Retrain all shards"};
  figure.y.title = "Seconds";
  figure.series.push_back({.name = modelLabel(kForgettingModel),
                           .colour = forgetting.sisa.model().identity().colour,
                           .showValues = true,
                           .inLegend = false,
                           .points = {{0, record.shardSeconds}, {1, record.retrainSeconds}}});
  return figure;
}

QString forgettingSentence(const Forgetting& forgetting) {
  if (forgetting.forgotten.empty())
    return QString("SISA deals the users to %1 shards, so forgetting one retrains a single shard.")
        .arg(kShards);
  const ForgottenUser& record = forgetting.forgotten.front();
  return QString(
             "Forgetting user %1 retrained shard %2 of %3 in %4 s. Retraining all of SISA without the user "
             "took %5 s, and gave %6.")
      .arg(forgetting.sisa.dataset->users.text(record.user), QString::number(record.shard + 1),
           QString::number(kShards), formatNumber(record.shardSeconds), formatNumber(record.retrainSeconds),
           record.identical ? "the same model" : "a different model");
}

}  // namespace asnmf
