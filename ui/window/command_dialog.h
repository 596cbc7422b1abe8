#pragma once

#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "ui/workspace/workspace.h"

namespace asnmf {

// Adds a program of the user's as a model, or changes one.
class CommandDialog : public QDialog {
  Q_OBJECT

 public:
  // Without a name it adds one.
  CommandDialog(Workspace& workspace, QWidget* parent, const QString& name = {});

  void accept() override;

 private:
  void takeScript(const QString& path);
  // Throws Error.
  Command typedCommand() const;

  Workspace& workspace_;
  std::optional<Command> original_;
  QLineEdit* name_;
  QLineEdit* line_;
  QLineEdit* folder_;
  QPlainTextEdit* settings_;
  QLabel* problem_;
};

// Shows the study's commands that are not allowed yet, and allows them if the user agrees.
void askToAllowCommands(Workspace& workspace, QWidget* window);

}  // namespace asnmf
