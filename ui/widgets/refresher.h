#pragma once

#include <QWidget>

#include <functional>

namespace asnmf {

class Workspace;

// Calls `refresh` once for a burst of requests, and not before `widget` is visible.
class Refresher : public QObject {
 public:
  Refresher(QWidget* widget, std::function<void()> refresh);
  void request();
  // Requests whenever the workspace changes, or one of its jobs starts or ends.
  void follow(Workspace& workspace);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void refreshIfDue();

  QWidget* widget_;
  std::function<void()> refresh_;
  bool due_ = true;
};

}  // namespace asnmf
