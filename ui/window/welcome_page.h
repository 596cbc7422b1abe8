#pragma once

#include <QWidget>

class QVBoxLayout;

namespace asnmf {

// The first screen: what the program does, and the ways to begin.
class WelcomePage : public QWidget {
  Q_OBJECT

 public:
  WelcomePage();

 Q_SIGNALS:
  void pathChosen(const QString& path);
  void openRequested();
  void benchmarkRequested();

 private:
  void addRecentFiles(QVBoxLayout* column);
};

}  // namespace asnmf
