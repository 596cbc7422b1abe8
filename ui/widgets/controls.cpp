#include "ui/widgets/controls.h"

#include <QGuiApplication>
#include <QMenu>
#include <QPainter>
#include <QStatusTipEvent>
#include <QStyle>
#include <QStyleOptionButton>
#include <QTabBar>

#include "ui/theme/flat_style.h"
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

// QPushButton::setMenu() would run an event loop inside the click.
class MenuButton : public QPushButton {
 public:
  QSize sizeHint() const override { return QPushButton::sizeHint() + QSize(kPad, 0); }

 protected:
  void initStyleOption(QStyleOptionButton* option) const override {
    QPushButton::initStyleOption(option);
    option->features |= QStyleOptionButton::HasMenu;
  }
};

class Card : public QWidget {
 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    drawCard(painter, rect(), palette());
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

QLabel* headingLabel(const QString& text) {
  QLabel* label = plainLabel(text);
  label->setFont(fontOf(TextSize::Body, QFont::Bold));
  return label;
}

QLabel* noteLabel(const QString& text) {
  QLabel* label = plainLabel(text);
  label->setFont(fontOf(TextSize::Small));
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QLabel* answerLabel(const QString& name) {
  QLabel* label = plainLabel();
  label->setFont(fontOf(TextSize::Title, QFont::Bold));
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

QString spokenName(QString text) {
  return text.remove('&').remove(u'…');
}

QPixmap swatchOf(const QString& colour) {
  constexpr int kSide = 10;
  const double density = qGuiApp->devicePixelRatio();
  QPixmap swatch(QSize(kSide, kSide) * density);
  swatch.setDevicePixelRatio(density);
  swatch.fill(Qt::transparent);
  QPainter painter(&swatch);
  // The edge shows a dark colour on a dark page, and a pale one on a light page.
  drawPanel(painter, QRectF(0, 0, kSide, kSide), QColor(colour), blend(QColor(colour), Qt::gray, 0.5), 2);
  return swatch;
}

QLabel* swatchLabel(const QString& colour) {
  auto* label = new QLabel;
  label->setPixmap(swatchOf(colour));
  return label;
}

QLabel* warningIcon() {
  auto* icon = new QLabel;
  icon->setPixmap(icon->style()->standardIcon(QStyle::SP_MessageBoxWarning).pixmap(24));
  return icon;
}

QWidget* hairline() {
  auto* line = new QWidget;
  line->setFixedHeight(1);
  line->setBackgroundRole(QPalette::Mid);
  line->setAutoFillBackground(true);
  return line;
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

QWidget* cardOf(QLayout* layout) {
  auto* card = new Card;
  layOut(card, layout, {kPad, kPad, kPad, kPad});
  return card;
}

QPushButton* actionButton(const QString& text, const QString& help, const std::function<void()>& action) {
  auto* button = described(new QPushButton(text), spokenName(text), help);
  button->setAutoDefault(false);
  if (action) QObject::connect(button, &QPushButton::clicked, button, action);
  return button;
}

QPushButton* primaryButton(const QString& text, const QString& help, const std::function<void()>& action) {
  QPushButton* button = actionButton(text, help, action);
  button->setProperty(kPrimaryProperty, true);
  button->setFont(fontOf(TextSize::Body, QFont::Bold));
  return button;
}

QPushButton* linkButton(const QString& text, const QString& help, const std::function<void()>& action) {
  QPushButton* button = actionButton(text, help, action);
  button->setFlat(true);
  button->setCursor(Qt::PointingHandCursor);
  button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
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

QPushButton* menuButton(const QString& name, const QString& help, std::function<void(QMenu&)> fill) {
  auto* button = described(new MenuButton, name, help);
  giveMenu(button, std::move(fill));
  return button;
}

QTabBar* pageBar(const QString& name) {
  auto* bar = new QTabBar;
  bar->setAccessibleName(name);
  bar->setDocumentMode(true);
  bar->setExpanding(false);
  return bar;
}

void announce(const QWidget* widget, const QString& message) {
  QStatusTipEvent tip(message);
  QCoreApplication::sendEvent(widget->window(), &tip);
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
