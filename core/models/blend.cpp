#include "core/models/blend.h"

namespace asnmf {
namespace {

// A model joins the blend by a line here.
constexpr struct {
  const char* name;
  bool isUsual;
} kBlendable[]{
    {"as-nmf", true},    {"wmf", true},       {"bpr", false},      {"sisa", false},
    {"ease", true},      {"item-knn", false}, {"rp3beta", true},   {"gf-cf", true},
    {"lightgcn", false}, {"xsimgcl", true},   {"mult-vae", false}, {"seq-ease", true},
    {"seq-nmf", false},  {"trending", true},  {"again", true},     {kPopularModel, true},
};

QString weightName(const Model& model, const char* feature) {
  return "weight." + model.identity().name + '.' + feature;
}

std::vector<SettingSpec> memberSwitches() {
  std::vector<SettingSpec> specs;
  for (const auto& [name, isUsual] : kBlendable) {
    specs.push_back(choiceSetting(name, QString("With %1").arg(name),
                                  QString("Whether it is a member. By default it is %1.")
                                      .arg(isUsual ? "one where it suits the split" : "not"),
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
      for (const Model* model : blendModels(options.settings, true, Seen::Allowed))
        members.push_back({model, options.rank});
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
        members.push_back(
            {model, model->identity().usesRank ? options.rank : 0, model->resolve(data, options.rank, {})});
    }
    for (BlendMember& member : members) member.train(data, options.seed, progress);
    return std::make_shared<const FittedBlend>(data, std::move(members), progress);
  }
};

}  // namespace

std::vector<const Model*> blendModels(const Settings& chosen, bool isByTime, Seen seen) {
  std::vector<const Model*> models;
  for (const auto& [name, isUsual] : kBlendable) {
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
