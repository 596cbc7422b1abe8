#include "ui/widgets/empty_page.h"

#include "ui/widgets/controls.h"

namespace asnmf {

EmptyPage::EmptyPage()
    : sentence_(plainLabel()),
      // A copy, since the action may lead to another say().
      button_(primaryButton({}, {}, [this] {
        const auto action = action_;
        action();
      })) {
  sentence_->setObjectName("empty-page");
  sentence_->setAlignment(Qt::AlignCenter);
  QLayout* middle = inColumn({{Gap{}, 2}, sentence_, {button_, 0, Qt::AlignHCenter}, {Gap{}, 3}}, kPad);
  layOut(this, inRow({{Gap{}, 1}, {middle, 2}, {Gap{}, 1}}), {kPad, kPad, kPad, kPad});
  button_->hide();
}

void EmptyPage::say(const QString& sentence, const QString& buttonText, std::function<void()> action) {
  sentence_->setText(sentence);
  button_->setText(buttonText);
  button_->setAccessibleName(spokenName(buttonText));
  button_->setVisible(!buttonText.isEmpty());
  action_ = std::move(action);
}

void EmptyPage::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  drawCard(painter, rect(), palette());
}

}  // namespace asnmf
