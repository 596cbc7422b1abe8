#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "ui/workspace/workspace.h"

namespace asnmf {

// Chooses a setting, and for each model the values to run it at.
class SweepForm : public QWidget {
  Q_OBJECT

 public:
  explicit SweepForm(Workspace& workspace);

  // Empty when no model has one.
  const QString& setting() const { return setting_; }
  void refresh();
  void run();

 Q_SIGNALS:
  void settingChosen();

 private:
  struct Row {
    QString model;
    QCheckBox* wanted;
    QLineEdit* values;
  };

  void refreshSettings(const std::vector<Sweep>& sweeps);
  void rebuildRows(const QStringList& models, const std::vector<Sweep>& sweeps);
  void remove();

  Workspace& workspace_;
  QComboBox* settingBox_;
  QLabel* help_;
  QGridLayout* grid_;
  QPushButton* run_;
  QPushButton* remove_;
  QLabel* problem_;
  QStringList settings_;  // As the box lists them.
  QString setting_;
  std::vector<Row> rows_;
  std::tuple<QString, QStringList, std::vector<Sweep>> rowsBuiltFor_;
  std::vector<Sweep> sweepsSeen_;
};

}  // namespace asnmf
