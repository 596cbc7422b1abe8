#include "ui/widgets/fold.h"

#include <QScrollArea>
#include <QStyleOptionFocusRect>
#include <QStylePainter>
#include <QTimer>

#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

constexpr int kLayoutMs = 30;

void scrollIntoView(QWidget* widget) {
  for (QWidget* around = widget; around != nullptr; around = around->parentWidget()) {
    if (auto* area = qobject_cast<QScrollArea*>(around)) return area->ensureWidgetVisible(widget, 0, kGap);
  }
}

}  // namespace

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
    // Once the layouts have made room for it.
    if (isOpen) QTimer::singleShot(kLayoutMs, this, [this] { scrollIntoView(this); });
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
