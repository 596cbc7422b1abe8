#pragma once

#include <QCheckBox>
#include <QGridLayout>
#include <QMenu>

#include "ui/workspace/workspace.h"

namespace asnmf {

// A box for each built-in model, and a row for each variant, outside model and model with fixed settings.
class ModelList : public QWidget {
 public:
  explicit ModelList(Workspace& workspace);

 private:
  struct Row {
    QString model;
    QString colour;
    QString note;

    bool operator==(const Row&) const = default;
  };

  QCheckBox* buildBox(const Model& model);
  QWidget* buildRow(const Row& row);
  void fillRowMenu(QMenu& menu, const QString& model);
  void layOutBoxes(const Study& study);
  std::vector<Row> wantedRows() const;
  void refresh();

  Workspace& workspace_;
  QGridLayout* boxGrid_;
  QVBoxLayout* rowColumn_;
  std::map<const Model*, QCheckBox*> boxes_;
  std::vector<const Model*> laidOut_;
  std::vector<Row> rows_;
};

// The items of "Add a model": the built-in ones that are not in the study, the user's own, and copies.
void offerModels(QMenu& menu, Workspace& workspace, QWidget* window);

}  // namespace asnmf
