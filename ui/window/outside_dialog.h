#pragma once

#include <QDialog>

#include "ui/window/outside_models.h"

class QCheckBox;
class QLabel;
class QLineEdit;
class QListWidget;

namespace asnmf {

// Adds and removes the score files of the user's own models.
class OutsideDialog : public QDialog {
  Q_OBJECT

 public:
  // It starts with the name and pattern of `start`, and shows `problem`.
  OutsideDialog(Workspace& workspace, QWidget* parent, const OutsideRequest& start = {},
                const QString& problem = {});

 private:
  QLayout* buildForm();
  void add();
  void refresh();

  Workspace& workspace_;
  QLineEdit* name_;
  QLineEdit* path_;
  QCheckBox* topLists_;
  QListWidget* added_;
  QLabel* status_;
  QWidget* addedCard_ = nullptr;
};

}  // namespace asnmf
