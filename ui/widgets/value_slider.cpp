#include "ui/widgets/value_slider.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QStyleOptionSlider>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "ui/widgets/controls.h"

namespace asnmf {

class ValueSlider::Track : public QSlider {
 public:
  std::optional<int> markedStop;

  Track() : QSlider(Qt::Horizontal) { setMinimumHeight(kPad + kTight); }

  double centreAt(int stop) const {
    QStyleOptionSlider option;
    initStyleOption(&option);
    option.sliderPosition = stop;
    return QRectF(style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, this))
        .center()
        .x();
  }

 protected:
  void paintEvent(QPaintEvent* event) override {
    if (markedStop) {
      QPainter(this).fillRect(QRectF(centreAt(*markedStop) - 1, kTight, 2, height() - 2 * kTight),
                              palette().placeholderText());
    }
    QSlider::paintEvent(event);
  }
};

ValueSlider::ValueSlider(const QString& label, const QString& name, const QString& help, const QString& note)
    : slider_(described(new Track, name, help)),
      value_(headingLabel({})),
      box_(described(new QDoubleSpinBox, name + " value", help)) {
  value_->setWordWrap(false);
  value_->setCursor(Qt::IBeamCursor);
  value_->setToolTip("Click to type a value");
  box_->setKeyboardTracking(false);
  // A narrower range would swallow a digit, and turn 150 into 15.
  box_->setRange(0, 1e12);
  box_->setAlignment(Qt::AlignRight);
  box_->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box_->setFixedSize(fontMetrics().horizontalAdvance("000000.000"), fontMetrics().height() + kTight);
  value_->setFixedHeight(box_->height());
  box_->hide();
  QBoxLayout* column = inColumn({inRow({labelFor(label, slider_), Gap{}, value_, box_}), Gap{2}, slider_}, 0);
  if (!note.isEmpty()) column->insertWidget(1, noteLabel(note));
  layOut(this, column);
  for (QWidget* part : std::initializer_list<QWidget*>{slider_, value_, box_}) part->installEventFilter(this);
  connect(box_, &QDoubleSpinBox::editingFinished, this, [this] { setTyping(false); });

  const auto moveTo = [this](double value) {
    setValue(value);
    Q_EMIT moved(value);
  };
  connect(slider_, &QSlider::valueChanged, this, [this, moveTo](int stop) { moveTo(stops_[stop]); });
  connect(box_, &QDoubleSpinBox::valueChanged, this,
          [this, moveTo](double typed) { moveTo(std::clamp(typed, lowest(), highest())); });
  connect(slider_, &QSlider::sliderPressed, this, &ValueSlider::dragChanged);
  connect(slider_, &QSlider::sliderReleased, this, &ValueSlider::dragChanged);
}

bool ValueSlider::eventFilter(QObject* watched, QEvent* event) {
  if (watched == box_) return cancelsTyping(event);
  if (!isEnabled()) return false;
  const auto* key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event) : nullptr;
  const bool isDigit = key != nullptr && key->key() >= Qt::Key_0 && key->key() <= Qt::Key_9;
  const bool isEnter = key != nullptr && (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter);
  if (!isDigit && !isEnter && (watched != value_ || event->type() != QEvent::MouseButtonPress)) return false;
  setTyping(true);
  if (isDigit) QCoreApplication::sendEvent(box_, event);
  return true;
}

bool ValueSlider::cancelsTyping(QEvent* event) {
  const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
  if (!isKey || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape) return false;
  event->accept();
  if (event->type() == QEvent::ShortcutOverride) return true;
  box_->setValue(box_->value());
  setTyping(false);
  return true;
}

void ValueSlider::setTyping(bool isTyping) {
  if (!isTyping && box_->hasFocus()) slider_->setFocus();
  box_->setVisible(isTyping);
  value_->setVisible(!isTyping);
  if (!isTyping) return;
  box_->setFocus();
  box_->selectAll();
}

void ValueSlider::showValueText() {
  value_->setText((box_->decimals() > 0 ? formatNumber(box_->value()) : formatCount(qRound(box_->value()))) +
                  box_->suffix());
}

void ValueSlider::setSuffix(const QString& suffix) {
  if (suffix != box_->suffix()) box_->setSuffix(suffix);
  showValueText();
}

void ValueSlider::setStops(std::vector<double> stops, int decimals) {
  if (stops == stops_) return;
  stops_ = std::move(stops);
  const QSignalBlocker quietSlider(slider_);
  const QSignalBlocker quietBox(box_);
  const int last = static_cast<int>(stops_.size()) - 1;
  slider_->setRange(0, last);
  slider_->setPageStep(std::max(1, last / 8));
  box_->setDecimals(decimals);
  box_->setStepType(decimals > 0 ? QDoubleSpinBox::AdaptiveDecimalStepType : QDoubleSpinBox::DefaultStepType);
}

void ValueSlider::setValue(double value) {
  const QSignalBlocker quietSlider(slider_);
  const QSignalBlocker quietBox(box_);
  const auto nearest =
      std::ranges::min_element(stops_, {}, [value](double stop) { return std::abs(stop - value); });
  slider_->setValue(static_cast<int>(nearest - stops_.begin()));
  // Results that arrive must not wipe out what is being typed.
  if (box_->textFromValue(box_->value()) != box_->textFromValue(value)) box_->setValue(value);
  showValueText();
}

double ValueSlider::placeOf(double value) const {
  const auto above = std::lower_bound(stops_.begin() + 1, stops_.end() - 1, value);
  const auto stop = static_cast<int>(above - stops_.begin());
  const auto* track = static_cast<const Track*>(slider_);
  const double share = std::clamp((value - above[-1]) / (*above - above[-1]), 0.0, 1.0);
  return track->x() + std::lerp(track->centreAt(stop - 1), track->centreAt(stop), share);
}

void ValueSlider::setMarkedStop(std::optional<int> stop) {
  static_cast<Track*>(slider_)->markedStop = stop;
  slider_->update();
}

}  // namespace asnmf
