#include "core/models/model.h"

#include "core/base/text.h"
#include "core/models/factor_model.h"

namespace asnmf {

// In the order shown. Each is defined in its model's file.
#define ASNMF_MODELS                                                                                   \
  asNmfModel, wmfModel, bprModel, sisaModel, easeModel, itemKnnModel, rp3betaModel, gfCfModel,         \
      lightGcnModel, xSimGclModel, multVaeModel, seqEaseModel, seqNmfModel, trendingModel, againModel, \
      blendModel, biasesModel, popularModel
using DefineModel = const Model&();
DefineModel ASNMF_MODELS;

const std::vector<const Model*>& allModels() {
  static const std::vector<const Model*> models = [] {
    std::vector<const Model*> all;
    for (DefineModel* define : {ASNMF_MODELS}) all.push_back(&define());
    return all;
  }();
  return models;
}

QStringList allModelNames() {
  QStringList names;
  for (const Model* model : allModels()) names.append(model->identity().name);
  return names;
}

QStringList defaultModelNames() {
  QStringList names = allModelNames();
  names.removeIf([](const QString& name) { return !modelNamed(name).identity().inDefaultStudy; });
  return names;
}

Model::Model(Identity identity, std::vector<SettingSpec> settings, std::vector<SearchAxis> axes)
    : identity_(std::move(identity)), settingSpecs_(std::move(settings)), axes_(std::move(axes)) {
  if (!serves(Task::Ranking) || identity_.isCommand || identity_.name == kPopularModel ||
      identity_.name == kBlendModel ||
      std::ranges::count(settingSpecs_, QString(kPopularitySetting), &SettingSpec::name) > 0)
    return;
  settingSpecs_.push_back(
      choiceSetting(kFallbackSetting, "Fall back to",
                    "By default Popular takes the model's place where that is not ahead of it on validation "
                    "data, and the label says so. None always keeps the model.",
                    {"none", kPopularModel}, Task::Ranking));
}

QString Model::unmetNeed(bool isByTime, Seen seen) const {
  if (identity_.needs == Needs::Repeats && seen != Seen::Allowed) {
    return identity_.label +
           " lists what a user already has, so it needs a split by time with seen items allowed (--seen "
           "allowed).";
  }
  if (identity_.needs == Needs::Pairs || isByTime) return {};
  return identity_.label +
         " learns from the order of events, so it needs a split by time (--split time, user-time or "
         "leave-last).";
}

QString Model::qualifierOf(const std::vector<Settings>& fits) const {
  QStringList words;
  for (const Settings& fit : fits)
    words << (fit.value(kFallbackSetting) == kPopularModel ? kLikePopular : qualifier(fit));
  QStringList phrases = words;
  phrases.removeAll(QString());
  phrases.removeDuplicates();
  for (QString& phrase : phrases) {
    if (words.count(phrase) < words.size())
      phrase += QString(" in %1 of %2 fits").arg(words.count(phrase)).arg(words.size());
  }
  return phrases.isEmpty() ? QString() : " (" + phrases.join("; ") + ')';
}

FittedPtr Model::train(const TrainingData& data, const FitOptions& options, const Progress& progress) const {
  if (const QString need = unmetNeed(!data.events.isEmpty(), data.seen); !need.isEmpty()) throw Error(need);
  if (options.settings.value(kFallbackSetting) != kPopularModel) return trainOwn(data, options, progress);
  const FactorModel& popular = factorModelNamed(kPopularModel);
  Factors counts = popular.fit(data, {}, progress);
  counts.settings = resolve(data, options.rank, options.settings);
  return popular.fitted(std::move(counts));
}

const SettingSpec& Model::settingNamed(QAnyStringView name) const {
  QStringList known;
  for (const SettingSpec& spec : settingSpecs()) {
    if (spec.name == name) return spec;
    known.append(spec.name);
  }
  throw Error(QString("%1 has no setting called \"%2\". It has %3.")
                  .arg(identity().name, name.toString(), known.isEmpty() ? "none" : joinWithAnd(known)));
}

const Model* findModel(QAnyStringView name) {
  for (const Model* model : allModels()) {
    if (model->identity().name == name) return model;
  }
  return nullptr;
}

const Model& modelNamed(QAnyStringView name) {
  if (const Model* model = findModel(name)) return *model;
  throw Error(QString("There is no model \"%1\". The models are %2.")
                  .arg(name.toString(), joinWithAnd(allModelNames())));
}

}  // namespace asnmf
