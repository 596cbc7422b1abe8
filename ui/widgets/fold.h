#pragma once

#include <QWidget>

namespace asnmf {

// A group that starts folded, and then shows its state in one line under its title.
class Fold : public QWidget {
 public:
  // Screen readers call its button by the title.
  Fold(const QString& title, QWidget* content);

  void setState(const QString& state);
  void setOpen(bool isOpen);

 private:
  class Header;

  Header* header_;
};

}  // namespace asnmf
