#pragma once

#include <QLabel>
#include <QPushButton>

#include <functional>

namespace asnmf {

// Stands in for a page that has nothing to show: one sentence, and the button that fills the page.
class EmptyPage : public QWidget {
 public:
  EmptyPage();

  // Without a text for the button, there is none.
  void say(const QString& sentence, const QString& buttonText = {}, std::function<void()> action = {});

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QLabel* sentence_;
  QPushButton* button_;
  std::function<void()> action_;
};

}  // namespace asnmf
