#pragma once

#include <QFrame>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

#include "ui/window/file_actions.h"

namespace asnmf {

// Says why the shown results are not complete and current, and offers the remedy. Hidden otherwise.
class ProblemBanner : public QFrame {
  Q_OBJECT

 public:
  ProblemBanner(Workspace& workspace, FileActions& files);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void offer(const QString& message, const QString& remedy, const QString& help,
             std::function<void()> act = {});
  // Their further lines, which quote a program, go into a box that scrolls.
  void offerWithOutput(const QStringList& sentences, const QString& remedy, const QString& help);
  void offerTraining();
  void refresh();

  Workspace& workspace_;
  FileActions& files_;
  QLabel* message_;
  QPushButton* remedy_;
  QPlainTextEdit* output_;
  std::function<void()> act_;  // Without one, the remedy is to train.
};

}  // namespace asnmf
