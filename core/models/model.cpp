#include "core/models/model.h"

#include "core/base/text.h"

namespace asnmf {

// In the order shown. Each is defined in its model's file.
#define ASNMF_MODELS \
  asNmfModel, wmfModel, bprModel, sisaModel, easeModel, itemKnnModel, rp3betaModel, biasesModel, popularModel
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
