#include "core/models/model.h"

#include "core/base/text.h"

namespace asnmf {

// Each is defined in its model's file.
const Model& asNmfModel();
const Model& wmfModel();
const Model& bprModel();
const Model& sisaModel();
const Model& popularModel();

const std::vector<const Model*>& allModels() {
  static const std::vector<const Model*> models{&asNmfModel(), &wmfModel(), &bprModel(), &sisaModel(),
                                                &popularModel()};
  return models;
}

void Model::requireServes(Task task) const {
  if (!serves(task))
    throw Error(QString("%1 only ranks items, so it cannot predict ratings.").arg(identity().label));
}

const Model* findModel(const QString& name) {
  for (const Model* model : allModels()) {
    if (model->identity().name == name) return model;
  }
  return nullptr;
}

const Model& modelNamed(const QString& name) {
  if (const Model* model = findModel(name)) return *model;
  QStringList names;
  for (const Model* model : allModels()) names.append(model->identity().name);
  throw Error(QString("There is no model \"%1\". The models are %2.").arg(name, joinWithAnd(names)));
}

}  // namespace asnmf
