#include "ui/widgets/input_rules.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QSlider>

namespace asnmf {
namespace {

QWidget* asWheelControl(QObject* object) {
  const bool isOne = qobject_cast<QComboBox*>(object) != nullptr ||
                     qobject_cast<QAbstractSpinBox*>(object) != nullptr ||
                     qobject_cast<QSlider*>(object) != nullptr;
  return isOne ? static_cast<QWidget*>(object) : nullptr;
}

bool leavesUndoToWindow(QObject* object, const QKeyEvent& key) {
  if (!key.matches(QKeySequence::Undo) && !key.matches(QKeySequence::Redo)) return false;
  const auto* edit = qobject_cast<QLineEdit*>(object);
  return edit != nullptr ? !edit->isModified() : qobject_cast<QAbstractSpinBox*>(object) != nullptr;
}

}  // namespace

InputRules::InputRules() {
  QApplication::instance()->installEventFilter(this);
}

bool InputRules::eventFilter(QObject* watched, QEvent* event) {
  bool withholds = false;
  if (event->type() == QEvent::Polish) {
    // Otherwise the wheel would give it the focus first.
    QWidget* control = asWheelControl(watched);
    if (control != nullptr && control->focusPolicy() == Qt::WheelFocus)
      control->setFocusPolicy(Qt::StrongFocus);
  } else if (event->type() == QEvent::Wheel) {
    const QWidget* control = asWheelControl(watched);
    withholds = control != nullptr && !control->hasFocus();
  } else if (event->type() == QEvent::ShortcutOverride) {
    // Esc then only closes the list, and does not stop the training too.
    if (static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape &&
        QApplication::activePopupWidget() != nullptr)
      event->accept();
    withholds = leavesUndoToWindow(watched, *static_cast<QKeyEvent*>(event));
  }
  if (withholds) event->ignore();
  return withholds;
}

}  // namespace asnmf
