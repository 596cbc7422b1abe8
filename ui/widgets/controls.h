#pragma once

#include <QComboBox>
#include <QLabel>

#include <functional>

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
QLabel* headingLabel(const QString& text, double scale = 1);
// A label whose mnemonic focuses `buddy`.
QLabel* labelFor(const QString& text, QWidget* buddy);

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

// Calls `refresh` once for a burst of requests, and not before `widget` is visible.
class Refresher : public QObject {
 public:
  Refresher(QWidget* widget, std::function<void()> refresh);
  void request();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void refreshIfDue();

  QWidget* widget_;
  std::function<void()> refresh_;
  bool due_ = true;
};

}  // namespace asnmf
