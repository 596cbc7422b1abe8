#include "ui/widgets/controls.h"

#include <QMenu>
#include <QPainter>
#include <QStatusBar>
#include <QStyle>
#include <QTabBar>
#include <QToolButton>

#include "ui/widgets/dialogs.h"
#include "ui/workspace/job_queue.h"

namespace asnmf {
namespace {

class ElidingLabel : public QLabel {
 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    style()->drawItemText(&painter, rect(), Qt::AlignVCenter | Qt::TextSingleLine, palette(), isEnabled(),
                          fontMetrics().elidedText(text(), Qt::ElideRight, width()), foregroundRole());
  }
};

}  // namespace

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

QLabel* oneLineLabel(const QString& text) {
  auto* label = new ElidingLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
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

QLabel* answerLabel(const QString& name) {
  QLabel* label = plainLabel();
  QFont font = label->font();
  font.setPointSizeF(font.pointSizeF() * 1.1);
  label->setFont(font);
  label->setObjectName(name);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  // A long name in the sentence must not widen the window.
  label->setMinimumWidth(200);
  return label;
}

QLabel* labelFor(const QString& text, QWidget* buddy) {
  auto* label = new QLabel(text);
  label->setBuddy(buddy);
  label->setToolTip(buddy->toolTip());
  return label;
}

QString withoutMnemonic(QString text) {
  return text.replace('&', "&&");
}

QPixmap swatchOf(const QString& colour) {
  QPixmap swatch(10, 10);
  swatch.fill(QColor(colour));
  return swatch;
}

QLabel* warningIcon() {
  auto* icon = new QLabel;
  icon->setPixmap(icon->style()->standardIcon(QStyle::SP_MessageBoxWarning).pixmap(24));
  return icon;
}

QFont smallFontOf(const QWidget* widget) {
  QFont small;
  small.setPointSizeF(QFontInfo(widget->font()).pointSizeF() * 0.9);
  return small;
}

QBoxLayout* inRow(std::initializer_list<BoxPart> parts, int spacing) {
  auto* box = new QBoxLayout(QBoxLayout::LeftToRight);
  box->setSpacing(spacing);
  for (const auto& [content, stretch, alignment] : parts) {
    if (const auto* widget = std::get_if<QWidget*>(&content)) box->addWidget(*widget, stretch, alignment);
    if (const auto* layout = std::get_if<QLayout*>(&content)) box->addLayout(*layout, stretch);
    if (const auto* gap = std::get_if<Gap>(&content))
      gap->pixels > 0 ? box->addSpacing(gap->pixels) : box->addStretch(stretch);
  }
  return box;
}

QBoxLayout* inColumn(std::initializer_list<BoxPart> parts, int spacing) {
  QBoxLayout* box = inRow(parts, spacing);
  box->setDirection(QBoxLayout::TopToBottom);
  return box;
}

void layOut(QWidget* widget, QLayout* layout, QMargins margins) {
  layout->setContentsMargins(margins);
  widget->setLayout(layout);
}

QWidget* paneOf(QLayout* layout) {
  auto* pane = new QWidget;
  layOut(pane, layout);
  return pane;
}

QAbstractButton* disclosure(const QString& text, const QString& help, QWidget* details) {
  auto* button = described(new QToolButton, text, help);
  button->setAutoRaise(true);
  button->setCheckable(true);
  const auto follow = [=](bool isOpen) {
    button->setText((isOpen ? "▾ " : "▸ ") + text);
    details->setVisible(isOpen);
  };
  follow(false);
  QObject::connect(button, &QToolButton::toggled, details, follow);
  return button;
}

QPushButton* actionButton(const QString& text, const QString& help, const std::function<void()>& action) {
  auto* button = described(new QPushButton(text), QString(text).remove('&').remove(u'…'), help);
  button->setAutoDefault(false);
  QObject::connect(button, &QPushButton::clicked, button, action);
  return button;
}

void giveMenu(QAbstractButton* button, std::function<void(QMenu&)> fill) {
  QObject::connect(button, &QAbstractButton::clicked, button, [button, fill = std::move(fill)] {
    // The window's child, since an item may remove the button.
    auto* menu = new QMenu(button->window());
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    fill(*menu);
    menu->popup(button->mapToGlobal(button->rect().bottomLeft()));
  });
}

QTabBar* pageBar(const QString& name) {
  auto* bar = new QTabBar;
  bar->setAccessibleName(name);
  bar->setDocumentMode(true);
  bar->setExpanding(false);
  return bar;
}

void announce(const QWidget* widget, const QString& message) {
  constexpr int kShownMs = 5000;
  if (auto* bar = widget->window()->findChild<QStatusBar*>()) bar->showMessage(message, kShownMs);
}

void guarded(QWidget* parent, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception&) {
    showError(parent, messageOf(std::current_exception()));
  }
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

}  // namespace asnmf
