#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include <functional>
#include <variant>

#include "ui/theme/theme.h"

class QMenu;
class QTabBar;

namespace asnmf {

// Gives a control its name for screen readers and its tooltip, and returns it.
void describeWidget(QWidget* widget, const QString& name, const QString& help);
template <class Widget>
Widget* described(Widget* widget, const QString& name, const QString& help) {
  describeWidget(widget, name, help);
  return widget;
}

// A wrapping label that never reads its text as markup.
QLabel* plainLabel(const QString& text = {});
// Plain text that ends in an ellipsis where it lacks room, and so never widens or heightens its layout.
QLabel* oneLineLabel(const QString& text = {});
QLabel* headingLabel(const QString& text);
// Small and muted.
QLabel* noteLabel(const QString& text = {});
// The sentence that a page leads with.
QLabel* answerLabel(const QString& name);
// A label whose mnemonic focuses `buddy`.
QLabel* labelFor(const QString& text, QWidget* buddy);

// A user's text for a button or a menu, which would take an ampersand for a mnemonic.
QString withoutMnemonic(QString text);
// What screen readers call a button with this text.
QString spokenName(QString text);
QPixmap swatchOf(const QString& colour);
QLabel* swatchLabel(const QString& colour);
QLabel* warningIcon();
QWidget* hairline();

// A space in a row or a column: of so many pixels, or without any, all the spare room.
struct Gap {
  int pixels = 0;
};
// With its share of the spare room.
struct BoxPart {
  template <class Content>
  BoxPart(Content part, int share = 0, Qt::Alignment side = {})
      : content(part), stretch(share), alignment(side) {}

  std::variant<QWidget*, QLayout*, Gap> content;
  int stretch;
  Qt::Alignment alignment;
};
// Without a spacing they take that of the layout around them.
QBoxLayout* inRow(std::initializer_list<BoxPart> parts, int spacing = -1);
QBoxLayout* inColumn(std::initializer_list<BoxPart> parts, int spacing = -1);
// QWidget::setLayout with these margins in place of the style's.
void layOut(QWidget* widget, QLayout* layout, QMargins margins = {});
// A widget that holds the layout, without margins.
QWidget* paneOf(QLayout* layout);
// The same on a card, with kPad around it.
QWidget* cardOf(QLayout* layout);
// Screen readers call it by its text. Enter in a dialog does not press it.
QPushButton* actionButton(const QString& text, const QString& help, const std::function<void()>& action);
// The same in the accent colour, for the one thing to do next, and as a link, for a minor one.
QPushButton* primaryButton(const QString& text, const QString& help, const std::function<void()>& action);
QPushButton* linkButton(const QString& text, const QString& help, const std::function<void()>& action = {});
// Makes a click open a menu, which `fill` fills each time.
void giveMenu(QAbstractButton* button, std::function<void(QMenu&)> fill);
// A button that looks like a combo box, and opens such a menu.
QPushButton* menuButton(const QString& name, const QString& help, std::function<void(QMenu&)> fill);
// For the pages within a tab.
QTabBar* pageBar(const QString& name);
// Sets the value quietly, and leaves alone what is being typed if the value is the same.
template <class SpinBox, class Number>
void showValue(SpinBox* box, Number value) {
  const QSignalBlocker quiet(box);
  if (box->value() != value) box->setValue(value);
}

// Shows a message for a few seconds where the widget's window shows its progress.
void announce(const QWidget* widget, const QString& message);
// Runs `action`, and shows any error that it throws.
void guarded(QWidget* parent, const std::function<void()>& action);

// Replaces a box's entries, each a text and its data, unless they are the same, and selects `current`.
void setChoices(QComboBox* box, const QList<std::pair<QString, int>>& choices, int current);
// The same with every value of an enumeration that has names.
template <class Enum>
void setNamedChoices(QComboBox* box, Enum current) {
  QList<std::pair<QString, int>> choices;
  for (const auto& entry : namesFor(current)) choices.append({entry.label, static_cast<int>(entry.value)});
  setChoices(box, choices, static_cast<int>(current));
}
// Calls `chosen` with the entry's data when the user picks one.
void onChoice(QComboBox* box, std::function<void(int)> chosen);

}  // namespace asnmf
