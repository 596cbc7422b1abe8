#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>

#include "ui/workspace/workspace.h"

namespace asnmf {

// The dataset, the task, the split and the models.
class StudyPanel : public QWidget {
  Q_OBJECT

 public:
  explicit StudyPanel(Workspace& workspace);

 Q_SIGNALS:
  void openRequested();

 private:
  QWidget* buildChoices();
  QCheckBox* buildModelBox(const Model& model);
  void layOutModels(Task task);
  void refresh();

  Workspace& workspace_;
  QLabel* name_;
  QComboBox* datasets_;
  QLabel* counts_;
  QComboBox* task_ = nullptr;
  QComboBox* split_ = nullptr;
  QCheckBox* tune_ = nullptr;
  QWidget* choices_ = nullptr;
  QGridLayout* modelGrid_ = nullptr;
  std::optional<Task> laidOutFor_;
  std::map<const Model*, QCheckBox*> models_;
};

}  // namespace asnmf
