#include "ui/widgets/controls.h"

#include <QEvent>

#include "ui/export/dialogs.h"

namespace asnmf {

void describeWidget(QWidget* widget, const QString& name, const QString& help) {
  widget->setAccessibleName(name);
  widget->setAccessibleDescription(help);
  widget->setToolTip(plainToolTip(help));
}

QLabel* plainLabel(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setText(text);
  return label;
}

QLabel* headingLabel(const QString& text, double scale) {
  QLabel* label = plainLabel(text);
  QFont font = label->font();
  font.setBold(true);
  font.setPointSizeF(font.pointSizeF() * scale);
  label->setFont(font);
  return label;
}

QLabel* labelFor(const QString& text, QWidget* buddy) {
  auto* label = new QLabel(text);
  label->setBuddy(buddy);
  label->setToolTip(buddy->toolTip());
  return label;
}

void setChoices(QComboBox* box, const QList<std::pair<QString, int>>& choices, int current) {
  QList<std::pair<QString, int>> present;
  for (int row = 0; row < box->count(); ++row)
    present.append({box->itemText(row), box->itemData(row).toInt()});
  if (present != choices) {
    box->clear();
    for (const auto& [text, value] : choices) box->addItem(text, value);
  }
  box->setCurrentIndex(box->findData(current));
}

void onChoice(QComboBox* box, std::function<void(int)> chosen) {
  QObject::connect(box, &QComboBox::activated, box,
                   [box, chosen = std::move(chosen)](int row) { chosen(box->itemData(row).toInt()); });
}

Refresher::Refresher(QWidget* widget, std::function<void()> refresh)
    : QObject(widget), widget_(widget), refresh_(std::move(refresh)) {
  widget->installEventFilter(this);
}

void Refresher::request() {
  due_ = true;
  QMetaObject::invokeMethod(
      this, [this] { refreshIfDue(); }, Qt::QueuedConnection);
}

bool Refresher::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Show) refreshIfDue();
  return false;
}

void Refresher::refreshIfDue() {
  if (!due_ || !widget_->isVisible()) return;
  due_ = false;
  refresh_();
}

}  // namespace asnmf
