#pragma once

#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

#include "ui/workspace/workspace.h"

namespace asnmf {

// The study's lists, repeats and seed, and a form for each model from the settings that it declares.
class SettingsDialog : public QDialog {
  Q_OBJECT

 public:
  SettingsDialog(Workspace& workspace, QWidget* parent);

  void accept() override;

 private:
  QWidget* buildStudyPage();
  QWidget* buildModelPage(const Model& model);
  void addSetting(QFormLayout* form, const Model& model, const SettingSpec& spec, const QVariant& resolved);

  Workspace& workspace_;
  QLabel* problem_;
  // Each writes one field into the study, or throws Error.
  std::vector<std::function<void(Study&)>> fields_;
};

}  // namespace asnmf
