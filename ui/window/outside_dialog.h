#pragma once

#include <QDialog>

#include "ui/workspace/workspace.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;

namespace asnmf {

// Adds and removes the score files of the user's own models.
class OutsideDialog : public QDialog {
  Q_OBJECT

 public:
  OutsideDialog(Workspace& workspace, QWidget* parent);

 private:
  QLayout* buildForm();
  void followPath();
  void add();
  void adopt(const std::vector<OutsideScores>& found, const QString& protocols);
  void refresh();

  Workspace& workspace_;
  QLineEdit* name_;
  QLineEdit* path_;
  QComboBox* rate_;
  QComboBox* seed_;
  QCheckBox* topLists_;
  QListWidget* added_;
  QLabel* status_;
};

}  // namespace asnmf
