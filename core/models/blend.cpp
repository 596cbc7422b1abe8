#include "core/models/blend.h"

namespace asnmf {
namespace {

// The graph models add little beside those that know the order of events, and take longer than all of them.
enum class Joins { Usually, WithoutTime, OnRequest };
using enum Joins;

// A model joins the blend by a line here.
constexpr struct {
  const char* name;
  Joins joins;
} kBlendable[]{
    {"as-nmf", Usually},     {"wmf", Usually},         {"bpr", OnRequest},      {"sisa", OnRequest},
    {"ease", Usually},       {"item-knn", OnRequest},  {"rp3beta", Usually},    {"gf-cf", WithoutTime},
    {"lightgcn", OnRequest}, {"xsimgcl", WithoutTime}, {"mult-vae", OnRequest}, {"seq-ease", Usually},
    {"seq-nmf", OnRequest},  {"trending", Usually},    {"again", Usually},      {kPopularModel, Usually},
};

QString weightName(const Model& model, const char* feature) {
  return "weight." + model.identity().name + '.' + feature;
}

std::vector<SettingSpec> memberSwitches() {
  std::vector<SettingSpec> specs;
  for (const auto& [name, joins] : kBlendable) {
    specs.push_back(choiceSetting(name, QString("With %1").arg(name),
                                  QString("Whether it is a member. By default it is %1.")
                                      .arg(joins == Usually       ? "one where it suits the split"
                                           : joins == WithoutTime ? "one unless the split is by time"
                                                                  : "not"),
                                  {kYes, kNo}));
  }
  return specs;
}

class Blend : public Model {
 public:
  Blend()
      : Model({.name = kBlendModel,
               .label = "Blend",
               .gist = "Lets several models vote. Each gets as much say as it earned on data that were held "
                       "back from it.",
               .description = "A weighted sum of other models' scores and list positions. The weights are "
                              "learnt on validation data, by softmax regression over each user's candidates.",
               .colour = "#8C613C",
               .tasks = {Task::Ranking},
               .isSlow = true,
               .inDefaultStudy = false},
              memberSwitches()) {}

  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override {
    std::vector<BlendMember> members = membersOfBlend(options.settings);
    if (members.empty()) {
      // The split is not known here.
      for (const auto& [name, joins] : kBlendable) {
        if (options.settings.value(name, joins == OnRequest ? kNo : kYes) == kYes)
          members.push_back({&modelNamed(name), rankInBlend(modelNamed(name), options.rank)});
      }
    }
    double bytes = 0;
    for (const BlendMember& member : members)
      bytes += member.model->bytesNeeded(users, items, pairs, {std::max(1, member.rank), 0, member.settings});
    return bytes;
  }

  QStringList departures(const Settings& resolved) const override {
    QStringList labels;
    for (const BlendMember& member : membersOfBlend(resolved))
      labels << member.model->labelFor(member.settings);
    return labels;
  }

 private:
  FittedPtr trainOwn(const TrainingData& data, const FitOptions& options,
                     const Progress& progress) const override {
    if (options.rank < 1) throw Error(QString("The rank must be at least 1, not %1.").arg(options.rank));
    std::vector<BlendMember> members = membersOfBlend(options.settings);
    if (members.empty()) {
      for (const Model* model :
           blendModels(resolve(data, options.rank, options.settings), !data.events.isEmpty(), data.seen))
        members.push_back({model, rankInBlend(*model, options.rank), model->resolve(data, options.rank, {})});
    }
    for (BlendMember& member : members) member.train(data, options.seed, progress);
    return std::make_shared<const FittedBlend>(data, std::move(members), progress);
  }
};

}  // namespace

int rankInBlend(const Model& member, int rank) {
  constexpr int kPublishedRank = 64;
  if (!member.identity().usesRank) return 0;
  return member.stopsOnValidation() && (rank < 1 || rank > kPublishedRank) ? kPublishedRank : rank;
}

std::vector<const Model*> blendModels(const Settings& chosen, bool isByTime, Seen seen) {
  std::vector<const Model*> models;
  for (const auto& [name, joins] : kBlendable) {
    const bool isUsual = joins == Usually || (joins == WithoutTime && !isByTime);
    const Model& model = modelNamed(name);
    const QString need = model.unmetNeed(isByTime, seen);
    if (chosen.value(name, isUsual && need.isEmpty() ? kYes : kNo) != kYes) continue;
    if (!need.isEmpty()) throw Error(need);
    models.push_back(&model);
  }
  if (models.empty()) throw Error("The blend needs at least one member.");
  return models;
}

Settings settingsOfBlend(const std::vector<BlendMember>& members) {
  Settings settings;
  for (const BlendMember& member : members) {
    settings[weightName(*member.model, "score")] = member.scoreWeight;
    settings[weightName(*member.model, "position")] = member.positionWeight;
    const QString prefix = kMemberPrefix + member.model->identity().name + '.';
    if (member.rank > 0) settings[prefix + "rank"] = static_cast<double>(member.rank);
    for (const auto& [name, value] : member.settings.asKeyValueRange()) settings[prefix + name] = value;
  }
  return settings;
}

std::vector<BlendMember> membersOfBlend(const Settings& settings) {
  std::vector<BlendMember> members;
  for (const auto& blendable : kBlendable) {
    const Model& model = modelNamed(blendable.name);
    if (!settings.contains(weightName(model, "score"))) continue;
    const QString prefix = kMemberPrefix + model.identity().name + '.';
    Settings own;
    for (const auto& [name, value] : settings.asKeyValueRange()) {
      if (name.startsWith(prefix)) own[name.mid(prefix.size())] = value;
    }
    const int rank = own.take("rank").toInt();
    members.push_back({&model, rank, own, numberIn(settings, weightName(model, "score")),
                       numberIn(settings, weightName(model, "position"))});
  }
  return members;
}

const Model& blendModel() {
  static const Blend model;
  return model;
}

}  // namespace asnmf
