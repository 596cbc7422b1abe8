#pragma once

#include <QWidget>

#include <stdexcept>

namespace asnmf::test {

enum class Among { All, Visible };

// The control that a screen reader would call `name`.
template <class Widget>
Widget* named(const QWidget& parent, const QString& name, Among among = Among::All) {
  for (Widget* widget : parent.findChildren<Widget*>()) {
    if (widget->accessibleName() == name && (among == Among::All || widget->isVisible())) return widget;
  }
  throw std::runtime_error("No control is called " + name.toStdString());
}

}  // namespace asnmf::test
