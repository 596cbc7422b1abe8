#include "ui/widgets/fold.h"

#include <QStyleOptionFocusRect>
#include <QStylePainter>

#include "ui/widgets/controls.h"

namespace asnmf {

class Fold::Header : public QAbstractButton {
 public:
  Header() {
    setCheckable(true);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  }

  QSize sizeHint() const override {
    return {kPad + fontMetrics().horizontalAdvance(text()) + kTight,
            (showsState() ? 2 : 1) * lineHeight() + kTight};
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QStylePainter painter(this);
    const QColor muted = palette().color(QPalette::PlaceholderText);
    QRect line(kPad, kTight / 2, width() - kPad, lineHeight());
    drawChevron(painter, {kPad / 3.0, QRectF(line).center().y()},
                isChecked() ? Qt::DownArrow : Qt::RightArrow, muted);
    painter.drawText(line, Qt::AlignVCenter, text());
    if (showsState()) {
      line.translate(0, lineHeight());
      painter.setFont(fontOf(TextSize::Small));
      painter.setPen(muted);
      painter.drawText(
          line, Qt::AlignVCenter,
          painter.fontMetrics().elidedText(accessibleDescription(), Qt::ElideRight, line.width()));
    }
    QStyleOptionFocusRect focus;
    focus.initFrom(this);
    if (hasFocus()) painter.drawPrimitive(QStyle::PE_FrameFocusRect, focus);
  }

 private:
  bool showsState() const { return !isChecked() && !accessibleDescription().isEmpty(); }
  int lineHeight() const { return fontMetrics().height() + kTight; }
};

Fold::Fold(const QString& title, QWidget* content) : header_(new Header) {
  header_->setText(title);
  header_->setAccessibleName(title);
  layOut(this, inColumn({header_, content}, kGap));
  content->hide();
  connect(header_, &QAbstractButton::toggled, content, [this, content](bool isOpen) {
    content->setVisible(isOpen);
    header_->updateGeometry();
  });
}

void Fold::setState(const QString& state) {
  if (state == header_->accessibleDescription()) return;
  describeWidget(header_, header_->text(), state);
  header_->updateGeometry();
  header_->update();
}

void Fold::setOpen(bool isOpen) {
  header_->setChecked(isOpen);
}

}  // namespace asnmf
