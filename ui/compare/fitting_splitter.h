#pragma once

#include <QSplitter>

namespace asnmf {

// Gives the lower part the height that it asks for and the upper the rest, until the user moves the handle.
class FittingSplitter : public QSplitter {
 public:
  FittingSplitter(QWidget* upper, QWidget* lower);

 protected:
  bool event(QEvent* event) override;

 private:
  bool wasMoved_ = false;
};

}  // namespace asnmf
